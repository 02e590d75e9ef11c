"""Cameras, in OpenCV's and OpenGL's conventions."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as given
from . import _native
from ._errors import warn
from ._types import Convention, Path, Size

# The factors of a pose's columns that take it from either convention to the other.
_OTHER_AXES = np.array([1.0, -1.0, -1.0, 1.0])


def _is_opencv(convention: object) -> bool:
    return given.choice("convention", convention, ("opencv", "opengl")) == "opencv"


def field_of_view(value: object) -> float:
    return given.number("fov", value, 1e-6, 179)


class Camera:
    """A pose, a projection and the size of a picture. It is immutable, and sees the depths from `near` to `far`.

    `"opencv"` has y down, looks along +z, and puts the centre of the top left pixel at (0, 0). `"opengl"` has y up,
    looks along -z, and puts it at (0.5, 0.5). In both, x is right and `cy` is measured from the top.
    """

    __slots__ = ("_inner", "_size")
    _inner: _native.Camera
    _size: Size

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("a Camera comes from Camera.look_at, Camera.from_intrinsics or Camera.orthographic")

    @staticmethod
    def _of(native: _native.Camera, size: Iterable[int]) -> Camera:
        camera = object.__new__(Camera)
        width, height = size
        camera._inner, camera._size = native, (width, height)
        return camera

    @staticmethod
    def _clipped(native: _native.Camera, size: Size, near: object, far: object) -> Camera:
        return Camera._of(native.clipped(given.amount("near", near), given.number("far", far, 0, math.inf)), size)

    @staticmethod
    def look_at(
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike = (0, 1, 0),
        *,
        fov: float = 40.0,
        size: Size = (1280, 720),
        near: float = 0.0,
        far: float = math.inf,
    ) -> Camera:
        """`fov` is horizontal, in degrees."""
        start = given.point("eye", eye)
        x, y, z = ((end - at) / 2 for at, end in zip(start, given.point("target", target), strict=True))
        if not (x or y or z):
            raise ValueError("eye and target are the same point, so there is no way to look")
        native = _native.Camera.looking(start, (x, y, z), given.direction("up", up), field_of_view(fov))
        return Camera._clipped(native, given.size(size), near, far)

    @staticmethod
    def from_intrinsics(
        fx: float,
        fy: float,
        cx: float,
        cy: float,
        *,
        size: Size,
        convention: Convention,
        pose: ArrayLike | None = None,
        near: float = 0.0,
        far: float = math.inf,
    ) -> Camera:
        """From focal lengths and a principal point in pixels. `pose` leads from the camera's space to the world."""
        size = given.size(size)
        half = 0.5 * _is_opencv(convention)
        focal = given.length("fx", fx), given.length("fy", fy)
        centre = given.number("cx", cx) + half, given.number("cy", cy) + half
        return Camera._clipped(_native.Camera.pinhole(focal, centre, size), size, near, far).with_pose(pose, convention)

    @staticmethod
    def orthographic(
        width: float,
        height: float | None = None,
        *,
        size: Size,
        convention: Convention,
        pose: ArrayLike | None = None,
        near: float = 0.0,
        far: float = math.inf,
    ) -> Camera:
        """Parallel rays over so many units of the world. With no `height`, pixels are square."""
        spans = given.length("width", width), None if height is None else given.length("height", height)
        native = _native.Camera.orthographic(*spans)
        return Camera._clipped(native, given.size(size), near, far).with_pose(pose, convention)

    @property
    def size(self) -> Size:
        """Width and height."""
        return self._size

    def intrinsics(self, convention: Convention) -> NDArray[np.float64]:
        """The 3x3 matrix K. An orthographic camera has none."""
        half = 0.5 * _is_opencv(convention)
        _, (fx, fy), (cx, cy), _, is_orthographic = self._inner.numbers(self._size)
        if is_orthographic:
            raise ValueError("an orthographic camera has no intrinsics")
        return np.array([[fx, 0, cx - half], [0, fy, cy - half], [0, 0, 1]])

    def pose(self, convention: Convention) -> NDArray[np.float64]:
        """From the camera's space to the world."""
        pose = np.array(self._inner.numbers(self._size)[0])
        return pose * _OTHER_AXES + 0.0 if _is_opencv(convention) else pose

    def with_pose(self, pose: ArrayLike | None, convention: Convention) -> Camera:
        """The same camera elsewhere. The pose may only turn and move it."""
        matrix = given.pose(pose)
        return Camera._of(self._inner.posed(matrix * _OTHER_AXES if _is_opencv(convention) else matrix), self._size)

    def rays(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The origin and the direction of each pixel's ray, as (H, W, 3), so that t along it is the depth."""
        pose, (fx, fy), (cx, cy), _, is_orthographic = self._inner.numbers(self._size)
        right, up, back, eye = np.array(pose)[:3].T
        x, y = (np.arange(side) + 0.5 for side in self._size)
        aside = ((x - cx) / fx)[:, None] * right + ((cy - y) / fy)[:, None, None] * up
        if is_orthographic:
            return aside + eye, np.broadcast_to(-back, aside.shape).copy()
        return np.broadcast_to(eye, aside.shape).copy(), aside - back

    def __reduce__(self) -> tuple[object, tuple[_native.Camera, Size]]:
        return Camera._of, (self._inner, self._size)

    def __repr__(self) -> str:
        eye = ", ".join(f"{at:g}" for at in self.pose("opengl")[:3, 3])
        return f"<Camera of {self._size[0]}x{self._size[1]} at ({eye})>"


def listed(name: str, cameras: object) -> list[Camera]:
    if not isinstance(cameras, Iterable) or isinstance(cameras, str):
        raise given.wrong_type(name, "a tessray.Camera or a list of them", cameras)
    return [given.of_class(f"each {name.removesuffix('s')}", camera, Camera) for camera in cameras]


def load_cameras(path: Path, *, size: Size | None = None) -> list[Camera]:
    """Those of a NeRF or nerfstudio `transforms.json`. `size` gives a missing size, and rescales a stated one."""
    cameras, warnings = _native.load_cameras(given.existing("path", path), None if size is None else given.size(size))
    warn(warnings)
    return [Camera._of(*camera) for camera in cameras]


def save_cameras(path: Path, cameras: Iterable[Camera], files: Iterable[Path] | None = None) -> None:
    """Writes a `transforms.json`. `files` gives each frame's `file_path`, as it is to stand there."""
    cameras = listed("cameras", cameras)
    if files is not None and (isinstance(files, str) or not isinstance(files, Iterable)):
        raise given.wrong_type("files", "a list of paths", files)
    names = [None] * len(cameras) if files is None else [given.path("each of files", file) for file in files]
    if len(names) != len(cameras):
        raise ValueError(f"files must name one for each of the {len(cameras)} cameras, not {len(names)}")
    frames = [(camera._inner, camera.size, name) for camera, name in zip(cameras, names, strict=True)]
    _native.save_cameras(given.path("path", path), frames)
