"""Transcripts that may be invented, with the reasons. A flag is a suspicion until someone listens."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from audit_app.text.invention.language_change import changes_language, changes_script
from audit_app.text.invention.loops import loops_beyond
from audit_app.text.invention.passages import departures, is_unsupported, longest_addition
from audit_app.text.invention.sounds import likeness
from audit_app.text.invention.stock_phrases import has_stock_phrase
from audit_app.text.languages import primary_language
from audit_app.text.units import CHINESE, written_without_spaces

SIGNALS: dict[str, str] = {
    "loop": "A phrase repeats over and over, and not in the reference.",
    "over-silence": "There are extra words, and the audio is partly silent or masked, or holds no speech.",
    "token-limit": "The recogniser wrote until it reached its limit of tokens.",
    "too-many-words": "There are more words than anyone could say in the time.",
    "stock-phrase": "It has a phrase that recognisers are known to invent, and the reference does not.",
    "other-language": "It changes to another language or script than the reference's.",
    "added-passage": "A passage is added that neither the reference nor any other system has.",
    "sounds-unlike": "The words do not even sound like the reference.",
    "unsupported": "Half the words, or half of a passage, are in neither the reference nor another system.",
}

# How much each signal raises a transcript's rank. These order the queue; they are not probabilities.
_WEIGHTS = dict(zip(SIGNALS, (0.85, 0.6, 0.8, 0.7, 0.75, 0.6, 0.6, 0.4, 0.25), strict=True))

_FEWEST_UNSUPPORTED = 3
_LIKENESS_OF_A_MISHEARING = 0.13
_FEWEST_ADDED = 4
_SHORTEST_DIGIT_LOOP = 10
_FEWEST_ADDED_OVER_SILENCE = 2
_SHORTEST_SILENCE_SECONDS = 0.5
_MOST_WORDS_A_SECOND = 7
_WORDS_IN_A_LONG_CLIP = 20
_SHORTEST_PASSAGE = 6
_LONGEST_WORD = 30
_REPEATED_CHARACTERS = re.compile(r"(\S.{0,11}?)\1{9}")


class Evidence(NamedTuple):
    """What is known of one transcript. Its lists hold normalised units, the language's default ones."""

    reference: list[str]
    hypothesis: list[str]
    raw: str  # the transcript as the system wrote it
    language: str
    others: Sequence[list[str]] = ()  # other systems on the same audio
    seconds: float | None = None  # the length of the audio that was scored
    silent_seconds: float = 0.0  # how much of that is inserted silence or masked
    hit_token_limit: bool = False


class Suspicion(NamedTuple):
    """`signals` are keys of SIGNALS, in its order. A higher `score`, from 0 to 1, is more suspect."""

    score: float
    signals: tuple[str, ...]


def suspect(evidence: Evidence) -> Suspicion | None:
    """None for an ordinary transcript. Unsupported words alone are a mishearing, and raise no flag."""
    fired = {"token-limit"} if evidence.hit_token_limit else set()
    if evidence.hypothesis != evidence.reference:
        fired.update(_signals(evidence))
    if _loops_out_of_sight(evidence):
        fired.add("loop")
    if not fired or fired == {"unsupported"}:
        return None
    signals = tuple(name for name in SIGNALS if name in fired)
    # Among equal signals, more invented text comes first.
    extra = len(evidence.hypothesis) - LCSseq.similarity(evidence.reference, evidence.hypothesis)
    doubt = math.prod(1 - _WEIGHTS[name] for name in signals) * (1 - 0.3 * extra / (extra + 10))
    return Suspicion(1 - doubt, signals)


def _is_number(units: list[str]) -> bool:
    """A long number has a unit for each digit, and its run of zeros is no loop."""
    return len(units) < _SHORTEST_DIGIT_LOOP and all(len(unit) == 1 and unit.isdigit() for unit in units)


def _signals(evidence: Evidence) -> Iterator[str]:
    reference, hypothesis = evidence.reference, evidence.hypothesis
    if not all(_is_number(hypothesis[loop.start : loop.end]) for loop in loops_beyond(reference, hypothesis)):
        yield "loop"
    known = set(reference)
    new = [unit for unit in hypothesis if unit not in known]
    surplus = len(hypothesis) - len(reference)
    if not new and surplus < _FEWEST_ADDED_OVER_SILENCE:
        return

    unspaced = written_without_spaces(evidence.language)
    space, per_word = ("", _characters_per_word(evidence.language)) if unspaced else (" ", 1)
    said, heard = space.join(reference), space.join(hypothesis)
    if has_stock_phrase(reference, hypothesis, evidence.language):
        yield "stock-phrase"
    if changes_script(said, heard) or (len(new) > 2 and changes_language(new, evidence.language)):
        yield "other-language"
    if surplus > per_word and evidence.seconds is not None:
        spoken_seconds = max(0.0, evidence.seconds - evidence.silent_seconds)
        if len(hypothesis) > per_word * (_MOST_WORDS_A_SECOND * spoken_seconds + 2):
            yield "too-many-words"

    has_silence = evidence.silent_seconds >= _SHORTEST_SILENCE_SECONDS
    fewest_added = _FEWEST_ADDED_OVER_SILENCE if has_silence else _FEWEST_ADDED
    added = (
        longest_addition(reference, hypothesis, evidence.others) / per_word
        if surplus > 0 and max(len(new), surplus) >= fewest_added
        else 0
    )
    if not reference or (has_silence and added >= fewest_added):
        yield "over-silence"
    if reference and added >= _FEWEST_ADDED:
        yield "added-passage"

    if len(new) >= _FEWEST_UNSUPPORTED * per_word:
        yield from _unsupported_signals(evidence, len(new), per_word)


def _unsupported_signals(evidence: Evidence, new: int, per_word: int) -> Iterator[str]:
    reference, hypothesis, others = evidence.reference, evidence.hypothesis, evidence.others
    if 2 * new >= len(hypothesis) and is_unsupported(
        reference, hypothesis, others, _FEWEST_UNSUPPORTED * per_word
    ):
        yield "unsupported"
        if reference and likeness(reference, hypothesis) < _LIKENESS_OF_A_MISHEARING:
            yield "sounds-unlike"
    # In a long recording, one invented sentence is never half the words.
    if len(reference) >= _WORDS_IN_A_LONG_CLIP * per_word:
        for said, heard in departures(reference, hypothesis, shortest_return=2 * per_word):
            if (
                said
                and len(heard) >= _SHORTEST_PASSAGE * per_word
                and likeness(said, heard) < _LIKENESS_OF_A_MISHEARING
                and is_unsupported(said, heard, others, _FEWEST_UNSUPPORTED * per_word)
            ):
                yield from ("unsupported", "sounds-unlike")


def _characters_per_word(language: str) -> int:
    """Roughly, so that the thresholds for words also serve languages written without spaces."""
    return 2 if primary_language(language) in CHINESE | {"ja"} else 4


def _loops_out_of_sight(evidence: Evidence) -> bool:
    """A loop inside one word, or of fillers or punctuation, leaves no loop among the normalised units."""
    raw, units = evidence.raw, evidence.hypothesis
    if len(raw) < _LONGEST_WORD + 10 * len(units) and max(map(len, units), default=0) <= _LONGEST_WORD:
        return False
    return any(found[0] not in "".join(evidence.reference) for found in _REPEATED_CHARACTERS.finditer(raw))
