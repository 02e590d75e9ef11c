"""Materials and lights in their native form. They are made anew for each frame, since scripts change them in place."""

import math
from typing import Any

import numpy as np

from .. import _native
from .._arguments import LARGEST
from ._attributes import Array
from .constants import GLTF
from .light import DirectionalLight, Light, SpotLight
from .material import Material, MetallicRoughnessMaterial
from .texture import Texture

_WRAPS = {GLTF.CLAMP_TO_EDGE: "clamp", GLTF.MIRRORED_REPEAT: "mirror"}
_NO_TEXTURES = (None,) * 5


def clamped(values: Array, most: float = 1.0) -> list[float]:
    return [min(level, most) if level > 0 else 0.0 for level in values.tolist()]


def _texture(texture: Texture | None, first_channel: int = 0) -> _native.Texture | None:
    """Its channels go from the first on."""
    if texture is None or (source := texture.source) is None:
        return None

    def build() -> _native.Texture:
        channels = np.atleast_3d(source)[..., : 4 - 2 * first_channel]
        rgba = np.full((*channels.shape[:2], 4), (0, 0, 0, 255), np.uint8)
        rgba[..., first_channel : first_channel + channels.shape[2]] = channels
        return _native.Texture(rgba)

    sampler = texture.sampler
    wraps = [_WRAPS.get(wrap, "repeat") for wrap in (sampler.wrapS, sampler.wrapT)]
    return texture._cached(first_channel, build).sampled(wraps, sampler.magFilter == GLTF.NEAREST)


def material(given: Material, is_culled: bool) -> _native.Material:
    if not isinstance(given, MetallicRoughnessMaterial):
        raise TypeError(f"only a MetallicRoughnessMaterial can be drawn, not a {type(given).__name__}")
    return _native.Material.metallic_roughness(
        clamped(given.baseColorFactor),
        given.metallicFactor,
        given.roughnessFactor,
        clamped(given.emissiveFactor**2, LARGEST),
        [
            _texture(given.baseColorTexture),
            _texture(given.metallicRoughnessTexture, 1),
            _texture(given.normalTexture),
            _texture(given.occlusionTexture),
            _texture(given.emissiveTexture),
        ],
        one_sided=is_culled and not given.doubleSided,
        blends=given.alphaMode == "BLEND",
    )


def label(color: Any) -> _native.Material:
    """Of one number or three, from 0 to 255. Its backs are culled."""
    levels = np.ravel(color) / 255
    rgb = clamped(levels.repeat(3) if len(levels) == 1 else levels[:3])
    return _native.Material.metallic_roughness((*rgb, 1), 0, 1, (0, 0, 0), _NO_TEXTURES, one_sided=True, blends=False)


def light(given: Light, pose: Array) -> _native.Light:
    levels = clamped(given.color * np.float64(given.intensity), LARGEST / 2)
    intensity = max(*levels, 1.0)
    color = [level / intensity for level in levels]
    position, direction = pose[:3, 3].tolist(), (-pose[:3, 2]).tolist()
    if isinstance(given, DirectionalLight):
        return _native.Light.sun(direction, intensity, color)
    if isinstance(given, SpotLight):
        outer = math.degrees(given.outerConeAngle)
        return _native.Light.spot(
            position, direction, intensity, color, min(math.degrees(given.innerConeAngle), outer), outer
        )
    return _native.Light.point(position, intensity, color, 0)
