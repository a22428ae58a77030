"""When each word was said. It is worked out when a clip is opened, and kept."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from audit_app.audio.conditions import CLEAN, Condition
from audit_app.audit.counts import plain_reference
from audit_app.audit.hearing import Span, WordTimes
from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.view import views_of
from audit_app.engines.catalogue import catalogue, is_downloaded
from audit_app.engines.contract import ModelSpec
from audit_app.engines.resolve import check_language, resolve
from audit_app.errors import AuditError
from audit_app.jobs.messages import Align
from audit_app.jobs.model_process import Crashed, Worker, reply
from audit_app.store import caches, clips, transcripts
from audit_app.store.systems import System
from audit_app.store.transcripts import Pass
from audit_app.text.alignment import unit_times

_MODELS_KEPT = 2
_ALIGNING_FAMILIES = ("whisper", "ctc", "mms")
_ESTIMATED = "Word times are estimated. Run a local model, such as whisper-tiny, to get real ones."


class WordTimer:
    """It keeps models loaded between clips, and never downloads one."""

    def __init__(self) -> None:
        self._processes: dict[tuple[str, str], Worker] = {}
        self._spare: dict[str, ModelSpec] = {}

    def close(self) -> None:
        while self._processes:
            self._processes.popitem()[1].close()

    def times(
        self, study: Study, selection: Selection, clip: str, dataset: str | None, system: str, condition: str
    ) -> WordTimes:
        position, whose, under = (
            study.position(clip, dataset),
            study.system(system),
            study.condition(condition),
        )
        clip_id, language = int(study.clips.ids[position]), study.clips.languages[position]
        with study.database.reading() as connection:
            source = clips.clips_by_id(connection, [clip_id])[clip_id].source(study.database)
            text = transcripts.texts_of(connection, Pass(whose.id, under.id), [clip_id]).get(clip_id, "")
        if source is None:
            raise AuditError(_ESTIMATED)
        scorer = study.cache.scorer(views_of(study, selection)[0].normalizer, language, selection.unit)

        def spans(model: ModelSpec, words: str, heard: Condition) -> list[Span] | None:
            if not words.strip():
                return []
            key = hashlib.sha256(
                repr((model.revision, source.seed, heard.identity, words)).encode()
            ).hexdigest()
            with study.database.reading() as connection:
                timed = caches.read_word_times(connection, clip_id, key)
            if timed is None:
                if not (Path(model.source).is_dir() or is_downloaded(model.source)):
                    return None
                timed = self._align(model, Align(source, heard, language, words))
                caches.keep_word_times(study.database, study.clips.revision, clip_id, key, timed)
            return unit_times(
                scorer.units(words), [(word, start, end) for word, start, end in timed], scorer.normalise
            )

        reference = plain_reference(study, position, study.reference(position), text, scorer)
        for model in self._able(study, whose, language):
            said, written = spans(model, reference, CLEAN), spans(model, text, under.recipe)
            if said is not None and written is not None:
                return WordTimes(said, written, model.source)
        raise AuditError(_ESTIMATED)

    def _align(self, model: ModelSpec, request: Align) -> list[list[Any]]:
        key = model.source, model.revision
        self._processes[key] = process = self._processes.pop(key, None) or _loaded(model)
        if len(self._processes) > _MODELS_KEPT:
            self._processes.pop(next(iter(self._processes))).close()
        try:
            return [[word.text, word.start, word.end] for word in process.ask(request)]
        except Crashed:
            self._processes.pop(key).close()
            raise

    def _able(self, study: Study, system: System, language: str) -> Iterator[ModelSpec]:
        """The system's own model first, which also places invented words. Some may not be downloaded."""
        for model in self._candidates(study, system):
            if model.family in _ALIGNING_FAMILIES:
                with suppress(AuditError):
                    check_language(model, language)
                    yield model

    def _candidates(self, study: Study, system: System) -> Iterator[ModelSpec]:
        yield from (each.model for each in [system, *study.systems] if each.model)
        for entry in sorted(catalogue(), key=lambda entry: entry.parameters):
            if entry.family in _ALIGNING_FAMILIES and is_downloaded(entry.id):
                if entry.id not in self._spare:
                    self._spare[entry.id] = resolve(entry.id)
                yield self._spare[entry.id]


def _loaded(model: ModelSpec) -> Worker:
    worker = Worker(model)
    try:
        reply(worker.inbox)
    except BaseException:
        worker.close()
        raise
    return worker
