"""Saves a chart as a picture."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtWidgets import QWidget

from audit_app.gui.charts.painting import to_image
from audit_app.gui.forms import save_as
from audit_app.report.charts.palette import Palette
from audit_app.report.charts.scene import Scene
from audit_app.report.charts.svg import to_svg


def save_picture(scene: Scene, palette: Palette, path: Path) -> None:
    """Writes SVG, or PNG at twice the size, by the path's ending."""
    if path.suffix.lower() == ".svg":
        path.write_text(to_svg(scene.titled(), palette), encoding="utf-8")
    else:
        picture = QBuffer()  # Qt would not say why a file cannot be written
        to_image(scene.titled(), palette).save(picture, "PNG")  # type: ignore[call-overload]
        path.write_bytes(picture.data().data())


def ask_and_save(parent: QWidget, scene: Scene, palette: Palette, ending: str) -> None:
    words = "".join(char if char.isalnum() else " " for char in scene.title.lower()).split()
    name, kinds = f"{'-'.join(words)[:60] or 'chart'}.{ending}", f"{ending.upper()} picture (*.{ending})"
    save_as(parent, "Save the chart", name, kinds, partial(save_picture, scene, palette))
