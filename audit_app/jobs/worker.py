"""The process that holds a model. It never opens the project, and never outlives its parent."""

import os
import queue
import shutil
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from audit_app.audio.degraded import fingerprint
from audit_app.engines import registry
from audit_app.engines.contract import Engine, Failure, Request, Transcript
from audit_app.errors import AuditError
from audit_app.jobs.channel import Channel, Closed, channel_to_parent, kill_group
from audit_app.jobs.messages import (
    Align,
    Finished,
    Heard,
    Load,
    Loaded,
    Refused,
    Task,
    Transcribe,
    WantTask,
    WindDown,
)
from audit_app.jobs.settling import settling_in

_PREPARED_AHEAD = 4


def transcribe_tasks(
    engine: Engine, tasks: Iterable[Task], answer: Callable[[Heard | Failure], None], stop: threading.Event
) -> None:
    """Answer each variant of each task once. Audio is decoded and degraded ahead of the model."""
    heard: dict[int, tuple[str, float, float]] = {}
    taken: dict[int, float] = {}

    def prepared() -> Iterator[Request]:
        for task in tasks:
            try:
                samples, seed = task.source.load(), task.source.seed
            except AuditError as error:
                for variant in task.variants:
                    answer(Failure(variant.key, str(error)))
                continue
            for variant in task.variants:
                try:
                    audio = variant.condition.apply(samples, seed)
                except AuditError as error:
                    answer(Failure(variant.key, str(error)))
                    continue
                silent = sum(span.end - span.start for span in audio.spans)
                heard[variant.key] = fingerprint(audio.samples), audio.seconds, silent
                yield Request(variant.key, audio.samples, task.language, task.guess)

    def requests() -> Iterator[Request]:
        for request in _ahead(prepared()):
            if stop.is_set():
                return
            taken[request.key] = time.monotonic()
            yield request

    for result in engine.transcribe(requests()):
        audio, held = heard.pop(result.key), time.monotonic() - taken.pop(result.key)
        if isinstance(result, Transcript):
            answer(Heard(result, held if result.latency is None else result.latency, *audio))
        else:
            answer(result)
    if heard and not stop.is_set():
        raise AuditError(f"The engine left {len(heard)} of its clips unanswered. Finished work is kept.")


def _ahead(requests: Iterator[Request]) -> Iterator[Request]:
    ready: queue.Queue[Request | BaseException | None] = queue.Queue(_PREPARED_AHEAD)

    def prepare() -> None:
        try:
            for request in requests:
                ready.put(request)
            ready.put(None)
        except BaseException as error:
            ready.put(error)

    threading.Thread(target=prepare, daemon=True).start()
    while (item := ready.get()) is not None:
        if isinstance(item, BaseException):
            raise item
        yield item


class _Server:
    _engine: Engine

    def __init__(self, channel: Channel) -> None:
        self._channel, self._load = channel, channel.receive()
        assert isinstance(self._load, Load)
        tempfile.tempdir = self._load.scratch
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._stop = threading.Event()
        threading.Thread(target=self._listen, daemon=True).start()

    def serve(self) -> None:
        message = self._load
        while True:
            try:
                self._channel.send(self._reply_to(message))
            except AuditError as error:
                self._channel.send(Refused(str(error)))
            except Closed:
                self._end()
            while (message := self._inbox.get()) is None:
                pass

    def _reply_to(self, message: Load | Transcribe | Align) -> object:
        match message:
            case Load(model):
                with settling_in():
                    self._engine = registry.load(model)
                    gpus = registry.visible_gpus() if registry.is_local(model) else []
                    return Loaded(self._engine.provenance, gpus)
            case Align(source, condition, language, text):
                audio = condition.apply(source.load(), source.seed)
                return self._engine.word_times(audio.samples, language, text)
            case _:
                transcribe_tasks(self._engine, iter(self._next_task, None), self._channel.send, self._stop)
                return Finished()

    def _next_task(self) -> Task | None:
        self._channel.send(WantTask())
        return self._inbox.get()

    def _listen(self) -> None:
        """On a thread of its own, so that it is heard in the middle of a clip."""
        with suppress(Closed):
            while True:
                if isinstance(message := self._channel.receive(), WindDown):
                    self._stop.set()
                    getattr(vars(self).get("_engine"), "wind_down", lambda: None)()
                    message = None  # in place of any task that was asked for
                self._inbox.put(message)
        self._end()

    def _end(self) -> None:
        shutil.rmtree(self._load.scratch, ignore_errors=True)
        kill_group(os.getpid())


if __name__ == "__main__":
    try:
        with suppress(Closed):
            _Server(channel_to_parent()).serve()
    except BaseException:
        traceback.print_exc()
    os._exit(1)  # an engine's threads must not keep the process alive
