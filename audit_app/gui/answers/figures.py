"""The figures of a tab."""

from collections.abc import Sequence
from pkgutil import resolve_name

from audit_app.audit.naming import counted
from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.view import coverage_notes, views_of
from audit_app.report.figures import groups, scrutiny, stress, systems  # noqa: F401 (loaded ahead of need)
from audit_app.report.figures.figure import Figure
from audit_app.report.figures.subject import Subject
from audit_app.report.glossary import UNIT_NAMES

_NOTHING_TO_DRAW = Figure(
    "There is nothing to draw for this selection",
    "Comparing groups needs two with at least five speakers each, among the clips that every selected "
    "system has. Choose another axis, or fewer systems, above.",
)


def figures(
    study: Study,
    names: Sequence[str],
    selection: Selection,
    axis: str | None,
    condition: str,
    second_axis: str | None,
) -> tuple[list[Figure], list[str]]:
    """`names` are functions of report.figures, such as `groups:rates`. Returns their figures, and notes."""
    subject, notes = subject_of(study, selection, axis, condition, second_axis)
    if not subject.results and not any(subject.view.each()):
        advice = "Choose another dataset or system above. If a run has just started, its figures appear here."
        return [Figure("Nothing is scored for this selection yet", advice)], []
    found = [figure for name in names for figure in resolve_name(f"audit_app.report.figures.{name}")(subject)]
    return found or [_NOTHING_TO_DRAW], notes


def subject_of(
    study: Study, selection: Selection, axis: str | None, condition: str, second_axis: str | None = None
) -> tuple[Subject, list[str]]:
    """The clips of the unit that most are counted in, and notes on what that leaves out."""
    view, *others = views_of(study, selection)
    subject = Subject(view, axis, study.condition(condition), second_axis)
    return subject, coverage_notes(view, subject.results) + [
        f"{counted(int(other.selected.sum()), 'clip')} counted in {UNIT_NAMES[other.unit]}s are left out, "
        "because words and characters are never pooled. Choose their dataset to see them."
        for other in others
    ]
