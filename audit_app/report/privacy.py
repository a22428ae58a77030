"""What a report must not give away."""

import re
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from audit_app.audit.axes import SPEAKER
from audit_app.audit.cache import Cache
from audit_app.audit.naming import short_names
from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.table import Row
from audit_app.audit.view import View
from audit_app.errors import AuditError
from audit_app.report.cells import kind_of
from audit_app.stats.rates import MIN_SPEAKERS
from audit_app.stats.sample import Ints
from audit_app.text.invention.insertions import INSERTION_TYPES

WITHHELD = "(withheld: it may name a file, a clip or a person)"
_COUNTS = (
    "units",
    "errors",
    "substitutions",
    "deletions",
    "insertions",
    *INSERTION_TYPES,
    "wrong_to_right",
    "right_to_wrong",
    "unchanged",
    "still_wrong",
)
_FOLDERS = re.compile(r"(?:^|(?<=[:=\s]))(?:~|\.{1,2}|[A-Za-z]:)?[\\/](?:[^,@]*[\\/])?")
# A path, an address, a file name, a quotation, or something as long as a key.
_TELLING = re.compile(r"""[\\/@"“”«»„]|(?<!\w)['‘]|\w\.[A-Za-z]\w{1,4}\b|[\w-]{20}""")


class _Small(NamedTuple):
    groups: set[str | None]
    even_with_excluded: set[str | None]
    exposed: bool  # they are too few even when they are taken together


class Discretion:
    """Which groups of a view are too small to be told."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._small = cache(self._find_small)

    def told(self, rows: Iterable[Row]) -> list[Row]:
        return [row for row in rows if not self._is_hidden(row)]

    def blurred(self, rows: Iterable[Row]) -> list[Row]:
        """Exact figures are rounded where subtracting them would give a few people's."""
        return [_rounded(row) if self.exposed(row.get("axis")) else row for row in self.told(rows)]

    def hidden(self, axis: str) -> list[str]:
        return [name for name in self._small(axis).groups if name]

    def exposed(self, axis: str | None) -> bool:
        return bool(axis and self._small(axis).exposed)

    def _is_hidden(self, row: Row) -> bool:
        if not row.get("axis") or "group" not in row:
            return False
        small = self._small(row["axis"])
        if row["group"] is None and small.exposed:
            return True
        # The ledger must show a large group that exclusions have made small.
        if "excluded" in row:
            return row["group"] in small.even_with_excluded
        # A run that is under way may have reached only a few of a large group.
        scored = row.get("speakers") or row.get("clips") or row.get("transcripts") or MIN_SPEAKERS
        return row["group"] in small.groups or scored < MIN_SPEAKERS

    def _find_small(self, axis: str) -> _Small:
        study, positions = self._view.study, np.flatnonzero(self._view.selected)
        grouping = study.axes.grouping(axis).take(positions)
        members = [*grouping.members(), np.setdiff1d(np.arange(len(positions)), grouping.clips)]
        groups = {
            name: positions[own]
            for name, own in zip([*grouping.names, None], members, strict=True)
            if len(own)
        }
        kept = {name: own[study.included[own]] for name, own in groups.items()}
        small = {name: own for name, own in kept.items() if _people(study, own) < MIN_SPEAKERS}
        together = np.unique(np.concatenate([positions[:0], *small.values()]))
        rare = {name for name in small if _people(study, groups[name]) < MIN_SPEAKERS}
        return _Small(set(small), rare, 0 < _people(study, together) < MIN_SPEAKERS)


def _people(study: Study, positions: Ints) -> int:
    """Where speakers are unknown, all that can be counted is clips."""
    return study.clips.people(positions) or len(positions)


def _rounded(row: Row) -> Row:
    """As the documents print them. A p says nothing of the remainder."""
    rounded = {
        field: round(value, 2 if kind_of(field, row) == "ratio" else 3)
        for field, value in row.items()
        if isinstance(value, float) and kind_of(field, row) != "p"
    }
    return row | rounded | dict.fromkeys(row.keys() & _COUNTS)


def refuse_pointing(views: Sequence[View], axes: Sequence[str]) -> None:
    """The report names its own scope, so that must not be a person either."""
    study, selection = views[0].study, views[0].selection
    filters = [study.axes.name(axis) for axis, _ in selection.where]
    if any(SPEAKER in study.axes.parts(axis) for axis in [*axes, *filters]):
        raise AuditError("A report never names speakers. Choose another axis.")
    selected = np.any([view.selected for view in views], axis=0) & study.included
    chosen = [*zip(filters, (group for _, group in selection.where), strict=True)]
    chosen += [(axis, group) for axis in axes if (group := views[0].criteria(axis).reference)]
    for axis, group in chosen:
        if _people(study, np.flatnonzero(selected & study.axes.mask(axis, [group]))) < MIN_SPEAKERS:
            raise AuditError(
                f"Fewer than {MIN_SPEAKERS} of the selected speakers have {axis} '{group}', so a report that "
                "names this group could point at a person. Choose a larger group."
            )


def without_folders(study: Study, selection: Selection) -> tuple[Study, Selection]:
    """A system that is named by a path goes by the last part of it."""
    names = [_FOLDERS.sub("", system.name) for system in study.systems]
    if names == [system.name for system in study.systems]:
        return study, selection
    renamed = {
        system.id: system._replace(name=name if names.count(name) == 1 else f"{name} ({place})")
        for place, (system, name) in enumerate(zip(study.systems, names, strict=True), 1)
    }
    chosen = tuple(renamed[study.system(name).id].name for name in selection.systems)
    # It outlives this report, so that the next preview or export need not judge everything again.
    own = study.cache.result(
        (without_folders, *(each.name for each in renamed.values())),
        lambda: Cache(study.database, study.clips),
    )
    study = copy(study)
    study.systems = list(renamed.values())
    study.short = short_names(system.name for system in study.systems)
    study.cache = own
    return study, replace(selection, systems=chosen)


def without_files(study: Study, text: str) -> str:
    """The description of a condition names the recording of its room."""
    for step in (step for condition in study.conditions for step in condition.recipe.steps):
        if step.folder:
            text = text.replace(f"({step.folder.files[0].path},", "(a recorded room,")
    return text


def screened(texts: Iterable[str], view: View) -> list[str]:
    """Free text, such as the reason for an exclusion, is told whole or not at all."""
    study, discretion = view.study, Discretion(view)
    names = [*study.clips.names, *filter(None, study.clips.speaker_names)]
    names += [name for axis in study.axes.labels for name in discretion.hidden(axis)]
    secret = set(map(_words, names))
    longest = max(map(len, secret), default=0)

    @cache
    def is_telling(text: str) -> bool:
        words = _words(text)
        runs = (words[at : at + size] for at in range(len(words)) for size in range(1, longest + 1))
        return bool(_TELLING.search(text)) or not secret.isdisjoint(runs)

    return [WITHHELD if is_telling(text) else text for text in texts]


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))
