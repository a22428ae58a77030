import re

from audit_app import Project
from audit_app.audit.findings.listing import findings
from audit_app.audit.naming import percent
from audit_app.audit.selection import Selection
from audit_app.audit.workspace import Workspace
from audit_app.store.transcripts import Pass, record_failure, save_probe
from tests.projects import by_group, done, imported, planted, rows, write_sheet


def shown(project):
    return [row for row in rows("findings", project) if row["status"] == "shown"]


def test_a_planted_gap_is_told_once_with_its_figures(tmp_path):
    project = imported(tmp_path, planted({"north": 0.1, "east": 0.1, "south": 0.3}, systems="abc"))
    (gap,) = (row for row in shown(project) if row["kind"] == "gap" and row["ratio"] > 1)
    assert (gap["axis"], gap["group"], sorted(gap["systems"].split(", "))) == ("accent", "south", list("abc"))
    rates = [by_group(project, "accent", "--system", system)["south"]["rate"] for system in "abc"]
    assert any(percent(rate) in gap["sentence"] for rate in rates)
    assert all(row["axis"] != "gender" for row in shown(project))


def test_with_no_gap_false_alarms_are_rare_and_nothing_is_called_fair(tmp_path):
    alarms = 0
    for seed in range(20):
        records = planted({"north": 0.2, "east": 0.2, "south": 0.2}, systems="ab", seed=seed)
        ran = done("findings", imported(tmp_path, records, name=f"study{seed}"))
        alarms += "SHOWN" in ran.out
        assert not re.search(r"\b(fair|unbiased|compliant)\b", ran.out + ran.err, re.IGNORECASE)
    assert alarms <= 3  # at 5%, more than 3 in 20 happens one time in 60


def test_a_gap_outside_the_main_questions_is_exploratory(tmp_path):
    project = imported(tmp_path, planted({"north": 0.1, "south": 0.4}))
    done("ask", project, "gender")
    assert {row["status"] for row in rows("findings", project) if row["kind"] == "gap"} == {"exploratory"}


def of_kind(kind, project, *options):
    return [row for row in rows("findings", project, *options) if row["kind"] == kind]


def test_of_two_systems_that_beat_the_same_rival_the_lower_rate_leads(tmp_path):
    records = planted({"north": 0.5}, speakers=20, systems="c")
    for record in records:
        record["hyp:a"] = record["hyp:b"] = record["reference"]
    records[0]["hyp:a"] += " too many words here"
    (ranking,) = of_kind("systems", imported(tmp_path, records))
    assert ranking["sentence"].startswith("b makes fewer errors than c")
    assert ranking["details"] == "It is not shown to beat a (0.0% against 0.5%)."


def test_without_groups_to_compare_the_list_does_not_say_that_it_found_no_gap(tmp_path):
    records = planted({"north": 0.2}, systems="ab")
    ran = done("findings", imported(tmp_path, records, "--ignore", "gender"))
    assert "no comparison between groups" in ran.out + ran.err
    assert "No gap" not in ran.out + ran.err


def test_findings_say_which_unit_and_metric_they_count(tmp_path):
    english = [record | {"language": "en"} for record in planted({"north": 0.2})]
    chinese = [
        record | {"id": f"zh-{record['id']}", "language": "zh", "reference": "今天天气很好", "hyp:a": "今天"}
        for record in english[:8]
    ]
    project = imported(tmp_path, english + chinese)
    told = {row["kind"]: row["details"] for row in rows("findings", project, "--by", "gender")}
    assert told["inconclusive"].endswith("counted in words.")
    assert told["too-few"].endswith("counted in characters.")
    ran = done("findings", project, "--metric", "deletions")
    assert "Rates count deletions only." in ran.out + ran.err


def under_noise(tmp_path, project, records):
    said = [{"id": record["id"], "hypothesis": record["hyp:a"]} for record in records]
    sheet = write_sheet(tmp_path / "noisy.csv", said)
    done("import", project, sheet, "--system", "a", "--condition", "noise:0")


