"""Rates split into their parts, such as substitutions, deletions and insertions."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit_app.report.charts import scales
from audit_app.report.charts.axes import add_rule, add_x_grid, add_x_labels
from audit_app.report.charts.colours import InkOn
from audit_app.report.charts.hits import Hit
from audit_app.report.charts.legend import add_legend, swatch_key
from audit_app.report.charts.primitives import Box, Rect, Text
from audit_app.report.charts.scales import Scale, is_known, percent
from audit_app.report.charts.scene import MARGIN, Scene, Span, line_height
from audit_app.report.charts.text import elide, text_width, wrap

_ROW = 28
_BAR = 18


@dataclass(frozen=True)
class Part:
    name: str
    colour: str | int  # a palette field such as "deletion", or a series index


@dataclass(frozen=True)
class StackedBar:
    label: str
    values: Sequence[float | None]  # one for each of the chart's parts
    tooltip: str = ""
    link: object = None
    part_links: Sequence[object] = ()  # one for each part; without them every part hands back `link`

    @property
    def total(self) -> float | None:
        figures = scales.known(self.values)
        return sum(figures) if figures else None


@dataclass(frozen=True)
class StackedBlock:
    bars: Sequence[StackedBar]
    title: str = ""


@dataclass(frozen=True)
class StackedChart:
    title: str
    parts: Sequence[Part]
    blocks: Sequence[StackedBlock]
    measure: str = "Word error rate"

    @property
    def alt_text(self) -> str:
        bars = (f"{_name(block, bar)}: {self._in_words(bar)}." for block in self.blocks for bar in block.bars)
        return " ".join([f"{self.title}. Stacked bar chart. {self.measure}.", *bars])

    def _in_words(self, bar: StackedBar) -> str:
        if bar.total is None:
            return scales.NO_FIGURE
        parts = zip(self.parts, bar.values, strict=True)
        figures = ", ".join(f"{part.name} {scales.in_words(value)}" for part, value in parts)
        return f"{percent(bar.total)} in all ({figures})"

    def layout(self, width: float) -> Scene:
        scene = Scene(width, self.title, self.alt_text)
        bars = [bar for block in self.blocks for bar in block.bars]
        if not bars:
            return scene.empty()
        label_width = min(max(text_width(bar.label, 12) for bar in bars), width * 0.3)
        highest = max(scales.known(bar.total for bar in bars), default=0)
        left = round(MARGIN + label_width + 12)
        right = round(width - MARGIN - text_width(percent(highest), 12, True) - 14)
        steps = min(max(int((right - left) / 48), 4), 10)
        scale = Scale(scales.ticks_from_zero(highest, steps), left, right)

        y = add_legend(scene, (swatch_key(part.name, part.colour) for part in self.parts), 4) + 6
        y = scene.add_lines([elide(self.measure, width - MARGIN - left, 12, True)], left, y, bold=True)
        add_x_labels(scene, scale, y + 10, scales.percent_tick)
        y += 20
        header = Span(0, y)
        for block in self.blocks:
            scene.allow_cut(y, header)
            add_rule(scene, MARGIN, width - MARGIN, y, "border")
            y += 1
            if block.title:
                y = (
                    scene.add_lines(
                        wrap(block.title, width - 2 * MARGIN, 13, 2, True), MARGIN, y + 8, 13, bold=True
                    )
                    + 2
                )
            for place, bar in enumerate(block.bars):
                if place:
                    scene.allow_cut(y, header)
                lines = wrap(bar.label, label_width, 12, 2)
                row = Box(MARGIN, y, width - MARGIN, y + _ROW + 8 * (len(lines) - 1))
                scene.add_lines(lines, MARGIN, row.centre[1] - len(lines) * line_height(12) / 2)
                add_x_grid(scene, scale, row.top, row.bottom)
                self._add_bar(scene, _name(block, bar), bar, scale, row)
                y = row.bottom
            y += 6
        return scene.ending_at(y)

    def _add_bar(self, scene: Scene, name: str, bar: StackedBar, scale: Scale, row: Box) -> None:
        y = row.centre[1]
        figure = scales.DASH if bar.total is None else percent(bar.total)
        scene.add(Text(row.right, y, figure, 12, "ink", "end", bold=True))
        summary = bar.tooltip or f"{name}: {self._in_words(bar)}"
        scene.hits.append(Hit(row._replace(left=row.left - 4, right=scale.start - 4), summary, bar.link))
        reached = 0.0
        links = bar.part_links or [bar.link] * len(self.parts)
        for part, value, link in zip(self.parts, bar.values, links, strict=True):
            if not is_known(value) or value <= 0:
                continue
            box = Box(scale(reached), y - _BAR / 2, scale(reached + value), y + _BAR / 2)
            reached += value
            # A sliver of surface parts neighbours for those who cannot tell their colours apart.
            scene.add(Rect(box._replace(right=box.right - min(1.5, box.width / 3)), part.colour, 2))
            if text_width(percent(value), 11) + 10 <= box.width:
                scene.add(Text(box.centre[0], y, percent(value), 11, InkOn(part.colour), "middle"))
            scene.hits.append(Hit(box, f"{part.name}: {percent(value)}\n{summary}", link))


def _name(block: StackedBlock, bar: StackedBar) -> str:
    return f"{block.title}, {bar.label}" if block.title else bar.label
