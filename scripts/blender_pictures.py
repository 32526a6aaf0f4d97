"""Dresses the roof shot, and renders the pictures of docs/guides/blender.md with Cycles.

python -m scripts.blender_pictures ZIP FOLDER
"""

import random
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from scripts.blender_session import install, isolate_preferences

if __name__ == "__main__":
    isolate_preferences()

import bpy
from mathutils import Vector

from scripts import blender_roof as shot
from scripts.blender_roof import Point, add_box, add_prism

#: Each picture's frame and width, and its camera's place, aim and focal length.
PICTURES = {
    "blender-roof": (52, 1280, (10.5, -11.5, 7.6), (0.3, 0, 7.9), 38),
    "blender-sitting": (10, 480, (7.5, -6.5, 7.5), (2.2, -1, 6.9), 50),
    "blender-circling": (135, 480, (15, -22, 7), (0, 0, 8.8), 40),
    "blender-landing": (232, 480, (9, -11.5, 7.8), (0, 0, 7.6), 50),
}
SUN = Vector((0.12, -0.93, 0.34))


def node(tree: Any, kind: str, **inputs: Any) -> Any:
    made = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in inputs.items():
        socket = made.inputs[name.replace("_", " ")]
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, socket)
        else:
            socket.default_value = value
    return made


def ramp(tree: Any, value: Any, stops: Mapping[float, Point]) -> Any:
    made = node(tree, "ValToRGB", Fac=value)
    elements = made.color_ramp.elements
    elements.remove(elements[1])
    for index, (position, color) in enumerate(stops.items()):
        element = elements.new(position) if index else elements[0]
        element.position, element.color = position, (*color, 1)
    return made.outputs[0]


def paint(color: Point, variation: float = 0.15, roughness: float = 0.8) -> Any:
    """Each separate piece of a mesh has its own shade, and some weathering."""
    material = bpy.data.materials.new("Paint")
    tree = material.node_tree
    geometry = node(tree, "NewGeometry").outputs
    stains = node(tree, "TexNoise", Vector=geometry["Position"], Scale=0.9, Detail=6)
    mixed = node(tree, "MixRGB", Color1=stains.outputs[0], Color2=geometry["Random Per Island"])
    stops = {0.5 + k / 3: [c * (1 + k * variation) for c in color] for k in (-1, 1)}
    shader = tree.nodes["Principled BSDF"]
    tree.links.new(ramp(tree, mixed.outputs[0], stops), shader.inputs["Base Color"])
    shader.inputs["Roughness"].default_value = roughness
    return material


def painted(item: Any, material: Any) -> Any:
    item.data.materials.append(material)
    return item


def add_tiles(material: Any) -> Any:
    """Curved clay tiles, whose crests lie just over the surface that the birds sit on."""
    vertices: list[Point] = []
    faces = []
    columns, rows = 44, 12
    length, run = shot.LENGTH + 2 * shot.OVERHANG, shot.WIDTH / 2 + shot.OVERHANG + 0.05
    profile = list(enumerate([0.002, 0.03, 0.042, 0.03, 0.002]))
    for side in (-1, 1):
        for row in range(rows):
            for column in range(columns):
                first, lift = len(vertices), random.uniform(0.025, 0.04)
                for y, up in ((row / rows * run, 0), ((row + 1.08) / rows * run, lift)):
                    xs = (((column + k / 4) / columns - 0.5) * length for k, _ in profile)
                    zs = (shot.roof_height(y) + height + up for _, height in profile)
                    vertices += [(x, side * y, z) for x, z in zip(xs, zs, strict=True)]
                faces += [(k, k + 1, k + 6, k + 5) for k in range(first, first + 4)]
    tiles = shot.add_mesh("Tiles", vertices, faces)
    tiles.data.shade_smooth()
    return painted(tiles, material)


