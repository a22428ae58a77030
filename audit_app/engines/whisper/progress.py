"""One clip's way through its windows, by the rules of the library's `generate`."""

from functools import partial

import torch
from torch import Tensor
from transformers.generation.logits_process import WhisperTimeStampLogitsProcessor

from audit_app.engines import runtime
from audit_app.engines.contract import Failure, Request, Transcript
from audit_app.engines.decoding.attention import Memory
from audit_app.engines.decoding.draft import Draft
from audit_app.engines.whisper.checkpoint import FRAMES_PER_STATE, WINDOW_FRAMES, Checkpoint


class Progress:
    def __init__(self, checkpoint: Checkpoint, request: Request, max_new_tokens: int) -> None:
        self.key, self.audio = request.key, request.audio
        self._checkpoint, self._request, self._max_new_tokens = checkpoint, request, max_new_tokens
        self._likely = checkpoint.tokens(request.guess) if request.guess else []
        self._features: Tensor | None = None
        self._frames = self._seek = 0
        self._kept: list[int] = []
        self._log_probabilities: list[float] = []
        self._hit_token_limit = False

    def unheard(self) -> Tensor:
        """The spectrogram, from the next window on."""
        if self._features is None:
            self._features = self._checkpoint.features(self.audio)
            self._frames = self._features.shape[-1]
        return self._features[:, self._seek :]

    def draft(self, memory: Memory) -> Draft:
        timed = self._frames > WINDOW_FRAMES
        prompt = self._checkpoint.prompt(self._request.language, timed)
        rule = partial(self._forbid, prompt, timed)
        ends = [self._checkpoint.rules.eos_token_id]
        return Draft(memory, prompt, self._likely, ends, self._max_new_tokens, rule)

    def keep(self, draft: Draft) -> bool:
        kept, frames = whole_segments(draft.written, self._checkpoint.first_timestamp)
        self._kept += kept
        self._log_probabilities += draft.log_probabilities
        self._hit_token_limit |= draft.hit_token_limit
        self._seek += frames
        return self._seek >= self._frames

    def answer(self, failure: Failure | None) -> Transcript | Failure:
        return failure or runtime.answer(Progress._transcript, self)

    def _transcript(self) -> Transcript:
        return self._checkpoint.transcript(
            self.key, self._kept, self._log_probabilities, self._hit_token_limit
        )

    def _forbid(self, prompt: list[int], timed: bool, written: list[int], logits: Tensor) -> None:
        rules = self._checkpoint.rules
        if not written:
            logits[rules.begin_suppress_tokens or []] = -torch.inf
        if timed:
            timestamp_rules = WhisperTimeStampLogitsProcessor(rules, begin_index=len(prompt))
            logits[:] = timestamp_rules(torch.tensor([prompt + written]), logits[None])[0]


def whole_segments(tokens: list[int], first_timestamp: int) -> tuple[list[int], int]:
    """The tokens to keep from a window, and the frames they cover.

    Two timestamps in a row end one segment and start another. A segment left open is heard again.
    """
    timed = [token >= first_timestamp for token in tokens]
    joints = [index for index in range(len(tokens) - 1) if timed[index] and timed[index + 1]]
    if not joints or timed[-2:] == [False, True]:
        return tokens, WINDOW_FRAMES
    frames = (tokens[joints[-1]] - first_timestamp) * FRAMES_PER_STATE
    # A joint at time zero would bring the same window back for ever.
    return (tokens[: joints[-1]], frames) if frames else (tokens, WINDOW_FRAMES)
