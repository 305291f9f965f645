"""Fitting an alignment, a clip's acoustic frames and its samples to each other."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwtts.frontend.phones import PAUSE, STATES_PER_PHONE
from hwtts.training.alignment.segments import Alignment
from hwtts.training.preparation.packing import PackedFeatures
from hwtts.vocoder.features import AudioSettings, Floats

LONGEST_PAUSE_S = 0.6
_ADDED_STATE_S = 0.02


class Framed(NamedTuple):
    state_frames: NDArray[np.int32]
    packed: PackedFeatures
    sources: NDArray[np.intp]  # Each frame's place in the clip, or -1 where it was added.

    def samples(self, clip: Floats, settings: AudioSettings) -> Floats:
        """The clip's samples that go with these frames, and silence for those that were added."""
        places, samples_per_frame = (
            np.arange(settings.n_samples(len(self.sources))),
            settings.samples_per_frame,
        )
        frames = np.minimum(np.rint(places / samples_per_frame).astype(np.intp), len(self.sources) - 1)
        places += np.rint((self.sources - np.arange(len(self.sources))) * samples_per_frame).astype(int)[
            frames
        ]
        return clip.take(places, mode="clip") * ((self.sources[frames] >= 0) & (places < len(clip)))


def fit_frames(alignment: Alignment, packed: PackedFeatures, frame_period_s: float) -> Framed:
    """Long pauses are cut down, and missing ones added.

    The frame period may not exceed the aligner's, or a state could be left without a frame.
    """
    ends = np.ceil(alignment.state_ends_s.ravel() / frame_period_s - 1e-6).astype(np.intp)
    starts = np.concatenate([[0], ends[:-1]]).reshape(-1, STATES_PER_PHONE)
    state_frames = ends.reshape(starts.shape) - starts
    longest = round(LONGEST_PAUSE_S / frame_period_s)
    pieces, sources = [], []
    for phone, start, counts in zip(alignment.phones, starts[:, 0], state_frames, strict=True):
        places = start + np.arange(counts.sum())
        frames = packed.frames.take(places, mode="clip")
        if not len(frames):
            counts[:] = round(_ADDED_STATE_S / frame_period_s)
            frames = np.repeat(packed.frames[[packed.frames["codes"][:, 0].argmin()]], counts.sum())
            frames["is_voiced"] = False
            frames["log_f0"] = packed.frames["log_f0"][-1 if start else 0]
            places = np.full(len(frames), -1)
        elif phone == PAUSE and len(frames) > longest:
            kept = _outer_frames(counts, longest)
            frames, places = frames[kept], places[kept]
            counts[:] = np.bincount(np.repeat(np.arange(STATES_PER_PHONE), counts)[kept])
        pieces.append(frames)
        sources.append(places)
    fitted = PackedFeatures(np.concatenate(pieces), packed.scale)
    return Framed(state_frames.astype(np.int32), fitted, np.concatenate(sources))


def _outer_frames(counts: NDArray[np.intp], n_kept: int) -> NDArray[np.intp]:
    """The frames nearest the ends of a pause, where it meets speech, and at least one of each state."""
    position = np.arange(counts.sum())
    depth = np.minimum(position, position[::-1])
    depth[counts[0]] = 0
    return np.sort(np.argsort(depth, kind="stable")[:n_kept])
