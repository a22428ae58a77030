"""What the tabs on names, kinds of error, prompts and recording show."""

from dataclasses import replace
from typing import Any

from audit_app.audit.names.heard import name_sets, name_views
from audit_app.audit.names.mentions import mentions_of
from audit_app.audit.names.prompts import prompts, stored_prompts, templates
from audit_app.audit.names.recording import recordings
from audit_app.audit.names.sources import sources_of
from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.table import Table
from audit_app.gui.answers.figures import subject_of
from audit_app.report.figures import kinds, names
from audit_app.report.figures.subject import Subject
from audit_app.text.kinds.sorting import KINDS
from audit_app.text.terms.templates import Prompt


def names_tab(
    study: Study, selection: Selection, axis: str | None, condition: str, of: str | None, containing: str
) -> dict[str, Any]:
    sets = [str(each) for each in name_sets(study)]
    of = of if of in sets else next(iter(sets), None)
    answer = {
        "sets": sets,
        "sources": [source for source, found in sources_of(study).found.items() if found],
        "lists": [each.name for each in mentions_of(study).lists],
    }
    if of is None or not study.newest:
        return answer
    subject, notes = _subject(study, selection, axis, condition)
    if not subject.results:
        return answer
    notes += name_views(study, selection)[1]
    return answer | {"page": (names.share_right(subject, of), names.became(subject, of, containing), notes)}


def kinds_tab(
    study: Study, selection: Selection, axis: str | None, condition: str, group: str | None, kind: str | None
) -> dict[str, Any]:
    """The selection has one system, or two to set side by side. `group` narrows all but the heatmaps."""
    everyone, notes = _subject(study, selection, axis, condition)
    where = ((axis, group),) if axis and group else ()
    narrowed, _ = _subject(study, replace(selection, where=where), axis, condition)
    figures = kinds.by_system(narrowed)
    if len(narrowed.shared) == 2:
        figures += kinds.change(narrowed, *selection.systems)
    if not mentions_of(study).by_clip:
        notes.append("No name is known, so errors in names fall under other kinds. The Names tab finds them.")
    return {
        "kinds": KINDS,
        "page": (figures + kinds.by_group(everyone), kinds.confusions(narrowed, kind), notes),
    }


def prompts_tab(study: Study) -> tuple[Table, Table]:
    return templates(study), prompts(study)


def record_tab(study: Study) -> tuple[list[Prompt], set[tuple[str, str]], dict[str, dict[str, list[str]]]]:
    """The prompts, the dataset and id of each recorded clip, and the labels of each speaker who has any."""
    rows = recordings(study).rows
    recorded = {(row["dataset"], row["id"]) for row in rows}
    clips, speakers = study.clips, {row["speaker"] for row in rows}
    places = {
        speaker: at
        for at, speaker in enumerate(clips.speaker_names)
        if speaker and speaker in speakers and (clips.dataset_name(at), clips.names[at]) in recorded
    }
    return (
        stored_prompts(study),
        recorded,
        {speaker: study.axes.labels_of(at) for speaker, at in places.items()},
    )


def _subject(
    study: Study, selection: Selection, axis: str | None, condition: str
) -> tuple[Subject, list[str]]:
    return subject_of(study, replace(selection, unit=None, metric="errors"), axis, condition)
