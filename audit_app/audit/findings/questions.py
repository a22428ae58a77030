"""Every test that the list rests on. All are counted, whether or not they show anything."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from audit_app.audit.comparison import overall_difference
from audit_app.audit.gaps import amplification_of, with_baseline
from audit_app.audit.invention import suspected_sample
from audit_app.audit.ledger import coverages
from audit_app.audit.scrutiny import searchable, subgroups_of
from audit_app.audit.selection import CLEAN
from audit_app.audit.study import Study
from audit_app.audit.view import Scored, View, on_shared_clips
from audit_app.stats.family import family_p
from audit_app.stats.groups import judge_groups
from audit_app.stats.rates import ALPHA


@dataclass(eq=False)
class Question:
    kind: str  # gap, subgroup, loss, amplification, degradation, systems or suspected
    scored: Scored
    result: Any  # the statistic, which carries its `evidence`
    axis: str | None = None
    other: Scored | None = None  # the baseline of a paired question
    main: bool = True
    p: float = 1.0

    @property
    def shown(self) -> bool:
        return self.p <= ALPHA


def ask(views: Sequence[View], axes: Sequence[str], main_axes: Sequence[str]) -> list[Question]:
    """With main axes named, their gaps on clean audio are one family, and all else is another."""
    questions = [question for view in views for question in _questions(view, axes)]
    for question in questions if main_axes else ():
        clean = question.scored.condition.name == CLEAN
        question.main = question.kind == "gap" and question.axis in main_axes and clean
    for main in (True, False):
        family = [question for question in questions if question.main == main]
        for question, p in zip(family, family_p([each.result.evidence for each in family]), strict=True):
            question.p = p
    return questions


def single_axes(study: Study, axes: Sequence[str]) -> list[str]:
    """Those that are not intersections already, and so are searched for subgroups."""
    return [axis for axis in axes if study.axes.parts(axis) == [axis]]


def _questions(view: View, axes: Sequence[str]) -> Iterator[Question]:
    results = list(view.each())
    for scored in results:
        yield from _of_groups(scored, axes)
        if pair := with_baseline(scored):
            yield Question("degradation", pair[1], overall_difference(*pair), other=pair[0])
            for axis in axes:
                yield Question("amplification", pair[1], amplification_of(scored, axis), axis, pair[0])
    clean = [scored for scored in results if scored.condition.name == CLEAN]
    single = single_axes(view.study, axes)
    for scored in clean if searchable(single) else ():
        yield from (Question("subgroup", scored, found) for found in subgroups_of(scored, single))
    for two in combinations(clean, 2):
        a, b = on_shared_clips(two)
        if len(a):
            yield Question("systems", b, overall_difference(a, b), other=a)
    for coverage in coverages(view):
        for axis in axes:
            if loss := coverage.loss_on(axis):
                scored = view.scored(coverage.system, coverage.condition)
                yield from (Question("loss", scored, group, axis) for group in loss.groups)


def _of_groups(scored: Scored, axes: Sequence[str]) -> Iterator[Question]:
    suspected = suspected_sample(scored)
    for axis in axes:
        yield from (
            Question("gap", scored, group, axis) for group in scored.judged(axis).groups if group.rate.clips
        )
        if suspected.errors.any():
            criteria = scored.view.criteria(axis)
            judged = scored.remembered(
                ("suspected", suspected.errors.nonzero()[0].tobytes(), axis, criteria),
                lambda: judge_groups(suspected, scored.grouping(axis), criteria),  # noqa: B023
            )
            yield from (Question("suspected", scored, group, axis) for group in judged.groups)
