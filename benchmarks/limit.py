"""The least time in which this machine could do a model's float32 matrix products."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from torch.utils.flop_counter import FlopCounterMode

from audit_app.audio.decode import SAMPLE_RATE
from audit_app.engines import kernels, runtime

_SIDE = 2048


def encoder_operations(folder: Path, lengths: Sequence[int]) -> int:
    """Whisper's decoder is left out, so the true limit is a little higher."""
    config = transformers.AutoConfig.from_pretrained(folder)
    with torch.device("meta"):
        model = transformers.AutoModel.from_config(config, attn_implementation="eager").eval()

    def count(part: torch.nn.Module, *shape: int) -> int:
        with FlopCounterMode(display=False) as counter, torch.no_grad():
            part(torch.empty(1, *shape, device="meta"))
        return counter.get_total_flops()

    if config.model_type == "whisper":
        windows = sum(math.ceil(length / (30 * SAMPLE_RATE)) for length in lengths)
        return windows * count(model.encoder, config.num_mel_bins, 3000)
    return sum(count(model, length) for length in lengths)


def operations_per_second() -> float:
    """The best of many large products on the GPU or on all cores, by whichever library is faster."""
    matrix, seconds = torch.rand(_SIDE, _SIDE, device=runtime.best_device()), []
    packed = kernels.pack(matrix)
    for _ in range(8):
        for product in (lambda: matrix @ matrix, lambda: kernels.linear(matrix, packed)):
            start = time.perf_counter()
            product()[0, 0].item()  # waits for a GPU
            seconds.append(time.perf_counter() - start)
    return 2 * _SIDE**3 / min(seconds)
