"""Qwen3-ASR. Its processor's parsed output erases loops, so the tokens are decoded as they are."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import Qwen3ASRForConditionalGeneration

from audit_app.engines import runtime
from audit_app.engines.contract import ModelSpec
from audit_app.engines.generative.llm import LlmEngine, Prompt


class QwenEngine(LlmEngine):
    def __init__(self, spec: ModelSpec, folder: Path) -> None:
        self._processor = runtime.load_processor(spec, folder)
        model = runtime.load_model(Qwen3ASRForConditionalGeneration, spec, folder)
        model.model.audio_tower.to(memory_format=torch.channels_last)  # its convolutions take a third less
        super().__init__(spec, model, self._processor.tokenizer)

    def prompts(self, pieces: Sequence[np.ndarray], languages: Sequence[str]) -> list[Prompt]:
        """The extractor hears padding, so it takes each piece alone. The encoder leaves padding out."""
        ask, placeholder = self._processor.apply_transcription_request, self.model.config.audio_token_id
        requests = [ask(piece, language=language) for piece, language in zip(pieces, languages, strict=True)]
        features = pad_sequence([each.input_features[0].T for each in requests], True).mT.contiguous()
        mask = pad_sequence([each.input_features_mask[0] for each in requests], True)
        sound = self.model.get_audio_features(features.to(self.device), mask.to(self.device)).pooler_output
        prompts = [each.input_ids[0] for each in requests]
        sounds = sound.split([int((tokens == placeholder).sum()) for tokens in prompts])
        return [self.embedded(tokens, placeholder, own) for tokens, own in zip(prompts, sounds, strict=True)]


load = QwenEngine
