"""Guessing the next tokens, so that one pass of the decoder can confirm many. A bad guess only costs time."""

from itertools import cycle, islice

_LOOP_EVIDENCE = 4  # tokens that must recur; ordinary text often repeats fewer


def next_tokens(written: list[int], likely: list[int], most: int) -> list[int]:
    """Up to `most` tokens: a loop going round again, or else what follows in the `likely` transcript."""
    if period := _period(written):
        return list(islice(cycle(written[-period:]), most))
    if not written:
        return likely[:most]
    places = [place for place, token in enumerate(likely, 1) if token == written[-1]]
    if not places:
        return []
    place = max(places, key=lambda place: _shared_ending(written, likely, place))
    return likely[place : place + most]


def _period(tokens: list[int]) -> int | None:
    """How long ago the latest tokens were last written."""
    ending = tokens[-_LOOP_EVIDENCE:]
    for end in range(len(tokens) - 1, _LOOP_EVIDENCE - 1, -1):
        if tokens[end - _LOOP_EVIDENCE : end] == ending:
            return len(tokens) - end
    return None


def _shared_ending(written: list[int], likely: list[int], place: int) -> int:
    longest = min(len(written), place)
    return next((n for n in range(longest) if written[-1 - n] != likely[place - 1 - n]), longest)
