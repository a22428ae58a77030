"""Whisper as the tuned loop runs it."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from audit_app.engines.decoding.attention import Attention, Heads, Memory
from audit_app.engines.decoding.draft import Draft
from audit_app.engines.kernels import Linear
from audit_app.engines.whisper.checkpoint import Checkpoint
from audit_app.engines.whisper.progress import Progress


class Decoder:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint, self.device = checkpoint, checkpoint.device
        self._library, config = checkpoint.model.model.decoder, checkpoint.model.config
        count = config.decoder_attention_heads
        self._heads = Heads(config.decoder_layers, count, count, config.d_model // count, self.device)
        self._layers = [_Layer(layer) for layer in self._library.layers]
        output = checkpoint.model.proj_out.weight
        suppressed = torch.zeros_like(output[:, 0])
        suppressed[
            [token for token in checkpoint.rules.suppress_tokens or () if token < len(output)]
        ] = -torch.inf
        self._output = Linear(output, suppressed)

    def hear(self, clips: Sequence[Progress]) -> list[Draft]:
        heard = self.checkpoint.encode([clip.unheard() for clip in clips]).split(1)
        return [clip.draft(Memory(self._heads, 1, audio)) for clip, audio in zip(clips, heard, strict=True)]

    def logits(self, tokens: Tensor, attention: Attention) -> Tensor:
        places = self._library.embed_positions.weight
        # A batch's filler can lie past the last place.
        hidden = self._library.embed_tokens(tokens) + places[attention.places.clamp(max=len(places) - 1)]
        for depth, layer in enumerate(self._layers):
            hidden = layer(hidden, attention, depth)
        return self._output(self._library.layer_norm(hidden))


class _Layer:
    """Cross-attention projects its few queries to meet the 1,500 encoder states, and not the reverse.

    So no keys or values are computed or kept for the audio, and every layer reads the same memory.
    """

    def __init__(self, layer: Any) -> None:
        text, audio = layer.self_attn, layer.encoder_attn
        self._library = layer
        self._heads = (text.num_heads, text.head_dim)
        self._text_in = Linear(
            torch.cat([text.q_proj.weight, text.k_proj.weight, text.v_proj.weight]),
            torch.cat([text.q_proj.bias, torch.zeros_like(text.q_proj.bias), text.v_proj.bias]),
        )
        self._text_out = Linear(text.out_proj.weight, text.out_proj.bias)
        self._audio_in = Linear(audio.q_proj.weight * audio.scaling, audio.q_proj.bias * audio.scaling)
        self._audio_keys = audio.k_proj.weight.unflatten(0, self._heads)
        self._audio_values = audio.v_proj.weight.unflatten(0, self._heads).mT.contiguous()
        # Attention weights sum to one, so the values' bias passes through unchanged.
        self._audio_out = Linear(audio.out_proj.weight, audio.out_proj(audio.v_proj.bias))
        self._widen = Linear(layer.fc1.weight, layer.fc1.bias)
        self._narrow = Linear(layer.fc2.weight, layer.fc2.bias)

    def __call__(self, hidden: Tensor, attention: Attention, depth: int) -> Tensor:
        layer = self._library

        projected = self._text_in(layer.self_attn_layer_norm(hidden)).unflatten(-1, (3, *self._heads))
        mixed = attention.to_text(depth, projected[:, 0], projected[:, 1:], layer.self_attn.scaling)
        hidden = hidden + self._text_out(mixed.flatten(1))

        queries = self._audio_in(layer.encoder_attn_layer_norm(hidden)).unflatten(-1, self._heads)
        mixed = attention.to_audio((queries.transpose(0, 1) @ self._audio_keys).transpose(0, 1).contiguous())
        mixed = (mixed.transpose(0, 1) @ self._audio_values).transpose(0, 1)
        hidden = hidden + self._audio_out(mixed.flatten(1))

        return hidden + self._narrow(layer.activation_fn(self._widen(layer.final_layer_norm(hidden))))
