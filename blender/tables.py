"""Adds, renames and removes a flock's species, behaviors, emitters and attributes."""

import re
from collections.abc import Container, Iterator
from itertools import count
from typing import Any

import numpy as np

from .animation import curves_of
from .keys import settings_of

SECTIONS = ("species", "attribute", "behavior", "emitter")


def tables_of(flock: Any) -> Iterator[Any]:
    for section in SECTIONS:
        yield from getattr(flock.shoal, section)


def unique_name(name: str, taken: Container[str]) -> str:
    numbered = (f"{name}{k}" if k > 1 else name for k in count(1))
    return next(candidate for candidate in numbered if candidate not in taken)


def convert_lengths(table: Any, meters: float) -> None:
    """Turns a new table's values from meters into the scene's units."""
    if meters == 1:
        return
    for part, key, chosen in settings_of(table):
        if key.length_power == 0:
            continue
        for form in {"number", "range", "vector"}.intersection(key.forms):
            name = key.property_name(form)
            setattr(part, name, (np.array(getattr(part, name)) / meters**key.length_power).tolist())
        if len(key.forms) > 1:
            setattr(part, key.property_name("form"), chosen)


def add_table(flock: Any, section: str, kind: str = "") -> Any:
    tables = getattr(flock.shoal, section)
    name = unique_name(kind or ("agent" if section == "species" else section), tables)
    table = tables.add()
    table.name = name
    if kind:
        table.type = kind
    setattr(flock.shoal, f"active_{section}", len(tables) - 1)
    return table


def remove_item(items: Any, index: int) -> None:
    """F-curves address an item by its index, so those of the later ones move down with them."""
    pattern = re.compile(re.escape(items.path_from_id()) + r"\[(\d+)\]")
    for curves, curve in list(curves_of(items.id_data)):
        found = pattern.match(curve.data_path)
        if found and int(found[1]) == index:
            curves.remove(curve)
        elif found and int(found[1]) > index:
            path = curve.data_path
            curve.data_path = f"{path[: found.start(1)]}{int(found[1]) - 1}{path[found.end(1) :]}"
    items.remove(index)


def species_names(text: str, flock: Any) -> list[str]:
    """Commas separate the names, unless the whole text is one."""
    if text in flock.shoal.species:
        return [text]
    return [name.strip() for name in text.split(",") if name.strip()]


def rename_species(species: Any) -> None:
    """Updates the keys that list it."""
    flock, old = species.id_data, species.previous_name
    species.previous_name = species.name
    if not old or old in flock.shoal.species:
        return
    for table in tables_of(flock):
        for part, key, form in settings_of(table):
            if form != "species":
                continue
            text = getattr(part, key.property_name(form))
            names = [old] if text == old else species_names(text, flock)
            if old in names:
                renamed = (species.name if name == old else name for name in names)
                setattr(part, key.property_name(form), ", ".join(renamed))
