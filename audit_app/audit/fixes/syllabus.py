"""What each kind of fix learns from. Nothing here writes to the project or loads a model."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from audit_app.audio.conditions import CLEAN, Condition
from audit_app.audit.fixes.footprint import (
    Footprint,
    footprint_beside,
    footprint_of,
    text_marks,
)
from audit_app.audit.fixes.lessons import Entry, tidied
from audit_app.audit.fixes.options import FineTuning, PromptedCorrector, TrainedCorrector
from audit_app.audit.fixes.outside import outside_pairs
from audit_app.audit.fixes.record import Options
from audit_app.audit.fixes.split import Sides, divide
from audit_app.audit.naming import counted
from audit_app.audit.scope import Scope
from audit_app.audit.study import Study
from audit_app.errors import AuditError
from audit_app.mitigate.orders import LONGEST_TRAINING_SECONDS, Lesson
from audit_app.stats.sample import Mask
from audit_app.store import transcripts
from audit_app.store.systems import System
from audit_app.store.transcripts import Pass


@dataclass(frozen=True)
class Syllabus:
    sides: Sides
    entries: list[Entry]
    quotas: list[int]
    notes: list[str] = field(default_factory=list)
    outside: list[Lesson] = field(default_factory=list)


def syllabus_of(study: Study, options: Options) -> Syllabus:
    match options:
        case FineTuning():
            return _for_tuning(study, options)
        case TrainedCorrector():
            return _for_training(study, options)
        case PromptedCorrector():
            return _for_prompting(study, options)


def augmentation(study: Study, options: FineTuning) -> list[Condition]:
    scope = Scope(options.augment, noise_folder=options.noise_folder, room_folder=options.room_folder)
    return scope.recipes(study)[1:]


def systems_called(study: Study, name: str) -> list[System]:
    """Empty where the name is of a model that the project has not run."""
    return [each for each in study.systems if name in (each.name, study.short[each.name])]


def _for_tuning(study: Study, options: FineTuning) -> Syllabus:
    augmentation(study, options)
    audible = study.clips.has_audio & (study.clips.duration > 0)
    if not audible.any():
        raise AuditError("Fine-tuning needs recordings, and no clip has audio. Try a corrector instead.")
    long = study.clips.duration > LONGEST_TRAINING_SECONDS
    if (long | ~audible).all():
        raise AuditError(f"Every clip is longer than {LONGEST_TRAINING_SECONDS} s. Import shorter segments.")
    inherited = footprint_of(study, systems_called(study, options.model)) | footprint_beside(options.model)
    sides = divide(study, options.split, audible & ~long & _worded(study), audible, inherited)
    strata = _strata(study, options.balance, sides) if options.balance else [0] * len(sides.training)
    ids = study.clips.ids[sides.training].tolist()
    entries = [Entry(clip_id, [], stratum) for clip_id, stratum in zip(ids, strata, strict=True)]
    groups, notes = len(set(strata)), []
    if count := int((long & study.in_datasets(options.split.datasets)).sum()):
        notes.append(f"Too long to train on (over {LONGEST_TRAINING_SECONDS} s): {counted(count, 'clip')}.")
    quota = math.ceil(len(entries) / groups)
    if options.balance:
        notes.append(
            f"Each of {counted(groups, 'group')} is heard {quota:,} times an epoch. "
            f"The smallest has {counted(min(Counter(strata).values()), 'clip')}."
        )
    return Syllabus(sides, entries, [quota] * groups, notes)


def _strata(study: Study, axis: str, sides: Sides) -> list[int]:
    """A clip in several groups counts for its rarest. Unlabelled clips are one more group."""
    grouping = study.axes.grouping(study.axes.name(axis)).take(sides.training)
    sizes = np.bincount(grouping.groups, minlength=len(grouping.names))
    group = np.full(len(sides.training), -1)
    for largest_first in np.argsort(-sizes, kind="stable"):
        group[grouping.clips[grouping.groups == largest_first]] = largest_first
    return np.unique(group, return_inverse=True)[1].tolist()


def _for_training(study: Study, options: TrainedCorrector) -> Syllabus:
    systems = list(
        {each.id: each for each in map(study.system, [options.system, *options.pairs_from])}.values()
    )
    said = [_clean_texts(study, system) for system in systems]
    inherited = footprint_of(study, systems) | footprint_beside(options.model)
    teaches = np.any([_spoken(study, texts) for texts in said], axis=0) & _worded(study)
    sides = divide(study, options.split, teaches, _among(study, said[0]), inherited)
    entries = [
        Entry(int(study.clips.ids[at]), [system.id])
        for at in sides.training.tolist()
        for system, texts in zip(systems, said, strict=True)
        if texts.get(at, "").strip()
    ]
    if not options.outside:
        return Syllabus(sides, entries, [len(entries)], [f"{counted(len(entries), 'pair')} to learn from."])
    language = Counter(study.clips.languages[at] for at in sides.training.tolist()).most_common(1)[0][0]
    outside, footprint, notes = outside_pairs(study, Path(options.outside), language, sides.scored_on)
    quota = math.ceil(len(entries) * options.mix[1] / options.mix[0]) if options.mix else len(outside)
    notes.append(
        f"An epoch has {counted(len(entries), 'in-domain pair')}, and {quota:,} drawn from "
        f"{counted(len(outside), 'outside pair')}."
    )
    sides = replace(sides, footprint=sides.footprint | footprint)
    return Syllabus(sides, entries, [len(entries), quota], notes, outside)


def _for_prompting(study: Study, options: PromptedCorrector) -> Syllabus:
    systems = shown_systems(study, options)
    said = [_clean_texts(study, system) for system in systems]
    inherited = footprint_of(study, systems) | footprint_beside("" if options.url else options.model)
    # Examples may have been typed into the prompt itself.
    typed = (
        each
        for language in set(study.clips.languages)
        for text in _quotable(options.prompt)
        for each in text_marks(study, text, language)
    )
    inherited |= Footprint(texts=frozenset(typed))
    teaches = _spoken(study, said[0]) & _worded(study) if options.examples else None
    sides = divide(study, options.split, teaches, _among(study, said[0]), inherited)
    shown = [system.id for system in systems]
    entries = [Entry(clip_id, shown) for clip_id in study.clips.ids[sides.training].tolist()]
    if len(entries) < options.examples:
        raise AuditError(f"The split leaves only {counted(len(entries), 'clip')} to take examples from.")
    return Syllabus(sides, entries, [])


def shown_systems(study: Study, options: TrainedCorrector | PromptedCorrector) -> list[System]:
    """The base system, then the other candidates."""
    names = [options.system, *(options.candidates if isinstance(options, PromptedCorrector) else ())]
    return list({system.id: system for system in map(study.system, names)}.values())


def _quotable(prompt: str) -> Iterator[str]:
    yield prompt
    for line in prompt.splitlines():
        yield from (line, line.partition(":")[2], *tidied(line).split('"')[1::2])


def _clean_texts(study: Study, system: System) -> dict[int, str]:
    """By position."""
    clean = next((each for each in study.conditions if each.name == CLEAN.name), None)
    if clean is None or not study.has(system, clean):
        raise AuditError(
            f"{system.name} has no transcripts of clean audio to correct. Run or import it first."
        )
    key = Pass(system.id, clean.id)
    with study.database.reading() as connection:
        ids, texts = transcripts.columns_of(
            connection, key, "clip_id", "text", between=(0, study.newest[key])
        )
    return dict(zip(study.clips.positions(ids).tolist(), texts, strict=True))


def _among(study: Study, texts: dict[int, str]) -> Mask:
    return np.isin(np.arange(len(study.clips)), list(texts))


def _spoken(study: Study, texts: dict[int, str]) -> Mask:
    """From an empty transcript, a corrector could only learn to invent."""
    return _among(study, {at: text for at, text in texts.items() if text.strip()})


def _worded(study: Study) -> Mask:
    return np.array([bool(tidied(study.reference(at))) for at in range(len(study.clips))], dtype=bool)