def add_window(center: Point, faces_x: bool, trim: Any, glass: Any) -> list[Any]:
    pieces = [(1.15, 0.08, 1.5, trim), (0.95, 0.1, 1.3, glass)]
    pieces += [(0.05, 0.14, 1.3, trim), (0.95, 0.14, 0.05, trim)]
    return [
        painted(add_box("Window", center, (y, x, z) if faces_x else (x, y, z)), material)
        for x, y, z, material in pieces
    ]


def dress_house(walls: Any, roof: Any, color: Point, tile_color: Point) -> list[Any]:
    """Returns all its objects."""
    trim, glass = paint((0.8, 0.78, 0.72), 0.05), paint((0.015, 0.025, 0.04), 0, 0.08)
    parts = [painted(walls, paint(color)), painted(roof, trim), add_tiles(paint(tile_color, 0.6))]
    painted(roof, paint((0.05, 0.02, 0.01)))
    for under_tiles in roof.data.polygons[:2]:
        under_tiles.material_index = 1
    for z in (1.3, 3.55):
        for x in (-3.9, -1.3, 1.3, 3.9):
            parts += add_window((x, -shot.WIDTH / 2, z), False, trim, glass)
        for y in (-1.6, 1.6):
            parts += add_window((shot.LENGTH / 2, y, z), True, trim, glass)
    return parts + add_window((shot.LENGTH / 2, 0, 5.6), True, trim, glass)


