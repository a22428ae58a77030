"""Charts of made-up figures, both ordinary and awkward."""

import numpy as np
import pytest

from audit_app.report.charts.curves import Curve, CurveChart, CurvePoint, Panel
from audit_app.report.charts.heatmap import Cell, Heatmap
from audit_app.report.charts.places import match_regions
from audit_app.report.charts.rates import RateBar, RateChart, RateGroup
from audit_app.report.charts.regions import RegionMap, RegionValue
from audit_app.report.charts.scatter import Point, ScatterChart
from audit_app.report.charts.series import Series
from audit_app.report.charts.stacked import Part, StackedBar, StackedBlock, StackedChart

SYSTEMS = [
    Series(name, index)
    for index, name in enumerate(
        [
            *("openai/whisper-tiny", "openai/whisper-base", "openai/whisper-large-v3-turbo"),
            *("facebook/wav2vec2-base-960h", "google-en-US", "amazon-en-GB", "deepspeech-0.7.1"),
            *("nvidia/parakeet-tdt-0.6b-v2 + names corrector", "azure:en-IN"),
        ]
    )
]
ACCENTS = ["us", "indian", "england", "canada", "australia", "newzealand"]
AWKWARD = [
    "<b>x</b> & <script>",
    "India and South Asia (India, Pakistan, Sri Lanka), speakers who moved abroad as children",
    "हिन्दी बोलने वाली महिलाएँ",
    "ภาษาไทยถิ่นอีสานตอนบน",
    "普通话带有浓重的四川口音的老年说话人",
    "العربية المصرية (القاهرة)",
    "W" * 60,
    "தமிழ்\nline\x00two",
]
CONDITIONS = [
    *("noise:20", "noise:10", "noise:0", "babble:10", "reverb:0.3", "reverb:0.6+noise:10", "telephone"),
    *("opus:8", "clip:0.1", "speed:1.2", "mask:0.3", "silence:5", "quiet:-30"),
]
VERDICTS = ["reference", "worse", "within-tolerance", "inconclusive", "better", "too-few"]


