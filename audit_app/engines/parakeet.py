"""Parakeet in transformers: a FastConformer, which masks its padding, under a CTC or transducer head."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from audit_app.audio.decode import SAMPLE_RATE
from audit_app.engines import kernels, runtime
from audit_app.engines.batching import BatchedEngine, Said
from audit_app.engines.contract import ModelSpec
from audit_app.engines.files import read_settings
from audit_app.engines.generative.generation import Choices, make_greedy

_CLASSES = {
    "parakeet_ctc": "ParakeetForCTC",
    "parakeet_rnnt": "ParakeetForRNNT",
    "parakeet_tdt": "ParakeetForTDT",
}


class ParakeetEngine(BatchedEngine):
    longest_seconds = 40.0

    def __init__(self, spec: ModelSpec, folder: Path) -> None:
        kind = read_settings(folder / "config.json")["model_type"]
        model_class = getattr(transformers, _CLASSES[kind])
        self._model, self._extractor, self._tokenizer = runtime.load_pretrained(model_class, spec, folder)
        self._is_ctc = kind == "parakeet_ctc"
        make_greedy(self._model)
        kernels.pack_layers(self._model)
        self._end_token = self._model.generation_config.eos_token_id or -1
        super().__init__(spec, self._model.device, "greedy CTC" if self._is_ctc else "generate")

    def hear(self, pieces: list[np.ndarray], language: str) -> list[Said]:
        features = self._extractor(pieces, sampling_rate=SAMPLE_RATE, return_tensors="pt").to(self.device)
        frames = self._model._get_subsampling_output_length(features.attention_mask.sum(-1)).tolist()
        return self._read_frames(features, frames) if self._is_ctc else self._transduce(features, frames)

    def _read_frames(self, features: Any, frames: list[int]) -> list[Said]:
        best = self._model(**features).logits.log_softmax(-1).cpu().max(-1)
        return [
            self._said(tokens[:count], chosen[:count], self._model.config.pad_token_id)
            for chosen, tokens, count in zip(*best, frames, strict=True)
        ]

    def _transduce(self, features: Any, frames: list[int]) -> list[Said]:
        config, choices = self._model.config, Choices()
        output = self._model.generate(
            **features,
            max_new_tokens=config.max_symbols_per_step * max(frames),
            logits_processor=transformers.LogitsProcessorList([choices]),
        )
        tokens, reached = output.sequences[:, 1:].cpu(), output.durations[:, 1:].cumsum(-1).cpu()
        # A row runs on while the batch does. It ends at its own last frame, end token or limit.
        going = (reached < torch.tensor(frames)[:, None]) & (tokens != self._end_token)
        said = []
        for row, (count, chosen) in enumerate(zip(frames, choices.table(), strict=True)):
            needed, limit = int(going[row].cumprod(0).sum()) + 1, config.max_symbols_per_step * count
            steps = slice(min(needed, limit))
            said.append(self._said(tokens[row, steps], chosen[steps], config.blank_token_id, needed > limit))
        return said

    def _said(self, tokens: Any, chosen: Any, blank: int, stuck: bool = False) -> Said:
        # A transducer's repeated token is a repeated sound; only CTC merges them.
        kept = tokens.unique_consecutive() if self._is_ctc else tokens
        text = self._tokenizer.decode(
            kept[kept != blank].tolist(), skip_special_tokens=True, group_tokens=False
        )
        return Said(text, runtime.spoken(chosen, tokens, blank), stuck)


load = ParakeetEngine
