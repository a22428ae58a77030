"""Tagging the references with a model. It is saved as it goes, and does only what is missing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from audit_app.audit.names.sources import sources_of
from audit_app.audit.naming import counted
from audit_app.audit.study import Study
from audit_app.errors import AuditError
from audit_app.jobs import fix_process
from audit_app.jobs.progress import Monitor
from audit_app.mitigate.orders import UseTagger
from audit_app.store import clips, names
from audit_app.store.names import Tagged
from audit_app.text.terms.spans import has_capitals

_CHARACTERS_AT_ONCE = 16_000  # what is lost if the job is stopped


def tag(study: Study, model: str, monitor: Monitor, datasets: Sequence[str] = ()) -> str:
    """Returns what it did, in words. Once it has finished, its entities are the ones that count."""
    positions = np.flatnonzero(study.in_datasets(datasets)).tolist()
    if not positions:
        raise AuditError("There are no references to tag. Import some clips first.")
    if not model.strip():
        raise AuditError("Name the model that tags the references, such as dslim/bert-base-NER.")
    folder, written = Path(model).expanduser(), sources_of(study).written
    texts = {int(study.clips.ids[at]): written[at] for at in positions}
    with study.database.sole_run(), fix_process.started(model) as tagger:
        monitor.report(f"Loading {model}")
        revision = tagger.ask(UseTagger(str(folder) if folder.is_dir() else model), monitor.check)
        source = f"{folder.resolve().name if folder.is_dir() else model}@{revision[:7]}"
        with study.database.reading() as connection:
            stored = names.entities_of(connection, source)
        missing = defaultdict(list)
        for clip_id, text in texts.items():
            if clip_id not in stored or stored[clip_id].text != text:
                missing[text].append(clip_id)
        done = kept = len(texts) - sum(map(len, missing.values()))
        for batch in _batches(list(missing)):
            monitor.report("Tagging names", done, len(texts))
            answers = zip(batch, tagger.ask(batch, monitor.check), strict=True)
            found = {clip_id: Tagged(text, own) for text, own in answers for clip_id in missing[text]}
            with study.database.writing() as connection:
                still_there = clips.clips_by_id(connection, found)
                names.save_entities(connection, source, {id: found[id] for id in still_there})
            stored |= found
            done += len(found)
        with study.database.writing() as connection:
            names.prefer_source(connection, source)
    total = sum(len(stored[clip_id].found or ()) for clip_id in texts)
    summary = f"{source} finds {counted(total, 'name')} in {counted(len(texts), 'clip')}"
    summary += f"; {kept:,} were tagged already." if kept else "."
    return summary + _warning_about_case(list(texts.values()))


def _batches(texts: Sequence[str]) -> Iterator[list[str]]:
    """Texts of like length go together, so that little is padded."""
    batch: list[str] = []
    for text in sorted(texts, key=lambda text: (len(text), text)):
        if batch and (len(batch) + 1) * (len(text) + 10) > _CHARACTERS_AT_ONCE:
            yield batch
            batch = []
        batch.append(text)
    if batch:
        yield batch


def _warning_about_case(texts: Sequence[str]) -> str:
    cased = [text for text in texts if text.lower() != text.upper()]
    flat = sum(not has_capitals([text]) for text in cased)
    if flat <= len(texts) / 4:
        return ""
    return (
        f" Of the references, {flat:,} are all in one case, and most taggers miss names without capitals. "
        "Import the text as it was written, in a column reference_raw, or use a list of names."
    )
