"""Adding transcripts and labels to clips that are in the project. They join by id, never by order."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from sqlalchemy import Connection

from audit_app.audio.conditions import parse_condition
from audit_app.audit.fixes.record import fix_key
from audit_app.audit.importing.options import ImportOptions, ImportResult
from audit_app.audit.naming import counted, listed, matching
from audit_app.audit.selection import CLEAN
from audit_app.audit.study import Study
from audit_app.corpus.read import collector_paused, label_key, read_speaker_labels, read_transcripts
from audit_app.corpus.records import InputError, Problem, refusal
from audit_app.errors import AuditError
from audit_app.store import caches, clips, settings, systems, transcripts
from audit_app.store.clips import Dataset
from audit_app.store.systems import StoredCondition
from audit_app.store.transcripts import Pass, StoredTranscript

Labels = Mapping[str, tuple[str, ...]]


@collector_paused()
def import_transcripts(study: Study, source: Path, options: ImportOptions) -> ImportResult:
    name = (options.system or "").strip()
    if not name:
        raise AuditError("Give the system a name.")
    dataset = _dataset(study, options)
    try:
        recipe = study.condition(options.condition or CLEAN).recipe
    except AuditError:
        recipe = parse_condition(options.condition or CLEAN)
    with study.database.reading() as connection:
        ids = clips.ids_by_name(connection, dataset.id)
    file = read_transcripts(source, options.reading, ids)
    file.raise_if_fatal()
    said = [(ids[clip], text, file.rows[clip]) for clip, text in file.texts.items() if clip in ids]
    notes = _join_notes(file.file, "id", file.rows, ids, dataset)
    with study.database.writing() as connection:
        add_texts(connection, file.file, name, systems.ensure_condition(connection, recipe), said)
    unknown = len(file.rows.keys() - ids.keys())
    summary = (
        f"Imported {counted(len(said), 'transcript')} from {name} ({recipe.name}) into '{dataset.name}'; "
        f"{counted(len(ids) - len(said), 'clip')} missing, {counted(unknown, 'id')} unknown."
    )
    return ImportResult(dataset.name, summary, [*map(str, file.problems), *notes])


def import_speaker_labels(study: Study, source: Path, options: ImportOptions) -> ImportResult:
    dataset, file = _dataset(study, options), read_speaker_labels(source, options.reading)
    file.raise_if_fatal()
    axes = [column.name for column in file.columns if column.name]
    with study.database.writing() as connection:
        by_speaker = defaultdict(list)
        for clip in clips.clips_of(connection, dataset.id).values():
            if clip.speaker is not None and clip.id:
                by_speaker[clip.speaker].append(clip.id)
        notes = _join_notes(file.file, "speaker", file.rows, by_speaker, dataset)
        joined = file.labels.keys() & by_speaker.keys()
        set_labels(
            connection, {id: file.labels[speaker] for speaker in joined for id in by_speaker[speaker]}, axes
        )
        caches.start_new_revision(connection)
    summary = (
        f"Added {listed(axes)} for {len(joined):,} of {counted(len(by_speaker), 'speaker')} in "
        f"'{dataset.name}'."
    )
    return ImportResult(dataset.name, summary, [*map(str, file.problems), *notes])


def add_texts(
    connection: Connection,
    file: Path,
    name: str,
    condition: StoredCondition,
    said: Sequence[tuple[int, str, int]],
) -> None:
    """`said` holds each transcript's clip, text and row. One that is stored already is never replaced."""
    known = {system.name: system for system in systems.all_systems(connection)}
    system = known.get(matching(name, list(known)) or "") or systems.add_system(connection, name)
    if system.model or settings.read(connection, fix_key(system.id)):
        raise refusal(
            file, f"'{name}' is a model that was run in this project. Give these transcripts another name"
        )
    key = Pass(system.id, condition.id)
    stored = transcripts.texts_of(connection, key, (clip_id for clip_id, _, _ in said))
    cause = (
        f"'{system.name}' already has another transcript of this clip. Import these under a new system name"
    )
    if conflicts := [
        Problem(file, row, cause) for id, text, row in said if stored.get(id, text).split() != text.split()
    ]:
        raise InputError(conflicts)
    transcripts.add_transcripts(
        connection, (StoredTranscript(*key, id, text) for id, text, _ in said if id not in stored)
    )


def set_labels(connection: Connection, by_clip: Mapping[int, Labels], axes: Sequence[str]) -> None:
    """Replace these clips' labels on these axes. A spelling that the project has already is kept."""
    spellings = clips.label_spellings(connection)
    known_axes = list({axis for axis, _ in spellings})
    axis_names = {axis: matching(axis, known_axes) or axis for axis in axes}
    spelt = {(axis, label_key(value)): value for axis, value in spellings}
    respelt: dict[tuple[str, str], tuple[str, str]] = {}

    def spelling(axis: str, value: str) -> tuple[str, str]:
        if (axis, value) not in respelt:
            name = axis_names[axis]
            respelt[axis, value] = name, spelt.get((name, label_key(value)), value)
        return respelt[axis, value]

    rows = (
        (clip_id, *spelling(axis, value))
        for clip_id, labels in by_clip.items()
        for axis, values in labels.items()
        for value in values
    )
    clips.replace_labels(connection, by_clip, axis_names.values(), rows)


def _dataset(study: Study, options: ImportOptions) -> Dataset:
    datasets = study.clips.datasets
    if options.dataset:
        return study.dataset(options.dataset)
    if not datasets:
        raise AuditError("There are no clips to add this to. Import the references first.")
    if len(datasets) > 1:
        raise AuditError(
            f"Say which dataset this belongs to, with --dataset: {', '.join(each.name for each in datasets)}."
        )
    return datasets[0]


def _join_notes(
    file: Path, noun: str, rows: Mapping[str, int], known: Collection[str], dataset: Dataset
) -> list[str]:
    unknown = [key for key in rows if key not in known]
    if len(unknown) == len(rows):
        theirs = f"like '{next(iter(known))}'" if known else "missing"
        raise refusal(
            file,
            f"no {noun} matches '{dataset.name}': this file has '{unknown[0]}', and its {noun}s are {theirs}",
        )
    if not unknown:
        return []
    cause = f"{counted(len(unknown), noun)} not in '{dataset.name}', such as '{unknown[0]}', left out"
    return [str(Problem(file, rows[unknown[0]], cause))]
