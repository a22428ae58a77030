"""The typeset report."""

import json
import unicodedata
from dataclasses import asdict
from functools import cache
from itertools import pairwise
from typing import Any

import typst

from audit_app.audit.naming import listed
from audit_app.jobs.progress import Monitor
from audit_app.report.charts.palette import LIGHT
from audit_app.report.charts.scene import Chart, Scene, Span
from audit_app.report.charts.typeset import to_typst
from audit_app.report.formats.layout import laid_out
from audit_app.report.model import Report
from audit_app.resources import RESOURCES

_CHART_WIDTH, _KEPT_WHOLE, _LEAST_STRIP = 720, 340, 110
# The text of an A4 page is 482 points wide.
_POINTS_PER_PIXEL = 482 / _CHART_WIDTH


def render(report: Report, monitor: Monitor) -> bytes:
    return _compiled(report, monitor, format="pdf")


def pictures(report: Report, ppi: float) -> list[bytes]:
    pages = _compiled(report, Monitor(), format="png", ppi=ppi)
    return pages if isinstance(pages, list) else [pages]


def _compiled(report: Report, monitor: Monitor, **output: Any) -> Any:
    def draw(chart: Chart) -> list[dict[str, Any]]:
        monitor.check()
        return _runs(chart.layout(_CHART_WIDTH))

    values = json.dumps(laid_out(report, draw) | {"palette": asdict(LIGHT)}, ensure_ascii=False)
    if scripts := _scripts_without_font(values):
        report.warnings.append(
            f"This machine has no font for some characters ({listed(scripts, 8)}), so the PDF shows boxes in "
            "their place. Install a font that has them, such as Noto Sans, and export again. The HTML report "
            "uses the reader's fonts."
        )
    template = (RESOURCES / "report" / "report.typ").read_bytes()
    return typst.compile(template, font_paths=_fonts(), sys_inputs={"report": values}, **output)


def _runs(scene: Scene) -> list[dict[str, Any]]:
    """A tall chart as strips that flow from page to page, under a header that repeats."""

    def strip(top: float, bottom: float) -> str:
        alt_text = f"{scene.title}, continued." if top else scene.alt_text
        part = Scene(scene.width, scene.title, alt_text, bottom - top, [scene.band(Span(top, bottom), 0)])
        return to_typst(part, LIGHT, _POINTS_PER_PIXEL) if bottom > top else ""

    cuts = [cut for cut in scene.cuts if cut.header and scene.height > _KEPT_WHOLE]
    headers = list(dict.fromkeys(cut.header for cut in cuts if cut.header)) or [Span(0, 0)]
    runs = []
    for header, end in zip(headers, [*(each.top for each in headers[1:]), scene.height], strict=True):
        edges = [header.bottom]
        for cut in cuts:
            if edges[-1] + _LEAST_STRIP <= cut.y <= end - _LEAST_STRIP:
                edges.append(cut.y)
        key = strip(0, header.top) if header == headers[0] else ""
        strips = [strip(top, bottom) for top, bottom in pairwise([*edges, end])]
        runs.append({"key": key, "header": strip(*header), "strips": strips})
    return runs


@cache
def _fonts() -> Any:
    return typst.Fonts(font_paths=[str(RESOURCES / "fonts")])


def _scripts_without_font(text: str) -> list[str]:
    by_script: dict[str, str] = {}
    for char in sorted(set(text)):
        if not char.isascii() and unicodedata.category(char)[0] in "LNPS":
            script = unicodedata.name(char, "unnamed").split()[0].title()
            by_script[script] = by_script.get(script, "") + char
    if _can_be_set("".join(by_script.values())):
        return []
    return [script for script, chars in by_script.items() if not _can_be_set(chars)]


@cache
def _can_be_set(chars: str) -> bool:
    """Typst draws a box for a missing letter without a word, except in an archival PDF, which it refuses."""
    source = b"#set document(date: datetime.today())\n#sys.inputs.chars"
    try:
        typst.compile(
            source, font_paths=_fonts(), sys_inputs={"chars": " ".join(chars)}, pdf_standards="a-2b"
        )
    except typst.TypstError as error:
        return "could not be displayed" not in str(error)
    return True
