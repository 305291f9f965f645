"""Torch networks to a voice file's graphs and weights, and back."""

import io
import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from numpy.typing import NDArray
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from hwtts.models.acoustic import AcousticInputs, AcousticNetwork
from hwtts.models.config import NetworkConfig
from hwtts.models.duration import DurationNetwork
from hwtts.synthesis.voices.file import VoiceFile, damaged

_OPSET = 17
_STATISTICS = ("mean", "deviations")


class _AcousticGraph(nn.Module):
    def __init__(self, network: AcousticNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, phone_features: Tensor, frame_features: Tensor, frame_phones: Tensor
    ) -> tuple[Tensor, Tensor]:
        inputs = AcousticInputs(
            phone_features[None, None], frame_features[None, None], frame_phones[None, None]
        )
        statics, voicing = self.network.generate(inputs)
        return statics.flatten(0, 2), voicing.flatten()


class _DurationGraph(nn.Module):
    def __init__(self, network: DurationNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, phone_features: Tensor) -> Tensor:
        return self.network(phone_features[None, None]).exp().flatten(0, 2)


def graphs(acoustic: AcousticNetwork, duration: DurationNetwork) -> dict[str, bytes]:
    """Each network in float32, and in int8 for the CPU."""
    exported = {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.onnx")
        for name, graph in (("acoustic", _acoustic_graph(acoustic)), ("duration", _duration_graph(duration))):
            exported[name] = _simplified(graph, path)
            exported[f"{name}.int8"] = _simplified(_quantised(graph, path), path)
    return exported


def _quantised(graph: bytes, scratch: Path) -> bytes:
    """With 7-bit weights, two products always fit 16 bits, so they cannot saturate on a CPU without VNNI."""
    model = onnx.load_from_string(graph)
    # An output layer would pass its rounding straight on.
    layers = [
        node.name for node in model.graph.node if "blocks" in node.name or "phone_projection" in node.name
    ]
    logging.disable(logging.WARNING)  # It advises a step that only convolutional models need.
    try:
        quantize_dynamic(
            model, scratch, ["MatMul"], per_channel=True, reduce_range=True, nodes_to_quantize=layers
        )
    finally:
        logging.disable(logging.NOTSET)
    return scratch.read_bytes()


def _simplified(graph: bytes, scratch: Path) -> bytes:
    """Folds constants now and not at every start. The basic level uses standard operators only."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(scratch)
    options.intra_op_num_threads = 1
    onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    model = onnx.load(scratch)
    del model.graph.value_info[:]
    model.ClearField("opset_import")
    model.opset_import.append(onnx.helper.make_opsetid("", _OPSET))
    return model.SerializeToString()


def _acoustic_graph(network: AcousticNetwork) -> bytes:
    inputs = {
        "phone_features": torch.zeros(5, network.phone_projection.in_features),
        "frame_features": torch.zeros(20, network.frame_projection.in_features),
        "frame_phones": torch.zeros(20, dtype=torch.int64),
    }
    return _export(_AcousticGraph(network), inputs, ["statics", "voicing"])


def _duration_graph(network: DurationNetwork) -> bytes:
    inputs = {"phone_features": torch.zeros(5, network.phone_projection.in_features)}
    return _export(_DurationGraph(network), inputs, ["state_seconds"])


def _export(graph: nn.Module, inputs: dict[str, Tensor], outputs: list[str]) -> bytes:
    lengths = {name: {0: "phones" if name == "phone_features" else "frames"} for name in inputs}
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter takes a fraction of a second, and needs no package beyond onnx.
        torch.onnx.export(
            graph.eval(),
            tuple(inputs.values()),
            buffer,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes=lengths,
            opset_version=_OPSET,
            dynamo=False,
        )
    return buffer.getvalue()


def stored_weights(weights: dict[str, Tensor]) -> dict[str, NDArray[Any]]:
    """Half precision is plenty for what was learned, though not for the corpus's statistics."""
    return {
        name: value.numpy().astype(np.float32 if name in _STATISTICS else np.float16)
        for name, value in weights.items()
    }


def load_weights(network: nn.Module, arrays: dict[str, NDArray[Any]]) -> None:
    network.load_state_dict({name: torch.from_numpy(arrays[name]).float() for name in network.state_dict()})
    network.eval()


def load_networks(voice: VoiceFile, *, first_epoch: bool = False) -> tuple[AcousticNetwork, DurationNetwork]:
    description = voice.description
    n_phone_features, n_frame_features = len(description.phone_features), len(description.frame_features)
    try:
        shapes = {
            name: NetworkConfig.from_dict(voice.provenance["recipe"][name])
            for name in ("acoustic", "duration")
        }
        acoustic = AcousticNetwork(
            shapes["acoustic"], n_phone_features, n_frame_features, description.audio.frame_period_s
        )
        duration = DurationNetwork(shapes["duration"], n_phone_features)
        load_weights(acoustic, voice.arrays("acoustic_first_epoch" if first_epoch else "acoustic"))
        load_weights(duration, voice.arrays("duration"))
    except (LookupError, RuntimeError, TypeError, ValueError):
        raise damaged(voice.path) from None
    return acoustic, duration
