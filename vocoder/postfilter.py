"""Undoing what a network's averaging does to the spectral envelope."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from hwtts.records import Range
from hwtts.vocoder.features import MGC_SIZE, AudioSettings, Floats
from hwtts.vocoder.warping import BAND_CENTRES, bands_to_cepstrum, cepstrum_to_log_response, warp

# Enough to compare two envelopes' power.
_COARSE_FFT_SIZE = 126

# Gains in dB at some frequencies in Hz, joined by straight lines.
Shelf = tuple[tuple[Annotated[float, Range(0, 48000)], Annotated[float, Range(-100, 20)]], ...]


@dataclass(frozen=True)
class PostfilterSettings:
    strength: Annotated[float, Range(0.1, 10)] = 1.0  # The factor on the cepstrum from c2 up.
    shelf: Shelf = ()
    unvoiced_shelf: Shelf = ()  # On top of the other.


def plain_world_postfilter(strength: float) -> PostfilterSettings:
    """For a voice without a refiner.

    Sharpening lifts the lowest harmonics most, which booms. Next to a vowel, an unvoiced frame's envelope
    still holds the fundamental, which thumps as noise.
    """
    return PostfilterSettings(strength, ((300, -10 * (strength - 1)), (600, 0)), ((0, -35), (400, 0)))


class Postfilter:
    """Sharpens the formants by scaling the cepstrum from c2 up, at the same power in each frame."""

    def __init__(self, settings: PostfilterSettings, audio: AudioSettings) -> None:
        self._scale = np.where(np.arange(MGC_SIZE) < 2, 1, settings.strength).astype(np.float32)
        to_log_power = 2 * cepstrum_to_log_response(_COARSE_FFT_SIZE, audio.alpha).real
        self._to_log_powers = np.hstack([to_log_power, self._scale[:, None] * to_log_power]).astype(
            np.float32
        )
        self._totals = np.repeat(np.eye(2, dtype=np.float32), to_log_power.shape[1], axis=0)
        band_hz = warp(BAND_CENTRES, -audio.alpha) * audio.sample_rate / (2 * np.pi)
        voiced_db, unvoiced_db = (
            np.interp(band_hz, *np.transpose(shelf or [(0, 0)]))
            for shelf in (settings.shelf, settings.unvoiced_shelf)
        )
        shelves_db = np.stack([voiced_db + unvoiced_db, voiced_db])
        self._shelves = (shelves_db * np.log(10) / 20 @ bands_to_cepstrum()).astype(np.float32)

    def apply(self, mgc: Floats, is_voiced: NDArray[np.bool_]) -> Floats:
        before, after = (np.exp(mgc @ self._to_log_powers) @ self._totals).T
        sharpened = mgc * self._scale
        sharpened[:, 0] += 0.5 * np.log(before / after)
        sharpened += self._shelves.take(is_voiced, axis=0)
        return sharpened
