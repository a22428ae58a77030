"""How often names and critical terms came out right. The names themselves are never quoted."""

from collections.abc import Iterator

from audit_app.audit.names.heard import name_sets
from audit_app.audit.names.kinds import kinds
from audit_app.audit.names.shares import shares
from audit_app.audit.table import Row, Table
from audit_app.report.charts.heatmap import Cell, Heatmap
from audit_app.report.figures.figure import Figure
from audit_app.report.figures.subject import compact_interval
from audit_app.report.glossary import UNIT_NAMES
from audit_app.report.model import Block, Note, Sheet
from audit_app.report.sections.material import Material

_NAME_AXES = ("entity", "listed_name", "critical_term")
_LEADS = 8
_SHARE = "speakers mentions rate_right low high"


def names(material: Material) -> Iterator[Block]:
    study = material.study
    if not any(axis in study.axes.names for axis in _NAME_AXES) or not name_sets(study):
        return
    selection = material.subject(material.views[0]).selection
    found = shares(study, selection, material.axes)
    rows = material.told(found.rows)
    if not (overall := [row for row in rows if not row["axis"]]):
        return
    for unit in dict.fromkeys(row["unit"] for row in overall):
        own = {(row["of"], row["system"]): row for row in overall if row["unit"] == unit}
        sets, systems = (list(dict.fromkeys(key[side] for key in own)) for side in (0, 1))
        title = "Names that were missed" + (
            f", in {UNIT_NAMES[unit]} languages" if material.views[1:] else ""
        )
        cells = [[_missed(own.get((each, system))) for system in systems] for each in sets]
        sizes = [{row["mentions"] for row in own.values() if row["of"] == each} for each in sets]
        labels = [f"{each} ({max(size):,})" for each, size in zip(sets, sizes, strict=True)]
        chart = Heatmap(title, labels, [study.short[name] for name in systems], cells, "rate", "Share missed")
        explanation = (
            "The share of mentions that were not transcribed exactly, with its 95% interval. In brackets "
            "is the number of mentions."
        )
        if any(len(size) > 1 for size in sizes):
            explanation += (
                " These systems have different clips, so their shares do not show which is better. The "
                "numbers given are the largest."
            )
        yield Figure(title, explanation, chart)
    worse = sorted((row for row in rows if row["verdict"] == "worse"), key=lambda row: row["p"])
    worse = [row | {"miss_rate": 1 - row["rate_right"]} for row in worse]
    explanation = (
        "The strongest evidence comes first. The ratio compares how often names are missed. It allows for "
        "the groups on its axis alone, so treat these as leads."
    )
    fields = "of axis group system miss_rate ratio ratio_low ratio_high"
    yield from material.table("Groups whose names are missed more often", explanation, fields, worse, _LEADS)
    if notes := [note for note in found.notes if note.startswith(("Left out", "Names are"))]:
        yield Note(" ".join(notes))
    fields = f"system condition unit of axis group {_SHARE} ratio ratio_low ratio_high p verdict"
    yield Sheet("Names", lambda: Table.of(fields, rows))
    by_kind = "system condition unit kind errors rate low high"
    yield Sheet("Kinds of error", lambda: Table.of(by_kind, kinds(study, selection).rows))


def _missed(row: Row | None) -> Cell | None:
    if row is None:
        return None
    if row["low"] is None:
        return Cell(1 - row["rate_right"], verdict="too-few")
    return Cell(1 - row["rate_right"], detail=compact_interval(1 - row["high"], 1 - row["low"]))
