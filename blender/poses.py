"""The collection of meshes that a flock instances, one for each pose of each model.

It is saved with the file, in no scene, and made again only when what it stands for changes.
"""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import Any

import bmesh
import bpy
import numpy as np

from .animal import CLIPS, bake_animal
from .document import Document
from .errors import FlockError
from .library import Array, Model, Simulation
from .nodes import VERTEX_COLOR, default_material
from .space import to_z_up

_SIGNATURE, _LAYOUT = "shoal_signature", "shoal_layout"


@dataclass
class Layout:
    """Where one species' poses lie in the collection."""

    first: int
    #: For the artist's animal: each clip's first pose, its number of poses, and its frames.
    clips: dict[str, list[float]] = field(default_factory=dict)
    #: The first of the poses that lie halfway between each of "fly" and another clip.
    blends: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Source:
    species: Any
    model: Model | None
    clips: list[str]

    def signature(self) -> str:
        species = self.species
        blocks = [species.material, species.animal]
        blocks += [getattr(species, f"action_{clip}") for clip in CLIPS]
        settings = [block and block.name_full for block in blocks]
        if species.animal:
            settings += [self.clips, species.forward, species.up, species.pose_count]
        shape = self.model.poses.tobytes() if self.model else b""
        return hashlib.sha1(repr(settings).encode() + shape, usedforsecurity=False).hexdigest()


def _sources(flock: Any, document: Document, simulation: Simulation) -> list[_Source]:
    """One for each of the engine's species, where each kind counts."""
    types = {table["type"] for table in document.tables["behavior"]}
    sources: list[_Source] = []
    for species, table in zip(flock.shoal.species, document.tables["species"], strict=True):
        played = (True, table.get("flapping") == "effort", "perch" in types, "walk" in types)
        clips = [clip for clip, is_played in zip(CLIPS, played, strict=True) if is_played]
        source = _Source(species, simulation.model(len(sources)), clips)
        sources += [source] * table.get("kinds", 1)
    return sources


def _add_poses(meshes: list[Any], template: Any, poses: Array) -> int:
    first = len(meshes)
    for pose in poses:
        mesh = template.copy()
        mesh.vertices.foreach_set("co", pose.astype(np.float32).ravel())
        mesh.update()
        meshes.append(mesh)
    return first


def _without_back_faces(model: Model) -> Model:
    """A wing or a fin has each triangle twice, for renderers that cull. Blender's would fight."""
    places = np.unique(model.poses[0], axis=0, return_inverse=True)[1].ravel()
    firsts = np.unique(np.sort(places[model.triangles]), axis=0, return_index=True)[1]
    used, corners = np.unique(model.triangles[np.sort(firsts)], return_inverse=True)
    return Model(model.poses[:, used], model.colors[used], corners.reshape(-1, 3))


def _built_in(meshes: list[Any], source: _Source) -> Layout:
    mesh = bpy.data.meshes.new(".Shoal model")
    if source.model:
        model = _without_back_faces(source.model)
        poses, colors = to_z_up(model.poses), model.colors
        mesh.from_pydata(poses[0].tolist(), [], model.triangles.tolist())
    else:
        ball = bmesh.new()
        bmesh.ops.create_icosphere(ball, subdivisions=2, radius=0.5)
        ball.to_mesh(mesh)
        poses = np.array([[vertex.co for vertex in ball.verts]])
        colors = np.ones((len(ball.verts), 4), np.float32)
    mesh.shade_smooth()
    mesh.attributes.new(VERTEX_COLOR, "FLOAT_COLOR", "POINT").data.foreach_set(
        "color", colors.ravel()
    )
    mesh.materials.append(source.species.material or default_material())
    layout = Layout(_add_poses(meshes, mesh, poses))
    bpy.data.meshes.remove(mesh)
    return layout


def _own(meshes: list[Any], source: _Source, scene: Any) -> Layout:
    assert source.model
    foot = -float(source.model.poses[:, :, 1].min())
    try:
        animal = bake_animal(source.species, scene, source.clips, foot)
    except FlockError as error:
        layout = _built_in(meshes, source)
        layout.warnings.append(f'the animal "{source.species.animal.name}": {error}')
        return layout
    layout = Layout(len(meshes), warnings=animal.warnings)
    for name, clip in animal.clips.items():
        first = _add_poses(meshes, animal.mesh, clip.poses)
        layout.clips[name] = [first, len(clip.poses), clip.frames]
        if name != "fly":
            halfway = (animal.clips["fly"].poses + clip.poses[0]) / 2
            layout.blends[name] = _add_poses(meshes, animal.mesh, halfway)
    bpy.data.meshes.remove(animal.mesh)
    return layout


def layouts_of(collection: Any) -> list[Layout]:
    return [Layout(**fields) for fields in json.loads(collection[_LAYOUT])]


def mark_outdated(collection: Any) -> None:
    collection[_SIGNATURE] = ""


def remove_if_unused(collection: Any) -> None:
    if collection and collection.users == 0 and _LAYOUT in collection:
        poses = list(collection.objects)
        bpy.data.batch_remove([collection, *poses, *(pose.data for pose in poses)])


def pose_collection(
    current: Any, flock: Any, scene: Any, document: Document, simulation: Simulation
) -> Any:
    """`current` if that is up to date, or else a new one."""
    sources = _sources(flock, document, simulation)
    signatures = [source.signature() for source in sources]
    if current and current.get(_SIGNATURE) == " ".join(signatures):
        return current
    meshes: list[Any] = []
    layouts: dict[str, Layout] = {}
    for source, signature in zip(sources, signatures, strict=True):
        if signature not in layouts:
            is_own = source.species.animal is not None
            layouts[signature] = (
                _own(meshes, source, scene) if is_own else _built_in(meshes, source)
            )
    collection = bpy.data.collections.new("Shoal Poses")
    for index, mesh in enumerate(meshes):
        # Collection Info sorts by name. Blender's ".001" on a clash comes last, and does no harm.
        mesh.name = f"Shoal pose {index:05} of {collection.name}"
        collection.objects.link(bpy.data.objects.new(mesh.name, mesh))
    collection[_SIGNATURE] = " ".join(signatures)
    collection[_LAYOUT] = json.dumps([asdict(layouts[signature]) for signature in signatures])
    return collection
