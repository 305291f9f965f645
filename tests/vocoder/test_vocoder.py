from itertools import pairwise

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

from hwtts.vocoder.analysis import PitchRange, analyse
from hwtts.vocoder.features import AcousticFeatures, AudioSettings, interpolate_frames, mel_alpha
from hwtts.vocoder.limiter import limit_peaks
from hwtts.vocoder.postfilter import Postfilter, plain_world_postfilter
from hwtts.vocoder.reference import ReferenceVocoder
from hwtts.vocoder.synthesis import Vocoder
from hwtts.vocoder.warping import cepstrum_to_log_response
from hwtts.vocoder.world_libraries import pysptk, pyworld

SETTINGS = AudioSettings()
ANY_PITCH = PitchRange(70, 400)


def vowel(f0_hz, rate=16000, seconds=1.0):
    times = np.arange(int(rate * seconds)) / rate
    samples = sum(np.cos(2 * np.pi * f0_hz * k * times) for k in range(1, int(rate / 2 / f0_hz)))
    for formant_hz in (600, 1400, 2600):
        radius = np.exp(-np.pi * 120 / rate)
        samples = signal.lfilter(
            [1], [1, -2 * radius * np.cos(2 * np.pi * formant_hz / rate), radius**2], samples
        )
        samples = np.diff(samples, prepend=0) if formant_hz == 2600 else samples
    samples = 0.1 * samples / samples.std()
    return (samples + np.random.default_rng(0).normal(0, 3e-4, len(samples))).astype(np.float32)


def steady(f0_hz, n_frames, voicing, bap_db=-25.0):
    mgc = np.zeros((n_frames, 60), np.float32)
    mgc[:, :5] = -4, 1.2, 0.3, 0.5, -0.4
    full = np.ones(n_frames, np.float32)
    return AcousticFeatures(
        mgc, np.log(f0_hz * full), voicing * full, np.full((n_frames, 25), bap_db, np.float32)
    )


def band_levels_db(samples, rate):
    hz, power = signal.welch(samples, rate, nperseg=1024)
    edges = [150, 700, 1500, 3000, 5000, 7500]
    return np.array([10 * np.log10(power[(hz >= lo) & (hz < hi)].sum()) for lo, hi in pairwise(edges)])


def test_silence_gives_finite_features():
    features = analyse(np.zeros(4000, np.float32), SETTINGS, ANY_PITCH)
    assert np.isfinite(features.statics).all()
    assert not features.is_voiced.any()


def test_cepstra_match_pysptk():
    samples = vowel(150)
    features = analyse(samples, SETTINGS, ANY_PITCH)
    times = np.arange(len(features)) * 0.01
    power = pyworld.cheaptrick(samples.astype(float), features.f0_hz.astype(float), times, 16000)
    assert_allclose(features.mgc[20:30], pysptk.sp2mc(power[20:30], 59, 0.42), atol=0.01)
    ours = 2 * (features.mgc[20] @ cepstrum_to_log_response(1024, 0.42)).real
    assert_allclose(ours, np.log(pysptk.mc2sp(features.mgc[20].astype(float), 0.42, 1024)), atol=1e-4)


@pytest.mark.parametrize(
    ("rate", "period_ms"), [(16000, 10), (16000, 5), (22050, 10), (24000, 7.5), (48000, 10)]
)
@pytest.mark.parametrize(("voicing", "bap_db"), [(1, -25), (1, -4), (0, 0)])
def test_synthesis_has_the_length_and_spectrum_of_pyworlds(rate, period_ms, voicing, bap_db):
    audio = AudioSettings(rate, period_ms, mel_alpha(rate))
    features = steady(190, int(3000 / period_ms), voicing, bap_db)
    ours, reference = Vocoder(audio).render(features), ReferenceVocoder(audio).render(features)
    assert len(ours) == len(reference)
    assert_allclose(band_levels_db(ours, rate), band_levels_db(reference, rate), atol=1.5)


