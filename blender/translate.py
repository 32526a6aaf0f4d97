"""Writes a flock and the objects that it refers to as a scene. Nothing else does."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .animal import STAND_IN
from .animation import curves_of
from .assets import Asset, MeshAsset, file_name, read_grid
from .document import Document, Table, animated
from .errors import FlockError
from .keys import Key, is_replaced_by_mesh, settings_of, title
from .sampling import path_of, sample
from .space import Space, quaternion_to_y_up, swap_sizes, to_y_up
from .tables import SECTIONS, species_names, tables_of, unique_name
from .values import continuous, is_default, plain_value, rounded

_POINTERS = {"object", "obstacle", "collection", "mesh", "curve"}
_MAX_WARMUP_FRAMES = 100_000


def _members(pointer: Any) -> list[Any]:
    if isinstance(pointer, bpy.types.Collection):
        return [item for item in pointer.all_objects if not item.is_shoal_flock]
    return [] if pointer is None else [pointer]


def _all_settings(flock: Any) -> Iterator[tuple[Any, Key, str]]:
    for table in tables_of(flock):
        if getattr(table, "enabled", True):
            for part in [table, *_parameters(table)]:
                yield from settings_of(part)


def _parameters(table: Any) -> list[Any]:
    return list(getattr(getattr(table, getattr(table, "type", ""), None), "parameters", ()))


def objects_used_by(flock: Any) -> list[Any]:
    pointers = [flock.shoal.obstacles, flock.shoal.targets]
    pointers += [
        getattr(part, key.property_name(form))
        for part, key, form in _all_settings(flock)
        if form in _POINTERS
    ]
    used = (item for pointer in pointers for item in _members(pointer))
    return [item for item in dict.fromkeys(used) if not item.is_shoal_flock]


def _deforms(item: Any) -> bool:
    shape_keys = getattr(item.data, "shape_keys", None)
    has_rig = any(modifier.type == "ARMATURE" for modifier in item.modifiers)
    return has_rig or bool(shape_keys and shape_keys.animation_data)


class _Translator:
    def __init__(self, flock: Any, scene: Any) -> None:
        self.flock = flock
        self.space = space = Space.of(flock, scene)
        sections = (*SECTIONS, "target", "obstacle")
        self.document = Document(space, tables={section: [] for section in sections})
        warmup = math.ceil(flock.shoal.time.warmup / space.speed * space.fps)
        if warmup > _MAX_WARMUP_FRAMES:
            raise FlockError(f"the warm-up is over {_MAX_WARMUP_FRAMES:,} frames; shorten it")
        self.frames = range(space.first - warmup, space.last + 1)
        self.times = [space.time_of(frame) for frame in self.frames]
        self.samples = sample(flock, scene, objects_used_by(flock), self._readers(), self.frames)
        self.names: dict[str, dict[Any, str]] = {"target": {}, "obstacle": {}}

    def _readers(self) -> dict[str, Callable[[Any], Any]]:
        def read(part_path: str, key: Key, form: str, flock: Any) -> Any:
            return plain_value(flock.path_resolve(part_path), key, form, self.space)

        paths = {curve.data_path.split(".cells[")[0] for _, curve in curves_of(self.flock)}
        return {
            path: partial(read, part.path_from_id(), key, form)
            for part, key, form in _all_settings(self.flock)
            if paths and key.spec["keyframes"] and (path := self._path(part, key, form)) in paths
        }

    @staticmethod
    def _path(part: Any, key: Key, form: str) -> str:
        return f"{part.path_from_id()}.{key.property_name(form)}"

    def translate(self) -> Document:
        settings, document, space = self.flock.shoal, self.document, self.space
        if not settings.species:
            raise FlockError("this flock has no species; add one")
        center = rounded(to_y_up(self.samples.center[:], space.meters))
        document.world = self._keys(settings.world) | {"center": center}
        document.time = self._keys(settings.time) | {
            "speed": space.speed,
            "step": space.step,
            "fps": space.fps,
            "duration": space.time_of(space.last),
            "first_frame": min(max(space.first, 0), 1_000_000),
        }
        self._obstacles(_members(settings.obstacles))
        if settings.obstacles and not document.tables["obstacle"]:
            document.warnings.append(f'the obstacles "{settings.obstacles.name}" have no faces')
        for item in _members(settings.targets):
            self._target(item)
        for section in SECTIONS:
            for table in getattr(settings, section):
                if getattr(table, "enabled", True):
                    document.tables[section].append(self._table(section, table))
        return document

    def _table(self, section: str, table: Any) -> Table:
        result: Table = {"name": table.name} if table.name else {}
        if section == "behavior":
            result["type"] = table.type
        try:
            result |= self._keys(table)
            for parameter in _parameters(table):
                if f"parameters.{parameter.name}" in result:
                    raise FlockError(f'two parameters are named "{parameter.name}"; rename one')
                result[f"parameters.{parameter.name}"] = self._keys(parameter)["value"]
        except FlockError as error:
            raise FlockError(f'{title(section)} "{table.name}": {error}') from error
        if section == "species" and table.animal:
            result["model.file"] = STAND_IN
        return result

    def _keys(self, table: Any) -> Table:
        result: Table = {}
        for part, key, form in settings_of(table):
            if form == "unset" or is_replaced_by_mesh(part, key):
                continue
            if form in _POINTERS or form in ("species", "grid"):
                result |= self._reference(part, key, form)
                continue
            values = self.samples.values.get(self._path(part, key, form))
            if values is None:
                value = plain_value(part, key, form, self.space)
            else:
                value = animated(self.times, continuous(values) if form == "euler" else values)
            if value is not None and not is_default(key, form, value):
                result[key.name] = value
        return result

    def _reference(self, part: Any, key: Key, form: str) -> Table:
        value = getattr(part, key.property_name(form))
        if not value:
            if form in ("species", "mesh") and len(key.forms) == 1:
                return {}
            raise FlockError(f"{key.label} is empty; choose one")
        if form == "species":
            return {key.name: species_names(value, self.flock)}
        if form == "grid":
            path = Path(bpy.path.abspath(value, library=self.flock.library))
            return {key.name: self._asset(path.stem, read_grid(path))}
        if form != "collection" and value.is_shoal_flock:
            raise FlockError(f"{key.label} is a flock; choose another object")
        # Blender keeps a deleted object for as long as a property points to it.
        if form != "collection" and not value.users_collection:
            raise FlockError(f'"{value.name}" has been deleted; choose another for {key.label}')
        if form == "object":
            return {key.name: self._target(value)}
        if form == "curve":
            points, is_closed = path_of(value)
            matrices = map(np.array, self.samples.matrices[value])
            paths = [self._points(points @ m[:3, :3].T + m[:3, 3]) for m in matrices]
            return {key.name: animated(self.times, paths), "closed": is_closed}
        if form == "mesh":
            return self._shape(value, key)
        names = self._obstacles(_members(value))
        if not names:
            raise FlockError(f'"{value.name}" has no faces; choose another for {key.label}')
        return {key.name: names}

    def _points(self, points: Any) -> Any:
        return rounded(to_y_up(points, self.space.meters))

    def _asset(self, label: str, asset: Asset) -> str:
        name = file_name(label, asset)
        self.document.assets[name] = asset
        return name

    def _mesh(self, item: Any) -> str:
        vertices, triangles = self.samples.meshes[item]
        if not np.isfinite(vertices).all():
            raise FlockError(f'"{item.name}" has a vertex that is not a number; remove it')
        if _deforms(item):
            self.document.warnings.append(
                f'"{item.name}" deforms, but agents meet its shape of frame {self.space.first}'
            )
        vertices = to_y_up(vertices, self.space.meters).astype(np.float32)
        return self._asset(item.name, MeshAsset(vertices, triangles.astype(np.uint32)))

    def _transform(self, matrices: list[Any]) -> Table:
        locations, rotations, scales = (
            np.array(parts) for parts in zip(*(m.decompose() for m in matrices), strict=True)
        )
        # The scale of a turning object flickers in its last digit.
        if np.allclose(scales, scales[0], rtol=1e-5, atol=0):
            scales = scales[:1]
        channels = {
            "position": self._points(locations),
            "rotation": continuous(rounded(quaternion_to_y_up(rotations))),
            "scale": rounded(swap_sizes(scales)),
        }
        return {name: animated(self.times, values) for name, values in channels.items()}

    def _shape(self, item: Any, key: Key) -> Table:
        vertices, triangles = self.samples.meshes[item]
        if len(vertices if key.owner == "form" else triangles) == 0:
            raise FlockError(f'"{item.name}" has no faces; choose another for {key.label}')
        matrices = self.samples.matrices[item]
        if key.group != "spawn":
            return {key.name: self._mesh(item), **self._transform(matrices)}
        first = min(self.frames.index(self.space.first), len(matrices) - 1)
        center, rotation, scale = self._transform([matrices[first]]).values()
        placement = {"spawn.center": center, "spawn.rotation": rotation, "spawn.scale": scale}
        return {key.name: self._mesh(item), **placement}

    def _add(self, section: str, item: Any, keys: Table) -> None:
        """An object's name may be one that a scene does not allow, or that a species has."""
        name = "".join(filter(str.isprintable, item.name)).lstrip("=+-@* ")
        name = name.encode()[:90].decode(errors="ignore").strip() or section
        names = self.names[section]
        names[item] = unique_name(name, {*names.values(), *self.flock.shoal.species.keys()})
        self.document.tables[section].append({"name": names[item], **keys})

    def _target(self, item: Any) -> str:
        if item not in self.names["target"]:
            position = self._transform(self.samples.matrices[item])["position"]
            self._add("target", item, {"position": position})
        return self.names["target"][item]

    def _obstacles(self, items: list[Any]) -> list[str]:
        """The names of those that have a surface. Lamps and empties may share their collection."""
        names = self.names["obstacle"]
        for item in items:
            if item in names:
                continue
            if len(self.samples.meshes[item][1]) > 0:
                keys = {"shape": "mesh", "file": self._mesh(item)}
                keys |= self._transform(self.samples.matrices[item])
                self._add("obstacle", item, keys | self._keys(item.shoal_obstacle))
            elif item.type == "MESH":
                self.document.warnings.append(f'"{item.name}" has no faces, so it is no obstacle')
        return [names[item] for item in items if item in names]


def translate(flock: Any, scene: Any) -> Document:
    return _Translator(flock, scene).translate()
