"""Tiny random models for fixes to train and prompt, saved as a user's folder would be."""

import io
import json
import string

import sentencepiece
import tokenizers
import transformers as t

from tests.projects import WORDS

_T5 = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4, "dropout_rate": 0.1}
_LAYER = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 4}
_CHAT = (
    "{% for m in messages %}<s>{{ m.role }}: {{ m.content }}</s>{% endfor %}"
    "{% if add_generation_prompt %}<s>assistant: {% endif %}"
)


def _saved(folder, *parts):
    for part in parts:
        part.save_pretrained(folder)
    return folder


def byt5(folder):
    t.set_seed(0)
    config = t.T5Config(vocab_size=384, decoder_start_token_id=0, **_T5)
    return _saved(folder, t.T5ForConditionalGeneration(config), t.ByT5Tokenizer())


def mt5(folder):
    """As it is published: with a SentencePiece model and no tokenizer.json."""
    t.set_seed(0)
    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*WORDS, *(f"{word}ish" for word in WORDS), "correct:", "नमस्ते"]),
        model_writer=pieces,
        vocab_size=60,
        hard_vocab_limit=False,
        character_coverage=1,
        minloglevel=2,
        **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1},
    )
    _saved(folder, t.MT5ForConditionalGeneration(t.MT5Config(vocab_size=64, **_T5)))
    (folder / "spiece.model").write_bytes(pieces.getvalue())
    (folder / "tokenizer_config.json").write_text('{"extra_ids": 0}')
    return folder


def _byte_vocabulary():
    return {byte: id for id, byte in enumerate(sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet()))}


def llama(folder, context=1024):
    t.set_seed(0)
    tokenizer = t.GPT2Tokenizer(_byte_vocabulary(), [], bos_token="<s>", eos_token="</s>", unk_token="</s>")
    tokenizer.chat_template = _CHAT
    config = t.LlamaConfig(
        vocab_size=len(tokenizer),
        **_LAYER,
        max_position_embeddings=context,
        bos_token_id=tokenizer.bos_token_id,
        eos_token_id=tokenizer.eos_token_id,
    )
    return _saved(folder, t.LlamaForCausalLM(config), tokenizer)


def bert(folder):
    t.set_seed(0)
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "##ish", *WORDS]
    config = t.BertConfig(vocab_size=len(vocabulary), **_LAYER)
    return _saved(
        folder, t.BertModel(config), t.BertTokenizer({word: id for id, word in enumerate(vocabulary)})
    )


def wav2vec2(folder):
    t.set_seed(0)
    folder.mkdir()
    letters = ["<pad>", "<s>", "</s>", "<unk>", "|", "'", *string.ascii_uppercase]
    (folder / "vocab.json").write_text(json.dumps({letter: id for id, letter in enumerate(letters)}))
    config = t.Wav2Vec2Config(
        vocab_size=len(letters),
        **_LAYER,
        conv_dim=(16,) * 7,
        num_conv_pos_embeddings=16,
        num_conv_pos_embedding_groups=2,
    )
    tokenizer = t.Wav2Vec2CTCTokenizer(str(folder / "vocab.json"))
    return _saved(folder, t.Wav2Vec2ForCTC(config), tokenizer, t.Wav2Vec2FeatureExtractor())


def whisper(folder):
    t.set_seed(0)
    controls = ["<|endoftext|>", "<|startoftranscript|>", "<|notimestamps|>"]
    vocabulary = _byte_vocabulary() | {token: 256 + id for id, token in enumerate(controls)}
    tokenizer = t.WhisperTokenizer(vocabulary, [], extra_special_tokens=controls[1:])
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 16}
    config = t.WhisperConfig(
        vocab_size=len(vocabulary),
        d_model=16,
        decoder_start_token_id=257,
        begin_suppress_tokens=None,
        **dict.fromkeys(["pad_token_id", "bos_token_id", "eos_token_id"], 256),
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    return _saved(folder, t.WhisperForConditionalGeneration(config), tokenizer, t.WhisperFeatureExtractor())
