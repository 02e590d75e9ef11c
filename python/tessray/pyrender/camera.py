"""Cameras, which look along their node's -z."""

import math
from abc import ABC, abstractmethod

import numpy as np

from ._attributes import Array, Attribute, bounded, optional, positive, real, text
from .constants import DEFAULT_Z_FAR, DEFAULT_Z_NEAR

_beyond_znear = bounded("zfar must be above znear", lambda camera, far: far > max(camera.znear, 0))


class Camera(ABC):
    """A subclass gives any of OpenGL's projection matrices."""

    name = text()
    znear = Attribute(bounded("znear must be 0 or more", lambda _, near: near >= 0))
    zfar = Attribute(optional(_beyond_znear))

    def __init__(
        self, znear: float = DEFAULT_Z_NEAR, zfar: float | None = DEFAULT_Z_FAR, name: str | None = None
    ) -> None:
        self.name = name
        self.znear = znear
        self.zfar = zfar

    @abstractmethod
    def get_projection_matrix(self, width: float | None = None, height: float | None = None) -> Array:
        """For a viewport of this size."""


def _frustum(camera: Camera, zoom: tuple[float, float], shift: tuple[float, float] = (0, 0)) -> Array:
    near, far = camera.znear, camera.zfar
    reach = 1.0 if far is None else far / (far - near)
    return np.array(
        [[zoom[0], 0, shift[0], 0], [0, zoom[1], shift[1], 0], [0, 0, 1 - 2 * reach, -2 * near * reach], [0, 0, -1, 0]]
    )


class PerspectiveCamera(Camera):
    """`yfov` is in radians. With no `aspectRatio` it takes the viewport's."""

    yfov = Attribute(positive("yfov"))
    aspectRatio = Attribute(optional(positive("aspectRatio")))

    def __init__(
        self,
        yfov: float,
        znear: float = DEFAULT_Z_NEAR,
        zfar: float | None = None,
        aspectRatio: float | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(znear, zfar, name)
        self.yfov = yfov
        self.aspectRatio = aspectRatio

    def get_projection_matrix(self, width: float | None = None, height: float | None = None) -> Array:
        aspect = self.aspectRatio
        if aspect is None:
            if width is None or height is None:
                raise ValueError("a camera with no aspectRatio needs a width and a height")
            aspect = width / height
        zoom = 1 / math.tan(self.yfov / 2)
        return _frustum(self, (zoom / aspect, zoom))


class OrthographicCamera(Camera):
    """`xmag` and `ymag` are half its width and height. In a viewport, the width follows from `ymag`."""

    xmag = Attribute(positive("xmag"))
    ymag = Attribute(positive("ymag"))
    znear = Attribute(positive("znear"))
    zfar = Attribute(_beyond_znear)

    def __init__(
        self,
        xmag: float,
        ymag: float,
        znear: float = DEFAULT_Z_NEAR,
        zfar: float = DEFAULT_Z_FAR,
        name: str | None = None,
    ) -> None:
        super().__init__(znear, zfar, name)
        self.xmag = xmag
        self.ymag = ymag

    def get_projection_matrix(self, width: float | None = None, height: float | None = None) -> Array:
        half_width = self.xmag if width is None or height is None else self.ymag * width / height
        near, far = self.znear, self.zfar or DEFAULT_Z_FAR
        matrix = np.diag([1 / half_width, 1 / self.ymag, -2 / (far - near), 1])
        matrix[2, 3] = -(far + near) / (far - near)
        return matrix


class IntrinsicsCamera(Camera):
    """In pixels, from the top left corner of the picture."""

    fx = Attribute(real)
    fy = Attribute(real)
    cx = Attribute(real)
    cy = Attribute(real)

    def __init__(
        self,
        fx: float,
        fy: float,
        cx: float,
        cy: float,
        znear: float = DEFAULT_Z_NEAR,
        zfar: float | None = DEFAULT_Z_FAR,
        name: str | None = None,
    ) -> None:
        super().__init__(znear, zfar, name)
        self.fx = fx
        self.fy = fy
        self.cx = cx
        self.cy = cy

    def get_projection_matrix(self, width: float | None = None, height: float | None = None) -> Array:
        if width is None or height is None:
            raise TypeError("an IntrinsicsCamera needs a width and a height")
        zoom = 2 * self.fx / width, 2 * self.fy / height
        return _frustum(self, zoom, (1 - 2 * self.cx / width, 2 * self.cy / height - 1))
