"""Reads a simulation's agents as Blender's point attributes, and writes those to a mesh."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .cache import Agents
from .document import Document
from .library import Array, Simulation
from .nodes import POSE, ROTATION, SCALE
from .poses import Layout
from .space import quaternion_to_z_up, to_z_up

#: An attribute's type and its field, by the numbers in a row.
_FLOAT_TYPES = {1: ("FLOAT", "value"), 3: ("FLOAT_VECTOR", "vector"), 4: ("FLOAT_COLOR", "color")}
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def _pose_at(phase: Array, first: float, count: float) -> Array:
    return np.asarray(int(first) + (phase * count + 0.5).astype(np.int32) % int(count))


def _animal_poses(layout: Layout, phase: Array, ids: Array, weights: Agents, frame: float) -> Array:
    """A change of clip shows the halfway pose for the middle half of its cross-fade."""
    first, count, _ = layout.clips["fly"]
    poses = _pose_at(phase, first, count)
    if not layout.blends:
        return poses
    strengths = np.array([weights[name] for name in layout.blends])
    strongest = strengths.argmax(axis=0)
    for index, (name, halfway) in enumerate(layout.blends.items()):
        clip_first, clip_count, frames = layout.clips[name]
        # Gliding and resting go by the clock, and each agent has its own timing.
        own = phase if name == "walk" else (frame / max(frames, 1) + ids * _GOLDEN_RATIO) % 1
        weight = np.where(strongest == index, strengths[index], 0)
        poses = np.where(weight > 0.25, _pose_at(phase, halfway, count), poses)
        poses = np.where(weight > 0.75, _pose_at(own, clip_first, clip_count), poses)
    return poses


def _read(document: Document, layouts: list[Layout], simulation: Simulation, count: int) -> Agents:
    """As the engine has them. A column that the scene lacks is zeros."""
    shapes: dict[str, tuple[int, ...]] = {"velocity": (3,), "orientation": (4,)}
    shapes |= {f"clip_{name}": () for layout in layouts for name in layout.blends}
    shapes |= {table["name"]: () for table in document.tables["attribute"]}
    columns = {name: np.empty((count, *shape), np.float32) for name, shape in shapes.items()}
    for name, values in columns.items():
        if not simulation.read(name, values):
            values[:] = (0, 0, 0, 1) if name == "orientation" else 0
    return columns


def capture(
    document: Document, layouts: list[Layout], simulation: Simulation
) -> Callable[[], Agents]:
    space, info = document.space, simulation.info()
    count = info.agents
    columns = _read(document, layouts, simulation, count)
    transform, color = np.empty((count, 3, 4), np.float32), np.empty((count, 4), np.float32)
    phase = np.empty(count, np.float32)
    pose, state, ids, species = np.empty((4, count), np.int32)
    labels = {"id": ids, "species": species, "state": state, "phase": phase, "color": color}
    simulation.write_instances(transform=transform, pose=pose, **labels)

    def convert() -> Agents:
        color[:, 3] = 1
        if any(firsts := [layout.first for layout in layouts]):
            pose[:] += np.array(firsts, np.int32)[species]
        for index, layout in enumerate(layouts):
            if layout.clips:
                own = species == index
                weights = {name: columns[f"clip_{name}"][own] for name in layout.blends}
                frame = info.time / space.speed * space.fps
                pose[own] = _animal_poses(layout, phase[own], ids[own], weights, frame)
        position = to_z_up(transform[:, :, 3], 1 / space.meters)
        if any(info.origin):
            position += to_z_up(info.origin[:], 1 / space.meters)
        x, y, z = transform[:, 0, :3].T
        return {
            **{table["name"]: columns[table["name"]] for table in document.tables["attribute"]},
            **labels,
            "position": position,
            "velocity": to_z_up(columns["velocity"], space.speed / space.meters),
            POSE: pose,
            ROTATION: quaternion_to_z_up(columns["orientation"]),
            SCALE: np.sqrt(x * x + y * y + z * z) / space.meters,
        }

    return convert


def _type_of(name: str, values: Array) -> tuple[str, str]:
    if name == ROTATION:
        return "QUATERNION", "value"
    if values.dtype.kind == "i":
        return "INT", "value"
    return _FLOAT_TYPES[values.shape[1] if values.ndim > 1 else 1]


def write_points(mesh: Any, agents: Agents) -> None:
    count = len(agents["id"])
    names = {name for name in mesh.attributes.keys() if not name.startswith(".")}  # noqa: SIM118
    if len(mesh.vertices) != count or names != agents.keys():
        mesh.clear_geometry()
        mesh.vertices.add(count)
    for name, values in agents.items() if count > 0 else ():
        kind, field = _type_of(name, values)
        attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
        attribute.data.foreach_set(field, values.ravel())
    mesh.update()
