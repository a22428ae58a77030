import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QPushButton

from audit_app import Project

SHEET = """\
id,speaker,accent,reference,hyp:before,hyp:after
1,a,igbo,Ask Tola about the airport.,ask toller about the air port,ask tola about the airport
2,b,hausa,Tola met Obi in London.,toller met obi in london,tola met obi in london
3,c,hausa,Nobody came.,nobody came,nobody game
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "clips.csv").write_text(SHEET)
    (tmp_path / "yoruba.txt").write_text("Tola\nFemi\n")
    with Project.open(tmp_path / "a.audit") as project:
        project.import_(tmp_path / "clips.csv")
    return tmp_path / "a.audit"


def tab(auditor, title):
    return auditor.tab("Fixes", title)


def cells(view, *fields):
    return [tuple(row[field] for field in fields) for row in view.rows.table.rows]


def pick(auditor, name, text):
    choice = auditor.find(QComboBox, name)
    choice.setCurrentText(text)
    choice.activated.emit(choice.currentIndex())
    auditor.settle()


def test_a_list_shows_what_its_names_became_and_leads_to_the_clips(auditor, project):
    auditor.open(project)
    names = tab(auditor, "Names")
    assert not names.table.isVisible()
    names.add_list(project.with_name("yoruba.txt"))
    auditor.press("Add")
    auditor.settle()
    assert cells(names.table, "name", "became", "times") == [("Tola", "toller", 2), ("Tola", "✓ right", 2)]
    assert "listed_name" in auditor.session.overview.axes
    auditor.qtbot.keyClicks(auditor.find(QLineEdit, "Search the names"), "toll")
    auditor.settle()
    assert len(names.table.rows.table.rows) == 1

    names.table.selectRow(0)
    auditor.qtbot.keyClick(names.table, Qt.Key.Key_Return)
    listen = auditor.go(auditor.window.view.current)
    assert (listen.clips.current["system"], listen.clips.rows.rowCount()) == ("before", 2)


def test_tagging_runs_as_a_job(auditor, project):
    auditor.open(project)
    names = tab(auditor, "Names")
    auditor.press("Tag with a model")
    auditor.press("Start")
    auditor.settle()
    pick(auditor, "Names to show", "Place")
    assert set(cells(names.table, "name", "became")) == {("London", "✓ right")}


def test_two_systems_kinds_stand_side_by_side(auditor, project):
    auditor.open(project)
    kinds = tab(auditor, "Error kinds")
    pick(auditor, "First system", "before")
    pick(auditor, "Beside", "after")
    assert ("word split", 2 / 12, 0) in cells(kinds.figures.cards[1].table, "kind", "rate_a", "rate_b")
    pick(auditor, "For", "hausa")
    pick(auditor, "Kind of error", "Near spelling")
    assert cells(kinds.table, "said", "became", "system") == [("came", "game", "after")]


def test_templates_are_vetted_by_keyboard_and_filled(auditor, project):
    with Project.open(project) as opened:
        opened.add_list(project.with_name("yoruba.txt"))
    auditor.open(project)
    prompts = tab(auditor, "Prompts")
    auditor.until(auditor.window.isActiveWindow)
    prompts.templates.setFocus()
    auditor.key(Qt.Key.Key_R)
    auditor.settle()
    auditor.key(Qt.Key.Key_E)
    words = auditor.find(QPlainTextEdit, "Template")
    words.setPlainText("Hello {name}.")
    assert not auditor.find(QPushButton, "Accept").isEnabled()
    words.setPlainText("Hello {person}.")
    auditor.press("Accept")
    auditor.settle()
    assert cells(prompts.templates, "status") == [("✕ Rejected",), ("✓ Accepted",)]
    auditor.press("Fill")
    auditor.settle()
    prompts.save(project.with_name("prompts.csv"))
    with project.with_name("prompts.csv").open(encoding="utf-8-sig") as file:
        assert {row["prompt"] for row in csv.DictReader(file)} == {"Hello Tola.", "Hello Femi."}


def test_each_tab_fills_its_place_on_first_sight(auditor, stressed):
    auditor.open(stressed)
    for title in ("Names", "Error kinds", "Prompts", "Record", "Try a fix", "Before and after"):
        page = auditor.tab("Fixes", title)
        assert page.geometry() == page.parentWidget().contentsRect(), title
