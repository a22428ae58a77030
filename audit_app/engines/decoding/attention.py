"""Attention for rows that differ in length, and in how many tokens they add."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from audit_app.engines import kernels

_FEWEST_PLACES = 32


def power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


class Heads(NamedTuple):
    layers: int
    of_queries: int
    of_keys: int
    size: int
    device: torch.device


class Memory:
    """What some rows attend to: their text's keys and values and, for Whisper, the encoder's states."""

    def __init__(self, heads: Heads, rows: int, audio: Tensor | None = None) -> None:
        self.heads, self.audio = heads, audio
        self.text = torch.zeros(heads.layers, 2, rows, heads.of_keys, 0, heads.size, device=heads.device)

    def make_room(self, places: int) -> bool:
        """True if the keys and values had to move."""
        held = self.text.shape[-2]
        if places > held:
            self.text = functional.pad(self.text, (0, 0, 0, max(power_of_two(places), _FEWEST_PLACES) - held))
        return places > held

    @cached_property
    def packed_audio(self) -> tuple[Tensor, Tensor]:
        """A lone row's states, laid out for both products of cross-attention."""
        assert self.audio is not None
        return kernels.pack(self.audio[0]), kernels.pack(self.audio[0].T)


class Block:
    """The first rows of a memory, each adding the same number of tokens, so that they attend in one call."""

    def __init__(self, memory: Memory, places: Tensor, reach: int) -> None:
        """`places` is rows by tokens, and all of them are under `reach`."""
        self.places, self._memory = places, memory
        self._text = memory.text[:, :, : len(places), :, :reach]
        self._rows = torch.arange(len(places), device=places.device)[:, None]
        # Heads that share their keys are taken as further queries of one head.
        sharing = memory.heads.of_queries // memory.heads.of_keys
        later = torch.arange(reach, device=places.device) > places.repeat(1, sharing)[:, None, :, None]
        self._mask = torch.zeros_like(later, dtype=torch.float32).masked_fill_(later, -torch.inf)

    def to_text(self, depth: int, queries: Tensor, keys_and_values: Tensor, scale: float) -> Tensor:
        text, (rows, count) = self._text[depth], self.places.shape
        text[:, self._rows, :, self.places] = keys_and_values.unflatten(0, (rows, count))
        asking = queries.unflatten(0, (rows, count)).transpose(1, 2)
        shared = asking.reshape(rows, self._memory.heads.of_keys, -1, asking.shape[-1])
        mixed = functional.scaled_dot_product_attention(shared, text[0], text[1], self._mask, scale=scale)
        return mixed.reshape(asking.shape).transpose(1, 2).flatten(0, 1)

    def to_audio(self, queries: Tensor) -> Tensor:
        assert self._memory.audio is not None
        states = self._memory.audio[: len(self.places)]
        weights = (queries.reshape(len(states), -1, queries.shape[-1]) @ states.mT).softmax(-1)
        return (weights @ states).view_as(queries)


class Row(Block):
    """A block of the one row in a memory of its own."""

    def __init__(self, memory: Memory, start: int, count: int) -> None:
        end = start + count
        memory.make_room(end)
        super().__init__(memory, torch.arange(start, end, device=memory.heads.device)[None], end)

    def to_audio(self, queries: Tensor) -> Tensor:
        keys, values = self._memory.packed_audio
        return kernels.linear(kernels.linear(queries, keys).softmax(-1), values)


class Attention:
    """One step's blocks. Their tokens lie end to end, so that the rest of a model sees a plain list."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks, self._sizes = blocks, [block.places.numel() for block in blocks]
        self.places = torch.cat([block.places.flatten() for block in blocks])

    def to_text(self, depth: int, queries: Tensor, keys_and_values: Tensor, scale: float) -> Tensor:
        """Queries are tokens by heads by head size; keys and values have one more axis, after the tokens."""
        parts = zip(self._blocks, queries.split(self._sizes), keys_and_values.split(self._sizes), strict=True)
        return torch.cat([block.to_text(depth, asking, adding, scale) for block, asking, adding in parts])

    def to_audio(self, queries: Tensor) -> Tensor:
        """`queries` is tokens by heads by the model's width."""
        parts = zip(self._blocks, queries.split(self._sizes), strict=True)
        return torch.cat([block.to_audio(asking) for block, asking in parts])
