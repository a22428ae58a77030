"""The Data screen."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QStackedLayout

from audit_app.gui.controls import button, captioned, column, confirm, entry, label, panel, row
from audit_app.gui.data.people import People
from audit_app.gui.data.preview import ImportPreview
from audit_app.gui.data.proposal import CLIPS
from audit_app.gui.forms import choose_file, choose_folder, choose_new_file, form
from audit_app.gui.screen import Lack, Screen, tabs
from audit_app.gui.session import FILES, Session
from audit_app.gui.table_page import TablePage
from audit_app.gui.welcome import drop_zone


class DataScreen(Screen):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.importer, self.people = ImportPreview(session), People(session)
        self.importer.closed.connect(self._show_contents)
        self._datasets = TablePage(
            session,
            "Datasets",
            "",
            lambda: ("audit.inventory:datasets",),
            button("Remove…", self._remove_dataset),
        )
        self._left_out = TablePage(
            session,
            "Excluded and failed clips",
            "No clip is excluded, and none has failed.",
            lambda: ("audit.ledger:left_out", session.selection),
            button("Include again", self._include, explanation="Take back the selected clip's exclusion."),
        )
        self._edits = TablePage(
            session,
            "Edits and reviews",
            "Nothing has been edited. Imported text and labels are never overwritten.",
            lambda: ("gui.answers.data:edits",),
            button("Undo or redo", self._undo, explanation="Take back the selected edit, or restore it."),
        )
        pages = {
            "People": self.people,
            "Datasets": self._datasets,
            "Data check": TablePage(
                session, "Data check", "Nothing is wrong.", lambda: ("audit.upkeep.checking:data_check",)
            ),
            "Left out": self._left_out,
            "Edits": self._edits,
        }
        upkeep = button(
            "Project", look="menu", explanation="Relink audio, make a bundle, or remove a speaker."
        )
        upkeep.setMenu(self._upkeep_menu())
        adding = (
            button(
                "Add a folder…",
                lambda: choose_folder(self, "Choose a folder of recordings", self.preview),
                picture="folder",
            ),
            button("Add a file…", lambda: choose_file(self, "Choose a sheet or manifest", self.preview)),
            button("Record…", lambda: session.go.emit("Fixes", "Record"), picture="record"),
        )
        self._onward = button("Choose recognisers", lambda: session.go.emit("Systems", ""), "primary")
        self._count = label("", "title")
        self._contents = panel(
            column(row(self._count, None, *adding, upkeep, self._onward), tabs("Views of the data", pages))
        )
        self._empty = drop_zone(
            "Drop a folder of recordings or a sheet of transcripts here", self.preview, self
        )
        self._views = QStackedLayout()
        self.set_content(self._views)  # first, or its first page would flash up as a window of its own
        for page in (self._empty, self._contents, self.importer):
            self._views.addWidget(page)

    def lacks(self) -> Lack | None:
        return None

    def refresh(self, live: bool) -> None:
        overview = self.session.overview
        self._count.setText(f"{overview.clips:,} clips")
        self._onward.setVisible(not overview.scored)
        if self._views.currentWidget() is not self.importer:
            self._show_contents()

    def preview(self, source: Path, kind: str = CLIPS) -> None:
        if not self.importer.isEnabled():
            return self.session.said.emit("Wait for this import to end, or cancel it.", False)
        self._views.setCurrentWidget(self.importer)
        self.importer.open(source, kind)

    def _show_contents(self) -> None:
        self._views.setCurrentWidget(self._contents if self.session.overview.clips else self._empty)

    def _job(self, title: str, answer: str, *arguments: object) -> None:
        self.session.start(title, f"audit.upkeep.{answer}", *arguments, lane=FILES)

    def _upkeep_menu(self) -> QMenu:
        menu, name = QMenu(self), f"{self.session.path.stem}.zip"
        relink, bundle = (
            partial(self._job, "Relinking", "relinking:relink"),
            partial(self._job, "Bundling", "bundling:bundle"),
        )
        menu.addAction(
            "Find moved audio…", lambda: choose_folder(self, "Choose where the audio is now", relink)
        )
        menu.addAction(
            "Bundle with its audio…",
            lambda: choose_new_file(self, "Save the bundle", name, "Zip (*.zip)", bundle),
        )
        menu.addAction("Remove a speaker…", self._forget_speaker)
        return menu

    def _forget_speaker(self) -> None:
        speaker, dataset = (
            entry("Speaker id", "In Listen: This clip → Copy the speaker's id"),
            next(iter(self.session.selection.datasets), None),
        )
        explanation = (
            "For a withdrawn consent. Their clips, transcripts and labels leave the project. This "
            "cannot be undone."
        )
        forget = partial(self._job, "Removing the speaker", "removal:forget_speaker")
        form(
            self,
            "Remove a speaker",
            explanation,
            [captioned(speaker)],
            "Remove for good",
            lambda: forget(speaker.text().strip(), dataset),
        )

    def _remove_dataset(self) -> None:
        for each in self._datasets.table.selected_rows():
            detail = (
                "Its clips, transcripts and edits leave the project. Your audio files stay. This "
                "cannot be undone."
            )
            remove = partial(self._job, "Removing the dataset", "removal:remove_dataset", each["dataset"])
            confirm(self, f"Remove {each['dataset']}?", detail, "Remove", remove)

    def _include(self) -> None:
        for each in self._left_out.table.selected_rows():
            if each["fate"] == "excluded":
                self.session.edit("include", each["id"], each["dataset"])

    def _undo(self) -> None:
        for each in self._edits.table.selected_rows():
            self.session.edit("redo" if each["undone"] else "undo", each["action"])
