"""The Fixes screen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from audit_app.gui.controls import column
from audit_app.gui.figure_list import FigureList
from audit_app.gui.fixes.kinds import KindsTab
from audit_app.gui.fixes.names import NamesTab
from audit_app.gui.fixes.prompts import PromptsTab
from audit_app.gui.fixes.recording import RecordTab
from audit_app.gui.fixes.trying import TryFix
from audit_app.gui.screen import Lack, Screen, tabs
from audit_app.gui.session import Session


class _Later(QWidget):
    """A tab that is built when it is first seen. Building all six at once would stall the window."""

    def __init__(self, session: Session, page: Callable[[Session], Screen]) -> None:
        super().__init__()
        self._build = partial(page, session)

    def showEvent(self, event: QShowEvent) -> None:
        if not self.layout():
            self.setLayout(layout := column(page := self._build()))
            page.show()
            layout.activate()  # Qt lays a widget out only before it shows it


class FixesScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        pages: dict[str, Callable[[Session], Screen]] = {
            "Names": NamesTab,
            "Error kinds": KindsTab,
            "Prompts": PromptsTab,
            "Record": RecordTab,
            "Try a fix": TryFix,
            "Before and after": lambda session: FigureList(session, "fixes:before_and_after"),
        }
        self.set_content(
            column(tabs("Fixes", {title: _Later(session, page) for title, page in pages.items()}))
        )

    def lacks(self) -> Lack | None:
        return None
