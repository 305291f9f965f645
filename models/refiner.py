"""The refiner: a highway stack that corrects WORLD's two filters, after Agrawal et al. (arXiv 2401.10460)."""

import torch
from torch import Tensor, nn

from hwtts.models.config import NetworkConfig
from hwtts.models.highway import Stack
from hwtts.vocoder.features import MGC_SIZE, N_STATICS
from hwtts.vocoder.filtering import FILTER_SIZE, STEPS_PER_FRAME

# Waves over log F0 tell pitches apart more finely than the one number can.
_N_WAVES = 8
_LARGEST_STEP = 0.3


class Refiner(nn.Module):
    """It starts at zero, where the vocoder is plain WORLD."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, config: NetworkConfig) -> None:
        super().__init__()
        self.config = config
        shape = config.stacks["all"]
        self.projection = nn.Linear(N_STATICS + 1 + 2 * _N_WAVES, shape.width)
        self.stack = Stack(shape.width, shape.blocks, config.block, dilated=shape.dilated)
        self.output = nn.Linear(shape.width, STEPS_PER_FRAME * FILTER_SIZE)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)
        self.register_buffer("mean", torch.zeros(N_STATICS))
        self.register_buffer("deviation", torch.ones(N_STATICS))

    def set_statistics(self, mean: Tensor, deviations: Tensor) -> None:
        self.mean.copy_(mean)
        self.deviation.copy_(deviations[0])

    def int8_layers(self) -> list[nn.Module]:
        return [self.stack, self.output]

    def forward(self, statics: Tensor, is_voiced: Tensor, mask: Tensor | None = None) -> Tensor:
        """From (batch, n_frames, 86) and (batch, n_frames, 1) to what is added to each frame's two steps."""
        waves = statics[..., MGC_SIZE : MGC_SIZE + 1] * torch.arange(2, 2 * _N_WAVES + 1, 2).to(statics)
        inputs = torch.cat([(statics - self.mean) / self.deviation, is_voiced, waves.cos(), waves.sin()], -1)
        change = self.output(self.stack(self.projection(inputs), mask)).float()
        steps = self.deviation[:MGC_SIZE].clamp(max=_LARGEST_STEP)
        return change * torch.cat([steps] * (self.output.out_features // MGC_SIZE))
