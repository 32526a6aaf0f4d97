"""Makes a new flock from presets.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

from .keys import parts_of, title
from .space import Space, meters_per_unit
from .tables import SECTIONS, add_table, convert_lengths


@cache
def presets() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _fill(table: Any, values: dict[str, Any], meters: float) -> None:
    flock = table.id_data
    for name, value in values.items():
        part = next(part for part in parts_of(table) if hasattr(part, name))
        if name.endswith("_object"):
            value = bpy.data.objects.new(value, None)
            value.parent, value.empty_display_size = flock, 1 / meters
            flock.users_collection[0].objects.link(value)
        setattr(part, name, value)
    convert_lengths(table, meters)


def add_flock(name: str, scene: Any, collection: Any) -> Any:
    preset, meters = presets()[name], meters_per_unit(scene)
    label = title(name.replace("-", " "))
    flock = bpy.data.objects.new(label, bpy.data.meshes.new(label))
    flock.location = scene.cursor.location + Vector((0, 0, preset["height"] / meters))
    collection.objects.link(flock)
    flock.is_shoal_flock = True
    settings = flock.shoal
    settings.frame_start = scene.frame_start
    _fill(settings.world, preset["world"], meters)
    _fill(settings.time, preset["time"], meters)
    space = Space.of(flock, scene)
    settings.substeps = max(1, round(preset["rate"] * space.speed / space.fps))
    for section in SECTIONS:
        for values in preset.get(section, ()):
            _fill(add_table(flock, section, values.get("type", "")), values, meters)
        setattr(settings, f"active_{section}", 0)
    return flock
