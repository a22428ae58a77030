import pytest

from audit_app import Project
from audit_app.audit.fixes.options import PromptedCorrector
from audit_app.errors import AuditError
from tests import tiny_models
from tests.projects import ask, command, done, dump, imported, planted, refused, rows, write_sheet


@pytest.fixture
def records():
    return planted({"x": 0.3, "y": 0.1}, speakers=20, clips=1, systems="ab")


@pytest.fixture
def project(tmp_path, records):
    return imported(tmp_path, records)


def prompting(project, service, *options):
    served = "--url", service.url, "--model", "m", "--pick", "random", "--name", "fixed"
    return "prompt-corrector", project, "a", *served, *options


def scored(project, *options):
    return {row["id"] for row in rows("clips", project, "--system", "fixed", *options)}


def test_nothing_is_sent_or_written_without_agreement(project, service):
    before, asked = dump(project), []
    assert service.url in refused(*prompting(project, service))
    with Project.open(project) as opened, pytest.raises(AuditError, match="not agreed"):
        opened.prompt_corrector(PromptedCorrector("a", "m", service.url, pick="random"), agree=asked.append)
    assert "references as examples" in str(asked[0])
    assert (service.requests, dump(project)) == ([], before)


def test_a_service_sees_no_held_out_reference_and_its_effect_is_counted(
    project, records, service, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-openai-alone")
    done(*prompting(project, service, "--yes", "--candidate", "b", "--examples", "5"))
    held = [record for record in records if record["id"] in scored(project)]
    assert len(held) == len(service.requests) == 12
    assert "sk-for-openai-alone" not in str(service.keys)
    assert {messages[-1]["content"] for messages in service.requests} == {
        f"Candidate 1: {record['hyp:a']}\nCandidate 2: {record['hyp:b']}" for record in held
    }
    shown = [
        turn["content"] for messages in service.requests for turn in messages if turn["role"] == "assistant"
    ]
    assert len(shown) == 60
    assert set(shown) <= {record["reference"] for record in records if record not in held}
    overall, wrong = rows("effect", project, "fixed")[0], sum(each["hyp:a"].count("ish") for each in held)
    assert (overall["rate_a"], overall["rate_b"]) == (wrong / 120, 0)
    assert (overall["wrong_to_right"], overall["right_to_wrong"], overall["unchanged"]) == (
        wrong,
        0,
        120 - wrong,
    )
    assert overall["added_latency"] == pytest.approx(rows("fixes", project)[0]["added_latency"])
    assert overall["added_latency"] > 0

    # Agreement given beforehand covers only an address that the user wrote herself.
    for yes in (True, 1):
        with Project.open(project) as opened, pytest.raises(AuditError, match="project file names"):
            opened.resume_fix("fixed", agree=yes)
    sheet = write_sheet(project.with_name("more.csv"), [{"id": held[0]["id"], "text": "perfect"}])
    assert "another name" in refused("import", project, sheet, "--system", "fixed")


def test_a_group_that_gets_worse_is_named(project, records, service):
    harmed = {record["hyp:a"]: record["reference"] for record in records if record["accent"] == "y"}
    service.answer = lambda text: (
        "oh no " + harmed[text].split(" ", 2)[2] if text in harmed else text.replace("ish", "")
    )
    done(*prompting(project, service, "--yes", "--examples", "0"))
    assert "accent = y gets worse" in done("effect", project, "fixed", "--by", "accent").err
    everyone, x, y = rows("effect", project, "fixed", "--by", "accent")
    broken = sum(not word.endswith("ish") for text in harmed for word in text.split()[:2])
    assert (everyone["clips"], x["right_to_wrong"], y["right_to_wrong"], y["rate_b"]) == (40, 0, broken, 0.2)
    assert y["still_wrong"] == 40 - broken


def test_a_cut_answer_passes_the_transcript_on_and_a_rejected_one_is_tried_again(project, records, service):
    cut = {"finish_reason": "length", "message": {"content": "red"}}
    special = {
        records[0]["hyp:a"]: cut,
        records[1]["hyp:a"]: 400,
        records[2]["hyp:a"]: "<think>hm</think>one\ntwo",
    }
    service.answer = lambda text: special.get(text, text)
    arguments = prompting(project, service, "--yes", "--examples", "0")
    ran = command(*arguments)
    assert ran.status == 3 and "1 failed" in ran.err and "1 transcript uncorrected" in ran.err
    said = {row["id"]: row["hypothesis"] for row in rows("clips", project, "--system", "fixed")}
    assert [said.get(each["id"]) for each in records[:3]] == [records[0]["hyp:a"], None, "one\ntwo"]
    special.clear()
    done(*arguments)
    assert (len(service.requests), len(scored(project))) == (41, 40)


def test_a_wrong_key_fails_the_fix_and_is_written_nowhere(project, service, monkeypatch):
    monkeypatch.setenv("FAIRHEARING_SERVER_KEY", "secret-key-123")
    service.answer = lambda text: 401
    message = refused(*prompting(project, service, "--yes"))
    assert service.keys == {"Bearer secret-key-123"}
    assert "401" in message and "secret-key" not in message + str(dump(project))
    assert rows("fixes", project)[0]["state"] == "failed"


def test_a_corrector_does_not_vouch_for_the_system_that_it_echoes(tmp_path, records, service):
    records[0]["hyp:a"] = (
        "quantum zebras negotiate fiscal umbrellas beneath jovial kumquat pyramids yesterday evening"
    )
    project = imported(tmp_path, records)
    before = [row for row in rows("suspects", project, "--system", "a") if row["signals"]]
    done(*prompting(project, service, "--yes", "--examples", "0"))
    assert [row for row in rows("suspects", project, "--system", "a") if row["signals"]] == before
    (echo,) = (row for row in rows("suspects", project, "--system", "fixed") if row["signals"])
    assert (echo["id"], echo["judged_against"]) == (before[0]["id"], "b")


def test_a_trained_corrector_covers_every_condition_and_never_what_it_met_outside(project, records, tmp_path):
    outside = planted({"far": 0.3}, speakers=4, clips=1, seed=3)
    later = planted({"new": 0.3}, speakers=3, clips=1, seed=4)
    later[0]["reference"], later[1]["speaker"] = outside[0]["reference"], outside[1]["speaker"]
    noisy = write_sheet(
        tmp_path / "noisy.csv", [{"id": each["id"], "text": each["hyp:b"]} for each in records]
    )
    done("import", project, noisy, "--system", "a", "--condition", "noise:0")
    options = "--outside", write_sheet(tmp_path / "outside.csv", outside), "--mix", "3:7", "--most-steps", "2"
    ran = done(
        "train-corrector",
        project,
        "a",
        "--model",
        tiny_models.byt5(tmp_path / "m"),
        "--name",
        "fixed",
        *options,
    )
    assert "28 in-domain pairs, and 66 drawn from 4 outside pairs" in ran.err
    held = scored(project, "--condition", "clean")
    assert len(held) == 12 and scored(project, "--condition", "noise:0") == held
    assert str(tmp_path) not in str(
        ask(project, "SELECT json_extract(value, '$.folder', '$.models') FROM settings")
    )
    done("import", project, write_sheet(tmp_path / "later.csv", later), "--name", "later")
    done("resume-fix", project, "fixed")
    assert scored(project, "--condition", "clean") == held | {later[2]["id"]}
