"""Pitch and voicing: the smoothest path through the peaks of the waveform's correlation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from hwtts.vocoder.features import Floats
from hwtts.vocoder.periodicity import (
    RATE,
    STEP,
    Bands,
    clean_bands,
    correlations,
    levels,
    loud_level,
    noise_level,
    refine,
)
from hwtts.vocoder.warping import Doubles

Flags = NDArray[np.bool_]

_STATES_PER_OCTAVE = 24
# The search goes this far over the ceiling, for the top of a question or a shout.
_HEADROOM = 1.5
# The least correlation that carries a voiced stretch on, and the least that starts one.
_WEAK, _FIRM = 0.45, 0.7
_PERFECT, _AS_GOOD = 0.95, 0.01
# Costs, in units of one step's correlation.
_LOWER_OCTAVE_COST = 0.04  # What repeats after one period also repeats after two.
_USUAL_OCTAVES, _UNUSUAL_COST = 0.3, 0.25  # For each squared octave beyond this from the speaker's middle.
_MULTIPLE_COST = 0.5
_MOVE_COST, _LEAP_COST = 1.5, 10.0  # For each octave between steps, and each squared octave.
# Power, as a share of the clip's loud level, that makes creak: alone, beside a voiced sound, and after one.
_STRESSED_LEVEL, _VOWEL_LEVEL, _TRAILING_LEVEL = (10 ** (db / 10) for db in (-16, -20, -27))
_FIRST_FORMANT_SHARE = 0.25
# In steps of 5 ms: the shortest voiced stretch, one long enough to trust, and a hush between creak's pulses.
_SHORTEST_STEPS, _LONG_STEPS, _PULSE_GAP_STEPS = 3, 7, 4
_SINKING_STEPS = (4, 24)  # From the last steady period to the start and the end of creak's fall.
_LOW_MODAL_RATIO = 1.35  # To the floor: two semitones under the lower quartile.
_AGREEMENT = 0.12
_CREAK_RATIO = 0.6  # Of the median pitch.


class PitchRange(NamedTuple):
    """Around the speaker's quartiles. A pitch under the floor is taken for creak; the ceiling is no limit."""

    floor_hz: float
    ceiling_hz: float


_ANY_SPEAKER = PitchRange(40.0, 1000.0)
# Stored voices and corpora are compared by their ranges, so these must not change.
_QUARTILE_FACTORS = (0.65, 1.9)


def find_pitch_range(recordings: Sequence[Floats], sample_rate: int) -> PitchRange:
    """The range of the loud, clear vowels: creak and noise have no say."""
    clear_hz = []
    for samples in recordings:
        low_band = clean_bands(samples, sample_rate, _ANY_SPEAKER.floor_hz).low
        f0_hz, correlation = _best_path(low_band, _ANY_SPEAKER.floor_hz, _ANY_SPEAKER.ceiling_hz, None)
        level = levels(low_band)
        clear_hz.append(f0_hz[(correlation > _FIRM) & (level > _VOWEL_LEVEL * loud_level(level))])
    if not any(map(len, clear_hz)):
        return _ANY_SPEAKER
    f0_hz = np.concatenate(clear_hz)
    quartiles = np.percentile(f0_hz[f0_hz > _CREAK_RATIO * np.median(f0_hz)], [25, 75])
    return PitchRange(*np.clip(quartiles * _QUARTILE_FACTORS, *_ANY_SPEAKER).round().tolist())


def track_pitch(samples: Floats, rate: int, times: Doubles, pitch_range: PitchRange) -> Doubles:
    """F0 in Hz at each time, zero where unvoiced."""
    floor_hz, ceiling_hz = pitch_range
    bands = clean_bands(samples, rate, floor_hz)
    path_hz, correlation = _best_path(bands.low, floor_hz, _HEADROOM * ceiling_hz, pitch_range)
    is_periodic = _stretches(correlation > _WEAK, correlation > _FIRM, _SHORTEST_STEPS)
    is_voiced = _with_creak(is_periodic, bands)
    # In creak, a formant's ringing passes for a few periods, so brief stretches must agree with long ones.
    is_long = _stretches(is_periodic, correlation > _FIRM, _LONG_STEPS)
    expected_hz = _carry_through(path_hz * is_long, is_voiced)
    is_periodic &= (expected_hz == 0) | (np.abs(path_hz - expected_hz) < _AGREEMENT * expected_hz)

    steps = np.minimum(np.rint(times * RATE / STEP).astype(int), len(path_hz) - 1)
    measured = is_periodic[steps]
    anchors_hz = _sink_in_creak(path_hz * is_periodic, is_voiced, _LOW_MODAL_RATIO * floor_hz)
    f0_hz = _carry_through(anchors_hz, is_voiced)[steps]
    f0_hz[measured] = refine(bands.whole, times[measured], f0_hz[measured])
    return f0_hz


def bridge_log_f0(f0_hz: Doubles, pitch_range: PitchRange) -> Doubles:
    voiced = np.flatnonzero(f0_hz)
    if not len(voiced):
        return np.full(len(f0_hz), np.log(pitch_range).mean())
    return np.interp(np.arange(len(f0_hz)), voiced, np.log(f0_hz[voiced]))


