"""One sentence's words to its samples. Nothing is kept between sentences, so threads can share it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from hwtts.errors import HwttsError, require_extra
from hwtts.frontend.utterance import Word
from hwtts.synthesis.engine.intonation import LOG_SEMITONE, marked_contours, shape_pitch
from hwtts.synthesis.engine.networks import Device, Networks
from hwtts.synthesis.engine.timing import Timing, has_prosody, plan_timing
from hwtts.synthesis.voices.file import VoiceFile
from hwtts.vocoder.features import AcousticFeatures, AudioSettings, Floats, interpolate_frames
from hwtts.vocoder.postfilter import Postfilter
from hwtts.vocoder.synthesis import Vocoder

VocoderName = Literal["fast", "pyworld"]

_LOG_F0_RANGE = (float(np.log(40)), float(np.log(1000)))
# Takes the average of breaths and room noise out of the middle of a pause: 35 dB, in nepers.
_PAUSE_DAMPING = 4.0
_FADE_S = 0.005
_QUIETEST = 1e-6


@dataclass(frozen=True, eq=False)
class Rendering:
    samples: Floats  # At the voice's gain and rate. Peaks are not yet limited.
    phones: list[str]  # With the pauses, among them one at each end.
    word_starts: list[int]  # Each word's first phone.
    phone_edges_s: NDArray[np.float64]  # (n_phones + 1,)


class _Renders(Protocol):
    def render(self, features: AcousticFeatures) -> Floats: ...


class Renderer:
    def __init__(self, voice: VoiceFile, device: Device = "cpu", vocoder: VocoderName = "fast") -> None:
        self.settings, self._delivery = voice.description.audio, voice.description.delivery
        self.networks = Networks(voice, device)
        self._postfilter = Postfilter(self._delivery.postfilter, self.settings)
        self._vocoder = _open_vocoder(vocoder, self.settings)
        self._fade = np.linspace(0, 1, round(_FADE_S * self.settings.sample_rate), dtype=np.float32)

    def plan(self, words: Sequence[Word], rate: float = 1.0) -> tuple[Floats, Timing]:
        """The phones' features and their timing."""
        phone_features = self.networks.phone_features(words)
        state_s = self.networks.state_seconds(phone_features) * self._delivery.duration_scale
        return phone_features, plan_timing(words, state_s, self.settings.frame_period_s, rate)

    def render(self, words: Sequence[Word], rate: float = 1.0, pitch_semitones: float = 0.0) -> Rendering:
        phone_features, timing = self.plan(words, rate)
        predicted = self.networks.acoustics(phone_features, timing.state_frames)
        samples = self._vocoder.render(self._deliver(predicted, words, timing, pitch_semitones))
        fade = self._fade[: len(samples)]
        samples[: len(fade)] *= fade
        samples[-len(fade) :] *= fade[::-1]
        edges = timing.phone_edges if timing.spoken_edges is None else timing.spoken_edges
        # A frame is centred on its instant, so the phones change half a frame before their first.
        edges_s = np.maximum(edges - 0.5, 0) * self.settings.frame_period_s
        edges_s[-1] = len(samples) / self.settings.sample_rate
        return Rendering(samples, timing.phones, timing.word_starts, np.minimum(edges_s, edges_s[-1]))

    def _deliver(
        self, predicted: AcousticFeatures, words: Sequence[Word], timing: Timing, pitch_semitones: float
    ) -> AcousticFeatures:
        period_s = self.settings.frame_period_s
        voicing, bap_db = predicted.voicing, predicted.bap_db
        mgc = self._postfilter.apply(predicted.mgc, predicted.is_voiced)
        mgc[:, 0] += np.log(self._delivery.gain)
        log_f0 = shape_pitch(predicted, words, timing, self._delivery.pitch_spread, period_s)
        log_f0 = log_f0 + pitch_semitones * LOG_SEMITONE
        if has_prosody(words):
            pitch, amplitude = marked_contours(words, timing, period_s)
            log_f0 += pitch
            mgc[:, 0] += np.log(np.maximum(amplitude, _QUIETEST))
        for pause in timing.pauses[2:]:
            first, middle, _ = timing.state_frames[pause]
            start = timing.phone_edges[pause] + first
            mgc[start : start + middle, 0] -= _PAUSE_DAMPING
        delivered = AcousticFeatures(mgc, np.clip(log_f0, *_LOG_F0_RANGE), voicing, bap_db)
        positions = timing.frame_positions()
        if positions is None:
            return delivered
        frames = interpolate_frames(np.column_stack([delivered.statics, voicing]), positions)
        return AcousticFeatures.from_statics(frames[:, :-1], frames[:, -1])


def _open_vocoder(name: VocoderName, settings: AudioSettings) -> _Renders:
    if name == "fast":
        return Vocoder(settings)
    if name != "pyworld":
        raise HwttsError(f"There is no vocoder {name!r}. Choose fast or pyworld.")
    require_extra("world", "--vocoder pyworld")
    from hwtts.vocoder.reference import ReferenceVocoder

    return ReferenceVocoder(settings)
