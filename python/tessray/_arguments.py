"""Arguments into the values that the native module takes. Each fault is raised with the argument's name."""

import math
import operator
import os
from collections.abc import Collection
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._types import Size

LARGEST = 1e15
SMALLEST = 1e-15
MOST_ROWS = 2**28

T = TypeVar("T")
Triple = tuple[float, float, float]


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def of_class(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise wrong_type(name, f"a tessray.{kind.__name__}", value)
    return value


def number(name: str, value: Any, least: float = -LARGEST, most: float = LARGEST) -> float:
    try:
        if isinstance(value, (str, bytes, complex, np.complexfloating)) or len(getattr(value, "shape", ())) > 0:
            raise TypeError
        result = float(value)
    except TypeError:
        raise wrong_type(name, "a number", value) from None
    except OverflowError:
        result = math.nan
    if not least <= result <= most:
        raise ValueError(f"{name} must be from {least:g} to {most:g}, not {result:g}")
    return result


def amount(name: str, value: object) -> float:
    """0 or more."""
    result = number(name, value, 0)
    return result if result >= SMALLEST else 0.0


def length(name: str, value: object) -> float:
    return number(name, value, SMALLEST)


def whole(name: str, value: Any, least: int, most: int) -> int:
    try:
        result = operator.index(value)
    except TypeError:
        raise wrong_type(name, "a whole number", value) from None
    if not least <= result <= most:
        raise ValueError(f"{name} must be from {least:,} to {most:,}" + f", not {result:,}" * (abs(result) < 1e30))
    return result


def flag(name: str, value: object) -> bool:
    if not isinstance(value, (int, np.bool_, np.integer)):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def choice(name: str, value: object, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    wanted = "one of " + ", ".join(map(repr, choices))
    raise (
        ValueError(f"{name} must be {wanted}, not {value!r}")
        if isinstance(value, str)
        else wrong_type(name, wanted, value)
    )


def size(value: Any) -> Size:
    try:
        width, height = value
    except TypeError:
        raise wrong_type("size", "(width, height)", value) from None
    except ValueError:
        raise ValueError("size must be (width, height)") from None
    result = whole("each side of size", width, 1, 65_536), whole("each side of size", height, 1, 65_536)
    if result[0] * result[1] > 2**28:
        raise ValueError(f"size must have at most 2**28 pixels, not {width} by {height}")
    return result


def path(name: str, value: object) -> str:
    if not isinstance(value, (str, os.PathLike)):
        raise wrong_type(name, "a str or a path", value)
    result = os.fsdecode(value)
    if "\0" in result:
        raise ValueError(f"{name} holds a null character")
    return result


def existing(name: str, value: object) -> str:
    result = path(name, value)
    os.stat(result)
    return result


def array(name: str, value: Any, *shapes: tuple[int | None, ...]) -> NDArray[Any]:
    """Of real numbers, and not yet copied. In a shape, None stands for any length. With no shapes, any will do."""
    try:
        result = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is no array: {error}") from None
    except (TypeError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be read as an array: {error}") from None
    if result.dtype.kind not in "fiub":
        raise TypeError(
            f"{name} must hold real numbers, not {result.dtype.name if result.ndim else type(value).__name__}"
        )
    if not shapes or result.shape in shapes:
        return result
    for shape in shapes:
        if len(shape) == result.ndim and all(
            want in (None, got) for want, got in zip(shape, result.shape, strict=True)
        ):
            if result.ndim > 1 and len(result) > MOST_ROWS:
                raise ValueError(f"{name} must have at most 2**28 rows")
            return result
        # An empty list has no columns to count.
        if result.shape == (0,) and shape[:1] in ((None,), (0,)) and len(shape) > 1 and None not in shape[1:]:
            return result.reshape(0, *(side or 0 for side in shape[1:]))
    raise ValueError(
        f"{name} must have the shape {' or '.join(str(it).replace('None', 'N') for it in shapes)}, not {result.shape}"
    )


def copied(values: NDArray[Any], kind: type[np.generic]) -> NDArray[Any]:
    """Contiguous, aligned, and in this machine's byte order."""
    return np.array(values, kind, order="C")


def frozen(values: NDArray[Any]) -> NDArray[Any]:
    """A view that cannot be written to."""
    view = values.view()
    view.flags.writeable = False
    return view


def within(name: str, values: NDArray[Any], least: float, most: float, hint: str = "") -> NDArray[Any]:
    if values.size and not (least <= values.min() and values.max() <= most):
        stray = values[~((least <= values) & (values <= most))][0]
        raise ValueError(f"{name} must be from {least:g} to {most:g}, not {stray:g}{hint}")
    return values


def coordinates(name: str, value: object, *shapes: tuple[int | None, ...]) -> NDArray[np.float64]:
    return within(name, copied(array(name, value, *shapes), np.float64), -LARGEST, LARGEST)


def point(name: str, value: object) -> Triple:
    x, y, z = coordinates(name, value, (3,)).tolist()
    return x, y, z


def direction(name: str, value: object) -> Triple:
    result = point(name, value)
    if not any(result):
        raise ValueError(f"{name} cannot be zero")
    return result


def pose(value: object) -> NDArray[np.float64]:
    """The native module checks its numbers."""
    return np.eye(4) if value is None else copied(array("pose", value, (4, 4)), np.float64)


def levels(name: str, values: NDArray[Any]) -> NDArray[np.float32]:
    """From 0 to 1."""
    if values.dtype == np.uint8:
        return np.asarray(np.divide(values, 255, dtype=np.float32, order="C"))
    return copied(within(name, values, 0, 1, "; only a uint8 array runs to 255"), np.float32)


def color(name: str, value: object) -> Triple:
    red, green, blue = np.broadcast_to(_exact_levels(name, array(name, value, (), (3,))), 3).tolist()
    return red, green, blue


def color_with_opacity(name: str, value: object) -> tuple[float, float, float, float]:
    given = array(name, value, (), (3,), (4,))
    red, green, blue, *rest = np.broadcast_to(_exact_levels(name, given), given.shape or 3).tolist()
    return red, green, blue, rest[0] if rest else 1.0


def _exact_levels(name: str, values: NDArray[Any]) -> NDArray[Any]:
    levels(name, values)
    return np.asarray(values / (255.0 if values.dtype == np.uint8 else 1.0))


def colors(name: str, value: object, count: int, *, may_be_one: bool = False) -> NDArray[np.float32]:
    """Red, green, blue and opacity for each of `count` things."""
    given = levels(name, array(name, value, (count, 3), (count, 4), *([(), (3,), (4,)] if may_be_one else [])))
    result = np.ones((count, 4), np.float32)
    result[:, : given.shape[-1] if given.ndim else 3] = given
    return result
