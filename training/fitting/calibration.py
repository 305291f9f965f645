"""Setting a trained voice's delivery from its speaker's own sentences."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hwtts.frontend.phones import PAUSE
from hwtts.synthesis.engine.renderer import Renderer
from hwtts.synthesis.voices.description import Delivery
from hwtts.synthesis.voices.file import VoiceFile
from hwtts.training.preparation.prepared import PreparedCorpus
from hwtts.vocoder.postfilter import PostfilterSettings, plain_world_postfilter

_PLAIN_POSTFILTER = plain_world_postfilter(1.5)
_REFINED_POSTFILTER = PostfilterSettings(1.2)
# -20 dB of full scale over whole sentences, unless the limiter would then have much to do.
_TARGET_RMS, _USUAL_PEAK = 0.1, 0.9
_PITCH_SPREAD_RANGE = (1.0, 1.5)
# An analysis of smooth synthetic speech finds less spread than is put in, beside the jitter of a real voice.
_PITCH_SPREAD_MARGIN = 1.1
# A faster speaker is slowed towards this, which is about 190 words a minute in short words.
_EASY_PHONE_S, _MOST_SLOWING = 0.09, 1.15
_MAX_SENTENCES = 100


def calibrate(voice: VoiceFile, corpus: PreparedCorpus, indices: Sequence[int]) -> Delivery:
    indices = indices[:_MAX_SENTENCES]
    delivery = replace(
        voice.description.delivery,
        gain=1.0,
        postfilter=_REFINED_POSTFILTER if voice.description.shapes.refiner else _PLAIN_POSTFILTER,
        pitch_spread=1.0,
        duration_scale=_duration_scale(corpus, indices),
    )
    renderer = Renderer(replace(voice, description=replace(voice.description, delivery=delivery)))
    natural_variance = predicted_variance = 1e-9
    powers, peaks = [], []
    for index in indices:
        utterance, natural = corpus.utterances[index], corpus.features(index)
        predicted = renderer.networks.acoustics(
            renderer.networks.phone_features(utterance.words), utterance.state_frames
        )
        if (is_voiced := natural.is_voiced & predicted.is_voiced).any():
            natural_variance += float(natural.log_f0[is_voiced].var())
            predicted_variance += float(predicted.log_f0[is_voiced].var())
        samples = renderer.render(utterance.words).samples
        powers.append(np.square(samples).mean())
        peaks.append(np.abs(samples).max())
    gain = min(_TARGET_RMS / np.sqrt(np.mean(powers)), _USUAL_PEAK / np.percentile(peaks, 90))
    spread = np.clip(
        _PITCH_SPREAD_MARGIN * np.sqrt(natural_variance / predicted_variance), *_PITCH_SPREAD_RANGE
    )
    return replace(delivery, gain=round(float(gain), 3), pitch_spread=round(float(spread), 3))


def _duration_scale(corpus: PreparedCorpus, indices: Sequence[int]) -> float:
    utterances = [corpus.utterances[index] for index in indices]
    frames = np.concatenate([u.state_frames.sum(axis=1)[np.array(u.phones) != PAUSE] for u in utterances])
    return round(
        float(np.clip(_EASY_PHONE_S / (frames.mean() * corpus.settings.frame_period_s), 1, _MOST_SLOWING)), 3
    )
