"""The forms for what a file alone does not decide. Each hands back the options as the user changed them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from audit_app.corpus.records import ReadOptions
from audit_app.gui.controls import Choice, captioned, column, entry, tick_box
from audit_app.gui.forms import form

Changed = Callable[[ReadOptions], None]
_EMPTY = {
    None: "Decide from the file",
    "silent": "The system said nothing",
    "missing": "Missing: leave them out",
}
_CHANNELS = {None: "Mix all", 0: "First (left)", 1: "Second (right)"}


def choose_parts(parent: QWidget, options: ReadOptions, parts: Sequence[str], changed: Changed) -> None:
    boxes = {part: tick_box(part) for part in parts}

    def accepted() -> None:
        ticked = [part for part, box in boxes.items() if box.isChecked()]
        changed(replace(options, only=(*options.only, *ticked)))

    form(
        parent, "Which to read", "The file holds several.", [column(*boxes.values(), gap=4)], "Read", accepted
    )


def edit_reading(parent: QWidget, options: ReadOptions, changed: Changed) -> None:
    encoding = entry("Encoding", "UTF-8; or such as cp1252")
    passage = entry("One passage that every clip reads")
    empty, channel = Choice("An empty transcript means", _EMPTY), Choice("Audio channel", _CHANNELS)
    encoding.setText(options.encoding or "")
    passage.setText(options.reference_text or "")
    empty.select(options.empty)
    channel.select(options.channel)

    def accepted() -> None:
        typed = replace(
            options, encoding=encoding.text().strip() or None, reference_text=passage.text() or None
        )
        changed(replace(typed, empty=empty.value, channel=channel.value))

    explanation = "These are needed only where the file alone does not decide."
    fields = [captioned(each) for each in (encoding, empty, channel, passage)]
    form(parent, "Reading options", explanation, fields, "Read again", accepted)
