"""The Whisper engine."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from audit_app.engines import runtime
from audit_app.engines.contract import Failure, ModelSpec, Request, TimedWord, Transcript
from audit_app.engines.decoding.check import agrees_with_library
from audit_app.engines.decoding.loop import Loop
from audit_app.engines.timing import WordPlacer
from audit_app.engines.whisper import library, times
from audit_app.engines.whisper.checkpoint import WINDOW_SECONDS, Checkpoint
from audit_app.engines.whisper.decoder import Decoder
from audit_app.engines.whisper.progress import Progress

_PROBE_TOKENS = 16


class WhisperEngine:
    def __init__(self, spec: ModelSpec, folder: Path) -> None:
        self._checkpoint = Checkpoint(spec, folder)
        self._checkpoint.pack_encoder()
        listen, align = partial(times.listen, self._checkpoint), partial(times.align, self._checkpoint)
        self._placer = WordPlacer(WINDOW_SECONDS, listen, self._read, align)

    @property
    def provenance(self) -> dict[str, Any]:
        return runtime.provenance(self._checkpoint.device, "tuned loop" if self._loop else "generate")

    def transcribe(self, requests: Iterable[Request]) -> Iterator[Transcript | Failure]:
        decode = partial(tuned, self._loop) if self._loop else partial(library.generate, self._checkpoint)
        return decode(requests, self._checkpoint.spec.settings["max_new_tokens"])

    def word_times(self, audio: np.ndarray, language: str, text: str) -> list[TimedWord]:
        return self._placer.place(audio, language, text)

    def _read(self, pieces: list[times.Piece], language: str) -> list[str]:
        results = self.transcribe(Request(key, piece.audio, language) for key, piece in enumerate(pieces))
        texts = {result.key: result.text for result in results if isinstance(result, Transcript)}
        return [texts.get(key, "") for key in range(len(pieces))]

    @cached_property
    def _loop(self) -> Loop[Decoder] | None:
        """Built on first use: word times for a short clip need neither it nor its check."""
        checkpoint = self._checkpoint
        loop = Loop(Decoder(checkpoint))
        ours = partial(tuned, loop, max_new_tokens=_PROBE_TOKENS)
        theirs = partial(library.generate, checkpoint, max_new_tokens=_PROBE_TOKENS)
        return loop if agrees_with_library(checkpoint.spec, checkpoint.device, ours, theirs) else None


def tuned(
    loop: Loop[Decoder], requests: Iterable[Request], max_new_tokens: int
) -> Iterator[Transcript | Failure]:
    return loop(Progress(loop.model.checkpoint, request, max_new_tokens) for request in requests)


load = WhisperEngine
