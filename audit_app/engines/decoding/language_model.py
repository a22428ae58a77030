"""A transformers language model, unchanged but for its attention, so that the tuned loop can run it."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers import AttentionInterface, AttentionMaskInterface

from audit_app.engines.decoding.attention import Attention, Heads, Memory, Row

_NAME = "tuned_loop"


class LanguageModel:
    def __init__(self, model: Any) -> None:
        self._model, self._decoder = model, model.get_decoder()
        config = self._decoder.config
        size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        self._heads = Heads(
            config.num_hidden_layers,
            config.num_attention_heads,
            config.num_key_value_heads,
            size,
            model.device,
        )
        self._suppressed = torch.tensor(
            model.generation_config.suppress_tokens or [], dtype=torch.long, device=model.device
        )
        self._decoder.set_attn_implementation(_NAME)

    def read(self, prompts: Sequence[Tensor]) -> list[Memory]:
        """Each prompt is embeddings, places by width."""
        memories = [Memory(self._heads, 1) for _ in prompts]
        pairs = zip(memories, prompts, strict=True)
        attention = Attention([Row(memory, 0, len(prompt)) for memory, prompt in pairs])
        self._decoder(inputs_embeds=torch.cat(list(prompts))[None], **_arguments(attention))
        return memories

    def logits(self, tokens: Tensor, attention: Attention) -> Tensor:
        logits = self._model(input_ids=tokens[None], **_arguments(attention)).logits[0]
        return logits.index_fill_(-1, self._suppressed, -torch.inf)


def _arguments(attention: Attention) -> dict[str, Any]:
    return {
        "position_ids": attention.places[None],
        "attention_mask": attention.places.new_empty(1, 1, 0, 0),  # given one with four axes, it makes none
        "use_cache": False,
        "rows": attention,
    }


def _attend(
    layer: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    mask: Any,
    rows: Attention | None = None,
    **options: Any,
) -> tuple[Tensor, Any]:
    if rows is None:  # called by `generate`
        return AttentionInterface()["sdpa"](layer, query, key, value, mask, **options)
    if options.get("sliding_window") or options.get("softcap"):
        raise NotImplementedError("The tuned loop has only plain attention.")
    keys_and_values = torch.cat([key, value]).permute(2, 0, 1, 3)
    return rows.to_text(layer.layer_idx, query[0].transpose(0, 1), keys_and_values, options["scaling"])[
        None
    ], None


AttentionInterface.register(_NAME, _attend)
AttentionMaskInterface.register(_NAME, AttentionMaskInterface()["sdpa"])
