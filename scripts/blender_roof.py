"""The roof shot of docs/guides/blender.md: gulls sit on a house, take off, circle and land.

The tests assert on it, and blender_pictures.py dresses and renders it.
"""

from collections.abc import Sequence
from typing import Any

import bpy

#: Of the house: its length along x, its width, and the heights of its eaves and its ridge.
LENGTH, WIDTH, EAVES, RIDGE = 11.0, 7.0, 5.0, 7.3
OVERHANG = 0.35
CHIMNEY_CENTER, CHIMNEY_SIZE = (-3.2, 0.6, 8.0), (1.1, 0.8, 3.6)
BIRDS, LEAVE, LAND, LAST_FRAME = 90, (25, 55), (150, 190), 480

Point = Sequence[float]


def add_mesh(name: str, vertices: Sequence[Point], faces: Sequence[Sequence[int]]) -> Any:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    item = bpy.data.objects.new(name, mesh)
    bpy.context.collection.objects.link(item)
    return item


def add_prism(name: str, length: float, outline: Sequence[Point]) -> Any:
    """Along x. The outline is in y and z."""
    count = len(outline)
    vertices = [(side * length / 2, y, z) for side in (-1, 1) for y, z in outline]
    sides = [(k, (k + 1) % count, (k + 1) % count + count, k + count) for k in range(count)]
    return add_mesh(name, vertices, [*sides, range(count)[::-1], range(count, 2 * count)])


def add_box(name: str, center: Point, size: Point) -> Any:
    y, z = size[1] / 2, size[2] / 2
    box = add_prism(name, size[0], [(-y, -z), (y, -z), (y, z), (-y, z)])
    box.location = center
    return box


def roof_height(y: float) -> float:
    return RIDGE - abs(y) * (RIDGE - EAVES) / (WIDTH / 2)


def add_house() -> tuple[Any, Any]:
    """Its walls and its roof."""
    half, edge, thickness = WIDTH / 2, WIDTH / 2 + OVERHANG, 0.15
    gable = [(half, EAVES - thickness), (0, RIDGE - thickness), (-half, EAVES - thickness)]
    walls = add_prism("Walls", LENGTH, [(-half, 0), (half, 0), *gable])
    top = [(y, roof_height(y)) for y in (edge, 0, -edge)]
    underside = [(y, z - thickness) for y, z in reversed(top)]
    return walls, add_prism("Roof", LENGTH + 2 * OVERHANG, top + underside)


def build() -> Any:
    """Returns the flock. It takes the guide's steps."""
    scene = bpy.context.scene
    scene.frame_end = LAST_FRAME
    walls, roof = add_house()
    chimney = add_box("Chimney", CHIMNEY_CENTER, CHIMNEY_SIZE)
    ground = add_box("Ground", (0, 0, -0.5), (80, 80, 1))
    house = bpy.data.collections.new("House")
    scene.collection.children.link(house)
    for item in (walls, roof, chimney, ground):
        bpy.context.collection.objects.unlink(item)
        house.objects.link(item)

    bpy.ops.shoal.add(preset="birds")
    flock = bpy.context.object
    flock.location.z = 10
    flock.shoal.obstacles = house
    flock.shoal.species["bird"].count = BIRDS
    bpy.ops.shoal.behavior_add(type="perch")
    perch = flock.shoal.behavior["perch"].perch
    perch.on = roof
    perch.perched = True
    perch.spacing = 0.75
    perch.leave_range = LEAVE
    perch.land_range = LAND
    return flock
