import pytest
import torch
import transformers

from audit_app.mitigate.greedy import write
from tests.engines.tiny_models import lively

SIZES = {"vocab_size": 24, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4}
GROUPED = {"intermediate_size": 32, "num_key_value_heads": 2}
MODELS = {
    "llama": GROUPED,
    "gpt2": {},  # learnt positions
    "mistral": GROUPED | {"sliding_window": 6},
    "lfm2": GROUPED | {"layer_types": ["conv", "full_attention"]},
    "mamba": {},
    "t5": {"d_kv": 8, "d_ff": 32, "num_decoder_layers": 2},
}


@pytest.mark.parametrize("opening", [[], [5, 6, 7, 8, 9]])
@pytest.mark.parametrize("kind", MODELS)
def test_a_batch_gives_what_the_library_writes_for_each_prompt_alone(kind, opening):
    config = transformers.AutoConfig.for_model(kind, **SIZES, **MODELS[kind], tie_word_embeddings=False)
    causal = not config.is_encoder_decoder
    model_class = transformers.AutoModelForCausalLM if causal else transformers.AutoModelForSeq2SeqLM
    model = lively(model_class.from_config(config))
    model.generation_config = transformers.GenerationConfig(
        eos_token_id=[2, 3], pad_token_id=0, decoder_start_token_id=0
    )
    prompts = [opening + torch.randint(4, 24, (length,)).tolist() for length in (1, 2, 3, 12, 4, 2)]
    allowed, lengths = [9, 30, 17, 22, 5, 14], set()
    for prompt, most, written in zip(prompts, allowed, write(model, prompts, allowed), strict=True):
        alone = model.generate(torch.tensor([prompt]), max_new_tokens=most)[0, len(prompt) if causal else 1 :]
        assert written[: len(alone)] == alone.tolist() and len(written) <= most
        lengths.add(len(alone) // 4)
    assert len(lengths) > 1  # or no row would have left before the others