def dress_chimney(chimney: Any, clay: Any) -> list[Any]:
    bricks = paint((0, 0, 0))
    tree = bricks.node_tree
    x, y, z = node(tree, "SeparateXYZ", Vector=node(tree, "TexCoord").outputs["Object"]).outputs
    around = node(tree, "Math")
    for socket, coordinate in zip(around.inputs, (x, y), strict=False):
        tree.links.new(coordinate, socket)
    colors = {"Color1": (0.33, 0.1, 0.05, 1), "Color2": (0.18, 0.06, 0.04, 1)}
    place = node(tree, "CombineXYZ", X=around.outputs[0], Y=z).outputs[0]
    pattern = node(tree, "TexBrick", Vector=place, Scale=2, Mortar=(0.45, 0.4, 0.35, 1), **colors)
    tree.links.new(pattern.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    top = Vector(shot.CHIMNEY_CENTER) + Vector((0, 0, shot.CHIMNEY_SIZE[2] / 2))
    parts = [painted(chimney, bricks)]
    parts.append(painted(add_box("Cap", top, (1.25, 0.95, 0.12)), paint((0.5, 0.47, 0.42))))
    for side in (-0.27, 0.27):
        place = top + Vector((side, 0, 0.25))
        bpy.ops.mesh.primitive_cone_add(radius1=0.16, radius2=0.12, depth=0.45, location=place)
        parts.append(painted(bpy.context.object, clay))
    return parts


def add_village() -> None:
    """Neighbors beyond the birds' circle, the sea, and headlands."""
    colors = [(0.75, 0.72, 0.62), (0.45, 0.08, 0.05), (0.14, 0.3, 0.38), (0.75, 0.55, 0.3)]
    places = [(-24, 9, 0.3), (-22, 27, 1.4), (-5, 28, 0.1), (-42, 22, 0.2), (-44, 44, 1.2)]
    for index, (x, y, turn) in enumerate(places):
        parts = dress_house(*shot.add_house(), colors[index % 4], (0.3, 0.1, 0.055))
        stack = add_box("Chimney", shot.CHIMNEY_CENTER, shot.CHIMNEY_SIZE)
        root = bpy.data.objects.new("Neighbor", None)
        bpy.context.collection.objects.link(root)
        root.location, root.rotation_euler.z, root.scale = (x, y, 0), turn, (0.85,) * 3
        for part in parts + dress_chimney(stack, paint((0.45, 0.17, 0.08))):
            part.parent = root
    grass = paint((0.13, 0.17, 0.05), 0.5)
    painted(bpy.data.objects["Ground"], grass)
    painted(add_box("Shore", (-35, 5, -0.6), (90, 100, 1)), grass)
    painted(add_box("Sea", (0, 0, -2), (9000, 9000, 1)), paint((0.01, 0.09, 0.17), 0, 0.4))
    for x, y, height, haze in ((-1150, 700, 55, 0.6), (-1500, 1500, 75, 0.9)):
        outline = [
            (30 * k, height * (1 - (k / 20) ** 2) * random.uniform(0.9, 1) - 2)
            for k in range(-20, 21)
        ]
        hills = add_prism("Headland", 50, outline[::-1])
        hills.location, hills.rotation_euler.z = (x, y, 0), -0.8
        painted(hills, paint([haze * c for c in (0.17, 0.25, 0.36)], 0, 1))


def add_sky() -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("Sky")
    tree = world.node_tree
    direction = node(tree, "TexCoord").outputs["Generated"]
    height = node(tree, "SeparateXYZ", Vector=direction).outputs["Z"]
    stops = {0.0: (0.62, 0.62, 0.62), 0.05: (0.27, 0.43, 0.64), 0.24: (0.05, 0.16, 0.43)}
    blue = ramp(tree, height, {**stops, 0.5: (0.1, 0.2, 0.46), 0.8: (0.45, 0.5, 0.62)})
    flat = node(tree, "Mapping", Vector=direction, Scale=(1, 1, 6)).outputs[0]
    noise = node(tree, "TexNoise", Vector=flat, Scale=2.6, Detail=7, Roughness=0.6).outputs[0]
    cover = ramp(tree, noise, {0.52: (0, 0, 0), 0.8: (0.7, 0.7, 0.7)})
    sky = node(tree, "MixRGB", Fac=cover, Color1=blue, Color2=(0.85, 0.72, 0.62, 1))
    tree.links.new(sky.outputs[0], tree.nodes["Background"].inputs["Color"])
    bpy.ops.object.light_add(type="SUN", rotation=SUN.to_track_quat("Z", "Y").to_euler())
    bpy.context.object.data.energy, bpy.context.object.data.color = 3.6, (1, 0.84, 0.64)


def dress() -> None:
    random.seed(1)
    objects = bpy.data.objects
    dress_house(objects["Walls"], objects["Roof"], (0.75, 0.5, 0.17), (0.36, 0.11, 0.05))
    dress_chimney(objects["Chimney"], paint((0.45, 0.17, 0.08)))
    add_village()
    add_sky()
    bpy.ops.object.camera_add()
    scene = bpy.context.scene
    scene.camera = bpy.context.object
    scene.camera.data.clip_end = 10_000
    scene.render.engine, scene.cycles.samples, scene.cycles.max_bounces = "CYCLES", 16, 4
    scene.render.use_motion_blur, scene.render.motion_blur_shutter = True, 0.2
    scene.view_settings.view_transform = "Standard"
    scene.render.image_settings.file_format, scene.render.image_settings.quality = "JPEG", 86


def render(path: Path, frame: int, width: int, eye: Point, aim: Point, lens: float) -> None:
    scene = bpy.context.scene
    sight = Vector(aim) - Vector(eye)
    scene.camera.location = eye
    scene.camera.rotation_euler = sight.to_track_quat("-Z", "Y").to_euler()
    camera = scene.camera.data
    camera.lens, camera.dof.use_dof = lens, True
    camera.dof.focus_distance, camera.dof.aperture_fstop = 0.9 * sight.length, 0.9
    scene.render.resolution_x, scene.render.resolution_y = width, width * 9 // 16
    scene.render.filepath = str(path)
    scene.frame_set(frame)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    archive, folder = (Path(word).resolve() for word in sys.argv[1:3])
    install(archive)
    bpy.ops.wm.read_homefile(use_empty=True)
    shot.build()
    dress()
    for name, settings in PICTURES.items():
        render(folder / f"{name}.jpg", *settings)
