"""Pictures, depth and masks of 3D scenes, on the CPU. `tessray.pyrender` runs scripts written for pyrender."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _native

if TYPE_CHECKING:
    from ._camera import Camera, load_cameras, save_cameras
    from ._errors import LoadError, LoadWarning
    from ._geometry import Box, Cone, Cylinder, Geometry, Lines, Mesh, Plane, Points, Sphere
    from ._instance import Instance
    from ._lights import Environment, Light, PointLight, SpotLight, SunLight
    from ._materials import Material, MetallicRoughness, Phong, Unlit
    from ._one_call import render
    from ._results import Frame, Hits
    from ._scene import Scene
    from ._types import Color, Convention, Pass, Size

__all__ = [
    "Box",
    "Camera",
    "Color",
    "Cone",
    "Convention",
    "Cylinder",
    "Environment",
    "Frame",
    "Geometry",
    "Hits",
    "Instance",
    "Light",
    "Lines",
    "LoadError",
    "LoadWarning",
    "Material",
    "Mesh",
    "MetallicRoughness",
    "Pass",
    "Phong",
    "Plane",
    "PointLight",
    "Points",
    "Scene",
    "Size",
    "Sphere",
    "SpotLight",
    "SunLight",
    "Unlit",
    "load_cameras",
    "render",
    "save_cameras",
]
__version__: str = _native.VERSION

_MODULES = ("errors", "types", "camera", "materials", "lights", "geometry", "results", "scene", "one_call")

if not TYPE_CHECKING:
    # The command lives in this package too, and should not wait for numpy.
    def __getattr__(name: str) -> object:
        for module in _MODULES if name in __all__ else ():
            if name in (found := vars(import_module(f"._{module}", __name__))):
                return globals().setdefault(name, found[name])
        raise AttributeError(f"module 'tessray' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
