"""The whole list, worst first."""

from collections.abc import Sequence

from audit_app.audit.editing import main_axes
from audit_app.audit.findings import of_groups, of_invention, of_systems
from audit_app.audit.findings.finding import STATUSES, Finding, Findings
from audit_app.audit.findings.questions import Question, ask, single_axes
from audit_app.audit.findings.unsettled import unsettled_findings
from audit_app.audit.naming import counted, listed
from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.table import Table
from audit_app.audit.view import View, axes_for, results_of, views_of
from audit_app.stats.discovery import MAX_AXES

FIELDS = "status kind sentence details systems condition axis group ratio p"
_KINDS = (
    "gap",
    "subgroup",
    "loss",
    "amplification",
    "suspected",
    "degradation",
    "systems",
    "parity",
    "hallucinations",
    "loops",
    "probe",
)
_UNITS = {"word": "words", "char": "characters"}


def findings_of(study: Study, selection: Selection, by: Sequence[str] = ()) -> Findings:
    return study.cache.result(
        ("findings", study.state, selection, *by, None, *main_axes(study)),
        lambda: _list(study, selection, by),
    )


def findings(study: Study, selection: Selection, by: Sequence[str] = ()) -> Table:
    found = findings_of(study, selection, by)
    rows = [
        vars(each) | {"details": " ".join(each.details), "systems": ", ".join(each.systems)}
        for each in found.entries
    ]
    return Table.of(FIELDS, rows, [*filter(None, [found.verdict, *found.notes, found.method])])


def _of_view(view: View, questions: Sequence[Question]) -> list[Finding]:
    shown = [question for question in questions if question.shown]
    return [
        *of_groups.gap_findings(shown),
        *of_groups.subgroup_findings(shown),
        *of_groups.share_findings(shown),
        *of_systems.amplification_findings(questions),
        *of_systems.degradation_findings(questions),
        *of_systems.ranking_findings(questions),
        *of_invention.invention_findings(view),
        *unsettled_findings(questions),
    ]


def _list(study: Study, selection: Selection, by: Sequence[str]) -> Findings:
    main = main_axes(study)
    axes = axes_for(study, selection, by or [*main, *study.axes.labels])
    views = views_of(study, selection)
    questions = ask(views, axes, main)
    entries = list(of_invention.probe_findings(views[0]))
    for view in views:
        own = _of_view(view, [question for question in questions if question.scored.view.unit == view.unit])
        for finding in own if len(views) > 1 else ():
            finding.details.append(f"This covers only the clips that are counted in {_UNITS[view.unit]}.")
        entries += own
    order = {kind: place for place, kind in enumerate(_KINDS)}
    entries.sort(
        key=lambda each: (STATUSES.index(each.status), order.get(each.kind, len(order)), -each.weight)
    )
    notes = results_of(views)[1]
    tested = [question for question in questions if question.result.evidence]
    if main:
        in_main = sum(question.main for question in tested)
        control = (
            f"The main questions ({listed(main, 8)}; {counted(in_main, 'test')}) are one family, and the "
            f"other {len(tested) - in_main:,} tests are exploratory. In each family, the chance of any "
            "false alarm is held to 5%."
        )
    else:
        control = (
            f"Over all {counted(len(tested), 'test')} behind this list, the chance of any false alarm "
            "is held to 5%."
        )
    method = (
        f"Scored with the {views[0].normalizer} normaliser. Each interval allows for the groups on its axis."
    )
    if len(single_axes(study, axes)) > MAX_AXES:
        notes.append(f"Subgroups were not searched, because there are over {MAX_AXES} axes. Choose fewer.")
    if selection.metric != "errors":
        notes.append(f"Rates count {selection.metric} only.")
    verdict = ""
    if not any(question.kind == "gap" for question in tested):
        verdict = "This data allows no comparison between groups." if study.systems else ""
    elif not any(finding.kind in ("gap", "subgroup") for finding in entries):
        verdict = "No gap between groups is shown. That is not proof that there is none."
    return Findings(entries, verdict, list(dict.fromkeys(notes)), f"{control} {method}" if tested else "")
