"""Lights, which shine along their node's -z."""

import math
from abc import ABC, abstractmethod
from typing import Any

from ._attributes import Attribute, bounded, color, optional, positive, real, text
from .camera import Camera, OrthographicCamera, PerspectiveCamera
from .constants import SHADOW_TEX_SZ
from .texture import Texture


class Light(ABC):
    """Its shadows are exact. So its shadow texture and camera serve only scripts that ask for them."""

    name = text()
    color = color(3, None)
    intensity = Attribute(real)

    def __init__(self, color: Any = None, intensity: float | None = None, name: str | None = None) -> None:
        self.name = name
        self.color = 1.0 if color is None else color
        self.intensity = 1.0 if intensity is None else intensity
        self.shadow_texture: Texture | None = None

    def _generate_shadow_texture(self, size: int | None = None) -> None:
        self._get_shadow_camera(1.0)
        self.shadow_texture = Texture(source_channels="D", width=size or SHADOW_TEX_SZ, height=size or SHADOW_TEX_SZ)

    @abstractmethod
    def _get_shadow_camera(self, scene_scale: float) -> Camera: ...


class DirectionalLight(Light):
    def _get_shadow_camera(self, scene_scale: float) -> Camera:
        return OrthographicCamera(scene_scale, scene_scale, scene_scale / 100, scene_scale * 10)


class PointLight(Light):
    """It fades as 1/d². `range` does nothing."""

    range = Attribute(optional(positive("range")))

    def __init__(
        self, color: Any = None, intensity: float | None = None, range: float | None = None, name: str | None = None
    ) -> None:
        super().__init__(color, intensity, name)
        self.range = range

    def _get_shadow_camera(self, scene_scale: float) -> Camera:
        raise NotImplementedError("no one camera sees all that a point light does")


class SpotLight(Light):
    """A point light within a cone, whose angles are in radians from its axis."""

    range = Attribute(optional(positive("range")))
    outerConeAngle = Attribute(
        bounded("outerConeAngle must be from 0 to pi/2", lambda _, angle: 0 <= angle <= math.pi / 2 + 1e-9)
    )
    innerConeAngle = Attribute(
        bounded(
            "innerConeAngle must be from 0 to outerConeAngle", lambda spot, angle: 0 <= angle <= spot.outerConeAngle
        )
    )

    def __init__(
        self,
        color: Any = None,
        intensity: float | None = None,
        range: float | None = None,
        innerConeAngle: float = 0.0,
        outerConeAngle: float = math.pi / 4,
        name: str | None = None,
    ) -> None:
        super().__init__(color, intensity, name)
        self.range = range
        self.outerConeAngle = outerConeAngle
        self.innerConeAngle = innerConeAngle

    def _get_shadow_camera(self, scene_scale: float) -> Camera:
        yfov = min(2 * self.outerConeAngle + math.pi / 16, math.pi)
        return PerspectiveCamera(yfov, scene_scale / 100, scene_scale * 10, aspectRatio=1.0)
