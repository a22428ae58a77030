"""The main window: the welcome page, or one open project."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, QStandardPaths, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeySequence
from PySide6.QtWidgets import QMainWindow

from audit_app.gui import remembered
from audit_app.gui.controls import confirm, label, set_notice
from audit_app.gui.forms import choose_file, choose_new_file
from audit_app.gui.session import Session
from audit_app.gui.theme import theme
from audit_app.gui.welcome import LOGO, PROJECT_FILES, Welcome

if TYPE_CHECKING:
    from audit_app.gui.project_view import ProjectView

SUFFIX = ".audit"
_Key = QKeySequence.StandardKey


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session: Session | None = None
        self.view: ProjectView | None = None
        self.setWindowIcon(QIcon(str(LOGO)))
        self.setAcceptDrops(True)
        self.setMinimumSize(1180, 640)
        self.resize(1280, 720)
        if geometry := QSettings().value("geometry"):
            self.restoreGeometry(geometry)
        file = self.menuBar().addMenu("&File")
        file.addAction("&New project…", _Key.New, self.start_project)
        file.addAction(
            "&Open project…",
            _Key.Open,
            lambda: choose_file(self, "Open a project", self.open_project, PROJECT_FILES),
        )
        file.addAction("&Close project", _Key.Close, lambda: self._when_idle(self.show_welcome))
        file.addAction("&Quit", "Ctrl+Q", self.close)
        edit = self.menuBar().addMenu("&Edit")
        edit.addAction("&Undo", _Key.Undo, lambda: self.view.session.undo() if self.view else None)
        redo = edit.addAction("&Redo", lambda: self.view.session.redo() if self.view else None)
        # Qt's standard key is one or the other, by desktop.
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        self.menuBar().addMenu("&View").addAction("&Light or dark", theme.toggle)
        self.show_welcome()

    def show_welcome(self, error: str = "") -> None:
        self._close_project()
        self.setWindowTitle("Fair Hearing")
        welcome = Welcome(remembered.recent_projects())
        welcome.source_chosen.connect(self.start_project)
        welcome.project_chosen.connect(self.open_project, Qt.ConnectionType.QueuedConnection)
        welcome.sample_chosen.connect(self.open_sample, Qt.ConnectionType.QueuedConnection)
        set_notice(welcome.notice, error)
        self.setCentralWidget(welcome)

    def start_project(self, source: Path | None = None) -> None:
        """A project that is there already is opened and added to, never replaced."""
        name = (source.stem if source else "audit") + SUFFIX
        title = "Choose where to save the audit"
        choose_new_file(
            self,
            title,
            name,
            PROJECT_FILES,
            lambda path: self.open_project(path, True, source),
            replacing=False,
        )

    def open_sample(self) -> None:
        from audit_app.sample import copy_sample

        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppDataLocation)
        try:
            self.open_project(copy_sample(Path(folder)))
        except OSError as error:
            self.show_welcome(f"The sample cannot be copied to {folder}: {error.strerror}.")

    def open_project(self, path: Path, create: bool = False, source: Path | None = None) -> None:
        self._when_idle(lambda: self._open(path.absolute(), create, source))

    def _open(self, path: Path, create: bool, source: Path | None) -> None:
        self._close_project()
        session = self.session = Session(path, self)
        screen = remembered.recall(session)
        waiting = label(f"Opening {path.name}…", "muted")
        waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setCentralWidget(waiting)
        self.setWindowTitle(f"{path.stem} – Fair Hearing")

        def opened() -> None:
            from audit_app.gui.project_view import SCREENS, ProjectView

            self.view = ProjectView(session)
            self.setCentralWidget(self.view)
            overview = session.overview
            natural = "Findings" if overview.scored else "Systems" if overview.clips else "Data"
            self.view.open(screen if screen in SCREENS and overview.scored else natural)
            if source:
                self.view.open("Data").preview(source)

        session.open(create, opened, self.show_welcome)

    def _when_idle(self, leave: Callable[[], object]) -> None:
        if self.session and self.session.has_jobs:
            detail = "Finished work is kept, and a run goes on from there when you start it again."
            confirm(self, "A job is still running. Stop it?", detail, "Stop and close", leave)
        else:
            leave()

    def _close_project(self) -> None:
        if self.view:
            remembered.remember(self.view.session, self.view.current)
            self.view.hide()
        if self.session:
            self.session.close()
            self.session.deleteLater()
        self.session = self.view = None

    def closeEvent(self, event: QCloseEvent) -> None:
        def leave() -> None:
            self._close_project()
            self.close()

        if self.session and self.session.has_jobs:
            event.ignore()
            self._when_idle(leave)
        else:
            QSettings().setValue("geometry", self.saveGeometry())
            self._close_project()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        path = paths[0] if len(paths) == 1 else paths[0].parent  # several files stand for their folder
        if path.suffix.lower() == SUFFIX:
            self.open_project(path)
        elif self.view:
            self.view.open("Data").preview(path)
        else:
            self.start_project(path)
