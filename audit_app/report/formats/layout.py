"""A report as the plain values that the HTML and Typst templates set."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import regex

from audit_app.audit.findings.finding import Finding
from audit_app.audit.table import Row, Table
from audit_app.report.cells import cell_text
from audit_app.report.charts.scene import Chart
from audit_app.report.figures.figure import Figure
from audit_app.report.glossary import heading
from audit_app.report.model import Block, Example, Facts, Heading, Note, Paragraph, Report

Values = dict[str, Any]

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_RIGHT = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
_RIGHT_RUN = regex.compile(rf"{_RIGHT}(?:[\p{{M}}\p{{Cf}}\d -]*{_RIGHT})*\p{{M}}*")
_OPENS_RIGHT = regex.compile(rf"\P{{L}}*{_RIGHT}")
_LONGEST_QUOTATION = 1200
_HEADINGS = {
    "substitution_rate": "Wrong",
    "deletion_rate": "Missed",
    "insertion_rate": "Added",
    "rate_right": "Right",
    "ratio_adjusted": "Adjusted",
    "of": "Names",
}


def laid_out(report: Report, draw: Callable[[Chart], Any]) -> Values:
    counts: Counter[str] = Counter()

    def blocks(own: Sequence[Block]) -> list[Values]:
        return [values for block in own if (values := _block(block, draw, counts))]

    return {
        "title": _own(report.options.title),
        "author": _inline(report.options.author),
        "date": report.date,
        "hash": report.hash,
        "summary": blocks(report.summary),
        "sections": [
            {"key": key, "title": title, "blocks": blocks(own)} for key, title, own in report.sections
        ],
    }


def _block(block: Block, draw: Callable[[Chart], Any], counts: Counter[str]) -> Values | None:
    match block:
        case Heading(text) | Note(text):
            return {"kind": type(block).__name__.lower(), "text": _inline(text)}
        case Paragraph(text, term):
            return {"kind": "paragraph", "term": term} | _own(text)
        case Facts(pairs):
            return {"kind": "facts", "pairs": [[_inline(name), _inline(text)] for name, text in pairs]}
        case Finding():
            texts = {"sentence": _inline(block.sentence), "details": _inline(" ".join(block.details))}
            return {"kind": "finding", "status": block.status} | texts
        case Example():
            counts["Example"] += 1
            return {
                "kind": "example",
                "label": f"Example {counts['Example']}",
                "caption": _inline(block.caption),
                "source": _inline(f"{block.system} · {block.condition}"),
                "lines": [_quoted("Said", block.reference), _quoted("Heard", block.transcript)],
                "audio": block.audio and b64encode(block.audio).decode(),
            }
        case Figure():
            kind = "Figure" if block.chart else "Table"
            counts[kind] += 1
            values = {"kind": kind.lower(), "label": f"{kind} {counts[kind]}"}
            values |= {"title": _inline(block.title), "explanation": _inline(block.explanation)}
            return values | (
                _table(block.table) if block.table else {"chart": block.chart and draw(block.chart)}
            )
    return None


def _table(table: Table) -> Values:
    """An interval shares a column with its figure."""
    columns: list[list[str]] = []
    for field in table.fields:
        if field.rpartition("_")[2] in ("low", "high") and field != "clip_bootstrap_low":
            columns[-1].append(field)
        else:
            columns.append([field])
    return {
        "columns": [
            {
                "heading": _HEADINGS.get(own[0]) or heading(own[0]),
                "interval": len(own) > 1,
                "numeric": all(not isinstance(row[own[0]], str) for row in table.rows),
            }
            for own in columns
        ],
        "rows": [[_cell(own, row) for own in columns] for row in table.rows],
    }


def _cell(fields: list[str], row: Row) -> Values:
    texts = [cell_text(field, row) for field in fields]
    figure = texts.pop(0) if len(texts) % 2 else ""
    verdict = figure if "verdict" in fields[0] else ""
    return {
        "text": verdict.replace("-", " ") or _inline(figure),
        "interval": (" to " if "-" in "".join(texts) else "–").join(texts).replace("%–", "–")
        if all(texts)
        else "",
        "tone": verdict if verdict in ("worse", "better") else "",
    }


def _quoted(name: str, text: str) -> Values:
    if (rest := len(text) - _LONGEST_QUOTATION) > 0:
        text = f"{text[:_LONGEST_QUOTATION]}… [{rest:,} more characters]"
    return {"name": name} | _own(text if text.strip() else "[nothing]")


def _own(text: str) -> Values:
    """Text that stands alone runs in the direction of its first letter."""
    if _OPENS_RIGHT.match(text):
        return {"text": _CONTROLS.sub(" ", text), "rtl": True}
    return {"text": _inline(text), "rtl": False}


def _inline(text: str) -> str:
    """A right-to-left label is fenced off, or it would turn the figures beside it round."""
    text = _CONTROLS.sub(" ", text)
    return text if text.isascii() else _RIGHT_RUN.sub("\u2067\\g<0>\u2069", text)
