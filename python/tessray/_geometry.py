"""What a scene is made of: meshes, points, lines and shapes."""

from __future__ import annotations

from typing import Any, Protocol
from weakref import WeakSet

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as given
from . import _native
from ._errors import LoadError, warn
from ._materials import Material
from ._trimesh import attributes_and_material, is_trimesh
from ._types import Path
from ._value import Value

# In degrees. A mesh from elsewhere may be a machine part as well as a scan.
_USUAL_CREASE = 40.0


class Geometry:
    """What `Scene.add` places. One may be in many instances and scenes, and is stored once."""

    _object: _native.Object
    _material: Material | None = None

    def __init__(self) -> None:
        raise TypeError("a Geometry is a Mesh, Points, Lines or a shape such as a Sphere")

    def _is_physical(self) -> bool:
        """Whether its own materials are glTF's."""
        return False


class Holder(Protocol):
    """A scene, as the meshes in it know it."""

    def _follow(self, mesh: Mesh) -> None: ...


def _normals(value: ArrayLike | None, count: int) -> NDArray[np.float64] | None:
    if value is None:
        return None
    normals = given.coordinates("normals", value, (count, 3))
    # Where no face has a vertex, programs give it a normal of zero.
    normals[~normals.any(axis=1), 2] = 1
    return normals


class Mesh(Geometry):
    """Triangles: `faces` (M, 3) are indices into `vertices` (N, 3), counter-clockwise from the front.

    `normals`, `uv` and `colors` have a row for each vertex, and `face_colors` for each face. Colours multiply the
    material's. Without `normals`, faces that share a vertex are smoothed together, or only up to `crease` degrees.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uv: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        face_colors: ArrayLike | None = None,
        crease: float | None = None,
    ) -> None:
        positions = given.coordinates("vertices", vertices, (None, 3))
        count = len(positions)
        corners = given.array("faces", faces, (None, 3))
        if corners.size and corners.dtype.kind not in "iu":
            raise TypeError(f"faces must hold integers, not {corners.dtype.name}")
        indices = given.copied(given.within(f"faces, with {count} vertices,", corners, 0, count - 1), np.uint32)
        if colors is not None and face_colors is not None:
            raise ValueError("give colors or face_colors, and not both")
        native = _native.Mesh(
            positions,
            faces=indices,
            normals=_normals(normals, count),
            uv=None if uv is None else given.coordinates("uv", uv, (count, 2)).astype(np.float32),
            colors=None if colors is None else given.colors("colors", colors, count),
            face_colors=None if face_colors is None else given.colors("face_colors", face_colors, len(indices)),
            crease=None if crease is None else given.number("crease", crease, 0, 180),
        )
        self._start(native, positions)

    def _start(self, native: _native.Mesh, vertices: NDArray[np.float64] | None = None) -> None:
        self._inner = native
        self._vertices = vertices
        self._faces: NDArray[np.int64] | None = None
        self._holders: WeakSet[Holder] = WeakSet()
        self._object = native.as_object()

    @staticmethod
    def _of(native: _native.Mesh) -> Mesh:
        mesh = object.__new__(Mesh)
        mesh._start(native)
        return mesh

    @staticmethod
    def from_trimesh(mesh: Any) -> Mesh:
        """With its colours, or its uv and material. Edges are smoothed up to 40 degrees."""
        if not is_trimesh(mesh):
            raise given.wrong_type("mesh", "a trimesh.Trimesh", mesh)
        attributes, material = attributes_and_material(mesh)
        result = Mesh(mesh.vertices, mesh.faces, crease=_USUAL_CREASE, **attributes)
        result._material = material
        return result

    @staticmethod
    def load(path: Path) -> Mesh:
        """The faces of any model that the command opens, with their materials, in the file's coordinates."""
        return loaded_mesh(path)

    @property
    def vertices(self) -> NDArray[np.float64]:
        """Read-only: `update` changes them."""
        if self._vertices is None:
            self._vertices = self._inner.positions()
        return given.frozen(self._vertices)

    @property
    def faces(self) -> NDArray[np.int64]:
        """Read-only."""
        if self._faces is None:
            self._faces = self._inner.faces()
        return given.frozen(self._faces)

    def update(self, vertices: ArrayLike, normals: ArrayLike | None = None) -> None:
        """Moves its vertices, far sooner than a new mesh is built. Every instance follows."""
        count = len(self.vertices)
        positions = given.coordinates("vertices", vertices, (count, 3))
        directions = _normals(normals, count)
        if self._inner.is_empty():
            self._vertices = positions
            return
        native = self._inner.deformed(positions, directions)
        self._inner, self._object, self._vertices = native, native.as_object(), positions
        for holder in list(self._holders):
            holder._follow(self)

    def _is_physical(self) -> bool:
        return self._inner.is_physical()

    def __getstate__(self) -> tuple[_native.Mesh, NDArray[np.float64] | None, Material | None]:
        return self._inner, self._vertices, self._material

    def __setstate__(self, state: tuple[_native.Mesh, NDArray[np.float64] | None, Material | None]) -> None:
        self._start(*state[:2])
        self._material = state[2]

    def __repr__(self) -> str:
        return f"<Mesh of {len(self.vertices):,} vertices and {len(self.faces):,} faces>"