@pytest.mark.parametrize("f0_hz", [70, 123.4, 333])
def test_synthesis_has_the_pitch_asked_for_and_no_offset(f0_hz):
    samples = Vocoder(SETTINGS).render(steady(f0_hz, 100, 1, bap_db=-55))
    assert_allclose(pyworld.dio(samples.astype(float), 16000, 60)[0][20:-20], f0_hz, rtol=0.01)
    assert abs(samples[1600:].mean()) < 0.03 * samples.std()


def test_copy_synthesis_is_as_close_to_a_recording_as_pyworlds(arctic):
    samples, _ = soundfile.read(next((arctic / "wav").glob("arctic_a0007.*")), dtype="float32")
    features = analyse(samples, SETTINGS, ANY_PITCH)
    is_loud = features.mgc[:, 0] > np.median(features.mgc[:, 0])

    def distance(vocoder):
        again = analyse(vocoder(SETTINGS).render(features), SETTINGS, ANY_PITCH)
        return np.linalg.norm((again.mgc[: len(features)] - features.mgc)[is_loud, 1:], axis=1).mean()

    assert distance(Vocoder) < 1.1 * distance(ReferenceVocoder)


@settings(max_examples=40)
@given(st.integers(1, 60), st.integers(0, 1000))
def test_any_pitch_and_voicing_give_the_same_finite_samples_twice(n_frames, seed):
    rng = np.random.default_rng(seed)
    features = steady(
        rng.uniform(40, 1000, n_frames).astype(np.float32), n_frames, rng.random(n_frames, np.float32)
    )
    samples = Vocoder(SETTINGS).render(features)
    assert samples.shape == (160 * n_frames,)
    assert np.isfinite(samples).all()
    assert_array_equal(samples, Vocoder(SETTINGS).render(features))


@pytest.mark.parametrize("f0_hz", [45, 95, 400])
def test_noise_is_steady_at_any_pitch(f0_hz):
    """A burst is shorter than a low voice's period, so several must fill it."""
    features = steady(f0_hz, 400, 1, bap_db=0)
    powers = np.square(Vocoder(SETTINGS).render(features)[1600:-1600]).reshape(-1, 80).mean(axis=1)
    assert np.percentile(powers, 2) > 0.15 * powers.mean()


def test_noise_neither_buzzes_nor_repeats():
    features = steady(190, 1000, 0, bap_db=0)
    features.mgc[:, 1:] = 0
    samples = Vocoder(SETTINGS).render(features)
    correlation = signal.correlate(samples, samples)[len(samples) - 1 :] / (samples @ samples)
    assert np.abs(correlation[40:]).max() < 0.05


def test_postfilter_deepens_the_formants_at_much_the_same_level():
    mgc = analyse(vowel(120), SETTINGS, ANY_PITCH).mgc[40:41]
    sharpened = Postfilter(plain_world_postfilter(1.4), SETTINGS).apply(mgc, np.array([True]))
    before, after = (pysptk.mc2sp(frame[0].astype(float), 0.42, 1024) for frame in (mgc, sharpened))
    formant, valley = round(1400 / 8000 * 512), round(1000 / 8000 * 512)
    assert after[formant] / after[valley] > 1.3 * before[formant] / before[valley]
    assert abs(10 * np.log10(after.sum() / before.sum())) < 1


def test_frame_interpolation_matches_numpy():
    frames, positions = np.random.default_rng(0).random((6, 3), np.float32), np.linspace(0, 7, 20)
    expected = np.column_stack([np.interp(positions, np.arange(6), column) for column in frames.T])
    assert_allclose(interpolate_frames(frames, positions), expected, atol=1e-6)


@settings(max_examples=40)
@given(st.integers(1, 3000), st.floats(0.01, 20))
def test_limiter_keeps_any_signal_in_range_and_leaves_a_quiet_one_alone(length, level):
    samples = np.random.default_rng(length).normal(0, level, length).astype(np.float32)
    limited = limit_peaks(samples, 16000)
    assert np.abs(limited).max() < 0.99
    assert (np.sign(limited) == np.sign(samples)).all()
    assert np.abs(samples).max() > 0.98 or (limited == samples).all()
