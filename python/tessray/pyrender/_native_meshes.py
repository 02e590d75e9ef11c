"""Primitives as native meshes. Each is built once, until one of its arrays is set."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._arguments import LARGEST
from ._attributes import Array
from .constants import GLTF
from .primitive import Primitive

Indices = NDArray[np.uint32]


def is_of_triangles(primitive: Primitive) -> bool:
    return primitive.mode >= GLTF.TRIANGLES


def drawn(primitive: Primitive, is_reversed: bool, point_size: float) -> _native.Object:
    """With `is_reversed`, the fronts of its triangles are their backs."""
    if primitive.mode == GLTF.POINTS:
        return primitive._cached(("points", point_size), lambda: _points(primitive, point_size))
    if not is_of_triangles(primitive):
        return primitive._cached("lines", lambda: _mesh(primitive, ends=_elements(primitive)))
    order = slice(None, None, -1 if is_reversed else 1)
    return primitive._cached(
        ("faces", is_reversed), lambda: _mesh(primitive, faces=_elements(primitive)[:, order].copy())
    )


def wires(primitive: Primitive, clip_from_own: Array | None) -> _native.Object:
    """The edges of its triangles. With a matrix, only of those that run counter-clockwise in its picture."""

    def edges_of(faces: Indices) -> _native.Object:
        return _mesh(primitive, ends=np.ascontiguousarray(faces[:, [0, 1, 1, 2, 2, 0]]))

    faces = primitive._cached("elements", lambda: _elements(primitive))
    if clip_from_own is None:
        return primitive._cached("wires", lambda: edges_of(faces))
    rows = clip_from_own[[0, 1, 3]]
    a, b, c = (primitive.positions @ rows[:, :3].T + rows[:, 3])[faces.T]
    return edges_of(faces[(np.cross(a, b) * c).sum(axis=1) > 0])


def _order(primitive: Primitive) -> Array:
    positions = primitive.positions
    if positions.ndim != 2 or positions.shape[1] != 3:
        raise ValueError(f"positions must have the shape (N, 3), not {positions.shape}")
    for name in ("normals", "texcoord_0", "color_0"):
        if (values := getattr(primitive, name)) is not None and len(values) != len(positions):
            raise ValueError(f"{name} must have a row for each of the {len(positions)} positions, not {len(values)}")
    order = np.arange(len(positions)) if primitive.indices is None else primitive.indices.ravel()
    if order.size and not 0 <= order.min() <= order.max() < len(positions):
        raise ValueError(f"indices must be from 0 to {len(positions) - 1}")
    return order


def _elements(primitive: Primitive) -> Indices:
    """The corners of each line or triangle, but for those that OpenGL would drop as not finite."""
    order = _order(primitive).astype(np.uint32)
    if primitive.mode in (GLTF.LINES, GLTF.TRIANGLES):
        corners = 2 if primitive.mode == GLTF.LINES else 3
        elements = order[: len(order) - len(order) % corners].reshape(-1, corners)
    elif primitive.mode == GLTF.LINE_LOOP:
        elements = np.column_stack([order, np.roll(order, -1)])
    elif primitive.mode == GLTF.LINE_STRIP:
        elements = np.column_stack([order[:-1], order[1:]])
    elif primitive.mode == GLTF.TRIANGLE_FAN:
        elements = np.column_stack([order[:1].repeat(len(order[2:])), order[1:-1], order[2:]])
    else:
        elements = np.column_stack([order[:-2], order[1:-1], order[2:]])
        elements[1::2] = elements[1::2, [1, 0, 2]]
    is_sound = np.abs(primitive.positions) < LARGEST
    return elements if is_sound.all() else elements[is_sound[elements].all(axis=(1, 2))]


def _sound(values: Array, kind: type[np.generic] = np.float64) -> Array:
    result = np.array(values, kind, order="C")
    result[~(np.abs(values) < LARGEST)] = 0
    return result


def _attributes(primitive: Primitive, rows: Array | slice) -> dict[str, Array]:
    attributes = {}
    if primitive.normals is not None:
        normals = attributes["normals"] = _sound(primitive.normals[rows])
        normals[~normals.any(axis=1), 2] = 1
    if primitive.texcoord_0 is not None:
        attributes["uv"] = _sound(primitive.texcoord_0[rows], np.float32)
    if primitive.color_0 is not None:
        attributes["colors"] = _sound(primitive.color_0[rows], np.float32).clip(0, 1)
    return attributes


def _mesh(primitive: Primitive, **elements: Indices) -> _native.Object:
    arrays: dict[str, Any] = elements | _attributes(primitive, slice(None))
    return _native.Mesh(_sound(primitive.positions), crease=0, width=1, **arrays).as_object()


def _points(primitive: Primitive, size: float) -> _native.Object:
    order = _order(primitive)
    rows = slice(None) if primitive.indices is None else order
    arrays: dict[str, Any] = _attributes(primitive, rows)
    return _native.Mesh(primitive.positions[rows].astype(np.float64), width=size, **arrays).as_object()
