from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton

from audit_app import Project


def test_one_key_labels_the_next_clip_plays_and_undo_takes_it_back(auditor, loudspeaker, stressed):
    auditor.open(stressed)
    queue = auditor.go("Review").suspects
    first = dict(queue.clips.current)
    assert "loop" in first["signals"]
    queue.harm.select("false facts")
    auditor.key(Qt.Key.Key_N)
    auditor.qtbot.keyClicks(queue.note, "said 1 thing")
    auditor.key(Qt.Key.Key_Return)
    auditor.key(Qt.Key.Key_1)
    auditor.until(lambda: loudspeaker.streams)
    auditor.settle()
    assert queue.clips.place == 1
    assert queue.note.text() == ""
    with Project.open(stressed) as project:
        labelled = project.suspects().dropna(subset="label")
        saved = labelled[["id", "condition", "label", "harm", "note"]].to_numpy().tolist()
        assert saved == [[first["id"], first["condition"], "hallucination", "false facts", "said 1 thing"]]
        auditor.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
        auditor.settle()
        assert project.suspects().label.isna().all()
    assert queue.clips.rows.row(0)["label"] is None
    assert (queue.clips.place, queue.panel.hearing.id) == (0, first["id"])
    assert auditor.window.view.jobs.message.text().startswith("Undid the label: hallucination")
    auditor.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    auditor.settle()
    assert queue.clips.rows.row(0)["label"] == "hallucination"


def test_a_corrected_reference_rescores_every_system_and_shows_in_the_ledger(auditor, loudspeaker, stressed):
    auditor.open(stressed)
    queue = auditor.go("Review").suspects
    clip = queue.clips.current["id"]
    auditor.key(Qt.Key.Key_3)
    auditor.find(QPlainTextEdit, "What was said").setPlainText("only three words")
    auditor.press("Save")
    auditor.settle()
    with Project.open(stressed) as project:
        clips = project.clips()
        assert set(clips[clips.id == clip].units) == {3}
        assert set(project.ledger().query("axis.isna()").corrected) == {1}


def test_blind_mode_hides_the_system_the_group_and_the_flags(auditor, loudspeaker, stressed):
    auditor.open(stressed)
    queue = auditor.go("Review").suspects

    def in_sight():
        labels = [each.text() + each.toolTip() for each in queue.findChildren(QLabel) if each.isVisible()]
        names = [heading.name for heading in queue.panel.rows._headings]
        return " ".join([*labels, *names, queue.clips.rows.describe(queue.clips.current).detail])

    telling = "alpha", "accent:", "speaker s", "loop"
    assert all(word in in_sight() for word in telling)
    queue.blind.setChecked(True)
    auditor.settle()
    assert not any(word in in_sight() for word in telling)


def test_space_and_enter_press_what_was_tabbed_to_but_space_plays_after_a_click(
    auditor, loudspeaker, stressed
):
    auditor.open(stressed)
    queue = auditor.go("Review").suspects
    loop = auditor.find(QPushButton, "Loop")
    for control, key in ((queue.blind, Qt.Key.Key_Space), (loop, Qt.Key.Key_Return)):
        control.setFocus(Qt.FocusReason.TabFocusReason)
        auditor.key(key)
        assert control.isChecked()
    auditor.key(Qt.Key.Key_Space)
    assert not loop.isChecked()
    assert not loudspeaker.streams
    queue.blind.setFocus(Qt.FocusReason.MouseFocusReason)
    auditor.key(Qt.Key.Key_Space)
    auditor.until(lambda: loudspeaker.streams)
    assert queue.blind.isChecked()


def test_a_key_labels_nothing_until_the_transcript_is_on_screen(auditor, loudspeaker, stressed):
    auditor.open(stressed)
    queue = auditor.go("Review").suspects
    auditor.key(Qt.Key.Key_1)
    queue._label("mishearing")  # before the event loop has turned
    auditor.settle()
    with Project.open(stressed) as project:
        assert project.suspects().label.dropna().tolist() == ["hallucination"]
