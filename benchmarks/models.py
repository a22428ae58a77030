"""The features that read audio or load a model, on a small input and on one ten times as large.

python -m benchmarks.models DATA [--only audio words tagging trained prompted]

A command's and the API's times include loading the model. Beside a peer, loading is left out on both sides.
"""

import argparse
import csv
import json
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from audit_app import Project
from audit_app.audio.conditions import SUITES, parse_condition
from audit_app.audio.decode import SAMPLE_RATE, load_audio
from audit_app.audit.fixes.correcting import order_of
from audit_app.audit.fixes.options import PromptedCorrector, Recipe, TrainedCorrector
from audit_app.audit.fixes.record import named_fix
from audit_app.audit.selection import Selection
from audit_app.audit.word_times import WordTimer
from audit_app.audit.workspace import Workspace
from audit_app.jobs.progress import Monitor, Progress
from audit_app.mitigate import prompting
from audit_app.mitigate.names.decoding import THRESHOLD
from audit_app.mitigate.orders import WEIGHTS, UseTrained
from benchmarks.clock import timed
from benchmarks.peers import text_models as peers

TAGGER, T5, CHAT = "dslim/bert-base-NER", "google-t5/t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"
ALIGNER, CORRECTED = "openai/whisper-base", "deepspeech-0.7.3"
PEER_BATCHES = {TAGGER: 16, T5: 32, CHAT: 12}  # the fastest of those tried
CORRECTIONS = f"""
SELECT base.text, fixed.text FROM transcripts fixed JOIN transcripts base USING (clip_id)
WHERE fixed.run_id AND base.system_id = (SELECT id FROM systems WHERE name = '{CORRECTED}')
ORDER BY fixed.id
"""
BESIDE_PEER = "Work", "Command, s", "API, s", "Loaded, s", "Peer, s", "Ours is", "Same"


def show(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(headers)} |\n| --- |{' ---: |' * (len(headers) - 1)}")
    for row in rows:
        print(f"| {' | '.join(f'{c:.2f}' if isinstance(c, float) else str(c) for c in row)} |", flush=True)


def command(*arguments: object) -> float:
    line = [sys.executable, "-m", "audit_app", *map(str, arguments)]
    return timed(partial(subprocess.run, line, check=True, capture_output=True))


def read(sheet: Path, separator: str = ",") -> list[dict[str, str]]:
    with sheet.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def stored(project: Path, query: str) -> list[Any]:
    with closing(sqlite3.connect(project)) as database:
        return database.execute(query).fetchall()


def whole_and_loaded(job: Callable[..., object], stage: str) -> tuple[float, float]:
    """A job's seconds, and those from the start of the stage that follows loading."""
    told: list[tuple[Progress, float]] = []
    whole = timed(partial(job, monitor=Monitor(lambda news: told.append((news, time.perf_counter())))))
    return whole, time.perf_counter() - next(when for news, when in told if news.stage.startswith(stage))


def compared(loaded: float, ours: Sequence[object], peer: float, theirs: Sequence[object]) -> list[object]:
    same = sum(a == b for a, b in zip(ours, theirs, strict=True))
    return [loaded, peer, f"{peer / loaded:.2f}×", f"{same} of {len(ours)}"]


def audio(data: Path, folder: Path) -> None:
    files, rows = sorted((data / "audio/common_voice_18_en/clips").glob("*.mp3")), []
    for count in (20, 200):
        (source := folder / f"{count}").mkdir()
        for file in files[:count]:
            shutil.copy(file, source)
            (source / file.name).with_suffix(".txt").write_text("Some words.")
        path, out = folder / f"command-{count}.audit", folder / "out"
        with Project.open(folder / f"api-{count}.audit") as project:
            seconds = command("import", path, source), timed(partial(project.import_, source))
            rows.append([f"Import {count} MP3 files", *seconds])
            seconds = (
                command("export-audio", path, out, "--suite", "standard"),
                timed(partial(project.export_audio, out, suite="standard")),
            )
            rows.append([f"Export them, clean and in the standard suite: {13 * count:,} files", *seconds])
    show(("Work", "Command, s", "API, s"), rows)

    def pace(name: str, clips: Sequence[Any]) -> str:
        seconds = timed(lambda: [parse_condition(name).apply(clip, str(len(clip))) for clip in clips])
        return f"{sum(map(len, clips)) / SAMPLE_RATE / seconds:,.0f}"

    short, long = list(map(load_audio, files[:50])), [load_audio(data / "audio/long_form/printing.mp3")]
    headers = "Times real time", "50 short clips", f"A clip of {len(long[0]) / SAMPLE_RATE:.0f} s"
    show(headers, [[f"`{name}`", pace(name, short), pace(name, long)] for name in SUITES["standard"]])


