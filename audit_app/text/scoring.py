"""Error counts for many pairs of texts."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from rapidfuzz.distance import Levenshtein

from audit_app.text.normalizers import get_normalizer
from audit_app.text.units import default_unit, split_units
from audit_app.text.word_cache import WordCache


class Scorer:
    """Counts errors under one normaliser. Reuse it across systems: it remembers the texts it has seen."""

    def __init__(self, normalizer: str, language: str, unit: str | None = None) -> None:
        self.language = language
        self.unit = unit or default_unit(language)
        self.normalise = get_normalizer(normalizer, language)
        self._normalised = WordCache(self.normalise)
        self._split: Callable[[str], list[str]] = (
            str.split if self.unit == "word" else partial(split_units, unit=self.unit, language=language)
        )
        self.units("")  # An unknown unit is refused here, not in mid-run.

    def units(self, text: str) -> list[str]:
        return self._split(self._normalised[text])

    def count(self, references: Sequence[str], hypotheses: Sequence[str]) -> np.ndarray:
        """One row per pair: reference units, substitutions, deletions, insertions."""
        counts: list[int] = []
        normalised = (map(self._normalised.__getitem__, texts) for texts in (references, hypotheses))
        for reference, hypothesis in zip(*normalised, strict=True):
            said = self._split(reference)
            if reference == hypothesis:
                counts += len(said), 0, 0, 0
            else:
                edits = [edit[0] for edit in Levenshtein.editops(said, self._split(hypothesis)).as_list()]
                counts += len(said), edits.count("replace"), edits.count("delete"), edits.count("insert")
        return np.array(counts, dtype=np.int32).reshape(-1, 4)
