"""What else could explain a gap, and what it rests on."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit_app.audit.naming import counted
from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.table import Row, Table
from audit_app.audit.view import Scored, axes_for, results_of, views_of
from audit_app.stats import literature
from audit_app.stats.adjusted import Adjustment, adjust
from audit_app.stats.discovery import MAX_AXES, Subgroup, count_testable, discover
from audit_app.stats.groups import Criteria
from audit_app.stats.rates import MIN_SPEAKERS
from audit_app.stats.sensitivity import fragile_verdicts
from audit_app.text.languages import primary_language

WITHOUT_LOOPS = "without suspected loops"
WITHOUT_SPEAKER = "without one speaker"
_METHOD = " normalizer unit metric"
_LITERATURE = literature.clip_bootstrap, literature.clip_rate_test, literature.oversample, literature.smote


def adjusted(study: Study, selection: Selection, by: Sequence[str] = ()) -> Table:
    fields = (
        "system condition axis group raw_ratio raw_verdict ratio ratio_low ratio_high p verdict adjusted_for "
        "confounded"
    )
    axes, (results, notes) = axes_for(study, selection, by), results_of(views_of(study, selection))
    rows = [row for scored in results for axis in axes for row in adjusted_rows(scored, axis)]
    return Table.of(fields + _METHOD, rows, notes)


def adjusted_rows(scored: Scored, axis: str) -> Iterator[Row]:
    result = adjustment_of(scored, axis)
    for group in result.groups:
        if group.raw.rate.clips:
            raw = {"raw_ratio": group.raw.ratio, "raw_verdict": group.raw.verdict}
            others = {
                "adjusted_for": ", ".join(result.adjusted_for),
                "confounded": ", ".join(group.confounded),
            }
            yield scored.names | vars(group) | {"axis": axis, "group": group.name} | raw | others


def adjustment_of(scored: Scored, axis: str, only: str | None = None) -> Adjustment:
    """Of every group on the axis, or of the one that is named."""
    axes, criteria = scored.view.study.axes, scored.view.criteria(axis)
    own = axes.parts(axis)

    def compute() -> Adjustment:
        labels = {other: scored.grouping(other) for other in axes.labels if other not in own}
        measured = [name for name in ("duration", "snr") if name not in own]
        covariates = {name: axes.measurement(name)[scored.positions] for name in measured}
        judged = {at: each for at, each in enumerate(scored.judged(axis).groups) if only in (None, each.name)}
        return adjust(scored.sample, scored.grouping(axis), labels, covariates, criteria, judged)

    return scored.remembered((adjust, axis, criteria, only), compute)


def sensitivity(study: Study, selection: Selection, by: Sequence[str] = ()) -> Table:
    fields = "system condition axis group rate ratio verdict change speaker rate_then ratio_then verdict_then"
    axes, (results, notes) = axes_for(study, selection, by), results_of(views_of(study, selection))
    rows = [row for scored in results for axis in axes for row in sensitivity_rows(scored, axis)]
    return Table.of(fields + _METHOD, rows, notes if rows else [*notes, "No verdict changes."])


def sensitivity_rows(scored: Scored, axis: str) -> Iterator[Row]:
    """Each verdict that another normaliser or one speaker changes, and each rate that loops change."""
    view, judged = scored.view, scored.judged(axis)
    now = {
        group.name: scored.names
        | {
            "axis": axis,
            "group": group.name,
            "rate": group.rate.rate,
            "ratio": group.ratio,
            "verdict": group.verdict,
        }
        for group in judged.groups
    }
    languages = {view.study.clips.languages[at] for at in scored.positions.tolist()}
    english = all(primary_language(language) == "en" for language in languages)
    normalizers = ["standard", "basic", *(["whisper-english"] if english else [])]
    others = {
        f"with the {name} normaliser": view.changed(normalizer=name)
        for name in normalizers
        if name != view.normalizer
    }
    for change, other in (others | {WITHOUT_LOOPS: view.changed(without_loops=True)}).items():
        after = other.scored(scored.system, scored.condition).judged(axis)
        for before, then in zip(judged.groups, after.groups, strict=True):
            if before.verdict != then.verdict or before.rate.clips != then.rate.clips:
                outcome = {
                    "rate_then": then.rate.rate,
                    "ratio_then": then.ratio,
                    "verdict_then": then.verdict,
                }
                yield now[before.name] | outcome | {"change": change}
    criteria = view.criteria(axis)
    for fragile in scored.remembered(
        (fragile_verdicts, axis, criteria),
        lambda: fragile_verdicts(scored.sample, scored.grouping(axis), criteria, judged),
    ):
        clip = scored.positions[np.argmax(scored.sample.speakers == fragile.speaker)]
        outcome = {"ratio_then": fragile.ratio_without, "verdict_then": fragile.verdict_without}
        yield (
            now[fragile.group]
            | outcome
            | {"change": WITHOUT_SPEAKER, "speaker": view.study.clips.speaker_names[clip]}
        )


def subgroups(study: Study, selection: Selection, by: Sequence[str] = ()) -> Table:
    fields = "system condition axis group clips speakers rate low high others_rate ratio p searched"
    axes, (results, notes) = axes_for(study, selection, by), results_of(views_of(study, selection))
    rows = [row for scored in results for row in subgroup_rows(scored, axes)]
    notes += [_why_no_subgroup(scored, axes) for scored in results if not subgroups_of(scored, axes)]
    return Table.of(fields + _METHOD, rows, notes)


def _why_no_subgroup(scored: Scored, axes: Sequence[str]) -> str:
    view, floor = scored.view, scored.view.selection.min_clips
    if count_testable(scored.sample, {axis: scored.grouping(axis) for axis in axes}, floor):
        cause = "No subgroup that could be tested has a higher rate than the rest."
    else:
        need = f"{MIN_SPEAKERS} speakers" + f" and {counted(floor, 'clip')}" * bool(floor)
        cause = f"No subgroup is large enough to test: it and the other labelled clips each need {need}."
    return f"{view.study.short[scored.system.name]} ({scored.condition.name}): {cause}"


def subgroup_rows(scored: Scored, axes: Sequence[str]) -> Iterator[Row]:
    for found in subgroups_of(scored, axes):
        names, groups = zip(*found.labels, strict=True)
        yield (
            scored.names
            | vars(found.rate)
            | {"axis": "+".join(names), "group": " + ".join(groups), "others_rate": found.others.rate}
            | {"ratio": found.ratio, "p": found.p, "searched": found.searched}
            | ({} if scored.people() is not None else {"speakers": None})
        )


def subgroups_of(scored: Scored, axes: Sequence[str]) -> list[Subgroup]:
    criteria = Criteria(min_clips=scored.view.selection.min_clips)
    return scored.remembered(
        (discover, tuple(axes), criteria),
        lambda: discover(scored.sample, {axis: scored.grouping(axis) for axis in axes}, criteria),
    )


def searchable(axes: Sequence[str]) -> bool:
    return 2 <= len(axes) <= MAX_AXES


def literature_methods(study: Study, selection: Selection, by: Sequence[str] = ()) -> Table:
    fields = "system condition axis group method clips rate low high ratio ratio_low ratio_high p"
    axes, (results, notes) = axes_for(study, selection, by), results_of(views_of(study, selection))
    rows = [row for scored in results for axis in axes for row in literature_rows(scored, axis)]
    caveats = [f"{method}: {caveat}" for method, caveat in literature.CAVEATS.items()]
    return Table.of(fields + _METHOD, rows, [*notes, "Only the speaker-level rows feed a verdict.", *caveats])


def literature_rows(scored: Scored, axis: str) -> Iterator[Row]:
    """Each group by our method, unbalanced, and then by each published one."""
    estimates = zip(*(scored.figure(method, axis) for method in _LITERATURE), strict=True)
    for ours, theirs in zip(scored.judged(axis).groups, estimates, strict=True):
        if ours.rate.clips:
            names = scored.names | {"axis": axis, "group": ours.name}
            yield names | vars(ours) | vars(ours.rate) | {"method": "speaker-level"}
            yield from (names | vars(estimate) for estimate in theirs)
