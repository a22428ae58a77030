"""Our engine or a peer, in a process of its own, so that each has its own threads and peak memory."""

import resource
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from typing import Any

from audit_app.engines.contract import ModelSpec, Request
from audit_app.engines.load import load_engine

OURS = "ours"
PEERS = {
    "single": "transformers, one clip at a time",
    "batch": "transformers, batch of {}",
    "ct2-float32": "CTranslate2 float32, batch of {}",
    "ct2-int8": "CTranslate2 int8, batch of {}",
    "faster-float32": "faster-whisper float32",
    "faster-int8": "faster-whisper int8",
}

Clip = list[Request]  # clean, then under each condition

_model: Any = None  # in a contender's process


class Contender:
    def __init__(self, name: str, spec: ModelSpec, warm_up: Request, guessing: bool) -> None:
        self._name, self._batch_size = name, 1
        self.texts: dict[int, str] = {}
        self.seconds = self.peak_gb = 0.0
        self._process = ProcessPoolExecutor(1, get_context("spawn"), _load, (name, spec, guessing))
        self._measure([[warm_up]], 1)

    @property
    def title(self) -> str:
        return PEERS.get(self._name, "Fair Hearing").format(self._batch_size)

    def choose_batch_size(self, sample: list[Request], sizes: Sequence[int]) -> None:
        if "{}" in PEERS[self._name]:
            clips = [[request] for request in sample]
            self._batch_size = min(sizes, key=lambda size: self._measure(clips, size)[1] if sizes[1:] else 0)

    def take_turn(self, clips: list[Clip]) -> None:
        texts, seconds, self.peak_gb = self._measure(clips, self._batch_size)
        self.texts |= texts
        self.seconds += seconds

    def _measure(self, clips: list[Clip], batch_size: int) -> tuple[dict[int, str], float, float]:
        return self._process.submit(_measured, self._name, clips, batch_size).result()


def _load(name: str, spec: ModelSpec, guessing: bool) -> None:
    global _model
    library, _, precision = name.partition("-")
    if name == OURS:
        if not guessing:
            from audit_app.engines.decoding import guessing as guesses

            guesses.next_tokens = lambda *_: []
        _model = load_engine(spec)
    elif precision:
        from benchmarks.peers.ctranslate2_whisper import Direct, FasterWhisper

        _model = (Direct if library == "ct2" else FasterWhisper)(spec, precision)
    else:
        from benchmarks.peers.transformers_models import BY_FAMILY

        _model = BY_FAMILY[spec.family](spec)


def _measured(name: str, clips: list[Clip], batch_size: int) -> tuple[dict[int, str], float, float]:
    start = time.perf_counter()
    texts = _run_ours(clips) if name == OURS else _run_peer(clips, batch_size)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    return texts, time.perf_counter() - start, peak


def _run_ours(clips: list[Clip]) -> dict[int, str]:
    """As in an audit: the clean clips first, and then each one's transcript is the guess for its others."""
    texts = {result.key: result.text for result in _model.transcribe(clip[0] for clip in clips)}
    degraded: Iterator[Request] = (
        replace(request, guess=texts[clip[0].key]) for clip in clips for request in clip[1:]
    )
    return texts | {result.key: result.text for result in _model.transcribe(degraded)}


def _run_peer(clips: list[Clip], batch_size: int) -> dict[int, str]:
    requests = [request for condition in zip(*clips, strict=True) for request in condition]
    audio, language = [request.audio for request in requests], requests[0].language
    batches = [audio[start : start + batch_size] for start in range(0, len(audio), batch_size)]
    with ThreadPoolExecutor(getattr(_model, "lanes", 1)) as lanes:
        texts = [
            text for batch in lanes.map(lambda batch: _model(batch, language), batches) for text in batch
        ]
    return {request.key: text for request, text in zip(requests, texts, strict=True)}
