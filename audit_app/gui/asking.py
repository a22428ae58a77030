"""A screen whose content is the answer to one question."""

from enum import Enum
from typing import Any

from PySide6.QtCore import QTimer

from audit_app.gui.screen import Lack, Screen
from audit_app.gui.session import FIGURES, Session

_PATIENCE_MILLISECONDS = 400
_WORKING = Lack("Working…", "The figures are being computed.")


class _Question(Enum):
    NONE = "none"
    ASKED = "asked"
    OUTDATED = "asked, and the project has changed since"


class AskingScreen(Screen):
    """A subclass overrides `question` and `show_answer`. Another selection's figures never stay in sight."""

    lane = FIGURES

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._question = _Question.NONE
        self._slow = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._slow.timeout.connect(lambda: self.show_lack(_WORKING))

    def question(self) -> tuple[Any, ...]:
        """The name of a function, and its arguments."""
        raise NotImplementedError

    def show_answer(self, answer: Any) -> None:
        raise NotImplementedError

    def refresh(self, live: bool = False) -> None:
        # During a run the project changes faster than it can be judged, so each answer is waited for.
        if live and self._question is not _Question.NONE:
            self._question = _Question.OUTDATED
            return
        if not live:
            self._slow.start()
        self._question = _Question.ASKED
        self.session.ask(
            *self.question(), then=self._arrived, failed=self._failed, lane=self.lane, topic=self
        )

    def _reveal(self) -> None:
        """Only an answer reveals the content, or an older one would flash up."""
        if self._pages.currentIndex() == 0:
            self._slow.start()

    def _arrived(self, answer: Any) -> None:
        outdated = self._question is _Question.OUTDATED
        self._settle(self.lacks())
        self.show_answer(answer)
        if outdated:
            self.outdate(live=True)

    def _failed(self, message: str) -> None:
        self._settle(self.lacks() or Lack("This cannot be shown", message))
        self._stale = True

    def _settle(self, lack: Lack | None) -> None:
        self._question = _Question.NONE
        self._slow.stop()
        self.show_lack(lack)
