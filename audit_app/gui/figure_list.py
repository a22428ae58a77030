"""A scrolling page of charts and tables, each of which leads to its clips."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QFrame

from audit_app.audit.selection import Link
from audit_app.gui.asking import AskingScreen
from audit_app.gui.charts.view import ChartView
from audit_app.gui.controls import Part, column, label, notice, scrolling, set_notice
from audit_app.gui.session import Session
from audit_app.gui.tables import TableView
from audit_app.gui.theme import PAD, theme
from audit_app.report.charts.speakers import SpeakerLink
from audit_app.report.figures.figure import Figure

_TABLE_ROWS = 14


class FigureCard(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._session, self._links = session, tuple[Link | None, ...]()
        self._title, self._explanation = label("", "heading", wrap=True), label("", "muted", wrap=True)
        self.chart, self.table = ChartView(), TableView("Table", _TABLE_ROWS)
        self.setLayout(
            column(column(self._title, self._explanation, gap=2), self.chart, self.table, margin=PAD)
        )
        self.chart.activated.connect(self._follow)
        self.table.opened.connect(lambda row: self._follow(self._links[row] if self._links else None))
        theme.changed.connect(self._recolour)
        self._recolour()

    def show_figure(self, figure: Figure) -> None:
        self._title.setText(figure.title)
        hint = " Double-click a row to hear its clips." if any(figure.links) else ""
        self._explanation.setText(figure.explanation + hint)
        self._links = tuple(figure.links)
        self.chart.set_chart(figure.chart)
        self.chart.setVisible(figure.chart is not None)
        self.table.setVisible(figure.table is not None)
        if figure.table is not None:
            self.table.setAccessibleName(figure.title)
            self.table.show_table(figure.table, self._session.overview.systems)

    def _recolour(self) -> None:
        self.chart.set_palette(theme.palette)

    def _follow(self, link: object) -> None:
        if isinstance(link, SpeakerLink) and isinstance(link.link, Link):
            speaker = (("speaker", link.speaker),) if link.speaker else ()
            link = replace(link.link, where=link.link.where + speaker)
        if isinstance(link, Link):
            self._session.listen.emit(link)


class FigureCards(QFrame):
    """Figures one under another, below any notes on them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notes = session, notice()
        self.cards: list[FigureCard] = []
        self._column = column(self._notes, None, gap=12)
        self.setLayout(self._column)

    def show_figures(self, figures: Sequence[Figure], notes: Sequence[str]) -> None:
        set_notice(self._notes, " ".join(notes))
        while len(self.cards) < len(figures):
            self.cards.append(FigureCard(self._session))
            self._column.insertWidget(len(self.cards), self.cards[-1])
            self.cards[-1].chart.resize(self.width() - 2 * PAD - 2, 0)  # so that it is laid out only once
        for place, card in enumerate(self.cards):
            card.setVisible(place < len(figures))
            card.show_figure(figures[place] if place < len(figures) else Figure("", ""))


class FigureList(AskingScreen):
    """`names` are functions of report.figures, such as `groups:rates`. `controls` stand above them."""

    def __init__(
        self,
        session: Session,
        *names: str,
        controls: Sequence[Part] = (),
        second_axis: Callable[[], str | None] = lambda: None,
    ) -> None:
        super().__init__(session)
        self._names, self._second_axis = names, second_axis
        self._figures = FigureCards(session)
        self.set_content(column(*controls, scrolling(self._figures)))

    def question(self) -> tuple[Any, ...]:
        session = self.session
        subject = session.selection, session.axis, session.condition, self._second_axis()
        return "gui.answers.figures:figures", self._names, *subject

    def show_answer(self, answer: tuple[list[Figure], list[str]]) -> None:
        self._figures.show_figures(*answer)
