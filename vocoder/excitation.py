"""When the vocoder's filters are struck: once a pitch period, or at a steady rate where there is no voice."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwtts.vocoder.features import AudioSettings, Floats
from hwtts.vocoder.settings import VocoderSettings


class Events(NamedTuple):
    """Each is a pulse, and a burst of noise that lasts until the next."""

    at_frames: NDArray[np.floating]
    length_samples: NDArray[np.floating]
    pulse_amplitudes: NDArray[np.floating]  # Zero where there is only noise.


def find_events(log_f0: Floats, voicing: Floats, audio: AudioSettings, settings: VocoderSettings) -> Events:
    silent, voiced = settings.voicing_fade
    hertz = np.where(voicing > silent, np.exp(log_f0), np.float32(settings.unvoiced_hz))
    frames = np.arange(len(hertz) + 1)
    cycles = np.zeros(len(frames))
    np.cumsum(hertz * audio.frame_period_s, out=cycles[1:], dtype=np.float64)
    # A frame's pitch holds for half a period on either side of it.
    edges = np.interp(np.arange(cycles[-1]), cycles, frames - 0.5)
    edges = edges[edges >= 0]
    at_frames, period_samples = edges[:-1], np.diff(edges) * audio.samples_per_frame
    strength = (np.interp(at_frames, frames[:-1], voicing) - silent) / (voiced - silent)
    events = Events(at_frames, period_samples, strength.clip(0, 1) * np.sqrt(period_samples))
    return _with_short_bursts(events, settings.longest_burst(audio), audio.samples_per_frame)


def _with_short_bursts(events: Events, longest: int, samples_per_frame: float) -> Events:
    """A low voice's period is shared among several bursts, so that each fits in a response."""
    if events.length_samples.max(initial=0) <= longest:
        return events
    counts = np.ceil(events.length_samples / longest).astype(np.intp)
    event = np.repeat(np.arange(len(counts)), counts)
    part = np.arange(len(event)) - (np.cumsum(counts) - counts)[event]
    lengths = (events.length_samples / counts)[event]
    at_frames = events.at_frames[event] + part * lengths / samples_per_frame
    return Events(at_frames, lengths, events.pulse_amplitudes[event] * (part == 0))
