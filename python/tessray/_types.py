"""The kinds of value that arguments take."""

import os
from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

Color: TypeAlias = ArrayLike
"""Red, green and blue from 0 to 1, or one number for grey. Only a `uint8` array runs to 255."""

Size: TypeAlias = tuple[int, int]
"""Width and height."""

Path: TypeAlias = str | os.PathLike[str]
Convention: TypeAlias = Literal["opencv", "opengl"]
Up: TypeAlias = Literal["y", "z"]
Pass: TypeAlias = Literal[
    "rgb", "rgba", "linear", "albedo", "depth", "normals", "positions", "ids", "triangles", "barycentrics"
]
