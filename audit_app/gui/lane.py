"""A background thread that supervises one child process, and passes it calls one at a time."""

import math
import queue
import subprocess
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtCore import QObject, QThread, Signal

from audit_app.gui.messages import Call, Reply
from audit_app.jobs.channel import Child, Closed
from audit_app.jobs.progress import Progress

_CLOSING_SECONDS = 2
# A question that nobody wants any more is left to finish unless it has already taken this long.
_WORTH_INTERRUPTING_SECONDS = 2


@dataclass(eq=False)
class Ticket:
    """A newer ticket on the same `topic` takes an older one's place."""

    call: Call
    done: Callable[[Reply], None]
    topic: object = None
    title: str = ""
    progress: Progress | None = None
    paused: bool = False
    cancelled: bool = False
    superseded: bool = False
    started: float = 0


class Lane(QThread):
    changed = Signal()  # a ticket came, went or made progress
    _said = Signal(object)

    def __init__(self, parent: QObject, interruptible: bool) -> None:
        super().__init__(parent)
        self._patience = _WORTH_INTERRUPTING_SECONDS if interruptible else math.inf
        self.tickets: deque[Ticket] = deque()  # the first is in hand
        self._calls: queue.SimpleQueue[Call | None] = queue.SimpleQueue()
        self._child: Child | None = None
        self._closing = False
        self._said.connect(self._heard)
        self.start()

    @property
    def jobs(self) -> list[Ticket]:
        """The tickets that the user started, and can follow."""
        return [ticket for ticket in self.tickets if ticket.title]

    def submit(self, ticket: Ticket) -> None:
        if self._closing:
            return
        for older in [
            each for each in self.tickets if ticket.topic is not None and each.topic == ticket.topic
        ]:
            older.superseded = True
            if older is not self.tickets[0] or time.monotonic() - older.started > self._patience:
                self.cancel(older)
        self.tickets.append(ticket)
        if len(self.tickets) == 1:
            self._begin()
        self.changed.emit()

    def cancel(self, ticket: Ticket) -> None:
        if ticket not in self.tickets:
            return
        insisted, ticket.cancelled = ticket.cancelled, True
        if ticket is self.tickets[0]:
            # A job ends by itself, once the replies that were paid for are in. Statistics never stop to
            # ask, so their process is ended. What either has saved is kept.
            self._tell("cancel")
            if self._child and (insisted or not ticket.title):
                self._child.process.kill()
                self._child.process.wait()
        else:
            self.tickets.remove(ticket)
            if not ticket.superseded:
                ticket.done(Reply(cancelled=True))
        self.changed.emit()

    def pause(self, paused: bool) -> None:
        if self.tickets:
            self.tickets[0].paused = paused
            self._tell("pause" if paused else "resume")
            self.changed.emit()

    def close(self) -> None:
        """Let the child close the project in good order, so that the file can be copied alone."""
        self._closing = True
        self.tickets.clear()
        if child := self._child:
            child.hang_up()
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(_CLOSING_SECONDS)
            child.process.kill()
        self._calls.put(None)  # only now, because the thread kills its child as it ends
        self.wait()

    def run(self) -> None:
        for call in iter(self._calls.get, None):
            if self._closing:
                continue
            if self._child and self._child.process.poll() is not None:
                self._child.kill()
                self._child = None
            child = self._child = self._child or Child("audit_app.gui.server")
            try:
                child.send(call)
                while isinstance(message := child.receive(), Progress):
                    self._said.emit(message)
            except Closed:
                message = Reply(
                    error=f"The background process stopped: {child.cause_of_death()}. Finished work is kept."
                )
            self._said.emit(message)
        if self._child:
            self._child.kill()

    def _begin(self) -> None:
        self.tickets[0].started = time.monotonic()
        self._calls.put(self.tickets[0].call)

    def _heard(self, message: Progress | Reply) -> None:
        if not self.tickets:
            return
        if isinstance(message, Progress):
            ticket = self.tickets[0]
            # It may have been told too early.
            if ticket.progress is None and (ticket.cancelled or ticket.paused):
                self._tell("cancel" if ticket.cancelled else "pause")
            ticket.progress = message
        else:
            ticket = self.tickets.popleft()
            if self.tickets:
                self._begin()
            if not ticket.superseded:
                ticket.done(Reply(cancelled=True) if ticket.cancelled and message.error else message)
        self.changed.emit()

    def _tell(self, order: str) -> None:
        with suppress(Closed):
            if self._child:
                self._child.send(order)
