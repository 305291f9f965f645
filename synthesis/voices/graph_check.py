"""Refusing an ONNX graph that does more than our export would write, before ONNX Runtime sees it.

The base install has no protobuf library, so this walks the wire format, with the field numbers of onnx.proto.
Fields are allowed by name: nested graphs, functions and weights in other files are not among them.
"""

from collections.abc import Iterator

OPERATORS = frozenset(
    b"""Add Cast Clip Concat Constant ConstantOfShape Conv Cos Div DynamicQuantizeLinear Exp Expand Flatten
    Gather Gemm Identity LayerNormalization LSTM MatMul MatMulInteger Mul Pad Range Relu Reshape Shape Sigmoid
    Sin Slice Split Squeeze Sub Tanh Transpose Unsqueeze""".split()
)
MAX_NODES = 10_000
_MAX_FIELDS = 50 * MAX_NODES
# Strings lie outside the limit on memory, so a graph has no tensor of them, and no long one to copy.
_STRING_TYPE, _LONGEST_STRING = 8, 15

# For each message, its allowed fields by number, and the message inside each where that needs a look too.
_MESSAGES: dict[str, dict[int, str | None]] = {
    # The version, producer, documentation, operator sets and metadata.
    "model": {7: "graph", **dict.fromkeys((1, 2, 3, 4, 5, 6, 8, 14))},
    # The name, inputs, outputs and types.
    "graph": {1: "node", 5: "tensor", **dict.fromkeys((2, 10, 11, 12, 13))},
    # The inputs, outputs and name.
    "node": {4: "operator", 7: "domain", 5: "attribute", **dict.fromkeys((1, 2, 3, 6))},
    # The name, type, and plain numbers.
    "attribute": {5: "tensor", 4: "string", 9: "string", **dict.fromkeys((1, 2, 3, 7, 8, 13, 20))},
    # The shape, name and the values themselves.
    "tensor": {14: "location", 2: "type", **dict.fromkeys((1, 4, 5, 7, 8, 9, 12))},
}


def check_graph(graph: bytes) -> None:
    """Raises ValueError or LookupError."""
    pending, n_nodes, n_fields = [("model", memoryview(graph))], 0, 0
    while pending:
        message, data = pending.pop()
        for number, value in _fields(data):
            inner = _MESSAGES[message][number]
            n_nodes += inner == "node"
            n_fields += 1
            if n_nodes > MAX_NODES or n_fields > _MAX_FIELDS:
                raise ValueError
            if inner in _MESSAGES and isinstance(value, memoryview):
                pending.append((inner, value))
            elif inner and not _is_harmless(inner, value):
                raise ValueError


def _is_harmless(field: str, value: int | memoryview) -> bool:
    match field, value:
        case "location", int(location):
            return location == 0
        case "type", int(code):
            return code < 32 and code != _STRING_TYPE  # Protobuf would wrap a huge number round.
        case "operator", memoryview() as name:
            return bytes(name) in OPERATORS
        case "domain", memoryview() as name:
            return not name
        case "string", memoryview() as text:
            return len(text) <= _LONGEST_STRING
    return False


def _fields(data: memoryview) -> Iterator[tuple[int, int | memoryview]]:
    at = 0
    while at < len(data):
        tag, at = _varint(data, at)
        number, wire_type = divmod(tag, 8)
        if wire_type == 0:
            value, at = _varint(data, at)
            yield number, value
        else:
            size, at = _varint(data, at) if wire_type == 2 else ({1: 8, 5: 4}[wire_type], at)
            if at + size > len(data):
                raise ValueError
            yield number, data[at : at + size]
            at += size


def _varint(data: memoryview, at: int) -> tuple[int, int]:
    value = 0
    for shift in range(0, 70, 7):
        byte = data[at]
        at += 1
        value |= (byte & 127) << shift
        if byte < 128:
            return value, at
    raise ValueError
