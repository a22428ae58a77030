"""The Error kinds tab: what sort of errors a system makes, for whom, and what a fix changes."""

from dataclasses import replace
from typing import Any

from audit_app.gui.controls import Choice, column, label, row
from audit_app.gui.fixes.charts_and_table import ChartsAndTable
from audit_app.gui.session import Session


class KindsTab(ChartsAndTable):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Top confusions")
        self._first = Choice("First system", (), self._asked)
        self._second = Choice("Beside", (), self._asked, "A second system, such as the first after a fix.")
        self._group = Choice("For group", (), self._asked, "One group of the axis that is chosen above.")
        self._kind = Choice("Kind of error", {None: "Every kind"}, self._asked)
        self._kind.setMinimumWidth(150)
        self.arrange(self._kind)
        choices = row()
        for caption, each in (("System", self._first), ("Beside", self._second), ("For", self._group)):
            each.setMinimumWidth(220)
            choices.addWidget(label(caption, "muted"))
            choices.addWidget(each)
            choices.addSpacing(8)
        choices.addStretch()
        self.set_content(column(choices, self.body))

    def refresh(self, live: bool = False) -> None:
        session, overview = self.session, self.session.overview
        offered = [name for name in overview.scored if name in (session.selection.systems or overview.scored)]
        self._first.offer({name: overview.systems[name] for name in offered or overview.scored})
        others = {name: overview.systems[name] for name in overview.scored if name != self._first.value}
        self._second.offer({"": "No other system", **others})
        self._group.offer(
            {"": "Everyone", **{name: name for name in overview.axes.get(session.axis or "", ())}}
        )
        super().refresh(live)

    def question(self) -> tuple[Any, ...]:
        session = self.session
        selection = replace(
            session.selection, systems=tuple(filter(None, (self._first.value, self._second.value)))
        )
        subject = selection, session.axis, session.condition
        return "gui.answers.names:kinds_tab", *subject, self._group.value, self._kind.value

    def show_answer(self, answer: dict[str, Any]) -> None:
        self._kind.offer(
            {None: "Every kind", **{kind: kind.capitalize() for kind in answer["kinds"]}}, answer["kinds"]
        )
        self.show_page(*answer["page"])

    def _asked(self, _: object) -> None:
        self.refresh()
