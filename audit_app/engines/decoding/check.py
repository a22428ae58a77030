"""Our loop against the library's `generate`, once for each model on each installation."""

import hashlib
import json
import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import soundfile
import torch
from platformdirs import user_cache_path

from audit_app.engines import runtime
from audit_app.engines.contract import Failure, ModelSpec, Request, Transcript

_PROBE = Path(__file__).with_name("probe.ogg")  # a sentence spoken by eSpeak NG
_CONFIDENCE_TOLERANCE = 1e-3  # the order of additions moves it by about 1e-6

Way = Callable[[list[Request]], Iterable[Transcript | Failure]]


def agrees_with_library(spec: ModelSpec, device: torch.device, ours: Way, theirs: Way) -> bool:
    """Only agreement is remembered, so a passing fault does not slow every later run."""
    mark = user_cache_path("fairhearing") / "checked" / _identity(spec, device)
    if mark.exists():
        return True
    if not _same_on_probe(spec.languages or ("en",), ours, theirs):
        return False
    with suppress(OSError):  # without the mark, the check is repeated
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
    return True


def _same_on_probe(languages: tuple[str, ...], ours: Way, theirs: Way) -> bool:
    audio, _ = soundfile.read(_PROBE, dtype="float32")
    language = "en" if "en" in languages else languages[0]
    (expected,) = theirs([Request(0, audio, language)])
    if not isinstance(expected, Transcript):
        return False
    # Half of this guess holds and half fails, so both outcomes are checked, beside a row with none.
    guess = expected.text[: len(expected.text) // 2] + " and so on"
    try:
        answers = list(ours([Request(0, audio, language, guess), Request(1, audio, language)]))
    except Exception:  # the loop leans on the library's insides, which a new version may change
        return False
    return all(
        isinstance(answer, Transcript)
        and (answer.text, answer.hit_token_limit) == (expected.text, expected.hit_token_limit)
        and math.isclose(answer.confidence or 0, expected.confidence or 0, rel_tol=_CONFIDENCE_TOLERANCE)
        for answer in answers
    )


def _identity(spec: ModelSpec, device: torch.device) -> str:
    """Covers the model, the device, the libraries and our own code."""
    digest = hashlib.sha256(json.dumps([spec.revision, runtime.provenance(device, "loop")]).encode())
    for source in sorted(Path(runtime.__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()
