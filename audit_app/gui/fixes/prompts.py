"""The Prompts tab: vet the templates, and fill them with names."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QSpinBox

from audit_app.audit.naming import counted
from audit_app.audit.table import Row, Table
from audit_app.errors import AuditError
from audit_app.gui.asking import AskingScreen
from audit_app.gui.controls import button, card, label, named, notice, row, set_notice, shortcut
from audit_app.gui.forms import form, save_as
from audit_app.gui.screen import Lack
from audit_app.gui.session import LISTS, Session
from audit_app.gui.tables import TableView, save_table
from audit_app.text.terms.templates import MAX_PROMPTS, checked

_NO_TEMPLATES = Lack(
    "There are no templates yet",
    "A template is a reference with a slot where each name stood. Find the names on the Names tab first.",
)
_MARKS = {"accepted": "✓ Accepted", "rejected": "✕ Rejected", "unvetted": "–"}


class PromptsTab(AskingScreen):
    lane, needs_results = LISTS, False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._drafts: Sequence[Row] = []
        self._made = Table((), [])
        self.templates, self.prompts = TableView("Templates"), TableView("Prompts")
        self.templates.setSelectionMode(TableView.SelectionMode.ExtendedSelection)
        self.templates.opened.connect(lambda: self._ask_words())
        self.templates.selectionModel().currentChanged.connect(lambda: self._describe())
        self._tally, self._about = label("", "muted"), label("", "muted", wrap=True)
        self._current, self._origin = label("", "lead", wrap=True), label("", "muted", wrap=True)
        self._count = named(QSpinBox(minimum=1, maximum=MAX_PROMPTS, value=40), "Number of prompts")
        self._seed = named(QSpinBox(maximum=999_999), "Seed", "The same seed gives the same prompts.")
        self._fill = button("Fill", self._ask_fill, "primary", explanation="It replaces the prompts below.")
        self._save = button(
            "Save as CSV…",
            lambda: save_as(self, "Save the prompts", "prompts.csv", "CSV (*.csv)", self.save),
        )
        self._record = button("Record…", lambda: session.go.emit("Fixes", "Record"), picture="record")
        actions = {
            "A": button("Accept", lambda: self._vet("accepted"), explanation="It suits any name. Key: A"),
            "E": button("Edit…", self._ask_words, explanation="Reword it, and accept it. Key: E"),
            "R": button("Reject", lambda: self._vet("rejected"), explanation="Never use it. Key: R"),
        }
        for key, each in actions.items():
            shortcut(self, key, each.click)
        heading = row(label("1. Vet the templates", "heading"), self._tally, None, *actions.values())
        numbers = label("Prompts", "muted"), self._count, label("Seed", "muted"), self._seed
        detail = card(self._current, self._origin, None, margin=10)
        detail.setMinimumHeight(112)
        left = card(heading, self.templates, detail, margin=12)
        left.layout().setStretchFactor(self.templates, 1)  # type: ignore[union-attr]
        right = card(
            label("2. Fill them with your names", "heading"),
            row(*numbers, None, self._fill),
            self._about,
            self.prompts,
            row(None, self._save, self._record),
            margin=12,
        )
        right.setFixedWidth(470)
        self.set_content(row(left, right))

    def question(self) -> tuple[Any, ...]:
        return ("gui.answers.names:prompts_tab",)

    def show_answer(self, answer: tuple[Table, Table]) -> None:
        self._drafts, self._made = answer[0].rows, answer[1]
        if not self._drafts:
            return self.show_lack(_NO_TEMPLATES)
        place = min(max(self.templates.currentIndex().row(), 0), len(self._drafts) - 1)
        marked = [each | {"status": _MARKS[each["status"]]} for each in self._drafts]
        self.templates.show_table(Table.of("status template", marked))
        self.templates.setColumnWidth(0, 100)
        if not self.templates.currentIndex().isValid():
            self.templates.selectRow(place)
        self._describe()
        tally, made = Counter(each["status"] for each in self._drafts), len(self._made.rows)
        self._tally.setText(f"{tally['accepted']:,} accepted of {len(self._drafts):,}")
        self.prompts.show_table(Table.of("prompt" if made else "", self._made.rows))
        self._about.setText(
            f"{counted(made, 'prompt')}. The groups of your lists take turns at each template."
            if made
            else "Accept some templates, and add a list of names on the Names tab."
        )
        self._fill.setEnabled(bool(tally["accepted"]))
        for each in (self._save, self._record):
            each.setEnabled(bool(made))

    def save(self, path: Path) -> None:
        save_table(self._made, path)
        self.session.said.emit(f"Saved {path.name}.", False)

    def _describe(self) -> None:
        if (place := self.templates.currentIndex().row()) >= 0:
            self._current.setText(self._drafts[place]["template"])
            self._origin.setText(
                f"From: {self._drafts[place]['reference'] or 'a clip that has changed since'}"
            )

    def _vet(self, status: str) -> None:
        if places := [index.row() for index in self.templates.selectionModel().selectedRows()]:
            self._save_vetting([self._drafts[place]["id"] for place in places], status)
            self.templates.selectRow(min(max(places) + 1, len(self._drafts) - 1))

    def _save_vetting(self, *arguments: object) -> None:
        self.session.change("audit.names.prompts:vet", *arguments)

    def _ask_words(self) -> None:
        draft = self._drafts[self.templates.currentIndex().row()]
        words, problem = (
            named(QPlainTextEdit(draft["template"], tabChangesFocus=True), "Template"),
            notice("error"),
        )
        words.setFixedHeight(110)
        explanation = "The slots are {person}, {place} and {organisation}."
        dialog = form(
            self,
            "Edit the template",
            explanation,
            [words, problem],
            "Accept",
            lambda: self._save_vetting([draft["id"]], "accepted", words.toPlainText()),
        )
        accept = next(each for each in dialog.findChildren(QPushButton) if each.isDefault())

        def check() -> None:
            try:
                checked(words.toPlainText())
                set_notice(problem, "")
            except AuditError as error:
                set_notice(problem, str(error))
            accept.setEnabled(not problem.text())

        words.textChanged.connect(check)

    def _ask_fill(self) -> None:
        self.session.change("audit.names.prompts:fill", self._count.value(), self._seed.value(), lane=LISTS)
