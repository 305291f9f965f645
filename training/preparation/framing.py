"""Fitting an alignment and a clip's acoustic frames to each other."""

import numpy as np
from numpy.typing import NDArray

from hwtts.frontend.phones import PAUSE, STATES_PER_PHONE
from hwtts.training.alignment.segments import Alignment
from hwtts.training.preparation.packing import PackedFeatures

LONGEST_PAUSE_S = 0.6
_ADDED_STATE_S = 0.02


def fit_frames(
    alignment: Alignment, packed: PackedFeatures, frame_period_s: float
) -> tuple[NDArray[np.int32], PackedFeatures]:
    """The frames of each state, and those frames: long pauses are cut down, and missing ones added.

    The frame period may not exceed the aligner's, or a state could be left without a frame.
    """
    ends = np.ceil(alignment.state_ends_s.ravel() / frame_period_s - 1e-6).astype(np.intp)
    starts = np.concatenate([[0], ends[:-1]]).reshape(-1, STATES_PER_PHONE)
    state_frames = ends.reshape(starts.shape) - starts
    longest = round(LONGEST_PAUSE_S / frame_period_s)
    pieces = []
    for phone, start, counts in zip(alignment.phones, starts[:, 0], state_frames, strict=True):
        frames = packed.frames.take(start + np.arange(counts.sum()), mode="clip")
        if not len(frames):
            counts[:] = round(_ADDED_STATE_S / frame_period_s)
            frames = np.repeat(packed.frames[[packed.frames["codes"][:, 0].argmin()]], counts.sum())
            frames["is_voiced"] = False
            frames["log_f0"] = packed.frames["log_f0"][-1 if start else 0]
        elif phone == PAUSE and len(frames) > longest:
            kept = _outer_frames(counts, longest)
            frames = frames[kept]
            counts[:] = np.bincount(np.repeat(np.arange(STATES_PER_PHONE), counts)[kept])
        pieces.append(frames)
    return state_frames.astype(np.int32), PackedFeatures(np.concatenate(pieces), packed.scale)


def _outer_frames(counts: NDArray[np.intp], n_kept: int) -> NDArray[np.intp]:
    """The frames nearest the ends of a pause, where it meets speech, and at least one of each state."""
    position = np.arange(counts.sum())
    depth = np.minimum(position, position[::-1])
    depth[counts[0]] = 0
    return np.sort(np.argsort(depth, kind="stable")[:n_kept])
