"""A geometry at a place in a scene."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as given
from . import _native
from ._geometry import Geometry
from ._materials import Material, MetallicRoughness


def checked_id(value: object) -> int:
    return given.whole("id", value, 1, 2**31 - 1)


def checked_material(value: object) -> Material | None:
    return None if value is None else given.of_class("material", value, Material)


class Stock:
    """A native scene, and the count of its instances that ask for pbr."""

    def __init__(self, native: _native.Scene) -> None:
        self.native = native
        self.physical = 0


class Instance:
    """What `Scene.add` gives. All but its geometry can be set between frames."""

    __slots__ = ("_geometry", "_id", "_is_own_physical", "_key", "_material", "_own", "_pose", "_stock", "_visible")

    def __init__(self, geometry: Geometry, pose: NDArray[np.float64], material: Material | None, id: int) -> None:
        self._geometry = geometry
        self._pose = pose
        self._material = material
        self._id = id
        self._visible = True
        # What it shows while it has no material, in place of those in its mesh.
        self._own = None if geometry._material is None else geometry._material._inner
        self._is_own_physical = geometry._is_physical() or isinstance(geometry._material, MetallicRoughness)
        self._stock: Stock | None = None
        self._key = 0

    def _native_material(self, material: Material | None) -> _native.Material | None:
        return self._own if material is None else material._inner

    def _is_physical(self) -> bool:
        return self._is_own_physical if self._material is None else isinstance(self._material, MetallicRoughness)

    def _enter(self, stock: Stock) -> None:
        self._key = stock.native.add(
            self._geometry._object, self._pose, self._native_material(self._material), self._id
        )
        self._stock = stock
        stock.physical += self._is_physical()
        if not self._visible:
            stock.native.set_visible(self._key, False)

    def _leave(self) -> None:
        stock = self._held()
        stock.native.remove(self._key)
        stock.physical -= self._is_physical()
        self._stock = None

    def _held(self) -> Stock:
        if self._stock is None:
            raise ValueError("this instance is no longer in a scene")
        return self._stock

    @property
    def geometry(self) -> Geometry:
        return self._geometry

    @property
    def pose(self) -> NDArray[np.float64]:
        """From its own space to the world. It may scale, shear and mirror. The array is read-only: set a new one."""
        return given.frozen(self._pose)

    @pose.setter
    def pose(self, value: ArrayLike | None) -> None:
        pose = given.pose(value)
        self._held().native.set_pose(self._key, pose)
        self._pose = pose

    @property
    def material(self) -> Material | None:
        """With `None` it keeps its geometry's own."""
        return self._material

    @material.setter
    def material(self, value: Material | None) -> None:
        stock = self._held()
        stock.native.set_material(self._key, self._native_material(checked_material(value)))
        was_physical = self._is_physical()
        self._material = value
        stock.physical += self._is_physical() - was_physical

    @property
    def id(self) -> int:
        """What the pass `ids` holds of it. Instances may share one."""
        return self._id

    @id.setter
    def id(self, value: int) -> None:
        self._held().native.set_id(self._key, value := checked_id(value))
        self._id = value

    @property
    def visible(self) -> bool:
        """A hidden one neither shows nor casts a shadow."""
        return self._visible

    @visible.setter
    def visible(self, value: bool) -> None:
        self._held().native.set_visible(self._key, value := given.flag("visible", value))
        self._visible = value

    def __getstate__(self) -> dict[str, Any]:
        """Its scene puts it back."""
        return {name: getattr(self, name) for name in self.__slots__} | {"_stock": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        return f"<Instance {self._id} of {self._geometry!r}>"
