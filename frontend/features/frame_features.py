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
        phone, state_in_phone = np.divmod(state, STATES_PER_PHONE)
        state_starts = (np.cumsum(counts) - counts).reshape(state_frames.shape)
        # Each of these has a row for the frame's state, and one for its phone.
        starts = np.array([state_starts.ravel()[state], state_starts[phone, 0]], np.float32)
        lengths_s = np.array([counts[state], state_frames.sum(axis=1)[phone]], np.float32) * self._period_s
        since_s = (np.arange(0.5, len(state), dtype=np.float32) - starts) * self._period_s
        until_s, positions = lengths_s - since_s, since_s / lengths_s
        from_edges_s = np.array([since_s[0], until_s[0], since_s[1], until_s[1], since_s[1], until_s[1]])
        rows = np.concatenate([
            state_in_phone == np.arange(STATES_PER_PHONE)[:, None],
            [lengths_s[0] / lengths_s[1]],
            np.log(np.minimum(lengths_s, _LONGEST_S) / 0.05) / 2,
            positions,
            np.exp(-12 * (positions[1] - _PHONE_LANDMARKS) ** 2),
            np.exp(from_edges_s * _DECAYS_PER_S),
        ])  # fmt: skip
        return phone, np.ascontiguousarray(rows[self._rows].T)
