"""Each error of a transcript, with its kind. A transcript's errors add up to those of its error rate."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from audit_app.text.invention.language_change import script_of
from audit_app.text.kinds.loanwords import loanwords
from audit_app.text.terms.numbers import is_number
from audit_app.text.terms.pieces import LATIN, WIDEST, pieces_of, stretches
from audit_app.text.units import written_without_spaces

# In the order in which they are tried.
KINDS = {
    "wrong script": "The transcript has letters of a script that the reference does not use there.",
    "entity": "A word of a person's, place's or organisation's name, or of a listed name.",
    "number": "A number was changed, dropped or added.",
    "loanword": "A borrowed word from the language's lexicon, such as an English word in Devanagari.",
    "compound": "Only the spaces differ, and each part is a word elsewhere in the references.",
    "word split": "One word was written as several, with the same or nearly the same letters.",
    "words merged": "Several words were written as one, with the same or nearly the same letters.",
    "rare character": "A near spelling that loses or adds a letter which the references seldom use.",
    "near spelling": "One word for another, with at least 60% of its letters the same.",
    "other": "Any other word that was changed, dropped or added.",
}
_NEAR = 0.6
_RARE = 1 / 2000


class Confusion(NamedTuple):
    said: str
    heard: str
    kind: str
    errors: int


class Sorter:
    """Sorts errors in one language. `references` give it the vocabulary, and which letters are rare."""

    def __init__(self, references: Iterable[Sequence[str]], language: str) -> None:
        self._language, self._loanwords = language, loanwords(language)
        self._widest = 1 if written_without_spaces(language) else WIDEST
        self._vocabulary = Counter(unit for units in references for unit in units)
        letters: Counter[str] = Counter()
        for word, count in self._vocabulary.items():
            for letter in word:
                letters[letter] += count
        least = _RARE * letters.total()
        self._common = {letter for letter, count in letters.items() if count >= least}

    def confusions(
        self, reference: Sequence[str], heard: Sequence[str], named: Collection[int] = ()
    ) -> Iterator[Confusion]:
        """`named` holds the places in the reference that are part of a name."""
        blocks = [(b.a, b.b, b.size) for b in Levenshtein.editops(reference, heard).as_matching_blocks()]
        for stretch in stretches(blocks):
            # Each unit of the reference is one error. So is each that the transcript has beyond them.
            surplus = max(0, (stretch.heard_end - stretch.heard_start) - (stretch.end - stretch.start))
            for piece in pieces_of(stretch, reference, heard, self._widest):
                said, written = reference[piece.start : piece.end], heard[piece.heard_start : piece.heard_end]
                added = min(surplus, max(0, len(written) - len(said)))
                surplus -= added
                if said or added:
                    is_name = any(place in named for place in range(piece.start, piece.end))
                    kind = self._kind(said, written, is_name, reference)
                    yield Confusion(" ".join(said), " ".join(written), kind, len(said) + added)

    def _kind(
        self, said: Sequence[str], heard: Sequence[str], is_name: bool, reference: Sequence[str]
    ) -> str:
        if said == heard:
            return "other"  # a right word out of place
        whole, written = "".join(said), "".join(heard)
        borrowed = self._loanwords.get(whole)
        if borrowed and borrowed == self._loanwords.get(written):
            return "loanword"
        if _in_another_script(heard, said, reference):
            return "wrong script"
        if is_name:
            return "entity"
        only_respaced = whole == written and not any(map(str.isdigit, whole))
        if not only_respaced and any(is_number(word, self._language) for word in (*said, *heard)):
            return "number"
        if any(word in self._loanwords for word in said):
            return "loanword"
        if not said or not heard or not _near(whole, written):
            return "other"
        if len(said) != len(heard):
            # The reference at hand is no evidence that its own words are words.
            parts, own = (said, 1) if len(said) > 1 else (heard, 0)
            if whole == written and all(len(part) > 1 and self._vocabulary[part] > own for part in parts):
                return "compound"
            return "words merged" if own else "word split"
        if (whole + written).isascii():
            return "near spelling"
        changed = (Counter(whole) - Counter(written)) + (Counter(written) - Counter(whole))
        rare = any(letter not in self._common and not letter.isascii() for letter in changed)
        return "rare character" if rare else "near spelling"


def _near(said: str, heard: str) -> bool:
    """In Latin letters too, so that a lost accent or a Chinese homophone is near in the shortest word."""
    return Levenshtein.normalized_similarity(said, heard) >= _NEAR or (
        not (said + heard).isascii() and Levenshtein.normalized_similarity(LATIN[said], LATIN[heard]) >= _NEAR
    )


def _in_another_script(heard: Sequence[str], said: Sequence[str], reference: Sequence[str]) -> bool:
    """Than the words in their place or, if those have no letters, than the whole reference."""
    if "".join((*heard, *reference)).isascii():
        return False
    expected = _scripts(said) or _scripts(reference)
    return bool(expected) and not _scripts(heard) <= expected


def _scripts(units: Sequence[str]) -> set[str]:
    return set(filter(None, map(script_of, set("".join(units)))))
