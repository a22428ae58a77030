"""Granite Speech: a chat model that is asked for a transcript."""

import re
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from transformers import AutoTokenizer, GraniteSpeechForConditionalGeneration
from transformers.audio_utils import mel_filter_bank

from audit_app.audio.decode import SAMPLE_RATE
from audit_app.engines import runtime
from audit_app.engines.contract import ModelSpec
from audit_app.engines.generative.llm import LlmEngine, Prompt
from audit_app.errors import AuditError

_FFT, _WINDOW, _HOP = 512, 400, 160
_FRAMES_STACKED = 2
# Only a preamble that speaks of the transcript and ends in a colon: anything less could be speech.
_PREAMBLE = re.compile(
    r"""(?:(?:sure|certainly|of\ course)[,.!]\s*)?
        (?: (?:here(?:\ is|['’]s)\ )?(?:the\ |a\ |your\ )?(?:exact\ )?
            (?:transcript(?:ion)?|transcribed\ (?:speech|text)|written\ (?:form|format|version))
            (?:\ of\ (?:the|this|your)\ (?:speech|audio))?(?:\ is)?
          | the\ (?:user|speaker|audio)\ says
        ):\s*""",
    re.IGNORECASE | re.VERBOSE,
)


class GraniteEngine(LlmEngine):
    def __init__(self, spec: ModelSpec, folder: Path) -> None:
        model = runtime.load_model(GraniteSpeechForConditionalGeneration, spec, folder)
        if model.config.has_lora_adapter and not getattr(model, "peft_config", None):
            raise AuditError(
                f"{spec.source} writes wrong transcripts without its LoRA adapter. Check "
                f"that {folder} has adapter_config.json and adapter_model.safetensors."
            )
        with runtime.loading(spec, folder):
            super().__init__(spec, model, AutoTokenizer.from_pretrained(folder, **runtime.NO_REMOTE_CODE))
            placeholder = self.tokenizer.convert_ids_to_tokens(model.config.audio_token_id)
            chat = [
                {"role": "system", "content": spec.settings["system_prompt"]},
                {"role": "user", "content": placeholder + spec.settings["prompt"]},
            ]
            text = self.tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        self._tokens = torch.tensor(self.tokenizer(text).input_ids)
        self._filters = mel_filters(model.config.encoder_config.input_dim // _FRAMES_STACKED)

    def prompt(self, audio: np.ndarray, language: str) -> Prompt:
        sound = self.model.get_audio_features(features(audio, self._filters).to(self.device)).pooler_output
        return self.embedded(self._tokens, self.model.config.audio_token_id, sound[0])

    def unwrap(self, text: str) -> str:
        return without_chat(text)


def without_chat(text: str) -> str:
    preamble = _PREAMBLE.match(text)
    if not preamble:
        return text
    rest = text[preamble.end() :]
    quoted = re.fullmatch(r'["“]([^"“”]*)["”]\.?', rest)
    return quoted[1] if quoted else rest


def mel_filters(count: int) -> Tensor:
    return torch.from_numpy(mel_filter_bank(_FFT // 2 + 1, count, 0, SAMPLE_RATE / 2, SAMPLE_RATE)).float()


def features(audio: np.ndarray, filters: Tensor) -> Tensor:
    """The library's features. Its extractor needs torchaudio, which fails beside most builds of torch."""
    window = torch.hann_window(_WINDOW)
    spectrum = torch.stft(torch.from_numpy(audio), _FFT, _HOP, _WINDOW, window, return_complex=True)
    levels = (spectrum.abs().square().T @ filters).clamp(min=1e-10).log10()
    levels = levels.clamp(min=levels.max() - 8) / 4 + 1
    rows = len(levels) // _FRAMES_STACKED
    return levels[: rows * _FRAMES_STACKED].reshape(1, rows, -1)


load = GraniteEngine
