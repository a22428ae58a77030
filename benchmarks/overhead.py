"""The share of a run that is not the model's: decoding and degrading audio, messages, saving, and waiting.

    python -m benchmarks.overhead FOLDER --clips 60 [--suite standard]

A run, from when its model has loaded, takes turns with the same engine on the same audio held in memory.
"""

import argparse
import sqlite3
import tempfile
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from audit_app import Project
from audit_app.audio.conditions import SUITES
from audit_app.audio.decode import SAMPLE_RATE
from audit_app.audit.listening import audio_of
from audit_app.audit.scope import Scope
from audit_app.audit.workspace import Workspace
from audit_app.engines.contract import Request
from audit_app.engines.resolve import resolve
from benchmarks.clock import timed
from benchmarks.contenders import OURS, Clip, Contender


def one_turn(source: Path, model: str, scope: Scope) -> tuple[float, float, float]:
    """The seconds of starting and loading, of the run, and of the engine alone."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.audit")
        with Project.open(path) as project:
            project.import_(source)
            whole = timed(partial(project.run, model, suite=scope.suites, limit=scope.limit))
        with closing(sqlite3.connect(path)) as database:
            (running,) = database.execute("SELECT wall_seconds FROM runs").fetchone()
        clips = _in_memory(path, scope)
    engine = Contender(OURS, resolve(model), Request(0, clips[0][0].audio[:SAMPLE_RATE], "en"), guessing=True)
    engine.take_turn(clips)
    return whole - running, running, engine.seconds


def _in_memory(path: Path, scope: Scope) -> list[Clip]:
    with Workspace(path) as workspace:
        study, keys = workspace.study(), count()
        recipes, languages = scope.recipes(study), study.clips.languages
        return [
            [Request(next(keys), audio_of(study, at, recipe).samples, languages[at]) for recipe in recipes]
            for at in study.clips.positions(scope.playlist(study).ids).tolist()
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clips", type=int, default=60)
    parser.add_argument("--suite", nargs="*", choices=SUITES, default=[])
    parser.add_argument("--model", default="openai/whisper-base")
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    scope, shares = Scope(suites=options.suite, limit=options.clips), []
    for _ in range(options.turns):
        starting, running, alone = one_turn(options.folder, options.model, scope)
        shares.append(1 - alone / running)
        print(
            f"Starting {starting:.1f} s, the run {running:.1f} s, the engine alone {alone:.1f} s: "
            f"{shares[-1]:.1%}"
        )
    print(f"Outside {options.model}, the median: {median(shares):.1%}")


if __name__ == "__main__":
    main()
