"""Putting a question to a project. It is named, not imported, so that a command loads only what it needs."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from audit_app.audit.table import Table
from audit_app.cli.options import Format, opened
from audit_app.cli.output import show, show_sentences


def answer(project: Path, question: str, *arguments: object) -> Any:
    """`question` is `module:function` within the audit. It is given the study, then the arguments."""
    with opened(project) as workspace:
        return _named(question)(workspace.study(), *arguments)


def print_answer(project: Path, question: str, format: Format, *arguments: object) -> Table:
    # A long table reads its rows as they are printed, so the project stays open.
    with opened(project) as workspace:
        table = _named(question)(workspace.study(), *arguments)
        if "sentence" in table.fields and format == Format.table:
            show_sentences(table)
        else:
            show(table, format)
    return table


def _named(question: str) -> Any:
    return resolve_name(f"audit_app.audit.{question}")