def names_a_scene(file: str) -> bool:
    return file.lower().endswith((".rt", ".in"))


def loaded_mesh(path: object) -> Mesh:
    file = given.existing("path", path)
    _, things, warnings = _native.load(file)
    if names_a_scene(file) or len(things) != 1 or not isinstance(things[0], tuple):
        raise LoadError(f"{file}: it is a scene, and not a model (open it with Scene.load)")
    warn(warnings, 2)
    return Mesh._of(things[0][0])


class Points(Geometry):
    """Unlit squares of `size` pixels at `positions` (N, 3). `colors` is one colour, or one for each.

    A point that is not finite is left out. Only the camera sees points: they cast no shadow, and `cast` passes through.
    """

    def __init__(self, positions: ArrayLike, *, colors: ArrayLike | None = None, size: float = 3.0) -> None:
        points = given.copied(given.array("positions", positions, (None, 3)), np.float64)
        self._object = _native.Mesh(
            points,
            colors=None if colors is None else given.colors("colors", colors, len(points), may_be_one=True),
            width=given.number("size", size, 0.5, 256),
        ).as_object()


class Lines(Geometry):
    """Unlit `segments` (N, 2, 3) that are `width` pixels wide. They are seen and coloured as points are."""

    def __init__(self, segments: ArrayLike, *, colors: ArrayLike | None = None, width: float = 1.0) -> None:
        ends = given.coordinates("segments", segments, (None, 2, 3))
        self._object = _native.Mesh(
            ends,
            ends=np.arange(2 * len(ends), dtype=np.uint32),
            face_colors=None if colors is None else given.colors("colors", colors, len(ends), may_be_one=True),
            width=given.number("width", width, 0.5, 256),
        ).as_object()


class Shape(Geometry):
    """One from a line of a scene's file, with the place and the material that it has there."""

    def __init__(self, native: _native.Object) -> None:
        self._object = native


class Sphere(Geometry, Value):
    """Round the origin."""

    radius: float

    def __init__(self, radius: float) -> None:
        radius = given.length("radius", radius)
        self._set(radius=radius, _object=_native.Object.sphere(radius))


class Box(Geometry, Value):
    """Round the origin, with these lengths along x, y and z."""

    extents: given.Triple

    def __init__(self, extents: ArrayLike) -> None:
        x, y, z = (given.length("each of extents", side) for side in given.point("extents", extents))
        self._set(extents=(x, y, z), _object=_native.Object.cuboid((x, y, z)))


class Cylinder(Geometry, Value):
    """Round the origin, with its axis along z."""

    radius: float
    height: float

    def __init__(self, radius: float, height: float) -> None:
        self._set(radius=given.length("radius", radius), height=given.length("height", height))
        self._set(_object=_native.Object.cylinder(self.radius, self.height))


class Cone(Geometry, Value):
    """From its base at z = -height/2 to its apex at z = height/2."""

    radius: float
    height: float

    def __init__(self, radius: float, height: float) -> None:
        self._set(radius=given.length("radius", radius), height=given.length("height", height))
        self._set(_object=_native.Object.cone(self.radius, self.height))


class Plane(Geometry, Value):
    """All of z = 0."""

    def __init__(self) -> None:
        self._set(_object=_native.Object.plane())
