"""How a table's values are written, for people and for spreadsheets."""

import csv
from typing import TextIO

from audit_app.audit.naming import percent, ratio_text
from audit_app.audit.table import Row, Table

_RATIOS = ("ratio", "raw_ratio", "mmr", "amplification")
_SHARES = ("low", "high", "difference", "absolute", "relative", "agreement", "value", "limit")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def cell_text(field: str, row: Row) -> str:
    value = row[field]
    if value is None:
        return "" if field != "group" else "(unlabelled)" if row.get("axis") else "(all)"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if not isinstance(value, float):
        return value[:10] if field == "revision" else str(value)
    match kind_of(field, row):
        case "p":
            return "<0.001" if value < 0.001 else f"{value:.3f}"
        case "ratio":
            return ratio_text(value)
        case "share":
            return percent(value)
    return f"{value:,.1f}" if value >= 10 else f"{value:.2f}"


def kind_of(field: str, row: Row) -> str:
    """What a figure that is not a count is: p, ratio, share or amount."""
    if field == "p" or field.endswith("_p"):
        return "p"
    if field.startswith(_RATIOS) or row.get("measure") == "ratio":
        return "ratio"
    return "share" if "rate" in field or field.endswith(_SHARES) else "amount"


def write_csv(table: Table, file: TextIO) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. JSON has it unchanged."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(table.fields)
    writer.writerows([_inert(row[field]) for field in table.fields] for row in table.rows)


def _inert(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
