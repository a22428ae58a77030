"""One clip per core, which is faster than all cores on one clip, and suffers less from a busy machine."""

import ctypes
import platform
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import torch

from audit_app.engines import runtime
from audit_app.engines.contract import Failure, Request, Transcript

_MOST_WORKERS = 6  # each holds a clip's working memory, and Whisper's one decoder must keep up with them all
_M_TOP_PAD, _M_MMAP_THRESHOLD = -2, -3  # from glibc's malloc.h


class Workers(ThreadPoolExecutor):
    def __init__(self, count: int, threads_each: int) -> None:
        super().__init__(count, "engine", torch.set_num_threads, (threads_each,))
        self.count, self._threads_each = count, threads_each

    def be_one_of(self, tasks: int) -> None:
        """With fewer tasks under way than workers, the calling thread takes its part of the idle cores."""
        threads = self._threads_each * max(1, self.count // tasks)
        if threads != torch.get_num_threads():  # setting it empties torch's caches
            torch.set_num_threads(threads)


@contextmanager
def shared_cores(device: torch.device) -> Iterator[Workers]:
    """Divide torch's threads among workers. Meanwhile the calling thread has one worker's share.

    That suits a decoder's steps: threads that meet after every small operation gain nothing.
    """
    keep_freed_memory()
    cores = torch.get_num_threads()
    threads_each = -(-cores // _MOST_WORKERS) if device.type == "cpu" else cores
    workers = Workers(cores // threads_each, threads_each)
    torch.set_num_threads(threads_each)
    try:
        yield workers
    finally:
        workers.shutdown(cancel_futures=True)
        torch.set_num_threads(cores)


def side_by_side(
    transcribe: Callable[[Request], Transcript], requests: Iterable[Request], device: torch.device
) -> Iterator[Transcript | Failure]:
    answer = partial(runtime.answer, transcribe)
    running: deque[Future[Transcript | Failure]] = deque()
    with shared_cores(device) as workers:
        for request in requests:
            running.append(workers.submit(answer, request))
            # Enough are queued that one long clip does not leave the other workers idle.
            while running and (running[0].done() or len(running) > 3 * workers.count):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def keep_freed_memory() -> None:
    """glibc returns each large tensor to the kernel, and faulting the next one in takes a sixth of a run."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 << 20)
        mallopt(_M_TOP_PAD, 64 << 20)
