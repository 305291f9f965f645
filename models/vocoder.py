"""The vocoder in torch, so that gradients pass from the samples to the filters."""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from hwtts.vocoder.excitation import Events, find_events
from hwtts.vocoder.features import AudioSettings, Floats
from hwtts.vocoder.filtering import STEPS_PER_FRAME, Backend, Filtering
from hwtts.vocoder.settings import VocoderSettings


class BatchVocoder:
    def __init__(self, audio: AudioSettings, settings: VocoderSettings, device: torch.device) -> None:
        self._audio, self._settings = audio, settings
        self._tensor = partial(torch.as_tensor, device=device)
        self.filtering = Filtering(audio, settings, Backend(torch, self._tensor, torch.complex))

    def render(self, filters: Tensor, log_f0: Floats, voicing: Floats) -> Tensor:
        """From (batch, n_steps, 120) and two (batch, n_frames) to (batch, n_samples), with fresh noise."""
        filtering, tensor = self.filtering, self._tensor
        n_rows, n_steps, _ = filters.shape
        by_row = [find_events(*row, self._audio, self._settings) for row in zip(log_f0, voicing, strict=True)]
        rows = np.repeat(np.arange(n_rows), [len(events.at_frames) for events in by_row])
        events = Events(*map(np.concatenate, zip(*by_row, strict=True)))

        share, before = np.modf(events.at_frames * STEPS_PER_FRAME)
        steps = np.minimum([before, before + 1], n_steps - 1).astype(np.int64) + rows * n_steps
        around = (filters.flatten(0, 1).index_select(0, tensor(step)) for step in steps)
        at_events = torch.lerp(*around, tensor(share.astype(np.float32))[:, None])  # type: ignore[call-overload]
        delays, starts = np.modf(events.at_frames * self._audio.samples_per_frame)
        bursts = filtering.choose_bursts(events.length_samples, torch.randint(1 << 30, (len(rows),)).numpy())
        responses = filtering.responses(at_events, events.pulse_amplitudes, delays, bursts)

        n_samples = self._audio.n_samples(log_f0.shape[1])
        places = (starts.astype(np.int64) + rows * (n_samples + filtering.size))[:, None] + np.arange(
            filtering.size
        )
        samples = responses.new_zeros(n_rows * (n_samples + filtering.size))
        samples = samples.index_add(0, tensor(places.ravel()), responses.flatten())
        return samples.view(n_rows, -1)[:, filtering.lead : filtering.lead + n_samples]
