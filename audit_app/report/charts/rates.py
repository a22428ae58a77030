"""Error rates by group: a bar for each system, with its interval, its speakers and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from audit_app.report.charts import scales, verdicts
from audit_app.report.charts.axes import add_rule, add_x_grid, add_x_labels
from audit_app.report.charts.colours import InkOn, Tint
from audit_app.report.charts.hits import Hit
from audit_app.report.charts.legend import Key, add_legend, series_key
from audit_app.report.charts.primitives import Box, Line, Marker, Rect, Text
from audit_app.report.charts.scales import Scale, is_known, percent
from audit_app.report.charts.scene import MARGIN, Scene, Span
from audit_app.report.charts.series import Series
from audit_app.report.charts.speakers import add_speakers, speaker_keys, usual_highest
from audit_app.report.charts.text import elide, text_width, wrap

_BAR_ROW = 20
_PADDING = 7


@dataclass(frozen=True)
class RateBar:
    system: Series
    rate: float | None
    low: float | None = None
    high: float | None = None
    # "worse", "better", "within-tolerance", "inconclusive", "too-few" or "reference"
    verdict: str | None = None
    speaker_names: Sequence[str] = ()  # never written to SVG
    speaker_rates: Sequence[float] | np.ndarray = ()
    tooltip: str = ""
    link: object = None

    @property
    def interval(self) -> tuple[float | None, float | None]:
        return (None, None) if self.verdict == "too-few" else (self.low, self.high)

    @property
    def in_words(self) -> str:
        return verdicts.with_verdict(scales.in_words(self.rate, *self.interval), self.verdict)


@dataclass(frozen=True)
class RateGroup:
    label: str
    bars: Sequence[RateBar]
    detail: str = ""  # "42 speakers · 310 clips"

    @property
    def heading(self) -> str:
        return f"{self.label} ({self.detail})" if self.detail else self.label


@dataclass(frozen=True)
class RateChart:
    title: str
    groups: Sequence[RateGroup]
    measure: str = "Word error rate"

    @property
    def systems(self) -> list[Series]:
        return list(dict.fromkeys(bar.system for group in self.groups for bar in group.bars))

    @property
    def alt_text(self) -> str:
        groups = (
            f"{group.heading}: " + "; ".join(f"{bar.system.name} {bar.in_words}" for bar in group.bars) + "."
            for group in self.groups
        )
        return " ".join([f"{self.title}. Bar chart. {self.measure}, with intervals in brackets.", *groups])

    def layout(self, width: float) -> Scene:
        scene = Scene(width, self.title, self.alt_text)
        if not self.systems:
            return scene.empty()
        rows = _Rows(self, scene)
        y = rows.add_header()
        header = Span(0, y)
        for group in self.groups:
            scene.allow_cut(y, header)
            y = rows.add_group(group, y)
        add_rule(scene, MARGIN, width - MARGIN, y, "border")
        return scene.ending_at(add_legend(scene, rows.keys(), y + 8))


class _Rows:
    """The columns are group, system, bar, rate and verdict. A narrow chart puts the group above its bars."""

    def __init__(self, chart: RateChart, scene: Scene) -> None:
        self.chart, self.scene = chart, scene
        self.bars = [bar for group in chart.groups for bar in group.bars]
        self.systems = chart.systems
        self.has_pinned = False
        width, several = scene.width, len(self.systems) > 1

        longest = max(max(text_width(g.label, 13, True), text_width(g.detail, 11)) for g in chart.groups)
        is_beside = width >= (900 if several else 560)
        self.label_width = min(longest, width * (0.17 if several else 0.26)) if is_beside else 0
        self.system_left = MARGIN + (self.label_width + 18 if is_beside else 0)
        longest = max(text_width(system.name, 11) for system in self.systems)
        self.name_width = min(longest, width * 0.2, 190) if several and width >= 600 else 0
        left = self.system_left + (18 if several else 0) + (self.name_width + 10 if self.name_width else 0)

        chips = max(map(verdicts.chip_width, {bar.verdict for bar in self.bars if bar.verdict}), default=-8)
        self.chip_left = width - MARGIN - chips
        self.rate_right = self.chip_left - 8
        highest = max(scales.known(bar.rate for bar in self.bars), default=0)
        right = self.rate_right - text_width(percent(highest), 12, True) - 18
        ticks = scales.ticks_from_zero(self._reach(), min(max(int((right - left) / 48), 4), 10))
        self.scale = Scale(ticks, round(left), round(right))

        speakers = max(len(bar.speaker_rates) for bar in self.bars)
        self.strip = 0 if not speakers else 6 if speakers <= 60 else 10 if speakers <= 400 else 14

    def _reach(self) -> float:
        """Groups too small to judge, and stray speakers, may run off the scale rather than crush it."""
        judged = [bar for bar in self.bars if bar.verdict != "too-few" and is_known(bar.rate)] or self.bars
        reach = scales.reach((bar.rate for bar in judged), (bar.interval[1] for bar in judged))
        others = scales.known(bar.rate for bar in self.bars)
        others.append(usual_highest([bar.speaker_rates for bar in self.bars]))
        return max(reach, min(max(others), 2 * reach)) or max(others)

    def add_header(self) -> float:
        scene, scale = self.scene, self.scale
        is_named = all(text_width(system.name, 11) <= self.name_width for system in self.systems)
        y = add_legend(scene, map(series_key, [] if is_named else self.systems), 4) + 6
        measure = elide(self.chart.measure, scene.width - MARGIN - scale.start, 12, True)
        y = scene.add_lines([measure], scale.start, y, bold=True)
        add_x_labels(scene, scale, y + 10, scales.percent_tick)
        return y + 20

    def add_group(self, group: RateGroup, top: float) -> float:
        scene, row = self.scene, _BAR_ROW + self.strip
        add_rule(scene, MARGIN, scene.width - MARGIN, top, "border")
        y = label_bottom = top + _PADDING
        if self.label_width:
            lines = wrap(group.label, self.label_width, 13, 3, True)
            label_bottom = scene.add_lines(lines, MARGIN, y + 1, 13, bold=True)
            if group.detail:
                lines = wrap(group.detail, self.label_width, 11, 2)
                label_bottom = scene.add_lines(lines, MARGIN, label_bottom, 11, "muted")
        else:
            y = self._add_heading(group, y)
        bottom = max(y + row * len(group.bars), label_bottom) + _PADDING - 1
        add_x_grid(scene, self.scale, top + 1 if self.label_width else y, bottom)
        for bar in group.bars:
            self._add_bar(group, bar, y)
            y += row
        return bottom

    def _add_heading(self, group: RateGroup, top: float) -> float:
        room = self.scene.width - 2 * MARGIN
        detail = elide(group.detail, room * 0.45, 11)
        label = elide(group.label, room - text_width(detail, 11) - 10, 13, True)
        self.scene.add(Text(MARGIN, top + 9, label, 13, bold=True))
        self.scene.add(Text(MARGIN + room, top + 9.7, detail, 11, "muted", "end"))
        return top + 20

    def _add_bar(self, group: RateGroup, bar: RateBar, top: float) -> None:
        scene, scale, y = self.scene, self.scale, top + 9
        is_greyed = bar.verdict == "too-few"
        colour: int | Tint = Tint("muted", 0.4) if is_greyed else bar.system.index
        if len(self.systems) > 1:
            scene.add(Marker(self.system_left + 6, y, bar.system.shape, 4, bar.system.index))
        if self.name_width:
            scene.add(
                Text(self.system_left + 18, y, elide(bar.system.name, self.name_width, 11), 11, "muted")
            )
        if is_known(bar.rate):
            end = max(scale(bar.rate), scale.start + 1)
            scene.add(Rect(Box(scale.start, y - 5, end, y + 5), colour, 2))
            if bar.rate > scale.ticks[-1]:
                scene.add(Marker(end + 5, y, "right", 3.6, colour))
                self.has_pinned = True
        low, high = bar.interval
        if is_known(low) and is_known(high):
            start, end = scale(low), scale(bar.rate if is_known(bar.rate) else 0)
            scene.add(_whisker(start, scale(high), y, is_open=high > scale.ticks[-1]))
            if end - start > 1:
                # Ink is lost on some bars, so the stretch that lies on one is redrawn to suit it.
                on_bar = [(start, y - 3), (start, y + 3), (start, y), (min(end, scale(high)) - 0.7, y)]
                scene.add(Line(on_bar, InkOn(colour), 1.5))
        figure = percent(bar.rate) if is_known(bar.rate) else scales.DASH
        scene.add(Text(self.rate_right, y, figure, 12, "muted" if is_greyed else "ink", "end", not is_greyed))
        if bar.verdict:
            scene.add(*verdicts.chip(bar.verdict, self.chip_left, y))

        swarm = None
        if len(bar.speaker_rates):
            strip, dots = Span(y + 9, y + 5 + self.strip), "muted" if is_greyed else bar.system.index
            swarm, has_pinned = add_speakers(
                scene, bar.speaker_names, bar.speaker_rates, bar.link, scale, strip, dots
            )
            self.has_pinned |= has_pinned
        box = Box(self.system_left - 4, top - 1, scene.width - MARGIN + 4, top - 1 + _BAR_ROW + self.strip)
        tooltip = bar.tooltip or f"{group.heading}\n{bar.system.name}: {bar.in_words}"
        scene.hits.append(Hit(box, tooltip, bar.link, swarm=swarm))

    def keys(self) -> list[Key]:
        keys = speaker_keys(has_dots=self.strip > 0, has_pinned=self.has_pinned)
        if any(is_known(bar.interval[0]) for bar in self.bars):
            keys.insert(0, Key("Interval", lambda x, y: [_whisker(x - 10, x + 10, y, False)], 20, "muted"))
        return keys


def _whisker(left: float, right: float, y: float, is_open: bool) -> Line:
    """An open whisker runs off the scale, and ends in an arrow."""
    back = right - 3.5 if is_open else right
    points = [(left, y - 3), (left, y + 3), (left, y), (right, y), (back, y - 3), (right, y), (back, y + 3)]
    return Line(points, "ink", 1.3)
