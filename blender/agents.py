"""Reads a simulation's agents as Blender's point attributes, and writes those to a mesh."""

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


def capture(document: Document, layouts: list[Layout], simulation: Simulation) -> Agents:
    space, info = document.space, simulation.info()
    count = info.agents

    def column(name: str, *width: int) -> Array:
        """Zeros, if the scene does not have it."""
        values = np.zeros((count, *width), np.float32)
        simulation.read(name, values)
        return values

    transform, color = np.empty((count, 3, 4), np.float32), np.ones((count, 4), np.float32)
    phase = np.empty(count, np.float32)
    pose, state, ids, species = np.empty((4, count), np.int32)
    simulation.write_instances(
        transform=transform,
        color=color,
        phase=phase,
        pose=pose,
        state=state,
        id=ids,
        species=species,
    )
    if any(firsts := [layout.first for layout in layouts]):
        pose += np.array(firsts, np.int32)[species]
    weights = {name: column(f"clip_{name}") for name in {n for a in layouts for n in a.blends}}
    for index, layout in enumerate(layouts):
        if layout.clips:
            own = species == index
            own_weights = {name: weight[own] for name, weight in weights.items()}
            frame = info.time / space.speed * space.fps
            pose[own] = _animal_poses(layout, phase[own], ids[own], own_weights, frame)

    orientation = np.empty((count, 4), np.float32)
    if not simulation.read("orientation", orientation):
        orientation[:] = (0, 0, 0, 1)
    position = to_z_up(transform[:, :, 3], 1 / space.meters)
    if any(info.origin):
        position += to_z_up(info.origin[:], 1 / space.meters)
    x, y, z = transform[:, 0, :3].T
    return {
        **{table["name"]: column(table["name"]) for table in document.tables["attribute"]},
        "position": position,
        "velocity": to_z_up(column("velocity", 3), space.speed / space.meters),
        "id": ids,
        "species": species,
        "state": state,
        "phase": phase,
        "color": color,
        POSE: pose,
        ROTATION: quaternion_to_z_up(orientation),
        SCALE: np.sqrt(x * x + y * y + z * z) / space.meters,
    }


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
