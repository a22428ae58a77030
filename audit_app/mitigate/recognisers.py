"""How Whisper and CTC models are taught."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import metadata_save
from transformers import AutoModelForCTC

from audit_app.audio.conditions import Condition
from audit_app.audio.decode import SAMPLE_RATE
from audit_app.audio.source import AudioSource
from audit_app.engines import runtime
from audit_app.engines.files import MODEL_CARD, model_folder
from audit_app.engines.whisper.checkpoint import Checkpoint
from audit_app.mitigate.greedy import Tokens, padded
from audit_app.mitigate.orders import LONGEST_TRAINING_SECONDS, Course, Lesson
from audit_app.mitigate.training import IGNORED, Draw

_SHORTEST_SAMPLES = SAMPLE_RATE // 2  # SpecAugment needs room for one mask
_LONGEST_SAMPLES = LONGEST_TRAINING_SECONDS * SAMPLE_RATE
_SPOKEN_SIGNS = "%&@"


def heard(draw: Draw, conditions: Sequence[Condition], seed: int) -> np.ndarray:
    """With conditions, half the hearings are clean and the rest are degraded afresh by one of them."""
    source = draw.lesson.given
    assert isinstance(source, AudioSource)
    clean = source.load()
    random = np.random.default_rng([seed, draw.turn])
    if not conditions or random.random() < 0.5:
        return clean
    condition = conditions[int(random.integers(len(conditions)))]
    degraded = condition.apply(clean, f"{source.seed}/training/{seed}/{draw.turn}").samples
    return degraded if len(degraded) <= _LONGEST_SAMPLES else clean


class _Recogniser:
    float16_safe = True
    model: Any
    _extractor: Any
    _tokenizer: Any

    def __init__(self, course: Course) -> None:
        self._course = course

    def save(self, folder: Path) -> None:
        for part in (self.model, self._extractor, self._tokenizer):
            part.save_pretrained(folder)
        if languages := self._course.model.languages:
            metadata_save(folder / MODEL_CARD, {"language": list(languages)})

    def _audio(self, draws: list[Draw]) -> list[np.ndarray]:
        return [heard(draw, self._course.conditions, self._course.seed) for draw in draws]


class WhisperLearner(_Recogniser):
    unteachable = "have references too long for the model"
    learning_rate = 1e-5

    def __init__(self, course: Course) -> None:
        super().__init__(course)
        self._checkpoint = Checkpoint(course.model, model_folder(course.model))
        self._extractor, self._tokenizer = self._checkpoint.extractor, self._checkpoint.tokenizer
        self.model = self._checkpoint.model.requires_grad_(True)
        self.model.model.encoder.embed_positions.requires_grad_(False)  # fixed sinusoids

    def target(self, lesson: Lesson) -> Tokens | None:
        # A corpus in capitals would spend the training on teaching Whisper to shout.
        text = lesson.wanted.capitalize() if lesson.wanted.isupper() else lesson.wanted
        # The model puts the start token back when it shifts the labels.
        prompt = self._checkpoint.prompt(lesson.language, timestamps=False)[1:]
        target = [*prompt, *self._checkpoint.tokens(text), self._checkpoint.rules.eos_token_id]
        return target if len(target) <= self.model.config.max_target_positions else None

    def batch(self, draws: list[Draw]) -> dict[str, Any]:
        features = self._extractor(self._audio(draws), sampling_rate=SAMPLE_RATE, return_tensors="pt")
        return {**features, "labels": padded([draw.target for draw in draws], IGNORED)}


class CtcLearner(_Recogniser):
    unteachable = "have references with digits or letters that are not in the model's alphabet"
    learning_rate = 3e-5

    def __init__(self, course: Course) -> None:
        super().__init__(course)
        self.model, self._extractor, self._tokenizer = runtime.load_pretrained(
            AutoModelForCTC, course.model, model_folder(course.model)
        )
        self.model.requires_grad_(True).freeze_feature_encoder()
        self.model.config.update({"ctc_loss_reduction": "mean", "ctc_zero_infinity": True})
        size = self.model.config.vocab_size
        self._alphabet = {letter: id for letter, id in self._tokenizer.get_vocab().items() if id < size}
        self._space = self._alphabet.pop(self._tokenizer.word_delimiter_token, None)

    def target(self, lesson: Lesson) -> Tokens | None:
        """None where something that was said cannot be spelt: leaving it out would teach deletions."""
        target: Tokens = []
        for character in unicodedata.normalize("NFC", lesson.wanted):
            bare = unicodedata.normalize("NFD", character)[0] if character < "\u0250" else character
            forms = character, character.swapcase(), bare, bare.swapcase()
            kind = unicodedata.category(character)
            if (known := next((form for form in forms if form in self._alphabet), None)) is not None:
                target.append(self._alphabet[known])
            elif kind[0] in "LMN" or kind == "Sc" or character in _SPOKEN_SIGNS:
                return None
            elif (character.isspace() or kind == "Pd") and target and target[-1] != self._space:
                target += [] if self._space is None else [self._space]
        return (target[:-1] if target[-1:] == [self._space] else target) or None

    def batch(self, draws: list[Draw]) -> dict[str, Any]:
        audio = [np.pad(each, (0, max(0, _SHORTEST_SAMPLES - len(each)))) for each in self._audio(draws)]
        # The mask keeps padding out of each clip's normalisation, even for a model that is not given it.
        values = self._extractor(
            audio, sampling_rate=SAMPLE_RATE, padding=True, return_attention_mask=True, return_tensors="pt"
        )
        if not self._extractor.return_attention_mask:
            del values["attention_mask"]
        return {**values, "labels": padded([draw.target for draw in draws], IGNORED)}
