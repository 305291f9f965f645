"""A network's weights as a voice stores them, once for speaking and for training on. Most are 8-bit codes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from torch import nn

from hwtts.errors import HwttsError
from hwtts.synthesis.voices.file import VoiceFile, damaged

CODES, SCALE = ".codes", ".scale"
# With 7-bit codes, two products always fit 16 bits, so they cannot saturate on a CPU without VNNI.
_LARGEST_CODE = 63

Stored = dict[str, NDArray[Any]]


def rounded_names(network: nn.Module) -> list[str]:
    """The weights of the linear layers in the parts that the network says may be rounded."""
    parts = network.int8_layers() if hasattr(network, "int8_layers") else []  # type: ignore[operator]
    layers = {layer for part in parts for layer in part.modules() if isinstance(layer, nn.Linear)}
    return [f"{name}.weight" for name, layer in network.named_modules() if layer in layers]


def to_stored(network: nn.Module) -> Stored:
    """A rounded weight is (inputs, outputs) codes, and a scale for each output."""
    stored = {name: value.cpu().numpy().copy() for name, value in network.state_dict().items()}
    for name in rounded_names(network):
        weight = stored.pop(name).T
        scale = np.maximum(np.abs(weight).max(axis=0) / _LARGEST_CODE, np.float32(1e-12))
        stored[name + CODES], stored[name + SCALE] = np.rint(weight / scale).astype(np.int8), scale
    return stored


def load_stored(network: nn.Module, stored: Stored) -> None:
    def value(name: str) -> torch.Tensor:
        if name in stored:
            return torch.tensor(stored[name], dtype=torch.float32)
        codes = stored[name + CODES]
        scale = stored[name + SCALE].reshape(codes.shape[-1])  # Any other shape could broadcast to any size.
        return torch.tensor((codes * scale).T, dtype=torch.float32)

    network.load_state_dict({name: value(name) for name in network.state_dict()})
    network.eval()


def weights_bytes(stored: Stored) -> bytes:
    """An ONNX model with nothing but weights, which completes a graph that lacks them."""
    model = onnx.ModelProto()
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(array, name) for name, array in stored.items()
    )
    return model.SerializeToString()


@contextmanager
def loading_weights(voice: VoiceFile) -> Iterator[None]:
    try:
        yield
    except HwttsError:
        raise
    except Exception:  # Protobuf, numpy and torch each fail in many ways on a stranger's weights.
        raise damaged(voice.path) from None


def read_stored(voice: VoiceFile, group: str) -> Stored:
    if voice.format_version == 1:
        return voice.arrays(group)
    tensors = onnx.load_from_string(voice.checked(f"{group}.weights")).graph.initializer
    return {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in tensors}
