"""Attributes that convert and check what they are set to."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Array = NDArray[Any]


class Attribute(Generic[T]):
    """`convert` gets the owner and the value. The result is kept under the same name with an underscore."""

    def __init__(self, convert: Callable[[Any, Any], T]) -> None:
        self._convert = convert

    def __set_name__(self, _: type, name: str) -> None:
        self._name = f"_{name}"

    def __get__(self, owner: object, _: type | None = None) -> T:
        value: T = self if owner is None else getattr(owner, self._name)  # type: ignore[assignment]
        return value

    def __set__(self, owner: object, value: Any) -> None:
        setattr(owner, self._name, self._convert(owner, value))
        if isinstance(owner, Cached):
            owner._built = {}


class Cached:
    """It keeps what has been made of its attributes until one of them is set. A copy starts with none of that."""

    _built: dict[object, Any]

    def _cached(self, key: object, build: Callable[[], T]) -> T:
        built = self._built
        if key not in built:
            built[key] = build()
        result: T = built[key]
        return result

    def delete(self) -> None:
        """Frees what was built for drawing it."""
        self._built = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_built": {}}


def optional(convert: Callable[[Any, Any], T]) -> Callable[[Any, Any], T | None]:
    return lambda owner, value: None if value is None else convert(owner, value)


def text() -> Attribute[str | None]:
    return Attribute(optional(lambda _, value: str(value)))


def real(_: object, value: Any) -> float:
    return float(value)


def bounded(rule: str, holds: Callable[[Any, float], bool]) -> Callable[[Any, Any], float]:
    def convert(owner: object, value: Any) -> float:
        if not holds(owner, number := float(value)):
            raise ValueError(f"{rule}, not {number}")
        return number

    return convert


def positive(name: str) -> Callable[[Any, Any], float]:
    return bounded(f"{name} must be above 0", lambda _, value: value > 0)


def share(name: str) -> Callable[[Any, Any], float]:
    return bounded(f"{name} must be from 0 to 1", lambda _, value: 0 <= value <= 1)


def of_class(name: str, kind: type[T]) -> Callable[[Any, Any], T]:
    def convert(_: object, value: object) -> T:
        if not isinstance(value, kind):
            raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
        return value

    return convert


def _with_columns(values: Array, count: int) -> NDArray[np.float32]:
    """Integers run to 255. Columns that are missing are 1."""
    result = np.ones((*values.shape[:-1], count), np.float32)
    result[..., : values.shape[-1]] = values[..., :count] / 255 if values.dtype.kind in "iu" else values[..., :count]
    return result


def color(count: int, default: float | None) -> Attribute[NDArray[np.float32]]:
    """One number stands for all its parts."""

    def convert(_: object, value: Any) -> NDArray[np.float32]:
        values = np.asarray(default if value is None else value)
        if values.dtype.kind not in "fiub" or values.squeeze().ndim > 1:
            raise ValueError(f"a color must be one number or a row of them, not {value!r}")
        return _with_columns(values.ravel() if values.ndim else values.repeat(count), count)

    return Attribute(convert)


def colors(value: Any, rows: int) -> NDArray[np.float32]:
    """Red, green, blue and alpha in each row. One colour stands for all."""
    values = np.asarray(value)
    if values.ndim not in (1, 2):
        raise ValueError(f"colors must be one row, or one for each position, not of the shape {values.shape}")
    return _with_columns(np.broadcast_to(values, (rows, len(values))) if values.ndim == 1 else values, 4)


class Bounded:
    """What follows from a box."""

    @property
    def bounds(self) -> Array:
        """The least and the greatest corner."""
        raise NotImplementedError

    @property
    def centroid(self) -> Array:
        return np.asarray(self.bounds.mean(axis=0))

    @property
    def extents(self) -> Array:
        return np.asarray(self.bounds[1] - self.bounds[0])

    @property
    def scale(self) -> float:
        """The length of the diagonal."""
        return float(np.linalg.norm(self.extents))
