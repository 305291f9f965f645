"""Pitch and loudness by rule, for what a corpus of read statements cannot teach."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hwtts.frontend.utterance import Word
from hwtts.synthesis.engine.timing import Timing, for_each_phone
from hwtts.vocoder.features import AcousticFeatures, Floats

LOG_SEMITONE = float(np.log(2) / 12)

_WH_WORDS = frozenset({"what", "when", "where", "which", "who", "whom", "whose", "why", "how"})
_LEADS_IN = frozenset({"and", "but", "or", "so", "then", "well", "at", "by", "for", "from", "in", "on", "to"})
_CONTENT_TAGS = ("NN", "VB", "JJ", "RB", "CD", "RP", "UH")
_QUESTION_DIP, _QUESTION_PEAK = -1.0 * LOG_SEMITONE, 6.5 * LOG_SEMITONE
_LONGEST_RISE_S = 0.7
_ACCENT_PER_EMPHASIS = 2.5 * LOG_SEMITONE
_LOUDNESS_PER_EMPHASIS = 1.15
_ACCENT_REACH_S = 0.12
_GLIDE_S = 0.04


def shape_pitch(
    features: AcousticFeatures, words: Sequence[Word], timing: Timing, spread: float, frame_period_s: float
) -> Floats:
    """Log F0 with the spread that averaging took from it, and with a rise on a yes/no question."""
    voiced = features.log_f0[features.is_voiced]
    if not len(voiced):
        return features.log_f0
    centre = voiced.sum() / len(voiced)
    log_f0 = centre + spread * (features.log_f0 - centre)
    if asks_yes_or_no(words):
        last = max((i for i, word in enumerate(words) if word.pos.startswith(_CONTENT_TAGS)), default=-1)
        end = np.flatnonzero(features.is_voiced)[-1]
        start = max(_stressed_vowel(words, last, timing)[0], end - _LONGEST_RISE_S / frame_period_s)
        start = min(start, end - 1)
        frames = np.arange(len(log_f0))
        progress = np.clip((frames - start) / (end - start), 0, 1)
        rise = centre + _QUESTION_DIP + (_QUESTION_PEAK - _QUESTION_DIP) * progress**1.5
        share = np.clip(1 + (frames - start) * frame_period_s / _ACCENT_REACH_S, 0, 1)
        log_f0 += share * (rise - log_f0)
    return log_f0


def asks_yes_or_no(words: Sequence[Word]) -> bool:
    """Other questions fall like statements: those that open with a wh-word, and those that offer a choice."""
    if words[-1].punctuation != "?":
        return False
    clause = max((index + 1 for index, word in enumerate(words[:-1]) if word.punctuation), default=0)
    if not words[clause].pos.startswith(("MD", "VB", "W")):  # "Where is it, Tom?"
        clause = 0
    opening = [word for word in words[clause:] if word.text not in _LEADS_IN][:1]
    is_wh_question = any(word.text.partition("'")[0] in _WH_WORDS for word in opening)
    return not is_wh_question and all(word.text != "or" for word in words[clause + 1 :][-4:-1])


def marked_contours(
    words: Sequence[Word], timing: Timing, frame_period_s: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """What the words' prosody adds to log F0, and its factor on the amplitude, for each frame."""
    frames = np.arange(timing.phone_edges[-1])

    def contour(word_values: list[float]) -> NDArray[np.float64]:
        steps = np.repeat(
            for_each_phone(word_values, timing.word_starts, len(timing.phones)), np.diff(timing.phone_edges)
        )
        reach = round(_GLIDE_S / 2 / frame_period_s)
        return np.convolve(
            np.pad(steps, reach, mode="edge"), np.full(2 * reach + 1, 1 / (2 * reach + 1)), "valid"
        )

    pitch = contour([word.prosody.pitch_semitones * LOG_SEMITONE for word in words])
    for index, word in enumerate(words):
        if word.prosody.emphasis:
            start, end = _stressed_vowel(words, index, timing)
            distance = np.abs(frames - (start + end) / 2) / (
                (end - start) / 2 + _ACCENT_REACH_S / frame_period_s
            )
            pitch += (
                word.prosody.emphasis
                * _ACCENT_PER_EMPHASIS
                * np.cos(np.pi / 2 * np.minimum(distance, 1)) ** 2
            )
    return pitch, contour(
        [word.prosody.volume * _LOUDNESS_PER_EMPHASIS**word.prosody.emphasis for word in words]
    )


def _stressed_vowel(words: Sequence[Word], index: int, timing: Timing) -> tuple[int, int]:
    """The frames of the word's most stressed vowel."""
    phones = words[index].phones
    phone = timing.word_starts[index] + max(range(len(phones)), key=lambda at: "021".find(phones[at][-1]))
    return timing.phone_edges[phone], timing.phone_edges[phone + 1]
