"""A map of rates by country or state."""

from collections.abc import Sequence
from dataclasses import dataclass

from audit_app.report.charts import scales
from audit_app.report.charts.colours import Colour, Tint
from audit_app.report.charts.hits import Hit
from audit_app.report.charts.labels import Labeller
from audit_app.report.charts.legend import add_legend, swatch_key
from audit_app.report.charts.outlines import MapView
from audit_app.report.charts.primitives import Area, Box, Marker, Rect
from audit_app.report.charts.ramp import Ramp
from audit_app.report.charts.scene import MARGIN, Scene
from audit_app.report.charts.text import elide
from audit_app.report.charts.verdicts import with_verdict

_LAND = Tint("muted", 0.13)
_GREYED = Tint("muted", 0.42)
_DOT = 5


@dataclass(frozen=True)
class RegionValue:
    region: str  # as `match_regions` gives it: "GB" or "US-TX"
    label: str  # the group's name in the data
    value: float | None
    verdict: str | None = None  # "too-few" is greyed
    tooltip: str = ""
    link: object = None


@dataclass(frozen=True)
class RegionMap:
    title: str
    values: Sequence[RegionValue]
    measure: str = "Word error rate"

    @property
    def alt_text(self) -> str:
        regions = (f"{value.label}: {self._in_words(value)}." for value in self.values)
        return " ".join([f"{self.title}. Map. {self.measure}.", *regions])

    def _in_words(self, value: RegionValue) -> str:
        return with_verdict(scales.in_words(value.value), value.verdict)

    def layout(self, width: float) -> Scene:
        scene = Scene(width, self.title, self.alt_text)
        if not self.values:
            return scene.empty()
        ramp = Ramp.over("rate", (value.value for value in self.values if value.verdict != "too-few"))
        keys = [swatch_key("No figure", _LAND)]
        if any(value.verdict == "too-few" for value in self.values):
            keys.insert(0, swatch_key("Too few to judge", _GREYED))
        top = add_legend(
            scene, (key._replace(colour="muted") for key in keys), ramp.add_key(scene, self.measure, 6)
        )
        view = MapView([value.region for value in self.values], MARGIN, top + 6, width - MARGIN)
        scene.add(*(Area(rings, _LAND, "surface") for rings in view.backdrop()))

        labeller = Labeller(scene, view.frame)
        dots = []
        # A country goes under its own parts.
        for value in sorted(self.values, key=lambda value: "-" in value.region):
            fill: Colour = _LAND
            if scales.is_known(value.value):
                fill = _GREYED if value.verdict == "too-few" else ramp.colour(value.value)
            tooltip = value.tooltip or f"{value.label}: {self._in_words(value)}"
            rings = view.rings(value.region)
            if rings:
                scene.add(Area(rings, fill, Tint("muted", 0.75)))
                labeller.avoid_area(rings[0])
            if view.is_tiny(value.region):
                x, y = view.anchor(value.region)
                dots.append(Marker(x, y, "circle", _DOT, fill, "ink"))
                labeller.avoid(dots[-1])
                scene.hits.append(Hit(Box.around(x, y, _DOT + 2), tooltip, value.link, is_round=True))
            else:
                scene.hits.append(Hit(Box.of_rings(rings), tooltip, value.link, rings=rings))
        scene.add(*dots, Rect(view.frame, None, 0, "border"))
        self._add_labels(labeller, view)
        return scene.ending_at(scene.add_note("Borders: Natural Earth", view.frame.bottom + 5))

    def _add_labels(self, labeller: Labeller, view: MapView) -> None:
        """The highest values are labelled first, and the rest while there is room."""
        judged = [
            (each.value, each)
            for each in self.values
            if scales.is_known(each.value) and each.verdict != "too-few"
        ]
        for figure, value in sorted(judged, key=lambda pair: -pair[0])[: int(view.frame.width / 36)]:
            text = f"{elide(value.label, 110, 11)} {scales.percent(figure)}"
            labeller.add_tag(text, view.anchor(value.region), may_cover=view.extent(value.region) > 60)
