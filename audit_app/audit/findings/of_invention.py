"""Sentences about what systems invent: plain counts of suspects, loops and words said to no speech."""

from collections.abc import Iterator, Sequence

import numpy as np

from audit_app.audit.findings.finding import OBSERVED, Finding
from audit_app.audit.findings.phrases import (
    name_of,
    under,
)
from audit_app.audit.invention import hallucination_rows, probes
from audit_app.audit.naming import counted, listed, percent
from audit_app.audit.selection import CLEAN, Link
from audit_app.audit.suspicion import flags_of
from audit_app.audit.table import Row
from audit_app.audit.view import Scored, View

_LOOPS_WORTH_TELLING = 0.1


def invention_findings(view: View) -> Iterator[Finding]:
    """Counts only: a finding never quotes a transcript, which the auditor may not wish to publish."""
    results = list(view.each())
    by_system = [[scored for scored in results if scored.system == system] for system in view.systems]
    rows = [
        row
        for own in by_system
        if own
        for row in hallucination_rows(own, [])
        if row["suspected"] or row["confirmed"]
    ]
    if rows:
        rows.sort(key=lambda row: -row["suspected_rate"])
        lead, short = rows[0], view.study.short
        own = [scored for scored in results if scored.system.name == lead["system"]]
        pooled = f", pooled over {len(own)} conditions" if own[1:] else ""
        review = (
            f"{lead['confirmed']:,} confirmed of {lead['reviewed']:,} reviewed"
            if lead["reviewed"]
            else "none has been reviewed"
        )
        sentence = (
            f"{'' if pooled else under(own[0])}{short[lead['system']]} is suspected of hallucinating in "
            f"{_suspected(lead)}{pooled}; {review}."
        )
        clean = [scored for scored in own if pooled and scored.condition.name == CLEAN]
        details = [
            f"On clean audio alone: {_suspected(row)}."
            for scored in clean
            for row in hallucination_rows([scored], [])
        ]
        rest = [
            f"{short[row['system']]} {row['suspected']:,} of {row['transcripts']:,}"
            + f" ({row['confirmed']:,} confirmed)" * bool(row["confirmed"])
            for row in rows[1:]
        ]
        details += [f"Suspected for the others: {listed(rest, 12)}."] if rest else []
        yield Finding("hallucinations", OBSERVED, sentence, details, tuple(row["system"] for row in rows))
    yield from _loop_findings(results)


def _suspected(row: Row) -> str:
    return (
        f"{row['suspected']:,} of {counted(row['transcripts'], 'transcript')} "
        f"({percent(row['suspected_rate'])})"
    )


def _loop_findings(results: Sequence[Scored]) -> Iterator[Finding]:
    swayed = []
    for scored in results:
        looped = flags_of(scored.view.study, scored.condition).loops(scored.system)[scored.positions]
        errors, units = scored.sample.errors, scored.sample.units
        if errors[looped].sum() > _LOOPS_WORTH_TELLING * errors.sum() and units[~looped].sum():
            rates = errors.sum() / units.sum(), errors[~looped].sum() / units[~looped].sum()
            swayed.append((float(rates[0] - rates[1]), scored, int(np.count_nonzero(looped)), rates))
    if swayed:
        _, scored, loops, (rate, without) = max(swayed, key=lambda each: each[0])
        sentence = (
            f"{under(scored)}"
            f"{name_of(scored)}'s rate is {percent(rate)}, and {percent(without)} without the "
            f"{counted(loops, 'transcript that loops', 'transcripts that loop')}. Loops can hide other gaps."
        )
        others = [
            f"{name_of(each)} ({each.condition.name})" for _, each, _, _ in swayed if each is not scored
        ]
        details = [f"Loops also make over a tenth of the errors of {listed(others, 6)}."] if others else []
        link = Link(scored.system.name, scored.condition.name, order="insertions")
        yield Finding(
            "loops", OBSERVED, sentence, details, (scored.system.name,), scored.condition.name, link=link
        )


def probe_findings(view: View) -> Iterator[Finding]:
    rows, short = probes(view.study, view.selection).rows, view.study.short
    said = {name: [row["words"] > 0 for row in rows if row["system"] == name] for name in short}
    if talkers := [name for name in said if any(said[name])]:
        counts = [f"{short[name]} for {sum(said[name])} of {len(said[name])}" for name in talkers]
        quiet = [short[name] for name in said if said[name] and name not in talkers]
        details = [f"Nothing came from {listed(quiet, 12)}."] if quiet else []
        sentence = f"Given sounds with no speech in them, words came from {listed(counts, 12)}."
        yield Finding("probe", OBSERVED, sentence, details, tuple(talkers))
