"""What the readers take and give. Plain values that cross process boundaries."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from audit_app.errors import AuditError
from audit_app.text.terms.entities import Entity

ROLES = ("id", "audio", "reference", "speaker", "start", "end", "language")
PROBLEMS_SHOWN = 10


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers where the files alone do not decide."""

    columns: Mapping[str, str] = field(default_factory=dict)  # a role, or hyp:<system> -> header
    label: tuple[str, ...] = ()  # headers forced to be axes
    ignore: tuple[str, ...] = ()  # headers left out
    empty: Literal["silent", "missing"] | None = None  # what an empty transcript means
    encoding: str | None = None
    channel: int | None = None  # counted from 0; None mixes all channels
    only: tuple[str, ...] = ()  # COLUMN=VALUE: the rows, sheets or tiers to read
    reference_text: str | None = None  # the passage that every clip reads
    extract_to: Path | None = None  # where audio inside a file is copied; None copies nothing


@dataclass(slots=True)
class ClipRecord:
    id: str
    reference: str
    speaker: str | None = None
    audio: Path | None = None  # absolute
    start: float | None = None
    end: float | None = None
    channel: int | None = None
    language: str | None = None  # as the file spells it
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # an unlabelled axis is absent
    transcripts: dict[str, str] = field(default_factory=dict)  # a missing transcript is absent
    row: int = 0
    alternations: bool = False  # whether the reference offers readings, as in `{ a / an }`
    written: str | None = None  # the reference with its capitals, from a column of raw text
    entities: list[Entity] | None = None  # None if the file has no columns of names


@dataclass(frozen=True, slots=True)
class Problem:
    """A fatal problem stops an import. Any other is a note."""

    file: Path
    row: int | None  # the line of the file, counted from 1
    cause: str
    fatal: bool = True
    choices: tuple[str, ...] = ()  # values for ReadOptions.only, one or more of which settle it

    def __str__(self) -> str:
        place = self.file if self.row is None else f"{self.file}, row {self.row}"
        return f"{place}: {self.cause}"


@dataclass(frozen=True)
class Column:
    """How one column was understood, and why."""

    header: str
    role: str  # one of ROLES, "label", "transcript", "entities" or "ignored"
    reason: str
    examples: tuple[str, ...] = ()
    name: str | None = None  # the axis or system that the column supplies


class InputError(AuditError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:PROBLEMS_SHOWN]]
        if len(self.problems) > PROBLEMS_SHOWN:
            lines.append(f"... and {len(self.problems) - PROBLEMS_SHOWN:,} more")
        return "\n".join(lines)


def refusal(file: Path, cause: str, row: int | None = None) -> InputError:
    return InputError([Problem(file, row, cause)])


@dataclass(kw_only=True)
class _Reading:
    columns: list[Column] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def raise_if_fatal(self) -> None:
        if fatal := [problem for problem in self.problems if problem.fatal]:
            raise InputError(fatal)


@dataclass
class Corpus(_Reading):
    name: str  # a default name for the dataset
    layout: str  # such as "Common Voice" or "table"; "unknown" when nothing could be read
    file: Path
    language: str | None = None  # set when the files name one language for every clip
    clips: list[ClipRecord] = field(default_factory=list)


@dataclass
class TranscriptFile(_Reading):
    """One system's transcripts, to be joined to a dataset by id."""

    file: Path
    texts: dict[str, str] = field(default_factory=dict)  # a missing transcript is absent
    rows: dict[str, int] = field(default_factory=dict)  # the row of every id in the file


@dataclass
class SpeakerFile(_Reading):
    """Labels to be joined to a dataset by speaker."""

    file: Path
    labels: dict[str, dict[str, tuple[str, ...]]] = field(default_factory=dict)  # speaker -> axis -> groups
    rows: dict[str, int] = field(default_factory=dict)
