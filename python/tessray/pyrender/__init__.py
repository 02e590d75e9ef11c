"""The offscreen API of pyrender 0.1.45, with its pictures and no OpenGL: `import tessray.pyrender as pyrender`."""

import sys

from . import camera, constants, light, material, mesh, node, offscreen, primitive, sampler, scene, texture
from ._left_out import Renderer, Viewer
from .camera import Camera, IntrinsicsCamera, OrthographicCamera, PerspectiveCamera
from .constants import GLTF, RenderFlags, TextAlign
from .light import DirectionalLight, Light, PointLight, SpotLight
from .material import Material, MetallicRoughnessMaterial
from .mesh import Mesh
from .node import Node
from .offscreen import OffscreenRenderer
from .primitive import Primitive
from .sampler import Sampler
from .scene import Scene
from .texture import Texture

__version__ = "0.1.45"
__all__ = [
    "GLTF",
    "Camera",
    "DirectionalLight",
    "IntrinsicsCamera",
    "Light",
    "Material",
    "Mesh",
    "MetallicRoughnessMaterial",
    "Node",
    "OffscreenRenderer",
    "OrthographicCamera",
    "PerspectiveCamera",
    "PointLight",
    "Primitive",
    "RenderFlags",
    "Renderer",
    "Sampler",
    "Scene",
    "SpotLight",
    "TextAlign",
    "Texture",
    "Viewer",
    "__version__",
]


def install() -> None:
    """Makes `import pyrender` and its submodules give these, for code that one cannot edit."""
    sys.modules["pyrender"] = sys.modules[__name__]
    for module in (camera, constants, light, material, mesh, node, offscreen, primitive, sampler, scene, texture):
        sys.modules[module.__name__.removeprefix("tessray.")] = module
