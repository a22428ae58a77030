"""Each fix against the system that it builds on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from audit_app.audit.fixes.effect import effect
from audit_app.audit.fixes.listing import fixes
from audit_app.audit.table import Row
from audit_app.report.figures.figure import Figure, tabled
from audit_app.report.figures.groups import heatmap
from audit_app.report.figures.subject import Subject

CHANGE_FIELDS = "group speakers rate_before rate_after difference low high p"
HOW_TO_READ = "A difference below zero is an improvement."


class Effect(NamedTuple):
    fix: Row
    pair: Subject  # the fix and its base
    rows: list[Row]
    notes: list[str]  # they name the groups that got worse, however small those are


def effects(subject: Subject, axes: Sequence[str]) -> Iterator[Effect]:
    view, scored = subject.view, {each.system.name for each in subject.results}
    for fix in fixes(view.study).rows:
        if fix["name"] not in scored or not fix["base"]:
            continue
        pair = replace(subject, view=view.changed(systems=(fix["base"], fix["name"])))
        if len(pair.shared) == 2:
            table = effect(view.study, subject.selection, fix["base"], fix["name"], axes)
            rows = [
                row | {"system": fix["name"], "rate_before": row["rate_a"], "rate_after": row["rate_b"]}
                for row in table.rows
                if row["unit"] == view.unit
            ]
            yield Effect(fix, pair, rows, table.notes)


def before_and_after(subject: Subject) -> list[Figure]:
    figures, fields = [], f"{CHANGE_FIELDS} wrong_to_right right_to_wrong unchanged added_latency"
    for fix, pair, rows, notes in effects(subject, [subject.axis] if subject.axis else []):
        title = f"{subject.view.study.short[fix['name']]}, before and after"
        explanation = " ".join(["On held-out speakers.", HOW_TO_READ, *notes])
        figures.append(
            tabled(title, explanation, fields, [row for row in rows if row["axis"] in (None, subject.axis)])
        )
        figures += [
            replace(figure, title=f"{title}, by {subject.axis}") for figure in heatmap(pair) if subject.axis
        ]
    return figures or [
        Figure("No fix has been scored yet", "Try a fix, and its effect on each group appears here.")
    ]
