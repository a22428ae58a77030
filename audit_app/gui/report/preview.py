"""The PDF's own pages, typeset in the background."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QWidget

from audit_app.audit.naming import counted
from audit_app.gui.asking import AskingScreen
from audit_app.gui.controls import column, label, named, notice, scrolling, set_notice
from audit_app.gui.session import FINDINGS, Session
from audit_app.gui.theme import theme
from audit_app.report.options import ReportOptions

_PIXELS_PER_INCH = 130
_A4, _WIDEST, _BETWEEN = 297 / 210, 900, 12


class Pages(QWidget):
    """Only the pages in sight are decoded."""

    def __init__(self) -> None:
        super().__init__()
        self.pictures: list[bytes] = []
        self._drawn: dict[int, QPixmap] = {}

    def show_pages(self, pictures: list[bytes]) -> None:
        self.pictures = pictures
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setPen(theme.colour("border"))
        visible = self.visibleRegion().boundingRect()
        self._drawn = {
            place: page for place, page in self._drawn.items() if self._frame(place).intersects(visible)
        }
        for place in range(len(self.pictures)):
            if (frame := self._frame(place)).intersects(event.rect()):
                if place not in self._drawn:
                    self._drawn[place] = self._scaled(self.pictures[place], frame.size())
                painter.drawPixmap(frame, self._drawn[place])
                painter.drawRect(frame.adjusted(0, 0, -1, -1))

    def _scaled(self, picture: bytes, size: QSize) -> QPixmap:
        page = QPixmap()
        page.loadFromData(picture)
        return page.scaled(size * self.devicePixelRatioF(), mode=Qt.TransformationMode.SmoothTransformation)

    def _frame(self, place: int) -> QRect:
        width = min(self.width(), _WIDEST)
        height = round(width * _A4)
        return QRect((self.width() - width) // 2, place * (height + _BETWEEN), width, height)

    def _fit(self) -> None:
        self._drawn = {}
        self.setMinimumHeight(self._frame(len(self.pictures)).top())


class Preview(AskingScreen):
    lane = FINDINGS

    def __init__(self, session: Session, options: Callable[[], ReportOptions | None]) -> None:
        super().__init__(session)
        self._options = options
        self.pages, self._warnings, self._status = Pages(), notice(), label("", "muted")
        area = named(scrolling(self.pages), "Preview of the PDF")
        area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.set_content(column(self._warnings, area, self._status, gap=6))

    def refresh(self, live: bool = False) -> None:
        if self._options():
            self._status.setText("Updating…")
            super().refresh(live)

    def question(self) -> tuple[Any, ...]:
        return "report.exporting:preview", self.session.selection, self._options(), _PIXELS_PER_INCH

    def show_answer(self, answer: tuple[list[bytes], list[str]]) -> None:
        pictures, warnings = answer
        self.pages.show_pages(pictures)
        set_notice(self._warnings, " ".join(warnings))
        self._status.setText(
            f"{counted(len(pictures), 'page')}. It covers the datasets and systems chosen above, with every "
            "label and condition."
        )
