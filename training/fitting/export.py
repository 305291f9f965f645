"""Torch networks to a voice file's graphs: int8 for the CPU and float32 for CUDA, on the same weights."""

import io
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
import torch
from onnx import NodeProto, TensorProto
from onnx.helper import make_node
from torch import Tensor, nn

from hwtts.models.acoustic import AcousticInputs, AcousticNetwork
from hwtts.models.duration import PhoneNetwork
from hwtts.models.refiner import Refiner
from hwtts.training.fitting.weights import CODES, SCALE, Stored, to_stored, weights_bytes
from hwtts.vocoder.features import N_STATICS

_OPSET = 17
_PREFIX = "network."


class _AcousticGraph(nn.Module):
    outputs = ("statics", "voicing")

    def __init__(self, network: AcousticNetwork) -> None:
        super().__init__()
        self.network = network
        self.inputs = {
            "phone_features": torch.zeros(5, network.phone_projection.in_features),
            "frame_features": torch.zeros(20, network.frame_projection.in_features),
            "frame_phones": torch.zeros(20, dtype=torch.int64),
        }

    def forward(
        self, phone_features: Tensor, frame_features: Tensor, phones: Tensor
    ) -> tuple[Tensor, Tensor]:
        inputs = AcousticInputs(phone_features[None, None], frame_features[None, None], phones[None, None])
        statics, voicing = self.network.generate(inputs)
        return statics.flatten(0, 2), voicing.flatten()


class _DurationGraph(nn.Module):
    outputs = ("state_seconds",)

    def __init__(self, network: PhoneNetwork) -> None:
        super().__init__()
        self.network = network
        self.inputs = {"phone_features": torch.zeros(5, network.phone_projection.in_features)}

    def forward(self, phone_features: Tensor) -> Tensor:
        return self.network(phone_features[None, None]).exp().flatten(0, 2)


class _PhrasingGraph(_DurationGraph):
    outputs = ("log_odds",)

    def forward(self, phone_features: Tensor) -> Tensor:
        return self.network(phone_features[None, None]).flatten()


class _RefinerGraph(nn.Module):
    outputs = ("change",)

    def __init__(self, network: Refiner) -> None:
        super().__init__()
        self.network = network
        self.inputs = {"statics": torch.zeros(20, N_STATICS), "is_voiced": torch.zeros(20)}

    def forward(self, statics: Tensor, is_voiced: Tensor) -> Tensor:
        return self.network(statics[None, None], is_voiced[None, None, :, None]).flatten(0, 2)


_GRAPHS: dict[str, Any] = {
    "acoustic": _AcousticGraph,
    "duration": _DurationGraph,
    "refiner": _RefinerGraph,
    "phrasing": _PhrasingGraph,
}


def exported(name: str, network: nn.Module) -> dict[str, bytes]:
    """The members of a voice file that hold this network."""
    stored, traced = to_stored(network), _traced(_GRAPHS[name](network))
    members = {f"{name}.weights": weights_bytes(stored)}
    for device in ("cpu", "cuda"):
        model = _with_codes(traced, stored, in_integers=device == "cpu")
        # Folding constants would turn the codes of CUDA's graph back into floats.
        model = _simplified(model) if device == "cpu" else model
        members[f"{name}.{device}.onnx"] = _without_weights(model, stored)
    return members


def _traced(graph: Any) -> bytes:
    lengths = {name: {0: "phones" if name == "phone_features" else "frames"} for name in graph.inputs}
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The tracing exporter takes a fraction of a second, and needs no package beyond onnx.
        torch.onnx.export(
            graph.eval(),
            tuple(graph.inputs.values()),
            buffer,
            input_names=list(graph.inputs),
            output_names=list(graph.outputs),
            dynamic_axes=lengths,
            opset_version=_OPSET,
            do_constant_folding=False,  # So that the weights keep their names...
            keep_initializers_as_inputs=True,  # ...and equal ones stay apart.
            dynamo=False,
        )
    return buffer.getvalue()


def _with_codes(traced: bytes, stored: Stored, *, in_integers: bool) -> onnx.ModelProto:
    """A linear layer is traced as a product with its transposed weight. This puts the codes in its place."""
    model = onnx.load_from_string(traced)
    graph, transposed = model.graph, {}
    nodes: list[NodeProto] = []
    for node in graph.node:
        node.input[:] = [name.removeprefix(_PREFIX) for name in node.input]
        if node.op_type == "Transpose" and node.input[0] + CODES in stored:
            transposed[node.output[0]] = node.input[0]
        elif node.op_type == "MatMul" and node.input[1] in transposed:
            product = _integer_product if in_integers else _float_product
            nodes += product(node.input[0], transposed[node.input[1]], node.output[0])
        else:
            nodes.append(node)
    inputs = [each for each in graph.input if not each.name.startswith(_PREFIX)]
    for tensor in graph.initializer:
        tensor.name = tensor.name.removeprefix(_PREFIX)
    others = [
        each for each in graph.initializer if each.name not in stored and each.name + CODES not in stored
    ]
    weights = [onnx.numpy_helper.from_array(array, name) for name, array in stored.items()]
    graph.CopyFrom(onnx.helper.make_graph(nodes, "", inputs, graph.output, others + weights))
    graph.name = "hwtts"
    return model


def _integer_product(x: str, weight: str, y: str) -> Iterator[NodeProto]:
    codes, scale, zero, sums, floats, factor = (f"{y}.{step}" for step in range(6))
    yield make_node("DynamicQuantizeLinear", [x], [codes, scale, zero])
    yield make_node("MatMulInteger", [codes, weight + CODES, zero], [sums])
    yield make_node("Cast", [sums], [floats], to=TensorProto.FLOAT)
    yield make_node("Mul", [scale, weight + SCALE], [factor])
    yield make_node("Mul", [floats, factor], [y])


def _float_product(x: str, weight: str, y: str) -> Iterator[NodeProto]:
    floats, sums = (f"{y}.{step}" for step in range(2))
    yield make_node("Cast", [weight + CODES], [floats], to=TensorProto.FLOAT)
    yield make_node("MatMul", [x, floats], [sums])
    yield make_node("Mul", [sums, weight + SCALE], [y])


def _simplified(model: onnx.ModelProto) -> onnx.ModelProto:
    """Folds constants now and not at every start. The basic level uses standard operators only."""
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, "graph.onnx"))
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
        simplified = onnx.load(options.optimized_model_filepath)
    simplified.ClearField("opset_import")
    simplified.opset_import.append(onnx.helper.make_opsetid("", _OPSET))
    return simplified


def _without_weights(model: onnx.ModelProto, stored: Stored) -> bytes:
    """Short names for the values between the nodes make a graph smaller, and quicker to open."""
    graph = model.graph
    short: dict[str, str] = {}
    constants = [tensor for tensor in graph.initializer if tensor.name not in stored]
    outputs = {output.name for output in graph.output}
    for node in graph.node:
        short |= {
            name: str(len(short) + at) for at, name in enumerate(node.output) if name not in outputs | {""}
        }
        node.input[:], node.output[:] = (
            [short.get(n, n) for n in names] for names in (node.input, node.output)
        )
        node.name = ""
    graph.CopyFrom(onnx.helper.make_graph(graph.node, graph.name, graph.input, graph.output, constants))
    return model.SerializeToString()
