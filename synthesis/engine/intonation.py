"""Pitch and loudness by rule: for SSML, and for questions in a voice that has not learned them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hwtts.frontend.questions import asks_yes_or_no
from hwtts.frontend.utterance import Word
from hwtts.synthesis.engine.timing import Timing, for_each_phone
from hwtts.synthesis.voices.description import Delivery, Emphasis, QuestionRise
from hwtts.vocoder.features import AcousticFeatures, Floats

LOG_SEMITONE = float(np.log(2) / 12)

_CONTENT_TAGS = ("NN", "VB", "JJ", "RB", "CD", "RP", "UH")
_STRESS_RANKS = {"0": 1, "2": 2, "1": 3}


def shape_pitch(
    features: AcousticFeatures, words: Sequence[Word], timing: Timing, delivery: Delivery
) -> Floats:
    """Log F0 with the spread that averaging took from it, and with a rise on a yes/no question."""
    voiced = features.log_f0[features.is_voiced]
    if not len(voiced):
        return features.log_f0
    centre = voiced.sum() / len(voiced)
    offsets = delivery.pitch_spread * (features.log_f0 - centre)
    if delivery.question_rise and asks_yes_or_no(words):
        end = np.flatnonzero(features.is_voiced)[-1]
        share, rise = _rise(words, timing, end, delivery.question_rise)
        offsets += share * (rise - offsets)
    return centre + offsets


def _rise(words: Sequence[Word], timing: Timing, end: int, rule: QuestionRise) -> tuple[Floats, Floats]:
    """For each frame: how far the rise takes over, and its height above the sentence's mean."""
    last = max((i for i, word in enumerate(words) if word.pos.startswith(_CONTENT_TAGS)), default=-1)
    start = max(_stressed_vowel(words, last, timing)[0], end - rule.longest_s / timing.frame_period_s)
    start = min(start, end - 1)
    since = np.arange(timing.phone_edges[-1]) - start
    progress = np.clip(since / (end - start), 0, 1) ** rule.exponent
    semitones = rule.start_semitones + (rule.end_semitones - rule.start_semitones) * progress
    return np.clip(1 + since * timing.frame_period_s / rule.onset_s, 0, 1), semitones * LOG_SEMITONE


def marked_pitch(words: Sequence[Word], timing: Timing, rule: Emphasis) -> NDArray[np.float64]:
    """What the words' prosody adds to each frame's log F0."""
    semitones = _contour([word.prosody.pitch_semitones for word in words], timing, rule)
    for index, word in enumerate(words):
        if word.prosody.emphasis:
            start, end = _stressed_vowel(words, index, timing)
            reach = (end - start) / 2 + rule.reach_s / timing.frame_period_s
            distance = np.minimum(np.abs(np.arange(len(semitones)) - (start + end) / 2) / reach, 1)
            semitones += word.prosody.emphasis * rule.accent_semitones * np.cos(np.pi / 2 * distance) ** 2
    return semitones * LOG_SEMITONE


def marked_loudness(words: Sequence[Word], timing: Timing, rule: Emphasis) -> NDArray[np.float64]:
    """The words' factor on each frame's amplitude."""
    return _contour([w.prosody.volume * rule.loudness**w.prosody.emphasis for w in words], timing, rule)


def _contour(word_values: list[float], timing: Timing, rule: Emphasis) -> NDArray[np.float64]:
    phone_values = for_each_phone(word_values, timing.word_starts, len(timing.phones))
    steps = np.repeat(phone_values, np.diff(timing.phone_edges))
    reach = round(rule.glide_s / 2 / timing.frame_period_s)
    return np.convolve(np.pad(steps, reach, mode="edge"), np.ones(2 * reach + 1), "valid") / (2 * reach + 1)


def _stressed_vowel(words: Sequence[Word], index: int, timing: Timing) -> tuple[int, int]:
    """The frames of the word's most stressed vowel."""
    ranks = [_STRESS_RANKS.get(phone[-1], 0) for phone in words[index].phones]
    phone = timing.word_starts[index] + ranks.index(max(ranks))
    return timing.phone_edges[phone], timing.phone_edges[phone + 1]
