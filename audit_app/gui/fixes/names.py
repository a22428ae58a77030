"""The Names tab: find the names, and see how each system treats them."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from audit_app.gui.controls import Choice, button, captioned, column, entry, label, panel, row
from audit_app.gui.fixes.charts_and_table import ChartsAndTable
from audit_app.gui.forms import choose_file, choose_folder, form
from audit_app.gui.session import Session
from audit_app.text.terms.entities import TAGGERS

_LIST_KINDS = {
    "person": "People's names",
    "place": "Places",
    "organisation": "Organisations",
    "term": "Critical terms, such as drugs or negations",
}
_LIST_FILES = "Lists (*.txt *.csv *.tsv *.xlsx *.xls *.ods);;All files (*)"


class NamesTab(ChartsAndTable):
    needs_results = False

    def __init__(self, session: Session) -> None:
        super().__init__(session, "What each became")
        self._set = Choice(
            "Names to show", (), lambda _: self.refresh(), "Which names or terms the figures are about."
        )
        self._set.setMinimumWidth(220)
        self._source = Choice(
            "Entities from",
            (),
            partial(session.change, "audit.names.sources:use_source"),
            "The source that is trusted first.",
        )
        self._source.setMinimumWidth(240)
        self._sources = panel(row(label("Entities from", "muted"), self._source))
        self._sets = panel(row(label("Show", "muted"), self._set))
        self._search = entry("Search the names", "Search")
        self._search.textEdited.connect(lambda: self.refresh(live=True))
        self._lists = QMenu(self)
        self._remove = button("Remove a list")
        self._remove.setMinimumWidth(150)
        self._remove.setMenu(self._lists)
        self._headline, self._hint = label("", "title"), label("", "muted", wrap=True)
        for each in (self._headline, self._hint):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._empty = panel(column(None, self._headline, self._hint, None), "card")
        self.arrange(self._search)
        tag = button(
            "Tag with a model…", self._ask_model, explanation="Find people, places and organisations."
        )
        add = button(
            "Add a list…", self._ask_file, explanation="Your own names, or words that must be right."
        )
        page = column(row(self._sets, self._sources, None, tag, add, self._remove), self.body, self._empty)
        page.setStretch(1, 1)
        page.setStretch(2, 1)
        self.set_content(page)
        for part in (self._sets, self._sources, self._remove, self.body):
            part.hide()

    def question(self) -> tuple[Any, ...]:
        session = self.session
        subject = session.selection, session.axis, session.condition
        return "gui.answers.names:names_tab", *subject, self._set.value, self._search.text()

    def show_answer(self, answer: dict[str, Any]) -> None:
        self._set.offer({each: each[0].upper() + each[1:] for each in answer["sets"]})
        self._source.offer(answer["sources"])
        self._source.setCurrentIndex(0)
        self._lists.clear()
        for name in answer["lists"]:
            self._lists.addAction(
                name.replace("&", "&&"), partial(self.session.change, "audit.names.lists:remove_list", name)
            )
        self._sets.setVisible("page" in answer)
        self._sources.setVisible(bool(answer["sources"]))
        self._remove.setVisible(bool(answer["lists"]))
        self.body.setVisible("page" in answer)
        self._empty.setVisible("page" not in answer)
        if "page" in answer:
            self.show_page(*answer["page"])
        elif answer["sets"]:
            self._headline.setText("The names are found, but nothing here is scored")
            self._hint.setText("Run a recogniser on the Systems screen, or choose another dataset above.")
        else:
            tried = answer["sources"] or answer["lists"]
            self._headline.setText("No name was found" if tried else "Which names do the systems get wrong?")
            self._hint.setText(
                "Tag the references with a model, or add your own list of names or critical terms."
            )

    def add_list(self, file: Path) -> None:
        kind, name = Choice("It lists", _LIST_KINDS), entry("Name of the list")
        name.setText(file.stem)
        form(
            self,
            "Add a list",
            "A text file has one entry a line. A sheet has a column for each group, under the group's name. "
            "In a critical term, # stands for any number.",
            [captioned(kind), captioned(name)],
            "Add",
            lambda: self.session.change("audit.names.lists:add_list", file, kind.value, name.text()),
        )

    def _ask_file(self) -> None:
        choose_file(self, "Choose a list of names or terms", self.add_list, _LIST_FILES)

    def _ask_model(self) -> None:
        model, about = Choice("Model", TAGGERS.keys()), label("", "muted", wrap=True)
        model.setEditable(True)
        model.setInsertPolicy(Choice.InsertPolicy.NoInsert)
        model.currentTextChanged.connect(
            lambda text: about.setText(TAGGERS.get(text, "It needs the labels PER, LOC and ORG."))
        )
        about.setText(TAGGERS[model.currentText()])
        browse = button(
            "Folder…",
            lambda: choose_folder(model, "Choose a model", lambda path: model.setEditText(str(path))),
        )
        chooser = row(model, browse)
        chooser.setStretch(0, 1)
        form(
            self,
            "Tag the references",
            "Choose a model, or type any Hugging Face id. It is downloaded once, and runs on this computer.",
            [chooser, about],
            "Start",
            lambda: self.session.start(
                "Tagging names",
                "audit.names.tagging:tag",
                model.currentText().strip(),
                datasets=self.session.selection.datasets,
            ),
        ).setMinimumWidth(540)
