"""The review queue: listen, label, and the next clip is ready."""

import getpass
from functools import partial
from typing import Any

from PySide6.QtCore import QSettings

from audit_app.audit.naming import listed
from audit_app.audit.review_terms import HARMS, INVENTION, LABELS, QUEUE_LENGTH, REFERENCE, SAMPLE
from audit_app.audit.table import Row, Table
from audit_app.gui.asking import AskingScreen
from audit_app.gui.controls import (
    Choice,
    button,
    card,
    column,
    entry,
    label,
    named,
    panel,
    row,
    shortcut,
    tick_box,
)
from audit_app.gui.keys import keeping_space
from audit_app.gui.listen.clip_list import ClipList, Entry
from audit_app.gui.listen.clip_panel import ClipPanel
from audit_app.gui.listen.screen import LIST_WIDTH, wanted_of
from audit_app.gui.screen import Lack
from audit_app.gui.session import LISTS, Session
from audit_app.text.invention.suspects import SIGNALS

_EMPTY = Lack(
    "No reference is suspect",
    "A reference is suspect when independent systems agree with each other against it.",
)


class ReviewQueue(AskingScreen):
    lane = LISTS

    def __init__(self, session: Session, references: bool) -> None:
        super().__init__(session)
        self._kinds = (REFERENCE,) if references else (INVENTION, SAMPLE)
        self._rows: list[Row] = []
        self._arranging, self._saving = False, 0
        self.clips, self.panel = ClipList("Review queue", self._describe), ClipPanel(session)
        self._count, self._reasons = label("", "muted"), label("", wrap=True)
        self.reviewer = entry(
            "Reviewer", "Your name", "Each label carries its reviewer. Another name starts afresh."
        )
        self.reviewer.setText(str(QSettings().value("reviewer", getpass.getuser())))
        self.reviewer.editingFinished.connect(self._change_reviewer)
        self.blind = keeping_space(
            tick_box("Blind", "Hide the system, the speaker and the flags while you judge.")
        )
        self.blind.toggled.connect(self._change_blindness)
        self.harm = Choice(
            "Harm",
            {"": "No harm tag"} | {harm: harm.capitalize() for harm in HARMS},
            explanation="Saved with the label.",
        )
        self.harm.setFixedWidth(150)
        self.note = entry("Note", "Note (N), saved with the label")
        self.note.returnPressed.connect(self.clips.setFocus)
        self._buttons = {}
        for key, name in enumerate(LABELS, 1):
            self._buttons[name] = button(f"{key}  {name.capitalize()}", partial(self._label, name))
            self._buttons[name].setCheckable(True)
            shortcut(self, str(key), partial(self._label, name))
        shortcut(self, "N", self.note.setFocus)
        side = panel(
            column(
                column(
                    row(label("Reviewer", "muted"), self.reviewer, self.blind), self._count, margin=8, gap=4
                ),
                self.clips,
                gap=0,
                margin=2,
            ),
            "card",
        )
        side.setFixedWidth(LIST_WIDTH)
        judging = card(
            self._reasons, row(*self._buttons.values(), gap=6), row(self.note, self.harm, gap=6), margin=10
        )
        main = column(self.panel, judging)
        main.setStretch(0, 1)
        layout = row(side, main, gap=12)
        layout.setStretch(1, 1)
        self.set_content(layout)
        self.clips.selectionModel().currentChanged.connect(
            lambda: None if self._arranging else self._open(play=True)
        )
        self.panel.shown.connect(self._explain)
        session.undone.connect(self._return_to)

    def question(self) -> tuple[Any, ...]:
        return "audit.review:suspects", self.session.selection, self.reviewer.text().strip(), QUEUE_LENGTH

    def show_answer(self, table: Table) -> None:
        if self._saving:  # this list lacks the newest labels, and another is on its way
            return
        first_time, place = not self._rows, self.clips.place
        self._rows = [each for each in table.rows if each["kind"] in self._kinds]
        if not self._rows:
            return self.show_lack(
                _EMPTY
                if REFERENCE in self._kinds
                else Lack("Nothing to review", "Select other systems or data.")
            )
        same = (at for at, each in enumerate(self._rows) if wanted_of(each) == self.panel.wanted)
        scrolled, self._arranging = self.clips.verticalScrollBar().value(), True
        self.clips.rows.reset(len(self._rows), self._rows)
        self.clips.verticalScrollBar().setValue(scrolled)
        self.clips.go_to(self._unlabelled(0) if first_time else next(same, place))
        self._arranging = False
        self._open(play=False)
        if first_time:
            self.clips.setFocus()

    def _return_to(self, edit: Row) -> None:
        """The key after an undo is meant for the clip whose label was taken back."""
        if edit["kind"] == "review" and self.isVisible():
            same = (at for at, each in enumerate(self._rows) if wanted_of(each) == wanted_of(edit))
            self.clips.go_to(next(same, self.clips.place))

    def _unlabelled(self, start: int) -> int:
        places = [*range(start, len(self._rows)), *range(start)]
        return next((at for at in places if not self._rows[at]["label"]), max(start - 1, 0))

    def _open(self, play: bool) -> None:
        if (current := self.clips.current) is None:
            return
        if wanted_of(current) != self.panel.wanted:
            self.harm.select(current["harm"] or "")
            self.note.setText(current["note"] or "")
        self.panel.open(wanted_of(current), play)
        self._explain()

    def _label(self, name: str) -> None:
        current = self.clips.current
        # A key pressed before the transcript is on screen would label something unheard.
        if current is None or wanted_of(current) != self.panel.showing:
            return self._explain()
        before = dict(current)
        current |= {"label": name, "harm": self.harm.value, "note": self.note.text()}

        def finished(error: object) -> None:
            self._saving -= 1
            if isinstance(error, str):
                current.update(before)
                self.session.said.emit(error, True)

        self._saving += 1
        which = current["id"], current["system"], current["condition"]
        self.session.edit(
            "review",
            *(*which, name, self.reviewer.text(), current["harm"], current["note"]),
            sampled=current["kind"] == SAMPLE,
            dataset=current["dataset"],
            then=finished,
            failed=finished,
        )
        if name == "reference wrong":
            self.panel.correct()
        else:
            self.clips.go_to(self._unlabelled(self.clips.place + 1))
        self.clips.setFocus()
        self._explain()

    def _explain(self) -> None:
        current, hearing, names = self.clips.current, self.panel.hearing, self.session.overview.systems
        self._count.setText(
            f"{sum(bool(each['label']) for each in self._rows):,} of {len(self._rows):,} labelled"
        )
        self.clips.viewport().update()
        if current is None:
            return
        for name, choice in self._buttons.items():
            choice.setChecked(name == current["label"])
        if self.blind.isChecked():
            reasons = "Listen, then say what happened."
        elif current["kind"] == REFERENCE:
            agreeing = listed([names.get(name, name) for name in hearing.agreeing]) if hearing else ""
            reasons = (
                f"{agreeing} agree with each other and not with the reference."
                if agreeing
                else "The reference is no longer suspect."
            )
        elif current["kind"] == SAMPLE:
            reasons = "Not flagged. It was drawn at random, so that what the flags miss can be estimated."
        else:
            fired = current["signals"].split(",")
            more = (
                f" Also: {listed([signal.replace('-', ' ') for signal in fired[2:]], 8)}."
                if fired[2:]
                else ""
            )
            reasons = " ".join(SIGNALS[signal] for signal in fired[:2]) + more
        self._reasons.setText(reasons)
        sentences = [SIGNALS[signal] for signal in current["signals"].split(",") if signal]
        against = "\n".join(
            [*sentences, f"Judged against: {current['judged_against'] or 'the reference alone'}."]
        )
        named(self._reasons, "Why it is here", "" if self.blind.isChecked() else against)

    def _change_reviewer(self) -> None:
        if self.reviewer.isModified():
            self.reviewer.setModified(False)
            QSettings().setValue("reviewer", self.reviewer.text().strip())
            self._rows = []
            self.refresh()

    def _change_blindness(self, blind: bool) -> None:
        self.panel.blind = blind
        self._open(play=False)

    def _describe(self, row: Row) -> Entry:
        names, blind = self.session.overview.systems, self.blind.isChecked()
        why = {SAMPLE: "random sample", REFERENCE: "suspect reference"}.get(
            row["kind"], row["signals"].replace(",", ", ")
        )
        of_system = not blind and row["kind"] != REFERENCE
        parts = [
            row["label"] and f"✓ {row['label']}",
            of_system and names.get(row["system"]),
            row["condition"],
            not blind and why,
        ]
        text = row["reference" if row["kind"] == REFERENCE else "hypothesis"] or "(nothing)"
        colour = self.session.overview.colour_of(row["system"]) if of_system else None
        return Entry(text, " · ".join(part for part in parts if part), colour, bool(row["label"]))
