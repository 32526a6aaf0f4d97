"""Bakes the artist's animal to poses: meshes that are 1 long, and face -Y with Z up."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from .animation import curve_lists
from .errors import FlockError
from .library import Array
from .stage import Stage, overridden, staged, vertices_of

CLIPS = {
    "fly": "One beat of its wings or tail. By default, the action that it has now",
    "glide": "Plays between bursts of wingbeats. By default, it holds the widest pose",
    "rest": "Plays while it is perched. By default, it holds the narrowest pose",
    "walk": "One cycle of its legs. By default, that of Fly",
}
#: The engine's model for such a species. It has one pose, so its feet are at a known depth.
STAND_IN = "triangle"


@dataclass(frozen=True)
class Clip:
    poses: Array  # (poses, vertices, 3), evenly spaced over a cycle
    frames: float  # its length


@dataclass(frozen=True)
class Animal:
    mesh: Any  # with its faces, UV maps and materials. The caller removes it
    clips: dict[str, Clip]
    warnings: list[str]


def _parts(item: Any) -> list[Any]:
    """Its root, and then all that belongs to it, less the shapes of bones."""
    root = item.find_armature() or item
    parts = [root, *root.children_recursive]
    if root.type == "ARMATURE":
        parts += [other for other in bpy.data.objects if other.find_armature() == root]
    widgets = {bone.custom_shape for part in parts if part.pose for bone in part.pose.bones}
    return [part for part in dict.fromkeys(parts) if part not in widgets]


def _shape_keys(parts: list[Any]) -> list[Any]:
    return [keys for part in parts if (keys := getattr(part.data, "shape_keys", None))]


def _moves(curves: Any, owner: Any) -> bool:
    for curve in curves:
        with suppress(ValueError):
            owner.path_resolve(curve.data_path)
            return True
    return False


@contextmanager
def _playing(action: Any, parts: list[Any]) -> Iterator[None]:
    rigs = [part for part in parts if part.type == "ARMATURE"]
    slots = action.slots if hasattr(action, "slots") else [None]
    players = {
        owner: slot
        for owner in (rigs or parts[:1]) + _shape_keys(parts)
        for slot in reversed(slots)
        if any(_moves(curves, owner) for curves in curve_lists(action, slot))
    }
    if not players:
        raise FlockError(f'the action "{action.name}" moves no part of it; choose another')
    with ExitStack() as restore:
        for owner, slot in players.items():
            if owner.animation_data is None:
                owner.animation_data_create()
                restore.callback(owner.animation_data_clear)
            animation = owner.animation_data
            if animation.use_tweak_mode:
                raise FlockError("one of its NLA strips is being edited; leave tweak mode")
            if slot and animation.action:
                restore.callback(setattr, animation, "action_slot", animation.action_slot)
            restore.enter_context(overridden(animation, "use_nla", False))
            restore.enter_context(overridden(animation, "action", action))
            if slot:
                animation.action_slot = slot
        yield


def _visible_meshes(stage: Stage) -> Iterator[tuple[Any, Any]]:
    return ((mesh, matrix) for owner, mesh, matrix in stage.meshes() if not owner.hide_render)


def _joined_mesh(stage: Stage) -> Any:
    joined = bmesh.new()
    materials: list[Any] = []
    for part, _ in _visible_meshes(stage):
        first = len(joined.faces)
        joined.from_mesh(part.data)
        own = [slot.material and slot.material.original for slot in part.material_slots] or [None]
        maps = joined.loops.layers.uv
        rendered = [maps[layer.name] for layer in part.data.uv_layers if layer.active_render]
        for face in joined.faces[first:]:
            face.material_index = len(materials) + min(face.material_index, len(own) - 1)
            for loop in face.loops if rendered and rendered[0] != maps[0] else ():
                loop[maps[0]].uv = loop[rendered[0]].uv
        materials += own
    for weights in joined.verts.layers.deform.values():
        joined.verts.layers.deform.remove(weights)
    mesh = bpy.data.meshes.new(".Shoal animal")
    for material in materials:
        mesh.materials.append(material)
    joined.to_mesh(mesh)
    if mesh.uv_layers:
        mesh.uv_layers.active_index = 0
        mesh.uv_layers[0].active_render = True
    return mesh


def _sample(stage: Stage, root: Any, first: float, last: float, count: int) -> Clip:
    """In world axes, without the root's own motion or any travel over the cycle."""
    count = count if last > first else 1
    stage.set_frame(first)
    turn = stage.evaluated(root).matrix_world.to_3x3().to_4x4()
    poses = []
    for frame in np.linspace(first, last, count + 1):
        stage.set_frame(frame)
        in_place: Matrix = turn @ stage.evaluated(root).matrix_world.inverted_safe()
        parts = [vertices_of(m.data, in_place @ matrix) for m, matrix in _visible_meshes(stage)]
        poses.append(np.concatenate([np.empty((0, 3)), *parts]))
    if len(poses[0]) == 0:
        raise FlockError("it has no mesh that renders; choose another")
    if len({len(pose) for pose in poses}) > 1:
        raise FlockError("its number of vertices changes as it moves; apply that modifier")
    travel = (poses[-1] - poses[0]).mean(axis=0)
    return Clip(np.array([p - travel * k / count for k, p in enumerate(poses[:-1])]), last - first)


