"""Highway blocks (Srivastava et al., 2015) and stacks of them. Tensors are (batch, time, width)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hwtts.models.config import BlockConfig
from hwtts.models.convolution import TimeConvolution

_ACTIVATIONS = {"tanh": nn.Tanh, "relu": nn.ReLU}


class HighwayBlock(nn.Module):
    """y = H(x) T(x) + (1 - T(x)) x, where H has two layers (the paper's equations 1 to 3)."""

    def __init__(self, width: int, config: BlockConfig, dilation: int = 1) -> None:
        super().__init__()
        activation = _ACTIVATIONS[config.activation]
        self.norm = nn.LayerNorm(width) if config.layer_norm else nn.Identity()
        self.context = TimeConvolution(width, config.kernel, dilation) if config.kernel > 1 else None
        self.transform = nn.Sequential(nn.Linear(width, width), activation(), nn.Linear(width, width))
        if config.activation == "tanh":  # A last ReLU could only ever raise the highway's values.
            self.transform.append(activation())
        gate_layer = nn.Linear(width, width)
        nn.init.constant_(gate_layer.bias, config.gate_bias)
        self.gate = nn.Sequential(gate_layer, nn.Sigmoid())
        self.dropout = config.dropout

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        seen = self.norm(x)
        if self.context is not None:
            seen = self.context(seen, mask)
        h, t = self.transform(seen), self.gate(seen)
        if self.training and self.dropout:
            h = drop(h, self.dropout)
        return x + t * (h - x)


def drop(x: Tensor, share: float) -> Tensor:
    """Dropout with one mask for the whole batch: on a CPU, drawing masks costs more than the layers."""
    return x * functional.dropout(x.new_ones(x.shape[1:]), share)


class PlainBlock(nn.Module):
    """One layer of a feed-forward network."""

    def __init__(self, width: int, config: BlockConfig) -> None:
        super().__init__()
        self.transform = nn.Sequential(nn.Linear(width, width), _ACTIVATIONS[config.activation]())

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.transform(x)


class Stack(nn.Module):
    def __init__(self, width: int, depth: int, config: BlockConfig, *, dilated: bool = False) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(
            HighwayBlock(width, config, 2 ** (index % 4) if dilated else 1)
            if config.gated
            else PlainBlock(width, config)
            for index in range(depth)
        )

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        for block in self.blocks:
            x = block(x, mask)
        return x


class RecurrentLayer(nn.Module):
    """A bidirectional LSTM beside a highway that is always open."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width // 2, batch_first=True, bidirectional=True)
        self.merge = nn.Linear(2 * (width // 2), width)

    def forward(self, x: Tensor) -> Tensor:
        # On CUDA, autocast runs an LSTM in float16 whatever was asked, and its small gradients would vanish.
        with torch.autocast(x.device.type, enabled=False):
            states = self.lstm(x.flatten(0, -3).float())[0]
        return x + self.merge(states).reshape(x.shape)
