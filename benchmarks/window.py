"""How quickly a real window answers. It needs a display, such as Xvfb's.

    python -m benchmarks.window answers SHEET       launch, changing the selection, on 10,000 clips
    python -m benchmarks.window screens SHEET --clips 2000 20000
    python -m benchmarks.window audit FOLDER... --model openai/whisper-base --keep study.audit

`screens` imports a sheet, one system's transcripts under noise and a list of names. It then opens each screen
and tab once, in the sidebar's order, so a later one reuses what an earlier one has scored and loaded. The
clock starts once the project is open and the window's child processes are ready.

`audit` imports and runs by clicking, notes the longest time that the window went without turning its event
loop, and then times a click until its first samples are handed to the sound device.
"""

import argparse
import csv
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QTabWidget, QWidget

from audit_app.gui.charts.view import ChartView
from audit_app.gui.data.proposal import TRANSCRIPTS
from audit_app.gui.project_view import SCREENS
from audit_app.gui.theme import theme
from audit_app.gui.window import MainWindow
from benchmarks.clock import timed

_LAUNCH = """
import sys, time
from PySide6.QtWidgets import QApplication
def first_paint(application):
    (window,) = [each for each in application.topLevelWidgets() if each.isVisible()]
    while not window.windowHandle().isExposed() or (window.session and not window.view):
        application.processEvents()
        time.sleep(0.002)
    application.processEvents()
    print(time.time())
    window.close()
QApplication.exec = first_paint
from audit_app.__main__ import main
main()
"""


class Bench:
    def __init__(self, project: Path) -> None:
        self.window = MainWindow()
        self.window.show()
        gc.freeze()
        self.longest_stall, self._turned = 0.0, time.perf_counter()
        self._beat = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._beat.timeout.connect(self._note_turn)
        self._beat.start()
        self.window.open_project(project, create=True)
        self.window.session.said.connect(lambda text, _: print(f"  {text.splitlines()[0]}", file=sys.stderr))
        self.until(lambda: self.window.view)
        self.settle()

    def _note_turn(self) -> None:
        now = time.perf_counter()
        self.longest_stall, self._turned = max(self.longest_stall, now - self._turned), now

    def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def settle(self, *lanes: str) -> None:
        every = self.window.session.lanes
        self.until(lambda: not any(every[name].tickets for name in lanes or list(every)))
        QApplication.processEvents()

    def click(self, widget: QWidget, point: QPoint) -> None:
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=point)

    def press(self, name: str) -> None:
        buttons = self.window.findChildren(QPushButton)
        button = next(each for each in buttons if each.isVisible() and each.accessibleName() == name)
        self.until(button.isEnabled)
        self.click(button, button.rect().center())

    def measure(self, work: Callable[[], object]) -> tuple[float, float]:
        """The seconds until every question that `work` leads to is answered, and the longest stall."""
        self.longest_stall, self._turned = 0.0, time.perf_counter()
        seconds = timed(lambda: (work(), self.settle()))
        self._note_turn()
        return seconds, self.longest_stall

    def stall_during(self, what: str, work: Callable[[], object]) -> None:
        seconds, stall = self.measure(work)
        print(f"{what}: {seconds:.1f} s, longest stall {1000 * stall:.0f} ms", flush=True)


def tell(what: str, seconds: list[float]) -> None:
    print(
        f"{what}: median {1000 * statistics.median(seconds):.0f} ms, most {1000 * max(seconds):.0f} ms",
        flush=True,
    )


def launch(*arguments: Path) -> float:
    start = time.time()
    with tempfile.TemporaryDirectory() as settings:
        environment = os.environ | {"XDG_CONFIG_HOME": settings}
        ran = subprocess.run(
            [sys.executable, "-c", _LAUNCH, *arguments], env=environment, capture_output=True, check=True
        )
    return float(ran.stdout) - start


def answers(sheet: Path, folder: Path) -> None:
    from benchmarks.scoring import repeated

    project = folder / "answers.audit"
    importing = ["-m", "audit_app", "import", project, repeated(sheet, folder / "sheet.csv", 10_000)]
    subprocess.run([sys.executable, *importing], check=True, capture_output=True)
    tell("Launch to the welcome page", [launch() for _ in range(5)])
    tell("Launch to an open project", [launch(project) for _ in range(5)])
    bench = Bench(project)
    session = bench.window.session
    bench.stall_during("First Groups chart, scoring included", lambda: bench.window.view.open("Groups"))
    axes, systems = session.overview.labels, session.overview.scored

    def change(**changes: object) -> float:
        return timed(lambda: (session.choose(**changes), bench.settle("figures")))

    tell("Another axis, first time", [change(axis=axis) for axis in axes[1:]])
    tell("Another axis, again", [change(axis=axis) for axis in axes])
    tell("Another system", [change(systems=(system,)) for system in systems])
    bench.window.close()


