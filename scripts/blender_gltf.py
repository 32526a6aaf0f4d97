"""Exports glTF files from Blender, plain and compressed, and checks the bounds that Shoal reads.

Run it through scripts/blender.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import NDArray

PROGRAM, FOLDER, DATA = (Path(word).resolve() for word in sys.argv[1:4])
OPTIONS: dict[str, dict[str, object]] = {
    "plain": {},
    "Draco": {"export_draco_mesh_compression_enable": True},
    "WebP": {"export_image_format": "WEBP"},
}

Bounds = NDArray[np.float64]


def bounds_of(points: object) -> Bounds:
    array = np.array(points, np.float64)
    return np.array([array.min(axis=0), array.max(axis=0)])


def bounds_in_shoal(file: Path) -> list[Bounds]:
    """As an obstacle and as a model."""
    name = json.dumps(str(file))
    (FOLDER / "gltf.toml").write_text(f"""
        world.boundary = "open"
        species = [{{ count = 1, model = {name}, spawn.center = [0, 5000, 0] }}]
        obstacle = [{{ file = {name} }}]""")
    command = [str(PROGRAM), "run", "gltf.toml", "--steps=0", "--poses=1", "--out=gltf.usda"]
    subprocess.run(command, cwd=FOLDER, check=True, capture_output=True)
    text = (FOLDER / "gltf.usda").read_text()
    arrays = re.findall(r"point3f\[\] points = (\[.*?\])", text, re.DOTALL)
    points = (json.loads(array.replace("(", "[").replace(")", "]")) for array in arrays)
    return [bounds_of(each) for each in points]


def bounds_in_blender() -> Bounds:
    """Of the scene's meshes in the rest pose, with y up."""
    for thing in bpy.data.objects:
        thing.animation_data_clear()
    for armature in bpy.data.armatures:
        armature.pose_position = "REST"
    graph = bpy.context.evaluated_depsgraph_get()
    corners = [
        instance.matrix_world @ vertex.co
        for instance in graph.object_instances
        if instance.object.type == "MESH"
        for vertex in instance.object.data.vertices
    ]
    return bounds_of([(x, z, -y) for x, y, z in corners])


def check(what: str, actual: Bounds, expected: Bounds) -> None:
    error = np.abs(actual - expected).max() / np.ptp(expected, axis=0).max()
    print(f"== {what}: within {error:.2%}")
    if error > 0.01:
        failures.append(what)


def import_file(file: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(file), disable_bone_shape=True)


failures: list[str] = []
for source in sorted([*DATA.rglob("*.glb"), *DATA.rglob("*.gltf")]):
    original_obstacle, original_model = bounds_in_shoal(source)
    for label, options in OPTIONS.items():
        import_file(source)
        exported = FOLDER / f"{source.stem}-{label}.glb"
        bpy.ops.export_scene.gltf(filepath=str(exported), **options)
        obstacle, model = bounds_in_shoal(exported)
        check(f"{exported.name} as a model", model, original_model)
        # Blender saves a skinned mesh in its bind pose, which need not be the original's rest pose.
        if not bpy.data.armatures:
            check(f"{exported.name} as an obstacle", obstacle, original_obstacle)
        import_file(exported)
        check(f"{exported.name} against Blender", obstacle, bounds_in_blender())
if failures:
    sys.exit("These do not keep their bounds: " + ", ".join(failures))
