"""Which transcripts may be invented and which references may be wrong, judged across the systems."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from audit_app.audit.cache import MISSING
from audit_app.audit.counts import plain_reference, with_corrections
from audit_app.audit.fixes.record import witnesses
from audit_app.audit.study import Study
from audit_app.stats.sample import Ints, Mask
from audit_app.store import transcripts
from audit_app.store.systems import StoredCondition, System
from audit_app.store.transcripts import Pass
from audit_app.text.invention.references import SuspectReference, suspect_reference
from audit_app.text.invention.suspects import SIGNALS, Evidence, suspect
from audit_app.text.normalizers import NORMALIZER_VERSION

# Cached flags are keyed by this: raise it with any change to the rules in text/invention.
FLAGS_VERSION = 2
# Flags do not depend on the normaliser that the auditor scores with.
NORMALIZER = "standard"
SCORE_SCALE = 10_000
_CLIPS_AT_ONCE = 5000
_HEARD = "clip_id", "text", "hit_token_limit", "seconds", "silent_seconds"


@dataclass(frozen=True)
class Flags:
    """One condition's flags. Each array has a row per clip and a column per system."""

    systems: Sequence[System]
    signals: np.ndarray  # a bit for each of SIGNALS
    scores: np.ndarray
    reference_scores: np.ndarray  # a row per clip; above 0 where the reference is suspect
    witnesses: Sequence[frozenset[int]]  # for each system, the ids of those that it may be judged against

    def has(self, system: System, position: int) -> bool:
        return bool(self.signals[position, self.systems.index(system)] != MISSING)

    def flagged(self, system: System) -> Mask:
        return self.signals[:, self.systems.index(system)] > 0

    def loops(self, system: System) -> Mask:
        return self.flagged(system) & (
            self.signals[:, self.systems.index(system)] >> list(SIGNALS).index("loop") & 1 > 0
        )

    def fired(self, system: System, position: int) -> list[str]:
        bits = max(0, int(self.signals[position, self.systems.index(system)]))
        return [name for bit, name in enumerate(SIGNALS) if bits >> bit & 1]

    def judged_against(self, system: System, position: int) -> list[str]:
        present = zip(self.systems, self.signals[position] != MISSING, strict=True)
        allowed = self.witnesses[self.systems.index(system)] - {system.id}
        return [other.name for other, has in present if has and other.id in allowed]


def flags_of(study: Study, condition: StoredCondition) -> Flags:
    systems = [system for system in study.systems if study.has(system, condition)]
    passes = [Pass(system.id, condition.id) for system in systems]
    upto = max(study.newest[key] for key in passes)

    def update(since: int) -> Iterator[tuple[Ints, np.ndarray]]:
        with study.database.reading() as connection:
            changed = {
                clip_id
                for key in passes
                for clip_id in transcripts.columns_of(connection, key, "clip_id", between=(since, upto))[0]
            }
        return _judged(study, systems, condition, upto, sorted(changed), study.clips.references.__getitem__)

    key = f"flags/{FLAGS_VERSION}/{NORMALIZER_VERSION}/{[system.id for system in systems]}"
    values = study.cache.tally(passes[0], key, 2 * len(systems) + 1, upto, update)
    values = with_corrections(
        study,
        values,
        (passes[0], key, upto),
        lambda ids: _judged(study, systems, condition, upto, ids, study.reference),
    )
    return _unpacked(study, systems, values)


def flags_at(study: Study, condition: StoredCondition, positions: Ints) -> Flags:
    """These clips' flags alone, so that a page of a large project does not wait for all of them."""
    systems = [system for system in study.systems if study.has(system, condition)]
    values = np.full((len(study.clips), 2 * len(systems) + 1), MISSING, dtype=np.int32)
    upto, ids = max(study.newest.values()), np.unique(study.clips.ids[positions]).tolist()
    for judged, rows in _judged(study, systems, condition, upto, ids, study.reference):
        values[judged] = rows
    return _unpacked(study, systems, values)


def _unpacked(study: Study, systems: Sequence[System], values: np.ndarray) -> Flags:
    return Flags(
        systems,
        values[:, :-1:2],
        values[:, 1::2],
        values[:, -1],
        [witnesses(study, each) for each in systems],
    )


def family_of(system: System) -> str:
    """Systems of one family share their mistakes. An imported system's is the first word of its name."""
    if system.model:
        return system.model.family
    return system.name.rpartition("/")[2].replace("_", "-").replace(" ", "-").partition("-")[0].casefold()


def doubt_of_reference(
    reference: list[str], pairs: Sequence[tuple[System, list[str]]]
) -> SuspectReference | None:
    return suspect_reference(
        reference,
        {system.name: units for system, units in pairs},
        {system.name: family_of(system) for system, _ in pairs},
    )


def _judged(
    study: Study,
    systems: Sequence[System],
    condition: StoredCondition,
    upto: int,
    clip_ids: Sequence[int],
    reference_at: Callable[[int], str],
) -> Iterator[tuple[Ints, np.ndarray]]:
    allowed = [witnesses(study, system) for system in systems]
    for first in range(0, len(clip_ids), _CLIPS_AT_ONCE):
        chunk = clip_ids[first : first + _CLIPS_AT_ONCE]
        heard: dict[int, dict[int, tuple[Any, ...]]] = {clip_id: {} for clip_id in chunk}
        with study.database.reading() as connection:
            for column, system in enumerate(systems):
                key = Pass(system.id, condition.id)
                found = transcripts.columns_of(connection, key, *_HEARD, between=(0, upto), clip_ids=chunk)
                for row in zip(*found, strict=True):
                    heard[row[0]][column] = row[1:]
        positions = study.clips.positions(chunk)
        rows = [
            _judge_clip(
                study,
                systems,
                allowed,
                not condition.recipe.steps,
                position,
                reference_at(position),
                by_system,
            )
            for position, by_system in zip(positions.tolist(), heard.values(), strict=True)
        ]
        yield positions, np.array(rows, dtype=np.int32)


def _judge_clip(
    study: Study,
    systems: Sequence[System],
    allowed: Sequence[frozenset[int]],
    is_clean: bool,
    position: int,
    reference: str,
    heard: dict[int, tuple[Any, ...]],
) -> list[int]:
    language = study.clips.languages[position]
    scorer = study.cache.scorer(NORMALIZER, language)
    units = {column: scorer.units(row[0]) for column, row in heard.items()}
    duration = float(study.clips.duration[position])
    values, expected = [MISSING] * (2 * len(systems)) + [0], []
    for column, (text, hit_limit, seconds, silent) in heard.items():
        expected = scorer.units(plain_reference(study, position, reference, text, scorer))
        if seconds is None and is_clean and duration > 0:
            seconds = duration
        others = [
            other
            for place, other in units.items()
            if place != column and systems[place].id in allowed[column]
        ]
        audio = seconds, silent or 0.0, bool(hit_limit)
        found = suspect(Evidence(expected, units[column], text, language, others, *audio))
        bits = sum(1 << bit for bit, name in enumerate(SIGNALS) if name in found.signals) if found else 0
        values[2 * column : 2 * column + 2] = bits, round(found.score * SCORE_SCALE) if found else 0
    if is_clean and len(units) > 1 and not study.clips.alternations[position]:
        # A system that is not a fix is among its own witnesses.
        pairs = [
            (systems[place], each) for place, each in units.items() if systems[place].id in allowed[place]
        ]
        doubt = doubt_of_reference(expected, pairs)
        values[-1] = max(1, round(doubt.score * SCORE_SCALE)) if doubt else 0
    return values
