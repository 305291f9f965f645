"""Acoustic features in 88 bytes a frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hwtts.vocoder.features import BAP_SIZE, MGC_SIZE, AcousticFeatures, Floats

N_CODES = MGC_SIZE + BAP_SIZE
FRAME = np.dtype([("codes", "u1", N_CODES), ("is_voiced", "?"), ("log_f0", "<u2")])

_LOG_F0_STEP = 1 / 8192  # A fifth of a cent, up to 2,980 Hz.


@dataclass(frozen=True, eq=False)
class PackedFeatures:
    """One clip. Each MGC and BAP dimension has 256 steps between its own extremes."""

    frames: NDArray[np.void]  # (n_frames,) of FRAME
    scale: Floats  # (2, 85): the value of code 0, and the step

    @classmethod
    def pack(cls, features: AcousticFeatures) -> "PackedFeatures":
        values = np.hstack([features.mgc, features.bap_db])
        lowest, step = values.min(axis=0), np.maximum(np.ptp(values, axis=0) / 255, 1e-12)
        frames = np.empty(len(features), FRAME)
        frames["codes"] = np.rint((values - lowest) / step)
        frames["is_voiced"] = features.is_voiced
        frames["log_f0"] = np.rint(features.log_f0 / _LOG_F0_STEP)
        return cls(frames, np.stack([lowest, step]).astype(np.float32))

    def unpack(self) -> AcousticFeatures:
        frames = np.asarray(self.frames)
        values = frames["codes"] * self.scale[1] + self.scale[0]
        return AcousticFeatures(
            mgc=values[:, :MGC_SIZE].copy(),
            log_f0=frames["log_f0"] * np.float32(_LOG_F0_STEP),
            voicing=frames["is_voiced"].astype(np.float32),
            bap_db=values[:, MGC_SIZE:].copy(),
        )
