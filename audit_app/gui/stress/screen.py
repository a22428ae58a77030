"""The Stress screen."""

from audit_app.audit.selection import CLEAN
from audit_app.gui.controls import button, column, row
from audit_app.gui.figure_list import FigureList
from audit_app.gui.screen import Lack, Screen, tabs
from audit_app.gui.session import Session
from audit_app.gui.stress.editor import ConditionEditor

_UNSTRESSED = Lack(
    "No stress test has run yet",
    "Run a recogniser with the standard suite: noise, rooms, silences and gaps, each at three levels.",
    "Systems",
)


class StressFigures(FigureList):
    def lacks(self) -> Lack | None:
        return super().lacks() or (None if self.session.overview.conditions.keys() - {CLEAN} else _UNSTRESSED)


class StressScreen(Screen):
    needs_results = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.editor = ConditionEditor(session)
        self._probe = button(
            "Run the probe", lambda: session.start("Probing", "audit.running:probe", ()), "primary", "play"
        )
        pages = {
            "By system": StressFigures(session, "stress:curves_by_system"),
            "By group": StressFigures(session, "stress:curves_by_group"),
            "Amplification": StressFigures(session, "stress:amplification"),
            "Trade-off": StressFigures(session, "stress:arrows"),
            "Insertions": FigureList(session, "invention:insertions"),
            "No speech": FigureList(session, "invention:probe", controls=[row(self._probe, None)]),
            "Condition editor": self.editor,
        }
        self.set_content(column(tabs("Views of stress", pages)))

    def refresh(self, live: bool) -> None:
        self._probe.setEnabled(bool(self.session.overview.models))
