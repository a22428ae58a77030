"""Tagging and writing as transformers' documentation does them, with the texts sorted to save padding."""

import time
from pathlib import Path

import torch
import transformers

from benchmarks.peers.transformers_models import DEVICE

_KINDS = {"PER": "person", "LOC": "place", "ORG": "organisation"}

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def tag(model: str, texts: list[str], batch: int, threshold: float) -> tuple[float, list[set]]:
    """The seconds after loading, and each text's kinds and names."""
    pipeline = transformers.pipeline("ner", model, aggregation_strategy="first", device=DEVICE)
    start, ordered = time.perf_counter(), sorted(texts, key=len)
    found = dict(zip(ordered, pipeline(ordered, batch_size=batch), strict=True))
    return time.perf_counter() - start, [
        {
            (_KINDS[each["entity_group"]], text[each["start"] : each["end"]])
            for each in found[text]
            if each["entity_group"] in _KINDS and each["score"] > threshold
        }
        for text in texts
    ]


def correct(model: str | Path, texts: list[str], prompts: list, batch: int) -> tuple[float, list[str]]:
    """A prompt is a text or a conversation. An answer that does not end leaves its text as it was."""
    chat = not isinstance(prompts[0], str)
    model_class = transformers.AutoModelForCausalLM if chat else transformers.AutoModelForSeq2SeqLM
    network = model_class.from_pretrained(model, dtype=torch.float32).to(DEVICE)
    tokenizer = transformers.AutoTokenizer.from_pretrained(model, padding_side="left" if chat else "right")
    start, written = time.perf_counter(), list(texts)
    if chat:
        prompts = tokenizer.apply_chat_template(prompts, add_generation_prompt=True, tokenize=False)
    order = sorted(range(len(texts)), key=lambda at: len(prompts[at]))
    for first in range(0, len(order), batch):
        places = order[first : first + batch]
        inputs = tokenizer([prompts[at] for at in places], padding=True, return_tensors="pt").to(DEVICE)
        limits = [2 * len(tokenizer.tokenize(texts[at])) + 32 for at in places]
        output = network.generate(**inputs, do_sample=False, max_new_tokens=max(limits))
        rows = output[:, inputs.input_ids.shape[1] if chat else 1 :].tolist()
        for at, row, limit in zip(places, rows, limits, strict=True):
            if tokenizer.eos_token_id in row[:limit]:
                written[at] = tokenizer.decode(row, skip_special_tokens=True).strip()
    return time.perf_counter() - start, written
