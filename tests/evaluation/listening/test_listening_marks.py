import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

from hwtts.evaluation.listening.marking import mark
from hwtts.evaluation.listening.material import Part, Prompt
from hwtts.evaluation.listening.significance import Scores, holm, interval, p_value

# DH AH | K IH1 NG | B AA1 T | DH AH | D IH0 Z ER1 T: 5 words, 4 content syllables, 6 vowels, 9 consonants.
SENTENCE = Prompt(Part.SENTENCE, 0, "The king bought the dessert.")


def errors(answer, prompt=SENTENCE, **options):
    tallies = mark(prompt, answer, **options).tallies
    return {
        name: tally.out_of - tally.points for name, tally in tallies.items() if tally.points < tally.out_of
    }


def test_nothing_heard_misses_everything():
    assert errors("?") == {"comprehensibility": 5, "tone": 4, "vowel": 6, "consonant": 9}


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("The king bought the dessert.", "  THE KING, bought the dessert!! "),
        ("The king bought the dessert.", "teh knig bougt the desssert"),
        ("The king bought the dessert.", "theking bought the des sert"),
        ("The rough nose flew through the sea.", "the ruff knows flu threw the see"),
        ("The giraffe traveled.", "the girafe travelled"),
        ("The bells ate the cafe.", "the bell’s 8 the café"),
    ],
)
def test_homophones_and_typos_are_not_errors(text, answer):
    assert errors(answer, Prompt(Part.SENTENCE, 0, text)) == {}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("the ring bought the dessert", {"comprehensibility": 1, "consonant": 1}),
        ("the king beat the dessert", {"comprehensibility": 1, "vowel": 1}),
        ("the king brought the dessert", {"comprehensibility": 1, "consonant": 1}),
        ("the bought the dessert", {"comprehensibility": 1, "tone": 1, "vowel": 1, "consonant": 2}),
        ("king bought the dessert", {"comprehensibility": 1, "vowel": 1, "consonant": 1}),
    ],
)
def test_each_error_falls_on_its_own_measure(answer, expected):

    assert errors(answer) == expected


@pytest.mark.parametrize(
    "picture",
    ["😀", "🩷", "👑", "👍🏽", "👨‍👩‍👧", "🇬🇧", "❤️", "ℹ️", "‼️", "1️⃣", "™", "€", "§", ":-D", ":crown:", "<3",
     "\N{INFORMATION SOURCE}", "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"],
)  # fmt: skip
def test_a_picture_or_a_sign_is_no_word(picture):
    assert errors(f"the king {picture} bought the dessert {picture}") == {}
    assert errors(picture) == errors("?")


def test_an_emoji_does_not_stand_for_its_name():
    assert errors("the 🐈 fell", Prompt(Part.SENTENCE, 0, "The cat fell."))["comprehensibility"] == 1


def test_styled_letters_accents_and_soft_hyphens_are_still_read():
    assert errors("the 𝐤𝐢𝐧𝐠 ｂｏｕｇｈｔ the de\u0301s\u00adsert", forgive_typos=False) == {}


def test_one_answer_proves_no_difference():
    lone, many = np.zeros((2, 1, 12)), np.zeros((2, 1, 12))
    lone[:, 0, 0] = 1
    many[1, 0, 1:] = 1
    assert p_value(Scores(*lone, 0.25), Scores(*many, 0.25)) == 1


def test_moved_stress_is_a_tone_error():
    prompt = Prompt(Part.SENTENCE, 0, "The insight fell.")
    assert errors("the incite fell", prompt) == {"comprehensibility": 1, "tone": 2}


def test_a_recogniser_makes_no_typos():
    assert errors("the kinp bought the dessert") == {}
    assert errors("the kinp bought the dessert", forgive_typos=False)["comprehensibility"] == 1


@pytest.mark.parametrize(
    ("said", "heard", "confusions"),
    [
        ("bat", "bat", ()),
        ("bat", "bad", (("T", "D"),)),
        ("boil", "oil", (("B", ""),)),
        ("lay", "late", (("", "T"),)),
        ("tear", "teal", (("R", "L"),)),
    ],
)
def test_a_rhyme_trial_is_one_consonant(said, heard, confusions):
    marks = mark(Prompt(Part.RHYME, 0, "", said), heard)
    assert marks.confusions == confusions
    assert marks.tallies == {"intelligibility": (said == heard, 1), "consonant": (said == heard, 1)}


@settings(max_examples=40)
@given(
    st.text(max_size=40) | st.lists(st.sampled_from(["the", "king", "desert", "a", "x", "9"])).map(" ".join)
)
@example("∰ ㎯ ﷺ" * 40)
@example("9" * 200)
def test_any_answer_gets_marks_on_the_scale(answer):
    tallies = mark(SENTENCE, answer).tallies
    assert all(0 <= tally.points <= tally.out_of > 0 for tally in tallies.values())
    assert (tallies["comprehensibility"].out_of, tallies["tone"].out_of) == (5, 4)


def one_listener(points, step=1.0):
    return Scores(np.array([points], float), np.ones((1, len(points))), step)


@pytest.mark.parametrize("right", [0, 150, 290, 300])
def test_independent_answers_get_wilsons_interval(right):
    expected = stats.binomtest(right, 300).proportion_ci(method="wilson")
    assert interval(one_listener([1] * right + [0] * (300 - right))) == pytest.approx(expected, abs=5e-4)


def test_one_listeners_fine_grained_marks_get_the_paired_t_test():
    a, b = np.random.default_rng(0).random((2, 12))
    assert p_value(one_listener(a, 1e-9), one_listener(b, 1e-9)) == pytest.approx(
        stats.ttest_rel(a, b).pvalue, abs=1e-5
    )


def test_a_few_errors_are_not_a_significant_difference():
    assert p_value(one_listener([1] * 50), one_listener([1] * 46 + [0] * 4)) > 0.05
    assert p_value(one_listener([1, 1]), one_listener([0, 0])) > 0.05
    assert p_value(one_listener([1] * 50), one_listener([1] * 50)) == 1


def test_holm():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_error_rates_hold_when_listeners_and_texts_have_tastes_of_their_own():
    rng = np.random.default_rng(0)
    heard = [(np.add.outer(np.arange(20), np.arange(24)) % 2 == system) * 1.0 for system in (0, 1)]

    def ratings(system, mean=0.5):
        noise = rng.normal(0, 0.1, (20, 1)) + rng.normal(0, 0.1, 24) + rng.normal(0, 0.15, (20, 24))
        return Scores(np.clip(np.round(4 * (mean + noise)) / 4, 0, 1) * heard[system], heard[system], 0.25)

    bounds = np.array([interval(ratings(0)) for _ in range(500)])
    assert 0.92 < np.mean((bounds[:, 0] < 0.5) & (bounds[:, 1] > 0.5)) < 0.98
    assert np.mean([p_value(ratings(0), ratings(1)) < 0.05 for _ in range(500)]) < 0.07
    assert np.mean([p_value(ratings(0), ratings(1, 0.7)) < 0.05 for _ in range(100)]) > 0.9