def steps(bench: Bench, sheet: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    view, noisy, names = bench.window.view, sheet.with_name("noisy.csv"), sheet.with_name("names.txt")
    with sheet.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    first, *_, last = (header for header in rows[0] if header.startswith("hyp:"))
    with noisy.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *((row["id"], row[last]) for row in rows)])
    capitals = {
        word for row in rows for word in row["reference"].split()[1:] if word.isalpha() and word.istitle()
    }
    names.write_text("\n".join(sorted(capitals)), encoding="utf-8")

    data = view.open("Data")
    yield "Preview of the import", partial(data.preview, sheet)
    yield "Import", partial(bench.press, "Import")
    bench.measure(partial(data.preview, noisy, TRANSCRIPTS))
    data.importer.system.setText(first.removeprefix("hyp:"))
    data.importer.condition.setText("noise:10")
    bench.measure(partial(bench.press, "Import"))
    bench.measure(partial(view.session.start, "Adding", "audit.names.lists:add_list", names, lane="files"))
    for title in SCREENS:
        if title != "Data":  # it is open already
            yield title, partial(view.open, title)
        for tabs in view.open(title).findChildren(QTabWidget):
            for place in range(1, tabs.count()):
                yield f"{title}: {tabs.tabText(place)}", partial(tabs.setCurrentIndex, place)
    yield "Export of a PDF", partial(view.open("Report").export, sheet.with_name("report.pdf"))


def screens(sheet: Path, sizes: list[int], folder: Path) -> None:
    from benchmarks.scoring import repeated

    cells: dict[str, list[str]] = {}
    for clips in sizes:
        bench = Bench(folder / f"{clips}.audit")
        for step, work in steps(bench, repeated(sheet, folder / "sheet.csv", clips)):
            seconds, stall = bench.measure(work)
            cells.setdefault(step, []).append(f"{seconds:.2f} | {1000 * stall:.0f}")
        bench.window.close()
    print("| Step |" + "".join(f" {clips:,} clips, s | Stall, ms |" for clips in sizes))
    print("| --- |" + " ---: | ---: |" * len(sizes))
    for step, own in cells.items():
        print(f"| {step} | {' | '.join(own)} |")


def audit(sources: list[Path], models: list[str], project: Path) -> None:
    bench = Bench(project)
    view = bench.window.view
    for source in sources:
        view.open("Data").preview(source)
        bench.settle()
        bench.stall_during(f"Import of {source.name}", lambda: bench.press("Import"))
    catalogue = view.open("Systems").catalogue
    bench.settle()
    for model in models:
        index = catalogue.rows.index([row["id"] for row in catalogue.rows.table.rows].index(model), 0)
        catalogue.scrollTo(index)
        bench.click(catalogue.viewport(), catalogue.visualRect(index).center())
    bench.stall_during("Run, with live charts", lambda: bench.press("Run"))
    chart = next(each for each in view.open("Groups").findChildren(ChartView) if each.isVisible())
    box = chart.scene.hits[0].box
    bench.click(chart, QPoint(int(box.right) - 4, int(box.top) + 5))
    listen = view.open("Listen")
    bench.settle()
    panel, player = listen.panel, listen.panel.transport.player
    if player.problem:
        sys.exit(player.problem)

    def until_sound(widget: QWidget, point: QPoint) -> float:
        player.stop()
        bench.settle()
        started = []
        player.changed.connect(note := lambda: player.playing and started.append(True))
        seconds = timed(lambda: (bench.click(widget, point), bench.until(lambda: started)))
        player.changed.disconnect(note)
        return seconds

    rows = [listen.clips.visualRect(listen.clips.rows.index(place)).center() for place in range(1, 8)]
    tell("Click on a clip, to sound", [until_sound(listen.clips.viewport(), point) for point in rows])
    tell(
        "Click on a word, to sound",
        [until_sound(panel.rows, panel.rows.box(0, at).center().toPoint()) for at in range(3)],
    )
    bench.window.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("answers", "screens", "audit"))
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--clips", type=int, nargs="+", default=[2000, 20_000])
    parser.add_argument("--model", nargs="+", default=["openai/whisper-tiny"])
    parser.add_argument("--keep", type=Path, help="save the audit here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        application = QApplication([])
        application.setOrganizationName("fair-hearing-benchmark")
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        theme.restore()
        if options.part == "answers":
            answers(options.sources[0], Path(folder))
        elif options.part == "screens":
            screens(options.sources[0], options.clips, Path(folder))
        else:
            audit(options.sources, options.model, options.keep or Path(folder, "study.audit"))


if __name__ == "__main__":
    main()
