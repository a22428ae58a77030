"""What the search for subgroups says when it lists none."""

from audit_app import Project
from tests.projects import imported, planted


def test_discovery_says_when_no_subgroup_is_large_enough(tmp_path):
    with Project.open(imported(tmp_path, planted({"north": 0.1, "south": 0.4}, speakers=4))) as project:
        found = project.discover()
    assert found.empty
    assert found.attrs["notes"] == [
        "a (clean): No subgroup is large enough to test: it and the other labelled clips each need 5 "
        "speakers."
    ]


def test_discovery_tells_small_subgroups_from_ones_that_are_not_worse(tmp_path):
    with Project.open(imported(tmp_path, planted({"north": 0, "south": 0}))) as project:
        (alike,) = project.discover().attrs["notes"]
        (floor,) = project.discover(min_clips=500).attrs["notes"]
    assert "has a higher rate" in alike
    assert "5 speakers and 500 clips" in floor


def test_discovery_adds_no_note_to_a_subgroup_that_it_lists(tmp_path):
    with Project.open(imported(tmp_path, planted({"north": 0.1, "south": 0.4}))) as project:
        found = project.discover()
    assert (found.group[0], found.attrs["notes"]) == ("south", [])
