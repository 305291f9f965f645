"""The networks that see only phones: highway stacks that time them, and that place the pauses."""

import math

from torch import Tensor, nn

from hwtts.frontend.phones import STATES_PER_PHONE
from hwtts.models.config import NetworkConfig
from hwtts.models.highway import Stack, drop

_TYPICAL_STATE_S = 0.03


class PhoneNetwork(nn.Module):
    """(batch, n_phones, n_features) to (batch, n_phones, n_outputs)."""

    def __init__(self, config: NetworkConfig, n_features: int, n_outputs: int) -> None:
        super().__init__()
        self.config = config
        shape = config.stacks["all"]
        self.phone_projection = nn.Linear(n_features, shape.width)
        self.entry = nn.Identity() if config.block.gated else nn.Tanh()
        depth = shape.blocks - (not config.block.gated)
        self.stack = Stack(shape.width, depth, config.block, dilated=shape.dilated)
        self.output = nn.Linear(shape.width, n_outputs)

    def int8_layers(self) -> list[nn.Module]:
        return [self.phone_projection, self.stack]

    def forward(self, phone_features: Tensor, mask: Tensor | None = None) -> Tensor:
        if self.training and self.config.input_dropout:
            phone_features = drop(phone_features, self.config.input_dropout)
        return self.output(self.stack(self.entry(self.phone_projection(phone_features)), mask)).float()


class DurationNetwork(PhoneNetwork):
    """Gives the log seconds of each phone's three states."""

    def __init__(self, config: NetworkConfig, n_features: int) -> None:
        super().__init__(config, n_features, STATES_PER_PHONE)
        nn.init.constant_(self.output.bias, math.log(_TYPICAL_STATE_S))


class PhrasingNetwork(PhoneNetwork):
    """At each word's last phone, gives the log odds of a pause. It sees the frontend's own pauses."""

    def __init__(self, config: NetworkConfig, n_features: int) -> None:
        super().__init__(config, n_features, 1)
