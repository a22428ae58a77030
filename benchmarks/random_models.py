"""Models of full size with random weights, to time a machine that cannot download any.

They never stop by themselves, so every contender writes the same number of tokens.
"""

from dataclasses import replace
from pathlib import Path

import transformers as hf
from transformers.models.whisper.tokenization_whisper import LANGUAGES

from audit_app.engines.contract import ModelSpec
from audit_app.engines.resolve import resolve
from tests.engines.tiny_models import WORDS, lively, qwen_of_size, word_tokenizer

TOKENS = 24  # a sentence


def _words(count: int) -> list[str]:
    return [f"w{number}" for number in range(count - len(WORDS))]


def _whisper_turbo(folder: Path) -> None:
    tokenizer = word_tokenizer(["<unk>", "<pad>"], _words(50_255))
    tasks = ["translate", "transcribe", "startoflm", "startofprev", "nospeech", "notimestamps"]
    controls = [f"<|{name}|>" for name in ("endoftext", "startoftranscript", *LANGUAGES, *tasks)]
    tokenizer.add_tokens(controls, special_tokens=True)
    tokenizer.add_tokens([f"<|{step / 50:.2f}|>" for step in range(1501)])
    ids = tokenizer.get_vocab()
    ends = dict.fromkeys(["bos_token_id", "eos_token_id", "pad_token_id"], ids["<|endoftext|>"])
    ends["decoder_start_token_id"] = ids["<|startoftranscript|>"]
    stack = {"attention_heads": 20, "ffn_dim": 5120}
    config = hf.WhisperConfig(
        **{f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in stack.items()},
        **ends,
        vocab_size=len(ids),
        num_mel_bins=128,
        d_model=1280,
        encoder_layers=32,
        decoder_layers=4,
    )
    model = lively(hf.WhisperForConditionalGeneration(config))
    model.generation_config = hf.GenerationConfig(
        **ends,
        suppress_tokens=list(range(ids["<|endoftext|>"], len(ids))),
        begin_suppress_tokens=[ids["<|endoftext|>"]],
        no_timestamps_token_id=ids["<|notimestamps|>"],
        is_multilingual=True,
        lang_to_id={f"<|{code}|>": ids[f"<|{code}|>"] for code in LANGUAGES},
        task_to_id={"transcribe": ids["<|transcribe|>"]},
    )
    for part in (model, tokenizer, hf.WhisperFeatureExtractor(feature_size=128)):
        part.save_pretrained(folder)


def _qwen(folder: Path) -> None:
    encoder = {"encoder_layers": 18, "encoder_attention_heads": 14, "encoder_ffn_dim": 3584, "d_model": 896}
    text_model = {
        "hidden_size": 1024,
        "intermediate_size": 3072,
        "num_hidden_layers": 28,
        "num_attention_heads": 16,
        "num_key_value_heads": 8,
        "head_dim": 128,
    }
    model, processor = qwen_of_size(encoder, text_model, _words(151_926))
    model.generation_config.suppress_tokens = list(model.config.eos_token_id)
    model.save_pretrained(folder)
    processor.save_pretrained(folder)


BUILDERS = {"random-whisper-large-v3-turbo": _whisper_turbo, "random-qwen3-asr-0.6b": _qwen}


def build(name: str, folder: Path) -> ModelSpec:
    BUILDERS[name](folder)
    spec = resolve(str(folder))
    return replace(spec, settings=spec.settings | {"max_new_tokens": TOKENS})
