"""Any of the audit's tables, on screen."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QMenu, QTableView

from audit_app.audit.table import Row, Table
from audit_app.gui.controls import named, tip
from audit_app.gui.forms import save_as
from audit_app.gui.scripts import directed
from audit_app.gui.theme import theme
from audit_app.report.cells import cell_text, write_csv
from audit_app.report.glossary import TERMS, heading
from audit_app.report.latex import write_latex

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROW_HEIGHT = 28
_WIDEST_COLUMN = 300
_ROWS_MEASURED = 60
_VERDICT_COLOURS = {
    "worse": "worse",
    "gap": "worse",
    "better": "better",
    "inconclusive": "caution",
    "too-few": "muted",
}


class TableModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table((), [])
        self.short_names: Mapping[str, str] = {}
        self._numeric: set[str] = set()

    def show(self, table: Table) -> None:
        self.beginResetModel()
        self.table, first = table, table.rows[:_ROWS_MEASURED]
        self._numeric = {
            field for field in table.fields if any(type(row[field]) in (int, float) for row in first)
        }
        self.endResetModel()

    def text(self, row: Row, field: str) -> str:
        text = cell_text(field, row).replace("\n", " ")
        return self.short_names.get(text, text) if field == "system" else text

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.fields)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, field = self.table.rows[index.row()], self.table.fields[index.column()]
        if role == Role.DisplayRole:
            return directed(self.text(row, field)[:400])
        if role == Role.ToolTipRole and isinstance(row[field], str) and len(row[field]) > 30:
            return tip(row[field][:2000])
        if role == Role.TextAlignmentRole:
            return self._alignment(field)
        if role == Role.ForegroundRole:
            verdict = row[field] if "verdict" in field or field == "loss" else None
            colour = _VERDICT_COLOURS.get(verdict or "") or (
                "muted" if row.get("verdict") == "too-few" or row.get("undone") else ""
            )
            return theme.colour(colour) if colour else None
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.table.fields):
            return None
        field = self.table.fields[section]
        if role == Role.DisplayRole:
            return heading(field)
        if role == Role.ToolTipRole:
            # In a table, `reference` is the text, not the group.
            return tip("" if field == "reference" else TERMS.get(field, ""))
        return self._alignment(field) if role == Role.TextAlignmentRole else None

    def _alignment(self, field: str) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if field in self._numeric else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class TableView(QTableView):
    """With `rows_shown`, it is as tall as its rows up to that many, to sit on a scrolling page."""

    opened = Signal(int)  # a row was double-clicked, or chosen with Enter

    def __init__(self, name: str, rows_shown: int = 0, model: TableModel | None = None) -> None:
        super().__init__()
        named(self, name)
        self._rows_shown = rows_shown
        self.rows = model or TableModel()
        self.setModel(self.rows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        self.doubleClicked.connect(lambda index: self.opened.emit(index.row()))

    def show_table(self, table: Table, short_names: Mapping[str, str] | None = None) -> None:
        if table == self.rows.table:
            return
        self.rows.short_names = short_names or {}
        scrolled = self.verticalScrollBar().value()
        self.rows.show(table)
        # Qt's own measuring calls back into Python several times for each cell.
        metrics, rows = self.fontMetrics(), table.rows[:: max(1, len(table.rows) // _ROWS_MEASURED)]
        for place, field in enumerate(table.fields):
            longest = sorted((self.rows.text(row, field)[:80] for row in rows), key=len)[-3:]
            width = max(map(metrics.horizontalAdvance, [heading(field), *longest])) + 22
            self.setColumnWidth(place, min(width, _WIDEST_COLUMN))
        last = table.fields[-1] if table.fields else ""
        self.horizontalHeader().setStretchLastSection(any(isinstance(row[last], str) for row in rows))
        if self._rows_shown:
            self.setFixedHeight(ROW_HEIGHT * (min(len(table.rows), self._rows_shown) + 1) + 14)
        self.verticalScrollBar().setValue(scrolled)

    def selected_rows(self) -> list[Row]:
        return [self.rows.table.rows[index.row()] for index in self.selectionModel().selectedRows()]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            self.opened.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.rows.table.rows:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for kind, ending in (("CSV", "csv"), ("LaTeX", "tex")):
            file = f"table.{ending}", f"{kind} (*.{ending})", partial(save_table, self.rows.table)
            menu.addAction(f"Save as {kind}…", partial(save_as, self, "Save the table", *file))
        menu.popup(event.globalPos())


def save_table(table: Table, path: Path) -> None:
    write, encoding = (write_latex, "utf-8") if path.suffix == ".tex" else (write_csv, "utf-8-sig")
    with path.open("w", encoding=encoding, newline="") as file:
        write(table, file)
