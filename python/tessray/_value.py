"""What materials, lights and shapes have in common."""

from typing import Any

import numpy as np


class Value:
    """It never changes, and equals another of its class that was made from the same arguments."""

    def _set(self, **attributes: Any) -> None:
        vars(self).update(attributes)

    def _arguments(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a {type(self).__name__} is immutable; make a new one with another {name}")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Value) or type(other) is not type(self):
            return self is other
        own, others = self._arguments(), other._arguments()
        return own.keys() == others.keys() and all(np.array_equal(own[name], others[name]) for name in own)

    def __hash__(self) -> int:
        return hash((type(self), *(value for value in self._arguments().values() if not isinstance(value, np.ndarray))))

    def __repr__(self) -> str:
        def shown(value: object) -> str:
            return f"<array {value.shape}>" if isinstance(value, np.ndarray) else repr(value)

        arguments = (f"{name}={shown(value)}" for name, value in self._arguments().items() if value is not None)
        return f"{type(self).__name__}({', '.join(arguments)})"
