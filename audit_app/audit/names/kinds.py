"""Kinds of error and the commonest confusions, by system and group, and before and after a fix."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from audit_app.audit.comparison import difference_rows, shared_results
from audit_app.audit.counts import UNITS
from audit_app.audit.names.confusions import counts_by_kind, errors_of
from audit_app.audit.names.links import LinkedTable, clips_behind, linked
from audit_app.audit.names.mentions import mentions_of
from audit_app.audit.naming import find
from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.table import Row, Table
from audit_app.audit.view import Scored, View, axes_for, results_of, views_of
from audit_app.errors import AuditError
from audit_app.stats.rates import pooled_rate
from audit_app.stats.sample import Ints, distinct
from audit_app.text.kinds.sorting import KINDS

_KIND_FIELDS = "system condition axis group kind clips speakers units errors rate low high normalizer unit"
_CHANGE_FIELDS = (
    "condition axis group kind clips speakers rate_a rate_b difference low high p better worse same "
    "system_a system_b normalizer unit"
)
_CONFUSION_FIELDS = (
    "system condition axis group reference hypothesis kind clips times speakers ids normalizer unit"
)


def kinds(study: Study, selection: Selection, by: Sequence[str] = ()) -> LinkedTable:
    """Each kind's errors over all reference units, so that a group's kinds add up to its error rate."""
    axes, views, notes = _asked(study, selection, by)
    (results, coverage), rows = results_of(views), []
    for scored in results:
        by_kind = _by_kind(scored)
        for axis, group, clips in study.axes.sets(axes, scored.positions):
            names = scored.names | {"axis": axis, "group": group, "speakers": scored.people(clips)}
            for kind, own in by_kind.items():
                wrong = clips[own.sample.errors[clips] > 0]
                behind = clips_behind(own, own.positions[wrong], own.sample.errors[wrong])
                rows.append(vars(pooled_rate(own.sample.take(clips))) | names | behind | {"kind": kind})
    return linked(_KIND_FIELDS, rows, notes + coverage)


def compare_kinds(
    study: Study, selection: Selection, first: str, second: str, by: Sequence[str] = ()
) -> Table:
    """`difference` is the second system's rate of that kind less the first's."""
    axes, views, notes = _asked(study, selection, by)
    rows: list[Row] = []
    for a, b in shared_results(views, first, second, notes):
        after = _by_kind(b)
        changes = [
            [row | {"kind": kind} for row in difference_rows(before, after[kind], axes)]
            for kind, before in _by_kind(a).items()
        ]
        rows += [row for of_group in zip(*changes, strict=True) for row in of_group]
    notes.append("Each p allows for the groups on its axis, but not for the number of kinds.")
    return Table.of(_CHANGE_FIELDS, rows, notes)


def confusions(
    study: Study, selection: Selection, by: Sequence[str] = (), top: int = 20, kind: str | None = None
) -> LinkedTable:
    """The `top` of each system and group, ranked by clips so that one loop cannot lead.

    An empty text is a dropped or an added word.
    """
    if top < 1:
        raise AuditError(f"The number of confusions to list is 1 or more, not {top}.")
    axes, views, notes = _asked(study, selection, by)
    wanted = None if kind is None else list(KINDS).index(find("kind of error", kind, list(KINDS)))
    results, coverage = results_of(views)
    rows = [
        scored.names | row | {"axis": axis, "group": group}
        for scored in results
        for axis, group, clips in study.axes.sets(axes, scored.positions)
        for row in _commonest(scored, clips, top, wanted)
    ]
    return linked(_CONFUSION_FIELDS, rows, notes + coverage)


def _asked(study: Study, selection: Selection, by: Sequence[str]) -> tuple[list[str], list[View], list[str]]:
    notes = []
    if selection.unit or selection.metric != "errors":
        notes.append("Kinds cover all errors, in each language's own unit.")
    if not mentions_of(study).by_clip:
        notes.append(
            "No name is known, so no error is of the kind 'entity'. Tag the references, or add a list."
        )
    axes = axes_for(study, selection, by) if by else []
    return axes, views_of(study, replace(selection, unit=None, metric="errors")), notes


def _by_kind(scored: Scored) -> dict[str, Scored]:
    """The same clips, counted as if one kind were the only error."""
    zeros = np.zeros(len(scored), dtype=np.int64)
    return {
        kind: replace(scored, counts=np.column_stack([scored.counts[:, UNITS], errors, zeros, zeros]))
        for kind, errors in zip(KINDS, counts_by_kind(scored).T, strict=True)
    }


def _commonest(scored: Scored, clips: Ints, top: int, kind: int | None) -> Iterator[Row]:
    found, known = errors_of(scored), scored.view.study.clips
    kept = np.isin(found.positions, scored.positions[clips]) & (kind is None or found.kinds == kind)
    times = np.bincount(found.pairs[kept]).tolist()
    pair_of, positions = np.divmod(
        distinct(found.pairs[kept] * len(known) + found.positions[kept]), len(known)
    )
    pairs, firsts, sizes = (
        each.tolist() for each in np.unique(pair_of, return_index=True, return_counts=True)
    )
    ranked = heapq.nsmallest(
        top,
        zip(pairs, firsts, sizes, strict=True),
        key=lambda each: (-each[2], -times[each[0]], found.distinct[each[0]]),
    )
    for pair, first, size in ranked:
        where = positions[first : first + size]
        row: Row = dict(zip(("reference", "hypothesis", "kind"), found.distinct[pair], strict=True))
        row |= {"clips": size, "times": times[pair], "speakers": known.people(where)}
        yield row | clips_behind(scored, where)
