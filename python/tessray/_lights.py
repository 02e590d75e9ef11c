"""Lights, and the light from all round."""

import os

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as given
from . import _native
from ._materials import KeptTexture, picture_shape
from ._types import Color, Path
from ._value import Value


class Light(Value):
    """`PointLight`, `SpotLight` or `SunLight`; or one of a file, which keeps its own meaning.

    Colours are linear. Under pbr an intensity is that of `KHR_lights_punctual`: lamps fade as 1/d², and a sun of π
    makes white show 1. Under phong it is miniRT's ratio, and nothing fades.
    """

    _inner: _native.Light

    def __init__(self) -> None:
        raise TypeError("a Light is a PointLight, a SpotLight or a SunLight")

    @staticmethod
    def _of_file(native: _native.Light, file: str, number: int) -> "Light":
        light = object.__new__(Light)
        light._set(_inner=native, file=file, number=number)
        return light


class PointLight(Light):
    """With a `radius` it is a ball, which casts soft shadows."""

    position: given.Triple
    intensity: float
    color: given.Triple
    radius: float

    def __init__(self, position: ArrayLike, intensity: float = 1.0, *, color: Color = 1.0, radius: float = 0.0) -> None:
        self._set(
            position=given.point("position", position),
            intensity=given.amount("intensity", intensity),
            color=given.color("color", color),
            radius=given.amount("radius", radius),
        )
        self._set(_inner=_native.Light.point(self.position, self.intensity, self.color, self.radius))


class SpotLight(Light):
    """It is whole up to `inner` degrees from its direction, and gone at `outer`."""

    position: given.Triple
    direction: given.Triple
    intensity: float
    color: given.Triple
    inner: float
    outer: float

    def __init__(
        self,
        position: ArrayLike,
        direction: ArrayLike,
        intensity: float = 1.0,
        *,
        color: Color = 1.0,
        inner: float = 0.0,
        outer: float = 45.0,
    ) -> None:
        outer = given.number("outer", outer, 0, 180)
        self._set(
            position=given.point("position", position),
            direction=given.direction("direction", direction),
            intensity=given.amount("intensity", intensity),
            color=given.color("color", color),
            inner=given.number("inner, which lies within outer,", inner, 0, outer),
            outer=outer,
        )
        self._set(
            _inner=_native.Light.spot(self.position, self.direction, self.intensity, self.color, self.inner, outer)
        )


class SunLight(Light):
    """`direction` is the way that its light travels."""

    direction: given.Triple
    intensity: float
    color: given.Triple

    def __init__(self, direction: ArrayLike, intensity: float = 1.0, *, color: Color = 1.0) -> None:
        self._set(
            direction=given.direction("direction", direction),
            intensity=given.amount("intensity", intensity),
            color=given.color("color", color),
        )
        self._set(_inner=_native.Light.sun(self.direction, self.intensity, self.color))


def color_bytes(color: given.Triple) -> tuple[int, int, int]:
    red, green, blue = (round(level * 255) for level in color)
    return red, green, blue


class Environment(Value):
    """The light from all round: `"studio"`, a colour, an HDR or EXR file, or a linear (H, W, 3) panorama.

    `rotation` turns it counter-clockwise about y, in degrees.
    """

    source: KeptTexture | given.Triple
    strength: float
    rotation: float
    _inner: _native.Environment

    def __init__(self, source: Path | ArrayLike, strength: float = 1.0, *, rotation: float = 0.0) -> None:
        strength = given.number("strength", strength, 0, 1e12)
        rotation = given.number("rotation", rotation)
        kept: object
        if isinstance(source, str) and source == "studio":
            kept, native = source, _native.Environment.studio()
        elif isinstance(source, (str, os.PathLike)):
            kept = file = given.existing("source", source)
            native = _native.Environment.open(file)
        elif (values := given.array("source", source, (), (3,), (None, None, 3))).ndim == 3:
            picture_shape("source", values)
            pixels = given.levels("source", values) if values.dtype == np.uint8 else given.copied(values, np.float32)
            kept, native = given.frozen(pixels), _native.Environment.picture(pixels)
        else:
            kept = color = given.color("source", values)
            native = _native.Environment.even(color_bytes(color))
        self._set(source=kept, strength=strength, rotation=rotation, _inner=native.adjusted(strength, rotation))

    @staticmethod
    def _of_file(native: _native.Environment, file: str) -> "Environment":
        environment = object.__new__(Environment)
        environment._set(source=file, strength=1.0, rotation=0.0, _inner=native)
        return environment
