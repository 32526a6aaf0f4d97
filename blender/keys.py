"""The schema's keys, as Blender presents them.

A key such as `seek.target` accepts several kinds of value. Each becomes a *form* with a property of
its own (`target`, `target_object`...), and the enum `target_form` selects one.
"""

import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

#: Each kind of form, with its label.
FORMS = {
    "unset": "Auto",
    "flag": "On or Off",
    "integer": "Number",
    "number": "Number",
    "range": "Range",
    "vector": "Vector",
    "euler": "Rotation",
    "matrix": "Matrix",
    "choice": "Choice",
    "text": "Text",
    "code": "Code",
    "color": "Color",
    "colors": "Two Colors",
    "species": "Species",
    "object": "Object",
    "obstacle": "Object's Surface",
    "collection": "Collection",
    "mesh": "Mesh",
    "curve": "Curve",
    "grid": "File",
}
#: The forms for the schema's kinds of value, where the names differ.
_FORMS_OF_KIND = {
    "names": ["species"],
    "target": ["object"],
    "obstacles": ["obstacle", "collection"],
    "file": ["mesh"],
    "points": ["curve"],
    "color_range": ["colors"],
}
_FORMS_OF_KEY = {
    "rotation": ["euler"],
    "spawn.rotation": ["euler"],
    "when": ["text"],
    "model.file": ["choice"],
}
#: Forms that leave the key unset while they are empty.
OPTIONAL = {"text", "code", "species", "mesh", "curve", "grid"}
#: Keys whose value comes from Blender's scene, or which describe a file that Blender replaces.
_HIDDEN = re.compile(
    r"name|type|closed|(spawn\.)?(units|up)|agents\..*|motion\.(?!target).*"
    r"|model\.(clip.*|forward|up|wiggle)"
)
_PLACEMENT = {
    "center",
    "position",
    "rotation",
    "scale",
    "shape",
    "size",
    "radius",
    "length",
    "axis",
}
_AXES = {"y": "z", "z": "y", "+z": "-y"}
#: The power of length in each unit.
_LENGTH_POWERS = {"m": 1, "m/s": 1, "m/s²": 1, "1/m": -1}


def plain(markdown: str) -> str:
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", markdown).replace("`", "")


def title(name: str) -> str:
    return name.replace("_", " ").title()


@dataclass(frozen=True, eq=False)
class Key:
    spec: dict[str, Any]  # see docs/reference/editor-data.md
    owner: str  # the section, or the behavior's type

    @property
    def name(self) -> str:
        return str(self.spec["name"])

    @property
    def group(self) -> str:
        """Such as "spawn", or ""."""
        return self.name.rpartition(".")[0]

    @property
    def leaf(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def unit(self) -> str:
        return str(self.spec.get("unit", ""))

    @property
    def default(self) -> Any:
        """None if other keys decide it."""
        return None if self.spec.get("default_text") else self.spec.get("default")

    @property
    def length_power(self) -> int:
        return _LENGTH_POWERS.get(self.unit, 0)

    @property
    def is_frame(self) -> bool:
        """A point in time may be negative, and a duration may not."""
        return self.unit == "s" and self.spec["min"] < 0

    @property
    def is_size(self) -> bool:
        return self.leaf in ("size", "scale")

    def wording(self, field: str) -> str:
        """Its "help" or its "default_text", as plain text in Blender's axes."""
        text = plain(self.spec.get(field, "")).rstrip(".")
        if self.forms == ["euler"]:
            return text.partition(". ")[0]
        if self.name in ("file", "up"):  # these speak of a file's own axes
            return text
        return re.sub(r"\+z\b|\b[yz]\b", lambda axis: _AXES[axis[0]], text)

    @property
    def label(self) -> str:
        if self.leaf == "file":
            return "Built-in" if self.group == "model" else FORMS[self.forms[0]]
        if self.forms == ["curve"]:
            return "Path"
        return title(self.leaf) + (" Frame" if self.is_frame else "")

    @cached_property
    def forms(self) -> list[str]:
        kinds = (_FORMS_OF_KIND.get(kind, [kind]) for kind in self.spec["accepts"])
        forms = _FORMS_OF_KEY.get(self.name) or [f for fs in kinds for f in fs if f in FORMS]
        if (self.owner, self.name) == ("field", "file"):
            forms = ["grid"]
        is_required = self.spec.get("default_text") == "required"
        if self.default is not None or is_required or set(forms) <= OPTIONAL:
            return forms
        return ["unset", *forms]

    @property
    def default_form(self) -> str:
        default = self.default
        wanted = {"choice"} if isinstance(default, str) else {"range", "vector"}
        matches = [form for form in self.forms if form in wanted]
        return matches[0] if matches and isinstance(default, str | list) else self.forms[0]

    def property_name(self, form: str) -> str:
        """`form` may also be "form", for the enum that selects one."""
        name = self.name.replace(".", "_")
        if form != next(first for first in self.forms if first != "unset"):
            return f"{name}_{form}"
        return f"{name}_" if keyword.iskeyword(name) else name

    def form_in(self, table: Any) -> str:
        if len(self.forms) == 1:
            return self.forms[0]
        return str(getattr(table, self.property_name("form")))


def keys_of(specs: list[dict[str, Any]], owner: str) -> list[Key]:
    """Those that the artist sets. Only a field reads a file, whose units and axes it must know."""
    return [
        Key(spec, owner)
        for spec in specs
        if not _HIDDEN.fullmatch(spec["name"]) or (owner == "field" and spec["name"] != "name")
    ]


def parts_of(table: Any) -> list[Any]:
    """A behavior keeps the keys of its type in a group of their own."""
    return [getattr(table, table.type), table] if hasattr(table, "type") else [table]


def settings_of(table: Any) -> Iterator[tuple[Any, Key, str]]:
    """Each key of a table, with the property group that holds it and its current form."""
    for part in parts_of(table):
        for key in part.scene_keys:
            yield part, key, key.form_in(part)


def is_replaced_by_mesh(part: Any, key: Key) -> bool:
    """Whether a mesh object and its transform stand in for this key."""
    if key.leaf not in _PLACEMENT:
        return False
    return any(
        other.group == key.group
        and other.forms == ["mesh"]
        and getattr(part, other.property_name("mesh")) is not None
        for other in part.scene_keys
    )
