"""WORLD analysis: audio to acoustic features."""

from functools import cache

import numpy as np

from hwtts.vocoder.features import MGC_SIZE, AcousticFeatures, AudioSettings, Floats
from hwtts.vocoder.pitch import PitchRange, bridge_log_f0, find_pitch_range, track_pitch
from hwtts.vocoder.warping import BAND_CENTRES, Doubles, bin_frequencies, interpolation_matrix, warp
from hwtts.vocoder.world_libraries import pysptk, pyworld

__all__ = ["PitchRange", "analyse", "find_pitch_range"]

# CheapTrick's window is 6 ms long where there is no pitch. Looking this often misses no stop burst.
_UNVOICED_STEP_MS = 2.5
# Keeps digital silence from becoming an outlier: 90 dB under speech at an RMS of 0.1.
_POWER_FLOOR = 1e-11
_LOWEST_BAP_DB = -60.0


def analyse(samples: Floats, settings: AudioSettings, pitch_range: PitchRange) -> AcousticFeatures:
    audio, rate = samples.astype(np.float64), settings.sample_rate
    times = np.arange(int(len(audio) / settings.samples_per_frame) + 1) * settings.frame_period_s
    f0_hz = track_pitch(samples, rate, times, pitch_range)
    fft_size = pyworld.get_cheaptrick_fft_size(rate, min(pitch_range.floor_hz, 71.0))
    to_cepstrum, to_bands = _matrices(fft_size, settings.alpha)
    aperiodicity = pyworld.d4c(audio, f0_hz, times, rate, threshold=0.0, fft_size=fft_size)
    power = _envelope(audio, f0_hz, times, settings, fft_size)
    return AcousticFeatures(
        mgc=(np.log(power + _POWER_FLOOR) @ to_cepstrum).astype(np.float32),
        log_f0=bridge_log_f0(f0_hz, pitch_range).astype(np.float32),
        voicing=(f0_hz > 0).astype(np.float32),
        bap_db=np.clip(20 * np.log10(aperiodicity @ to_bands), _LOWEST_BAP_DB, 0).astype(np.float32),
    )


def _envelope(
    audio: Doubles, f0_hz: Doubles, times: Doubles, settings: AudioSettings, fft_size: int
) -> Doubles:
    """(n_frames, n_bins) power. An unvoiced frame is the mean of several short looks across its period."""
    n_looks = max(1, round(settings.frame_period_ms / _UNVOICED_STEP_MS))
    looks = np.where(f0_hz > 0, 1, n_looks)
    firsts = np.cumsum(looks) - looks
    frame = np.repeat(np.arange(len(times)), looks)
    offsets = (np.arange(len(frame)) - firsts[frame] + 0.5) / looks[frame] - 0.5
    positions = np.maximum(times[frame] + offsets * settings.frame_period_s, 0)
    power = pyworld.cheaptrick(audio, f0_hz[frame], positions, settings.sample_rate, fft_size=fft_size)
    return np.add.reduceat(power, firsts) / looks[:, None]


@cache
def _matrices(fft_size: int, alpha: float) -> tuple[Doubles, Doubles]:
    """`sp2mc` is linear in the log spectrum, so its action on the unit vectors is all of it."""
    frequencies = bin_frequencies(fft_size)
    to_cepstrum = pysptk.sp2mc(np.exp(np.eye(len(frequencies))), MGC_SIZE - 1, alpha)
    return to_cepstrum, interpolation_matrix(warp(frequencies, alpha), BAND_CENTRES)
