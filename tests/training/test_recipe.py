"""The default recipe's lengths, rates and starting voice."""

import pytest

from hwtts.training.fitting.plan import nearest_base
from hwtts.training.fitting.recipe import DEFAULT, adapted

MINUTES = (0.1, 3, 10, 60, 960)


def schedules(recipe):
    return recipe.duration_schedule, recipe.acoustic_schedule, recipe.waveform_schedule


@pytest.mark.parametrize("minutes", MINUTES)
@pytest.mark.parametrize("is_started", [False, True])
def test_a_quick_run_is_shorter_but_leaves_out_no_stage(minutes, is_started):
    usual, quick = (adapted(DEFAULT, minutes, is_started=is_started, is_quick=q) for q in (False, True))
    for long, short in zip(schedules(usual), schedules(quick), strict=True):
        assert 1 <= short.epochs <= long.epochs
    if minutes >= 3:
        assert quick.waveform_schedule.epochs <= usual.waveform_schedule.epochs / 3


def test_less_speech_moves_a_starting_voice_by_smaller_steps():
    rates = [adapted(DEFAULT, each, is_started=True).acoustic_schedule.learning_rate for each in MINUTES]
    assert rates == sorted(set(rates))
    assert rates[2] == 2.5e-3
    assert rates[-1] == DEFAULT.acoustic_schedule.learning_rate


@pytest.mark.parametrize(
    ("language", "pitch_range", "base"),
    [
        ("en-US", (100, 350), "wren"),
        ("en-US", (150, 550), "wren"),
        ("en-US", (60, 220), "heron"),
        ("en-GB", (150, 550), "lark"),
        ("en-GB", (60, 220), "rook"),
    ],
)
def test_a_voice_starts_from_the_base_of_its_accent_and_pitch(language, pitch_range, base):
    assert nearest_base(language, pitch_range).path.stem == base
