"""The tabs on names and on kinds have charts on the left, and a table to listen from on the right."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView

from audit_app.gui.asking import AskingScreen
from audit_app.gui.controls import Part, card, label, panel, row, scrolling
from audit_app.gui.figure_list import FigureCards
from audit_app.gui.session import Session
from audit_app.gui.tables import TableView
from audit_app.report.figures.figure import Figure

_TABLE_WIDTH = 470
_Mode = QHeaderView.ResizeMode


class ChartsAndTable(AskingScreen):
    def __init__(self, session: Session, table_name: str) -> None:
        super().__init__(session)
        self.figures = FigureCards(session)
        self._listed = Figure("", "")
        self.table = TableView(table_name)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.opened.connect(lambda place: self.session.listen.emit(self._listed.links[place]))
        self._about = label("", "muted", wrap=True)

    def arrange(self, table_filter: Part) -> None:
        heading = row(label(self.table.accessibleName(), "heading"), None, table_filter)
        right = card(heading, self._about, self.table, margin=12)
        right.setFixedWidth(_TABLE_WIDTH)
        self.body = panel(row(scrolling(self.figures), right))

    def show_page(self, figures: Sequence[Figure], listed: Figure, notes: Sequence[str]) -> None:
        self.figures.show_figures(figures, notes)
        assert listed.table is not None
        self._listed = listed
        self._about.setText(listed.explanation + " Double-click a row to hear it." * bool(listed.links))
        self.table.show_table(listed.table, self.session.overview.systems)
        # Every column stays in sight, and the texts share the room that the counts leave.
        header = self.table.horizontalHeader()
        header.setStretchLastSection(False)
        for place, field in enumerate(listed.table.fields):
            header.setSectionResizeMode(place, _Mode.Fixed if field in ("times", "clips") else _Mode.Stretch)
