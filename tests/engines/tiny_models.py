"""Small random models of the real transformers classes, and their library's own way of transcribing.

Each function saves a model in a folder and returns that way, as `(audio, language) -> text`.
"""

import importlib.util
import json
import math
import string

import sentencepiece
import torch
import transformers as hf
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

RATE = 16_000
WORDS = [first + second for first in "bdfgklmnprst" for second in "aeiou"]
TOKEN_LIMIT = 12
_GREEDY = {"do_sample": False, "num_beams": 1, "repetition_penalty": 1.0}
_TEXT_MODEL = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
}
_FASTCONFORMER = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 48,
    "subsampling_conv_channels": 8,
}
_CHAT = (
    "{% for message in messages %}<|im_start|> {{ message.role }} "
    "{% if message.content is string %}{{ message.content }}{% else %}{% for part in message.content %}"
    "{% if part.type == 'audio' %}<|audio_start|><|audio_pad|><|audio_end|>{% else %}{{ part.text "
    "}}{% endif %}"
    "{% endfor %}{% endif %}<|im_end|>{% endfor %}{% if add_generation_prompt %}<|im_start|> "
    "assistant {% endif %}"
)


def word_tokenizer(special, words=(), kind=hf.TokenizersBackend, **roles):
    vocabulary = [*special, *(f"▁{word}" for word in [*words, *WORDS])]
    tokenizer = Tokenizer(models.WordLevel({token: id for id, token in enumerate(vocabulary)}, "<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.add_special_tokens(special)
    return kind(tokenizer_object=tokenizer, unk_token="<unk>", pad_token="<pad>", **roles)


def train_pieces(path, alphabet=string.ascii_lowercase, **options):
    """A SentencePiece model of 48 pieces."""
    spelling = str.maketrans(string.ascii_lowercase, alphabet)
    lines = [" ".join(WORDS[start::7]).translate(spelling) for start in range(7)]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_prefix=str(path),
        vocab_size=48,
        model_type="bpe",
        minloglevel=2,
        **options,
    )


def lively(model):
    """As initialised, a model says one thing whatever it hears, and no comparison could fail."""
    torch.manual_seed(0)
    for name, weight in model.named_parameters():
        if weight.ndim > 1:
            torch.nn.init.normal_(weight, std=1.6 * weight[0].numel() ** -0.5)
        elif "bias" in name:
            torch.nn.init.zeros_(weight)
    return model.eval()


def _save(folder, model, *parts, languages=("en", "de")):
    """With the saved settings that an audit must ignore."""
    if model.can_generate() and not model.config.model_type.startswith("parakeet"):
        model.generation_config.update(do_sample=True, num_beams=3, repetition_penalty=1.7)
    for part in (model, *parts):
        part.save_pretrained(str(folder))
    (folder / "README.md").write_text(f"---\nlanguage: {list(languages)}\n---\n")


def token_limit(audio):
    return TOKEN_LIMIT * math.ceil(len(audio) / RATE / 15)


def _written(audio, model, tokenizer, inputs, prompt, **options):
    tokens = model.generate(**inputs, **_GREEDY, max_new_tokens=token_limit(audio), **options)[0, prompt:]
    return tokenizer.decode(tokens, skip_special_tokens=True).strip()


def mms(folder):
    letters = {"eng": string.ascii_lowercase, "deu": "äöüßabcdefghijklm", "srp-script_latin": "čćžšđaeiou"}
    vocabulary = {
        code: {token: id for id, token in enumerate(["<pad>", "<s>", "</s>", "<unk>", "|", *alphabet])}
        for code, alphabet in letters.items()
    }
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    config = hf.Wav2Vec2Config(
        **_TEXT_MODEL,
        vocab_size=len(vocabulary["eng"]),
        conv_dim=(16,) * 7,
        feat_extract_norm="layer",
        do_stable_layer_norm=True,
        adapter_attn_dim=4,
    )
    model = lively(hf.Wav2Vec2ForCTC(config))
    for code, alphabet in vocabulary.items():
        adapter = {
            name: torch.randn_like(weight[: len(alphabet)] if "lm_head" in name else weight) / 2
            for name, weight in model._get_adapters().items()
        }
        save_file(adapter, folder / f"adapter.{code}.safetensors")
    tokenizer = hf.Wav2Vec2CTCTokenizer(folder / "vocab.json", target_lang="eng")
    _save(folder, model, hf.Wav2Vec2Processor(hf.Wav2Vec2FeatureExtractor(), tokenizer))

    def transcribe(audio, language):
        code = {"en": "eng", "de": "deu"}[language]
        processor, saved = hf.AutoProcessor.from_pretrained(folder), hf.Wav2Vec2ForCTC.from_pretrained(folder)
        processor.tokenizer.set_target_lang(code)
        saved.load_adapter(code)
        logits = saved(**processor(audio, sampling_rate=RATE, return_tensors="pt")).logits
        return processor.decode(logits[0].argmax(-1))

    return transcribe


def qwen_of_size(encoder, text_model, words=()):
    audio_tokens = {
        "audio_token": "<|audio_pad|>",
        "audio_bos_token": "<|audio_start|>",
        "audio_eos_token": "<|audio_end|>",
    }
    special = ["<unk>", "<pad>", "<|im_end|>", "<|im_start|>", "<asr_text>", *audio_tokens.values()]
    tokenizer = word_tokenizer(special, ["English", "German", *words], extra_special_tokens=audio_tokens)
    processor = hf.Qwen3ASRProcessor(hf.Qwen3ASRFeatureExtractor(), tokenizer, chat_template=_CHAT)
    config = hf.Qwen3ASRConfig(
        audio_config=encoder | {"output_dim": text_model["hidden_size"]},
        text_config=text_model | {"vocab_size": len(tokenizer), "tie_word_embeddings": False},
        audio_token_id=processor.audio_token_id,
        pad_token_id=1,
        eos_token_id=[1, 2],
        tie_word_embeddings=False,
    )
    return lively(hf.Qwen3ASRForConditionalGeneration(config)), processor


def qwen(folder):
    encoder = {"encoder_layers": 1, "encoder_attention_heads": 2, "encoder_ffn_dim": 48, "d_model": 32}
    model, processor = qwen_of_size(encoder | {"downsample_hidden_size": 4}, _TEXT_MODEL | {"head_dim": 16})
    tokenizer = processor.tokenizer
    _save(folder, model, processor)

    def transcribe(audio, language):
        inputs = processor.apply_transcription_request(audio, language=language)
        return _written(audio, model, tokenizer, inputs, inputs.input_ids.shape[1])

    return transcribe


def granite(folder):
    from peft import LoraConfig

    from audit_app.engines.families import FAMILIES
    from audit_app.engines.generative.granite import features, mel_filters

    tokenizer = word_tokenizer(
        ["<unk>", "<pad>", "<|im_end|>", "<|im_start|>", "<|audio|>"], ["transcribe", "Transcript:"]
    )
    tokenizer.chat_template = _CHAT
    config = hf.GraniteSpeechConfig(
        text_config=_TEXT_MODEL
        | {"vocab_size": len(tokenizer), "pad_token_id": 1, "eos_token_id": 2, "embedding_multiplier": 1.5},
        encoder_config={"num_layers": 2, "hidden_dim": 32, "num_heads": 2, "context_size": 50},
        projector_config=_TEXT_MODEL | {"encoder_hidden_size": 32, "cross_attention_frequency": 1},
        audio_token_index=4,
        tie_word_embeddings=False,
    )
    model = hf.GraniteSpeechForConditionalGeneration(config)
    model.add_adapter(LoraConfig(r=4, lora_alpha=4, target_modules=["q_proj", "v_proj"]))
    lively(model)
    _save(folder, model, tokenizer)
    _save_without_adapter(folder, model)
    settings = FAMILIES["granite"].settings
    chat = [
        {"role": "system", "content": settings["system_prompt"]},
        {"role": "user", "content": "<|audio|>" + settings["prompt"]},
    ]
    prompt = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)

    def transcribe(audio, language):
        if importlib.util.find_spec("torchaudio"):
            processor = hf.GraniteSpeechProcessor(hf.GraniteSpeechFeatureExtractor(), tokenizer)
            inputs = processor(prompt, audio, return_tensors="pt")
        else:
            heard = features(audio, mel_filters(80))
            places = 3 * -(-heard.shape[1] // 15)
            inputs = tokenizer(prompt.replace("<|audio|>", "<|audio|>" * places), return_tensors="pt")
            inputs["input_features"] = heard
        return _written(audio, model, tokenizer, inputs, inputs.input_ids.shape[1])

    return transcribe


def _save_without_adapter(folder, model):
    """As IBM publishes it: plain weights beside the adapter's."""
    weights = {name.replace(".base_layer", ""): value for name, value in model.state_dict().items()}
    plain = hf.GraniteSpeechForConditionalGeneration(model.config)
    plain.load_state_dict({name: value for name, value in weights.items() if "lora_" not in name})
    plain.generation_config = model.generation_config
    plain.save_pretrained(folder)


def seamless(folder):
    """Like the published model, it is the whole speech-to-speech class, with a SentencePiece tokenizer."""
    train_pieces(folder / "sentencepiece.bpe")
    codes = {"eng": 49, "deu": 50, "cmn": 51, "cmn_Hant": 52}
    added = {id: {"content": f"__{code}__", "special": True} for code, id in codes.items()}
    settings = {"tokenizer_class": "SeamlessM4TTokenizer", "added_tokens_decoder": added}
    (folder / "tokenizer_config.json").write_text(
        json.dumps(settings | {"src_lang": "eng", "tgt_lang": "deu"})
    )
    stacks = ("encoder", "decoder", "t2u_encoder", "t2u_decoder")
    config = hf.SeamlessM4Tv2Config(
        **{f"{stack}_{name}": size for stack in stacks for name, size in _STACK.items()},
        **dict.fromkeys(_SEAMLESS_WIDTHS, 32),
        vocab_size=53,
        speech_encoder_layers=1,
        speech_encoder_attention_heads=2,
        tie_word_embeddings=False,
    )
    model = lively(hf.SeamlessM4Tv2Model(config))
    model.generation_config = hf.GenerationConfig(
        bos_token_id=2,
        eos_token_id=3,
        pad_token_id=0,
        decoder_start_token_id=3,
        text_decoder_lang_to_code_id=codes,
    )
    extractor = hf.SeamlessM4TFeatureExtractor()
    _save(folder, model, extractor)

    def transcribe(audio, language):
        saved = hf.SeamlessM4Tv2ForSpeechToText.from_pretrained(folder)
        inputs = extractor(audio, sampling_rate=RATE, return_tensors="pt")
        target = {"en": "eng", "de": "deu"}[language]
        return _written(audio, saved, hf.AutoTokenizer.from_pretrained(folder), inputs, 0, tgt_lang=target)

    return transcribe


_STACK = {"layers": 2, "ffn_dim": 48, "attention_heads": 2}
_SEAMLESS_WIDTHS = (
    "hidden_size",
    "speech_encoder_intermediate_size",
    "t2u_vocab_size",
    "char_vocab_size",
    "t2u_variance_predictor_embed_dim",
    "t2u_variance_predictor_hidden_dim",
    "upsample_initial_channel",
    "unit_hifi_gan_vocab_size",
    "unit_embed_dim",
)


def canary(folder):
    special = ["<unk>", "<|nospeech|>", "<pad>", "<|endoftext|>", "<|startoftranscript|>", "<|en|>", "<|de|>"]
    tokenizer = word_tokenizer([*special, "<|startofcontext|>"])
    template = (
        "{% set task = messages[0].content[1] %}<|startofcontext|><|startoftranscript|>"
        "<|{{ task.source_language }}|><|{{ task.target_language }}|>"
    )
    processor = hf.CanaryProcessor(hf.ParakeetFeatureExtractor(), tokenizer, chat_template=template)
    config = hf.CanaryConfig(
        encoder_config=_FASTCONFORMER | {"num_mel_bins": 80},
        decoder_config=_TEXT_MODEL | {"head_dim": 16, "vocab_size": len(tokenizer)},
        vocab_size=len(tokenizer),
        tie_word_embeddings=False,
    )
    model = lively(hf.CanaryForConditionalGeneration(config))
    _save(folder, model, processor)
    return lambda audio, language: _written(
        audio, model, tokenizer, processor.apply_transcription_request(audio, language), 0
    )


def _parakeet(folder, kind):
    tokenizer = word_tokenizer(["<unk>", "<pad>", "<blank>"], kind=hf.ParakeetTokenizer)
    sizes = {"vocab_size": len(tokenizer), "pad_token_id": 1}
    if kind != "CTC":
        sizes |= {"blank_token_id": 2, "decoder_hidden_size": 32, "max_symbols_per_step": 3}
    config = getattr(hf, f"Parakeet{kind}Config")(encoder_config=_FASTCONFORMER, **sizes)
    model = lively(getattr(hf, f"ParakeetFor{kind}")(config))
    if kind != "CTC":
        model.joint.head.bias.data[2] = 2.0  # a trained transducer mostly says blank, and moves on
        model.joint.head.bias.data[len(tokenizer) + 1 :] = 1.0
        durations = list(range(len(tokenizer), model.joint.head.out_features))
        model.generation_config.update(decoder_start_token_id=2, suppress_tokens=durations or None)
    processor = hf.ParakeetProcessor(hf.ParakeetFeatureExtractor(), tokenizer, decoder_type=kind.lower())
    _save(folder, model, processor)

    def transcribe(audio, language):
        inputs = processor(audio, sampling_rate=RATE)
        if kind == "CTC":
            tokens = model.generate(**inputs)
        else:  # the library's own limit counts its start token, and so cuts the last symbol of a full frame
            frames = -(-int(inputs.attention_mask.sum()) // 8)
            tokens = model.generate(**inputs, max_new_tokens=3 * frames).sequences
        return processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()

    return transcribe


BUILDERS = {
    "mms": mms,
    "qwen3-asr": qwen,
    "granite": granite,
    "seamless": seamless,
    "canary": canary,
    "parakeet-ctc": lambda folder: _parakeet(folder, "CTC"),
    "parakeet-rnnt": lambda folder: _parakeet(folder, "RNNT"),
    "parakeet-tdt": lambda folder: _parakeet(folder, "TDT"),
}
