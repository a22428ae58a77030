"""Results that could be computed again: arrays of counts, and word times."""

import io
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
from sqlalchemy import Connection, Table, delete, insert, select

from audit_app.errors import AuditError
from audit_app.store import settings
from audit_app.store.bulk import each_of
from audit_app.store.database import Database
from audit_app.store.schema import derived, word_times
from audit_app.store.transcripts import Pass


def read_arrays(connection: Connection, revision: int, owner: Pass, key: str) -> dict[str, np.ndarray] | None:
    if settings.read(connection, settings.DATA_REVISION, 0) != revision:
        return None
    query = select(derived.c.arrays).filter_by(**owner._asdict(), key=key)
    stored = connection.scalar(query)
    return None if stored is None else dict(np.load(io.BytesIO(stored)))


def keep_arrays(database: Database, revision: int, owner: Pass, key: str, **arrays: Any) -> None:
    packed = io.BytesIO()
    np.savez(packed, **arrays)
    _keep(database, revision, derived, **owner._asdict(), key=key, arrays=packed.getvalue())


def read_word_times(connection: Connection, clip_id: int, key: str) -> list[list[Any]] | None:
    return connection.scalar(select(word_times.c.words).filter_by(clip_id=clip_id, key=key))


def keep_word_times(database: Database, revision: int, clip_id: int, key: str, words: list[Any]) -> None:
    _keep(database, revision, word_times, clip_id=clip_id, key=key, words=words)


def forget_word_times(connection: Connection, clip_ids: Iterable[int]) -> None:
    connection.execute(delete(word_times).where(word_times.c.clip_id.in_(each_of(clip_ids))))


def _keep(database: Database, revision: int, table: Table, **row: Any) -> None:
    # A read-only, full or busy project can still be read; it only stays slower.
    with suppress(AuditError), database.writing(patience=0.1) as connection:
        if settings.read(connection, settings.DATA_REVISION, 0) == revision:
            connection.execute(insert(table).prefix_with("OR REPLACE").values(row))


def start_new_revision(connection: Connection) -> None:
    """Call this when clips, labels or systems change, or any transcript goes."""
    connection.execute(delete(derived))
    settings.advance(connection, settings.DATA_REVISION)
