"""Each question through the command line and the Python API.

python -m benchmarks.features SHEET --clips 2000 20000
"""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from audit_app import Project
from benchmarks.clock import timed
from benchmarks.scoring import repeated

QUESTIONS = "groups gaps clips check adjusted sensitivity discover suspects insertions kinds findings doctor"
FORMATS = "html", "pdf", "xlsx"


def by_command(sheet: Path, folder: Path) -> dict[str, float]:
    def command(name: str, *arguments: object) -> float:
        line = [sys.executable, "-m", "audit_app", name, folder / "command.audit", *arguments]
        ran = []
        seconds = timed(lambda: ran.append(subprocess.run(line, capture_output=True, text=True)))
        assert ran[0].returncode in (0, 1), ran[0].stderr
        return seconds

    seconds = {"import": command("import", sheet), "first groups": command("groups", "--format", "json")}
    seconds |= {name: command(name, "--format", "json") for name in QUESTIONS.split()}
    return seconds | {f"report {kind}": command("report", folder / f"report.{kind}") for kind in FORMATS}


def by_api(sheet: Path, folder: Path) -> dict[str, float]:
    """One open project, so later questions reuse what earlier ones found."""
    with Project.open(folder / "api.audit") as project:
        seconds = {"import": timed(partial(project.import_, sheet)), "first groups": timed(project.groups)}
        seconds |= {name: timed(getattr(project, name)) for name in QUESTIONS.split()}
        return seconds | {
            f"report {kind}": timed(partial(project.report, folder / f"api.{kind}")) for kind in FORMATS
        }


def tables(sheet: Path, sizes: list[int]) -> None:
    columns = {}
    for clips in sizes:
        with tempfile.TemporaryDirectory() as name:
            source = repeated(sheet, Path(name, "sheet.csv"), clips)
            columns[f"Command, {clips:,} clips"] = by_command(source, Path(name))
            columns[f"API, {clips:,}"] = by_api(source, Path(name))
    print(f"| Seconds | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for step in next(iter(columns.values())):
        print(f"| `{step}` | {' | '.join(f'{each[step]:.2f}' for each in columns.values())} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sheet", type=Path)
    parser.add_argument("--clips", type=int, nargs="+", default=[2000, 20_000])
    options = parser.parse_args()
    tables(options.sheet, options.clips)


if __name__ == "__main__":
    main()
