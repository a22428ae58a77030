"""A prompted corrector: an instruction, some examples, and then the transcript."""

import time
import zlib
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np

from audit_app.engines.registry import is_local
from audit_app.mitigate.orders import Correction, Lesson, Question, UsePrompt

Conversation = list[dict[str, str]]


class Chat(Protocol):
    provenance: dict[str, Any]

    def reply(
        self, conversations: Sequence[Conversation], questions: Sequence[Question]
    ) -> list[Correction]: ...


class PromptedCorrector:
    """It imports torch only for a local model or an embedder."""

    def __init__(self, order: UsePrompt) -> None:
        self._order, self._chat = order, _chat(order)
        self.provenance = self._chat.provenance
        if order.embedder:
            from audit_app.mitigate.embedding import Embedder

            self._embed = Embedder(order.embedder)
            self._vectors = self._embed([_candidates(lesson)[0] for lesson in order.pool])

    def correct(self, questions: Sequence[Question]) -> list[Correction]:
        started = time.perf_counter()
        conversations = self.conversations(questions)
        picking = (time.perf_counter() - started) / len(questions)
        answers = self._chat.reply(conversations, questions)
        return [answer._replace(seconds=answer.seconds + picking) for answer in answers]

    def conversations(self, questions: Sequence[Question]) -> list[Conversation]:
        return [
            conversation(self._order.prompt, examples, question)
            for examples, question in zip(self.examples(questions), questions, strict=True)
        ]

    def examples(self, questions: Sequence[Question]) -> list[list[Lesson]]:
        """For each question. The most similar example comes last, next to it."""
        order, count = self._order, self._order.examples
        if order.embedder:
            likeness = self._embed([question[0] for question in questions]) @ self._vectors.T
            picks = [_highest(row, count) for row in likeness]
        else:
            seeds = ([order.seed, zlib.crc32(question[0].encode())] for question in questions)
            picks = [
                np.random.default_rng(seed).choice(len(order.pool), count, replace=False) for seed in seeds
            ]
        return [[order.pool[place] for place in places] for places in picks]


def conversation(prompt: str, examples: Sequence[Lesson], question: Question) -> Conversation:
    turns = [("system", prompt)]
    for example in examples:
        turns += [("user", _asked(_candidates(example))), ("assistant", example.wanted)]
    return [{"role": role, "content": text} for role, text in [*turns, ("user", _asked(question))]]


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    places = np.argpartition(values, -count)[-count:]
    return places[np.argsort(values[places])]


def _candidates(lesson: Lesson) -> Question:
    assert isinstance(lesson.given, Sequence)
    return lesson.given


def _asked(question: Question) -> str:
    if len(question) == 1:
        return f"Transcript: {question[0]}"
    return "\n".join(f"Candidate {number}: {text}" for number, text in enumerate(question, 1))


def _chat(order: UsePrompt) -> Chat:
    if not is_local(order.model):
        from audit_app.mitigate.served_chat import ServedChat

        return ServedChat(order.model)
    from audit_app.mitigate.local_chat import LocalChat

    return LocalChat(order.model)
