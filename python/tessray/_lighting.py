"""The attributes that light a scene, and their native form."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from . import _arguments as given
from . import _native
from ._geometry import names_a_scene
from ._lights import Environment, Light, color_bytes
from ._types import Color

MOST_LIGHTS = 4096
_BLACK = (0.0, 0.0, 0.0)
# A scene's file that has no lights may be lit by its emitters or its sky.
_DARK_BY_DESIGN = {"darkness", "ambient"}


def _checked_lights(lights: object) -> list[Light]:
    if not isinstance(lights, Iterable):
        raise given.wrong_type("lights", "a list of lights", lights)
    checked = [given.of_class("each of lights", light, Light) for light in lights]
    if len(checked) > MOST_LIGHTS:
        raise ValueError(f"lights must have at most 4,096, not {len(checked):,}")
    return checked


class Lit:
    """With no light, ambient or environment, a scene is lit as a bare model is, by lights that follow each camera."""

    _background: given.Triple | Literal["environment"]

    def __init__(
        self,
        lights: Iterable[Light],
        ambient: Color,
        environment: Environment | None,
        background: Color | Literal["environment"],
    ) -> None:
        # The attributes that are still as a file has them, which may be more finely than they tell.
        self._as_loaded: set[str] = set()
        self._last: tuple[Any, _native.Lighting] | None = None
        self.lights = lights
        self.ambient = ambient
        self.environment = environment
        self.background = background

    def _take_lighting(self, native: _native.Scene, file: str) -> None:
        environment, background = native.environment(), native.background()
        self._lights = [Light._of_file(light, file, number) for number, light in enumerate(native.lights(), 1)]
        self._ambient = given.point("ambient", native.ambient())
        self._environment = None if environment is None else Environment._of_file(environment, file)
        self._background = "environment" if background is None else given.point("background", background)
        self._as_loaded = {"ambient", "environment", "background"}
        if names_a_scene(file) and not self._lights:
            self._as_loaded.add("darkness")

    @property
    def lights(self) -> list[Light]:
        """A list to change or to set. They stay fixed in the world."""
        return self._lights

    @lights.setter
    def lights(self, value: Iterable[Light]) -> None:
        self._lights = _checked_lights(value)

    @property
    def ambient(self) -> given.Triple:
        """So much of each surface's colour is added to it, as linear light."""
        return self._ambient

    @ambient.setter
    def ambient(self, value: Color) -> None:
        self._ambient = given.color("ambient", value)
        self._as_loaded -= {"ambient"}

    @property
    def environment(self) -> Environment | None:
        """The light from all round. With one, the scene is drawn by pbr."""
        return self._environment

    @environment.setter
    def environment(self, value: Environment | None) -> None:
        self._environment = None if value is None else given.of_class("environment", value, Environment)
        self._as_loaded -= {"environment"}

    @property
    def background(self) -> given.Triple | Literal["environment"]:
        """What the camera sees where it sees nothing. Under pbr it gives no light."""
        return self._background

    @background.setter
    def background(self, value: Color | Literal["environment"]) -> None:
        if isinstance(value, str):
            given.choice("background, unless it is a colour,", value, ("environment",))
            self._background = "environment"
        else:
            self._background = given.color("background", value)
        self._as_loaded -= {"background"}

    def _lighting(self, is_physical: bool) -> _native.Lighting:
        """The same object for as long as nothing changes."""
        kept = frozenset(self._as_loaded)
        lights = list(self._lights)
        ambient = self._ambient
        environment = self._environment
        background = self._background
        # Lights that are equal may come from two versions of a file.
        key = is_physical, kept, ambient, background, [id(it) for it in (environment, *lights)], environment, lights
        if (last := self._last) and last[0] == key:
            return last[1]
        sky = _native.Environment.even((0, 0, 0)) if environment is None else environment._inner
        native = _native.Lighting(
            is_physical=is_physical,
            is_staged=not lights and ambient == _BLACK and environment is None and not kept >= _DARK_BY_DESIGN,
            lights=[light._inner for light in _checked_lights(lights)],
            ambient=None if "ambient" in kept else ambient,
            environment=None if kept >= {"environment", "background"} else sky,
            background=None if "background" in kept or background == "environment" else color_bytes(background),
            shows_environment=background == "environment",
        )
        self._last = key, native
        return native