def rates(labels=ACCENTS, systems=1, speakers=120):
    random = np.random.default_rng(0)
    groups = []
    for place, label in enumerate(labels):
        verdict = VERDICTS[place % 6]
        count = 2 if verdict == "too-few" else max(speakers // (1 + place % 6), 5)
        names = [f"speaker-{number}" for number in range(count)]
        bars = []
        for system in SYSTEMS[:systems]:
            rate = [0.19, 0.3, 0.2, 0.23, 0.12, 0.34][place % 6] * random.uniform(0.8, 1.2)
            each = random.gamma(3, rate / 3, count)
            link = (label, system.name)
            bars.append(RateBar(system, rate, rate * 0.85, rate * 1.2, verdict, names, each, link=link))
        groups.append(RateGroup(label, bars, f"{count} speakers · {count * 7:,} clips"))
    return RateChart("Word error rate by accent", groups)


def awkward_rates():
    figures = [(0.3, 0.2, 0.4), (None, None, None), (0, 0, 0.02), (1.4, 0.6, 9), (float("nan"), None, None)]
    figures += [(12.5, 1, 20), (0.004, None, None), (0.5, 0.45, 0.55)]
    groups = []
    for place, (label, figure) in enumerate(zip(AWKWARD, figures, strict=True)):
        speakers = (["a", "b", "c"], [0.1, float("nan"), 30]) if figure[0] else ((), ())
        bars = [
            RateBar(system, *figure, VERDICTS[place % 6], *speakers)
            for system in (SYSTEMS[7], Series(AWKWARD[4], 1))
        ]
        groups.append(RateGroup(label, bars, "3 speakers · 12 clips"))
    return RateChart(AWKWARD[0], groups)


def stacked(labels=ACCENTS[:4]):
    random = np.random.default_rng(1)
    parts = [Part(f"{name.capitalize()}s", name) for name in ("substitution", "deletion", "insertion")]
    blocks = []
    for system in SYSTEMS[:2]:
        bars = [
            StackedBar(label, (random.random(3) * [0.25, 0.08, 0.05]).tolist(), link=label)
            for label in labels
        ]
        blocks.append(StackedBlock([*bars, StackedBar("scotland", [None] * 3)], system.name))
    return StackedChart("Error types", parts, blocks)


def heatmap(rows=ACCENTS, columns=CONDITIONS, scale="ratio"):
    random = np.random.default_rng(2)

    def cell(row, column):
        ratio = float(random.lognormal(0, 0.35))
        verdict = "too-few" if row % 6 == 5 else "worse" if ratio > 1.4 else "better" if ratio < 0.7 else None
        value = ratio if scale == "ratio" else ratio / 4
        shown = value if scale == "ratio" else value * 100
        detail = "" if verdict == "too-few" else f"{shown * 0.8:.1f}–{shown * 1.2:.1f}"
        return None if (row, column) == (2, 1) else Cell(value, "", detail, verdict, link=(row, column))

    cells = [[cell(row, column) for column in range(len(columns))] for row in range(len(rows))]
    return Heatmap(
        "Heatmap", rows, columns, cells, scale, "Amplification" if scale == "ratio" else "Word error rate"
    )


def scatter(crowded=False):
    random = np.random.default_rng(3)
    points = []
    for system in SYSTEMS:
        x, y = (
            (0.2 + random.random() / 300, 1.5)
            if crowded
            else (random.uniform(0.08, 0.4), random.uniform(1.3, 2.4))
        )
        points.append(Point(system, x, y, y * 0.87, y * 1.2, 1.1 + random.random() / 8, link=system.name))
    if crowded:
        points += [Point(Series(AWKWARD[2], 9), 1.3, 6, 2, 90), Point(Series("silent", 10), 0.3, None)]
    return ScatterChart("Accuracy against fairness", points, [[0, 1, 2]])


def arrows():
    random = np.random.default_rng(4)
    points = []
    for system in SYSTEMS[:3]:
        x, y = random.uniform(0.08, 0.25), random.uniform(1.3, 2)
        ends = [
            Point(system, x + random.uniform(0, 0.6), y * random.uniform(0.8, 1.4), label=name)
            for name in CONDITIONS[:5]
        ]
        points.append(Point(system, x, y, arrows=ends))
    return ScatterChart("From clean to degraded", points, show_front=False)


def curves(
    series=SYSTEMS[:3],
    titles=("Noise", "Babble", "Reverberation", "Masking"),
    ticks=("clean", "20 dB", "10 dB", "0 dB"),
    **options,
):
    random = np.random.default_rng(5)

    def curve(each):
        values = (
            random.uniform(0.08, 0.3) + (random.random(len(ticks)) * np.linspace(0, 0.5, len(ticks))).cumsum()
        )
        points = [CurvePoint(value, value * 0.85, value * 1.15, link=each.name) for value in values.tolist()]
        return Curve(each, [*points[:2], None, *points[3:]] if each.index == 1 else points)

    return CurveChart(
        "Degradation", [Panel(title, ticks, [curve(each) for each in series]) for title in titles], **options
    )


def region_map(names):
    random = np.random.default_rng(6)
    values = [
        RegionValue(region, name, random.uniform(0.1, 0.5), "too-few" if place == 4 else None, link=name)
        for place, (name, region) in enumerate(match_regions(names).items())
    ]
    return RegionMap("Word error rate by place", values)


EXAMPLES = {
    "rates": rates(),
    "rates-systems": rates(ACCENTS[:3], 4),
    "rates-crowd": rates(ACCENTS[:1], 9, 1000),
    "rates-awkward": awkward_rates(),
    "stacked": stacked(),
    "stacked-awkward": stacked(AWKWARD),
    "heatmap": heatmap(),
    "heatmap-systems": heatmap(AWKWARD, [system.name for system in SYSTEMS], "rate"),
    "scatter": scatter(),
    "scatter-crowded": scatter(crowded=True),
    "scatter-arrows": arrows(),
    "curves": curves(),
    "curves-groups": curves(
        [Series(name, index) for index, name in enumerate(AWKWARD)], AWKWARD[:3], by_group=True
    ),
    "curves-ticks": curves(titles=["Every condition"], ticks=CONDITIONS),
    "map-world": region_map([*ACCENTS, "scotland", "singapore", "hongkong", "bermuda", "philippines"]),
    "map-africa": region_map(["NG", "KE", "ZA", "GH", "UG", "RW", "BW", "MU", "LS"]),
    "map-states": region_map(["CA", "TX", "NY", "GA", "WA", "DC", "RI", "OH", "FL"]),
    "map-india": region_map(["Kerala", "Tamil Nadu", "Goa", "Delhi", "Bihar", "Assam", "Punjab", "Orissa"]),
    "map-pacific": region_map(["Fiji", "Samoa", "New Zealand", "Tonga"]),
}


@pytest.fixture(params=EXAMPLES)
def chart(request):
    return EXAMPLES[request.param]


@pytest.fixture
def examples():
    return EXAMPLES
