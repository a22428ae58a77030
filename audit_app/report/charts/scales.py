"""Turns figures into positions and words."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeGuard

from audit_app.audit.naming import percent

DASH = "–"
NO_FIGURE = "no figure"

Format = Callable[[float], str]


def is_known(value: float | None) -> TypeGuard[float]:
    return value is not None and math.isfinite(value)


def known(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if is_known(value)]


def ratio(value: float) -> str:
    return f"{value:.2f}×"


def _number(value: float) -> str:
    return f"{value:,.10g}"


def percent_tick(value: float) -> str:
    return f"{_number(value * 100)}%"


def ratio_tick(value: float) -> str:
    return f"{_number(value)}×"


def in_words(
    value: float | None, low: float | None = None, high: float | None = None, show: Format = percent
) -> str:
    if not is_known(value):
        return NO_FIGURE
    if is_known(low) and is_known(high):
        return f"{show(value)} ({show(low)} to {show(high)})"
    return show(value)


def round_ticks(low: float, high: float, most_steps: int, least_step: float = 0) -> list[float]:
    """Evenly spaced round figures that take in both ends."""
    rough = max((high - low) / most_steps, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [round(index * step, 12) for index in range(first, last + 1)]


def ticks_from_zero(highest: float, most_steps: int) -> list[float]:
    return round_ticks(0, highest if highest > 0 else 0.1, most_steps, 0.0001)


def reach(values: Iterable[float | None], highs: Iterable[float | None]) -> float:
    """How far a scale goes: past every value, but not so far along a wide interval that they are crushed."""
    highest = max(known(values), default=0)
    furthest = max(known(highs), default=0)
    return max(highest, min(furthest, 1.6 * highest)) or furthest


class Scale(NamedTuple):
    """Places the first tick at `start` and the last at `end`. A value past either stays at the edge."""

    ticks: list[float]
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + (self.end - self.start) * min(max(share, 0), 1)
