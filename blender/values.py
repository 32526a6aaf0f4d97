"""Turns the value of a property into that of its key."""

import math
from typing import Any

import numpy as np
from mathutils import Color, Euler

from .keys import Key
from .space import Space, quaternion_to_y_up, swap_sizes, to_y_up


def rounded(numbers: Any) -> Any:
    """Blender's floats have seven digits, and 0.3 should not turn into 0.30000001192."""
    if isinstance(numbers, np.ndarray):
        numbers = numbers.tolist()
    if isinstance(numbers, list):
        return [rounded(number) for number in numbers]
    return float(f"{numbers:.7g}") + 0.0


def continuous(quaternions: list[Any]) -> list[Any]:
    """Each with the sign that is nearest to the one before, as the engine interpolates them."""
    result = quaternions[:1]
    for quaternion in quaternions[1:]:
        is_opposite = np.dot(quaternion, result[-1]) < 0
        result.append([0.0 - x for x in quaternion] if is_opposite else quaternion)
    return result


def _hex(linear: Any) -> str:
    channels = Color(linear).from_scene_linear_to_srgb()
    return "#" + "".join(f"{round(255 * min(max(c, 0), 1)):02x}" for c in channels)


def _number(key: Key, number: float, space: Space) -> float:
    if key.is_frame:
        return space.time_of(rounded(number))
    if key.unit == "degrees":
        return float(f"{math.degrees(number):.6g}")
    return float(rounded(number * space.meters**key.length_power))


def plain_value(part: Any, key: Key, form: str, space: Space) -> Any:
    """For the forms that refer to no object. None leaves the key unset."""
    name = key.property_name(form)
    value = getattr(part, name)
    match form:
        case "number":
            return _number(key, value, space)
        case "range":
            return [_number(key, end, space) for end in value]
        case "vector":
            convert = swap_sizes if key.is_size else to_y_up
            return rounded(convert(value[:], space.meters**key.length_power))
        case "euler":
            return rounded(quaternion_to_y_up(Euler(value).to_quaternion()[:]))
        case "matrix":
            rows = (row.cells[: value.columns] for row in value.cells[: value.rows])
            return [[_number(key, cell.value, space) for cell in row] for row in rows]
        case "color":
            return _hex(value)
        case "colors":
            return [_hex(value), _hex(getattr(part, f"{name}_second"))]
        case "code":
            return value.as_string().removeprefix("\ufeff") + "\n" if value else None
        case "text":
            return value or None
    return value


def is_default(key: Key, form: str, value: Any) -> bool:
    """Defaults stay out of the text, where the engine would warn of those that have no effect."""
    return bool(value == ([0, 0, 0, 1] if form == "euler" else key.default))
