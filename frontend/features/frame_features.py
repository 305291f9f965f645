"""The registry of features that change inside a phone. A name keeps its meaning for good."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hwtts.frontend.phones import STATES_PER_PHONE

FRAME_FEATURES = (
    "state=1", "state=2", "state=3", "state_share_of_phone", "state_log_duration", "phone_log_duration",
    "position_in_state", "position_in_phone", "near_phone_first_sixth", "near_phone_middle",
    "near_phone_last_sixth", "after_state_start/15ms", "before_state_end/15ms", "after_phone_start/20ms",
    "before_phone_end/20ms", "after_phone_start/60ms", "before_phone_end/60ms",
)  # fmt: skip

_PHONE_LANDMARKS = np.array([[1 / 6], [1 / 2], [5 / 6]], np.float32)
_DECAYS_PER_S = -1 / np.array([[0.015], [0.015], [0.02], [0.02], [0.06], [0.06]], np.float32)
_LONGEST_S = 0.4


class FrameEncoder:
    def __init__(self, names: Sequence[str], frame_period_s: float) -> None:
        self._rows = np.array([FRAME_FEATURES.index(name) for name in names])
        self._period_s = frame_period_s

    def encode(self, state_frames: NDArray[np.integer]) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """From (n_phones, 3) frame counts: the phone of each frame, and (n_frames, n_features)."""
        counts = state_frames.ravel()
        state = np.repeat(np.arange(len(counts), dtype=np.int64), counts)
        # For each state: its own start and length, then its phone's.
        extents = np.empty((4, *state_frames.shape), np.float32)
        extents[0] = (np.cumsum(counts) - counts).reshape(state_frames.shape)
        extents[1] = state_frames
        extents[2] = extents[0, :, :1]
        extents[3] = state_frames.sum(axis=1, keepdims=True)
        extents = extents.reshape(4, -1).take(state, axis=1)
        lengths_s = extents[1::2] * self._period_s
        since_s = (np.arange(0.5, len(state), dtype=np.float32) - extents[::2]) * self._period_s

        phone, state_in_phone = np.divmod(state, STATES_PER_PHONE)
        rows = np.empty((len(FRAME_FEATURES), len(state)), np.float32)
        rows[:3] = state_in_phone == np.arange(STATES_PER_PHONE)[:, None]
        rows[3] = lengths_s[0] / lengths_s[1]
        rows[4:6] = np.log(np.minimum(lengths_s, _LONGEST_S) / 0.05) / 2
        rows[6:8] = since_s / lengths_s
        rows[8:11] = -12 * (rows[7] - _PHONE_LANDMARKS) ** 2
        rows[11:15:2], rows[12:15:2] = since_s, lengths_s - since_s
        rows[15:] = rows[13:15]
        rows[11:] *= _DECAYS_PER_S
        np.exp(rows[8:], out=rows[8:])
        return phone, np.ascontiguousarray(rows[self._rows].T)
