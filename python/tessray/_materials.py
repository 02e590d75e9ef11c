"""How surfaces look."""

import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as given
from . import _native
from ._types import Color, Path
from ._value import Value

Texture: TypeAlias = Path | ArrayLike
"""A file, or an array (H, W), (H, W, 3) or (H, W, 4) of colours. Row 0 is the top, and uv (0, 0) the bottom left."""

KeptTexture: TypeAlias = str | NDArray[np.uint8] | None
Rgba: TypeAlias = tuple[float, float, float, float]

MOST_TEXELS_A_SIDE = 16_384


def picture_shape(name: str, pixels: NDArray[Any]) -> NDArray[Any]:
    if not all(1 <= side <= MOST_TEXELS_A_SIDE for side in pixels.shape[:2]):
        raise ValueError(f"{name} must have 1 to 16,384 pixels a side, not the shape {pixels.shape}")
    return pixels


def _texture(name: str, source: Texture | None) -> tuple[KeptTexture, _native.Texture | None]:
    if source is None:
        return None, None
    if isinstance(source, (str, os.PathLike)):
        file = given.existing(name, source)
        return file, _native.Texture.open(file)
    pixels = picture_shape(name, given.array(name, source, (None, None), (None, None, 3), (None, None, 4)))
    if pixels.dtype != np.uint8:
        pixels = np.rint(given.levels(name, pixels) * 255)
    rgba = np.full((*pixels.shape[:2], 4), 255, np.uint8)
    rgba[..., : pixels.shape[2] if pixels.ndim == 3 else 3] = np.atleast_3d(pixels)
    return given.frozen(rgba), _native.Texture(rgba)


class Material(Value):
    """`Phong`, `MetallicRoughness` or `Unlit`."""

    _inner: _native.Material

    def __init__(self) -> None:
        raise TypeError("a Material is a Phong, a MetallicRoughness or an Unlit")


class Phong(Material):
    """color * (ambient + kd * diffuse) + ks * highlight, with no gamma. `reflect` is the share that is a mirror."""

    color: Rgba
    texture: KeptTexture
    kd: float
    ks: float
    shininess: float
    reflect: float

    def __init__(
        self,
        color: Color = 1.0,
        *,
        texture: Texture | None = None,
        kd: float = 0.8,
        ks: float = 0.2,
        shininess: float = 64.0,
        reflect: float = 0.0,
    ) -> None:
        kept, picture = _texture("texture", texture)
        self._set(
            color=given.color_with_opacity("color", color),
            texture=kept,
            kd=given.number("kd", kd, 0, 1),
            ks=given.number("ks", ks, 0, 1),
            shininess=given.amount("shininess", shininess),
            reflect=given.number("reflect", reflect, 0, 1),
        )
        self._set(_inner=_native.Material.phong(self.color, picture, self.kd, self.ks, self.shininess, self.reflect))


class MetallicRoughness(Material):
    """glTF's material. `color` and `emissive` are linear light. In their texture, roughness is green and metal blue."""

    color: Rgba
    metallic: float
    roughness: float
    emissive: given.Triple
    texture: KeptTexture
    metallic_roughness_texture: KeptTexture
    normal_texture: KeptTexture
    occlusion_texture: KeptTexture
    emissive_texture: KeptTexture

    def __init__(
        self,
        color: Color = 1.0,
        *,
        metallic: float = 0.0,
        roughness: float = 0.5,
        emissive: Color = 0.0,
        texture: Texture | None = None,
        metallic_roughness_texture: Texture | None = None,
        normal_texture: Texture | None = None,
        occlusion_texture: Texture | None = None,
        emissive_texture: Texture | None = None,
    ) -> None:
        self._set(
            color=given.color_with_opacity("color", color),
            metallic=given.number("metallic", metallic, 0, 1),
            roughness=given.number("roughness", roughness, 0, 1),
            emissive=given.color("emissive", emissive),
        )
        sources = {
            "texture": texture,
            "metallic_roughness_texture": metallic_roughness_texture,
            "normal_texture": normal_texture,
            "occlusion_texture": occlusion_texture,
            "emissive_texture": emissive_texture,
        }
        kept, pictures = zip(*(_texture(name, source) for name, source in sources.items()), strict=True)
        native = _native.Material.metallic_roughness(self.color, self.metallic, self.roughness, self.emissive, pictures)
        self._set(_inner=native, **dict(zip(sources, kept, strict=True)))


class Unlit(Material):
    """The pixel is the colour, as given."""

    color: Rgba
    texture: KeptTexture

    def __init__(self, color: Color = 1.0, *, texture: Texture | None = None) -> None:
        kept, picture = _texture("texture", texture)
        self._set(color=given.color_with_opacity("color", color), texture=kept)
        self._set(_inner=_native.Material.unlit(self.color, picture))
