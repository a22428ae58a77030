"""The foot of the window: jobs with their progress, and the last message."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QWidget

from audit_app.gui.controls import button, column, label, named, panel, row, styled, tip
from audit_app.gui.lane import Lane, Ticket
from audit_app.gui.session import FIGURES, FILES, FINDINGS, LISTS, RUNS, Session
from audit_app.gui.theme import GAP, PAGE

_MESSAGE_MILLISECONDS = 8000
_MESSAGE_LINES = 5
# A question becomes a job, with its own Cancel, once it has taken this long.
_SLOW_SECONDS = 3


def _foremost(lane: Lane) -> Ticket:
    """A job is shown even while it waits behind a question."""
    return (lane.jobs or lane.tickets)[0]


class JobRow(QWidget):
    def __init__(self, pausable: bool) -> None:
        super().__init__()
        self._pausable = pausable
        self._lane: Lane | None = None
        self.text = label()
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedWidth(220)
        self.pause, self.cancel = button("Pause", self._pause), button("Cancel", self._cancel)
        layout = row(self.text, self._bar, self.pause, self.cancel)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def _pause(self) -> None:
        if self._lane:
            self._lane.pause(not self._lane.tickets[0].paused)

    def _cancel(self) -> None:
        if self._lane:
            self._lane.cancel(_foremost(self._lane))

    def follow(self, lane: Lane | None) -> None:
        shown = (
            lane
            and lane.tickets
            and (lane.jobs or time.monotonic() - lane.tickets[0].started > _SLOW_SECONDS)
        )
        self._lane = lane if shown else None
        self.setVisible(bool(shown))
        if not (shown and lane):
            return
        ticket = _foremost(lane)
        progress, waiting = ticket.progress, len(lane.jobs) - 1
        state = "Stopping. " if ticket.cancelled else "Paused. " if ticket.paused else ""
        queue = f" · {waiting} more waiting" if waiting > 0 else ""
        self.text.setText(f"{state}{progress or (ticket.title or 'Computing') + '…'}{queue}")
        known = bool(progress and progress.total)
        self._bar.setRange(0, 1000 if known or ticket.paused else 0)
        self._bar.setValue(1000 * progress.done // progress.total if progress and known else 0)
        self.cancel.setText("Stop now" if ticket.cancelled else "Cancel")
        under_way = bool(ticket.title) and ticket is lane.tickets[0] and not ticket.cancelled
        self.pause.setVisible(self._pausable and under_way)
        self.pause.setText("Resume" if ticket.paused else "Pause")


class JobsPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "footer")
        self._session = session
        # A paused job in a lane that screens ask would leave them showing old figures.
        lanes = RUNS, FILES, FINDINGS, FIGURES, LISTS
        self.rows = {name: JobRow(pausable=name in (RUNS, FILES)) for name in lanes}
        self.message = label(wrap=True)
        line = row(self.message, button("", self._dismiss, "quiet", "close", "Dismiss this message"))
        line.setStretch(0, 1)
        self._line = panel(line)
        self._line.hide()
        layout = column(self._line, *self.rows.values(), gap=4)
        layout.setContentsMargins(PAGE, GAP, PAGE, GAP)
        self.setLayout(layout)
        self._fade = QTimer(self, singleShot=True, interval=_MESSAGE_MILLISECONDS)
        self._fade.timeout.connect(self._dismiss)
        clock = QTimer(self, interval=1000)
        clock.timeout.connect(self._update)
        clock.start()
        session.work_changed.connect(self._update)
        session.said.connect(self._say)
        self._update()

    def _say(self, text: str, is_error: bool) -> None:
        lines = text.strip().splitlines()
        more = ["Point here for the rest."] if len(lines) > _MESSAGE_LINES else []
        styled(self.message, "error" if is_error else "").setText("\n".join(lines[:_MESSAGE_LINES] + more))
        self.message.setToolTip(tip(text if more else ""))
        self._line.show()
        self._update()
        # What needs reading stays until it is dismissed.
        self._fade.stop() if is_error or len(lines) > 1 else self._fade.start()

    def _dismiss(self) -> None:
        self._line.hide()
        self._update()

    def _update(self) -> None:
        for name, job in self.rows.items():
            job.follow(self._session.lanes.get(name))
        self.setVisible(any(not each.isHidden() for each in (self._line, *self.rows.values())))
