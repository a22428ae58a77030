"""Search intersections of labels for the worst-served groups."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import chain, combinations

import numpy as np

from audit_app.errors import AuditError
from audit_app.stats.cells import Cells
from audit_app.stats.chance import chance_distances
from audit_app.stats.contrast import Contrast
from audit_app.stats.evidence import Evidence, largest_of
from audit_app.stats.groups import Criteria
from audit_app.stats.rates import MIN_SPEAKERS, Rate, rate_of_speakers
from audit_app.stats.sample import Grouping, Ints, Sample, distinct

MAX_LABELS = 3
MAX_AXES = 12
MAX_SEARCHED = 1_500
_SHOWN = 10

Labels = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Subgroup:
    """`others` are the remaining clips labelled on the same axes. `p` allows for the whole search."""

    labels: Labels  # pairs of an axis and a group
    rate: Rate
    others: Rate
    ratio: float | None  # None where the others have no errors
    p: float
    searched: int
    evidence: Evidence = field(repr=False, compare=False)


def discover(
    sample: Sample, axes: Mapping[str, Grouping], criteria: Criteria | None = None
) -> list[Subgroup]:
    """Up to ten subgroups with a higher rate than their others, strongest evidence first, shown or not."""
    if len(axes) > MAX_AXES:
        raise AuditError(
            f"Subgroups are searched over at most {MAX_AXES} axes, not {len(axes)}. Choose fewer."
        )
    found, chances = [], []
    for cells, testable in _testable(sample, axes, (criteria or Criteria()).min_clips):
        for group, labels in testable.items():
            found.append((labels, cells, group, float(Contrast.of(*cells.sides(group, None)).excess)))
        chances.append(chance_distances(cells, list(testable), None, only_higher=True))
    scales, largest = largest_of(chain.from_iterable(chances), len(found))
    strengths = [excess / scale for (*_, excess), scale in zip(found, scales, strict=True)]
    shown: list[Subgroup] = []
    for position in np.argsort(np.negative(strengths), kind="stable"):
        if len(shown) == _SHOWN or not strengths[position]:
            break
        labels, cells, group, _ = found[position]
        own, others = map(rate_of_speakers, cells.sides(group, None))
        ratio = own.rate / others.rate if own.rate and others.rate else None
        evidence = Evidence(strengths[position], largest)
        subgroup = Subgroup(labels, own, others, ratio, evidence.p, len(found), evidence)
        if not any(_only_repeats(subgroup, stronger) for stronger in shown):
            shown.append(subgroup)
    return shown


def count_testable(sample: Sample, axes: Mapping[str, Grouping], min_clips: int) -> int:
    return sum(len(testable) for _, testable in _testable(sample, axes, min_clips))


def _testable(
    sample: Sample, axes: Mapping[str, Grouping], min_clips: int
) -> Iterator[tuple[Cells, dict[int, Labels]]]:
    """For each combination of axes, its cells, and the candidates whose others are large enough too."""
    by_axes: dict[tuple[str, ...], dict[Labels, Ints]] = {}
    for labels, clips in _candidates(sample, axes, min_clips).items():
        by_axes.setdefault(tuple(axis for axis, _ in labels), {})[labels] = clips
    for names, candidates in by_axes.items():
        cells, testable = _cells(sample, [axes[name] for name in names], list(candidates.values())), {}
        for group, labels in enumerate(candidates):
            _, (_, units, clips_by_speaker) = cells.sides(group, None)
            if np.count_nonzero(units) >= MIN_SPEAKERS and clips_by_speaker.sum() >= min_clips:
                testable[group] = labels
        yield cells, testable


def _candidates(sample: Sample, axes: Mapping[str, Grouping], min_clips: int) -> dict[Labels, Ints]:
    """The clips of each intersection that is large enough. Errors play no part in the choice."""

    def speakers(clips: Ints) -> int:
        return len(distinct(sample.speakers[clips[sample.units[clips] > 0]]))

    def narrowed(labels: Labels, clips: Ints) -> Iterator[tuple[int, Labels, Ints]]:
        inside = np.zeros(len(sample), dtype=bool)
        inside[clips] = True
        for axis in sorted(axes):
            if labels and axis <= labels[-1][0]:
                continue
            grouping = axes[axis]
            kept = inside[grouping.clips]
            within = Grouping(grouping.names, grouping.clips[kept], grouping.groups[kept])
            for name, members in zip(grouping.names, within.members(), strict=True):
                if (
                    len(members) >= max(min_clips, MIN_SPEAKERS)
                    and (size := speakers(members)) >= MIN_SPEAKERS
                ):
                    yield -size, (*labels, (axis, name)), members

    candidates: dict[Labels, Ints] = {}
    level: dict[Labels, Ints] = {(): np.arange(len(sample))}
    for _ in range(MAX_LABELS):
        deeper = chain.from_iterable(narrowed(labels, clips) for labels, clips in level.items())
        largest = nsmallest(MAX_SEARCHED - len(candidates), deeper, key=lambda found: found[:2])
        level = {labels: clips for _, labels, clips in largest}
        candidates |= level
    return {labels: clips for labels, clips in candidates.items() if not _same_as_a_part(labels, candidates)}


def _same_as_a_part(labels: Labels, candidates: dict[Labels, Ints]) -> bool:
    parts = combinations(labels, len(labels) - 1)
    return any(len(candidates.get(part, ())) == len(candidates[labels]) for part in parts)


def _cells(sample: Sample, axes: list[Grouping], sets: list[Ints]) -> Cells:
    """The sets as groups, and a last group of every clip that is labelled on all these axes."""
    labelled = np.bincount(np.concatenate([axis.labelled() for axis in axes])) == len(axes)
    sets = [*sets, np.flatnonzero(labelled)]
    groups = np.repeat(np.arange(len(sets)), [len(clips) for clips in sets])
    return Cells.of(sample, Grouping(("",) * len(sets), np.concatenate(sets), groups))


def _only_repeats(subgroup: Subgroup, stronger: Subgroup) -> bool:
    """Whether it is a part of a subgroup with stronger evidence, and not plainly worse off than that."""
    return set(stronger.labels) < set(subgroup.labels) and (subgroup.rate.low or 0) <= (
        stronger.rate.rate or 0
    )
