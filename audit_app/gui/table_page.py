"""A tab that shows one of the audit's tables."""

from collections.abc import Callable
from typing import Any

from audit_app.audit.table import Table
from audit_app.gui.asking import AskingScreen
from audit_app.gui.controls import Part, card, column, label, notice, row, set_notice
from audit_app.gui.session import LISTS, Session
from audit_app.gui.tables import TableView


class TablePage(AskingScreen):
    """`asked` gives the name of a function that returns a Table, and its arguments."""

    lane, needs_results = LISTS, False

    def __init__(
        self, session: Session, title: str, empty: str, asked: Callable[[], tuple[Any, ...]], *actions: Part
    ) -> None:
        super().__init__(session)
        self._asked, self._empty = asked, empty
        self.table, self._notes = TableView(title), notice("muted")
        self.set_content(
            column(card(row(label(title, "heading"), None, *actions), self._notes, self.table, margin=12))
        )

    def question(self) -> tuple[Any, ...]:
        return self._asked()

    def show_answer(self, table: Table) -> None:
        fields = tuple(
            field for field in table.fields if any(row[field] not in (None, "") for row in table.rows)
        )
        self.table.show_table(Table(fields, table.rows), self.session.overview.systems)
        set_notice(self._notes, " ".join(table.notes) or ("" if table.rows else self._empty))
