"""Rates, ratios and verdicts by group."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.table import Row, Table
from audit_app.audit.view import Scored, axes_for, results_of, views_of
from audit_app.stats.literature import clip_bootstrap
from audit_app.stats.rates import Rate, pooled_rate
from audit_app.stats.sample import Grouping, Ints

FIELDS = (
    "system condition axis group clips speakers units substitutions deletions insertions errors rate low "
    "high ratio ratio_low ratio_high p verdict more_speakers compared_with normalizer unit metric"
)
_BOOTSTRAP_FIELDS = " clip_bootstrap_low clip_bootstrap_high"


def groups(study: Study, selection: Selection, by: Sequence[str] = ()) -> Table:
    axes, rows = axes_for(study, selection, by), []
    results, notes = results_of(views_of(study, selection))
    for scored in results:
        rows.append(overall_row(scored))
        rows += [row for axis in axes for row in group_rows(scored, axis)]
    speakers_unknown = any(scored.people() is None for scored in results)
    return Table.of(FIELDS + _BOOTSTRAP_FIELDS * speakers_unknown, rows, notes)


def overall_row(scored: Scored) -> Row:
    return _row(scored, np.arange(len(scored)), None, None, pooled_rate(scored.sample))


def group_rows(scored: Scored, axis: str) -> Iterator[Row]:
    """The groups that have clips, then the unlabelled clips if there are any."""
    grouping, reference = scored.grouping(axis), scored.view.criteria(axis).reference
    for clips, result in zip(grouping.members(), scored.judged(axis).groups, strict=True):
        if len(clips):
            judgement = ("ratio", "ratio_low", "ratio_high", "p", "verdict")
            row = _row(scored, clips, axis, result.name, result.rate)
            row |= {field: getattr(result, field) for field in judgement} | {"compared_with": reference}
            row["more_speakers"] = result.more_speakers if row["speakers"] is not None else None
            if result.verdict == "too-few":
                row |= {"low": None, "high": None}
            yield row
    if len(clips := grouping.unlabelled(len(scored))):
        yield _row(scored, clips, axis, None, pooled_rate(scored.sample.take(clips)))


def _row(scored: Scored, clips: Ints, axis: str | None, group: str | None, rate: Rate) -> Row:
    _, substitutions, deletions, insertions = scored.counts[clips].sum(axis=0).tolist()
    row = scored.names | vars(rate) | {"axis": axis, "group": group, "speakers": scored.people(clips)}
    row |= {"substitutions": substitutions, "deletions": deletions, "insertions": insertions}
    if row["speakers"] is None:
        everyone = Grouping(("all",), np.arange(len(clips)), np.zeros(len(clips), dtype=np.int64))
        (estimate,) = clip_bootstrap(scored.sample.take(clips), everyone)
        row |= {"clip_bootstrap_low": estimate.low, "clip_bootstrap_high": estimate.high}
    return row
