"""Sums over 10,000 seeded permutations or sign flips, without making each one.

The draws depend only on the number of speakers, so every system, condition and axis that has the same
speakers meets the same ones.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from audit_app.stats.sample import Floats, Ints

SEED = 20_240_229
_SIDE = 100
DRAWS = _SIDE * _SIDE
_BLOCK = 4_000_000  # numbers held at once
_LARGEST_QUICK_FACTOR = 43

# Once it has freed one large block, glibc reuses memory. Until then it fetches every array of draws from
# the system afresh, which takes a third of a test's time.
np.empty(_BLOCK)


@lru_cache(maxsize=8)
def _seatings(size: int) -> Ints:
    """Two stacks of shuffles, for the labels and for the counts."""
    rings = -(-DRAWS // size)
    return np.random.default_rng(SEED).permuted(np.tile(np.arange(size), (2, rings, 1)), axis=2)


@lru_cache(maxsize=4)
def _signs(size: int) -> NDArray[np.int8]:
    return np.random.default_rng(SEED).integers(0, 2, (size, 2, _SIDE), dtype=np.int8) * 2 - 1


def permuted_sums(counts: Floats, sets: Sequence[Ints]) -> Iterator[Floats]:
    """For each set of columns, the sums of each row of `counts` over it in every draw: (rows, DRAWS).

    The labels are shuffled onto one ring and the counts onto another. Each turn of one ring against the
    other is a uniformly random permutation, and one Fourier transform gives the sums for all turns. The
    counts are whole numbers, so rounding makes the sums exact, and the same on any machine.
    """
    rows, size = counts.shape
    label_seats, count_seats = _seatings(size)
    ring = _unrolled(size)
    spectrum = np.fft.rfft(counts.take(count_seats[:, ring], axis=1))
    for members in sets:
        labels = np.bincount(members, minlength=size)[label_seats]
        sums = np.fft.irfft(spectrum * np.fft.rfft(labels, len(ring)), len(ring))
        yield np.rint(sums[:, :, :size]).reshape(rows, -1)[:, :DRAWS]


def _unrolled(size: int) -> Ints:
    """A ring's seats, repeated up to a length that gives the same sums and is quick to transform.

    A length with a large prime factor takes up to twenty times as long as one without.
    """
    if pow(math.factorial(_LARGEST_QUICK_FACTOR), size, size) == 0:
        return np.arange(size)
    turns = min(size, DRAWS)
    length = min(odd << ((size + turns) // odd).bit_length() for odd in (1, 3, 5, 9, 15, 25))
    return np.r_[:turns, turns - length : 0] % size


def flipped_sums(values: Floats) -> Floats:
    """The sum of each row with each speaker's sign flipped at random, in every draw: (rows, DRAWS).

    Each draw multiplies one of 100 sets of signs by one of 100 others. Any two draws are independent, and
    all of them take one matrix product.
    """
    rows, size = values.shape
    used = np.flatnonzero(values.any(axis=0))
    sums = np.zeros((rows * _SIDE, _SIDE))
    step = max(1, _BLOCK // (rows * _SIDE))
    for first in range(0, len(used), step):
        block = used[first : first + step]
        left, right = _signs(size)[block].transpose(1, 0, 2).astype(np.float64)
        sums += (values.T[block, :, None] * left[:, None, :]).reshape(len(block), -1).T @ right
    return sums.reshape(rows, DRAWS)
