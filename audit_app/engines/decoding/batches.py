"""One step of the decoder for many drafts, laid out to suit the CPU or a GPU."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Any, Protocol

import torch
from torch import Tensor

from audit_app.engines.decoding.attention import Attention, Block, Memory, Row, power_of_two
from audit_app.engines.decoding.draft import Draft
from audit_app.engines.decoding.replay import Replays

_FREE_TOKENS = 128  # a GPU's step takes about as long for these as for one
_MOST_TOKENS = 512  # their logits take 300 MB for a large vocabulary
_LEAST_FILL = 0.75
_LEAST_REACH = 64


class Model(Protocol):
    @property
    def device(self) -> torch.device: ...

    def hear(self, clips: Sequence[Any]) -> list[Draft]:
        """Encode the next stretch of each clip. This is most of the work, and any thread may do it."""

    def logits(self, tokens: Tensor, attention: Attention) -> Tensor:
        """For each token, of the one after it."""


class Ragged:
    """For the CPU, where every product counts: a draft adds what it offers, and attends alone."""

    heard_together = 1

    def __init__(self, model: Model, rows: int = 16) -> None:
        self._model, self.rows = model, rows

    def step(self, drafts: Sequence[Draft]) -> None:
        offers = [draft.offer() for draft in drafts]
        pairs = zip(drafts, offers, strict=True)
        attention = Attention([Row(draft.memory, draft.place, len(offer)) for draft, offer in pairs])
        tokens = attention.places.new_tensor([token for offer in offers for token in offer])
        starts = [0, *accumulate(map(len, offers[:-1]))]
        _choose(drafts, offers, starts, self._model.logits(tokens, attention))


class Rectangular:
    """For a GPU, where every call counts: drafts have seats in one memory, and add the same number of tokens.

    Steps then come in a few shapes, whose tensors stay in place, so that each can be recorded and replayed.
    Filler is written past a draft's last place, where nothing looks before it is written again.
    """

    heard_together = 16
    _memory: Memory
    _logits: Tensor

    def __init__(self, model: Model, rows: int = 64) -> None:
        self._model, self.rows = model, rows
        self._seats: dict[Draft, int] = {}
        self._replays = Replays(model.device)

    def step(self, drafts: Sequence[Draft]) -> None:
        self._seat(drafts)
        height = min(power_of_two(max(self._seats.values()) + 1), self.rows)
        offers = [draft.offer() for draft in drafts]
        width = _width(height, [len(offer) for offer in offers])
        reads = [offer[:width] for offer in offers]
        reach = max(power_of_two(max(draft.place for draft in drafts) + width), _LEAST_REACH)
        self._make_room(reach)

        tokens, places = [0] * (height * width), list(range(width)) * height
        starts = [self._seats[draft] * width for draft in drafts]
        for draft, read, start in zip(drafts, reads, starts, strict=True):
            tokens[start : start + len(read)] = read
            places[start : start + width] = range(draft.place, draft.place + width)
        self._inputs[:, : len(tokens)] = torch.tensor([tokens, places])
        logits = self._replays.run((height, width, reach), partial(self._forward, height, width, reach))
        _choose(drafts, reads, starts, logits)

    def _forward(self, height: int, width: int, reach: int) -> Tensor:
        tokens, places = self._inputs[:, : height * width]
        logits = self._model.logits(
            tokens, Attention([Block(self._memory, places.view(height, width), reach)])
        )
        # Were each recording to keep its own logits, they would take gigabytes.
        if not hasattr(self, "_logits"):
            self._logits = logits.new_empty(_MOST_TOKENS, logits.shape[-1])
        return self._logits[: len(logits)].copy_(logits)

    def _seat(self, drafts: Sequence[Draft]) -> None:
        if not hasattr(self, "_memory"):
            heads, audio = drafts[0].memory.heads, drafts[0].memory.audio
            self._memory = Memory(heads, self.rows, None if audio is None else audio.repeat(self.rows, 1, 1))
            self._inputs = torch.zeros(2, _MOST_TOKENS, dtype=torch.long, device=heads.device)
        self._seats = {draft: self._seats[draft] for draft in drafts if draft in self._seats}
        free = sorted(set(range(self.rows)) - set(self._seats.values()))
        for draft, seat in zip([each for each in drafts if each not in self._seats], free, strict=False):
            self._make_room(draft.place)
            # No mask hides a NaN, so none may be left by the seat's last draft.
            text = self._memory.text[:, :, seat].zero_()
            text[..., : draft.place, :] = draft.memory.text[:, :, 0, :, : draft.place]
            if self._memory.audio is not None and draft.memory.audio is not None:
                self._memory.audio[seat] = draft.memory.audio[0]
            self._seats[draft], draft.memory = seat, self._memory

    def _make_room(self, places: int) -> None:
        if self._memory.make_room(places):
            self._replays.forget()


def _width(height: int, offered: list[int]) -> int:
    """As many tokens a row as are free, or mostly not filler."""
    width = 1
    while width < max(offered) and (size := 2 * width * height) <= _MOST_TOKENS:
        if size > _FREE_TOKENS and sum(min(count, 2 * width) for count in offered) < _LEAST_FILL * size:
            break
        width *= 2
    return width


def _choose(drafts: Sequence[Draft], reads: list[list[int]], starts: list[int], logits: Tensor) -> None:
    rows = [
        (draft, read, slice(start, start + len(read)))
        for draft, read, start in zip(drafts, reads, starts, strict=True)
    ]
    for draft, read, part in rows:
        draft.restrict(read, logits[part])
    best = logits.max(-1, keepdim=True).indices
    choices, log_probabilities = best[:, 0].tolist(), logits.log_softmax(-1).gather(-1, best)[:, 0].tolist()
    for draft, read, part in rows:
        draft.advance(read, choices[part], log_probabilities[part])
