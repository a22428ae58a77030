"""Every error of one system, sorted into kinds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from audit_app.audit.counts import plain_reference
from audit_app.audit.names.mentions import CRITICAL, NORMALIZER, Mentions, mentions_of
from audit_app.audit.names.sources import names_state
from audit_app.audit.study import Study
from audit_app.audit.view import Scored
from audit_app.stats.sample import Ints
from audit_app.store import transcripts
from audit_app.text.kinds.sorting import KINDS, Confusion, Sorter


class Errors(NamedTuple):
    """Parallel arrays, with an entry for each confusion in each clip. `pairs` are places in `distinct`."""

    positions: Ints
    pairs: Ints
    kinds: Ints
    errors: Ints
    distinct: list[tuple[str, str, str]]  # said, heard, kind


def errors_of(scored: Scored) -> Errors:
    """For the whole project, whatever is selected, so that it is computed once."""
    study, normalizer = scored.view.study, scored.view.normalizer

    def compute() -> Errors:
        distinct: dict[tuple[str, str, str], int] = {}
        kinds = {kind: place for place, kind in enumerate(KINDS)}
        entries = (
            (at, distinct.setdefault(each[:3], len(distinct)), kinds[each.kind], each.errors)
            for at, each in _confusions(scored)
        )
        positions, pairs, of_kind, errors = np.fromiter(entries, dtype=(np.int64, 4)).T
        return Errors(positions, pairs, of_kind, errors, list(distinct))

    return study.cache.result(
        (Errors, scored.key, study.newest[scored.key], normalizer, names_state(study)), compute
    )


def counts_by_kind(scored: Scored) -> np.ndarray:
    """A row for each of its clips, and a column for each of KINDS."""
    found = errors_of(scored)
    counts = np.zeros((len(scored.view.study.clips), len(KINDS)), dtype=np.int64)
    np.add.at(counts, (found.positions, found.kinds), found.errors)
    return counts[scored.positions]


def _confusions(scored: Scored) -> Iterator[tuple[int, Confusion]]:
    study, normalizer = scored.view.study, scored.view.normalizer
    with study.database.reading() as connection:
        ids, texts = transcripts.columns_of(
            connection, scored.key, "clip_id", "text", between=(0, study.newest[scored.key])
        )
    mentions = mentions_of(study)
    sorters = {language: _sorter(study, normalizer, language) for language in study.clips.by_language.names}
    for at, text in zip(study.clips.positions(ids).tolist(), texts, strict=True):
        language = study.clips.languages[at]
        scorer = study.cache.scorer(normalizer, language)
        reference = plain_reference(study, at, study.reference(at), text, scorer)
        said, heard = scorer.units(reference), scorer.units(text)
        if said != heard:
            named = _name_units(study, mentions, at, reference, said) if at in mentions.by_clip else set()
            yield from ((at, each) for each in sorters[language].confusions(said, heard, named))


def _name_units(study: Study, mentions: Mentions, at: int, reference: str, said: list[str]) -> set[int]:
    """The places in `said` that are part of a name. `said` may come from another normaliser than names do."""
    units_of = study.cache.scorer(NORMALIZER, study.clips.languages[at]).units
    units = units_of(reference)
    own = mentions.in_reference(at, reference) if study.clips.alternations[at] else mentions.by_clip[at]
    named = {place for each in own if each.what != CRITICAL for place in range(each.start, each.end)}
    if units == said:
        return named
    words = {units[place] for place in named}
    return {place for place, unit in enumerate(said) if not words.isdisjoint(units_of(unit))}


def _sorter(study: Study, normalizer: str, language: str) -> Sorter:
    def compute() -> Sorter:
        units_of = study.cache.scorer(normalizer, language).units
        texts = {study.reference(at) for at, own in enumerate(study.clips.languages) if own == language}
        return Sorter(map(units_of, texts), language)

    return study.cache.result((Sorter, normalizer, language, names_state(study)), compute)
