"""Transcription by the library's `generate`: the yardstick for our loop, and its stand-in."""

from collections.abc import Iterable, Iterator

import torch
from transformers import LogitsProcessorList

from audit_app.engines import runtime
from audit_app.engines.contract import Failure, Request, Transcript
from audit_app.engines.whisper.checkpoint import WINDOW_FRAMES, Checkpoint


def generate(
    checkpoint: Checkpoint, requests: Iterable[Request], max_new_tokens: int
) -> Iterator[Transcript | Failure]:
    def transcribe(request: Request) -> Transcript:
        language = checkpoint.language_token(request.language)
        features = checkpoint.features(request.audio)
        timestamps = features.shape[-1] > WINDOW_FRAMES
        longest = len(checkpoint.prompt(request.language, timestamps)) + max_new_tokens
        recorder = _Recorder(longest, checkpoint.rules.eos_token_id)
        tokens = checkpoint.model.generate(
            features[None].to(checkpoint.device),
            language=language,
            task="transcribe" if language else None,
            return_timestamps=timestamps,
            max_new_tokens=max_new_tokens,
            logits_processor=LogitsProcessorList([recorder]),
        )
        return checkpoint.transcript(
            request.key, tokens[0].tolist(), recorder.log_probabilities, recorder.hit_token_limit
        )

    return (runtime.answer(transcribe, request) for request in requests)


class _Recorder:
    """A logits processor that changes nothing, and notes what greedy decoding is about to choose."""

    def __init__(self, longest: int, end_token: int) -> None:
        self._longest, self._end_token = longest, end_token
        self.log_probabilities: list[float] = []
        self.hit_token_limit = False

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        log_probability, token = scores[0].log_softmax(-1).max(-1)
        self.log_probabilities.append(float(log_probability))
        self.hit_token_limit |= input_ids.shape[1] + 1 == self._longest and int(token) != self._end_token
        return scores
