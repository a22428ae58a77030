"""CUDA graphs. A step is about a thousand small kernels, which take longer to start than to run."""

from collections import Counter
from collections.abc import Callable, Hashable

import torch
from torch import Tensor

_RUNS_BEFORE_RECORDING = 3  # the first warm the libraries up, and a rare shape does not repay a recording
_TOLERANCE = 1e-3  # of a logit: a library may choose another kernel while it is recorded

Work = Callable[[], Tensor]


class Replays:
    """Work must read and write tensors that stay in place, and give the same result when it is repeated.

    A recording is used only if it gives the plain result. After one fault, all work is done plainly.
    """

    def __init__(self, device: torch.device) -> None:
        self._trusted = can_record(device)
        self._runs: Counter[Hashable] = Counter()
        self.forget()

    def forget(self) -> None:
        self._recordings: dict[Hashable, Callable[[], object]] = {}
        self._results: dict[Hashable, Tensor] = {}
        self._recorder = Recorder()

    def run(self, shape: Hashable, work: Work) -> Tensor:
        if replay := self._recordings.get(shape):
            replay()
            return self._results[shape]
        result = work()
        self._runs[shape] += 1
        if self._trusted and self._runs[shape] >= _RUNS_BEFORE_RECORDING:
            self._trusted = self._record(shape, work, result)
            if not self._trusted:
                self.forget()
                return work()
        return result

    def _record(self, shape: Hashable, work: Work, result: Tensor) -> bool:
        expected = result.clone()
        try:
            replay = self._recorder.record(work)
            result.zero_()
            replay()
        except RuntimeError:
            return False
        self._recordings[shape], self._results[shape] = replay, result
        return torch.allclose(result, expected, rtol=0, atol=_TOLERANCE, equal_nan=True)


def can_record(device: torch.device) -> bool:
    return device.type == "cuda"


class Recorder:
    """Its recordings share their working memory, since only one plays at a time."""

    _pool = None

    def record(self, work: Work) -> Callable[[], object]:
        graph = torch.cuda.CUDAGraph()
        # Other threads go on encoding meanwhile. The outer context restores the stream if recording fails.
        with (
            torch.cuda.stream(torch.cuda.current_stream()),
            torch.cuda.graph(graph, self._pool, capture_error_mode="thread_local"),
        ):
            work()
        self._pool = graph.pool()
        return graph.replay
