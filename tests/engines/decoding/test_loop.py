"""The tuned loop gives what `generate` gives, on the CPU and as it is laid out for a GPU."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from torch.fx.experimental.proxy_tensor import make_fx

from audit_app.audio.decode import SAMPLE_RATE
from audit_app.engines import kernels, runtime
from audit_app.engines.contract import Failure, Request
from audit_app.engines.decoding import check, replay
from audit_app.engines.decoding.attention import Block
from audit_app.engines.decoding.batches import Ragged, Rectangular
from audit_app.engines.files import model_folder
from audit_app.engines.load import load_engine
from audit_app.engines.resolve import resolve
from audit_app.engines.workers import shared_cores
from tests.engines.subjects import assert_same

TINY = "openai/whisper-tiny"
TOKENS = 24


@pytest.fixture(scope="module")
def toy_spec(pinned, tmp_path_factory):
    """Random weights, with the 128 mel bins of large-v3 and a fine-tune's beams and penalty."""
    real, folder = model_folder(pinned(TINY)), tmp_path_factory.mktemp("toy")
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    sizes = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in sizes.items()}
    config = transformers.WhisperConfig.from_pretrained(
        real, d_model=16, num_mel_bins=128, init_std=0.5, **sizes
    )
    torch.manual_seed(0)
    model = transformers.WhisperForConditionalGeneration(config)
    model.generation_config = transformers.GenerationConfig(num_beams=5, repetition_penalty=2.0)
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(real).save_pretrained(folder)
    transformers.WhisperFeatureExtractor(feature_size=128).save_pretrained(folder)
    return resolve(str(folder))


@pytest.fixture(scope="module", params=["whisper", "qwen3-asr", "granite"])
def spec(request, random_model):
    spec = (
        request.getfixturevalue("toy_spec")
        if request.param == "whisper"
        else random_model(request.param).spec
    )
    return replace(spec, settings=spec.settings | {"max_new_tokens": TOKENS})


@pytest.fixture(scope="module")
def cases(spec):
    """Noises of many lengths, with right, half-right and no guesses, and the answers of `generate`."""
    random = np.random.default_rng(0)
    lengths = [int(SAMPLE_RATE * (0.4 + key * 5 % 12)) for key in range(12)]
    requests = [Request(key, random.normal(size=n).astype(np.float32), "en") for key, n in enumerate(lengths)]
    engine = load_engine(spec)
    engine._loop = None
    with shared_cores(torch.device("cpu")):
        expected = list(engine.transcribe(requests))
    guesses = [each.text[: len(each.text) * (each.key % 3) // 2] for each in expected]
    return [replace(each, guess=guess) for each, guess in zip(requests, guesses, strict=True)], expected


@pytest.fixture
def engine(spec):
    engine = load_engine(spec)
    assert engine.provenance["decoder"] == "tuned loop"
    return engine


@pytest.fixture
def as_on_a_gpu(spec, monkeypatch):
    """Like a CUDA graph, a trace repeats the same operations on the same tensors, and runs no Python."""
    replayed = []

    def record(self, work):
        trace = make_fx(work)()
        return lambda: replayed.append(trace())

    monkeypatch.setattr(kernels, "uses_onednn", lambda device: False)
    monkeypatch.setattr(replay, "can_record", lambda device: True)
    monkeypatch.setattr(replay.Recorder, "record", record)
    engine = load_engine(spec)
    engine._loop.batch = Rectangular(engine._loop.model, rows=4)
    return engine, replayed


def test_on_the_cpu(engine, cases):
    assert_same(engine.transcribe(cases[0]), cases[1])


def test_recorded_steps_are_replayed_for_other_clips(as_on_a_gpu, cases):
    engine, replayed = as_on_a_gpu
    assert_same(engine.transcribe(cases[0]), cases[1])
    assert len(replayed) > len(cases[0])
    assert engine._loop.batch._replays._trusted


@pytest.mark.parametrize(
    "record", [lambda *_: lambda: None, lambda *_: torch.empty(-1)], ids=["wrong", "fails"]
)
def test_a_faulty_recording_is_not_used(record, as_on_a_gpu, cases, monkeypatch):
    monkeypatch.setattr(replay.Recorder, "record", record)
    assert_same(as_on_a_gpu[0].transcribe(cases[0]), cases[1])


def test_a_clip_that_gives_no_numbers_does_not_spoil_its_seat(engine, cases, monkeypatch):
    loop = engine._loop
    loop.batch, hear = Rectangular(loop.model, rows=2), loop.model.hear

    def spoiled(clips):
        drafts = hear(clips)
        for clip, draft in zip(clips, drafts, strict=True):
            if clip.key == 2:
                (draft.memory.text if draft.place else draft.memory.audio).fill_(torch.nan)
        return drafts

    monkeypatch.setattr(loop.model, "hear", spoiled)
    results = {result.key: result for result in engine.transcribe(cases[0][:6])}
    assert "not a number" in results.pop(2).cause
    assert_same(results.values(), [each for each in cases[1][:6] if each.key != 2])


@pytest.mark.parametrize("batch", [Ragged, Rectangular])
def test_the_batch_halves_until_it_fits(batch, engine, cases, monkeypatch):
    step = batch.step

    def cramped(self, drafts):
        if len(drafts) > 2:
            raise torch.OutOfMemoryError
        step(self, drafts)

    monkeypatch.setattr(batch, "step", cramped)
    engine._loop.batch = batch(engine._loop.model, rows=8)
    assert_same(engine.transcribe(cases[0]), cases[1])
    assert engine._loop.batch.rows == 2


@pytest.mark.parametrize(
    ("error", "cause"), [(torch.OutOfMemoryError, runtime.OUT_OF_MEMORY), (ValueError, "ValueError: odd")]
)
def test_only_the_clip_at_fault_fails(error, cause, engine, cases, monkeypatch):
    loop = engine._loop
    loop.batch, hear = Rectangular(loop.model, rows=4), loop.model.hear

    def fussy(clips):
        if any(clip.key == 3 for clip in clips):
            raise error("odd")
        return hear(clips)

    monkeypatch.setattr(loop.model, "hear", fussy)
    results = {result.key: result for result in engine.transcribe(cases[0][:6])}
    assert results.pop(3) == Failure(3, cause)
    assert_same(results.values(), [each for each in cases[1][:6] if each.key != 3])


@pytest.mark.parametrize("fault", [lambda self, depth, queries, *_: queries, None], ids=["differs", "breaks"])
def test_a_faulty_loop_hands_over_and_one_that_agrees_is_remembered(
    fault, spec, cases, monkeypatch, tmp_path
):
    monkeypatch.setattr(check, "user_cache_path", lambda name: tmp_path)
    with monkeypatch.context() as broken:
        broken.setattr(Block, "to_text", fault)
        engine = load_engine(spec)
        assert engine.provenance["decoder"] == "generate"
        assert_same(engine.transcribe(cases[0][:2]), cases[1][:2])

    assert load_engine(spec).provenance["decoder"] == "tuned loop"
    monkeypatch.setattr(check, "_same_on_probe", None)
    assert load_engine(spec).provenance["decoder"] == "tuned loop"
