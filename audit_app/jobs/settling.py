"""Loading a model makes a million lasting objects, and collecting among them takes a third of its time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def settling_in() -> Iterator[None]:
    """Collect garbage once, at the end, and never look at what is left again."""
    gc.disable()
    try:
        yield
    finally:
        gc.collect()
        gc.freeze()
        gc.enable()
