"""Is a group served worse? Ratios, intervals and verdicts for one axis."""

import math
from dataclasses import dataclass, field, replace
from typing import Literal

from audit_app.errors import AuditError
from audit_app.stats.cells import Cells
from audit_app.stats.chance import chance_distances
from audit_app.stats.contrast import Contrast
from audit_app.stats.evidence import Evidence, largest_of
from audit_app.stats.planning import speakers_to_settle
from audit_app.stats.rates import ALPHA, MIN_SPEAKERS, Rate, rate_of_speakers, student, widening
from audit_app.stats.sample import Grouping, Sample

Verdict = Literal["too-few", "worse", "better", "within-tolerance", "inconclusive"]
AxisVerdict = Literal["too-few", "gap", "within-tolerance", "inconclusive"]


@dataclass(frozen=True)
class Criteria:
    reference: str | None = None
    tolerance: float = 1.25
    min_clips: int = 0

    def reference_in(self, grouping: Grouping) -> int | None:
        if self.reference is None:
            return None
        if self.reference not in grouping.names:
            known = ", ".join(grouping.names[:20]) + (", …" if len(grouping.names) > 20 else "")
            raise AuditError(
                f"There is no group {self.reference!r} to compare with. The groups are: {known}."
            )
        return grouping.names.index(self.reference)


@dataclass(frozen=True)
class GroupResult:
    """`p` and the interval allow for the number of groups. The reference group has no ratio or verdict."""

    name: str
    rate: Rate
    others: Rate
    ratio: float | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    p: float | None = None
    verdict: Verdict | None = None
    more_speakers: int | None = None  # in all: to settle `inconclusive`, or for `too-few` to be judged
    more_among_others: int | None = None  # how many of those belong on the other side
    critical: float | None = field(default=None, repr=False)  # standard errors that the interval reaches
    evidence: Evidence | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class AxisResult:
    groups: list[GroupResult]
    verdict: AxisVerdict
    p: float | None


def judge_groups(sample: Sample, grouping: Grouping, criteria: Criteria | None = None) -> AxisResult:
    """Compare each group with the reference group, or with the labelled clips that lack its label."""
    criteria = criteria or Criteria()
    reference = criteria.reference_in(grouping)
    cells = Cells.of(sample, grouping)
    results, contrasts = [], {}
    for group, name in enumerate(grouping.names):
        sides = cells.sides(group, reference)
        result = GroupResult(name, rate_of_speakers(sides[0]), rate_of_speakers(sides[1]))
        if group == reference:
            pass
        elif all(side.can_be_judged(criteria.min_clips) for side in (result.rate, result.others)):
            contrasts[group] = Contrast.of(*sides)
        else:
            result = _too_few(result, criteria.min_clips)
        results.append(result)
    scales, largest = largest_of(chance_distances(cells, list(contrasts), reference), len(contrasts))
    for (group, contrast), scale in zip(contrasts.items(), scales, strict=True):
        evidence = Evidence(float(contrast.distance) / scale, largest)
        result = _judge(results[group], contrast, evidence, evidence.critical * scale, criteria.tolerance)
        if result.verdict == "inconclusive":
            result = _plan(result, contrast, criteria.tolerance, len(contrasts))
        results[group] = result
    p = min((result.p for result in results if result.p is not None), default=None)
    return AxisResult(results, _axis_verdict([results[group].verdict for group in contrasts], reference), p)


def verdict_of(
    shown: bool, is_higher: bool, low: float | None, high: float | None, tolerance: float
) -> Verdict:
    if shown:
        return "worse" if is_higher else "better"
    if low is not None and high is not None and 1 / tolerance <= low and high <= tolerance:
        return "within-tolerance"
    return "inconclusive"


def _judge(
    result: GroupResult, contrast: Contrast, evidence: Evidence, critical: float, tolerance: float
) -> GroupResult:
    ratio = float(contrast.own.rate / contrast.others.rate) if result.others.errors else None
    low = high = None
    if not critical and evidence.p > ALPHA:
        critical = student(math.inf)  # speakers who all err alike would give an interval of no width
    if ratio:
        reach = widening(critical * float(contrast.error))
        low, high = ratio / reach, ratio * reach
    p = float(evidence.p)
    verdict = verdict_of(p <= ALPHA, bool(contrast.log_ratio > 0), low, high, tolerance)
    return GroupResult(
        result.name, result.rate, result.others, ratio, low, high, p, verdict, None, None, critical, evidence
    )


def _plan(result: GroupResult, contrast: Contrast, tolerance: float, questions: int) -> GroupResult:
    if result.ratio_low is None or result.critical is None:
        return result
    gap = abs(float(contrast.log_ratio))
    own, others = float(contrast.own.variance), float(contrast.others.variance)
    unshared = float(contrast.error) ** 2 / (own + others)
    more = speakers_to_settle(
        (result.rate.speakers, result.others.speakers),
        (own * unshared, others * unshared),
        max(gap, math.log(tolerance) - gap),
        result.critical,
        questions,
    )
    return replace(result, more_speakers=sum(more), more_among_others=more[1]) if more else result


def _too_few(result: GroupResult, min_clips: int) -> GroupResult:
    def lacking(side: Rate) -> int:
        if side.can_be_judged(min_clips):
            return 0
        for_clips = math.ceil((min_clips - side.clips) * side.speakers / side.clips) if side.clips else 0
        return max(MIN_SPEAKERS - side.speakers, for_clips, 1)

    own, others = lacking(result.rate), lacking(result.others)
    return replace(result, verdict="too-few", more_speakers=own + others, more_among_others=others)


def _axis_verdict(verdicts: list[Verdict | None], reference: int | None) -> AxisVerdict:
    if "worse" in verdicts or "better" in verdicts:
        return "gap"
    if len(verdicts) + (reference is not None) < 2:
        return "too-few"
    return "inconclusive" if "inconclusive" in verdicts else "within-tolerance"
