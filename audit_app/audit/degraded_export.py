"""Degraded audio as files, for a system that cannot be run from here."""

import csv
import re
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from audit_app.audio.degraded import fingerprint
from audit_app.audio.encode import write_wav
from audit_app.audit.naming import counted
from audit_app.audit.scope import Scope
from audit_app.audit.study import Study
from audit_app.errors import AudioError, AuditError
from audit_app.jobs.progress import Monitor
from audit_app.store import clips, systems
from audit_app.store.clips import Clip
from audit_app.store.systems import StoredCondition

MANIFEST = "manifest.csv"


def export_audio(study: Study, folder: Path, scope: Scope, monitor: Monitor) -> list[str]:
    """A folder per dataset and condition, each with its manifest. References and labels stay behind."""
    recipes, playlist = scope.recipes(study), scope.playlist(study)
    with study.database.writing() as connection:
        conditions = [systems.ensure_condition(connection, recipe) for recipe in recipes]
        found = clips.clips_by_id(connection, playlist.ids.tolist())
    done, total, notes = 0, len(found) * len(conditions), []
    try:
        for dataset in study.clips.datasets:
            own = [clip for clip in found.values() if clip.dataset_id == dataset.id]
            for failure in _write(study, own, conditions, folder / _file_name(dataset.name, dataset.id)):
                done += 1
                notes += [failure] if failure else []
                monitor.report("Writing audio", done, total)
    except OSError as error:
        raise AuditError(f"{error.filename or folder} cannot be written: {error.strerror}.") from error
    return [f"Wrote {counted(total - len(notes), 'file')} under {folder}.", *dict.fromkeys(notes)]


def _write(study: Study, own: list[Clip], conditions: list[StoredCondition], folder: Path) -> Iterator[str]:
    """For each clip under each condition, why it could not be written, or nothing."""
    with ExitStack() as files:
        outputs = []
        for condition in conditions if own else ():
            place = folder / _file_name(condition.name, condition.id)
            place.mkdir(parents=True, exist_ok=True)
            manifest = csv.writer(
                files.enter_context((place / MANIFEST).open("w", encoding="utf-8", newline=""))
            )
            manifest.writerow(["id", "audio", "language", "condition", "fingerprint"])
            outputs.append((condition, place, manifest))
        for clip in own:
            source = clip.source(study.database)
            assert source and clip.id
            load, name = cache(source.load), f"{_file_name(clip.name, clip.id)}.wav"
            for condition, place, manifest in outputs:
                try:
                    samples = condition.recipe.apply(load(), source.seed).samples
                except AudioError as error:
                    yield f"Left out: {error}"
                    continue
                write_wav(place / name, samples)
                manifest.writerow([clip.name, name, clip.language, condition.name, fingerprint(samples)])
                yield ""


def _file_name(name: str, number: int) -> str:
    """The name itself where every file system takes it and tells it from others, else made so."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,99}", name):
        return name
    readable = re.sub(r"[^\w.+-]+", "_", name)[:60].strip(".")
    return f"{readable}~{number}"
