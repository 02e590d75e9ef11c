"""A place in a scene's tree."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._attributes import Array, Attribute, of_class, optional, text
from ._rotations import matrix_of, mirrors, quaternion_of
from .camera import Camera
from .light import Light
from .mesh import Mesh


def shaped(name: str, value: Any, shape: tuple[int, ...]) -> Array:
    values = np.asarray(value, np.float64)
    if values.shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, not {values.shape}")
    return values


class Node:
    """It has a `matrix`, which it keeps as given, or a `translation`, a `rotation` (x, y, z, w) and a `scale`."""

    name = text()
    camera = Attribute(optional(of_class("camera", Camera)))  # type: ignore[type-abstract]
    light = Attribute(optional(of_class("light", Light)))  # type: ignore[type-abstract]
    mesh = Attribute(optional(of_class("mesh", Mesh)))

    def __init__(
        self,
        name: str | None = None,
        camera: Camera | None = None,
        children: list[Node] | None = None,
        skin: Any = None,
        matrix: Any = None,
        mesh: Mesh | None = None,
        rotation: Any = None,
        scale: Any = None,
        translation: Any = None,
        weights: Any = None,
        light: Light | None = None,
    ) -> None:
        self._place(np.eye(4))
        if matrix is not None:
            self.matrix = matrix
        else:
            for part, value in (("rotation", rotation), ("scale", scale), ("translation", translation)):
                if value is not None:
                    setattr(self, part, value)
        self.name = name
        self.camera = camera
        self.children = [] if children is None else children
        self.skin = skin
        self.mesh = mesh
        self.weights = weights
        self.light = light

    def _place(self, matrix: Array) -> None:
        self._matrix = matrix
        # Once they are asked for: its parts, which may be changed in place, and what they were when the matrix was made.
        self._parts: dict[str, Array] = {}
        self._composed: dict[str, bytes] = {}

    def _decomposed(self) -> dict[str, Array]:
        if not self._parts:
            linear = self._matrix[:3, :3]
            scale = np.linalg.norm(linear, axis=0) * (-1 if mirrors(self._matrix) else 1, 1, 1)
            rotation = quaternion_of(linear / np.where(scale == 0, 1, scale))
            self._parts = {"translation": self._matrix[:3, 3].copy(), "rotation": rotation, "scale": scale}
            self._composed = {name: part.tobytes() for name, part in self._parts.items()}
        return self._parts

    def _pose(self) -> Array:
        """Its matrix, with no copy."""
        if (parts := self._parts) and (now := {name: part.tobytes() for name, part in parts.items()}) != self._composed:
            matrix = self._matrix.copy()
            matrix[:3, 3] = parts["translation"]
            if any(now[name] != self._composed[name] for name in ("rotation", "scale")):
                matrix[:3, :3] = matrix_of(parts["rotation"]) * parts["scale"]
            self._matrix, self._composed = matrix, now
        return self._matrix

    @property
    def matrix(self) -> Array:
        """A copy. It leads to its parent's space."""
        return self._pose().copy()

    @matrix.setter
    def matrix(self, value: Any) -> None:
        matrix = shaped("matrix", value, (4, 4)).copy()
        if not all(abs(got - want) <= 1e-5 for got, want in zip(matrix[3].tolist(), (0, 0, 0, 1), strict=True)):
            raise ValueError(f"the last row of matrix must be 0, 0, 0, 1, not {matrix[3]}")
        matrix[3] = 0, 0, 0, 1
        self._place(matrix)

    @property
    def translation(self) -> Array:
        return self._decomposed()["translation"]

    @translation.setter
    def translation(self, value: Any) -> None:
        self._decomposed()["translation"] = shaped("translation", value, (3,)).copy()

    @property
    def rotation(self) -> Array:
        return self._decomposed()["rotation"]

    @rotation.setter
    def rotation(self, value: Any) -> None:
        quaternion = shaped("rotation", value, (4,)).copy()
        if not abs(np.linalg.norm(quaternion) - 1) <= 1e-3:
            raise ValueError(f"rotation must be a quaternion of length 1, not {quaternion}")
        self._decomposed()["rotation"] = quaternion

    @property
    def scale(self) -> Array:
        return self._decomposed()["scale"]

    @scale.setter
    def scale(self, value: Any) -> None:
        self._decomposed()["scale"] = shaped("scale", value, (3,)).copy()
