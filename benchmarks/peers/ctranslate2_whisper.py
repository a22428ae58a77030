"""Whisper on CTranslate2, directly and through faster-whisper, held to the same greedy decoding.

On the CPU each core has its own copy of the work, as CTranslate2 advises for throughput.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import ctranslate2
import faster_whisper
import numpy as np
import torch
import transformers

from audit_app.engines.contract import ModelSpec
from audit_app.engines.files import model_folder
from benchmarks.peers.transformers_models import RATE, WINDOW

LANES = 1 if torch.cuda.is_available() else torch.get_num_threads()


@contextmanager
def _converted(spec: ModelSpec) -> Iterator[str]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    source, kept = str(model_folder(spec)), ["tokenizer.json", "preprocessor_config.json"]
    with TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(source, copy_files=kept).convert(folder, force=True)
        yield folder


class Direct:
    """Hears only the first 30 s of a clip."""

    lanes = LANES

    def __init__(self, spec: ModelSpec, precision: str) -> None:
        self._extractor = transformers.AutoFeatureExtractor.from_pretrained(model_folder(spec))
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(model_folder(spec))
        self._longest = 2 * spec.settings["max_new_tokens"]  # it writes at most half of this
        self._multilingual = spec.languages != ("en",)
        with _converted(spec) as folder:
            self._model = ctranslate2.models.Whisper(
                folder, device="auto", compute_type=precision, inter_threads=LANES, intra_threads=1
            )

    def __call__(self, clips: list[np.ndarray], language: str) -> list[str]:
        features = self._extractor(clips, sampling_rate=RATE, return_tensors="np").input_features
        task = [f"<|{language}|>", "<|transcribe|>"] if self._multilingual else []
        prompt = ["<|startoftranscript|>", *task, "<|notimestamps|>"]
        results = self._model.generate(
            ctranslate2.StorageView.from_array(np.ascontiguousarray(features)),
            [prompt] * len(clips),
            beam_size=1,
            max_length=self._longest,
        )
        tokens = [result.sequences_ids[0] for result in results]
        return [text.strip() for text in self._tokenizer.batch_decode(tokens, skip_special_tokens=True)]


class FasterWhisper:
    """It batches only the windows of one recording."""

    lanes = LANES

    def __init__(self, spec: ModelSpec, precision: str) -> None:
        with _converted(spec) as folder:
            self._model = faster_whisper.WhisperModel(
                folder, compute_type=precision, num_workers=LANES, cpu_threads=1
            )

    def __call__(self, clips: list[np.ndarray], language: str) -> list[str]:
        return [self._transcribe(clip, language) for clip in clips]

    def _transcribe(self, clip: np.ndarray, language: str) -> str:
        segments, _ = self._model.transcribe(
            clip,
            language,
            beam_size=1,
            temperature=0,
            no_speech_threshold=None,
            condition_on_previous_text=False,
            without_timestamps=len(clip) <= WINDOW,
        )
        return "".join(segment.text for segment in segments).strip()
