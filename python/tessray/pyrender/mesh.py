"""Primitives that are placed together."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

import numpy as np

from .._trimesh import is_trimesh
from ._attributes import Array, Bounded, text
from .constants import GLTF
from .material import Material, MetallicRoughnessMaterial
from .primitive import Primitive


class Mesh(Bounded):
    name = text()

    def __init__(
        self, primitives: list[Primitive], name: str | None = None, weights: Any = None, is_visible: bool = True
    ) -> None:
        self.primitives = primitives
        self.name = name
        self.weights = weights
        self.is_visible = is_visible

    @property
    def bounds(self) -> Array:
        boxes = np.array([primitive.bounds for primitive in self.primitives], float).reshape(-1, 2, 3)
        return np.array([boxes[:, 0].min(axis=0, initial=np.inf), boxes[:, 1].max(axis=0, initial=-np.inf)])

    @property
    def is_transparent(self) -> bool:
        return any(primitive.is_transparent for primitive in self.primitives)

    @staticmethod
    def from_points(
        points: Any, colors: Any = None, normals: Any = None, is_visible: bool = True, poses: Any = None
    ) -> Mesh:
        return Mesh([Primitive(points, normals, color_0=colors, mode=GLTF.POINTS, poses=poses)], is_visible=is_visible)

    @staticmethod
    def from_trimesh(
        mesh: Any,
        material: Material | None = None,
        is_visible: bool = True,
        poses: Any = None,
        wireframe: bool = False,
        smooth: bool = True,
    ) -> Mesh:
        """Of one `trimesh.Trimesh` or several. Each gets a copy of `material`, in place of its own colours."""
        parts = list(mesh) if isinstance(mesh, (list, tuple, set, np.ndarray)) else [mesh]
        primitives = [_primitive(part, deepcopy(material), smooth) for part in parts]
        for primitive in primitives:
            primitive.material.wireframe = wireframe
            primitive.poses = poses
        return Mesh(primitives, is_visible=is_visible)


def _primitive(mesh: Any, material: Material | None, smooth: bool) -> Primitive:
    """Unless it is smooth, each face gets vertices of its own."""
    if not is_trimesh(mesh):
        raise TypeError(f"mesh must be a trimesh.Trimesh or a list of them, not {type(mesh).__name__}")
    faces = np.asarray(mesh.faces)

    def of_vertices(values: Any) -> Array:
        return np.array(values) if smooth else np.asarray(values)[faces.ravel()]

    visual = mesh.visual
    kind = visual.kind if visual.defined else None
    colors = None
    if material is None and kind == "vertex":
        colors = of_vertices(visual.vertex_colors)
    elif material is None and kind == "face":
        if smooth:
            raise ValueError("face colors need smooth=False")
        colors = np.repeat(visual.face_colors, 3, axis=0)
    if material is None and kind == "texture":
        material = _converted(visual.material)
    grey = 0.3 if colors is None else 1.0
    return Primitive(
        of_vertices(mesh.vertices),
        np.array(mesh.vertex_normals) if smooth else np.repeat(mesh.face_normals, 3, axis=0),
        texcoord_0=of_vertices(visual.uv) if kind == "texture" and visual.uv is not None else None,
        color_0=colors,
        indices=faces if smooth else None,
        material=material
        or MetallicRoughnessMaterial(
            alphaMode="BLEND", baseColorFactor=[grey] * 3, metallicFactor=0.2, roughnessFactor=0.8
        ),
    )


_SHARED_WITH_TRIMESH = (
    "baseColorFactor",
    "baseColorTexture",
    "metallicFactor",
    "roughnessFactor",
    "metallicRoughnessTexture",
    "normalTexture",
    "occlusionTexture",
    "emissiveTexture",
    "emissiveFactor",
    "doubleSided",
    "alphaCutoff",
)


def _converted(material: Any) -> Material | None:
    """Of one of trimesh's: glTF's, or an MTL file's."""
    if isinstance(material, Material):
        return material
    if hasattr(material, "baseColorFactor"):
        return MetallicRoughnessMaterial(
            alphaMode="BLEND", **{name: getattr(material, name) for name in _SHARED_WITH_TRIMESH}
        )
    if not hasattr(material, "diffuse"):
        return None
    shininess = float(np.ravel(material.kwargs.get("Ns", 1.0))[0])
    return MetallicRoughnessMaterial(
        alphaMode="BLEND",
        baseColorFactor=material.diffuse,
        baseColorTexture=material.image,
        roughnessFactor=(2 / (shininess + 2)) ** 0.25,
    )
