"""The passes and the keywords of a drawing."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict, get_args

from . import _arguments as given
from . import _native
from ._types import Pass

PASSES: tuple[str, ...] = get_args(Pass)


class Options(TypedDict, total=False):
    """Each means what the command's flag does, and `None` is the command's default."""

    mode: Literal["hybrid", "trace", "raster", "path"] | None
    materials: Literal["phong", "pbr"] | None
    samples: int | None
    shadows: bool
    cull_backfaces: bool
    bounces: int | None
    exposure: float
    tone: Literal["none", "aces", "neutral"] | None
    occlusion: bool
    denoise: bool
    seed: int
    threads: int | None


def thread_count(value: object) -> int | None:
    return None if value is None else given.whole("threads", value, 1, 1024)


_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "mode": lambda name, value: given.choice(name, value, ("hybrid", "trace", "raster", "path")),
    "materials": lambda name, value: given.choice(name, value, ("phong", "pbr")),
    "samples": lambda name, value: given.whole(name, value, 1, 65_536),
    "shadows": given.flag,
    "cull_backfaces": given.flag,
    "bounces": lambda name, value: given.whole(name, value, 0, 65_536),
    "exposure": lambda name, value: given.number(name, value, -64, 64),
    "tone": lambda name, value: given.choice(name, value, ("none", "aces", "neutral")),
    "occlusion": given.flag,
    "denoise": given.flag,
    "seed": lambda name, value: given.whole(name, value, 0, 2**64 - 1),
    "threads": lambda _, value: thread_count(value),
}


def read(passes: object, options: Mapping[str, object]) -> tuple[list[str], _native.Options, bool | None]:
    """The names of the passes, the native options, and whether pbr is asked for or against."""
    names = [passes] if isinstance(passes, str) or not isinstance(passes, Iterable) else passes
    chosen = list(dict.fromkeys(given.choice("each of passes", name, PASSES) for name in names))
    if not chosen:
        raise ValueError("passes must name at least one")
    if unknown := options.keys() - _CHECKS.keys():
        raise TypeError(f"there is no option {min(unknown)}; there are {', '.join(_CHECKS)}")
    checked = {name: _CHECKS[name](name, value) for name, value in options.items() if value is not None}
    if checked.get("denoise") and checked.get("mode") != "path":
        raise ValueError("denoise is for the noise of path mode; add mode='path'")
    materials = checked.pop("materials", None)
    return chosen, _native.Options(chosen, **checked), None if materials is None else materials == "pbr"
