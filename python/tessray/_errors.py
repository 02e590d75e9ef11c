"""What faulty files raise."""

import warnings


class LoadError(ValueError):
    """A file has a fault that leaves its meaning in doubt. The message gives the file, the line and a remedy."""


class LoadWarning(UserWarning):
    """A file was not taken as written: a picture that it names may be missing."""


LoadError.__module__ = LoadWarning.__module__ = "tessray"


def warn(messages: list[str], depth: int = 1) -> None:
    """At the line that called into the package, which is `depth` calls above this one's caller."""
    for message in messages:
        warnings.warn(message, LoadWarning, stacklevel=2 + depth)
