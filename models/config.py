"""The shape of a network, as plain values that a voice file can store. Needs no torch."""

from dataclasses import dataclass
from typing import Annotated, Literal

from hwtts.records import Range

MAX_DEPTH, MAX_WIDTH = 64, 2048

StreamName = Literal["mgc", "f0", "bap", "all"]
Depth = Annotated[int, Range(0, MAX_DEPTH)]
Share = Annotated[float, Range(0, 1)]


@dataclass(frozen=True)
class StackConfig:
    """One stream's stack. Its first `phone_blocks` run once a phone, the other `blocks` once a frame."""

    width: Annotated[int, Range(2, MAX_WIDTH)]
    blocks: Depth
    phone_blocks: Depth = 0
    dilated: bool = False  # Each block's convolution reaches twice as far as the one before.


@dataclass(frozen=True)
class BlockConfig:
    """The defaults are the paper's highway block. Without gates, a block is one plain layer."""

    gated: bool = True
    gate_bias: float = -1.5
    activation: Literal["tanh", "relu"] = "tanh"
    kernel: Annotated[int, Range(1, 31)] = 1  # Above 1, a depthwise convolution over time comes first.
    layer_norm: bool = False
    dropout: Share = 0.0

    def __post_init__(self) -> None:
        if self.kernel % 2 == 0:  # It would have no middle.
            raise ValueError


@dataclass(frozen=True)
class NetworkConfig:
    # "mgc", "f0" and "bap" for a multi-stream network, or "all" for a single stream.
    stacks: dict[StreamName, StackConfig]
    block: BlockConfig = BlockConfig()
    recurrent: bool = False  # A bidirectional LSTM ends each stack.
    glorot: bool = False
    input_dropout: Share = 0.0

    def __post_init__(self) -> None:
        if list(self.stacks) not in (["mgc", "f0", "bap"], ["all"]):
            raise ValueError
