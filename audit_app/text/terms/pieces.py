"""Which words of a transcript stand for which words of the reference, where the two differ.

An alignment by whole words pairs wrong words at random. Here they are paired by their letters, so that
"airport" can answer to "air port", whatever the script.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz.distance import Levenshtein

from audit_app.text.word_cache import WordCache

WIDEST = 4  # the most words that one word can be split into, or merged from
_LONGEST_STRETCH = 12  # one that is longer on both sides is cut up, so that time stays linear
_COST_OF_A_BREAK = 0.6

LATIN = WordCache(lambda word: anyascii(word).lower() or word)


class Piece(NamedTuple):
    """Reference units `start` to `end` became transcript units `heard_start` to `heard_end`."""

    start: int
    end: int
    heard_start: int
    heard_end: int


def stretches(matching_blocks: Sequence[tuple[int, int, int]]) -> Iterator[Piece]:
    """What lies between an alignment's runs of equal units."""
    at = heard_at = 0
    for start, heard_start, size in matching_blocks:
        if start > at or heard_start > heard_at:
            yield Piece(at, start, heard_at, heard_start)
        at, heard_at = start + size, heard_start + size


def pieces_of(stretch: Piece, reference: Sequence[str], heard: Sequence[str], widest: int) -> list[Piece]:
    length, heard_length = stretch.end - stretch.start, stretch.heard_end - stretch.heard_start
    if length + heard_length == 1 or length == heard_length == 1:
        return [stretch]
    parts = 1 + min(length, heard_length) // _LONGEST_STRETCH
    cuts = [
        (stretch.start + length * part // parts, stretch.heard_start + heard_length * part // parts)
        for part in range(parts + 1)
    ]
    pieces = []
    for (at, heard_at), (end, heard_end) in pairwise(cuts):
        for taken, given in _shapes(tuple(reference[at:end]), tuple(heard[heard_at:heard_end]), widest):
            pieces.append(Piece(at, at + taken, heard_at, heard_at + given))
            at, heard_at = at + taken, heard_at + given
    return pieces


@lru_cache(maxsize=20_000)
def _shapes(said: tuple[str, ...], heard: tuple[str, ...], widest: int) -> list[tuple[int, int]]:
    """How many words each piece takes from either side, for the fewest changed letters."""
    if not said or not heard:
        return [(1, 0)] * len(said) + [(0, 1)] * len(heard)
    wide = range(2, widest + 1)
    moves = [
        (taken, given, _COST_OF_A_BREAK * abs(taken - given) * (1 if taken and given else 0.5))
        for taken, given in [
            (1, 1),
            (1, 0),
            (0, 1),
            *((1, many) for many in wide),
            *((many, 1) for many in wide),
        ]
    ]
    left, right = _endings(said, widest), _endings(heard, widest)
    best: dict[tuple[int, int], tuple[float, tuple[int, int]]] = {(0, 0): (0.0, (0, 0))}
    for at in range(len(said) + 1):
        for heard_at in range(not at, len(heard) + 1):
            best[at, heard_at] = min(
                (
                    best[at - taken, heard_at - given][0]
                    + Levenshtein.distance(left[at][taken], right[heard_at][given])
                    + for_breaks,
                    (taken, given),
                )
                for taken, given, for_breaks in moves
                if taken <= at and given <= heard_at
            )
    shapes, at, heard_at = [], len(said), len(heard)
    while at or heard_at:
        shapes.append(shape := best[at, heard_at][1])
        at, heard_at = at - shape[0], heard_at - shape[1]
    return shapes[::-1]


def _endings(words: tuple[str, ...], widest: int) -> list[list[str]]:
    """At `[end][count]`, the letters of the `count` words before `end`."""
    latin = [LATIN[word] for word in words]
    return [
        ["".join(latin[end - count : end]) for count in range(min(end, widest) + 1)]
        for end in range(len(words) + 1)
    ]
