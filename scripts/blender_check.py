"""Imports USD and GLB exports into Blender, checks them against the CSV, and renders them.

Run it through scripts/blender.
"""

import csv
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector, kdtree

PROGRAM, FOLDER = (Path(word).resolve() for word in sys.argv[1:3])
FRAMES = (8, 10, 12)
#: The length of each species' animals, in meters, once `one_size` has evened them.
LENGTHS = {"bird": 0.6, "sardine": 0.28, "snapper": 0.5, "anthias": 0.26, "shark": 2.8}
OBSTACLE_SCENE = """
world = { size = 12, boundary = "open" }
species = [{ count = 50, model = "bird", radius = 0.2, min_speed = 1 }]
obstacle = [{ name = "set", file = "set.obj", units = "cm", up = "z" }]
"""
BLUR_SCENE = """
world.boundary = "open"
[[species]]
count = 1
model = { file = "bird", length = 0.3 }
spawn = { center = [-5, 0, 0], size = 0, direction = [1, 0, 0], speed = 30 }
"""
ACTING_SCENE = """
world = { size = 30, boundary = "open" }
time.duration = 11
camera = { follow = 0, offset = [2, 0.6, 1.2] }
obstacle = [{ name = "roof", shape = "box", size = [6, 2, 6], position = [0, -1, 0] }]
behavior = [
  { type = "perch", on = "roof", perched = true, leave = 0.5, land = 4 },
  { type = "orbit", center = [0, 8, 0], radius = 6 },
]
[[species]]
count = 1
model = { file = "bird", length = 1 }
radius = 0.4
min_speed = 4
max_speed = 8
flapping = "effort"
"""


def run(*arguments: str) -> None:
    subprocess.run([PROGRAM, "run", *arguments], cwd=FOLDER, check=True)


def import_file(path: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 30
    if path.suffix == ".usda":
        bpy.ops.wm.usd_import(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path))


def drawn_meshes() -> Iterator[tuple[Matrix, Any]]:
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH" and (instance.is_instance or instance.show_self):
            yield instance.matrix_world.copy(), instance.object.data


def check_frame(table: Path, frame: int) -> str:
    """Each agent in the table must have a mesh with its position, length and orientation."""
    bpy.context.scene.frame_set(frame)
    found = []
    for matrix, mesh in drawn_meshes():
        if len(mesh.vertices) < 5000 and matrix.to_scale().x > 0:
            along = [vertex.co.y for vertex in mesh.vertices]
            found.append((matrix, (max(along) - min(along)) * matrix.to_scale().y))
    positions = kdtree.KDTree(len(found))
    for index, (matrix, _) in enumerate(found):
        positions.insert(matrix.translation, index)
    positions.balance()

    with table.open() as file:
        rows = [row for row in csv.DictReader(file) if int(row["frame"]) == frame]
    meters = degrees = stretch = 0.0
    for row in rows:
        _, index, distance = positions.find([float(row[key]) for key in "xyz"])
        matrix, length = found[index]
        rotation = Quaternion([float(row[f"q{key}"]) for key in "wxyz"])
        for axis in (Vector((0, -1, 0)), Vector((0, 0, 1))):  # its nose and its back
            degrees = max(degrees, 57.3 * (matrix.to_3x3() @ axis).angle(rotation @ axis))
        meters = max(meters, distance)
        stretch = max(stretch, abs(length / LENGTHS[row["species"]] - 1))
    verdict = (
        f"{len(rows)} animals within {meters:.1e} m, {degrees:.2f}° and {stretch:.1%} of length"
    )
    if meters > 1e-4 or degrees > 0.2 or stretch > 0.1:
        sys.exit(f"{table.stem}, frame {frame}: {verdict}")
    return verdict


def one_size(*species: str) -> list[str]:
    return [f"--set=species.{name}.radius={LENGTHS[name] / 2}" for name in species]


def light_the_scene() -> None:
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (0.45, 0.62, 0.85, 1)
    bpy.ops.object.light_add(type="SUN", rotation=(0.6, 0.3, 0))
    bpy.context.object.data.energy = 3
    scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 8
    scene.cycles.use_denoising = False
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = 640, 360


def check_scene(name: str, *options: str) -> None:
    arguments = (name, "--seconds=0.5", *options)
    run(*arguments, f"--out={name}.usda", f"--out={name}.glb", f"--out={name}.csv", "--up=z")
    for extension in ("usda", "glb"):
        import_file(FOLDER / f"{name}.{extension}")
        light_the_scene()
        for frame in FRAMES:
            print(f"== {name}.{extension}:", check_frame(FOLDER / f"{name}.csv", frame))
            bpy.context.scene.render.filepath = str(FOLDER / f"{name}-{extension}-{frame}.png")
            bpy.ops.render.render(write_still=True)


def corners_of(name: str) -> list[Vector]:
    thing = bpy.data.objects[name]
    return [thing.matrix_world @ vertex.co for vertex in thing.data.vertices]


