"""Greedy decoding by the library's `generate`, for encoder-decoder and LLM-decoder models.

Each piece is encoded alone, because several of these encoders hear padding. Only decoders see a batch,
and they mask it.
"""

import math
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import GenerationConfig, GenerationMixin, LogitsProcessorList, StoppingCriteriaList

from audit_app.audio.decode import SAMPLE_RATE
from audit_app.engines import kernels
from audit_app.engines.batching import BatchedEngine, Said
from audit_app.engines.contract import ModelSpec

# The limit is given again for each such stretch: half a minute of Hindi or Thai is more than 256 tokens.
_SECONDS_PER_TOKEN_LIMIT = 15
_KEPT_SETTINGS = ("bos_token_id", "eos_token_id", "pad_token_id", "decoder_start_token_id", "suppress_tokens")


def make_greedy(model: Any) -> None:
    """Drop a checkpoint's saved beams, sampling, penalties and lengths."""
    kept = {name: getattr(model.generation_config, name) for name in _KEPT_SETTINGS}
    model.generation_config = GenerationConfig(do_sample=False, num_beams=1, use_cache=True, **kept)


class Choices:
    """Passed as a logits processor, it notes the log probability of the best token at each step."""

    def __init__(self) -> None:
        self._steps: list[Tensor] = []

    def __call__(self, tokens: Tensor, scores: Tensor) -> Tensor:
        self._steps.append(scores.amax(-1) - scores.logsumexp(-1))
        return scores

    def table(self) -> Tensor:
        """Rows by steps."""
        return torch.stack(self._steps, 1).cpu()


class GenerativeEngine(BatchedEngine):
    cpu_batch = 8  # a decoder's step is bound by reading its weights, which a batch shares

    def __init__(self, spec: ModelSpec, model: Any, tokenizer: Any) -> None:
        super().__init__(spec, model.device, "generate")
        self.model, self.tokenizer = model, tokenizer
        make_greedy(model)
        kernels.pack_layers(model)

    def inputs(self, pieces: list[np.ndarray], language: str) -> dict[str, Any]:
        """The arguments of `generate`, with the audio already encoded."""
        raise NotImplementedError

    def unwrap(self, text: str) -> str:
        """The transcript within what the model wrote."""
        return text

    def hear(self, pieces: list[np.ndarray], language: str) -> list[Said]:
        limits = [self.token_limit(piece) for piece in pieces]
        choices, steps_left = Choices(), torch.tensor(limits, device=self.device)
        # Not the model's own method: Granite's turns its adapter off when it is given embeddings.
        sequences = GenerationMixin.generate(
            self.model,
            **self.inputs(pieces, language),
            max_new_tokens=max(limits),
            logits_processor=LogitsProcessorList([choices]),
            stopping_criteria=StoppingCriteriaList([lambda *_, **__: steps_left.sub_(1) <= 0]),
        )
        table = choices.table()
        rows = zip(sequences[:, -table.shape[1] :].tolist(), table.tolist(), limits, strict=True)
        return [self._read(tokens[:limit], chosen) for tokens, chosen, limit in rows]

    def token_limit(self, piece: np.ndarray) -> int:
        return (
            math.ceil(len(piece) / SAMPLE_RATE / _SECONDS_PER_TOKEN_LIMIT)
            * self.spec.settings["max_new_tokens"]
        )

    def said(self, written: list[int], log_probabilities: list[float], hit_token_limit: bool) -> Said:
        raw = self.tokenizer.decode(written, skip_special_tokens=True).strip()
        text = self.unwrap(raw)
        return Said(text, log_probabilities, hit_token_limit, None if text == raw else raw)

    def _read(self, tokens: list[int], log_probabilities: list[float]) -> Said:
        ends = np.flatnonzero(np.isin(tokens, self.model.generation_config.eos_token_id))
        length = int(ends[0]) if len(ends) else len(tokens)
        return self.said(tokens[:length], log_probabilities[: min(length + 1, len(tokens))], not len(ends))
