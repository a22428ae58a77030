"""The commands that print results."""

from typing import Annotated

import typer

from audit_app.audit.selection import Selection
from audit_app.cli.asking import print_answer
from audit_app.cli.options import By, Format, Printed, Project, with_selection

CHECK_FAILED = 1
RESULTS, SCRUTINY, CONTENTS = "Results", "Scrutiny", "What the project holds"
app = typer.Typer()


def _by_axis(name: str, question: str, panel: str, help: str) -> None:
    @app.command(name, help=help, rich_help_panel=panel)
    @with_selection
    def command(
        project: Project, selection: Selection, by: By = None, format: Printed = Format.table
    ) -> None:
        print_answer(project, question, format, selection, by or ())


def _of_selection(name: str, question: str, panel: str, help: str) -> None:
    @app.command(name, help=help, rich_help_panel=panel)
    @with_selection
    def command(project: Project, selection: Selection, format: Printed = Format.table) -> None:
        print_answer(project, question, format, selection)


def _of_project(name: str, question: str, help: str) -> None:
    @app.command(name, help=help, rich_help_panel=CONTENTS)
    def command(project: Project, format: Printed = Format.table) -> None:
        print_answer(project, question, format)


_by_axis(
    "findings",
    "findings.listing:findings",
    RESULTS,
    "What the audit shows, in sentences, and what it could not judge.",
)
_by_axis("groups", "groups:groups", RESULTS, "Error rates by group, with intervals, ratios and verdicts.")
_by_axis(
    "gaps", "gaps:gaps", RESULTS, "Worst group over best (MMR), its level by chance, and its amplification."
)
_by_axis("insertions", "invention:insertions", RESULTS, "Inserted words by type.")
_by_axis(
    "hallucinations", "invention:hallucinations", RESULTS, "Suspected and confirmed hallucinations, by group."
)
_by_axis("adjusted", "scrutiny:adjusted", SCRUTINY, "Ratios adjusted for other labels, duration and noise.")
_by_axis(
    "sensitivity", "scrutiny:sensitivity", SCRUTINY, "Verdicts that rest on a normaliser, a speaker or loops."
)
_by_axis("discover", "scrutiny:subgroups", SCRUTINY, "The worst-served intersections of up to three labels.")
_by_axis("literature", "scrutiny:literature_methods", SCRUTINY, "Published clip-level methods, beside ours.")
_by_axis("ledger", "ledger:ledger", SCRUTINY, "How many clips were scored, excluded, failed or not run.")
_by_axis("people", "inventory:people", CONTENTS, "Clips and speakers in each group.")
_of_selection(
    "suspects", "review:suspects", RESULTS, "Suspected hallucinations and suspect references, ranked."
)
_of_selection("left-out", "ledger:left_out", SCRUTINY, "Each excluded or failed clip, with the reason.")
_of_project("datasets", "inventory:datasets", "The datasets and their sizes.")
_of_project("systems", "inventory:systems", "The systems, with their revisions and speeds.")
_of_project("edits", "editing:edit_log", "The log of edits and reviews.")
_of_project("agreement", "review:agreement", "How far each two reviewers agree.")


@app.command(rich_help_panel=RESULTS)
@with_selection
def compare(
    project: Project,
    first: Annotated[str, typer.Argument(metavar="SYSTEM_A")],
    second: Annotated[str, typer.Argument(metavar="SYSTEM_B")],
    selection: Selection,
    by: By = None,
    format: Printed = Format.table,
) -> None:
    """Two systems on the clips that they share. The difference is B less A."""
    print_answer(project, "comparison:compare", format, selection, first, second, by or ())


@app.command(rich_help_panel=RESULTS)
@with_selection
def clips(
    project: Project,
    selection: Selection,
    order: Annotated[str, typer.Option(help="id, or highest first by errors, rate or insertions.")] = "id",
    format: Printed = Format.table,
) -> None:
    """Each transcript beside its reference, with its counts and flags."""
    print_answer(project, "cliplist:clips", format, selection, order)


@app.command(rich_help_panel=RESULTS)
@with_selection
def check(
    project: Project,
    selection: Selection,
    by: By = None,
    max_ratio: Annotated[
        float | None, typer.Option(help="The highest ratio allowed. With no limit given, 1.25.")
    ] = None,
    max_rate: Annotated[float | None, typer.Option(help="The highest rate allowed, as a fraction.")] = None,
    format: Printed = Format.table,
) -> None:
    """A release gate. It exits with 1 on a breach that is shown, and lists what it could not judge."""
    table = print_answer(project, "check:check", format, selection, by or (), max_ratio, max_rate)
    if any(row["result"] == "breach" for row in table.rows):
        raise typer.Exit(CHECK_FAILED)
