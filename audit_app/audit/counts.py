"""Errors per clip, derived from the transcripts under one normaliser."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

import numpy as np

from audit_app.audit.study import Study
from audit_app.stats.sample import Ints
from audit_app.store import transcripts
from audit_app.store.transcripts import Pass
from audit_app.text.alternations import best_reading
from audit_app.text.invention.insertions import INSERTION_TYPES, insertion_types
from audit_app.text.normalizers import NORMALIZER_VERSION
from audit_app.text.scoring import Scorer

UNITS, SUBSTITUTIONS, DELETIONS, INSERTIONS = range(4)
Measure = Callable[[Scorer, Sequence[str], Sequence[str]], np.ndarray]


def error_counts(study: Study, key: Pass, normalizer: str, unit: str | None) -> np.ndarray:
    """A row per clip: units, substitutions, deletions, insertions. MISSING without a transcript."""
    return _measured(study, key, normalizer, unit, "errors", 4, Scorer.count)


def insertion_counts(study: Study, key: Pass, normalizer: str, unit: str | None) -> np.ndarray:
    """A row per clip, and a column for each of INSERTION_TYPES."""
    return _measured(study, key, normalizer, unit, "insertions", len(INSERTION_TYPES), _count_insertions)


def plain_reference(study: Study, position: int, reference: str, hypothesis: str, scorer: Scorer) -> str:
    """Where the reference offers alternatives, the reading that suits this transcript best."""
    if not study.clips.alternations[position]:
        return reference
    return best_reading(reference, scorer.units(hypothesis), scorer.units)


def _count_insertions(scorer: Scorer, references: Sequence[str], hypotheses: Sequence[str]) -> np.ndarray:
    counts = np.zeros((len(references), len(INSERTION_TYPES)), dtype=np.int32)
    for row in np.flatnonzero(scorer.count(references, hypotheses)[:, INSERTIONS]).tolist():
        types = insertion_types(scorer.units(references[row]), scorer.units(hypotheses[row]), scorer.language)
        for kind in types.values():
            counts[row, INSERTION_TYPES.index(kind)] += 1
    return counts


def _measured(
    study: Study, key: Pass, normalizer: str, unit: str | None, name: str, width: int, measure: Measure
) -> np.ndarray:
    clips, upto = study.clips, study.newest.get(key, 0)

    def measured(
        since: int, clip_ids: Sequence[int] | None, reference_at: Callable[[int], str]
    ) -> Iterator[tuple[Ints, np.ndarray]]:
        with study.database.reading() as connection:
            ids, texts = transcripts.columns_of(
                connection, key, "clip_id", "text", between=(since, upto), clip_ids=clip_ids
            )
        positions = clips.positions(ids)
        for language, own in clips.by_language.take(positions).sets(len(positions)):
            scorer = study.cache.scorer(normalizer, str(language), unit)
            heard = [texts[row] for row in own.tolist()]
            references = [
                plain_reference(study, at, reference_at(at), text, scorer)
                for at, text in zip(positions[own].tolist(), heard, strict=True)
            ]
            yield positions[own], measure(scorer, references, heard)

    # The cache follows the imported references, so that a correction rescores one clip and not all.
    cache_key = f"{name}/{normalizer}/{NORMALIZER_VERSION}/{unit}"
    values = study.cache.tally(
        key, cache_key, width, upto, lambda since: measured(since, None, clips.references.__getitem__)
    )
    return with_corrections(
        study, values, (key, cache_key, upto), lambda clip_ids: measured(0, clip_ids, study.reference)
    )


def with_corrections(
    study: Study,
    values: np.ndarray,
    key: Hashable,
    compute: Callable[[list[int]], Iterable[tuple[Ints, np.ndarray]]],
) -> np.ndarray:
    """`values`, with the rows of the clips whose reference is corrected computed again, once per `key`."""
    if not (corrected := study.overlay.references):
        return values
    values = values.copy()
    for positions, rows in study.cache.result(
        (key, *corrected.items()), lambda: list(compute(list(corrected)))
    ):
        values[positions] = rows
    return values
