"""Our engine beside its peers on the same audio: time, peak memory and identical transcripts.

    python -m benchmarks.transcription FOLDER --model openai/whisper-base --clips 200
    python -m benchmarks.transcription FOLDER --model openai/whisper-tiny --clips 16 --suite standard

Each contender has a process of its own, and they take turns at each part of the audio. Loading the model and
decoding and degrading the audio are not timed. Transcripts are compared with those of the first peer.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from audit_app.audio.conditions import SUITES, parse_condition
from audit_app.audio.decode import SAMPLE_RATE, load_audio
from audit_app.engines.contract import ModelSpec, Request
from audit_app.engines.files import model_folder
from audit_app.engines.resolve import resolve
from benchmarks.contenders import OURS, PEERS, Clip, Contender

AUDIO_SUFFIXES = {".flac", ".mp3", ".ogg", ".opus", ".wav"}
RANDOM = "random-"


def read_clips(folder: Path, count: int, conditions: Sequence[str], language: str) -> list[Clip]:
    """`count` recordings spread evenly over the folder."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in AUDIO_SUFFIXES)
    if len(paths) < count:
        sys.exit(f"{folder} has {len(paths)} recordings, not {count}. Lower --clips.")
    recipes = [parse_condition(name) for name in ("clean", *conditions)]
    clips = []
    for index, path in enumerate(spread(paths, count)):
        audio = load_audio(path)
        versions = (recipe.apply(audio, path.name).samples for recipe in recipes)
        keyed = enumerate(versions, index * len(recipes))
        clips.append([Request(key, samples, language) for key, samples in keyed])
    return clips


def spread(items: list, count: int) -> list:
    return [items[index] for index in np.unique(np.linspace(0, len(items) - 1, count, dtype=int))]


def report(ours: Contender, peers: list[Contender]) -> None:
    reference = peers[0].texts
    print(f"{'':36}{'seconds':>9}{'peak GB':>9}{'ours is':>9}  identical")
    for one in (ours, *peers):
        same = sum(one.texts[key] == text for key, text in reference.items())
        print(
            f"{one.title:36}{one.seconds:9.1f}{one.peak_gb:9.1f}{one.seconds / ours.seconds:8.2f}x"
            f"  {same} of {len(reference)} ({same / len(reference):.1%})"
        )
    for key, text in reference.items():
        if ours.texts[key] != text:
            print(f"Differs: ours {ours.texts[key][:200]!r}, theirs {text[:200]!r}")


def race(spec: ModelSpec, clips: list[Clip], options: argparse.Namespace) -> None:
    from benchmarks import limit  # not above: each contender's process imports this module again

    requests = [request for clip in clips for request in clip]
    minutes = sum(len(request.audio) for request in requests) / SAMPLE_RATE / 60
    print(f"{options.model}: {len(requests)} transcripts, {minutes:.1f} minutes of audio", flush=True)

    warm_up = replace(requests[0], audio=requests[0].audio[: 3 * SAMPLE_RATE])
    guessing = not options.model.startswith(RANDOM)  # random weights repeat themselves, which would favour us
    ours, *peers = contenders = [Contender(name, spec, warm_up, guessing) for name in (OURS, *options.peers)]
    for peer in peers:
        peer.choose_batch_size(spread(requests, max(options.batch)), options.batch)
    for turn in range(min(options.turns, len(clips))):
        for contender in contenders[:: -1 if turn % 2 else 1]:
            contender.take_turn(clips[turn :: options.turns])
    report(ours, peers)
    if spec.family in ("whisper", "ctc"):
        operations = limit.encoder_operations(
            model_folder(spec), [len(request.audio) for request in requests]
        )
        rate = limit.operations_per_second()
        print(
            f"The encoder's products need {operations / rate:.1f} s at this machine's "
            f"{rate / 1e9:.0f} GFLOP/s: "
            f"ours runs at {operations / rate / ours.seconds:.0%} of that limit."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="recordings, at any depth")
    parser.add_argument("--model", default="openai/whisper-base", help="or a name in random_models.py")
    parser.add_argument("--language", default="en")
    parser.add_argument("--clips", type=int, default=32)
    parser.add_argument("--suite", choices=SUITES, help="also transcribe each clip under these conditions")
    parser.add_argument("--conditions", nargs="+", default=[], help="and under these")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=["single", "batch"])
    parser.add_argument(
        "--batch", nargs="+", type=int, default=(1, 4, 8, 16), help="sizes to try on a sample"
    )
    parser.add_argument("--turns", type=int, default=2)
    options = parser.parse_args()

    conditions = [*SUITES.get(options.suite, ()), *options.conditions]
    clips = read_clips(options.folder, options.clips, conditions, options.language)
    with TemporaryDirectory() as folder:
        if options.model.startswith(RANDOM):
            from benchmarks.random_models import build

            spec = build(options.model, Path(folder))
        else:
            spec = resolve(options.model)
        if spec.family != "whisper" and not {"single", "batch"}.issuperset(options.peers):
            parser.error("CTranslate2 and faster-whisper are peers for Whisper models only")
        race(spec, clips, options)


if __name__ == "__main__":
    main()
