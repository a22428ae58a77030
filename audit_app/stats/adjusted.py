"""Does a gap remain among clips that are alike in their other labels, duration and noise?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from audit_app.stats.evidence import Evidence
from audit_app.stats.groups import Criteria, GroupResult, Verdict, judge_groups, verdict_of
from audit_app.stats.poisson import Fit, fit_poisson
from audit_app.stats.rates import ALPHA, MIN_SPEAKERS, student, widening
from audit_app.stats.sample import Floats, Grouping, Ints, Mask, Sample, distinct

MAX_LEVELS = 20
_CONFOUNDING_SHIFT = math.log(1.1)
_CONFOUNDING_OVERLAP = 0.5


@dataclass(frozen=True)
class AdjustedGroup:
    """A group that cannot be told apart from the other labels has no ratio, and is `inconclusive`."""

    name: str
    raw: GroupResult
    verdict: Verdict | None
    ratio: float | None = None
    ratio_low: float | None = None
    ratio_high: float | None = None
    p: float | None = None
    confounded: tuple[str, ...] = ()
    evidence: Evidence | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Adjustment:
    groups: list[AdjustedGroup]
    adjusted_for: tuple[str, ...]  # the labels and covariates that vary enough to be used
    confounded: tuple[str, ...]  # those that are confounded with any group


def adjust(
    sample: Sample,
    grouping: Grouping,
    labels: Mapping[str, Grouping],
    covariates: Mapping[str, Floats],
    criteria: Criteria | None = None,
    judged: Mapping[int, GroupResult] | None = None,
) -> Adjustment:
    """`labels` and `covariates` must leave out this axis and whatever it is made from. NaN is unknown.

    If `judge_groups` has already run, `judged` has its results for the groups to adjust, by position.
    """
    criteria = criteria or Criteria()
    reference, members = criteria.reference_in(grouping), list(grouping.members())
    columns = [(name, column) for name in sorted(labels) for column in _levels(sample, labels[name])]
    columns += [(name, column) for name in sorted(covariates) for column in _measures(covariates[name])]
    columns = [(name, column) for name, column in columns if len(column) and np.ptp(column)]
    sources = np.array([name for name, _ in columns], dtype=object)
    table = np.array([column for _, column in columns]).reshape(len(columns), len(sample))
    # One fixed order of rows, so that not even rounding depends on the order they came in.
    rank = np.argsort(np.lexsort((*table, sample.units, sample.errors, sample.speakers)))
    labelled, groups = grouping.labelled(), []
    if judged is None:
        judged = dict(enumerate(judge_groups(sample, grouping, criteria).groups))
    for group, raw in judged.items():
        own = members[group]
        if raw.ratio_low is None:
            groups.append(AdjustedGroup(raw.name, raw, "inconclusive" if raw.evidence else raw.verdict))
            continue
        others = np.setdiff1d(labelled, own, assume_unique=True) if reference is None else members[reference]
        clips = np.concatenate([side[np.argsort(rank[side])] for side in (own, others)])
        order = np.argsort(sample.speakers[clips], kind="stable")
        groups.append(_adjust_group(raw, sample, clips[order], order < len(own), table, sources, criteria))
    confounded = sorted({name for each in groups for name in each.confounded})
    return Adjustment(groups, tuple(dict.fromkeys(sources)), tuple(confounded))


def _levels(sample: Sample, label: Grouping) -> list[Floats]:
    """A column for each of the largest groups, and one for having a label. Small groups are pooled."""
    sets = [*label.members()]
    sizes = np.array([len(distinct(sample.speakers[clips])) for clips in sets])
    largest = [
        sets[each] for each in np.argsort(-sizes, kind="stable")[:MAX_LEVELS] if sizes[each] >= MIN_SPEAKERS
    ]
    if not largest:
        return []
    return [np.bincount(clips, minlength=len(sample)).astype(float) for clips in (*largest, label.labelled())]


def _measures(values: Floats) -> list[Floats]:
    known = np.isfinite(values)
    if not known.any():
        return []
    return [np.where(known, values, np.median(values[known])).astype(float), known.astype(float)]


def _adjust_group(
    raw: GroupResult,
    sample: Sample,
    clips: Ints,
    is_own: Mask,
    table: Floats,
    sources: NDArray[np.object_],
    criteria: Criteria,
) -> AdjustedGroup:
    assert raw.evidence and raw.ratio and raw.ratio_high
    errors, units, speakers = sample.errors[clips], sample.units[clips], sample.speakers[clips]
    table = table.take(clips, axis=1)  # unlike an index, this keeps each column of the design in one piece
    varies = np.ptp(table, axis=1) > 0
    table, sources = table[varies], sources[varies]
    table = (table - table.mean(axis=1, keepdims=True)) / table.std(axis=1, keepdims=True)
    design = np.vstack([is_own, table, np.ones(len(clips))]).T
    fit = fit_poisson(design, errors, units, speakers)
    confounded = _confounded(table, sources, is_own, units, fit if fit.separable else None)
    if not fit.separable:
        return AdjustedGroup(raw.name, raw, "inconclusive", confounded=confounded)
    plain = fit_poisson(design[:, [0, -1]], errors, units, speakers)
    # The raw permutations know the skew of these speakers' errors, which no formula does. So the raw
    # interval is kept, and scaled by what adjusting does to the error and to the degrees of freedom.
    freedom = min(fit.carriers - 1, len(distinct(speakers)) - np.linalg.matrix_rank(design.T @ design))
    penalty = max(student(freedom) / student(plain.carriers - 1), 1)
    unseen = sum(0.25 / (side.errors + 0.5) ** 2 for side in (raw.rate, raw.others))
    growth = penalty * math.sqrt((fit.error**2 + unseen) / (plain.error**2 + unseen))
    reach = max(math.log(raw.ratio_high / raw.ratio) * growth, 1e-12)
    effect = float(fit.effects[0])
    evidence = Evidence(abs(effect) / reach * raw.evidence.critical, raw.evidence.chance)
    ratio = widening(effect)
    low, high = ratio / widening(reach), ratio * widening(reach)
    verdict = verdict_of(evidence.p <= ALPHA, effect > 0, low, high, criteria.tolerance)
    return AdjustedGroup(raw.name, raw, verdict, ratio, low, high, evidence.p, confounded, evidence)


def _confounded(
    table: Floats, sources: NDArray[np.object_], is_own: Mask, units: Ints, fit: Fit | None
) -> tuple[str, ...]:
    """The sources that move the ratio by a tenth, or that alone predict half of who is in the group."""
    weights = units / units.sum()
    side = is_own - weights @ is_own
    centred = table - (table @ weights)[:, None]
    with_side, variance = centred @ (weights * side), weights @ side**2
    overlaps, shifts = {}, {}
    for name in dict.fromkeys(sources):
        rows = sources == name
        products = (centred[rows] * weights) @ centred[rows].T
        overlaps[name] = with_side[rows] @ np.linalg.pinv(products, 1e-9) @ with_side[rows] / variance
        shifts[name] = abs(with_side[rows] @ fit.effects[1:-1][rows]) / variance if fit else 0
    # Several labels together can decide the group when none does alone.
    enough = _CONFOUNDING_OVERLAP if fit else min(_CONFOUNDING_OVERLAP, max(overlaps.values(), default=0) / 2)
    return tuple(name for name in overlaps if overlaps[name] >= enough or shifts[name] >= _CONFOUNDING_SHIFT)
