"""Figures of the kinds of error."""

from collections.abc import Sequence

from audit_app.audit.names import kinds
from audit_app.audit.table import Row, Table
from audit_app.report.charts.heatmap import Cell, Heatmap
from audit_app.report.charts.rates import RateBar, RateChart, RateGroup
from audit_app.report.figures.figure import Figure, group_name
from audit_app.report.figures.names import largest_groups, rows_of
from audit_app.report.figures.subject import Subject, tooltip_of
from audit_app.report.glossary import UNIT_NAMES
from audit_app.text.kinds.sorting import KINDS

_MOST_GROUPS = 30
_CONFUSIONS = 100


def by_system(subject: Subject) -> list[Figure]:
    rows = rows_of(subject, kinds.kinds(subject.view.study, subject.selection))
    title = "Errors by kind"
    if not (present := _present(rows)):
        return [Figure(title, "There are no errors in this selection.")]
    groups = [
        RateGroup(kind.capitalize(), [_bar(subject, row) for row in rows if row["kind"] == kind])
        for kind in present
    ]
    explanation = "A system's kinds add up to its error rate. A line is the 95% interval."
    return [Figure(title, explanation, RateChart(title, groups, _measure(rows[0])))]


def change(subject: Subject, first: str, second: str) -> list[Figure]:
    study = subject.view.study
    table = kinds.compare_kinds(study, subject.selection, first, second)
    rows = [
        row for row in table.rows if row["unit"] == table.rows[0]["unit"] and (row["rate_a"] or row["rate_b"])
    ]
    explanation = (
        f"A is {study.short[first]} and B is {study.short[second]}, on the {table.rows[0]['clips']:,} clips "
        "that both have. Below 0, B makes fewer. No p allows for the number of kinds."
    )
    return [
        Figure("From A to B", explanation, table=Table.of("kind rate_a rate_b difference low high p", rows))
    ]


def by_group(subject: Subject) -> list[Figure]:
    """A heatmap for each system."""
    if subject.axis is None:
        return []
    study, figures = subject.view.study, []
    rows = rows_of(subject, kinds.kinds(study, subject.selection, [subject.axis]))
    present = _present(rows)
    for system in dict.fromkeys(row["system"] for row in rows) if present else ():
        groups, omitted = largest_groups([row for row in rows if row["system"] == system], _MOST_GROUPS)
        cells = [[_cell(row) for row in own if row["kind"] in present] for own in groups]
        title = f"Kinds by {subject.axis}: {study.short[system]}"
        labels, columns = [group_name(own[0]) for own in groups], [kind.capitalize() for kind in present]
        chart = Heatmap(title, labels, columns, cells, "rate", _measure(rows[0]))
        figures.append(Figure(title, "A grey group has under five speakers." + omitted, chart))
    return figures


def confusions(subject: Subject, kind: str | None = None) -> Figure:
    rows = rows_of(subject, kinds.confusions(subject.view.study, subject.selection, (), _CONFUSIONS, kind))
    rows.sort(key=lambda row: -row["clips"])
    shown = [
        row | {"said": row["reference"] or "(nothing)", "became": row["hypothesis"] or "(nothing)"}
        for row in rows
    ]
    fields = "said became clips" + (" system" if len(subject.results) > 1 else "" if kind else " kind")
    explanation = KINDS[kind] if kind else f"The {_CONFUSIONS} commonest of each system."
    explanation += " There are none." * (not rows)
    return Figure("Top confusions", explanation, None, Table.of(fields, shown), [row["link"] for row in rows])


def _present(rows: Sequence[Row]) -> list[str]:
    return [kind for kind in KINDS if any(row["errors"] for row in rows if row["kind"] == kind)]


def _measure(row: Row) -> str:
    return f"Errors per {UNIT_NAMES[row['unit']]} of the references"


def _tooltip(row: Row) -> str:
    return f"{tooltip_of(row)}\n{KINDS[row['kind']]}"


def _bar(subject: Subject, row: Row) -> RateBar:
    series = subject.series(subject.view.study.system(row["system"]))
    return RateBar(series, row["rate"], row["low"], row["high"], tooltip=_tooltip(row), link=row["link"])


def _cell(row: Row) -> Cell:
    return Cell(
        row["rate"],
        verdict="too-few" if row["low"] is None else None,
        tooltip=_tooltip(row),
        link=row["link"],
    )
