"""Importing a corpus. Importing it again adds no duplicates, and never overwrites a reference."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from audit_app.audio.conditions import CLEAN
from audit_app.audit.importing.copies import copies_folder
from audit_app.audit.importing.destination import dataset_for, sound_of
from audit_app.audit.importing.joining import add_texts, set_labels
from audit_app.audit.importing.languages import stated_languages
from audit_app.audit.importing.measuring import CLIPPED, SILENT, measure
from audit_app.audit.importing.options import ImportOptions, ImportResult
from audit_app.audit.naming import counted, listed
from audit_app.corpus.read import collector_paused, read_corpus
from audit_app.corpus.records import ClipRecord, Corpus, InputError, Problem
from audit_app.jobs.progress import Monitor
from audit_app.store import caches, clips, systems, transcripts
from audit_app.store.clips import Clip, Dataset
from audit_app.store.database import Database
from audit_app.store.names import IMPORTED, Tagged, save_entities


@collector_paused()
def import_clips(database: Database, source: Path, options: ImportOptions, monitor: Monitor) -> ImportResult:
    monitor.report(f"Reading {source.name}")
    corpus = read_corpus(source, replace(options.reading, extract_to=copies_folder(database.path)))
    corpus.raise_if_fatal()
    languages, notes = stated_languages(corpus, options.language), [str(each) for each in corpus.problems]
    incoming = [
        _clip(database, record, language or "", measured)
        for record, language, measured in zip(
            corpus.clips, languages, measure(corpus.clips, monitor), strict=True
        )
    ]
    monitor.report("Saving")
    with database.writing() as connection:
        dataset = dataset_for(connection, corpus, incoming, database.stored_path(corpus.file), options, notes)
        added = _save_clips(connection, corpus, dataset, incoming)
        ids = clips.ids_by_name(connection, dataset.id)
        axes = [column.name for column in corpus.columns if column.name and column.role != "transcript"]
        set_labels(connection, {ids[record.id]: record.labels for record in corpus.clips}, axes)
        tagged = {
            ids[record.id]: Tagged(record.written or record.reference, record.entities)
            for record in corpus.clips
            if record.written or record.entities is not None
        }
        if tagged:
            save_entities(connection, IMPORTED, tagged)
        clean = systems.ensure_condition(connection, CLEAN)
        names = [column.name for column in corpus.columns if column.name and column.role == "transcript"]
        for name in names:
            said = [(ids[r.id], r.transcripts[name], r.row) for r in corpus.clips if name in r.transcripts]
            add_texts(connection, corpus.file, name, clean, said)
            monitor.check()
        caches.start_new_revision(connection)
    unreadable = [clip for clip in incoming if clip.audio_fault not in (None, SILENT, CLIPPED)]
    if unreadable:
        notes.append(
            f"{counted(len(unreadable), 'clip')} cannot be played or run, such as '{unreadable[0].name}': "
            f"{unreadable[0].audio_fault}"
        )
    return ImportResult(dataset.name, _summary(dataset, incoming, added, names), notes)


def _clip(database: Database, record: ClipRecord, language: str, measured: dict[str, Any]) -> Clip:
    path = database.stored_path(record.audio) if record.audio else None
    text = record.id, record.reference, record.alternations, record.speaker, language
    return Clip(None, 0, *text, path, start=record.start, end=record.end, channel=record.channel, **measured)


def _save_clips(connection: Connection, corpus: Corpus, dataset: Dataset, incoming: Sequence[Clip]) -> int:
    stored = clips.clips_of(connection, dataset.id)
    relanguaged = [
        old.id or 0
        for clip in incoming
        if (old := stored.get(clip.name)) and clip.language not in ("", old.language)
    ]
    heard = transcripts.clips_heard_by_models(connection, relanguaged)
    new, changed, conflicts = [], [], []
    for record, clip in zip(corpus.clips, incoming, strict=True):
        old = stored.get(clip.name)
        clip = clip._replace(dataset_id=dataset.id, language=clip.language or (old or dataset).language)
        if old is None:
            new.append(clip)
        elif conflict := _conflict(old, clip, old.id in heard):
            remedy = "To keep both, import the file under another name"
            conflicts.append(
                Problem(corpus.file, record.row, f"'{clip.name}' {conflict} in '{dataset.name}'. {remedy}")
            )
        else:
            # A sheet that lacks the audio or the speakers takes nothing away.
            kept = old if clip.audio_hash is None and (old.audio_hash or not clip.audio_path) else clip
            merged = kept._replace(id=old.id, reference=old.reference, language=clip.language)
            if (merged := merged._replace(speaker=clip.speaker or old.speaker)) != old:
                changed.append(merged)
    if conflicts:
        raise InputError(conflicts)
    clips.add_clips(connection, new)
    clips.save_clips(connection, changed)
    caches.forget_word_times(connection, relanguaged)
    return len(new)


def _conflict(old: Clip, new: Clip, transcribed: bool) -> str | None:
    if old.reference.split() != new.reference.split():
        return "already has another reference"
    if old.audio_hash and new.audio_hash and sound_of(old) != sound_of(new):
        return "already has other audio"
    if transcribed and old.language != new.language:
        return f"was already transcribed as {old.language}"
    return None


def _summary(dataset: Dataset, incoming: Sequence[Clip], added: int, names: Sequence[str]) -> str:
    speakers = len({clip.speaker for clip in incoming} - {None})
    text = f"Imported {counted(len(incoming), 'clip')}" + (
        f" by {counted(speakers, 'speaker')}" if speakers else ""
    )
    text += f" into '{dataset.name}' ({dataset.language})"
    text += f", with transcripts from {listed(names)}" if names else ""
    return text + (f"; {len(incoming) - added:,} were already there." if added < len(incoming) else ".")
