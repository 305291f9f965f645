"""Making the clips of all systems alike in everything but the speech."""

from collections.abc import Sequence

import numpy as np

from hwtts.errors import HwttsError
from hwtts.evaluation.listening.systems import TtsSystem
from hwtts.training.corpus.activity import find_activity
from hwtts.vocoder.features import Floats
from hwtts.vocoder.limiter import limit_peaks
from hwtts.vocoder.resampling import resample

SPEECH_RMS = 0.05  # -26 dB below full scale while speaking, as is usual in listening tests.
SILENCE_S = 0.25  # Before the speech, and at least this after it.
_FADE_IN_S = 0.04  # Both lie outside the speech, so that no faint consonant is touched.
_FADE_OUT_S = 0.1
_SILENT_RMS = 1e-4


def matched_clips(text: str, systems: Sequence[TtsSystem], sample_rate: int) -> list[Floats]:
    """The text from each system, at one rate, level, onset and length."""
    clips = [_levelled(text, system, sample_rate) for system in systems]
    lead = round((SILENCE_S - _FADE_IN_S) * sample_rate)
    end = max(map(len, clips)) + round((SILENCE_S - _FADE_OUT_S) * sample_rate)
    return [np.pad(clip, (lead, end - len(clip))) for clip in clips]


def _levelled(text: str, system: TtsSystem, sample_rate: int) -> Floats:
    samples, source_rate = system.speak(text)
    fade_in, fade_out = round(_FADE_IN_S * sample_rate), round(_FADE_OUT_S * sample_rate)
    samples = np.pad(resample(samples - samples.mean(), source_rate, sample_rate), 2 * fade_out)
    activity = find_activity(samples, sample_rate)
    if activity is None or activity.speech_power < _SILENT_RMS**2:
        raise HwttsError(f"{system.source(text)}: it is silent, or only noise. It should say: {text}")
    gain = np.float32(SPEECH_RMS / activity.speech_power**0.5)
    speech = samples[max(0, activity.start - fade_in) : activity.end + fade_out] * gain
    speech[:fade_in] *= np.linspace(0, 1, fade_in)
    speech[-fade_out:] *= np.linspace(1, 0, fade_out)
    return limit_peaks(speech, sample_rate)
