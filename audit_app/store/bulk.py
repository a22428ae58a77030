"""Statements over many rows, which go straight to the driver: three times as fast, and in bounded memory."""

import json
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Select, Table, func, select

_ROWS_AT_ONCE = 1000  # SQLite takes 32,766 values in a statement


def insert_rows(
    connection: Connection, table: Table, columns: Sequence[str], rows: Iterable[tuple[Any, ...]]
) -> None:
    """Rows that the table already has are left as they are."""
    names, rows = ", ".join(f'"{name}"' for name in columns), iter(rows)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        # The driver is slow to bind None, so a column that holds nothing else is written as NULL.
        bound = [() if column.count(None) == len(batch) else column for column in zip(*batch, strict=True)]
        places = ", ".join([f"({', '.join('?' if column else 'NULL' for column in bound)})"] * len(batch))
        connection.exec_driver_sql(
            f"INSERT INTO {table.name} ({names}) VALUES {places} ON CONFLICT DO NOTHING",
            tuple(chain.from_iterable(zip(*filter(None, bound), strict=True))),
        )


def fetch_columns(connection: Connection, query: Select[Any]) -> list[tuple[Any, ...]]:
    """One tuple for each selected column, as SQLite stores it."""
    with connection.execute(query) as result:
        assert result.cursor
        rows = result.cursor.fetchall()
    return [tuple(map(itemgetter(column), rows)) for column in range(len(query.selected_columns))]


def each_of(values: Iterable[int | str]) -> Select[Any]:
    """The right side of an IN, with no limit on the number of values."""
    return select(func.json_each(json.dumps(list(values))).table_valued("value").c.value)
