"""Drawing a scene into arrays."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np

from .. import _native
from .._arguments import LARGEST
from .._arguments import size as checked_size
from . import _native_looks as looks
from . import _native_meshes as meshes
from ._attributes import Array, Attribute, real
from ._rotations import mirrors
from ._view import View
from .constants import RenderFlags as Flags
from .material import Material
from .node import Node
from .primitive import Primitive
from .scene import Scene

_BLACK = (0.0, 0.0, 0.0, 1.0)
_SHADOWS = (Flags.SHADOWS_DIRECTIONAL, Flags.SHADOWS_SPOT, Flags.SHADOWS_POINT)


class OffscreenRenderer:
    """It holds no context, so it works in any thread or forked process."""

    viewport_width = Attribute(lambda _, value: int(value))
    viewport_height = Attribute(lambda _, value: int(value))
    point_size = Attribute(real)

    def __init__(self, viewport_width: int, viewport_height: int, point_size: float = 1.0) -> None:
        self.viewport_width = viewport_width
        self.viewport_height = viewport_height
        self.point_size = point_size

    def render(self, scene: Scene, flags: int = Flags.NONE, seg_node_map: Mapping[Node, Any] | None = None) -> Any:
        """The picture and the depth, or with `DEPTH_ONLY` just the depth."""
        if flags & (Flags.VERTEX_NORMALS | Flags.FACE_NORMALS):
            raise NotImplementedError("VERTEX_NORMALS and FACE_NORMALS: ask tessray.Scene.render for the pass normals")
        size = checked_size((self.viewport_width, self.viewport_height))
        poses = scene._poses()
        viewer = scene.main_camera_node
        if viewer is None or viewer.camera is None:
            raise ValueError("the scene has no camera")
        view = View(viewer.camera, poses[viewer], size)

        placer = _Placer(view, flags, min(max(self.point_size, 0.5), 256))
        for node, pose in poses.items():
            if node in scene.mesh_nodes and (not flags & Flags.SEG or node in (seg_node_map or ())):
                placer.add(node, pose, looks.label(seg_node_map[node]) if flags & Flags.SEG and seg_node_map else None)
        shots = [(view.native, size)]
        *picture, depth = placer.scene.render(shots, _lighting(scene, poses, flags), _options(scene, view, flags))[0]
        return (*picture, view.as_read_back(depth)) if picture else view.as_read_back(depth)

    def delete(self) -> None:
        """There is nothing to free: what was built for a mesh goes with that."""

    @property
    def _renderer(self) -> NoReturn:
        raise NotImplementedError(
            "there are no shaders to swap: ask tessray.Scene.render for the passes normals, triangles and barycentrics"
        )


class _Placer:
    """Fills the native scene of one frame."""

    def __init__(self, view: View, flags: int, point_size: float) -> None:
        self.scene = _native.Scene()
        self._view = view
        self._flags = flags
        self._point_size = point_size
        self._materials: dict[Material, _native.Material] = {}

    def add(self, node: Node, pose: Array, label: _native.Material | None) -> None:
        for primitive in node.mesh.primitives if node.mesh is not None and node.mesh.is_visible else ():
            material = label or self._material(primitive.material)
            for placed in [np.ascontiguousarray(pose)] if primitive.poses is None else pose @ primitive.poses:
                self.scene.add(self._object(primitive, placed), placed, material, 1)

    def _material(self, material: Material) -> _native.Material:
        if material not in self._materials:
            is_culled = not self._flags & Flags.SKIP_CULL_FACES
            self._materials[material] = (
                _UNSEEN if self._flags & Flags.DEPTH_ONLY else looks.material(material, is_culled)
            )
        return self._materials[material]

    def _object(self, primitive: Primitive, pose: Array) -> _native.Object:
        flags = self._flags
        if not flags & (Flags.DEPTH_ONLY | Flags.SEG) and meshes.is_of_triangles(primitive):
            material = primitive.material
            if flags & Flags.ALL_WIREFRAME or material.wireframe != bool(flags & Flags.FLIP_WIREFRAME):
                is_whole = material.doubleSided or flags & Flags.SKIP_CULL_FACES
                return meshes.wires(primitive, None if is_whole else self._view.clip_from_world @ pose)
        # OpenGL finds the front by the winding in the picture.
        return meshes.drawn(primitive, mirrors(pose) != self._view.is_mirrored, self._point_size)


_UNSEEN = looks.label(0)


def _lighting(scene: Scene, poses: dict[Node, Array], flags: int) -> _native.Lighting:
    nodes = () if flags & (Flags.DEPTH_ONLY | Flags.SEG | Flags.FLAT) else scene.light_nodes
    lights = (
        [looks.light(node.light, pose) for node, pose in poses.items() if node in nodes and node.light] if nodes else []
    )
    return _native.Lighting(is_physical=True, lights=lights, ambient=looks.clamped(scene.ambient_light, LARGEST / 2))


def _options(scene: Scene, view: View, flags: int) -> _native.Options:
    if flags & Flags.DEPTH_ONLY:
        return _native.Options(["depth"], samples=1, shadows=False)
    passes = ["rgba" if flags & Flags.RGBA else "rgb", "depth"]
    if flags & Flags.SEG:
        return _native.Options(passes, samples=1).forward("plain", view.eye, _BLACK, (False, False, False))
    shadows = [bool(flags & flag) for flag in _SHADOWS]
    return _native.Options(passes).forward(
        "flat" if flags & Flags.FLAT else "lit", view.eye, scene.bg_color.tolist(), shadows
    )
