"""The acoustic features, and the settings that give them meaning."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from hwtts.records import Range

MGC_SIZE = 60
BAP_SIZE = 25
N_STATICS = MGC_SIZE + 1 + BAP_SIZE

# float32 throughout. The type says less, because numpy's stubs lose the precision in arithmetic.
Floats = NDArray[np.floating]

# The all-pass constant that comes closest to the mel scale at each rate.
_MEL_ALPHA = {16000: 0.42, 22050: 0.455, 24000: 0.466, 32000: 0.504, 44100: 0.544, 48000: 0.554}


def mel_alpha(sample_rate: int) -> float:
    return round(float(np.interp(sample_rate, list(_MEL_ALPHA), list(_MEL_ALPHA.values()))), 3)


@dataclass(frozen=True)
class AudioSettings:
    sample_rate: Annotated[int, Range(8000, 96000)] = 16000
    frame_period_ms: Annotated[float, Range(1, 25)] = 10.0
    alpha: Annotated[float, Range(0, 0.99)] = 0.42

    @property
    def frame_period_s(self) -> float:
        return self.frame_period_ms / 1000

    @property
    def samples_per_frame(self) -> float:
        return self.sample_rate * self.frame_period_ms / 1000

    def n_samples(self, n_frames: int) -> int:
        return round(n_frames * self.samples_per_frame)


@dataclass(frozen=True, eq=False)
class AcousticFeatures:
    """Frame i describes the instant i frame periods from the start."""

    mgc: Floats  # (n_frames, 60) mel-cepstrum
    log_f0: Floats  # (n_frames,) natural log of Hz, bridged across unvoiced frames
    voicing: Floats  # (n_frames,) voiced above 0.5
    bap_db: Floats  # (n_frames, 25) aperiodicity in mel-spaced bands, 0 dB being all noise

    @classmethod
    def from_statics(cls, statics: Floats, voicing: Floats) -> "AcousticFeatures":
        return cls(statics[:, :MGC_SIZE], statics[:, MGC_SIZE], voicing, statics[:, MGC_SIZE + 1 :])

    @property
    def statics(self) -> Floats:
        """(n_frames, 86): MGC, log F0 and BAP side by side, as the networks predict them."""
        return np.column_stack([self.mgc, self.log_f0, self.bap_db])

    def __len__(self) -> int:
        return len(self.log_f0)

    @property
    def is_voiced(self) -> NDArray[np.bool_]:
        return self.voicing > 0.5

    @property
    def f0_hz(self) -> Floats:
        """Zero where unvoiced."""
        return np.exp(self.log_f0) * self.is_voiced


def interpolate_frames(frames: Floats, positions: NDArray[np.floating]) -> Floats:
    """The rows of (n_frames, size) at fractional positions. The last one holds beyond the end."""
    before = positions.astype(np.intp)
    values = frames.take(before, axis=0, mode="clip")
    change = frames.take(before + 1, axis=0, mode="clip")
    change -= values
    change *= (positions - before).astype(np.float32)[:, None]
    values += change
    return values
