"""The share of names and critical terms that a system gets exactly right, and what the others became."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from audit_app.audit.comparison import difference_rows, shared_results
from audit_app.audit.names.heard import Heard, NameSet, heard_in, name_sets, name_views
from audit_app.audit.names.links import LinkedTable, clips_behind, linked
from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.table import Row, Table
from audit_app.audit.view import Scored, axes_for, results_of
from audit_app.stats.groups import GroupResult
from audit_app.stats.rates import pooled_rate
from audit_app.stats.sample import Ints, Sample

_SHARE_FIELDS = (
    "system condition of axis group clips speakers mentions right rate_right low high "
    "ratio ratio_low ratio_high p verdict compared_with normalizer unit"
)
_CHANGE_FIELDS = (
    "condition of axis group clips speakers rate_right_a rate_right_b difference low high p better worse "
    "same system_a system_b normalizer unit"
)
_BECAME_FIELDS = "system condition of name became right times mentions speakers ids normalizer unit"


def shares(study: Study, selection: Selection, by: Sequence[str] = (), of: str | None = None) -> LinkedTable:
    """A ratio and its verdict compare how often a group's names are missed."""
    axes, (views, notes) = axes_for(study, selection, by) if by else [], name_views(study, selection)
    sets, (results, coverage), rows = name_sets(study, of), results_of(views), []
    notes += coverage
    for scored, names in product(results, sets):
        if len(missed := _missed(scored, names)):
            rows += [scored.names | row | {"of": str(names)} for row in _share_rows(missed, axes)]
    if axes and rows:
        notes.append("A ratio compares how often names are missed, so above 1 is worse.")
    return linked(_SHARE_FIELDS, rows, notes)


def compare_shares(
    study: Study, selection: Selection, first: str, second: str, by: Sequence[str] = (), of: str | None = None
) -> Table:
    """`difference` is the second system's share right less the first's, so above 0 is better."""
    axes, (views, notes) = axes_for(study, selection, by) if by else [], name_views(study, selection)
    rows: list[Row] = []
    for a, b in shared_results(views, first, second, notes):
        for names in name_sets(study, of):
            missed_a, missed_b = _missed(a, names), _missed(b, names)
            both = np.intersect1d(missed_a.positions, missed_b.positions, return_indices=True)
            if len(both[0]):
                changes = difference_rows(missed_a.take(both[1]), missed_b.take(both[2]), axes)
                rows += [_as_right(row) | {"of": str(names)} for row in changes]
    return Table.of(_CHANGE_FIELDS, rows, notes)


def became(study: Study, selection: Selection, of: str | None = None) -> LinkedTable:
    """A row for each name and each way that it was written, the commonest mistakes first."""
    views, notes = name_views(study, selection)
    sets = [names for names in name_sets(study, of) if of or names.group is None]
    results, coverage = results_of(views)
    rows = [row for scored, names in product(results, sets) for row in _became_rows(scored, names)]
    return linked(_BECAME_FIELDS, rows, notes + coverage)


def _missed(scored: Scored, names: NameSet) -> Scored:
    """The clips that have such names, counted as if each name were a word and each miss a substitution."""
    heard = heard_in(scored, names)
    positions, clip = np.unique([each.position for each in heard], return_inverse=True)
    counts = np.zeros((len(positions), 4), dtype=np.int64)
    np.add.at(counts[:, 0], clip, 1)
    np.add.at(counts[:, 1], clip, [not each.right for each in heard])
    return replace(scored, positions=positions.astype(np.int64), counts=counts)


def share_right(missed: Sample) -> Row:
    """The interval is the rarer outcome's: the log scale would make the commoner one's too narrow."""
    mentions, misses = int(missed.units.sum()), int(missed.errors.sum())
    mostly_right = 2 * misses <= mentions
    rarer = pooled_rate(missed if mostly_right else replace(missed, errors=missed.units - missed.errors))
    row: Row = {"clips": len(missed), "mentions": mentions, "right": mentions - misses}
    row["rate_right"] = row["right"] / mentions
    if rarer.low is not None and rarer.high is not None:
        low, high = rarer.low, min(rarer.high, 1.0)
        row |= {"low": 1 - high, "high": 1 - low} if mostly_right else {"low": low, "high": high}
    return row


def _share_rows(missed: Scored, axes: Sequence[str]) -> Iterator[Row]:
    def row_of(clips: Ints) -> Row:
        own = missed.take(clips)
        behind = clips_behind(own, own.positions, own.sample.errors)
        return share_right(own.sample) | behind | {"speakers": own.people()}

    yield row_of(np.arange(len(missed)))
    for axis in axes:
        grouping, reference = missed.grouping(axis), missed.view.criteria(axis).reference
        for clips, result in zip(grouping.members(), missed.judged(axis).groups, strict=True):
            if len(clips):
                names = {"axis": axis, "group": result.name, "compared_with": reference}
                yield row_of(clips) | vars(result) | names | {"verdict": _verdict(result)}
        if len(unlabelled := grouping.unlabelled(len(missed))):
            yield row_of(unlabelled) | {"axis": axis}


def _verdict(result: GroupResult) -> str | None:
    """Where most names are missed, misses are near their ceiling: 6% and 13% right give a ratio of 1.08."""
    at_ceiling = max(result.rate.rate or 0, result.others.rate or 0) > 0.5
    return "inconclusive" if result.verdict == "within-tolerance" and at_ceiling else result.verdict


def _as_right(row: Row) -> Row:
    """A comparison of misses, turned round."""
    turned = {"rate_right_a": 1 - row["rate_a"], "rate_right_b": 1 - row["rate_b"]}
    for field, of_misses in (("difference", "difference"), ("low", "high"), ("high", "low")):
        turned[field] = None if row[of_misses] is None else 0.0 - row[of_misses]
    return row | turned


def _became_rows(scored: Scored, names: NameSet) -> list[Row]:
    clips, rows = scored.view.study.clips, []
    by_name: dict[str, dict[str | None, list[Heard]]] = defaultdict(lambda: defaultdict(list))
    for each in heard_in(scored, names):
        by_name[each.said][None if each.right else each.became].append(each)
    for said, outcomes in by_name.items():
        spelling, mentions = next(iter(outcomes.values()))[0].mention.name, sum(map(len, outcomes.values()))
        for written, heard in outcomes.items():
            positions = np.unique([each.position for each in heard])
            row: Row = {"of": str(names), "name": spelling, "became": said if written is None else written}
            row |= {"right": written is None, "times": len(heard), "mentions": mentions}
            row["speakers"] = clips.people(positions)
            rows.append(scored.names | row | clips_behind(scored, positions))
    return sorted(
        rows, key=lambda row: (row["right"], -row["times"], -row["mentions"], row["name"].casefold())
    )
