import numpy as np
import pytest
from scipy import stats

from audit_app.stats.shuffles import DRAWS, _seatings, flipped_sums, permuted_sums


@pytest.mark.parametrize("size", [12, 97, 5000, 20_011])
def test_permuted_sums_follow_the_hypergeometric_law(size):
    marked = np.arange(size) < size // 3
    (sums,) = permuted_sums(np.array([marked, np.ones(size)]), [np.arange(size // 2)])
    assert sums.shape == (2, DRAWS)
    assert (sums[1] == size // 2).all()
    values = np.unique(sums[0])
    seen = np.searchsorted(np.sort(sums[0]), values, side="right") / DRAWS
    assert np.abs(seen - stats.hypergeom.cdf(values, size, size // 3, size // 2)).max() < 0.025


def test_every_set_meets_the_same_permutation_and_sums_are_exact():
    counts = np.random.default_rng(0).integers(0, 10**8, (1, 301)).astype(float)
    first, second = permuted_sums(counts, [np.arange(100), np.arange(100, 301)])
    assert (first + second == counts.sum()).all()


def test_flipped_sums_follow_the_binomial_law():
    heads = (flipped_sums(np.ones((1, 10)))[0].astype(int) + 10) // 2
    assert np.bincount(heads) / DRAWS == pytest.approx(stats.binom.pmf(range(11), 10, 0.5), abs=0.015)


@pytest.mark.parametrize("size", [1, 2, 53, 390, 541, 9973, 11_409])
def test_sums_are_those_of_turning_the_rings_by_hand(size):
    rng = np.random.default_rng(size)
    counts, members = rng.integers(0, 10**6, (1, size)).astype(float), np.flatnonzero(rng.random(size) < 0.3)
    (sums,) = permuted_sums(counts, [members])
    label_seats, count_seats = _seatings(size)
    for draw in (0, 1, *rng.integers(DRAWS, size=20), DRAWS - 1):
        ring, turn = divmod(draw, size)
        seats = np.flatnonzero(np.isin(label_seats[ring], members))
        assert sums[0, draw] == counts[0, count_seats[ring, (turn - seats) % size]].sum()
