from dataclasses import replace

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

from benchmarks.known_pitch import RATE, TALKERS, Talker, inner, phrase
from hwtts.vocoder.analysis import analyse
from hwtts.vocoder.features import AudioSettings
from hwtts.vocoder.pitch import PitchRange, find_pitch_range, track_pitch
from hwtts.vocoder.world_libraries import pyworld


def track(spoken, pitch_range=None):
    pitch_range = pitch_range or find_pitch_range([spoken.samples], RATE)
    return track_pitch(spoken.samples, RATE, spoken.times, pitch_range)


def cents(f0_hz, spoken):
    return 1200 * np.log2(f0_hz[spoken.is_clear] / spoken.f0_hz[spoken.is_clear])


@pytest.mark.parametrize("name", TALKERS)
def test_a_known_pitch_is_found_with_its_range_and_voicing(name):
    talker = TALKERS[name]
    spoken = phrase(talker, 0)
    pitch_range = find_pitch_range([spoken.samples], RATE)
    low, high = np.percentile(spoken.f0_hz[spoken.is_clear], [25, 75])
    assert pitch_range == pytest.approx((max(40, 0.65 * low), min(1000, 1.9 * high)), rel=0.06)

    f0_hz = track(spoken, pitch_range)
    assert f0_hz[spoken.is_clear].all()
    assert np.abs(cents(f0_hz, spoken)).max() < 100
    assert np.median(np.abs(cents(f0_hz, spoken))) < 5
    assert f0_hz[inner(spoken.f0_hz == 0)].astype(bool).mean() < 0.02


@pytest.mark.parametrize("median_hz", [70, 130, 300])
def test_the_track_is_neither_early_nor_late(median_hz):
    times = np.arange(RATE) / RATE
    octaves = 0.3 * np.sin(2 * np.pi * 2 * times)
    phase = 2 * np.pi * np.cumsum(median_hz * 2**octaves) / RATE
    samples = sum(np.sin(number * phase) / number for number in range(1, 16))  # No formant delays these.
    frames = slice(1600, -1600, 160)
    f0_hz = track_pitch(samples, RATE, times[frames], find_pitch_range([samples], RATE))
    errors = 1200 * (np.log2(f0_hz / median_hz) - octaves[frames])
    lead_ms, bias_cents = np.polyfit(1.2 * np.gradient(octaves, times)[frames], errors, 1)
    assert abs(lead_ms) < 0.1
    assert abs(bias_cents) < 1


def test_a_question_may_rise_past_the_ceiling_of_statements():
    pitch_range = find_pitch_range([phrase(Talker(200, 0.15), 0).samples], RATE)
    question = phrase(Talker(200, 0.15, final_rise_octaves=1.3), 1)
    assert track(question, pitch_range).max() > 1.15 * pitch_range.ceiling_hz
    assert np.abs(cents(track(question, pitch_range), question)).max() < 100


@pytest.mark.parametrize("median_hz", [110, 220])
@pytest.mark.parametrize("factor", [1.7, 2, 2.5])
def test_one_high_word_among_low_ones_is_not_halved(median_hz, factor):
    low, high = phrase(Talker(median_hz, 0.1), 0), phrase(Talker(factor * median_hz, 0.05), 1)
    samples = np.concatenate([low.samples[:19200], high.samples[19200:27200], low.samples[27200:]])
    f0_hz = track(replace(low, samples=samples))
    assert_allclose(f0_hz[133:161], high.f0_hz[133:161], rtol=0.02)


@pytest.mark.parametrize("median_hz", [110, 210])
def test_creak_stays_voiced_and_sinks_smoothly_within_the_modal_range(median_hz):
    spoken = phrase(Talker(median_hz, creaks=True), 0)
    f0_hz, is_creak = track(spoken), spoken.is_creak & inner(spoken.f0_hz > 0)
    assert (f0_hz[is_creak] > 0.75 * median_hz).all()
    assert_allclose(f0_hz[is_creak], np.roll(f0_hz, 1)[is_creak], rtol=0.1)
    assert (f0_hz[is_creak & ~np.roll(is_creak, -1)] < median_hz).all()


def test_regular_creak_an_octave_down_does_not_lower_the_floor():
    modal, creak = (phrase(Talker(hz, 0.1), 0).samples for hz in (220, 100))
    assert find_pitch_range([modal, modal, creak], RATE) == find_pitch_range([modal, modal], RATE)


def test_level_offset_and_a_knock_change_nothing():
    spoken = phrase(Talker(150), 2)
    samples = 0.01 * spoken.samples + 0.001
    samples[1000:1200] += np.random.default_rng(0).normal(0, 0.03, 200)
    disturbed = track(replace(spoken, samples=samples))
    assert_allclose(disturbed[spoken.is_clear], track(spoken)[spoken.is_clear], rtol=0.002)


@pytest.mark.parametrize("rate", [22050, 24000, 48000])
def test_any_rate_and_frame_period_give_the_same_pitch(rate):
    spoken = phrase(Talker(180), 3)
    samples = signal.resample_poly(spoken.samples, rate, RATE).astype(np.float32)
    features = analyse(samples, AudioSettings(rate, 5), PitchRange(110, 370))
    assert np.abs(cents(features.f0_hz[:-1:2], spoken)).max() < 25


@pytest.mark.parametrize("f0_hz", [60, 100, 240, 600])
def test_a_held_note_is_not_taken_for_hum(f0_hz):
    samples = 0.1 * signal.sawtooth(2 * np.pi * f0_hz * np.arange(48000) / 48000)
    found_hz = track_pitch(samples, 48000, np.arange(10, 90) / 100, find_pitch_range([samples], 48000))
    assert_allclose(found_hz, f0_hz, rtol=0.003)


def test_pitch_is_bridged_across_hiss_and_pauses():
    spoken = phrase(Talker(150), 0)
    features = analyse(spoken.samples.astype(np.float32), AudioSettings(), PitchRange(90, 300))
    assert not features.is_voiced[66:78].any()
    assert_allclose(np.diff(features.log_f0[66:78], 2), 0, atol=1e-5)
    assert_allclose(np.exp(features.log_f0), 150, rtol=0.25)


@pytest.mark.parametrize("n_samples", [1, 100, 4000])
def test_silence_is_unvoiced(n_samples):
    samples = np.zeros(n_samples, np.float32)
    assert_array_equal(track_pitch(samples, RATE, np.zeros(1), find_pitch_range([samples], RATE)), 0)


def test_a_recording_with_hum_added_agrees_with_worlds_track_of_the_clean_one(arctic):
    samples, rate = soundfile.read(next((arctic / "wav").glob("arctic_a0007.*")))
    coarse_hz, times = pyworld.dio(samples, rate, 120, 400)
    expected_hz = pyworld.stonemask(samples, coarse_hz, times, rate)
    samples += 0.5 * samples.std() * signal.sawtooth(2 * np.pi * 60 * np.arange(len(samples)) / rate)
    f0_hz = track_pitch(samples, rate, times, find_pitch_range([samples], rate))
    is_clear = inner(inner(expected_hz > 0))
    assert np.mean(np.abs(f0_hz[is_clear] / expected_hz[is_clear] - 1) > 0.2) < 0.02
