"""A job's handle on a model in a process of its own."""

import queue
import tempfile
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from audit_app.engines.contract import ModelSpec
from audit_app.engines.interpreter import interpreter_for
from audit_app.engines.services.keys import redacted, secrets_in_environment
from audit_app.errors import AuditError
from audit_app.jobs.channel import Child, Closed, kill_group
from audit_app.jobs.messages import Load, Refused

TICK_SECONDS = 0.1
Tick = Callable[[], object]  # called often while waiting; it may raise, to give up
Inbox = queue.SimpleQueue[tuple[Any, Any]]  # each message, after the process that sent it


class Crashed(AuditError):
    """The process ended without being asked to."""


class ModelProcess:
    """What it says goes to `inbox`, which several may share. Its last message is a `Crashed`."""

    def __init__(
        self,
        module: str,
        model: str,
        inbox: Inbox | None = None,
        python: Path | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self._model, self.inbox = model, inbox or Inbox()
        self._child = Child(module, python, variables, leader=True)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def send(self, message: Any) -> None:
        with suppress(Closed):  # the listener tells of it
            self._child.send(message)

    def ask(self, message: Any, tick: Tick = lambda: None) -> Any:
        self.send(message)
        return reply(self.inbox, tick)

    def let_finish(self, seconds: float) -> None:
        self._child.hang_up()
        self._listener.join(seconds)

    def close(self) -> None:
        if self._child.process.returncode is None:
            kill_group(self._child.process.pid)
        self._listener.join()
        self._child.kill()

    def _listen(self) -> None:
        try:
            while True:
                self.inbox.put((self, self._child.receive()))
        except Closed:
            kill_group(self._child.process.pid)  # any program that it had started
            cause = redacted(self._child.cause_of_death(), secrets_in_environment())
        except Exception as error:
            cause = f"its reply could not be read ({error})"
        self.inbox.put((self, Crashed(f"The process that ran {self._model} stopped: {cause}")))


class Worker(ModelProcess):
    """A recogniser. It starts loading at once."""

    def __init__(self, model: ModelSpec, inbox: Inbox | None = None, gpu: str | None = None) -> None:
        variables = {} if gpu is None else {"CUDA_VISIBLE_DEVICES": gpu}
        super().__init__("audit_app.jobs.worker", model.source, inbox, interpreter_for(model), variables)
        self.gpu = gpu
        self._scratch = tempfile.TemporaryDirectory(prefix="fair-hearing-", ignore_cleanup_errors=True)
        self.send(Load(model, self._scratch.name))

    def close(self) -> None:
        super().close()
        self._scratch.cleanup()


def receive(inbox: Inbox, tick: Tick) -> tuple[Any, Any]:
    while True:
        tick()
        with suppress(queue.Empty):
            process, message = inbox.get(timeout=TICK_SECONDS)
            if isinstance(message, Refused):
                raise AuditError(message.cause)
            return process, message


def reply(inbox: Inbox, tick: Tick = lambda: None) -> Any:
    _, message = receive(inbox, tick)
    if isinstance(message, Crashed):
        raise message
    return message
