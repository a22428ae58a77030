import numpy as np
import pytest
from scipy import stats

from audit_app.errors import AuditError
from audit_app.stats.groups import Criteria, judge_groups
from audit_app.stats.loss import judge_loss
from audit_app.stats.sample import Grouping, Sample


def verdicts(*args):
    return {group.name: group.verdict for group in judge_groups(*args).groups}


def test_each_verdict(study):
    groups = {"base": (400, 0.2), "same": (400, 0.2), "high": (40, 0.4), "low": (40, 0.1), "open": (6, 0.2)}
    sample, grouping = study(groups | {"tiny": (4, 0.9)})
    assert verdicts(sample, grouping, Criteria("base")) == {
        "base": None,
        "same": "within-tolerance",
        "high": "worse",
        "low": "better",
        "open": "inconclusive",
        "tiny": "too-few",
    }


@pytest.mark.parametrize(
    ("sizes", "rate", "verdict"),
    [
        ((30, 30), 0.5, "gap"),
        ((400, 400), 0.2, "within-tolerance"),
        ((6, 6), 0.2, "inconclusive"),
        ((30, 4), 0.5, "too-few"),
    ],
)
def test_the_verdict_of_an_axis(study, sizes, rate, verdict):
    assert judge_groups(*study({"a": (sizes[0], 0.2), "b": (sizes[1], rate)})).verdict == verdict


def test_p_agrees_with_an_exhaustive_permutation_test(study):
    sample, grouping = study({"a": (6, 0.2), "b": (6, 0.28)})
    errors, units, _ = sample.by_speaker()

    def distance(*sides):
        rates = [errors[side].sum() / units[side].sum() for side in sides]
        variance = sum(
            6 / 5 * ((errors[side] - rate * units[side]) ** 2).sum() / (errors[side].sum() + 0.5) ** 2
            for side, rate in zip(sides, rates, strict=True)
        )
        return abs(np.log(rates[0] / rates[1])) / np.sqrt(variance)

    exact = stats.permutation_test((np.arange(6), np.arange(6, 12)), distance, alternative="greater").pvalue
    assert 0.01 < exact < 0.9
    assert judge_groups(sample, grouping).p == pytest.approx(exact, abs=0.015)


def test_unlabelled_clips_are_on_neither_side_and_a_clip_counts_in_each_of_its_groups():
    sample = Sample([1, 2, 4, 8], [10] * 4, range(4))
    a, b = judge_groups(sample, Grouping(("a", "b"), [0, 1, 1, 2], [0, 0, 1, 1])).groups
    assert (a.rate.errors, a.others.errors, b.rate.errors, b.others.errors) == (3, 4, 6, 1)


def test_an_axis_within_speakers_is_judged_on_each_speakers_own_difference():
    rng = np.random.default_rng(0)
    speakers, named = np.repeat(np.arange(80), 2), np.tile([0, 1], 80)
    errors = rng.poisson(100 * rng.lognormal(-1.5, 0.7, 80)[speakers] * (1 + 0.2 * named))
    sample, grouping = Sample(errors, [100] * 160, speakers), Grouping(("no", "yes"), range(160), named)
    assert verdicts(sample, grouping)["yes"] == "worse"
    assert verdicts(Sample(errors, sample.units, range(160)), grouping)["yes"] == "inconclusive"


def test_a_side_without_errors_has_a_verdict_and_no_interval(study):
    flawless, other = judge_groups(*study({"a": (20, 0), "b": (20, 0.3)})).groups
    assert (flawless.verdict, flawless.ratio, flawless.ratio_low) == ("better", 0, None)
    assert (other.verdict, other.ratio, other.ratio_low) == ("worse", None, None)


def test_the_floor_of_clips(study):
    assert verdicts(*study({"a": (20, 0.2), "b": (10, 0.6)}), Criteria(min_clips=50))["b"] == "too-few"


def test_the_speakers_asked_for_usually_settle_the_question(study):
    settled = []
    for seed in range(80):
        group = judge_groups(*study({"a": (12, 0.2), "b": (12, 0.25)}, seed)).groups[1]
        if group.verdict == "inconclusive":
            own, others = 12 + group.more_speakers - group.more_among_others, 12 + group.more_among_others
            later = study({"a": (others, 0.2), "b": (own, 0.2 * group.ratio)}, seed + 100)
            settled.append(verdicts(*later)["b"] != "inconclusive")
    assert 0.65 < np.mean(settled) < 0.97


def test_bad_criteria_and_too_many_groups_are_refused(study):
    with pytest.raises(AuditError, match=r"no group 'x'.*a, b"):
        judge_groups(*study({"a": (5, 0.2), "b": (5, 0.2)}), Criteria("x"))
    with pytest.raises(AuditError, match="2,001 groups"):
        judge_groups(*study({str(name): (1, 0.2) for name in range(2001)}))


def test_loss_is_uneven_only_when_it_spans_speakers(study):
    sample, grouping = study({"a": (10, 0.2), "b": (10, 0.2)}, clips=40)
    assert judge_loss(sample.speakers == 15, sample.speakers, grouping).verdict != "gap"
    assert judge_loss(sample.speakers < 0, sample.speakers, grouping).p == 1
    lost = judge_loss(sample.speakers >= 11, sample.speakers, grouping).groups[1]
    assert (lost.verdict, lost.rate.rate, lost.rate.high) == ("worse", 0.9, 1)