def check_obstacle() -> None:
    """An asymmetric mesh exported from Blender in centimeters must round-trip to the same place."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.mesh.primitive_monkey_add(location=(1, 2, 3), rotation=(0.3, 0.2, 1))
    original = corners_of("Suzanne")
    path = str(FOLDER / "set.obj")
    bpy.ops.wm.obj_export(filepath=path, global_scale=100, up_axis="Z", forward_axis="Y")
    (FOLDER / "set.toml").write_text(OBSTACLE_SCENE)
    run("set.toml", "--seconds=0.2", "--units=cm", "--up=z", "--out=set.usda", "--out=set.glb")
    for name in ("set.usda", "set.glb"):
        import_file(FOLDER / name)
        corners = corners_of("set")
        gap = max(min((a - b).length for b in corners) for a in original)
        print(f"== {name}: the obstacle is back within {gap:.1e} m")
        if gap > 1e-4:
            sys.exit(f"{name} does not line up with the original mesh")


def variance_of_image(is_blurred: bool) -> float:
    """Renders the 2 m around the origin from above, and gives the alpha's variance along x."""
    scene = bpy.context.scene
    scene.render.use_motion_blur = is_blurred
    scene.render.filepath = str(FOLDER / f"blur-{is_blurred}.png".lower())
    bpy.ops.render.render(write_still=True)
    pixels = np.array(bpy.data.images.load(scene.render.filepath).pixels)
    alpha = pixels.reshape(200, 200, 4)[:, :, 3].sum(axis=0)
    return float(np.cov(np.arange(200) / 100, aweights=alpha, ddof=0))


def check_motion_blur() -> None:
    """A bird that flies 1 m in a frame must be smeared evenly over 0.5 m by a half-open shutter."""
    (FOLDER / "blur.toml").write_text(BLUR_SCENE)
    run("blur.toml", "--seconds=0.4", "--out=blur.usda", "--out=blur.glb")
    for name in ("blur.usda", "blur.glb"):
        import_file(FOLDER / name)
        light_the_scene()
        scene = bpy.context.scene
        bpy.ops.object.camera_add(location=(0, 0, 5))
        scene.camera = bpy.context.object
        scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", 2
        scene.render.resolution_x = scene.render.resolution_y = 200
        scene.render.film_transparent = True
        scene.render.motion_blur_shutter = 0.5
        scene.cycles.samples = 64
        scene.frame_set(5)
        # An even smear of length L adds L²/12 to the variance.
        smear = (12 * (variance_of_image(True) - variance_of_image(False))) ** 0.5
        print(f"== {name}: the blur covers {smear / 0.5:.1%} of the shutter")
        if abs(smear / 0.5 - 1) > 0.05:
            sys.exit(f"{name} is not blurred over its whole shutter")


def wingspan_and_feet(frame: int) -> tuple[float, float]:
    """The width of the one bird, and the height of its lowest point."""
    bpy.context.scene.frame_set(frame)
    matrix, mesh = max(drawn_meshes(), key=lambda found: len(found[1].vertices))
    points = [vertex.co for vertex in mesh.vertices]
    return float(np.ptp([p.x for p in points])), min((matrix @ p).z for p in points)


def check_acting() -> None:
    """A bird must sit with its wings folded, open them to take off and to glide, and sit again."""
    (FOLDER / "acting.toml").write_text(ACTING_SCENE)
    run("acting.toml", "--out=acting.usda", "--out=acting.glb", "--out=acting.csv")
    table = np.genfromtxt(FOLDER / "acting.csv", delimiter=",", names=True)
    frames = {
        "sits": 5,
        "takes-off": 24,
        "glides": int(np.flatnonzero(table["clip_glide"] == 1)[2]),
        "flares": int(np.flatnonzero(table["state"] == 1)[-10]),
        "has-landed": len(table) - 1,
    }
    for extension in ("usda", "glb"):
        import_file(FOLDER / f"acting.{extension}")
        light_the_scene()
        for pose, frame in frames.items():
            span, feet = wingspan_and_feet(frame)
            verdict = f"acting.{extension} {pose}: {span:.2f} m wide, and {feet:.2f} m up"
            print("==", verdict)
            is_right = span < 0.4 and abs(feet) < 0.02 if table["state"][frame] == 2 else span > 0.8
            if not is_right or (pose == "glides" and span < 1.7):
                sys.exit(verdict)
            bpy.context.scene.render.filepath = str(FOLDER / f"acting-{extension}-{pose}.png")
            bpy.ops.render.render(write_still=True)


check_acting()
check_obstacle()
check_motion_blur()
check_scene("birds", *one_size("bird"), "--set=camera.follow=17", "--set=camera.zoom=0.6")
check_scene(
    "reef",
    *one_size("sardine", "snapper", "anthias"),
    "--set=camera.follow=1150",
    "--set=camera.zoom=0.6",
)
