"""The commands for names, critical terms and kinds of error."""

from pathlib import Path
from typing import Annotated

import typer

from audit_app.audit.selection import Selection
from audit_app.cli.asking import answer, print_answer
from audit_app.cli.options import Datasets, Format, Printed, Project, several, with_selection
from audit_app.cli.output import progress, tell
from audit_app.errors import AuditError
from audit_app.text.terms.entities import DEFAULT_TAGGER, TAGGERS

PANEL = "Names and kinds of error"
app = typer.Typer()

By = Annotated[list[str] | None, several("--by", "AXIS", "An axis, or several joined by +.")]
Of = Annotated[
    str | None,
    typer.Option(help="person, place, organisation, 'listed name', 'critical term' or a list's group."),
]
Pair = Annotated[
    tuple[str, str] | None,
    typer.Option("--compare", metavar="A B", help="Two systems side by side. The difference is B less A."),
]


@app.command(rich_help_panel=PANEL)
def tag(
    project: Project,
    model: Annotated[
        str, typer.Option(help=f"A token-classification model's id or folder: {' or '.join(TAGGERS)}.")
    ] = DEFAULT_TAGGER,
    dataset: Datasets = None,
) -> None:
    """Find people, places and organisations in the references. It does only what is missing."""
    with progress() as monitor:
        summary = answer(project, "names.tagging:tag", model, monitor, dataset or ())
    tell(summary)


@app.command(rich_help_panel=PANEL)
def entities(
    project: Project,
    use: Annotated[str | None, typer.Option(metavar="SOURCE", help="Trust this source first.")] = None,
    format: Printed = Format.table,
) -> None:
    """The sources of entities, and how far their slices agree."""
    if use is not None:
        answer(project, "names.sources:use_source", use)
    print_answer(project, "names.sources:entity_sources", format)


@app.command(rich_help_panel=PANEL)
def lists(
    project: Project,
    add: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="One entry a line, or a sheet with a column per group."),
    ] = None,
    kind: Annotated[
        str, typer.Option(help="person, place, organisation, or term for critical terms.")
    ] = "person",
    name: Annotated[str | None, typer.Option(help="Default: the file's name.")] = None,
    encoding: Annotated[str | None, typer.Option(help="If the file is not UTF-8.")] = None,
    remove: Annotated[str | None, typer.Option(metavar="LIST")] = None,
    format: Printed = Format.table,
) -> None:
    """Your lists of names and critical terms."""
    if remove is not None:
        answer(project, "names.lists:remove_list", remove)
    if add is not None:
        tell(answer(project, "names.lists:add_list", add, kind, name, encoding))
    print_answer(project, "names.lists:lists", format)


@app.command(rich_help_panel=PANEL)
@with_selection
def names(
    project: Project,
    selection: Selection,
    by: By = None,
    of: Of = None,
    pair: Pair = None,
    format: Printed = Format.table,
) -> None:
    """The share of names and critical terms that are exactly right."""
    question = "names.shares:compare_shares" if pair else "names.shares:shares"
    print_answer(project, question, format, selection, *pair or (), by or (), of)


@app.command(rich_help_panel=PANEL)
@with_selection
def became(project: Project, selection: Selection, of: Of = None, format: Printed = Format.table) -> None:
    """What each name became, with the ids of its clips."""
    print_answer(project, "names.shares:became", format, selection, of)


@app.command(rich_help_panel=PANEL)
@with_selection
def kinds(
    project: Project, selection: Selection, by: By = None, pair: Pair = None, format: Printed = Format.table
) -> None:
    """Errors by kind: split words, loanwords, the wrong script, numbers and more."""
    question = "names.kinds:compare_kinds" if pair else "names.kinds:kinds"
    print_answer(project, question, format, selection, *pair or (), by or ())


@app.command(rich_help_panel=PANEL)
@with_selection
def confusions(
    project: Project,
    selection: Selection,
    by: By = None,
    top: Annotated[int, typer.Option(help="How many, for each system and group.")] = 20,
    kind: Annotated[str | None, typer.Option(help="Only this kind of error.")] = None,
    format: Printed = Format.table,
) -> None:
    """The commonest confusions, with the ids of their clips."""
    print_answer(project, "names.kinds:confusions", format, selection, by or (), top, kind)


@app.command(rich_help_panel=PANEL)
def templates(
    project: Project,
    accept: Annotated[list[str] | None, several("--accept", "ID", "Use this template for prompts.")] = None,
    reject: Annotated[list[str] | None, several("--reject", "ID", "Never use this template.")] = None,
    text: Annotated[str | None, typer.Option(help="New words for the one template that is accepted.")] = None,
    status: Annotated[str | None, typer.Option(help="List only the unvetted, accepted or rejected.")] = None,
    format: Printed = Format.table,
) -> None:
    """References with slots where their names stood, for you to vet."""
    if set(accept or ()) & set(reject or ()):
        raise AuditError("A template is either accepted or rejected. Choose one.")
    if accept or text is not None:
        answer(project, "names.prompts:vet", accept or (), "accepted", text)
    if reject:
        answer(project, "names.prompts:vet", reject, "rejected")
    print_answer(
        project, "names.prompts:templates", format, status or ("accepted" if accept or reject else None)
    )


@app.command(rich_help_panel=PANEL)
def prompts(
    project: Project,
    fill: Annotated[
        int | None, typer.Option(metavar="COUNT", help="Make this many anew, from the accepted templates.")
    ] = None,
    seed: int = 0,
    format: Printed = Format.table,
) -> None:
    """Sentences to record, with names from your lists."""
    if fill is not None:
        tell(answer(project, "names.prompts:fill", fill, seed))
    print_answer(project, "names.prompts:prompts", format)


@app.command(rich_help_panel=PANEL)
def recordings(project: Project, format: Printed = Format.table) -> None:
    """The clips that were recorded here, with their speakers' consent."""
    print_answer(project, "names.recording:recordings", format)
