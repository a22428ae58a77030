"""The commands for reports and recipes."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from audit_app.audit.selection import Selection
from audit_app.cli.asking import answer, print_answer
from audit_app.cli.editing import Dataset, editor_of, tell_saved
from audit_app.cli.loading import FAILED_CLIPS, Yes
from audit_app.cli.options import By, Format, Printed, Project, opened, pairs, several, with_selection
from audit_app.cli.output import progress, show, tell
from audit_app.cli.reading import CHECK_FAILED
from audit_app.report.options import SECTIONS

PANEL = "Report"
app = typer.Typer()
System = Annotated[str, typer.Option(help="Whose transcript.")]


@app.command(rich_help_panel=PANEL)
@with_selection
def report(
    project: Project,
    out: Annotated[Path, typer.Argument(metavar="OUT", help="Ends in .pdf, .html or .xlsx.")],
    selection: Selection,
    by: By = None,
    title: str | None = None,
    author: str | None = None,
    notes: Annotated[str | None, typer.Option(help="The auditor's notes, as plain text.")] = None,
    without: Annotated[
        list[str] | None, several("--without", "SECTION", f"Leave out {', '.join(SECTIONS)}.")
    ] = None,
    embed_audio: Annotated[
        bool, typer.Option("--embed-audio", help="Put the pinned examples' audio in the HTML.")
    ] = False,
) -> None:
    """Write the report. The project remembers the title, author and notes."""
    from audit_app.report.draft import saved_options
    from audit_app.report.exporting import export_report

    with opened(project) as workspace, progress() as monitor:
        study = workspace.study()
        options = saved_options(study).changed(title, author, notes)
        options = replace(options, without=tuple(without or ()), embed_audio=embed_audio)
        exported = export_report(study, selection, by or (), options, out, monitor)
    tell(exported)


@app.command(rich_help_panel=PANEL)
def changes(
    project: Project,
    since: Annotated[str | None, typer.Option(metavar="HASH", help="Default: the last report.")] = None,
    format: Printed = Format.table,
) -> None:
    """What has changed since a report was exported."""
    from audit_app.report.changes import changes

    with opened(project) as workspace:
        show(changes(workspace.study(), since), format)


@app.command(rich_help_panel=PANEL)
def pin(
    project: Project,
    clip: str,
    system: System,
    condition: str = "clean",
    caption: str = "",
    dataset: Dataset = None,
) -> None:
    """Quote a clip's reference and transcript in the report."""
    with editor_of(project) as editor:
        tell_saved(editor.pin(clip, system, condition, caption, dataset))


@app.command(rich_help_panel=PANEL)
def unpin(
    project: Project, clip: str, system: System, condition: str = "clean", dataset: Dataset = None
) -> None:
    """Take an example out of the report."""
    with editor_of(project) as editor:
        tell_saved(editor.unpin(clip, system, condition, dataset))


@app.command(rich_help_panel=PANEL)
def pins(project: Project, format: Printed = Format.table) -> None:
    """The pinned examples."""
    print_answer(project, "pins:pins", format)


@app.command(rich_help_panel=PANEL)
@with_selection
def recipe(
    project: Project,
    out: Annotated[Path, typer.Argument(metavar="OUT.toml")],
    selection: Selection,
    by: By = None,
) -> None:
    """Write the data, systems, conditions, edits and settings as one file that can be replayed."""
    tell(answer(project, "recipes.writing:write_recipe", selection, by or (), out))


@app.command(rich_help_panel=PANEL)
def replay(
    recipe: Annotated[Path, typer.Argument(metavar="RECIPE")],
    project: Project,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Then write the recipe's report.")
    ] = None,
    system: Annotated[
        list[str] | None, several("--system", "NAME=MODEL", "Run this model for one of the recipe's systems.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Make a new project from a recipe. It exits with 1 if the input is not what the recipe recorded."""
    from audit_app.audit.recipes.replaying import replay
    from audit_app.audit.recipes.systems import Consent
    from audit_app.report.draft import saved_options
    from audit_app.report.exporting import export_report

    def ask(what: str) -> bool:
        tell("", what)
        return typer.confirm("Go ahead?", err=True)

    consent = Consent(ask if sys.stdin.isatty() else None, yes)
    with opened(project) as workspace, progress() as monitor:
        result = replay(workspace, recipe, monitor, consent, dict(pairs("--system", "NAME=MODEL", system)))
        tell(result)
        if report:
            study = workspace.study()
            tell(export_report(study, result.selection, result.by, saved_options(study), report, monitor))
    if result.failed or result.differing:
        raise typer.Exit(FAILED_CLIPS if result.failed else CHECK_FAILED)
