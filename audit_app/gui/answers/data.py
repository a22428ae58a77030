"""Previewing an import, and describing the people in a project."""

from datetime import datetime
from pathlib import Path

from audit_app.audit import inventory
from audit_app.audit.editing import edit_log
from audit_app.audit.importing.options import ImportOptions
from audit_app.audit.naming import counted
from audit_app.audit.selection import Selection
from audit_app.audit.study import Study
from audit_app.audit.table import Row, Table
from audit_app.audit.workspace import Workspace
from audit_app.corpus.read import read_corpus, read_speaker_labels, read_transcripts, suggest_merges
from audit_app.corpus.records import ClipRecord, ReadOptions
from audit_app.gui.data.proposal import SPEAKERS, TRANSCRIPTS, Proposal
from audit_app.jobs.progress import Monitor
from audit_app.stats.rates import MIN_SPEAKERS

_ROWS, _PROBLEMS = 30, 100


def proposal(source: Path, kind: str, options: ReadOptions) -> Proposal:
    if kind == TRANSCRIPTS:
        file = read_transcripts(source, options)
        rows = [{"id": id, "transcript": text} for id, text in list(file.texts.items())[:_ROWS]]
        return Proposal(
            counted(len(file.texts), "transcript"),
            file.columns,
            file.problems[:_PROBLEMS],
            _table(rows),
            source.stem,
        )
    if kind == SPEAKERS:
        sheet = read_speaker_labels(source, options)
        rows = [
            {"speaker": who} | {axis: ", ".join(own) for axis, own in labels.items()}
            for who, labels in list(sheet.labels.items())[:_ROWS]
        ]
        return Proposal(
            counted(len(sheet.labels), "speaker"), sheet.columns, sheet.problems[:_PROBLEMS], _table(rows)
        )
    corpus = read_corpus(source, options)
    speakers = {clip.speaker for clip in corpus.clips} - {None}
    audible = next((clip for clip in corpus.clips if clip.audio), None)
    summary = [
        corpus.layout,
        counted(len(corpus.clips), "clip"),
        counted(len(speakers), "speaker") if speakers else "no speakers named",
    ]
    return Proposal(
        summary=" · ".join(summary) if corpus.clips else "",
        columns=corpus.columns,
        problems=corpus.problems[:_PROBLEMS],
        first_rows=_table([_row(clip) for clip in corpus.clips[:_ROWS]]),
        name=corpus.name,
        language=corpus.language,
        lacks_speakers=bool(corpus.clips) and not speakers,
        sound=(audible.audio, audible.start, audible.end, audible.channel) if audible else None,
    )


def import_(workspace: Workspace, source: Path, options: ImportOptions, monitor: Monitor) -> str:
    """The preview has shown the readers' notes already, so only the import's own are repeated."""
    result = workspace.import_(source, options, monitor)
    return "\n".join([result.summary, *(note for note in result.notes if not note.startswith(str(source)))])


def people(
    study: Study, selection: Selection, axis: str
) -> tuple[Table, tuple[float, ...] | None, dict[str, str | None]]:
    """The groups of an axis, the edges of its bins, and the merges that are worth offering."""
    values = study.axes.unbinned(axis) if axis in study.axes.labels else None
    merges = suggest_merges(values.names[group] for group in values.groups.tolist()) if values else {}
    rows = [
        row
        | {
            "note": "Too few speakers to judge"
            * bool(row["group"] and 0 < (row["speakers"] or 0) < MIN_SPEAKERS)
        }
        for row in inventory.people(study, selection, [axis]).rows
    ]
    sizes = (field for field in ("speakers", "clips", "minutes") if any(row[field] for row in rows))
    return Table(("group", *sizes, "note"), rows), study.axes.edges(axis), merges


def edits(study: Study) -> Table:
    """The log, at this computer's clock."""
    log = edit_log(study)
    rows = [
        row | {"made": f"{datetime.fromisoformat(row['made']).astimezone():%Y-%m-%d %H:%M}"}
        for row in log.rows
    ]
    return Table(log.fields, rows)


def _row(clip: ClipRecord) -> Row:
    labels = {axis: ", ".join(groups) for axis, groups in clip.labels.items()}
    return {
        "id": clip.id,
        "reference": clip.reference,
        "speaker": clip.speaker and clip.speaker[:16],
    } | labels


def _table(rows: list[Row]) -> Table:
    fields = tuple(dict.fromkeys(field for row in rows for field, value in row.items() if value is not None))
    return Table(fields, [{field: row.get(field) or "" for field in fields} for row in rows])