def _with_creak(is_periodic: Flags, bands: Bands) -> Flags:
    """A creaky vowel has no steady period, but as noise it would sound hoarse. Its first formant shows it."""
    level = levels(bands.first_formant)
    level *= level > np.maximum(_FIRST_FORMANT_SHARE * levels(bands.whole), 2 * noise_level(level))
    loud = loud_level(levels(bands.low))
    is_vowel = _close_gaps(level > _VOWEL_LEVEL * loud)
    is_creak = _stretches(is_vowel, _close_gaps(level > _STRESSED_LEVEL * loud), _LONG_STEPS)
    is_voiced = _stretches(is_periodic | is_vowel, is_periodic | is_creak, 1)
    # Anything fainter is creak after a voiced sound, but aspiration before one.
    may_trail = _close_gaps(level > _TRAILING_LEVEL * loud, _PULSE_GAP_STEPS // 2)
    steps = np.arange(1, len(level) + 1)
    trails = np.maximum.accumulate(steps * is_voiced) > np.maximum.accumulate(steps * ~may_trail)
    return is_voiced | trails


def _close_gaps(flags: Flags, n_steps: int = _PULSE_GAP_STEPS) -> Flags:
    is_near = sliding_window_view(np.pad(flags, n_steps), n_steps + 1).any(axis=1)
    return np.asarray(sliding_window_view(is_near, n_steps + 1).all(axis=1))


def _sink_in_creak(f0_hz: Doubles, is_voiced: Flags, low_hz: float) -> Doubles:
    """Creak is heard as low. Were the last pitch held through it, a statement would lose its fall."""
    f0_hz = f0_hz.copy()
    for start, end in _spans(is_voiced):
        if not len(known := start + np.flatnonzero(f0_hz[start:end])):
            f0_hz[start:end] = low_hz
        elif f0_hz[last := known[-1]] > low_hz:
            f0_hz[last:end] = np.interp(np.arange(end - last), _SINKING_STEPS, [f0_hz[last], low_hz])
    return f0_hz


def _carry_through(f0_hz: Doubles, is_voiced: Flags) -> Doubles:
    """Fill the gaps of each voiced stretch from that stretch alone: creak must not rise to the next word."""
    filled = np.zeros(len(f0_hz))
    for start, end in _spans(is_voiced):
        if len(known := start + np.flatnonzero(f0_hz[start:end])):
            filled[start:end] = np.interp(np.arange(start, end), known, f0_hz[known])
    return filled


def _best_path(
    audio: Floats, lowest_hz: float, highest_hz: float, usual: PitchRange | None
) -> tuple[Doubles, Doubles]:
    """The pitch at each step and its correlation, which is zero where the path runs on without a peak."""
    octaves = np.arange(0, np.log2(highest_hz / lowest_hz), 1 / _STATES_PER_OCTAVE)
    peak_hz, heights = _peaks(correlations(audio, int(RATE / lowest_hz) + 2), lowest_hz, len(octaves))
    costs = _LOWER_OCTAVE_COST * (octaves.mean() - octaves)
    if usual:
        quartiles = np.log2(np.divide(usual, _QUARTILE_FACTORS) / lowest_hz)
        beyond = np.abs(octaves - quartiles.mean()) - _USUAL_OCTAVES
        costs += _UNUSUAL_COST * np.maximum(0, beyond) ** 2
    # The range must not halve a high note: a shorter period that repeats almost perfectly is the true one.
    best_above = np.maximum.accumulate(heights[:, ::-1], axis=1)[:, ::-1]
    best_above = np.pad(best_above[:, 1:], ((0, 0), (0, 1)))
    costs = costs + _MULTIPLE_COST * (best_above > np.maximum(_PERFECT, heights - _AS_GOOD))
    moves = np.maximum(0, np.abs(octaves[:, None] - octaves) - 0.5 / _STATES_PER_OCTAVE)
    path = _viterbi(
        np.maximum(0, heights - _WEAK - costs) * (heights > 0), _MOVE_COST * moves + _LEAP_COST * moves**2
    )
    steps = np.arange(len(path))
    return peak_hz[steps, path], heights[steps, path]


def _peaks(correlation: Doubles, lowest_hz: float, n_states: int) -> tuple[Doubles, Doubles]:
    """(n_steps, n_states) twice: the exact pitch and the height of the peak in each state, or zeros."""
    before, at, after = correlation[:, :-2], correlation[:, 1:-1], correlation[:, 2:]
    is_peak = (at > before) & (at >= after) & (at > 0.8 * _WEAK)
    steps, lags = np.nonzero(is_peak)
    before, at, after = before[is_peak], at[is_peak], after[is_peak]
    offsets = (after - before) / (2 * (2 * at - before - after))
    hz = RATE / (lags + 1 + offsets)
    states = np.rint(_STATES_PER_OCTAVE * np.log2(hz / lowest_hz)).astype(int)
    inside = (states >= 0) & (states < n_states)
    found = np.zeros((2, len(correlation), n_states))
    found[:, steps[inside], states[inside]] = hz[inside], (at + offsets * (after - before) / 4)[inside]
    return found[0], found[1]


def _viterbi(gains: Doubles, move_costs: Doubles) -> NDArray[np.intp]:
    totals, costs = gains.astype(np.float32), move_costs.astype(np.float32)
    for step in range(1, len(totals)):
        totals[step] += (totals[step - 1, :, None] - costs).max(axis=0)
    path = np.full(len(totals), totals[-1].argmax())
    for step in range(len(totals) - 2, -1, -1):
        path[step] = (totals[step] - costs[path[step + 1]]).argmax()
    return path


def _stretches(is_possible: Flags, is_sure: Flags, n_sure: int) -> Flags:
    """The unbroken stretches of possible steps that hold at least `n_sure` sure ones."""
    stretch = np.cumsum(~is_possible)
    return is_possible & (np.bincount(stretch, is_sure & is_possible) >= n_sure)[stretch]


def _spans(flags: Flags) -> NDArray[np.intp]:
    """(n_stretches, 2): the start and the end of each."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
