"""Figures of names and critical terms."""

from collections import defaultdict
from collections.abc import Sequence

from audit_app.audit.names import shares
from audit_app.audit.names.links import LinkedTable
from audit_app.audit.naming import counted, percent
from audit_app.audit.table import Row, Table
from audit_app.report.charts.rates import RateBar, RateChart, RateGroup
from audit_app.report.figures.figure import Figure, group_name
from audit_app.report.figures.subject import Subject, interval_line, size_text

_MOST_ROWS = 5000


def share_right(subject: Subject, of: str) -> list[Figure]:
    by = [subject.axis] if subject.axis else []
    rows = rows_of(subject, shares.shares(subject.view.study, subject.selection, by, of))
    title = f"{of[0].upper()}{of[1:]}: share right" + (f", by {subject.axis}" if subject.axis else "")
    if not rows:
        return [Figure(title, "No scored clip of this selection has one.")]
    by_group, omitted = largest_groups(rows, subject.most_groups)
    groups = [
        RateGroup(group_name(own[0]), [_bar(subject, row) for row in own], size_text(own[0], "mention"))
        for own in by_group
    ]
    explanation = "A line is the 95% interval. “Worse” means that more are missed than for the other groups."
    return [Figure(title, explanation + omitted, RateChart(title, groups, "Transcribed exactly"))]


def became(subject: Subject, of: str, containing: str = "") -> Figure:
    study, wanted = subject.view.study, containing.strip().casefold()
    rows = rows_of(subject, shares.became(study, subject.selection, of))
    rows = [row for row in rows if wanted in f"{row['name']}\n{row['became']}".casefold()]
    rows.sort(key=lambda row: (row["right"], -row["times"], row["name"].casefold()))
    shown: list[Row] = [
        row | {"became": "✓ right" if row["right"] else row["became"] or "(nothing)"}
        for row in rows[:_MOST_ROWS]
    ]
    explanation = "The commonest mistakes come first." if rows else "No name matches."
    explanation += f" These are the first {_MOST_ROWS:,}." * (len(rows) > _MOST_ROWS)
    fields = "name became times" + " system" * (len(subject.results) > 1)
    return Figure(
        "What each became", explanation, None, Table.of(fields, shown), [row["link"] for row in shown]
    )


def rows_of(subject: Subject, table: LinkedTable) -> list[Row]:
    """With their links, and in one unit."""
    rows = (row | {"link": link} for row, link in zip(table.rows, table.links, strict=True))
    return subject.told(row for row in rows if row["unit"] == table.rows[0]["unit"])


def largest_groups(rows: Sequence[Row], most: int) -> tuple[list[list[Row]], str]:
    """Each group's rows, everyone first and then by size, and a sentence on those that are left out."""
    by_group = defaultdict(list)
    for row in rows:
        by_group[row["axis"], row["group"]].append(row)
    ranked = sorted(by_group.values(), key=lambda own: -own[0]["clips"])
    return ranked[: most + 1], f" Only the {most} largest groups are shown." * (len(ranked) > most + 1)


def _bar(subject: Subject, row: Row) -> RateBar:
    count = f"{percent(row['rate_right'])}: {row['right']:,} of {counted(row['mentions'], 'mention')}"
    return RateBar(
        subject.series(subject.view.study.system(row["system"])),
        *(row["rate_right"], row["low"], row["high"], row["verdict"]),
        tooltip=f"{row['system']} · {group_name(row)}\n{count}\n{interval_line(row)}",
        link=row["link"],
    )
