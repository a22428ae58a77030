"""How far a group's contrast strays when its label makes no difference."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

import numpy as np

from audit_app.stats.cells import Cells
from audit_app.stats.contrast import Contrast, Side, moments
from audit_app.stats.rates import effective_speakers
from audit_app.stats.sample import Floats
from audit_app.stats.shuffles import DRAWS, flipped_sums, permuted_sums

# From this many effective speakers a side, errors average out enough for a sign flip alone.
_SYMMETRIC = 60
# Orders tied draws as a stable sort would, in a tenth of its time.
_TIE_BREAK = np.arange(DRAWS) * 1e-12


def chance_distances(
    cells: Cells, groups: Sequence[int], reference: int | None, only_higher: bool = False
) -> Iterator[Floats]:
    """Each group's `Contrast.distance` in every draw, or its `excess` if only higher rates are sought.

    Labels are permuted between speakers, unless most of a group's speakers are on both sides: then each
    speaker's signs are flipped. Flipping assumes symmetry, which a few skewed error counts lack, so a
    small group must pass both.
    """
    measure = attrgetter("excess" if only_higher else "distance")
    plans = [_plan(*cells.sides(group, reference)) for group in groups]
    to_permute = [group for group, (permute, _) in zip(groups, plans, strict=True) if permute]
    permuted = map(measure, _permuted_contrasts(cells, to_permute, reference))
    to_flip = [group for group, (_, flip) in zip(groups, plans, strict=True) if flip]
    flipped = map(measure, _flipped_contrasts(cells, to_flip, reference))
    for permute, flip in plans:
        if not flip:
            yield next(permuted)
            continue
        distances = next(flipped)
        if permute:
            order = np.argsort(distances + _TIE_BREAK)
            distances[order] = np.maximum(distances[order], np.sort(next(permuted)))
        yield distances


def _plan(own: Floats, others: Floats) -> tuple[bool, bool]:
    """Whether to permute, and whether to flip."""
    on_both = np.count_nonzero(own[2] * others[2])
    flip = 2 * on_both > min(np.count_nonzero(own[2]), np.count_nonzero(others[2]))
    few = min(effective_speakers(own[1]), effective_speakers(others[1])) < _SYMMETRIC
    return bool(few or not flip), bool(flip)


def _permuted_contrasts(cells: Cells, groups: Sequence[int], reference: int | None) -> Iterator[Contrast]:
    """Each group's contrast in every draw, with the label sets permuted between cells."""
    counts = moments(cells.counts[0], cells.counts[1])
    sets = [cells.members[group] for group in groups]
    if reference is None:
        total = counts.sum(axis=1, keepdims=True)
        for members, sums in zip(sets, permuted_sums(counts, sets), strict=True):
            yield Contrast(Side.of(sums, len(members)), Side.of(total - sums, len(cells) - len(members)))
        return
    base = cells.members[reference]
    overlaps = [np.intersect1d(members, base, assume_unique=True) for members in sets]
    overlap_sums = permuted_sums(counts, [overlap for overlap in overlaps if len(overlap)])
    all_sums = permuted_sums(counts, [base, *sets])
    others = Side.of(next(all_sums), len(base))
    for members, overlap, sums in zip(sets, overlaps, all_sums, strict=True):
        cross = next(overlap_sums)[[2, 3, 3, 4]] if len(overlap) else None
        yield Contrast(Side.of(sums, len(members)), others, cross)


def _flipped_contrasts(cells: Cells, groups: Sequence[int], reference: int | None) -> Iterator[Contrast]:
    """Each group's contrast in every draw, with speakers' errors mirrored about the pooled rate at random."""
    # A speaker outside a group adds the same to every group's others, so that is summed once.
    nobody = np.zeros_like(cells.total)
    _, outside = _surpluses(nobody, cells.total if reference is None else nobody)
    outside_sums = flipped_sums(outside)
    for group in groups:
        own, others = cells.sides(group, reference)
        rate, rows = _surpluses(own, others)
        s1, s0, s11, s00, s10, s01 = flipped_sums(rows - outside) + outside_sums
        both = own[1] @ others[1]
        together = rows[0] @ rows[1] + rate * (s10 + s01) + rate * rate * both
        yield Contrast(
            _flipped_side(own, rate, rows[0], s1, s11),
            _flipped_side(others, rate, rows[1], s0, s00),
            (together, s10 + rate * both, s01 + rate * both, both),
        )


def _surpluses(own: Floats, others: Floats) -> tuple[float, Floats]:
    """The pooled rate, and by speaker each side's errors beyond it: alone, and times each side's units."""
    w1, w0 = own[1], others[1]
    rate = (own[0].sum() + others[0].sum()) / max(w1.sum() + w0.sum(), 1)
    x1, x0 = own[0] - rate * w1, others[0] - rate * w0
    return rate, np.array([x1, x0, x1 * w1, x0 * w0, x1 * w0, x0 * w1])


def _flipped_side(counts: Floats, rate: float, surplus: Floats, summed: Floats, weighted: Floats) -> Side:
    units, squares = counts[1].sum(), counts[1] @ counts[1]
    errors_squared = surplus @ surplus + 2 * rate * weighted + rate * rate * squares
    sums = rate * units + summed, units, errors_squared, weighted + rate * squares, squares
    return Side.of(sums, np.count_nonzero(counts[2]))
