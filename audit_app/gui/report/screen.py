"""Compose the report, see it as it will print, and export it."""

from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QGridLayout, QPlainTextEdit

from audit_app.gui.controls import button, captioned, card, column, entry, label, named, panel, row, scrolling
from audit_app.gui.forms import choose_new_file
from audit_app.gui.report.examples import Examples
from audit_app.gui.report.preview import Preview
from audit_app.gui.screen import Screen, tabs
from audit_app.gui.session import FILES, FINDINGS, QUICK, Session
from audit_app.gui.table_page import TablePage
from audit_app.report.options import LONGEST_LINE, LONGEST_NOTES, SECTIONS, Exported, ReportOptions

_TYPING_MILLISECONDS = 700
_FORMATS = {
    "pdf": ("PDF…", "Typeset, to print or sign."),
    "html": ("HTML…", "One file that works offline, and can play the examples."),
    "xlsx": ("Workbook…", "Every table in full."),
}


class ReportScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._loaded = False
        self._name, self._author = entry("Title", ReportOptions.title), entry("Author")
        self._notes = named(QPlainTextEdit(tabChangesFocus=True), "Notes", "A section in your own words.")
        self._notes.setMinimumHeight(56)
        self._sections = {key: QCheckBox(key.capitalize()) for key in SECTIONS}
        self._audio = named(
            QCheckBox("Embed the examples' audio in HTML"),
            "Embed the examples' audio",
            "A voice can identify its speaker. Check that they agreed to be published.",
        )
        self._typed = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._typed.timeout.connect(self._save)
        boxes = QGridLayout()
        boxes.setHorizontalSpacing(16)
        for place, (key, box) in enumerate(self._sections.items()):
            named(box, f"Section: {SECTIONS[key]}", "A section with no data is left out anyway.")
            box.toggled.connect(self._edited)
            boxes.addWidget(box, place // 3, place % 3)
        for line in (self._name, self._author):
            line.setMaxLength(LONGEST_LINE)
            line.textChanged.connect(self._edited)
        self._notes.textChanged.connect(self._edited)

        exports = [
            button(text, lambda key=key: self._choose(key), "primary" * (key == "pdf"), explanation=meaning)  # type: ignore[misc]
            for key, (text, meaning) in _FORMATS.items()
        ]
        recipe = button(
            "Write a recipe…",
            self._choose_recipe,
            explanation="One file from which anyone with the data can replay the audit.",
        )
        privacy = "No audio, ids, paths or groups under five speakers go in. Only pinned text is quoted."
        form = card(
            captioned(self._name),
            captioned(self._author),
            captioned(self._notes),
            column(label("Sections", "caption"), boxes, gap=4),
            self._audio,
            label(privacy, "muted", wrap=True),
            column(label("Export", "caption"), row(*exports), gap=4),
            recipe,
            margin=12,
        )
        self._form = scrolling(panel(column(form)))
        self._form.setFixedWidth(350)
        self._form.setEnabled(False)
        self.preview = Preview(session, self.options)
        self.changes = TablePage(
            session, "Changes since the last export", "", lambda: ("report.changes:changes",)
        )
        self.changes.lane = FINDINGS
        pages = {
            "Preview": self.preview,
            "Examples": Examples(session),
            "Changes": self.changes,
        }
        layout = row(self._form, tabs("Report", pages), gap=16)
        layout.setStretch(1, 1)
        self.set_content(layout)
        session.ask("report.draft:saved_options", then=self._show, lane=QUICK)

    def options(self) -> ReportOptions | None:
        """None until the project's own have arrived."""
        if not self._loaded:
            return None
        return ReportOptions(
            self._name.text().strip() or ReportOptions.title,
            self._author.text().strip(),
            self._notes.toPlainText()[:LONGEST_NOTES],
            tuple(key for key, box in self._sections.items() if not box.isChecked()),
            self._audio.isChecked(),
        )

    def refresh(self, live: bool) -> None:
        self._audio.setEnabled(self.session.overview.has_audio)

    def export(self, path: Path) -> None:
        def done(exported: Exported) -> None:
            self.session.said.emit(" ".join(str(exported).splitlines()), False)

        arguments = self.session.selection, (), self.options(), path
        self.session.start(
            f"Exporting {path.name}", "report.exporting:export_report", *arguments, lane=FINDINGS, then=done
        )

    def write_recipe(self, path: Path) -> None:
        self.session.ask("report.draft:save_options", self.options(), lane=FILES)
        arguments = self.session.selection, (), path
        self.session.start("Writing the recipe", "audit.recipes.writing:write_recipe", *arguments, lane=FILES)

    def _show(self, options: ReportOptions) -> None:
        self._name.setText(options.title)
        self._author.setText(options.author)
        self._notes.setPlainText(options.notes)
        for key, box in self._sections.items():
            box.setChecked(key not in options.without)
        self._loaded = True
        self._form.setEnabled(True)
        self.preview.outdate(live=False)

    def _edited(self) -> None:
        if self._loaded:
            self._typed.start()

    def _save(self) -> None:
        if len(self._notes.toPlainText()) > LONGEST_NOTES:
            self.session.said.emit(
                f"Only the first {LONGEST_NOTES:,} characters of the notes are kept.", True
            )
        self.session.ask("report.draft:save_options", self.options(), lane=QUICK)
        self.preview.outdate(live=True)

    def _choose(self, format: str) -> None:
        name = f"{self.session.path.stem}.{format}"
        choose_new_file(self, "Export the report", name, f"{format.upper()} (*.{format})", self.export)

    def _choose_recipe(self) -> None:
        name = f"{self.session.path.stem}.toml"
        choose_new_file(self, "Write the recipe", name, "Recipe (*.toml)", self.write_recipe)
