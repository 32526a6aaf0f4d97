"""What all the parts of `Simulation` share: the native object, its lock and its warnings."""

import functools
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from typing import Concatenate, ParamSpec, TypeVar

from numpy.typing import ArrayLike

from shoal import _arrays, _core
from shoal._locking import SimulationLock

#: If set, it gets the warnings of this thread, so that a sweep can keep them with their run.
collected_warnings: ContextVar[list[str] | None] = ContextVar("collected_warnings", default=None)


def warn(lines: list[str], stacklevel: int = 3) -> None:
    collected = collected_warnings.get()
    for line in lines:
        if collected is None:
            warnings.warn(line.removeprefix("warning: "), stacklevel=stacklevel)
        else:
            collected.append(line.removeprefix("warning: "))


class Handle:
    # Assigning to a misspelled property then raises, and does not make a new attribute.
    __slots__ = ("__weakref__", "_dimensions", "_guard", "_native")

    _dimensions: int
    _guard: SimulationLock
    _native: _core.Simulation

    def _point(self, given: ArrayLike, what: str) -> list[float]:
        return _arrays.numbers(given, (self._dimensions, 3), what)


_P = ParamSpec("_P")
_T = TypeVar("_T")
_H = TypeVar("_H", bound=Handle)


def mutating(
    method: Callable[Concatenate[_H, _P], _T],
) -> Callable[Concatenate[_H, _P], _T]:
    """Runs a method under the write lock, and passes on any warnings that arise."""

    @functools.wraps(method)
    def locked(self: _H, /, *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        def call() -> tuple[_T, list[str]]:
            return method(self, *arguments, **keywords), self._native.new_warnings()

        result, lines = self._guard.change(call)
        warn(lines)
        return result

    return locked
