"""A trained corrector: how it is taught, and how it is asked."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import peft

from audit_app.mitigate.greedy import Tokens, padded
from audit_app.mitigate.orders import WEIGHTS, Correction, Course, Lesson, Question, UseTrained
from audit_app.mitigate.pinning import CAUSAL
from audit_app.mitigate.training import IGNORED, Draw
from audit_app.mitigate.writer import Writer


def _prompt(writer: Writer, question: Question) -> Tokens:
    text = f"Transcript: {question[0]}\nCorrected:" if writer.causal else f"correct: {question[0]}"
    return writer.tokens(text, whole=True)


class CorrectorLearner:
    unteachable = "are too long for the model, or hold characters that it lacks"
    float16_safe = False  # T5 overflows

    def __init__(self, course: Course) -> None:
        self._writer = Writer(course.model)
        self.model = self._writer.model
        self.learning_rate = 3e-4
        if self._writer.causal:
            rank = course.lora_rank
            lora = peft.LoraConfig(
                r=rank,
                lora_alpha=2 * rank,
                lora_dropout=0.05,
                target_modules="all-linear",
                task_type="CAUSAL_LM",
            )
            self.model, self.learning_rate = peft.get_peft_model(self.model, lora), 2e-4

    def target(self, lesson: Lesson) -> Tokens | None:
        writer, prompt = self._writer, self._given(lesson)
        target = [*writer.tokens(" " * writer.causal + lesson.wanted), writer.end]
        length = len(prompt) + len(target) if writer.causal else max(len(prompt), len(target))
        return target if length <= writer.context and writer.can_write(prompt + target) else None

    def batch(self, draws: list[Draw]) -> dict[str, Any]:
        inputs, labels = [self._given(draw.lesson) for draw in draws], [draw.target for draw in draws]
        if self._writer.causal:
            pairs = list(zip(inputs, labels, strict=True))
            inputs = [prompt + target for prompt, target in pairs]
            labels = [[IGNORED] * len(prompt) + target for prompt, target in pairs]
        return {
            "input_ids": padded(inputs, self._writer.padding),
            "attention_mask": padded([[1] * len(row) for row in inputs], 0),
            "labels": padded(labels, IGNORED),
        }

    def save(self, folder: Path) -> None:
        if self._writer.causal:
            self.model.save_pretrained(folder, save_embedding_layers=False)
        else:
            self.model.save_pretrained(folder)
            self._writer.tokenizer.save_pretrained(folder)

    def _given(self, lesson: Lesson) -> Tokens:
        assert isinstance(lesson.given, Sequence)
        return _prompt(self._writer, lesson.given)


class TrainedCorrector:
    def __init__(self, order: UseTrained) -> None:
        weights = order.folder / WEIGHTS
        if order.model.family == CAUSAL:
            self._writer = Writer(order.model)
            self._writer.model = peft.PeftModel.from_pretrained(
                self._writer.model, weights
            ).merge_and_unload()
        else:
            self._writer = Writer(order.model, weights)
        self.provenance = self._writer.provenance

    def correct(self, questions: Sequence[Question]) -> list[Correction]:
        return self._writer.answer([_prompt(self._writer, question) for question in questions], questions)
