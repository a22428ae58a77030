import os
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QImage, QTextDocument
from PySide6.QtWidgets import QApplication, QMenu, QScrollArea, QToolTip

from audit_app.gui.charts.export import save_picture
from audit_app.gui.charts.view import ChartView
from audit_app.report.charts.palette import DARK, LIGHT
from audit_app.report.charts.rates import RateBar, RateChart, RateGroup
from audit_app.report.charts.regions import RegionMap, RegionValue
from audit_app.report.charts.series import Series
from audit_app.report.charts.speakers import SpeakerLink

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


def rates(count=3):
    labels = ["<b>x</b>", *(f"group {place}" for place in range(1, count))]
    system = Series("whisper", 1)
    groups = [
        RateGroup(
            label, [RateBar(system, 0.3, None, None, "worse", ["ann", "bo"], [0.4, 0.1], link=(label, 1))]
        )
        for label in labels
    ]
    return RateChart("Rates by accent", groups)


@pytest.fixture
def area(qtbot):
    area = QScrollArea(widgetResizable=True)
    area.setWidget(ChartView())
    area.widget().set_chart(rates())
    area.resize(800, 400)
    qtbot.addWidget(area)
    with qtbot.waitActive(area):
        area.show()
        area.activateWindow()
    return area


@pytest.fixture
def view(area):
    return area.widget()


@pytest.fixture
def chosen(view):
    links = []
    view.activated.connect(links.append)
    return links


def middle(hit):
    return QPoint(*map(round, hit.box.centre))


def on_bar(hit):
    return QPoint(round(hit.box.left) + 60, round(hit.box.top) + 10)


def test_a_click_hands_back_the_bar_or_the_speaker(qtbot, view, chosen):
    hit = view.scene.hits[1]
    for at in (on_bar(hit), middle(hit.swarm.hit(1)), QPoint(2, 2)):
        qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=at)
    assert chosen == [("group 1", 1), (("group 1", 1), "ann")]
    assert isinstance(chosen[1], SpeakerLink)


def test_keys_reach_bars_and_speakers(qtbot, view, chosen):
    for key in ("Home", "Down", "Return", "Right", "Return", "End", "Down", "Space"):
        qtbot.keyClick(view, getattr(Qt.Key, f"Key_{key}"))
    assert chosen == [("group 1", 1), SpeakerLink(("group 1", 1), "bo"), ("group 2", 1)]


def test_hover_and_focus_show(qtbot, view):
    view.setFocus()
    plain = view.grab().toImage()
    qtbot.mouseMove(view, on_bar(view.scene.hits[2]))
    qtbot.waitUntil(lambda: view.cursor().shape() == Qt.CursorShape.PointingHandCursor)
    assert view.grab().toImage() != plain
    qtbot.keyClick(view, Qt.Key.Key_Home)
    box = view.scene.hits[0].box
    assert view.grab().toImage().pixelColor(round(box.centre[0]), round(box.top)).name() == LIGHT.accent


def test_a_tooltip_spells_markup_out(view):
    at = on_bar(view.scene.hits[0])
    QApplication.sendEvent(view, QHelpEvent(QEvent.Type.ToolTip, at, view.mapToGlobal(at)))
    document = QTextDocument()
    document.setHtml(QToolTip.text())
    assert document.toPlainText() == "<b>x</b>\nwhisper: 30.0%, worse"


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_a_bar_is_painted_in_its_systems_colour(view, palette):
    view.set_palette(palette)
    image = view.grab().toImage()
    assert image.pixelColor(on_bar(view.scene.hits[0])).name() == palette.series(1)
    assert image.pixelColor(1, 1).name() == palette.surface


def test_height_follows_width_and_no_chart_takes_no_room(qtbot, area, view):
    wide = view.height()
    assert view.accessibleName() == "Rates by accent" and "30.0%" in view.accessibleDescription()
    area.resize(460, 400)
    qtbot.waitUntil(lambda: view.height() > wide)
    view.set_chart(None)
    assert (view.height(), view.accessibleName()) == (0, "")


def test_focus_scrolls_into_sight_under_a_header_that_stays(qtbot, area, view, chosen):
    view.set_chart(rates(84))
    qtbot.waitUntil(lambda: area.verticalScrollBar().maximum() > 0)
    header = area.viewport().grab().toImage().copy(0, 0, 700, round(view.scene.cuts[0].y))
    qtbot.keyClick(view, Qt.Key.Key_Home)
    qtbot.keyClick(view, Qt.Key.Key_End)
    assert view.visibleRegion().contains(middle(view.scene.hits[-1]))
    assert area.viewport().grab().toImage().copy(header.rect()) == header
    qtbot.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(300, area.verticalScrollBar().value() + 20))
    assert chosen == []


def test_a_map_settles_where_a_scroll_bar_comes_and_goes(qtbot, area, view):
    view.set_chart(RegionMap("Map", [RegionValue(code, code, 0.2) for code in ("US", "AU")]))
    for height in range(view.height() - 12, view.height() + 6, 2):
        area.resize(800, height)
        qtbot.wait(10)
        settled = view.scene
        qtbot.wait(10)
        assert view.scene is settled


def test_the_menu_offers_both_pictures(view):
    QApplication.sendEvent(
        view, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(9, 9), QPoint(9, 9))
    )
    menu = view.findChild(QMenu)
    assert [action.text() for action in menu.actions()] == ["Save as SVG…", "Save as PNG…"]
    menu.close()


def test_pictures_are_saved_whole_under_their_title(view, tmp_path):
    for name in ("chart.svg", "chart.png"):
        save_picture(view.scene, LIGHT, tmp_path / name)
        with pytest.raises(OSError, match=name):
            save_picture(view.scene, LIGHT, tmp_path / "missing" / name)
    assert "Rates by accent" in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()
    image = QImage(str(tmp_path / "chart.png"))
    assert image.width() == 2 * view.scene.width and image.height() > 2 * view.scene.height
