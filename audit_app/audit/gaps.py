"""How far apart an axis's groups are, and whether a condition drives them further apart."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby

from audit_app.audit.selection import CLEAN, Selection
from audit_app.audit.study import Study
from audit_app.audit.table import Row, Table
from audit_app.audit.view import Scored, axes_for, on_shared_clips, results_of, views_of
from audit_app.stats.amplification import Amplification, amplify, mean_by_kind
from audit_app.stats.gaps import measure_gap

FIELDS = (
    "system condition axis groups best worst mmr mmr_low mmr_high mmr_by_chance amplification p verdict "
    "best_rate worst_rate absolute relative amplification_low amplification_high amplification_p "
    "amplification_of_kind low_accuracy_parity normalizer unit metric"
)


def gaps(study: Study, selection: Selection, by: Sequence[str] = ()) -> Table:
    axes, rows = axes_for(study, selection, by), []
    results, notes = results_of(views_of(study, selection))
    for _, of_system in groupby(results, lambda scored: (scored.view, scored.system)):
        own = list(of_system)
        rows += [row for axis in axes for row in _system_rows(own, axis)]
    return Table.of(FIELDS, rows, notes)


def gap_row(scored: Scored, axis: str) -> Row:
    judged = scored.judged(axis)
    gap = asdict(scored.figure(measure_gap, axis))
    return scored.names | gap | {"axis": axis, "p": judged.p, "verdict": judged.verdict}


def with_baseline(degraded: Scored) -> tuple[Scored, Scored] | None:
    """The clean and the degraded counts on the clips that both have."""
    study = degraded.view.study
    if degraded.condition.name == CLEAN or not study.has(degraded.system, study.condition(CLEAN)):
        return None
    clean, degraded = on_shared_clips(
        [degraded.view.scored(degraded.system, study.condition(CLEAN)), degraded]
    )
    return (clean, degraded) if len(clean) else None


def amplification_of(scored: Scored, axis: str) -> Amplification | None:
    if (pair := with_baseline(scored)) is None:
        return None
    clean, degraded = pair
    criteria = scored.view.criteria(axis)
    return degraded.remembered(
        (amplify, clean.identity, axis, criteria),
        lambda: amplify(clean.sample, degraded.sample, degraded.grouping(axis), criteria),
    )


def _system_rows(results: Sequence[Scored], axis: str) -> list[Row]:
    amplified = [(scored.condition.recipe.kind, amplification_of(scored, axis)) for scored in results]
    means = mean_by_kind((kind, found) for kind, found in amplified if found)
    rows = [gap_row(scored, axis) for scored in results]
    for row, (kind, found) in zip(rows, amplified, strict=True):
        if found:
            row |= {
                "amplification": found.value,
                "amplification_low": found.low,
                "amplification_high": found.high,
                "amplification_p": found.p,
                "amplification_of_kind": means.get(kind),
                "low_accuracy_parity": found.low_accuracy_parity,
            }
    return rows
