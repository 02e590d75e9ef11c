"""How a texture is read."""

from ._attributes import text
from .constants import GLTF


class Sampler:
    """Its values are those of `GLTF`. What is smaller than a pixel is always filtered, whatever `minFilter` says."""

    name = text()

    def __init__(
        self,
        name: str | None = None,
        magFilter: int | None = None,
        minFilter: int | None = None,
        wrapS: int = GLTF.REPEAT,
        wrapT: int = GLTF.REPEAT,
    ) -> None:
        self.name = name
        self.magFilter = magFilter
        self.minFilter = minFilter
        self.wrapS = wrapS
        self.wrapT = wrapT
