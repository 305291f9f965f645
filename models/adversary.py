"""The adversaries, which learn to tell recorded spectrograms from spoken ones. Only training uses them."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

_CHANNELS = (2, 16, 32, 48, 48, 1)
_STRIDES = ((2, 1), (2, 2), (2, 2), (1, 1), (1, 1))  # Along the longer side, and the shorter.
_LEAK = 0.1


class Adversary(nn.Module):
    """Convolutions over one spectrogram, with frequency as a second channel."""

    def __init__(self, *, is_wide_band: bool) -> None:
        super().__init__()
        self._strides = [stride[::-1] if is_wide_band else stride for stride in _STRIDES]
        self.layers = nn.ModuleList(
            nn.utils.parametrizations.weight_norm(nn.Conv2d(n_in, n_out, 3))
            for n_in, n_out in pairwise(_CHANNELS)
        )

    def forward(self, spectrogram: Tensor, *, learns: bool) -> list[Tensor]:
        """From (batch, bands, time) to each layer's output. The last is 1 for a recording, else 0."""
        height = torch.linspace(-1, 1, spectrogram.shape[1], device=spectrogram.device)[:, None]
        x = torch.stack([spectrogram, height.expand_as(spectrogram)], dim=3).permute(0, 3, 1, 2)
        outputs = []
        for layer, stride in zip(self.layers, self._strides, strict=True):
            assert isinstance(layer, nn.Conv2d) and layer.bias is not None
            weight, bias = (
                (layer.weight, layer.bias) if learns else (layer.weight.detach(), layer.bias.detach())
            )
            outputs.append(functional.conv2d(x, weight, bias, stride, padding=1))
            x = functional.leaky_relu(outputs[-1], _LEAK)
        return outputs
