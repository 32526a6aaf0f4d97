"""Declares the Blender properties of one key."""

import math
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from bpy import app, props, types

from .keys import FORMS, Key, title
from .space import swap_sizes, to_z_up

Update = Callable[[Any, Any], None]

_UNITS: dict[str, dict[str, Any]] = {
    "m": {"unit": "LENGTH"},
    "m/s": {"unit": "VELOCITY"},
    "m/s²": {"unit": "ACCELERATION"},
    "s": {"unit": "TIME_ABSOLUTE"},
    "degrees": {"unit": "ROTATION", "step": 100, "precision": 1},
    "radians": {"unit": "ROTATION", "step": 100, "precision": 1},
}
_SURFACES = {"MESH", "CURVE", "SURFACE", "FONT", "META", "EMPTY"}
_MAX_INT = 2**31 - 1


def enum_items(items: Iterable[tuple[str, str, str]]) -> list[tuple[str, str, str, int]]:
    """A file stores an item's number, which therefore must not depend on the schema's order."""
    return [(*item, zlib.crc32(item[0].encode()) >> 8) for item in items]


def _from_engine(key: Key, number: float) -> float:
    return math.radians(number) if key.unit == "degrees" else number


def _number(key: Key) -> float:
    default = key.spec.get("default")
    if not isinstance(default, int | float):
        default = min(max(1, key.spec["min"]), key.spec["max"])
    return _from_engine(key, default)


def _vector(key: Key) -> list[float]:
    default = key.spec.get("default")
    if isinstance(default, list):
        return [x + 0.0 for x in (swap_sizes if key.is_size else to_z_up)(default).tolist()]
    if key.is_size:
        return [_number(key)] * 3
    return [0, 0, 1] if key.leaf in ("axis", "direction") else [0, 0, 0]


def _limits(key: Key) -> dict[str, Any]:
    limits = {end: _from_engine(key, key.spec[end]) for end in ("min", "max")}
    if key.is_frame:
        return {**limits, "step": 100, "precision": 0}
    return {**limits, "step": 10, **_UNITS.get(key.unit, {})}


def _search_species(table: Any, _context: Any, typed: str) -> list[str]:
    """Completes the last name of a list."""
    head = typed[: typed.rfind(",") + 1]
    names = [species.name for species in table.id_data.shoal.species]
    return [f"{head} {name}" if head else name for name in names]


def _pointer(kinds: set[str] | None, **common: Any) -> Any:
    def poll(_table: Any, candidate: Any) -> bool:
        return not candidate.is_shoal_flock and (kinds is None or candidate.type in kinds)

    return props.PointerProperty(type=types.Object, poll=poll, **common)


def _declare(key: Key, form: str, **common: Any) -> Any:
    default = key.spec.get("default")
    match form:
        case "flag":
            return props.BoolProperty(default=bool(default), **common)
        case "integer":
            low, high = (
                int(max(min(key.spec[end], _MAX_INT), -_MAX_INT)) for end in ("min", "max")
            )
            return props.IntProperty(default=int(_number(key)), min=low, max=high, **common)
        case "number":
            return props.FloatProperty(default=_number(key), **_limits(key), **common)
        case "range":
            ends = default if isinstance(default, list) else [_number(key)] * 2
            return props.FloatVectorProperty(size=2, default=ends, **_limits(key), **common)
        case "vector":
            return props.FloatVectorProperty(
                subtype="XYZ", default=_vector(key), **_limits(key), **common
            )
        case "euler":
            return props.FloatVectorProperty(subtype="EULER", step=100, **common)
        case "color" | "colors":
            return props.FloatVectorProperty(
                subtype="COLOR", default=(0.5, 0.5, 0.5), min=0, max=1, **common
            )
        case "choice":
            choices = key.spec["choices"]
            items = enum_items((choice, title(choice), "") for choice in choices)
            chosen = default if default in choices else choices[0]
            return props.EnumProperty(items=items, default=chosen, **common)
        case "text":
            return props.StringProperty(**common)
        case "species":
            return props.StringProperty(search=_search_species, **common)
        case "grid":
            if app.version >= (4, 5):
                common["options"] = {"PATH_SUPPORTS_BLEND_RELATIVE"}
            return props.StringProperty(subtype="FILE_PATH", **common)
        case "code":
            return props.PointerProperty(type=types.Text, **common)
        case "collection":
            return props.PointerProperty(type=types.Collection, **common)
    return _pointer({"object": None, "curve": {"CURVE"}}.get(form, _SURFACES), **common)


def _form_item(key: Key, form: str) -> tuple[str, str, str]:
    if form != "unset":
        return form, FORMS[form], "Each agent draws its own value" if form == "range" else ""
    text = key.wording("default_text")
    word = re.match(r"(none|never|always|all|nothing)\b", text)
    return form, word[0].capitalize() if word else FORMS[form], f"By default: {text}"


def _selecting(key: Key, form: str, on_edit: Update) -> Update:
    """Setting a value, as a script does, also selects its form."""

    def update(table: Any, context: Any) -> None:
        if key.form_in(table) != form:
            setattr(table, key.property_name("form"), form)
        on_edit(table, context)

    return update


def properties_of(key: Key, matrix: type, on_edit: Update) -> Iterator[tuple[str, Any]]:
    """`matrix` is the property group for that form."""
    description = key.wording("help")
    if key.unit and key.unit not in _UNITS:
        description += f" ({key.unit})"
    labels = {"name": key.label, "description": description}
    if len(key.forms) > 1:
        items = enum_items(_form_item(key, form) for form in key.forms)
        yield (
            key.property_name("form"),
            props.EnumProperty(
                items=items, default=key.default_form, update=on_edit, options=set(), **labels
            ),
        )
    for form in key.forms:
        name = key.property_name(form)
        if form == "matrix":
            yield name, props.PointerProperty(type=matrix, **labels)
        elif form != "unset":
            is_numeric = form in ("number", "range", "vector", "euler")
            options = {"ANIMATABLE"} if key.spec["keyframes"] and is_numeric else set()
            common = {"update": _selecting(key, form, on_edit), "options": options, **labels}
            if form == "colors":
                yield f"{name}_second", _declare(key, form, **common)
            yield name, _declare(key, form, **common)