def words(data: Path, folder: Path) -> None:
    """As the window asks for them: the reference's times and the system's. The first clip loads the model."""
    voices, path, rows = data / "audio/common_voice_18_en", folder / "words.audit", []
    short = [
        (voices / "clips" / row["path"], row["sentence"]) for row in read(voices / "validated.tsv", "\t")
    ]
    long = [
        (data / "audio/long_form" / row["audio"], row["text"])
        for row in read(data / "audio/long_form/manifest.csv")
    ]
    clips = {"first": short[0], "short": short[1], "long": long[0]}
    with (folder / "words.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "audio", "text"), *((id, *clip) for id, clip in clips.items())])
    with Project.open(path) as project:
        project.import_(folder / "words.csv")
        project.run(ALIGNER)
    with Workspace(path) as workspace, closing(WordTimer()) as timer:
        for clip, (file, _) in clips.items():
            times = partial(timer.times, workspace.study(), Selection(), clip, None, ALIGNER, "clean")
            rows.append([f"{clip}: {len(load_audio(file)) / SAMPLE_RATE:.0f} s", timed(times), timed(times)])
    show((f"Word times by {ALIGNER}", "Seconds", "Again"), rows)


def tagging(data: Path, folder: Path) -> None:
    sheet, rows = read(data / "transcripts/afrinames/transcripts.csv"), []
    texts = list(dict.fromkeys(row["reference_raw"].strip() for row in sheet))
    for count in (40, 400):
        chosen, path = texts[:: len(texts) // count][:count], folder / f"tag-{count}.audit"
        with (folder / "tag.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "reference"), *enumerate(chosen)])
        with Project.open(path) as project:
            project.import_(folder / "tag.csv")
        by_command = command("tag", shutil.copy(path, folder / f"copy-{count}.audit"), "--model", TAGGER)
        with Project.open(path) as project:
            whole, loaded = whole_and_loaded(partial(project.tag, TAGGER), "Tagging")
        found = dict(stored(path, "SELECT text, found FROM entities"))
        ours = [set(map(tuple, json.loads(found[text]))) for text in chosen]
        peer, theirs = peers.tag(TAGGER, chosen, PEER_BATCHES[TAGGER], THRESHOLD)
        rows.append([f"Tag {count} references", by_command, whole, *compared(loaded, ours, peer, theirs)])
    show(BESIDE_PEER, rows)


def trained(data: Path, folder: Path) -> None:
    """A few steps teach it to write a transcript out again, which is most of a corrector's work."""
    recipe = Recipe(batch_size=8, learning_rate=1e-3, most_steps=12)
    options = TrainedCorrector(CORRECTED, T5, recipe, name="fix", limit=1)
    line = "train-corrector", "--model", T5, "--batch-size", 8, "--learning-rate", 1e-3, "--most-steps", 12
    correctors(data, folder, options, line, (25, 250))


def prompted(data: Path, folder: Path) -> None:
    options = PromptedCorrector(CORRECTED, CHAT, pick="random", name="fix", limit=1)
    correctors(data, folder, options, ("prompt-corrector", "--model", CHAT, "--pick", "random"), (3, 30))


def correctors(data: Path, folder: Path, options: Any, line: Sequence[Any], counts: Sequence[int]) -> None:
    """The fix is made on one clip, untimed. Each timing applies a copy of it to more."""
    name, *settings = line
    method, made, rows = name.replace("-", "_"), folder / "made", []
    made.mkdir()
    with Project.open(made / "p.audit") as project:
        project.import_(data / "transcripts/artie/transcripts.csv")
        getattr(project, method)(options)
    for count in counts:
        first, second = (shutil.copytree(made, folder / f"{way}{count}") / "p.audit" for way in "ab")
        by_command = command(name, first, CORRECTED, *settings, "--limit", count + 1)
        with Project.open(second) as project:
            job = partial(getattr(project, method), replace(options, limit=count + 1))
            whole, loaded = whole_and_loaded(job, "Correcting")
        # An empty transcript is never put to the model.
        texts, ours = zip(*(pair for pair in stored(second, CORRECTIONS)[1:] if pair[0].strip()), strict=True)
        row = [f"{options.model}, {count} transcripts", by_command, whole]
        rows.append(row + compared(loaded, ours, *peer_corrects(second, list(texts))))
    show(BESIDE_PEER, rows)


def peer_corrects(path: Path, texts: list[str]) -> tuple[float, list[str]]:
    """With the same weights and prompts."""
    with Workspace(path) as workspace:
        order = order_of(workspace.study(), *named_fix(workspace.study(), "fix"))
    if isinstance(order, UseTrained):
        prompts: list[Any] = [f"correct: {text}" for text in texts]
        return peers.correct(order.folder / WEIGHTS, texts, prompts, PEER_BATCHES[T5])
    prompts = prompting.PromptedCorrector(order).conversations([[text] for text in texts])
    return peers.correct(CHAT, texts, prompts, PEER_BATCHES[CHAT])


def main() -> None:
    parts = {part.__name__: part for part in (audio, words, tagging, trained, prompted)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    for name in options.only:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](options.data.resolve(), Path(folder))


if __name__ == "__main__":
    main()