def _sample_clips(
    stage: Stage, species: Any, parts: list[Any], names: list[str]
) -> dict[str, Clip]:
    clips = {}
    for name in names:
        if action := getattr(species, f"action_{name}"):
            with _playing(action, parts):
                first, last = action.frame_range
                clips[name] = _sample(stage, parts[0], first, last, species.pose_count)
    if "fly" not in clips:
        owners = (owner.animation_data for owner in parts + _shape_keys(parts))
        ends = [end for data in owners if data and data.action for end in data.action.frame_range]
        span = (min(ends, default=1), max(ends, default=1))
        clips["fly"] = _sample(stage, parts[0], *span, species.pose_count)
    return clips


def _axis(name: str) -> Array:
    return np.asarray(np.eye(3)["XYZ".index(name[-1])] * (-1 if name[0] == "-" else 1))


def _normalized(clips: dict[str, Clip], species: Any) -> dict[str, Clip]:
    back, up = -_axis(species.forward), _axis(species.up)
    if back @ up != 0:
        raise FlockError("its Forward and Up lie along one axis; change one")
    turn = np.stack([np.cross(back, up), back, up], axis=1)
    fly = clips["fly"].poses @ turn
    low, high = fly.min(axis=1).mean(axis=0), fly.max(axis=1).mean(axis=0)
    length = (high - low)[1]
    if not length > 1e-4 * (high - low).max():
        raise FlockError(f"it has no length along {species.forward}; choose another Forward")
    return {
        name: Clip((clip.poses @ turn - (low + high) / 2) / length, clip.frames)
        for name, clip in clips.items()
    }


def bake_animal(species: Any, scene: Any, names: list[str], foot: float) -> Animal:
    """Bakes these clips. It sits and walks with its lowest point at the depth `foot`."""
    parts = _parts(species.animal)
    with staged(parts, scene) as stage:
        clips = _normalized(_sample_clips(stage, species, parts, names), species)
        mesh = _joined_mesh(stage)
    if not mesh.polygons or {c.poses.shape[1] for c in clips.values()} != {len(mesh.vertices)}:
        bpy.data.meshes.remove(mesh)
        raise FlockError("it has no faces, or other faces in each action; choose another")
    fly = clips["fly"]
    widths = np.ptp(fly.poses[:, :, 0], axis=1)
    defaults = {
        "glide": Clip(fly.poses[[widths.argmax()]], 0),
        "rest": Clip(fly.poses[[widths.argmin()]], 0),
    }
    clips = {name: clips.get(name) or defaults.get(name, fly) for name in names}
    for name in {"rest", "walk"}.intersection(names):
        poses = clips[name].poses
        clips[name] = Clip(poses - [0, 0, foot + poses[:, :, 2].min()], clips[name].frames)
    is_rigged = any(part.type == "ARMATURE" for part in parts) or _shape_keys(parts)
    still = f'"{species.animal.name}" has no action, so it holds one pose; choose one for Fly'
    return Animal(mesh, clips, [still] if is_rigged and fly.frames == 0 else [])
