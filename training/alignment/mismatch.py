"""Telling a wrong transcript by how much better the audio fits when no transcript binds it.

A frame's deficit is the log likelihood of the best of all states, less that of the state that the
transcript forces on it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwtts.frontend.phones import STATES_PER_PHONE
from hwtts.training.alignment.cepstra import FRAME_PERIOD_S
from hwtts.training.alignment.graph import Indices
from hwtts.vocoder.features import Floats

# In multiples of the corpus's typical misfit. Right transcripts seldom pass 2, and wrong ones mostly pass 3.
DOUBTFUL, WRONG = 1.8, 2.4

_FEWEST_FRAMES = 80  # Or one odd phone would condemn a clip of one word.
_STRETCH_FRAMES = 55  # About a word.
# A transcript that is cut short shows at an end. In between, a bad stretch is mostly an odd pronunciation.
_END_FRAMES, _INNER_WEIGHT = 80, 0.8
_EDGE_FRAMES = 10
_LARGEST_DEFICIT = 20.0  # So that a click cannot outweigh a word.
# The least that counts as typical, as (mean, worst), for a tiny corpus and from this many clips up. A model
# fits the few clips that it has learned from far better than it will fit the next one.
_TYPICAL_OF_FEW, _TYPICAL_OF_MANY, _MANY_CLIPS = (2.6, 3.6), (1.7, 2.7), 60
_UNSEEN_ALLOWANCE = 5.0
# Right transcripts reach 0.1 in heavy noise. Transcripts that are all wrong come to about 0.3.
_SHARE_OF_CHANCE, _CLIPS_TO_TELL_CHANCE = 0.2, 20


class Misfit(NamedTuple):
    mean: float  # The deficit for each frame of speech. High where the whole text is another.
    worst: float  # The mean deficit of the worst stretch. High where a word is missing or added.
    worst_at_s: float
    share_of_chance: float  # `mean` against the deficit of an arbitrary state.
    at_start: float  # The mean deficit of the first frames of speech. High where the audio lacks its phones.
    at_end: float


def measure_misfit(scores: Floats, states: Indices) -> Misfit:
    """`scores` is (n_frames, n_states), and `states` the path through it."""
    best = scores.max(axis=1)
    deficits = best - scores[np.arange(len(states)), states]
    speech = np.flatnonzero(states >= STATES_PER_PHONE)
    mean = float(deficits.sum() / max(len(speech), _FEWEST_FRAMES))
    weighted = np.minimum(deficits, _LARGEST_DEFICIT)
    edges = float(weighted[speech[:_EDGE_FRAMES]].mean()), float(weighted[speech[-_EDGE_FRAMES:]].mean())
    weighted[speech[0] + _END_FRAMES : max(0, speech[-1] - _END_FRAMES)] *= _INNER_WEIGHT
    stretches = np.convolve(weighted, np.ones(_STRETCH_FRAMES) / _STRETCH_FRAMES)
    worst_at_s = np.clip(stretches.argmax() - _STRETCH_FRAMES // 2, 0, len(states)) * FRAME_PERIOD_S
    chance = np.mean(best[speech[::8]] - np.sort(scores[speech[::8]])[:, scores.shape[1] // 2])
    return Misfit(mean, float(stretches.max()), float(worst_at_s), mean / max(float(chance), 1e-6), *edges)


def suspicion(misfits: Sequence[Misfit], learned: Sequence[int]) -> NDArray[np.float64]:
    """Each misfit as a multiple of what is typical of those at `learned`, which trained the aligner."""
    measures = np.array([(misfit.mean, misfit.worst) for misfit in misfits])
    allowance = np.full(len(misfits), 1 + _UNSEEN_ALLOWANCE / len(learned))
    allowance[learned] = 1
    typical = []
    for values, few, many in zip(measures[learned].T, _TYPICAL_OF_FEW, _TYPICAL_OF_MANY, strict=True):
        # One stray row can shift most of a corpus's transcripts, so the median of all would not do.
        sound = values[values <= 2 * np.quantile(values, 0.15)]
        typical.append(max(np.median(sound), np.interp(len(sound), (0, _MANY_CLIPS), (few, many))))
    return (measures / typical).max(axis=1) / allowance


def is_all_wrong(learned: Sequence[Misfit]) -> bool:
    """Where no transcript is right, none stands out: then even the best fit little better than chance."""
    shares = [misfit.share_of_chance for misfit in learned]
    return len(shares) >= _CLIPS_TO_TELL_CHANCE and bool(np.quantile(shares, 0.25) > _SHARE_OF_CHANCE)
