"""The commands that show what the fixes did."""

from typing import Annotated

import typer

from audit_app.audit.selection import Selection
from audit_app.cli.asking import print_answer
from audit_app.cli.options import By, Format, Printed, Project, with_selection

PANEL = "Fixes"
app = typer.Typer()

FixName = Annotated[str, typer.Argument(metavar="FIX", help="A name from `fixes`.")]


@app.command(rich_help_panel=PANEL)
def fixes(project: Project, format: Printed = Format.table) -> None:
    """The fixes, with their states and sizes."""
    print_answer(project, "fixes.listing:fixes", format)


@app.command(rich_help_panel=PANEL)
def losses(project: Project, name: FixName, format: Printed = Format.table) -> None:
    """A fix's training loss, by step."""
    print_answer(project, "fixes.listing:losses", format, name)


@app.command(rich_help_panel=PANEL)
@with_selection
def effect(
    project: Project,
    name: FixName,
    selection: Selection,
    base: Annotated[str | None, typer.Option(help="Default: the system that the fix builds on.")] = None,
    by: By = None,
    format: Printed = Format.table,
) -> None:
    """Before and after a fix: rates, words mended and words broken, by group."""
    print_answer(project, "fixes.effect:effect", format, selection, base, name, by or ())
