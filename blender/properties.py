# mypy: allow-subclassing-any, disable-error-code="valid-type"
"""A flock's settings, `object.shoal`. Its tables are generated from the engine's schema."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Action, Collection, Material, Object, PropertyGroup

from . import library
from .animal import CLIPS
from .flock import mark_edited
from .key_properties import enum_items, properties_of
from .keys import Key, keys_of, plain, title
from .tables import SECTIONS, rename_species

_classes: list[type] = []


def _on_edit(table: Any, _context: Any) -> None:
    mark_edited(table.id_data)


def _setting(declare: Any, name: str, description: str, **more: Any) -> Any:
    """A property that takes no keyframes."""
    return declare(name=name, description=description, update=_on_edit, options=set(), **more)


def _resize(matrix: Any, context: Any) -> None:
    for _ in range(len(matrix.cells), matrix.rows):
        matrix.cells.add()
    for row in matrix.cells:
        for _ in range(len(row.cells), matrix.columns):
            row.cells.add()
    _on_edit(matrix, context)


class ShoalCell(PropertyGroup):
    value: FloatProperty(name="Value", step=10, update=_on_edit)


class ShoalRow(PropertyGroup):
    cells: CollectionProperty(type=ShoalCell)


class ShoalMatrix(PropertyGroup):
    """It keeps the cells beyond its size, so that shrinking it loses nothing."""

    rows: IntProperty(name="Rows", min=0, max=64, update=_resize, options=set())
    columns: IntProperty(name="Columns", min=0, max=64, update=_resize, options=set())
    cells: CollectionProperty(type=ShoalRow)


def _group(name: str, keys: list[Key], /, **more: Any) -> type:
    declared = dict(item for key in keys for item in properties_of(key, ShoalMatrix, _on_edit))
    members = {"__annotations__": declared | more, "scene_keys": keys}
    _classes.append(type(f"Shoal{title(name).replace(' ', '')}", (PropertyGroup,), members))
    return _classes[-1]


def _table(name: str, specs: list[dict[str, Any]], /, **more: Any) -> type:
    keys = keys_of(specs, name)
    for pattern in [key for key in keys if key.leaf == "NAME"]:
        keys.remove(pattern)
        value = Key({**pattern.spec, "name": "value", "default_text": "required"}, name)
        entry = _group(f"{name}_parameter", [value], name=_setting(StringProperty, "Name", ""))
        more[pattern.group] = CollectionProperty(type=entry)
    return _group(name, keys, **more)


def _section(name: str, /, **more: Any) -> type:
    more.setdefault("name", _setting(StringProperty, "Name", ""))
    return _table(name, library.schema()[name]["keys"], **more)


def _some_keys(section: str, *names: str) -> type:
    return _table(section, [k for k in library.schema()[section]["keys"] if k["name"] in names])


def _behavior() -> type:
    kinds = library.schema()["behavior"]["kinds"]
    items = enum_items((k["name"], title(k["name"]), plain(k["summary"])) for k in kinds)
    groups = {k["name"]: PointerProperty(type=_table(k["name"], k["keys"])) for k in kinds}
    chosen = _setting(EnumProperty, "Type", "", items=items, default="flock")
    return _section("behavior", type=chosen, **groups)


def _species() -> type:
    def on_rename(species: Any, context: Any) -> None:
        rename_species(species)
        _on_edit(species, context)

    axes = [(sign + axis, sign + axis, "") for sign in ("", "-") for axis in "XYZ"]
    actions = {
        f"action_{clip}": _setting(PointerProperty, title(clip), text, type=Action)
        for clip, text in CLIPS.items()
    }
    return _section(
        "species",
        name=StringProperty(name="Name", update=on_rename),
        previous_name=StringProperty(options={"HIDDEN"}),
        material=_setting(
            PointerProperty, "Material", "Replaces that of a built-in model", type=Material
        ),
        animal=_setting(
            PointerProperty,
            "Animal",
            "Your own rig or mesh, with its children. It replaces the built-in model",
            type=Object,
            poll=lambda _, candidate: not candidate.is_shoal_flock,
        ),
        forward=_setting(
            EnumProperty, "Forward", "The world axis that it faces", items=axes, default="-Y"
        ),
        up=_setting(EnumProperty, "Up", "The world axis of its back", items=axes, default="Z"),
        pose_count=_setting(
            IntProperty, "Poses", "How many to bake from each action", default=16, min=1, max=64
        ),
        **actions,
    )


def _flock() -> type:
    special = {"species": _species, "behavior": _behavior}
    tables = {}
    for name in SECTIONS:
        table = special[name]() if name in special else _section(name)
        tables[name] = CollectionProperty(type=table)
        tables[f"active_{name}"] = IntProperty(name=f"Active {title(name)}", options=set())
    world = [key for key in library.schema()["world"]["keys"] if key["name"] != "center"]
    return _group(
        "flock_settings",
        [],
        world=PointerProperty(type=_table("world", world)),
        time=PointerProperty(type=_some_keys("time", "warmup", "speed")),
        obstacles=_setting(
            PointerProperty, "Obstacles", "Objects that agents cannot pass", type=Collection
        ),
        targets=_setting(
            PointerProperty,
            "Targets",
            'Objects whose location custom code reads, as targets["Name"]',
            type=Collection,
        ),
        frame_start=_setting(
            IntProperty, "Start Frame", "It runs from here to the scene's end frame", default=1
        ),
        substeps=_setting(IntProperty, "Substeps", "Steps in a frame", default=5, min=1, max=1000),
        cache_size=_setting(
            IntProperty, "Memory Limit", "For scrubbing, in megabytes", default=1000, min=1
        ),
        is_baked=BoolProperty(name="Baked", options={"HIDDEN"}),
        **tables,
    )


def register() -> None:
    _classes[:] = [ShoalCell, ShoalRow, ShoalMatrix]
    flock, obstacle = _flock(), _some_keys("obstacle", "contains")
    for group in _classes:
        bpy.utils.register_class(group)
    # Reading a group would create it, so a plain flag tells which objects are flocks.
    Object.is_shoal_flock = BoolProperty(name="Shoal Flock", options={"HIDDEN"})
    Object.shoal = PointerProperty(type=flock)
    Object.shoal_obstacle = PointerProperty(type=obstacle)


def unregister() -> None:
    del Object.is_shoal_flock, Object.shoal, Object.shoal_obstacle
    for group in reversed(_classes):
        bpy.utils.unregister_class(group)
