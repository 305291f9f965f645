"""Frozen dataclasses from stored JSON, with every value checked against its annotation."""

from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

T = TypeVar("T")


class Range(NamedTuple):
    """As in `Annotated[float, Range(0, 1)]`. Both ends are allowed."""

    lowest: float
    highest: float


def from_json(kind: type[T], stored: Any) -> T:
    """The inverse of `asdict`. No field takes its default. A misfit raises ValueError or TypeError."""
    return _convert(kind, stored)


def _convert(kind: Any, value: Any) -> Any:
    if type(value) is kind or (kind is float and type(value) is int):
        return value
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        value, (lowest, highest) = _convert(parts[0], value), parts[1]
        _require(lowest <= value <= highest)
    elif origin is Literal:
        _require(value in parts)
    elif origin in (Union, UnionType):  # Only ever one type or None.
        return (
            None if value is None else _convert(next(part for part in parts if part is not NoneType), value)
        )
    elif origin is dict:
        return {_convert(parts[0], key): _convert(parts[1], each) for key, each in dict(value).items()}
    elif origin is tuple and parts[-1] is ...:
        return tuple(_convert(parts[0], each) for each in value)
    elif origin is tuple:
        return tuple(_convert(part, each) for part, each in zip(parts, value, strict=True))
    elif isinstance(kind, type) and is_dataclass(kind):
        _require(set(value) == {field.name for field in fields(kind)})
        return kind(**{field.name: _convert(field.type, value[field.name]) for field in fields(kind)})
    else:
        raise ValueError
    return value


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
