"""The multi-stream highway network: one linear projection, then a stack for each stream."""

from collections.abc import Container
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from hwtts.models.config import NetworkConfig, StackConfig
from hwtts.models.highway import RecurrentLayer, Stack, drop
from hwtts.models.mlpg import Mlpg
from hwtts.vocoder.features import BAP_SIZE, MGC_SIZE, N_STATICS

# The statics lie side by side in this order. The stream with F0 also decides voicing.
STATIC_SIZES = {"mgc": MGC_SIZE, "f0": 1, "bap": BAP_SIZE}
_DECIDE_VOICING = ("f0", "all")
_MLPG_REACH_S = 0.2


def split_statics(statics: Tensor) -> tuple[Tensor, ...]:
    """From (..., 86) to MGC, log F0 and BAP."""
    return statics.split(list(STATIC_SIZES.values()), dim=-1)


class AcousticInputs(NamedTuple):
    """The 382 inputs of a frame are its phone's features followed by its own."""

    phone_features: Tensor  # (batch, n_phones, 365)
    frame_features: Tensor  # (batch, n_frames, 17)
    frame_phones: Tensor  # (batch, n_frames) each frame's phone, counted through the whole batch
    phone_mask: Tensor | None = None  # (batch, n_phones, 1), zero on padding
    frame_mask: Tensor | None = None  # (batch, n_frames, 1)


class Prediction(NamedTuple):
    means: tuple[Tensor, ...]  # Normalised statics, deltas and delta-deltas: (batch, n_frames, 86) each
    voicing: Tensor  # (batch, n_frames, 1), voiced above 0.5


class Stream(nn.Module):
    def __init__(self, shape: StackConfig, config: NetworkConfig, n_outputs: int) -> None:
        super().__init__()
        block = config.block
        self.phone_stack = Stack(shape.width, shape.phone_blocks, block, dilated=shape.dilated)
        # In a feed-forward network the projection, with its activation, is the first of the layers.
        self.entry = nn.Identity() if block.gated else nn.Tanh()
        self.frame_stack = Stack(shape.width, shape.blocks - (not block.gated), block, dilated=shape.dilated)
        self.recurrent = RecurrentLayer(shape.width) if config.recurrent else nn.Identity()
        self.output = nn.Linear(shape.width, n_outputs)

    def forward(self, of_phones: Tensor, of_frames: Tensor, inputs: AcousticInputs) -> Tensor:
        of_phones = self.phone_stack(of_phones, inputs.phone_mask)
        x = (
            nn.functional.embedding(inputs.frame_phones, of_phones.reshape(-1, self.output.in_features))
            + of_frames
        )
        return self.output(self.recurrent(self.frame_stack(self.entry(x), inputs.frame_mask)))


class AcousticNetwork(nn.Module):
    mean: Tensor
    deviations: Tensor

    def __init__(
        self, config: NetworkConfig, n_phone_features: int, n_frame_features: int, frame_period_s: float
    ) -> None:
        super().__init__()
        self.config = config
        self.widths = [shape.width for shape in config.stacks.values()]
        self.sizes = [STATIC_SIZES.get(name, N_STATICS) for name in config.stacks]
        # One linear map of all 382 inputs, in two parts so that the larger runs once a phone.
        self.phone_projection = nn.Linear(n_phone_features, sum(self.widths))
        self.frame_projection = nn.Linear(n_frame_features, sum(self.widths), bias=False)
        self.streams = nn.ModuleDict({
            name: Stream(shape, config, 3 * size + (name in _DECIDE_VOICING))
            for (name, shape), size in zip(config.stacks.items(), self.sizes, strict=True)
        })  # fmt: skip
        self.mlpg = Mlpg(N_STATICS, round(_MLPG_REACH_S / frame_period_s))
        self.register_buffer("mean", torch.zeros(N_STATICS))
        self.register_buffer("deviations", torch.ones(3, N_STATICS))
        self._initialise(n_phone_features + n_frame_features)

    def _initialise(self, n_inputs: int) -> None:
        bound = n_inputs**-0.5
        if self.config.glorot:
            bound = (6 / (n_inputs + max(self.widths))) ** 0.5
            for layer in self.streams.modules():
                if isinstance(layer, nn.Linear):
                    nn.init.xavier_uniform_(layer.weight)
        for projection in (self.phone_projection, self.frame_projection):
            nn.init.uniform_(projection.weight, -bound, bound)

    def set_statistics(self, mean: Tensor, deviations: Tensor) -> None:
        """The statics' (86,) mean, and the (3, 86) deviations of statics, deltas and delta-deltas."""
        self.mean.copy_(mean)
        self.deviations.copy_(deviations)
        self.mlpg.set_deviations(deviations)

    def int8_layers(self) -> list[nn.Module]:
        """The parts whose linear layers may be rounded. An output layer would pass that straight on."""
        return [self.phone_projection, *(part for part in self.modules() if isinstance(part, Stack))]

    def load_state_dict(self, *arguments: Any, **options: Any) -> Any:
        """MLPG's filters are not stored: they follow from the deviations."""
        outcome = super().load_state_dict(*arguments, **options)
        self.mlpg.set_deviations(self.deviations)
        return outcome

    def forward(self, inputs: AcousticInputs, skipped: Container[str] = ()) -> Prediction:
        """The `skipped` streams are not run, and give zeros."""
        phone_features = inputs.phone_features
        if self.training and self.config.input_dropout:
            phone_features = drop(phone_features, self.config.input_dropout)
        of_phones = self.phone_projection(phone_features).split(self.widths, dim=-1)
        frame_weights = self.frame_projection.weight.split(self.widths)
        parts = []
        for index, (name, stream) in enumerate(self.streams.items()):
            sizes = [self.sizes[index]] * 3 + [1] * (name in _DECIDE_VOICING)
            if name in skipped:
                outputs = of_phones[index].new_zeros(*inputs.frame_phones.shape, sum(sizes))
            else:
                of_frames = nn.functional.linear(inputs.frame_features, frame_weights[index])
                outputs = stream(of_phones[index], of_frames, inputs)
            parts.append(outputs.split(sizes, dim=-1))
        means = tuple(torch.cat([part[order] for part in parts], dim=-1).float() for order in range(3))
        return Prediction(means, next(part[3] for part in parts if len(part) > 3).float())

    def generate(self, inputs: AcousticInputs) -> tuple[Tensor, Tensor]:
        """The (batch, n_frames, 86) statics after MLPG, in their own units, and the voicing."""
        prediction = self(inputs)
        return self.mlpg(*prediction.means) * self.deviations[0] + self.mean, prediction.voicing
