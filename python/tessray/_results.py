"""What drawing and casting give."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as given
from . import _native
from ._options import PASSES
from ._types import Path


class Frame:
    """The passes of one drawing, each indexed [row, column] from the top left. It has those that were asked for."""

    rgb: NDArray[np.uint8]
    """The picture."""
    rgba: NDArray[np.uint8]
    """The picture with no background. Alpha is straight."""
    linear: NDArray[np.float32]
    """The samples of `rgb` with no curve, clamp or rounding."""
    albedo: NDArray[np.uint8]
    """The surfaces' own colours."""
    depth: NDArray[np.float32]
    """The distance along the camera's axis, or 0."""
    normals: NDArray[np.float32]
    """The unit shading normal in the world, on the side that is seen; or 0."""
    positions: NDArray[np.float32]
    """The point in the world, or 0."""
    ids: NDArray[np.int32]
    """The instance's `id`, or 0."""
    triangles: NDArray[np.int32]
    """The row of `faces`, or the number of the point or line; or -1."""
    barycentrics: NDArray[np.float32]
    """The weights of that face's corners, or 0."""

    def __init__(self, passes: Iterable[tuple[str, NDArray[Any]]]) -> None:
        vars(self).update(passes)

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            if name not in PASSES:
                raise AttributeError(f"a Frame has no {name}; the passes are {', '.join(PASSES)}")
            raise AttributeError(
                f"{name} was not drawn; ask for it, as in render(..., passes={(*self._drawn(), name)})"
            )

    def _drawn(self) -> list[str]:
        return [name for name in PASSES if name in vars(self)]

    def save(self, path: Path) -> None:
        """Writes `rgba` if it has that, else `rgb`, in the format of the extension. EXR and HDR take `linear`."""
        file = given.path("path", path)
        if file.lower().endswith((".exr", ".hdr")):
            wanted = ["linear"]
        else:
            wanted = ["rgb", "rgba"] if file.lower().endswith((".jpg", ".jpeg", ".ppm")) else ["rgba", "rgb"]
        name = next((name for name in wanted if name in vars(self)), None)
        if name is None:
            raise ValueError(
                f"path: {file} takes the pass {' or '.join(wanted)}, and this frame has only {', '.join(self._drawn())}"
            )
        _native.save_picture(file, np.ascontiguousarray(vars(self)[name]))

    def _repr_png_(self) -> bytes:
        name = "rgba" if "rgba" in vars(self) else self._drawn()[0]
        return _native.encode_png(np.ascontiguousarray(_shown(name, vars(self)[name])))

    def __repr__(self) -> str:
        height, width = vars(self)[self._drawn()[0]].shape[:2]
        return f"<Frame of {width}x{height} with {', '.join(self._drawn())}>"


def _shown(name: str, values: NDArray[Any]) -> NDArray[np.uint8]:
    """Any pass as a picture, which is black where nothing is seen."""
    if values.dtype == np.uint8:
        return values
    is_seen = np.atleast_3d(values != (-1 if name == "triangles" else 0)).max(axis=2, keepdims=True)
    if name in ("ids", "triangles"):
        # Steps that keep any run of numbers far apart (Roberts 2018).
        levels = 0.15 + 0.85 * ((values[..., None] + 1.0) * (0.8191725, 0.6710436, 0.5497005) % 1)
    elif name in ("depth", "positions") and is_seen.any():
        seen = values[is_seen[..., 0]]
        share = (np.atleast_3d(values) - seen.min(axis=0)) / np.maximum(np.ptp(seen, axis=0), 1e-30)
        levels = 1 - 0.85 * share if name == "depth" else share
    elif name == "normals":
        levels = (values + 1) / 2
    else:
        levels = np.atleast_3d(values) ** (1 / 2.2 if name == "linear" else 1)
    return np.asarray(np.rint(np.clip(levels, 0, 1) * is_seen * np.full(3, 255)), np.uint8)


class Hits:
    """Where rays first meet a scene, in the rays' shape. All but `t` are as in a `Frame`."""

    t: NDArray[np.float32]
    """The hit is origin + t * direction. It is `inf` for a miss."""
    normals: NDArray[np.float32]
    positions: NDArray[np.float32]
    ids: NDArray[np.int32]
    triangles: NDArray[np.int32]
    barycentrics: NDArray[np.float32]

    def __init__(self, columns: Iterable[NDArray[Any]], shape: tuple[int, ...]) -> None:
        arrays = [column.reshape(shape + column.shape[1:]) for column in columns]
        self.t, self.normals, self.positions, self.ids, self.triangles, self.barycentrics = arrays

    def __repr__(self) -> str:
        return f"<Hits of {np.isfinite(self.t).sum():,} of {self.t.size:,} rays>"
