"""Pictures for materials."""

from typing import Any

import numpy as np

from ._attributes import Array, Attribute, Cached, optional, text
from .sampler import Sampler

_CHANNELS = {"R": [0], "RG": [0, 1], "GB": [1, 2], "RGB": [0, 1, 2], "RGBA": [0, 1, 2, 3]}


def _pixels(texture: "Texture", source: Any) -> Array:
    """Bytes, with just the texture's channels."""
    if getattr(source, "mode", None) in ("P", "LA", "1", "CMYK"):
        source = source.convert("RGBA")
    values = np.asarray(source)
    if not hasattr(source, "__array_interface__") or values.dtype.kind not in "fiu":
        raise TypeError(f"a texture must be a PIL image or an array of numbers, not {type(source).__name__}")
    wanted = _CHANNELS.get(texture.source_channels or "")
    if wanted is None:
        raise ValueError(f"source_channels must be one of {', '.join(_CHANNELS)}, not {texture.source_channels!r}")
    given = np.atleast_3d(values * 255 if values.dtype.kind == "f" else values).astype(np.uint8)
    if given.shape[2] == 2:
        if len(wanted) > 2:
            raise ValueError(f"a picture of two channels cannot be {texture.source_channels}")
        return given if len(wanted) == 2 else given[..., 0]
    rgba = np.full((*given.shape[:2], 4), 255, np.uint8)
    rgba[..., : min(max(given.shape[2], 3), 4)] = given[..., :4]
    return rgba[..., 0] if len(wanted) == 1 else rgba[..., wanted[0] : wanted[-1] + 1]


class Texture(Cached):
    """A picture with its `Sampler`. `source_channels` is R, RG, GB, RGB or RGBA."""

    name = text()
    sampler = Attribute(lambda _, sampler: Sampler() if sampler is None else sampler)
    source = Attribute(optional(_pixels))

    def __init__(
        self,
        name: str | None = None,
        sampler: Sampler | None = None,
        source: Any = None,
        source_channels: str | None = None,
        width: int | None = None,
        height: int | None = None,
        tex_type: int | None = None,
        data_format: int | None = None,
    ) -> None:
        self.source_channels = source_channels
        self.name = name
        self.sampler = sampler
        self.source = source
        self.width = width
        self.height = height
        self.tex_type = tex_type
        self.data_format = data_format

    def is_transparent(self, cutoff: float = 1.0) -> bool:
        """Whether any alpha is below this share."""
        return (
            self.source_channels == "RGBA"
            and self.source is not None
            and bool(self.source[..., 3].min() < 255 * cutoff)
        )
