import json

import pytest

from audit_app.report.charts.hits import spot_at
from audit_app.report.charts.outlines import MapView
from audit_app.report.charts.places import MAPS, match_regions
from audit_app.report.charts.regions import RegionMap, RegionValue


@pytest.mark.parametrize(
    ("names", "regions"),
    [
        ("us|uk|indian|newzealand|african|other", "US|GB|IN|NZ||"),
        ("england|scotland|Ireland", "GB-ENG|GB-SCT|IE"),
        ("NGA|KEN|FRA|NOR", "NG|KE|FR|NO"),
        ("Cote d'Ivoire|The Gambia|St. Lucia|Türkiye|Trinidad & Tobago", "CI|GM|LC|TR|TT"),
        ("CA|GB|US|NA", "CA|GB|US|"),
        ("CA|TX|NY", "US-CA|US-TX|US-NY"),
        ("Georgia|France", "GE|FR"),
        ("Georgia|Washington|Washington DC", "US-GA|US-WA|US-DC"),
        ("Georgia|Texas|Ohio|Utah|France", "|US-TX|US-OH|US-UT|"),
        ("Congo|DRC|Kenya", "|CD|KE"),
        ("US|USA|Kenya", "||KE"),
        ("Orissa|Tamil Nadu", "IN-OR|IN-TN"),
        ("WA|NSW|VIC", "AU-WA|AU-NSW|AU-VIC"),
        ("Sao Paulo|Bahia", "BR-SP|BR-BA"),
        ("Quebec|ON", "CA-QC|CA-ON"),
    ],
)
def test_names_are_read_together(names, regions):
    pairs = zip(names.split("|"), regions.split("|"), strict=True)
    assert match_regions(names.split("|")) == {name: region for name, region in pairs if region}


@pytest.mark.parametrize(
    "names",
    [
        *("M|F", "male|female|NA", "20-29|30-39|60+", "yes|no", "NA", "CA", "CA|IN", "Georgia", ""),
        *("en|de|fr|es|it", "yoruba|igbo|hausa|chad", "A1|A2|B1"),
    ],
)
def test_nothing_is_guessed(names):
    assert match_regions(names.split("|")) == {}


def test_every_region_can_be_mapped_and_chosen():
    for regions in json.loads((MAPS / "names.json").read_text(encoding="utf-8")).values():
        scene = RegionMap("", [RegionValue(code, code, 0.2, link=code) for code in regions]).layout(900)
        assert {hit.link for hit in scene.hits} == set(regions)
        assert all(hit.box.left >= 0 and hit.box.right <= 900 for hit in scene.hits)


def test_a_click_finds_the_country_under_it_even_inside_another():
    codes = ["ZA", "LS", "NG", "KE", "MU"]
    scene = RegionMap("", [RegionValue(code, code, 0.2, link=code) for code in codes]).layout(900)
    centres = {hit.link: hit.box.centre for hit in scene.hits}
    assert [scene.hits[spot_at(scene.hits, *centres[code]).mark].link for code in codes] == codes
    assert not scene.hits[0].contains(*centres["LS"])
    assert centres["NG"][0] < centres["KE"][0] < centres["MU"][0] and centres["KE"][1] < centres["ZA"][1]
    assert [hit.link for hit in scene.hits if hit.is_round] == ["MU"]


def test_neighbours_across_the_date_line_stay_together():
    view = MapView(["FJ", "WS"], 0, 0, 800)
    assert 0 < view.anchor("FJ")[0] < view.anchor("WS")[0] < 800 and not view.is_tiny("FJ")
