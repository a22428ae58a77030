"""The Findings screen."""

from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtWidgets import QWidget

from audit_app.audit.findings.finding import OPEN, STATUS_MEANINGS, Finding, Findings
from audit_app.audit.naming import p_text
from audit_app.gui.asking import AskingScreen
from audit_app.gui.controls import (
    Part,
    button,
    card,
    column,
    label,
    named,
    notice,
    panel,
    row,
    scrolling,
    set_notice,
    tick_box,
)
from audit_app.gui.forms import form
from audit_app.gui.session import FINDINGS, Session

_SCREENS = {
    **dict.fromkeys(("amplification", "degradation", "parity", "probe"), "Stress"),
    **dict.fromkeys(("hallucinations", "suspected", "loops"), "Review"),
}
_TABS = {
    "subgroup": "Other causes",
    "loss": "Ledger",
    "systems": "Systems",
    "amplification": "Amplification",
    "parity": "Amplification",
    "degradation": "By system",
    "probe": "No speech",
}


class FindingsScreen(AskingScreen):
    lane = FINDINGS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.findings: Findings | None = None
        self._notes, self._area = notice(), scrolling(QWidget())
        explanation = "Name the axes that matter most before you look. They are tested as their own family."
        questions = button("Main questions…", self._choose_questions, explanation=explanation)
        self.set_content(column(row(label("Findings", "title"), None, questions), self._notes, self._area))

    def question(self) -> tuple[Any, ...]:
        return "audit.findings.listing:findings_of", self.session.selection

    def show_answer(self, findings: Findings) -> None:
        if findings == self.findings:
            return
        self.findings, scrolled = findings, self._area.verticalScrollBar().value()
        set_notice(self._notes, " ".join(findings.notes))
        parts: list[Part] = [label(findings.verdict, "lead", wrap=True)] if findings.verdict else []
        for status, entries in groupby(findings.entries, lambda each: each.status):
            title = "Could not be judged" if status == OPEN else status.capitalize()
            heading = row(label(title, "heading"), label(STATUS_MEANINGS[status], "muted"), None)
            heading.setContentsMargins(0, 8, 0, 0)
            parts += [heading, *map(self._card, entries)]
        page = panel(column(*parts, label(findings.method, "muted", wrap=True), None), "page")
        self._area.setWidget(page)
        page.adjustSize()
        self._area.verticalScrollBar().setValue(scrolled)

    def _card(self, finding: Finding) -> QWidget:
        text = column(label(finding.sentence, "lead", wrap=True), gap=4)
        if finding.details:
            text.addWidget(label(" ".join(finding.details), "muted", wrap=True))
        actions = row(gap=0)
        if finding.link and finding.link.system:
            hear = button("Listen", partial(self.session.listen.emit, finding.link), "quiet", "play")
            actions.addWidget(named(hear, f"Listen: {finding.sentence}", "Hear the clips behind this."))
        evidence = button("Evidence", partial(self._show_evidence, finding), "quiet")
        actions.addWidget(named(evidence, f"Evidence: {finding.sentence}", "Open the chart behind this."))
        strength = label("" if finding.p is None else p_text(finding.p), "caption")
        named(strength, "p", "How often chance alone would put a result this strong anywhere in the list.")
        strength.setContentsMargins(0, 0, 13, 0)
        side = panel(column(row(None, actions), row(None, strength), None, gap=0))
        side.setFixedWidth(180)
        return card(row(text, side), margin=12)

    def _show_evidence(self, finding: Finding) -> None:
        session = self.session
        axis = finding.axis if finding.axis in session.overview.axes else session.axis
        session.choose(axis=axis, condition=finding.condition or session.condition)
        screen = _SCREENS.get(finding.kind, "Groups")
        session.go.emit(screen, _TABS.get(finding.kind, "Rates"))

    def _choose_questions(self) -> None:
        overview = self.session.overview
        boxes = {axis: tick_box(axis) for axis in overview.axes}
        for axis, box in boxes.items():
            box.setChecked(axis in overview.main_axes)
        explanation = (
            "Gaps on these axes, on clean audio, are tested as their own family, which makes a real gap "
            "easier to show. All else is marked exploratory. This is honest only if you choose before you "
            "look."
        )
        form(
            self,
            "Main questions",
            explanation,
            [column(*boxes.values(), gap=4)],
            "Save",
            lambda: self.session.edit("ask", [axis for axis, box in boxes.items() if box.isChecked()]),
        )
