"""Arrays of vertices, with one material."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ._attributes import Array, Attribute, Bounded, Cached, colors, of_class, optional
from .constants import GLTF
from .material import Material, MetallicRoughnessMaterial


def _floats(_: object, value: Any) -> Array:
    return np.ascontiguousarray(value, np.float32)


def _per_position(name: str, columns: int, *, may_have_more: bool = False) -> Attribute[Array | None]:
    def convert(primitive: "Primitive", value: Any) -> Array:
        values = _floats(primitive, value)
        values = values[:, :columns] if may_have_more and values.ndim == 2 else values
        if values.shape != (len(primitive.positions), columns):
            raise ValueError(f"{name} must have the shape {(len(primitive.positions), columns)}, not {values.shape}")
        return values

    return Attribute(optional(convert))


def _poses(_: object, value: Any) -> Array:
    poses = _floats(_, value)
    if poses.ndim not in (2, 3) or poses.shape[-2:] != (4, 4):
        raise ValueError(f"poses must have the shape (N, 4, 4), not {poses.shape}")
    return poses.reshape(-1, 4, 4)


def _mode(_: object, value: Any) -> int:
    if not GLTF.POINTS <= (mode := int(value)) <= GLTF.TRIANGLE_FAN:
        raise ValueError(f"mode must be one of GLTF's, from POINTS to TRIANGLE_FAN, not {mode}")
    return mode


_material: Callable[[Any, Any], Material] = of_class("material", Material)


class Primitive(Cached, Bounded):
    """Points, lines or triangles, once for each of its `poses`. What is set shows in the next frame."""

    positions = Attribute(_floats)
    normals = _per_position("normals", 3)
    tangents = _per_position("tangents", 4)
    texcoord_0 = _per_position("texcoord_0", 2, may_have_more=True)
    texcoord_1 = _per_position("texcoord_1", 2)
    color_0 = Attribute(optional(lambda primitive, value: colors(value, len(primitive.positions))))
    indices = Attribute(optional(lambda _, value: np.array(value, np.int64)))
    mode = Attribute(_mode)
    poses = Attribute(optional(_poses))

    def __init__(
        self,
        positions: Any,
        normals: Any = None,
        tangents: Any = None,
        texcoord_0: Any = None,
        texcoord_1: Any = None,
        color_0: Any = None,
        joints_0: Any = None,
        weights_0: Any = None,
        indices: Any = None,
        material: Material | None = None,
        mode: int | None = None,
        targets: Any = None,
        poses: Any = None,
    ) -> None:
        self.positions = positions
        self.normals = normals
        self.tangents = tangents
        self.texcoord_0 = texcoord_0
        self.texcoord_1 = texcoord_1
        self.color_0 = color_0
        self.joints_0 = joints_0
        self.weights_0 = weights_0
        self.indices = indices
        self.material = material
        self.mode = GLTF.TRIANGLES if mode is None else mode
        self.targets = targets
        self.poses = poses

    @property
    def material(self) -> Material:
        return self._material

    @material.setter
    def material(self, value: Material | None) -> None:
        self._material = MetallicRoughnessMaterial() if value is None else _material(self, value)

    @property
    def bounds(self) -> Array:
        """Its poses move them, and do not turn them."""

        def corners(points: Array) -> Array:
            return np.array([points.min(axis=0), points.max(axis=0)])

        return self._cached(
            "bounds", lambda: corners(self.positions) + (0 if self.poses is None else corners(self.poses[:, :3, 3]))
        )

    @property
    def is_transparent(self) -> bool:
        return self.material.is_transparent or (self.color_0 is not None and bool((self.color_0[:, 3] != 1).any()))
