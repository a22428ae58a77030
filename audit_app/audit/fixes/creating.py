"""A new fix: its identity, its name, its pinned models, and its place in the project."""

import hashlib
import json
import re
import secrets
from dataclasses import asdict, replace
from pathlib import Path

from audit_app.audio.conditions import CLEAN
from audit_app.audio.source import current_hash
from audit_app.audit.choosing import choose
from audit_app.audit.fixes.footprint import bind, bind_folder, footprint_of
from audit_app.audit.fixes.lessons import save_lessons
from audit_app.audit.fixes.options import FineTuning, PromptedCorrector, TrainedCorrector
from audit_app.audit.fixes.record import KINDS, Fix, Options, fix_of
from audit_app.audit.fixes.syllabus import Syllabus, augmentation, shown_systems, systems_called
from audit_app.audit.naming import plain
from audit_app.audit.study import Study
from audit_app.engines.contract import ModelSpec
from audit_app.engines.files import content_hash
from audit_app.errors import AuditError
from audit_app.jobs.progress import Monitor
from audit_app.mitigate.orders import FOOTPRINT_FILE
from audit_app.mitigate.pinning import pin_service, pin_text_model, pin_writer
from audit_app.store import systems
from audit_app.store.systems import System

# An import may hold the project for minutes; a fix waits for it.
PATIENCE_SECONDS = 600
_TUNABLE = ("whisper", "ctc")
_SUFFIXES = {FineTuning: "tuned", TrainedCorrector: "corrected", PromptedCorrector: "prompted"}


def made_already(study: Study, options: Options) -> tuple[System, Fix] | None:
    identity = _identity(study, options)
    for system in study.systems:
        fix = fix_of(study, system)
        if fix and fix.identity == identity and (options.name or "").strip() in ("", system.name):
            return system, fix
    return None


def name_for(study: Study, options: Options) -> str:
    taken = {plain(name) for pair in study.short.items() for name in pair}
    if name := (options.name or "").strip():
        if plain(name) in taken:
            raise AuditError(f"There is already a system '{name}', with other settings. Choose another name.")
        return name
    base = options.model if isinstance(options, FineTuning) else study.system(options.system).name
    name = f"{Path(base).name}+{_SUFFIXES[type(options)]}"
    names = (name, *(f"{name}-{number}" for number in range(2, len(taken) + 3)))
    return next(each for each in names if plain(each) not in taken)


def pinned(study: Study, options: Options, syllabus: Syllabus) -> dict[str, ModelSpec]:
    match options:
        case FineTuning():
            return {"model": _recogniser(study, options, syllabus)}
        case TrainedCorrector():
            return {"model": pin_writer(options.model)}
        case PromptedCorrector():
            models = {
                "model": pin_service(options.model, options.url) if options.url else pin_writer(options.model)
            }
            similar = options.examples and options.pick == "similar"
            return models | ({"embedder": pin_text_model(options.embedder)} if similar else {})


def create(
    study: Study, options: Options, name: str, syllabus: Syllabus, models: dict[str, ModelSpec]
) -> System:
    database, footprint = study.database, syllabus.sides.footprint
    if isinstance(options, FineTuning):
        shown = [choose(study, [options.model], frozenset(), Monitor())[0].system]
    else:
        shown = shown_systems(study, options)
    footprint |= footprint_of(study, shown)
    # Never an earlier fix's folder, whose checkpoints would be resumed.
    slug = re.sub(r"[^\w+-]+", "-", name)[:40]
    folder = database.file.with_suffix(".fixes") / f"{slug}-{secrets.token_hex(3)}"
    try:
        folder.mkdir(parents=True)
        save_lessons(folder, syllabus.entries, syllabus.outside)
        (folder / FOOTPRINT_FILE).write_text(footprint.to_json())
    except OSError as error:
        raise AuditError(f"{folder} cannot be written to ({error.strerror}).") from None
    with database.writing(PATIENCE_SECONDS) as connection:
        if any(each.name == name for each in systems.all_systems(connection)):
            raise AuditError(f"There is already a system '{name}'. Choose another name.")
        systems.ensure_condition(connection, CLEAN)
        base = shown[0] if shown[0].id else systems.add_system(connection, shown[0].name, shown[0].model)
        bind_folder(connection, base)
        system = systems.add_system(connection, name)
        bind(connection, system, footprint)
        Fix(
            system_id=system.id,
            kind=next(kind for kind, form in KINDS.items() if isinstance(options, form)),
            identity=_identity(study, options),
            chosen=asdict(_with_absolute_folders(options)),
            base_id=base.id,
            candidate_ids=[each.id for each in shown[1:]],
            models={role: systems.spec_json(connection, spec) for role, spec in models.items()},
            folder=database.stored_path(folder),
            quotas=syllabus.quotas,
            training_clips=len(syllabus.sides.training),
            notes=str(syllabus.sides.preview(study, syllabus.notes)).splitlines(),
        ).save(connection)
    return system


def _recogniser(study: Study, options: FineTuning, syllabus: Syllabus) -> ModelSpec:
    named = next(iter(systems_called(study, options.model)), None)
    if named and not named.model:
        raise AuditError(f"'{named.name}' has no weights to fine-tune. Name a model, or try a corrector.")
    used = [*syllabus.sides.training.tolist(), *syllabus.sides.held_out.tolist()]
    languages = frozenset(study.clips.languages[at] for at in used)
    model = choose(study, [options.model], languages, Monitor())[0].model
    if model.family not in _TUNABLE:
        raise AuditError(
            f"{options.model} cannot be fine-tuned here. Choose a Whisper or wav2vec2-like CTC model."
        )
    return model


def _with_absolute_folders(options: Options) -> Options:
    """So that it can be resumed from any working folder."""
    if not isinstance(options, FineTuning):
        return options
    noise, room = (
        each and str(Path(each).expanduser().resolve())
        for each in (options.noise_folder, options.room_folder)
    )
    return replace(options, noise_folder=noise, room_folder=room)


def _identity(study: Study, options: Options) -> str:
    """Every setting that decides a transcript. Systems count by id, and files by content."""
    values = asdict(replace(options, name=None, limit=None))
    if isinstance(options, FineTuning):
        values |= {"augment": [each.identity for each in augmentation(study, options)]}
        values |= {"noise_folder": None, "room_folder": None}
        for system in systems_called(study, options.model):
            if system.model:
                values["model"] = system.model.source
    else:
        more = "pairs_from" if isinstance(options, TrainedCorrector) else "candidates"
        values |= {
            "system": study.system(options.system).id,
            more: [study.system(each).id for each in values[more]],
        }
    if (
        isinstance(options, TrainedCorrector)
        and options.outside
        and Path(options.outside).expanduser().is_file()
    ):
        values["outside"] = current_hash(Path(options.outside).expanduser())
    if not values.get("url") and (folder := Path(values["model"]).expanduser()).is_dir():
        values["model"] = content_hash(folder)
    if "recipe" in values:
        values["recipe"]["epochs"] = float(values["recipe"]["epochs"])
    return hashlib.sha256(json.dumps([type(options).__name__, values], sort_keys=True).encode()).hexdigest()
