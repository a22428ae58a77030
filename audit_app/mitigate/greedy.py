"""A batch through transformers' `generate`, less the work that changes no token."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import torch
from transformers import DynamicCache, DynamicLayer
from transformers.modeling_outputs import BaseModelOutput

from audit_app.engines import kernels

Tokens = list[int]

_TOKENS_A_ROUND = 4


@torch.inference_mode()
def write(model: Any, prompts: Sequence[Tokens], allowed: Sequence[int]) -> list[Tokens]:
    """What follows each prompt, within its allowance. Rows that have ended leave the batch between rounds."""
    rules, causal = model.generation_config, not model.config.is_encoder_decoder
    side = "left" if causal else "right"
    ids = padded(prompts, rules.pad_token_id, side).to(model.device)
    mask = padded([[1] * len(prompt) for prompt in prompts], 0, side).to(model.device)
    written: list[Tokens] = [[] for _ in prompts]
    rows, ends = list(range(len(prompts))), set(rules.eos_token_id)
    with kernels.rerouted(model.device):
        if causal:
            cache = _shared_opening(model, prompts, mask)
        else:
            cache, encoded = None, model.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state
            ids = torch.full_like(ids[:, :1], rules.decoder_start_token_id)
        # Only with a plain cache is `generate` sure to pick up where it stopped.
        a_round = max(allowed) if causal and cache is None else _TOKENS_A_ROUND
        while True:
            given: dict[str, Any] = {"input_ids": ids}
            if not causal:
                given = {"decoder_input_ids": ids, "decoder_attention_mask": torch.ones_like(ids)}
                given["encoder_outputs"] = BaseModelOutput(encoded)
            more = min(a_round, max(allowed[row] - len(written[row]) for row in rows))
            output = model.generate(
                **given, attention_mask=mask, cache=cache, max_new_tokens=more, return_dict_in_generate=True
            )
            new, ids, cache = output.sequences[:, ids.shape[1] :], output.sequences, output.cache
            for row, tokens in zip(rows, new.tolist(), strict=True):
                written[row] += tokens[: allowed[row] - len(written[row])]
            going = [len(written[row]) < allowed[row] and ends.isdisjoint(written[row]) for row in rows]
            if not any(going):
                return written
            kept = torch.tensor(going, device=ids.device).nonzero()[:, 0]
            if not all(going):
                cache.reorder_cache(kept)
            rows, ids, mask = [rows[at] for at in kept], ids[kept], mask[kept]
            if causal:
                mask = torch.nn.functional.pad(mask, (0, new.shape[1]), value=1)
            else:
                encoded = encoded[kept]


def padded(rows: Sequence[Tokens], value: int, side: str = "right") -> torch.Tensor:
    tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
    return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=value, padding_side=side)


def _shared_opening(model: Any, prompts: Sequence[Tokens], mask: torch.Tensor) -> Any:
    """A cache of the batch's first columns, from one reading of the words that every prompt starts with.

    None for a model with a sliding window or a recurrent state, which cannot be moved along a padded row.
    """
    columns = zip(*(prompt[:-1] for prompt in prompts), strict=False)
    opening = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
    if len(prompts) == 1 or not opening:
        return None
    ids = torch.tensor([opening], device=mask.device)
    cache = model.generate(
        ids, attention_mask=torch.ones_like(ids), max_new_tokens=1, return_dict_in_generate=True
    ).cache
    if type(cache) is not DynamicCache or any(type(layer) is not DynamicLayer for layer in cache.layers):
        return None
    places = (mask[:, : len(opening)].cumsum(1) - 1).clamp(min=0)
    for layer in cache.layers:
        layer.keys, layer.values = (each[0][:, places].transpose(0, 1) for each in (layer.keys, layer.values))
    return cache
