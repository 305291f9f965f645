"""Rendering with the reference library, pyworld."""

import numpy as np

from hwtts.vocoder.features import MGC_SIZE, AudioSettings, Floats, interpolate_frames
from hwtts.vocoder.filtering import STEPS_PER_FRAME
from hwtts.vocoder.settings import VocoderSettings
from hwtts.vocoder.synthesis import Source, Vocoder
from hwtts.vocoder.warping import cepstrum_to_log_response
from hwtts.vocoder.world_libraries import pyworld


class ReferenceVocoder(Vocoder):
    def __init__(self, audio: AudioSettings, settings: VocoderSettings | None = None) -> None:
        super().__init__(audio, settings)
        fft_size = pyworld.get_cheaptrick_fft_size(audio.sample_rate)
        self._to_log_power = 2 * cepstrum_to_log_response(fft_size, audio.alpha).real

    def render_filters(self, filters: Floats, source: Source) -> Floats:
        """The two filters' powers add up to WORLD's envelope, and the noise's share is its aperiodicity."""
        audio, frames = self._audio, np.arange(len(source.log_f0))
        at_frames = np.arange(STEPS_PER_FRAME * len(frames) + 1) / STEPS_PER_FRAME
        filters = interpolate_frames(filters, source.filter_steps(at_frames))
        is_voiced = np.interp(at_frames, frames, source.voicing) > 0.5
        pulse = np.exp(filters[:, :MGC_SIZE] @ self._to_log_power) * is_voiced[:, None]
        noise = np.exp(filters[:, MGC_SIZE:] @ self._to_log_power)
        samples = pyworld.synthesize(
            np.exp(np.interp(at_frames, frames, source.log_f0)) * is_voiced,
            pulse + noise,
            np.sqrt(noise / (pulse + noise)),
            audio.sample_rate,
            audio.frame_period_ms / STEPS_PER_FRAME,
        )
        return samples[: audio.n_samples(len(frames))].astype(np.float32)
