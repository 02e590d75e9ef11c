"""A file's picture in one call."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from . import _arguments as given
from . import _native, _options
from ._errors import warn
from ._results import Frame
from ._types import Pass, Path, Size

if TYPE_CHECKING:
    from typing_extensions import Unpack


def render(
    path: Path, passes: Pass | Iterable[Pass] = "rgb", *, size: Size | None = None, **options: Unpack[_options.Options]
) -> Frame:
    """The first picture of `tessray PATH -o`: a scene through its camera, or a model that is framed and lit."""
    names, native, is_physical = _options.read(passes, options)
    size = None if size is None else given.size(size)
    arrays, warnings = _native.render_file(given.existing("path", path), size, is_physical, native)
    warn(warnings)
    return Frame(zip(names, arrays, strict=True))
