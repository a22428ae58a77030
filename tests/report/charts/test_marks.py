"""Marks are read back against the printed axis, as a reader would read them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit_app.report.charts.curves import Curve, CurveChart, CurvePoint, Panel
from audit_app.report.charts.heatmap import Cell, Heatmap
from audit_app.report.charts.primitives import Dots, Line, Rect, Text
from audit_app.report.charts.rates import RateBar, RateChart, RateGroup
from audit_app.report.charts.scatter import Point, ScatterChart
from audit_app.report.charts.series import Series
from audit_app.report.charts.speakers import SpeakerLink
from audit_app.report.charts.stacked import Part, StackedBar, StackedBlock, StackedChart

SYSTEM = Series("whisper", 3)
RATES = st.floats(0.001, 30)
WIDTHS = st.integers(420, 1400)


def of_kind(scene, kind):
    return [item for item in scene.items if isinstance(item, kind)]


def words(scene):
    return [text.text for text in of_kind(scene, Text)]


def axis(scene, along, unit="%"):
    """Where a value should be, by the last two tick labels."""
    anchor = "middle" if along == "x" else "end"
    ticks = [
        (float(text.text[:-1].replace(",", "")) / (100 if unit == "%" else 1), getattr(text, along))
        for text in of_kind(scene, Text)
        if (text.colour, text.size, text.anchor) == ("muted", 11, anchor) and text.text.endswith(unit)
    ]
    (first, start), (last, end) = ticks[-2:]
    return lambda value: pytest.approx(start + (value - first) / (last - first) * (end - start), abs=0.01)


def bars(scene):
    return [rect.box for rect in of_kind(scene, Rect) if rect.fill == SYSTEM.index]


def rate_chart(*each):
    return RateChart("Rates", [RateGroup(f"group {place}", [bar]) for place, bar in enumerate(each)])


@given(RATES, WIDTHS)
def test_a_bar_its_interval_and_its_speakers_sit_at_their_values(rate, width):
    bar = RateBar(
        SYSTEM, rate, rate * 0.8, rate * 1.3, "worse", ["b", "a"], [rate * 1.1, rate / 2], link="bar"
    )
    scene = rate_chart(bar).layout(width)
    at = axis(scene, "x")
    assert (bars(scene)[0].left, bars(scene)[0].right) == (at(0), at(rate))
    whisker = of_kind(scene, Line)[0].box
    assert (whisker.left, whisker.right) == (at(rate * 0.8), at(rate * 1.3))
    assert of_kind(scene, Dots)[0].xs.tolist() == [at(rate / 2), at(rate * 1.1)]
    assert [scene.hits[0].swarm.hit(dot).link for dot in (0, 1)] == [
        SpeakerLink("bar", name) for name in "ab"
    ]
    assert {f"{rate:.1%}", "worse"} <= set(words(scene))


@pytest.mark.parametrize("missing", [None, float("nan"), float("inf")])
def test_a_missing_rate_is_a_dash_and_a_zero_is_a_zero(missing):
    chart = rate_chart(RateBar(SYSTEM, missing), RateBar(SYSTEM, 0))
    scene = chart.layout(700)
    assert len(bars(scene)) == 1
    assert (words(scene).count("–"), words(scene).count("0.0%")) == (1, 1)
    assert "group 0: whisper no figure. group 1: whisper 0.0%." in chart.alt_text


def test_too_few_is_grey_with_no_interval_and_does_not_crush_the_scale():
    chart = rate_chart(RateBar(SYSTEM, 0.2), RateBar(SYSTEM, 9, 4, 12, "too-few"))
    scene = chart.layout(900)
    (judged,) = bars(scene)
    assert judged.width > 250
    assert {"900.0%", "too few", "Beyond the scale"} <= set(words(scene)) and "Interval" not in words(scene)
    assert "900.0%, too few" in chart.alt_text


def test_a_stray_speaker_is_pinned_at_the_edge_with_the_true_rate():
    rates = np.array([40, np.nan, *[0.2] * 50])
    scene = rate_chart(RateBar(SYSTEM, 0.25, None, None, None, [f"s{n}" for n in range(52)], rates)).layout(
        700
    )
    swarm = scene.hits[0].swarm
    assert len(swarm.xs) == 51 and swarm.xs[-1] < 700
    assert swarm.hit(50).tooltip == "Speaker s0: 4000.0%"


@given(st.lists(RATES, min_size=3, max_size=3), WIDTHS)
def test_stacked_parts_run_end_to_end(values, width):
    parts = [Part(name, index) for index, name in enumerate("abcd")]
    bar = StackedBar("us", [values[0], None, *values[1:]], part_links=list("abcd"))
    scene = StackedChart("Types", parts, [StackedBlock([bar])]).layout(width)
    at, ends = axis(scene, "x"), np.cumsum([0, *values])
    assert [(hit.link, hit.box.left, hit.box.right) for hit in scene.hits[1:]] == [
        (link, at(ends[place]), at(ends[place + 1])) for place, link in enumerate("acd")
    ]


def test_ratios_diverge_evenly_about_one_and_a_loop_does_not_wash_them_out():
    values = [0.5, 1, 2, 1.2, 1.1, 0.9, 1.3, 0.8, 1.4, 1.05, 400]
    scene = Heatmap("", ["us"], list("abcdefghijk"), [[Cell(value) for value in values]], "ratio").layout(
        1200
    )
    fills = {rect.box: rect.fill for rect in of_kind(scene, Rect)}
    half, same, double = (fills[hit.box] for hit in scene.hits[:3])
    assert (half.colour, same.colour, double.colour) == ("better", "muted", "worse")
    assert half.strength == double.strength > 0.25
    assert {"400.00×", "4×+"} <= set(words(scene))


@pytest.mark.parametrize("width", [420, 1400])
def test_every_cell_holds_its_own_figure(examples, width):
    chart = examples["heatmap"]
    scene = chart.layout(width)
    assert len(scene.hits) == len(chart.rows) * len(chart.columns)
    for hit in scene.hits:
        inside = [text.text for text in of_kind(scene, Text) if hit.box.contains(text.x, text.y)]
        assert (f"{chart.cells[hit.link[0]][hit.link[1]].value:.2f}×" if hit.link else "–") in inside


@given(st.lists(st.tuples(RATES, st.floats(1, 50)), min_size=1, max_size=6), WIDTHS)
def test_points_sit_at_their_values_and_each_is_labelled(pairs, width):
    points = [Point(Series(f"system {place}", place), *pair) for place, pair in enumerate(pairs)]
    scene = ScatterChart("", points).layout(width)
    x, y = axis(scene, "x"), axis(scene, "y", "×")
    assert [hit.box.centre[1] for hit in scene.hits] == [y(ratio) for _, ratio in pairs]
    assert [hit.box.centre[0] for hit in scene.hits] == [x(rate) for rate, _ in pairs]
    assert {point.name for point in points} <= set(words(scene))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(1, 5)), max_size=8))
def test_the_front_is_every_point_that_no_other_beats(pairs):
    unbeaten = [a for a in pairs if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in pairs)]
    chart = ScatterChart("", [Point(SYSTEM, None, 1), *(Point(SYSTEM, *pair) for pair in pairs)])
    assert [point.at for point in chart.front] == sorted(unbeaten)


def test_a_point_that_cannot_be_placed_is_named(examples):
    assert "No figure to place: silent" in words(examples["scatter-crowded"].layout(700))


@given(st.lists(RATES, min_size=4, max_size=4), WIDTHS)
def test_curves_share_a_scale_and_break_at_a_gap(values, width):
    points = [CurvePoint(value) for value in values]
    panels = [
        Panel("noise", list("abcd"), [Curve(SYSTEM, [*points[:2], CurvePoint(None), points[2]])]),
        Panel("reverb", ["a"], [Curve(SYSTEM, points[3:])]),
    ]
    scene = CurveChart("", panels).layout(max(width, 560))
    at = axis(scene, "y")
    assert [hit.box.centre[1] for hit in scene.hits] == [at(value) for value in values]
    _key, line = of_kind(scene, Line)
    assert [y for _, y in line.points] == [at(value) for value in values[:2]]


def test_a_tiny_rate_is_written_as_the_tables_write_it():
    assert "0.04%" in RateChart("Rates", [RateGroup("north", [RateBar(SYSTEM, 0.0004)])]).alt_text
