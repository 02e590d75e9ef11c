"""How surfaces look."""

from typing import Any

from ._attributes import Attribute, color, of_class, share, text
from .texture import Texture

_ALPHA_MODES = ("OPAQUE", "MASK", "BLEND")


def _texture(channels: str) -> Attribute[Texture | None]:
    def convert(_: object, value: Any) -> Texture | None:
        return value if value is None or isinstance(value, Texture) else Texture(source=value, source_channels=channels)

    return Attribute(convert)


def _alpha_mode(_: object, mode: str) -> str:
    if mode not in _ALPHA_MODES:
        raise ValueError(f"alphaMode must be one of {', '.join(_ALPHA_MODES)}, not {mode!r}")
    return mode


def _factor(name: str) -> Attribute[float]:
    return Attribute(lambda owner, value: share(name)(owner, 1.0 if value is None else value))


class Material:
    """What all materials have. Only `BLEND` lets anything show through: `MASK` cuts nothing out."""

    name = text()
    normalTexture = _texture("RGB")
    occlusionTexture = _texture("R")
    emissiveTexture = _texture("RGB")
    emissiveFactor = color(3, 0.0)
    alphaMode = Attribute(_alpha_mode)
    alphaCutoff = Attribute(share("alphaCutoff"))
    doubleSided = Attribute(of_class("doubleSided", bool))
    smooth = Attribute(of_class("smooth", bool))
    wireframe = Attribute(of_class("wireframe", bool))

    def __init__(
        self,
        name: str | None = None,
        normalTexture: Any = None,
        occlusionTexture: Any = None,
        emissiveTexture: Any = None,
        emissiveFactor: Any = None,
        alphaMode: str | None = None,
        alphaCutoff: float | None = None,
        doubleSided: bool = False,
        smooth: bool = True,
        wireframe: bool = False,
    ) -> None:
        self.name = name
        self.normalTexture = normalTexture
        self.occlusionTexture = occlusionTexture
        self.emissiveTexture = emissiveTexture
        self.emissiveFactor = emissiveFactor
        self.alphaMode = "OPAQUE" if alphaMode is None else alphaMode
        self.alphaCutoff = 0.5 if alphaCutoff is None else alphaCutoff
        self.doubleSided = doubleSided
        self.smooth = smooth
        self.wireframe = wireframe

    @property
    def is_transparent(self) -> bool:
        return False

    @property
    def textures(self) -> set[Texture]:
        return {value for value in vars(self).values() if isinstance(value, Texture)}


class MetallicRoughnessMaterial(Material):
    """In its `metallicRoughnessTexture`, roughness is green and metal is blue."""

    baseColorFactor = color(4, 1.0)
    baseColorTexture = _texture("RGBA")
    metallicFactor = _factor("metallicFactor")
    roughnessFactor = _factor("roughnessFactor")
    metallicRoughnessTexture = _texture("GB")

    def __init__(
        self,
        name: str | None = None,
        normalTexture: Any = None,
        occlusionTexture: Any = None,
        emissiveTexture: Any = None,
        emissiveFactor: Any = None,
        alphaMode: str | None = None,
        alphaCutoff: float | None = None,
        doubleSided: bool = False,
        smooth: bool = True,
        wireframe: bool = False,
        baseColorFactor: Any = None,
        baseColorTexture: Any = None,
        metallicFactor: float | None = 1.0,
        roughnessFactor: float | None = 1.0,
        metallicRoughnessTexture: Any = None,
    ) -> None:
        super().__init__(
            name,
            normalTexture,
            occlusionTexture,
            emissiveTexture,
            emissiveFactor,
            alphaMode,
            alphaCutoff,
            doubleSided,
            smooth,
            wireframe,
        )
        self.baseColorFactor = baseColorFactor
        self.baseColorTexture = baseColorTexture
        self.metallicFactor = metallicFactor
        self.roughnessFactor = roughnessFactor
        self.metallicRoughnessTexture = metallicRoughnessTexture

    @property
    def is_transparent(self) -> bool:
        cutoff = {"OPAQUE": 0.0, "MASK": self.alphaCutoff, "BLEND": 1.0}[self.alphaMode]
        texture = self.baseColorTexture
        return bool(self.baseColorFactor[3] < cutoff) or (texture is not None and texture.is_transparent(cutoff))
