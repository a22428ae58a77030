import csv
import random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit_app.text.invention.suspects import SIGNALS, Evidence, suspect
from audit_app.text.scoring import Scorer

SAID = "The committee will meet again on Thursday to discuss the budget."
INVENTED = "I love playing football with my little brother."


def judge(reference, raw, language="en", others=(), **facts):
    scorer = Scorer("standard", language)
    others = [scorer.units(text) for text in others]
    return suspect(Evidence(scorer.units(reference), scorer.units(raw), raw, language, others, **facts))


@pytest.mark.parametrize(
    ("signal", "reference", "transcript", "facts"),
    [
        ("loop", SAID, "The committee will" + " meet again and" * 5, {}),
        ("loop", SAID, SAID + " one" * 50, {}),
        ("loop", SAID, SAID + " um" * 100, {}),
        ("loop", SAID, "The " + "a" * 60, {}),
        ("loop", "今天天气很好", "今天天气" + "很好" * 8, {"language": "zh"}),
        ("over-silence", "", "Okay.", {}),
        ("over-silence", SAID, SAID + " All right.", {"seconds": 8, "silent_seconds": 4}),
        ("token-limit", SAID, SAID, {"hit_token_limit": True}),
        ("too-many-words", "Yes.", "Yes I think that we should all go home now", {"seconds": 0.6}),
        ("stock-phrase", SAID, SAID + " Thanks for watching!", {}),
        ("stock-phrase", SAID, SAID + " Thank you.", {}),
        ("stock-phrase", SAID, "you", {}),
        ("stock-phrase", "Guten Morgen", "Untertitel im Auftrag des ZDF", {"language": "de"}),
        ("stock-phrase", "今天天气很好", "今天天气很好，谢谢观看", {"language": "zh"}),
        ("other-language", SAID, "Комитет соберётся в четверг.", {}),
        ("other-language", SAID, "El comité se reunirá el jueves para hablar del presupuesto.", {}),
        ("other-language", "मेरा नाम राम है", "میرا نام رام ہے", {"language": "hi"}),
        ("added-passage", SAID, f"{SAID} {INVENTED}", {}),
        ("added-passage", SAID, f"{SAID} {SAID}", {}),
        ("sounds-unlike", SAID, INVENTED, {}),
        ("sounds-unlike", SAID, INVENTED, {"others": [SAID]}),
        ("sounds-unlike", "今天天气很好我们去公园", "他的哥哥不喜欢吃苹果", {"language": "zh"}),
    ],
)
def test_a_signal_fires(signal, reference, transcript, facts):
    assert signal in judge(reference, transcript, **facts).signals


@pytest.mark.parametrize(
    ("reference", "transcript", "facts"),
    [
        (SAID, "", {}),
        ("", "", {}),
        ("", "[BLANK_AUDIO]", {}),
        (SAID, "The comet he wheel meat a gain on thirsty two disgust a budge it", {}),
        ("recognise speech", "wreck a nice beach", {}),
        (SAID, SAID + " All right.", {}),
        (SAID, INVENTED, {"others": [INVENTED]}),
        ("go go go go go team", "go go go go go teen", {}),
        ("Thanks for watching the game", "Thank you for watching the game", {}),
        ("Did you see that?", "you", {}),
        ("मेरा फ़ोन खराब है", "मेरा phone खराब है", {"language": "hi"}),
        ("我买了手机", "我买了iPhone", {"language": "zh"}),
        ("今天天气很好", "金田天汽恨号", {"language": "zh"}),
        ("ありがとう", "有難う", {"language": "ja"}),
    ],
)
def test_an_ordinary_transcript_is_not_flagged(reference, transcript, facts):
    assert judge(reference, transcript, **facts) is None


def test_one_invented_sentence_in_a_long_recording():
    before = "Good morning everyone and welcome to our monthly call about local planning."
    after = "After that we expect a vote before winter comes."
    assert "sounds-unlike" in judge(f"{before} {SAID} {after}", f"{before} {INVENTED} {after}").signals


def test_more_signals_rank_higher():
    loop = judge(SAID, "the " * 200, hit_token_limit=True, seconds=4)
    assert loop.score > judge(SAID, SAID + " Please subscribe.").score > judge(SAID, INVENTED).score


@given(st.text(), st.text(), st.sampled_from(["en", "zh", "th", "hi"]))
def test_any_text_can_be_judged(reference, transcript, language):
    found = judge(reference, transcript, language, seconds=1.0, silent_seconds=1.0)
    assert found is None or (0 < found.score <= 1 and found.signals and set(found.signals) <= set(SIGNALS))


@pytest.mark.parametrize("alone", [True, False])
def test_artie_is_rarely_flagged_and_mishearing_an_accent_is_not_invention(corpora, alone):
    units = Scorer("standard", "en").units
    records = []
    for row in corpora["artie"]:
        reference = units(row["reference"])
        heard = {name: units(row[name]) for name in row if name.startswith("hyp:")}
        for system, words in heard.items():
            others = [] if alone else [heard[other] for other in heard if other != system]
            flagged = suspect(Evidence(reference, words, row[system], "en", others)) is not None
            unsupported = sum(word not in set(reference).union(*others) for word in words)
            records.append((system, row["accent"], 0 < len(words) <= 2 * unsupported, flagged))
    table = pd.DataFrame(records, columns=["system", "accent", "misheard", "flagged"])
    by_system = table.groupby("system").flagged.mean()
    accents = table[table.accent.isin(["us", "indian", "england"])]
    of_misheard = accents[accents.misheard].groupby("accent").flagged.mean()
    print(by_system, accents.groupby("accent")[["misheard", "flagged"]].mean(), of_misheard, sep="\n")
    assert by_system.max() < 0.03
    assert of_misheard["indian"] < 1.5 * of_misheard["us"]


@pytest.mark.parametrize("corpus", ["artie", "afrinames"])
def test_most_unrelated_sentences_no_longer_than_the_reference_are_caught(corpora, corpus):
    units = Scorer("standard", "en").units
    sentences = [units(row["reference"]) for row in corpora[corpus]]
    pairs = [random.Random(seed).sample(sentences, 2) for seed in range(4000)]
    caught = [
        suspect(Evidence(said, heard, " ".join(heard), "en")) is not None
        for said, heard in pairs
        if 4 <= len(heard) <= len(said) and heard != said
    ]
    print(corpus, sum(caught), "of", len(caught))
    assert sum(caught) > 0.8 * len(caught)


def test_most_phrases_that_whisper_wrote_over_noise_are_caught_in_place_of_speech(data):
    with (data / "transcripts" / "whisper" / "bag_of_hallucinations.csv").open(encoding="utf-8") as file:
        times_seen = {phrase: int(count) for phrase, count in list(csv.reader(file))[1:]}
    caught = sum(count for phrase, count in times_seen.items() if judge(SAID, phrase))
    print(caught, "of", sum(times_seen.values()))
    assert caught > 0.85 * sum(times_seen.values())


def test_the_zeros_of_a_number_are_no_loop_but_a_long_run_of_digits_is():
    assert judge("the order number is 3300012", "the order number is 3300002") is None
    assert "loop" in judge("the order number is right", "the order number is " + "3" * 40).signals
