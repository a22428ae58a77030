"""The transcripts that the auditor chose to quote."""

from audit_app.audit.study import Study
from audit_app.audit.table import Row, Table
from audit_app.store import transcripts


def pins(study: Study) -> Table:
    systems = {system.id: system.name for system in study.systems}
    conditions = {condition.id: condition.name for condition in study.conditions}
    rows = []
    with study.database.reading() as connection:
        for (key, clip_id), caption in study.overlay.pins.items():
            at = study.clips.position(clip_id)
            for text in transcripts.texts_of(connection, key, [clip_id]).values():
                row: Row = {"id": study.clips.names[at], "dataset": study.clips.dataset_name(at)}
                row |= {"system": systems[key.system_id], "condition": conditions[key.condition_id]}
                rows.append(row | {"caption": caption, "reference": study.reference(at), "transcript": text})
    return Table.of("caption reference transcript system condition id dataset", rows)
