"""The one selection that every screen follows."""

from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QSpinBox

from audit_app.audit.selection import METRICS, Selection
from audit_app.gui.controls import Choice, button, captioned, named, row, tick_box
from audit_app.gui.forms import form
from audit_app.gui.session import Session
from audit_app.gui.several import Several
from audit_app.gui.theme import PAGE
from audit_app.report.glossary import TERMS
from audit_app.text.normalizers import NORMALIZERS

_SCORING = "metric", "unit", "tolerance", "min_clips", "without_loops"


class SelectionBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setProperty("look", "bar")
        self._session, choose = session, session.choose
        self.dataset = Choice(
            "Dataset", (), lambda name: choose(datasets=(name,) if name else ()), TERMS["dataset"]
        )
        self.systems = Several("Systems", "All", lambda names: choose(systems=names), TERMS["system"])
        self.condition = Choice("Condition", (), lambda name: choose(condition=name), TERMS["condition"])
        self.axis = Choice("Axis", (), lambda name: choose(axis=name), TERMS["axis"])
        self.reference = Choice("Compared with", (), self._choose_reference, TERMS["reference"])
        self.normalizer = Choice("Normaliser", (), lambda name: choose(normalizer=name), TERMS["normalizer"])
        self.normalizer.offer(list(NORMALIZERS), NORMALIZERS)
        self._more = button(
            "Scoring…", self._edit_scoring, explanation="Metric, unit, tolerance and other settings."
        )
        layout = row(gap=10)
        for control in (
            self.dataset,
            self.systems,
            self.condition,
            self.axis,
            self.reference,
            self.normalizer,
        ):
            control.setMinimumWidth(100)
            layout.addLayout(captioned(control), 1)
        layout.addLayout(captioned(self._more, " "))
        layout.setContentsMargins(PAGE, 6, PAGE, 10)
        self.setLayout(layout)
        session.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        session, overview, selection = self._session, self._session.overview, self._session.selection
        self.setEnabled(bool(overview.clips))
        self.dataset.offer({None: "All"} | {name: name for name in overview.datasets})
        self.dataset.select(selection.datasets[0] if selection.datasets else None)
        self.systems.offer({name: overview.systems[name] for name in overview.scored}, selection.systems)
        self.condition.offer(list(overview.conditions) or [session.condition], overview.conditions)
        self.condition.select(session.condition)
        self.axis.offer({name: name for name in overview.axes} | ({} if session.axis else {None: "None"}))
        self.axis.select(session.axis)
        groups = {f"{session.axis}={group}": group for group in overview.axes.get(session.axis or "", ())}
        self.reference.offer({None: "The rest"} | groups)
        self.reference.select(next((name for name in selection.references if name in groups), None))
        self.normalizer.select(selection.normalizer)
        usual = all(getattr(selection, name) == getattr(Selection, name) for name in _SCORING)
        self._more.setText("Scoring…" if usual else "Scoring: changed…")

    def _choose_reference(self, reference: str | None) -> None:
        others = [
            name
            for name in self._session.selection.references
            if not name.startswith(f"{self._session.axis}=")
        ]
        self._session.choose(references=(*others, reference) if reference else tuple(others))

    def _edit_scoring(self) -> None:
        selection = self._session.selection
        metric = Choice("Metric", METRICS, explanation=TERMS["metric"])
        metric.select(selection.metric)
        unit = Choice(
            "Unit", {None: "By language", "word": "Words", "char": "Characters"}, explanation=TERMS["unit"]
        )
        unit.select(selection.unit)
        tolerance = named(
            QDoubleSpinBox(minimum=1, maximum=10, singleStep=0.05), "Tolerance", TERMS["tolerance"]
        )
        tolerance.setValue(selection.tolerance)
        floor = named(QSpinBox(maximum=1_000_000), "Fewest clips in a judged group", TERMS["min_clips"])
        floor.setValue(selection.min_clips)
        loops = tick_box("Leave out suspected loops", TERMS["without_loops"])
        loops.setChecked(selection.without_loops)
        form(
            self,
            "Scoring",
            "These apply to every screen and to the report.",
            [row(captioned(metric), captioned(unit)), row(captioned(tolerance), captioned(floor)), loops],
            "Apply",
            lambda: self._session.choose(
                metric=metric.value,
                unit=unit.value,
                tolerance=tolerance.value(),
                min_clips=floor.value(),
                without_loops=loops.isChecked(),
            ),
        )
