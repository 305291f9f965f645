"""Log mel spectrograms, in which a spoken waveform is compared with its recording."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from hwtts.vocoder.features import AudioSettings
from hwtts.vocoder.warping import bin_frequencies, interpolation_matrix, warp

# 70 dB under speech at an RMS of 0.1.
_POWER_FLOOR = 1e-9


class Resolution(NamedTuple):
    window_s: float
    hop_s: float
    n_bands: int


class Spectrogram(nn.Module):
    window: Tensor
    bands: Tensor

    def __init__(self, resolution: Resolution, audio: AudioSettings) -> None:
        super().__init__()
        self._size = 32 * round(resolution.window_s * audio.sample_rate / 32)
        self._hop = round(resolution.hop_s * audio.sample_rate)
        window = torch.hann_window(self._size)
        centres = np.linspace(0, np.pi, resolution.n_bands)
        triangles = interpolation_matrix(centres, warp(bin_frequencies(self._size), audio.alpha))
        bands = triangles / np.maximum(triangles.sum(axis=1, keepdims=True), 1e-6)
        self.register_buffer("window", window / window.norm(), persistent=False)
        # A row for each bin's real part and one for its imaginary part.
        self.register_buffer("bands", torch.tensor(bands.T.repeat(2, axis=0)).float(), persistent=False)

    def forward(self, samples: Tensor) -> Tensor:
        """From (batch, n_samples) to (batch, bands, time) in nepers."""
        spectra = torch.fft.rfft(samples.unfold(1, self._size, self._hop) * self.window)
        power = torch.view_as_real(spectra).flatten(2).square() @ self.bands
        return 0.5 * torch.log(power.float() + _POWER_FLOOR).transpose(1, 2)
