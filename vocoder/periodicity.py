"""Measurements of a waveform's periodicity, from which `pitch.py` chooses a track."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwtts.vocoder.features import Floats
from hwtts.vocoder.resampling import resample
from hwtts.vocoder.warping import Doubles

RATE = 8000
STEP = 40  # Samples from one measurement to the next.

_SPECTRUM_SIZE = 512  # Long enough to part the harmonics of mains hum from their neighbours.
_SPECTRUM_HOP = _SPECTRUM_SIZE // 4
_BACKGROUND_PERCENTILE, _BACKGROUND_MARGIN = 10, 3.0
# Voicing shows in the low harmonics, also under the hiss of /z/.
_BAND_HZ = 900.0
_POP_HZ = 250.0  # Breath on the microphone lies under this, and a vowel's first formant over it.
# The correlation of anything this far under the clip's loud level counts half.
_FAINT_LEVEL = 10 ** (-40 / 10)
_BLOCK = 10
_LAGS_AT_ONCE = 16  # All at once, two minutes of speech would take half a gigabyte.
_SHORTEST_WINDOW, _WINDOW_PERIODS = 120, 1.3
_REFINING_PERIODS, _SHORTEST_REFINING_WINDOW, _HARMONICS = 3.5, 160, 20


class Bands(NamedTuple):
    whole: Floats
    low: Floats
    first_formant: Floats


def clean_bands(samples: Floats, rate: int, floor_hz: float) -> Bands:
    """The speech at `RATE`, without rumble, hum and other steady sounds, and with no delay."""
    audio = resample(samples.astype(np.float32), rate, RATE)
    window = np.hanning(_SPECTRUM_SIZE + 1)[:-1].astype(np.float32)
    frames = sliding_window_view(np.pad(audio, _SPECTRUM_SIZE), _SPECTRUM_SIZE)[::_SPECTRUM_HOP]
    hz = np.fft.rfftfreq(_SPECTRUM_SIZE, 1 / RATE).astype(np.float32)
    spectra = np.fft.rfft(frames * window) * np.clip(2.5 * hz / floor_hz - 1.25, 0, 1)
    power = np.abs(spectra) ** 2
    spectra *= np.maximum(0, 1 - _background(power) / (power + 1e-20))

    def waveform(spectra: NDArray[np.complexfloating]) -> Floats:
        quarters = (np.fft.irfft(spectra) * window / 1.5).reshape(len(spectra), 4, -1)
        added = sum(np.roll(quarters[:, index], index, axis=0) for index in range(4))
        return np.ravel(added)[_SPECTRUM_SIZE : _SPECTRUM_SIZE + len(audio)]

    low = spectra / np.sqrt(1 + (hz / _BAND_HZ) ** 4)
    return Bands(waveform(spectra), waveform(low), waveform(low * np.clip(2 * hz / _POP_HZ - 1, 0, 1)))


def _background(power: Floats) -> Floats:
    """The power that each bin nearly always has. A clip that is one held note has none."""
    heard = power[4:-4]  # The others reach into the padding.
    heard = heard[heard.any(axis=1)]
    if not len(heard):
        return np.zeros_like(power[0])
    steady = _BACKGROUND_MARGIN * np.percentile(heard, _BACKGROUND_PERCENTILE, axis=0)
    return steady * (steady.sum() < 0.5 * heard.sum(axis=1).max())


def levels(audio: Floats) -> Doubles:
    """The mean power about each step."""
    window = np.hanning(_SHORTEST_WINDOW + 41)
    squares = np.pad(audio.astype(np.float64) ** 2, (len(window) // 2, len(window) // 2 + 1))
    return sliding_window_view(squares, len(window))[::STEP] @ (window / window.sum())


def loud_level(level: Doubles) -> float:
    """What the loudest tenth of a second reaches, so that one knock does not make the speech faint."""
    loudest = np.sort(level)[-RATE // STEP // 10 :]
    return float(max(loudest[0], loudest[-1] / 100))


def noise_level(level: Doubles) -> float:
    """What is left of the background at its louder moments. In a clip with no pause, this is only a bound."""
    quiet = float(np.percentile(level, _BACKGROUND_PERCENTILE))
    return min(_BACKGROUND_MARGIN * quiet, loud_level(level) / 50)


def correlations(audio: Floats, n_lags: int) -> Doubles:
    """(n_steps, n_lags): the normalised correlation of two stretches a lag apart, centred on each step."""
    lags = np.arange(n_lags)
    widths = np.rint(np.maximum(_SHORTEST_WINDOW, _WINDOW_PERIODS * lags) / _BLOCK).astype(int)
    margin = _BLOCK * int(widths[-1]) + n_lags
    padded = np.pad(audio, (margin, 2 * margin))
    stretches = sliding_window_view(padded, _BLOCK + n_lags - 1)[::_BLOCK]
    products = np.einsum("bnl,bn->bl", sliding_window_view(stretches, n_lags, axis=1), stretches[:, :_BLOCK])
    energy = np.concatenate([[0], np.cumsum(padded.astype(np.float64) ** 2)])

    steps = np.arange(len(audio) // STEP + 1)[:, None]
    offsets = np.rint((margin - lags / 2) / _BLOCK - widths / 2).astype(int)

    def sums_and_norms(chosen: slice) -> tuple[Doubles, Doubles]:
        first = steps * (STEP // _BLOCK) + offsets[chosen]
        last, lag = first + widths[chosen], lags[chosen]
        totals, columns = np.zeros((len(products) + 1, len(lag))), np.arange(len(lag))
        np.cumsum(products[:, chosen], axis=0, out=totals[1:], dtype=np.float64)
        start, end = first * _BLOCK, last * _BLOCK
        norms = np.sqrt((energy[end] - energy[start]) * (energy[end + lag] - energy[start + lag]))
        return totals[last, columns] - totals[first, columns], norms

    power = sums_and_norms(slice(1))[1].ravel()
    faint = max(_FAINT_LEVEL * loud_level(power), noise_level(power), 1e-20) * widths / widths[0]
    found = np.empty((len(steps), n_lags))
    for lowest in range(0, n_lags, _LAGS_AT_ONCE):
        chosen = slice(lowest, lowest + _LAGS_AT_ONCE)
        sums, norms = sums_and_norms(chosen)
        found[:, chosen] = sums / (norms + faint[chosen])
    return found


def refine(audio: Floats, times: Doubles, f0_hz: Doubles) -> Doubles:
    """The pitch near `f0_hz` whose multiples best fit the instantaneous frequencies of the harmonics."""
    widths = np.maximum(_REFINING_PERIODS * RATE / f0_hz, _SHORTEST_REFINING_WINDOW)[:, None]
    size = 1 << int(widths.max(initial=1)).bit_length()
    centres = np.rint(times * RATE).astype(int)
    frames = sliding_window_view(np.pad(audio, (size // 2, size)), size)[centres]
    angles = np.clip(2 * np.pi * (np.arange(size) - size // 2) / widths, -np.pi, np.pi).astype(np.float32)
    spectra = np.fft.rfft(frames * (1 + np.cos(angles)))
    slopes = np.fft.rfft(frames * np.sin(angles))  # Through the window's derivative.

    rows = np.arange(len(times))[:, None]
    for n_harmonics in (_HARMONICS // 4, _HARMONICS):  # The low ones say where to find the high ones.
        numbers = np.arange(1, n_harmonics + 1)
        expected_hz = f0_hz[:, None] * numbers
        bins = np.minimum(np.rint(expected_hz * size / RATE).astype(int), size // 2)
        amplitude = np.abs(spectra[rows, bins]) + 1e-12
        shift = (slopes[rows, bins] * spectra[rows, bins].conj()).imag / amplitude**2
        error_hz = RATE * (bins / size + shift / widths) - expected_hz
        weights = amplitude / (1 + (error_hz / (0.1 * f0_hz[:, None])) ** 2) ** 2
        f0_hz = f0_hz + (weights * error_hz) @ numbers / (weights @ numbers**2)
    return f0_hz
