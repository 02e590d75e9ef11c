"""The scene: what it holds, and what can be asked of it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as given
from . import _native, _options
from ._camera import Camera, field_of_view, listed
from ._errors import warn
from ._geometry import Geometry, Mesh, Shape, loaded_mesh
from ._instance import Instance, Stock, checked_id, checked_material
from ._lighting import Lit
from ._lights import Environment, Light
from ._materials import Material
from ._results import Frame, Hits
from ._trimesh import is_trimesh
from ._types import Color, Pass, Path, Size, Up

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _geometry(value: object) -> Geometry:
    if isinstance(value, Geometry):
        return value
    if is_trimesh(value):
        return Mesh.from_trimesh(value)
    raise given.wrong_type("geometry", "a Mesh, Points, Lines, a shape, a trimesh.Trimesh or a path", value)


def _framing(size: object, fov: object, up: object) -> tuple[Size, float, bool]:
    return given.size(size), field_of_view(fov), given.choice("up", up, ("y", "z")) == "z"


class Scene(Lit):
    """Instances and lights, to be drawn and changed any number of times. A change costs what it touches.

    It is drawn by pbr if it has an environment or a `MetallicRoughness` material, and else by phong. Threads may draw
    it at once, and a drawing sees it as it was when that began.
    """

    cameras: list[Camera]
    """Those of its file."""

    def __init__(
        self,
        *,
        lights: Iterable[Light] = (),
        ambient: Color = 0.0,
        environment: Environment | None = None,
        background: Color | Literal["environment"] = 0.0,
    ) -> None:
        super().__init__(lights, ambient, environment, background)
        self.cameras = []
        self._added = 0
        self._start(_native.Scene(), [])

    def _start(self, native: _native.Scene, instances: Iterable[Instance]) -> None:
        self._stock = Stock(native)
        self._instances: dict[Instance, None] = {}
        self._keys_by_mesh: dict[Mesh, set[int]] = {}
        for instance in instances:
            self._enter(instance)

    @staticmethod
    def load(path: Path) -> Scene:
        """Any file that the command opens, in its own coordinates. Its objects are numbered from 1."""
        file = given.existing("path", path)
        native, things, warnings = _native.load(file)
        warn(warnings)
        meshes: dict[int, Mesh] = {}

        def instance_of(number: int, thing: _native.Loaded) -> Instance:
            if not isinstance(thing, tuple):
                return Instance(Shape(thing), np.eye(4), None, number)
            mesh, pose, material = thing
            instance = Instance(meshes.setdefault(mesh.identity(), Mesh._of(mesh)), np.array(pose), None, number)
            instance._own = material
            instance._is_own_physical = native.is_physical()
            return instance

        scene = Scene()
        cameras, size = native.cameras()
        scene.cameras = [Camera._of(camera, size) for camera in cameras]
        scene._take_lighting(native, file)
        scene._added = len(things)
        scene._start(native, [instance_of(number, thing) for number, thing in enumerate(things, 1)])
        return scene

    @property
    def instances(self) -> tuple[Instance, ...]:
        """In the order of their adding."""
        return tuple(self._instances)

    @property
    def bounds(self) -> NDArray[np.float64] | None:
        """The least and the greatest corner of a box round what is visible and bounded, if anything is."""
        corners = self._stock.native.bounds()
        return None if corners is None else np.array(corners)

    def add(
        self,
        geometry: Geometry | Path | Any,
        pose: ArrayLike | None = None,
        *,
        material: Material | None = None,
        id: int | None = None,
    ) -> Instance:
        """Places a geometry, a `trimesh.Trimesh` or a model's file. By default the nth that is added has the id n."""
        matrix = given.pose(pose)
        material = checked_material(material)
        number = self._added + 1 if id is None else checked_id(id)
        thing = loaded_mesh(geometry) if isinstance(geometry, (str, os.PathLike)) else _geometry(geometry)
        self._enter(instance := Instance(thing, matrix, material, number))
        self._added += 1
        return instance

    def _enter(self, instance: Instance) -> None:
        instance._enter(self._stock)
        self._instances[instance] = None
        if isinstance(mesh := instance.geometry, Mesh):
            self._keys_by_mesh.setdefault(mesh, set()).add(instance._key)
            mesh._holders.add(self)

    def remove(self, instance: Instance) -> None:
        """The others keep their ids. Hiding it is quicker."""
        if given.of_class("instance", instance, Instance) not in self._instances:
            raise ValueError("instance is not in this scene")
        if isinstance(mesh := instance.geometry, Mesh):
            self._keys_by_mesh[mesh].remove(instance._key)
            if not self._keys_by_mesh[mesh]:
                del self._keys_by_mesh[mesh]
                mesh._holders.discard(self)
        del self._instances[instance]
        instance._leave()

    def _follow(self, mesh: Mesh) -> None:
        self._stock.native.set_mesh(list(self._keys_by_mesh.get(mesh, ())), mesh._inner)

    def orbit(
        self, azimuth: float, elevation: float, *, up: Up = "y", fov: float = 40.0, size: Size = (1280, 720)
    ) -> Camera:
        """A camera that frames its bounds. Azimuth 0 is the front and 90 the right; elevation 90 is the top."""
        framing = _framing(size, fov, up)
        azimuth, elevation = given.number("azimuth", azimuth), given.number("elevation", elevation)
        return Camera._of(self._stock.native.orbit(azimuth, elevation, *framing), framing[0])

    def views(self, count: int, *, up: Up = "y", fov: float = 40.0, size: Size = (1280, 720)) -> list[Camera]:
        """So many orbits that lie evenly all round."""
        framing = _framing(size, fov, up)
        cameras = self._stock.native.views(given.whole("count", count, 1, 100_000), *framing)
        return [Camera._of(camera, framing[0]) for camera in cameras]

    @overload
    def render(
        self, camera: Camera, passes: Pass | Iterable[Pass] = "rgb", **options: Unpack[_options.Options]
    ) -> Frame: ...

    @overload
    def render(
        self, camera: Sequence[Camera], passes: Pass | Iterable[Pass] = "rgb", **options: Unpack[_options.Options]
    ) -> list[Frame]: ...

    def render(
        self,
        camera: Camera | Sequence[Camera],
        passes: Pass | Iterable[Pass] = "rgb",
        **options: Unpack[_options.Options],
    ) -> Frame | list[Frame]:
        """Draws the passes that a camera sees, all at once. A list of cameras is drawn across the cores."""
        cameras = [camera] if isinstance(camera, Camera) else listed("camera", camera)
        names, native, is_physical = _options.read(passes, options)
        if is_physical is None:
            is_physical = self.environment is not None or self._stock.physical > 0
        shots = [(camera._inner, camera._size) for camera in cameras]
        drawn = self._stock.native.render(shots, self._lighting(is_physical), native)
        frames = [Frame(zip(names, arrays, strict=True)) for arrays in drawn]
        return frames[0] if isinstance(camera, Camera) else frames

    def cast(self, origins: ArrayLike, directions: ArrayLike, *, threads: int | None = None) -> Hits:
        """The first hit with t > 0 on each origin + t * direction. The arrays (..., 3) broadcast together."""
        starts, ways = given.array("origins", origins), given.array("directions", directions)
        for name, values in (("origins", starts), ("directions", ways)):
            if values.shape[-1:] != (3,):
                raise ValueError(f"{name} must have the shape (..., 3), not {values.shape}")
        try:
            shape = np.broadcast_shapes(starts.shape, ways.shape)[:-1]
        except ValueError:
            raise ValueError(f"origins {starts.shape} and directions {ways.shape} do not broadcast together") from None
        rays = np.empty((*shape, 2, 3))
        rays[..., 0, :], rays[..., 1, :] = starts, ways
        return Hits(self._stock.native.cast(rays.reshape(-1, 3), _options.thread_count(threads)), shape)

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"_stock": self._stock.native, "_instances": self.instances, "_last": None}
        del state["_keys_by_mesh"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start(state["_stock"], state["_instances"])

    def __copy__(self) -> Scene:
        """With instances of its own, which share their geometry with these."""
        twin = object.__new__(Scene)
        own = {name: copy(value) for name, value in self.__getstate__().items() if name != "_environment"}
        twin.__setstate__(own | {"_environment": self.environment, "_instances": [copy(it) for it in self._instances]})
        return twin

    def __repr__(self) -> str:
        return f"<Scene of {len(self._instances):,} instances and {len(self.lights):,} lights>"
