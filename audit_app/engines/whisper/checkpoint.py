"""A loaded Whisper model, held to plain greedy decoding."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional
from transformers import AutoModelForSpeechSeq2Seq, GenerationConfig

from audit_app.audio.decode import SAMPLE_RATE
from audit_app.engines import kernels, runtime
from audit_app.engines.contract import ModelSpec, Transcript, check_audio
from audit_app.engines.families import is_multilingual_whisper
from audit_app.engines.resolve import model_language
from audit_app.errors import AuditError

WINDOW_SECONDS = 30
WINDOW_FRAMES = 3000  # of the spectrogram
FRAMES_PER_STATE = 2  # an encoder state, like a timestamp token, stands for 20 ms
_FRAMES_OF_MARGIN = 8  # so that the last state but one hears only padding
_FRAME_STEP = 100  # each new size needs a new kernel


class Checkpoint:
    def __init__(self, spec: ModelSpec, folder: Path) -> None:
        self.spec = spec
        self.model, self.extractor, self.tokenizer = runtime.load_pretrained(
            AutoModelForSpeechSeq2Seq, spec, folder
        )
        self.device: torch.device = self.model.device
        self._vocabulary = self.tokenizer.get_vocab()
        if "<|notimestamps|>" not in self._vocabulary:
            raise AuditError(f"{spec.source} has no Whisper tokenizer. Save one in {folder}.")
        self.rules = self.model.generation_config = self._greedy_rules()
        self.first_timestamp: int = self.rules.no_timestamps_token_id + 1

    def pack_encoder(self) -> None:
        """For speed. The model can then not be trained."""
        for layer in self.model.model.encoder.layers:
            kernels.pack_layers(layer)
            layer.activation_fn = kernels.folded_into(layer.fc1, layer.activation_fn)

    def language_token(self, language: str) -> str | None:
        """`.en` models take none."""
        code = model_language(self.spec, language)
        return f"<|{code}|>" if self.rules.is_multilingual else None

    def prompt(self, language: str, timestamps: bool) -> list[int]:
        tokens = [self.rules.decoder_start_token_id]
        if token := self.language_token(language):
            tokens += [self.rules.lang_to_id[token], self.rules.task_to_id["transcribe"]]
        return tokens if timestamps else [*tokens, self.rules.no_timestamps_token_id]

    def features(self, audio: np.ndarray) -> torch.Tensor:
        """The spectrogram of the whole clip, at least one window long."""
        check_audio(audio)
        # The padding's frames are all alike, so only the first is worked out.
        hop, window = self.extractor.hop_length, WINDOW_SECONDS * SAMPLE_RATE
        length = max(len(audio), min(len(audio) + self.extractor.n_fft + 2 * hop, window))
        features = self.extractor(
            audio,
            sampling_rate=SAMPLE_RATE,
            padding="max_length",
            max_length=length,
            return_tensors="pt",
        ).input_features[0]
        return functional.pad(features, (0, max(0, WINDOW_FRAMES - features.shape[-1])), "replicate")

    @torch.inference_mode()
    def encode(self, spectrograms: Sequence[torch.Tensor]) -> torch.Tensor:
        """The encoder's states for the first window of each."""
        encoder = self.model.model.encoder
        hidden = torch.stack([self._convolved(each[:, :WINDOW_FRAMES]) for each in spectrograms])
        hidden += encoder.embed_positions.weight
        with kernels.rerouted(self.device):
            for layer in encoder.layers:
                hidden = layer(hidden, None)
        return encoder.layer_norm(hidden)

    def _convolved(self, window: torch.Tensor) -> torch.Tensor:
        """States by width. Padding that is alike comes out alike, apart from the state at the very end."""
        encoder = self.model.model.encoder
        window = functional.pad(window, (0, WINDOW_FRAMES - window.shape[-1]))
        changes = np.flatnonzero((window != window[:, -1:]).any(0))
        frames = _FRAME_STEP * math.ceil((changes.max(initial=0) + _FRAMES_OF_MARGIN) / _FRAME_STEP)
        hidden = functional.gelu(encoder.conv1(window[None, :, :frames].to(self.device)))
        states = functional.gelu(encoder.conv2(hidden))[0].T
        alike = states[-2].expand(WINDOW_FRAMES // FRAMES_PER_STATE - len(states), -1)
        return torch.cat([states[:-1], alike, states[-1:]])

    def tokens(self, text: str) -> list[int]:
        """Text as the model would write it; anything that looks like a control token stays text."""
        spaced = " " + text.strip().replace("<|", "< |")
        return self.tokenizer.encode(spaced, add_special_tokens=False)

    def transcript(
        self, key: int, tokens: Sequence[int], log_probabilities: list[float], hit_token_limit: bool
    ) -> Transcript:
        text = self.tokenizer.decode(tokens, skip_special_tokens=True).strip()
        return Transcript(key, text, runtime.confidence(log_probabilities), hit_token_limit)

    def _greedy_rules(self) -> GenerationConfig:
        """Keep the suppressed tokens, but not the beams, penalties or forced language of a fine-tune."""
        saved, ids = self.model.generation_config, self._vocabulary
        multilingual = is_multilingual_whisper(self.model.config.vocab_size)
        rules = GenerationConfig(
            do_sample=False,
            num_beams=1,
            decoder_start_token_id=ids["<|startoftranscript|>"],
            eos_token_id=ids["<|endoftext|>"],
            pad_token_id=ids["<|endoftext|>"],
            suppress_tokens=saved.suppress_tokens or None,
            begin_suppress_tokens=saved.begin_suppress_tokens or None,
            no_timestamps_token_id=ids["<|notimestamps|>"],
            max_initial_timestamp_index=getattr(saved, "max_initial_timestamp_index", None),
            alignment_heads=getattr(saved, "alignment_heads", None),
            is_multilingual=multilingual,
        )
        if multilingual:
            tokens = [f"<|{code}|>" for code in self.spec.languages or ()]
            rules.lang_to_id = {token: ids[token] for token in tokens if token in ids}
            rules.task_to_id = {"transcribe": ids["<|transcribe|>"]}
        return rules