def test_hallucinations_under_noise_are_not_told_as_the_everyday_rate(tmp_path):
    records = planted({"north": 0})
    project = imported(tmp_path, records)
    for record in records[:12]:
        record["hyp:a"] += " thank you" * 30
    under_noise(tmp_path, project, records)
    (found,) = of_kind("hallucinations", project)
    assert "12 of 96 transcripts (12.5%), pooled over 2 conditions; none has been" in found["sentence"]
    assert found["details"] == "On clean audio alone: 0 of 48 transcripts (0.0%)."
    (found,) = of_kind("hallucinations", project, "--condition", "noise:0")
    assert found["sentence"].startswith("Under noise:0, a is suspected of hallucinating in 12 of 48")


def test_parity_is_told_only_of_a_gap_that_clean_audio_shows(tmp_path):
    records = planted({"north": 0.03, "south": 0.03}, speakers=20)
    project = imported(tmp_path, records)
    quiet = by_group(project, "accent")
    assert quiet["north"]["verdict"] == "inconclusive"
    # Nine wrong words against ten is a gap that is shown, but is narrower than the clean one of chance.
    for record in records:
        kept = record["reference"].split()[: record["accent"] == "north" and record["id"][-1] in "01"]
        record["hyp:a"] = " ".join(
            [*kept, *(f"{word}ish" for word in record["reference"].split()[len(kept) :])]
        )
    under_noise(tmp_path, project, records)
    (noisy,) = rows("gaps", project, "--by", "accent", "--condition", "noise:0")
    assert (noisy["verdict"], noisy["low_accuracy_parity"]) == ("gap", True)
    assert not of_kind("parity", project, "--by", "accent")

    project = imported(tmp_path, planted({"north": 0.03, "south": 0.3}, speakers=20), name="gapped")
    under_noise(tmp_path, project, records)
    assert of_kind("parity", project, "--by", "accent")


def test_other_systems_are_told_with_their_own_figures_and_conditions(tmp_path):
    records = planted({"north": 0, "south": 0.4}, systems="ab")
    project = imported(tmp_path, records)
    under_noise(tmp_path, project, records)
    (gap,) = of_kind("gap", project, "--by", "accent")
    south = percent(by_group(project, "accent", "--system", "b")["south"]["rate"])
    assert gap["details"] == f"Also shown for b ({south} against 0.0%). Also shown for a (noise:0)."


def test_two_spellings_of_a_system_or_condition_count_once(tmp_path):
    with Project.open(imported(tmp_path, planted({"north": 0.1, "south": 0.4}))) as project:
        for question in (project.groups, project.findings):
            once, twice = question(), question(system=["a", "A"], condition=["clean", "Clean"])
            assert twice.equals(once)
            assert twice.attrs == once.attrs


def test_an_open_project_tells_of_probes_and_failures_that_came_later(tmp_path):
    records = planted({"north": 0.1, "south": 0.1}, speakers=16)
    lacking = [each["id"] for each in records if each["accent"] == "south" and not each["id"].endswith("-0")]
    path = imported(tmp_path, records)
    said = [{"id": each["id"], "text": each["hyp:a"]} for each in records if each["id"] not in lacking]
    done(
        "import", path, write_sheet(tmp_path / "noisy.csv", said), "--system", "a", "--condition", "noise:10"
    )
    with Workspace(path) as workspace:

        def kinds():
            return {row["kind"] for row in findings(workspace.study(), Selection()).rows}

        assert not {"probe", "loss"} & kinds()
        study = workspace.study()
        noisy = Pass(study.system("a").id, study.condition("noise:10").id)
        with workspace.database.writing() as connection:
            save_probe(connection, noisy.system_id, "silence", "en", "Thank you.")
        assert "probe" in kinds()
        with workspace.database.writing() as connection:
            for name in lacking:
                record_failure(connection, noisy, int(study.clips.ids[study.position(name)]), "timed out")
        assert "loss" in kinds()


def test_the_list_says_when_there_are_too_many_axes_to_search(tmp_path):
    extra = {f"label{number}": "yes" for number in range(11)}
    labels = [option for name in extra for option in ("--label", name)]
    project = imported(tmp_path, [each | extra for each in planted({"north": 0.1, "south": 0.4})], *labels)
    assert "Subgroups were not searched" in done("findings", project).err
    assert "Subgroups" not in done("findings", project, "--by", "accent", "--by", "gender").err
