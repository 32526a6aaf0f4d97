"""Validates array arguments, and converts them to the engine's types."""

import operator
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shoal._errors import InputError

Floats = NDArray[np.float32]
Ids = NDArray[np.uint32]
_Number = TypeVar("_Number", bound=np.generic)


def _numbers(given: ArrayLike, kinds: str, what: str) -> NDArray[np.float64]:
    try:
        array = np.asarray(given)
    except ValueError:
        raise InputError(f"{what}: its rows differ in length; give an array") from None
    if array.dtype.kind not in kinds and array.size > 0:
        wanted = "real" if "f" in kinds else "whole"
        raise TypeError(f"{what}: cannot take values of type {array.dtype}; give {wanted} numbers")
    return array


def _floats(array: NDArray[np.float64], what: str) -> Floats:
    with np.errstate(over="ignore"):
        floats = np.ascontiguousarray(array, np.float32)
    if not np.isfinite(floats).all():
        index = tuple(np.argwhere(~np.isfinite(floats))[0].tolist())
        raise InputError(f"{what}: holds {array[index]} at {list(index)}; use finite numbers")
    return floats


def vectors(given: ArrayLike, dimensions: int, what: str, rows: int | None = None) -> Floats:
    """Rows of x, y and z. A 2D world also takes rows of x and y."""
    array = _numbers(given, "iuf", what)
    if array.shape == (0,):
        array = array.reshape(0, 3)
    if array.ndim != 2 or array.shape[1] not in (dimensions, 3) or rows not in (None, len(array)):
        wanted = f"({'n' if rows is None else rows}, {dimensions})"
        raise InputError(f"{what}: has the shape {array.shape}; give {wanted}")
    floats = _floats(array, what)
    return floats if floats.shape[1] == 3 else np.pad(floats, ((0, 0), (0, 1)))


def scalars(given: ArrayLike, what: str, count: int) -> Floats:
    """A number for each of `count` agents. A single one is for all."""
    array = _numbers(given, "biuf", what)
    if array.shape not in ((), (count,)):
        raise InputError(f"{what}: has the shape {array.shape}; give one number, or ({count},)")
    return _floats(np.broadcast_to(array, count), what)


def is_one_vector(given: ArrayLike, what: str) -> bool:
    array = _numbers(given, "iuf", what)
    return array.ndim == 1 and array.size > 0


def integer(given: int, what: str) -> int:
    number = operator.index(given)
    if abs(number) >= 2**63:
        raise InputError(f"{what}: {number} is too large")
    return number


def numbers(given: ArrayLike, lengths: tuple[int, ...], what: str) -> list[float]:
    """A point or a quaternion, padded with zeros to the last of `lengths`."""
    array = _numbers(given, "iuf", what)
    if array.ndim != 1 or len(array) not in lengths:
        raise InputError(f"{what}: has the shape {array.shape}; give {lengths[0]} numbers")
    return [*_floats(array, what).tolist(), *[0.0] * (lengths[-1] - len(array))]


def indices(given: ArrayLike, what: str) -> Ids:
    array = _numbers(given, "iu", what)
    if array.size > 0 and not 0 <= array.min() <= array.max() < 2**32:
        raise InputError(f"{what}: cannot take {array.min()} to {array.max()}; count from 0")
    return np.ascontiguousarray(array, np.uint32)


def faces(given: ArrayLike) -> Ids:
    array = indices(given, "faces")
    if array.ndim != 2 or array.shape[1] != 3:
        raise InputError(f"faces: has the shape {array.shape}; give (n, 3)")
    return array


def read_only(array: NDArray[_Number]) -> NDArray[_Number]:
    """Writing to a copy would seem to change the simulation, so it is made an error."""
    array.flags.writeable = False
    return array
