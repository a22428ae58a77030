"""What systems add to the speech: insertions by type, hallucinations by group, and words said to nothing."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import betaincinv

from audit_app.audio.probe import PROBES
from audit_app.audit.counts import UNITS, insertion_counts
from audit_app.audit.review_terms import HALLUCINATION
from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.suspicion import flags_of
from audit_app.audit.table import Row, Table
from audit_app.audit.view import Scored, axes_for, results_of, views_of
from audit_app.stats.rates import ALPHA, pooled_rate
from audit_app.stats.sample import Ints, Sample
from audit_app.store import transcripts
from audit_app.text.invention.insertions import INSERTION_TYPES

_INSERTION_FIELDS = (
    f"system condition axis group units insertions {' '.join(INSERTION_TYPES)} normalizer unit"
)
_HALLUCINATION_FIELDS = (
    "system condition axis group transcripts speakers suspected suspected_rate low high reviewed confirmed "
    "confirmed_rate sampled estimated_rate estimated_low estimated_high"
)


def insertions(study: Study, selection: Selection, by: Sequence[str] = ()) -> Table:
    axes, (results, notes) = axes_for(study, selection, by), results_of(views_of(study, selection))
    rows = [row for scored in results for row in insertion_rows(scored, axes)]
    return Table.of(_INSERTION_FIELDS, rows, notes)


def insertion_rows(scored: Scored, axes: Sequence[str]) -> Iterator[Row]:
    view = scored.view
    counts = insertion_counts(view.study, scored.key, view.normalizer, view.selection.unit)[scored.positions]
    for axis, group, clips in _sets(view.study, scored.positions, axes):
        by_type = dict(zip(INSERTION_TYPES, counts[clips].sum(axis=0).tolist(), strict=True))
        totals = {"units": int(scored.counts[clips, UNITS].sum()), "insertions": sum(by_type.values())}
        yield scored.names | by_type | totals | {"axis": axis, "group": group}


def hallucinations(study: Study, selection: Selection, by: Sequence[str] = ()) -> Table:
    axes, (results, notes) = axes_for(study, selection, by), results_of(views_of(study, selection))
    rows = [row for scored in results for row in hallucination_rows([scored], axes)]
    notes.append(
        "A flag is a suspicion. The confirmed rate counts only what was reviewed, so it is a floor. The "
        "estimate needs every flagged transcript reviewed, and some of the random sample."
    )
    return Table.of(_HALLUCINATION_FIELDS, rows, notes)


def suspected_sample(scored: Scored) -> Sample:
    """One unit per transcript, which counts as an error if it is flagged."""
    flagged = flags_of(scored.view.study, scored.condition).flagged(scored.system)[scored.positions]
    return Sample(flagged.astype(np.int64), np.ones(len(scored), dtype=np.int64), scored.sample.speakers)


def hallucination_rows(results: Sequence[Scored], axes: Sequence[str]) -> Iterator[Row]:
    """One system's transcripts, pooled over the conditions of `results`."""
    study = results[0].view.study
    positions = np.concatenate([scored.positions for scored in results])
    flagged = np.concatenate([suspected_sample(scored).errors for scored in results]) > 0
    reviewed, confirmed, sampled = np.concatenate([_reviews(scored) for scored in results], axis=1)
    sample = Sample(
        flagged.astype(np.int64), np.ones(len(positions), dtype=np.int64), study.clips.speakers[positions]
    )
    names = results[0].names | ({"condition": None} if len(results) > 1 else {})
    for axis, group, clips in _sets(study, positions, axes):
        rate, found = pooled_rate(sample.take(clips)), int(confirmed[clips].sum())
        drawn = clips[sampled[clips] & ~flagged[clips]]
        row = names | {"axis": axis, "group": group, "speakers": study.clips.people(positions[clips])}
        row |= {"transcripts": len(clips), "suspected": rate.errors, "suspected_rate": rate.rate}
        row |= {
            "low": rate.low,
            "high": rate.high and min(rate.high, 1.0),
            "reviewed": int(reviewed[clips].sum()),
        }
        row |= {"confirmed": found, "confirmed_rate": found / len(clips), "sampled": len(drawn)}
        if len(drawn) and reviewed[clips][flagged[clips]].all():
            sure, unflagged = int((confirmed & flagged)[clips].sum()), len(clips) - rate.errors
            shares = _share_with_interval(int(confirmed[drawn].sum()), len(drawn))
            estimates = [max(sure + unflagged * share, found) / len(clips) for share in shares]
            row |= dict(zip(("estimated_rate", "estimated_low", "estimated_high"), estimates, strict=True))
        yield row


def probes(study: Study, selection: Selection) -> Table:
    with study.database.reading() as connection:
        said = transcripts.all_probes(connection)
    names = {system.id: system.name for system in views_of(study, selection)[0].systems}
    rows = [
        {
            "system": names[row.system_id],
            "probe": row.name,
            "sound": PROBES[row.name],
            "language": row.language,
        }
        | {"text": row.text, "words": sum(any(map(str.isalnum, word)) for word in row.text.split())}
        for row in sorted(said, key=lambda row: (row.system_id, row.language, list(PROBES).index(row.name)))
        if row.system_id in names
    ]
    return Table.of("system probe sound language words text", rows)


def _reviews(scored: Scored) -> np.ndarray:
    """Rows that say of each clip whether it was reviewed, confirmed, and drawn at random."""
    study = scored.view.study
    marks = np.zeros((3, len(study.clips)), dtype=bool)
    for (key, clip_id), by_reviewer in study.overlay.reviews.items():
        if key == scored.key:
            reviews = list(by_reviewer.values())
            drawn = any(review.sampled for review in reviews)
            marks[:, study.clips.position(clip_id)] = True, reviews[-1].label == HALLUCINATION, drawn
    return marks[:, scored.positions]


def _share_with_interval(hits: int, trials: int) -> tuple[float, float, float]:
    """Clopper and Pearson's."""
    low = float(betaincinv(hits, trials - hits + 1, ALPHA / 2)) if hits else 0.0
    high = float(betaincinv(hits + 1, trials - hits, 1 - ALPHA / 2)) if hits < trials else 1.0
    return hits / trials, low, high


def _sets(
    study: Study, positions: Ints, axes: Sequence[str]
) -> Iterator[tuple[str | None, str | None, Ints]]:
    """All the clips, then the groups. The unlabelled have no row."""
    return (each for each in study.axes.sets(axes, positions) if each[0] is None or each[1] is not None)
