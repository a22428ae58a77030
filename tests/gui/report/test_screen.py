from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QLineEdit, QTableView

from audit_app.audit.naming import percent
from audit_app.gui.charts.view import ChartView
from tests.projects import by_group, done, imported, planted, rows
from tests.reports import sheets_of, text_of


def save_as(auditor, button, path):
    auditor.press(button)
    (dialog,) = (each for each in auditor.window.findChildren(QFileDialog) if each.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    auditor.settle()
    return path


def test_an_export_that_waits_behind_the_preview_is_shown_and_can_be_cancelled(auditor, stressed, tmp_path):
    auditor.open(stressed)
    screen = auditor.go("Report")
    screen.preview.refresh()
    screen.export(tmp_path / "out.pdf")
    assert auditor.window.view.jobs.rows["findings"].text.text() == "Exporting out.pdf…"
    auditor.press("Cancel")
    auditor.settle()
    assert not (tmp_path / "out.pdf").exists()
    assert screen.preview.pages.isVisible()


def test_an_export_cannot_be_paused_because_the_findings_would_wait(auditor, stressed, tmp_path):
    auditor.open(stressed)
    auditor.go("Report").export(tmp_path / "out.pdf")
    job = auditor.window.view.jobs.rows["findings"]
    assert (job.cancel.isVisible(), job.pause.isVisible()) == (True, False)
    auditor.settle()


def test_composing_previewing_and_exporting(auditor, tmp_path):
    project = imported(tmp_path, planted({"<b>north</b>": 0.1, "=south": 0.4}))
    done("pin", project, "=south-0-0", "--system", "a", "--caption", "A typical slip")
    auditor.open(project)
    size = auditor.window.size()
    auditor.go("Groups")
    drawn = auditor.find(ChartView).accessibleDescription()
    screen = auditor.go("Report")
    auditor.until(lambda: screen.preview.pages.pictures)
    before = screen.preview.pages.pictures

    auditor.qtbot.keyClicks(auditor.find(QLineEdit, "Author"), "Ann Auditor")
    auditor.qtbot.keyClick(auditor.find(QCheckBox, "Section: Methods"), Qt.Key.Key_Space)
    auditor.until(lambda: screen.preview.pages.pictures[0] != before[0])
    assert auditor.window.size() == size

    texts = [text_of(save_as(auditor, name, tmp_path / f"out.{name.lower()}")) for name in ("PDF", "HTML")]
    book = sheets_of(save_as(auditor, "Workbook", tmp_path / "out.xlsx"))
    assert all(
        "Ann Auditor" in text and "A typical slip" in text and "Provenance" not in text for text in texts
    )
    for group, row in by_group(project, "accent").items():
        assert all(group in text and percent(row["rate"]) in text for text in [drawn, *texts])
        assert [percent(each["rate"]) for each in book["Groups"] if each["group"] == group] == [
            percent(row["rate"])
        ]

    done("replay", save_as(auditor, "Write a recipe", tmp_path / "out.toml"), tmp_path / "again.audit")
    assert rows("groups", tmp_path / "again.audit") == rows("groups", project)

    auditor.go("Report", "Examples")
    auditor.find(QTableView, "Pinned examples").selectRow(0)
    auditor.press("Unpin")
    auditor.session.edit("correct", "=south-0-0", "red")
    auditor.settle()
    assert not rows("pins", project)
    auditor.go("Report", "Changes")
    assert screen.changes.table.rows.table.rows[0]["rate"] == rows("changes", project)[0]["rate"]
