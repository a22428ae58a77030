"""The Groups screen."""

from audit_app.gui.controls import Choice, column, label, row
from audit_app.gui.figure_list import FigureList
from audit_app.gui.screen import Screen, tabs
from audit_app.gui.session import Session


class GroupsScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._second = Choice(
            "Second axis", (), lambda _: crossed.refresh(), "The axis to cross the selected one with."
        )
        self._second.setMinimumWidth(180)
        crossed = FigureList(
            session,
            "groups:intersections",
            controls=[row(label("Cross with", "muted"), self._second, None)],
            second_axis=lambda: self._second.value,
        )
        pages = {
            "Rates": FigureList(session, "groups:rates", "groups:rate_table"),
            "Error types": FigureList(session, "groups:error_types"),
            "Systems": FigureList(session, "groups:heatmap", "systems:differences"),
            "Intersections": crossed,
            "Trade-off": FigureList(session, "systems:trade_off"),
            "Model size": FigureList(session, "systems:sizes", "systems:architectures"),
            "Map": FigureList(session, "groups:regions"),
            "Other causes": FigureList(
                session, "scrutiny:adjusted", "scrutiny:sensitivity", "scrutiny:subgroups"
            ),
            "Other methods": FigureList(session, "scrutiny:literature"),
            "Ledger": FigureList(session, "scrutiny:ledger"),
        }
        self.set_content(column(tabs("Views of the groups", pages)))
        self.refresh(False)

    def refresh(self, live: bool) -> None:
        self._second.offer([axis for axis in self.session.overview.axes if axis != self.session.axis])
