"""The artist's objects, units, frames and keyframes. Expected values are closed forms."""

import math

import bpy
import numpy as np
import pytest
from flocks import (
    add_behavior,
    add_flock,
    add_object,
    add_table,
    attribute,
    bare_flock,
    collection_of,
    instances,
    keyframe,
    live_hash,
    positions,
    program_hash,
)
from numpy.testing import assert_allclose

from scripts.blender_roof import add_box, add_mesh


@pytest.fixture
def same_in_program(scene, tmp_path):
    def check(flock):
        scene.frame_end = scene.frame_current + 2
        assert live_hash(flock, scene.frame_end) == program_hash(flock, tmp_path)

    return check


@pytest.mark.parametrize(("meters", "fps", "first"), [(1, 24, 1), (0.01, 30, 1001), (2, 60, -5)])
def test_things_fall_down_z_in_the_scenes_units_and_frames(meters, fps, first, scene):
    scene.unit_settings.scale_length, scene.render.fps, scene.frame_end = meters, fps, first + 200
    flock = bare_flock()
    flock.shoal.frame_start, flock.shoal.substeps = first, 50
    flock.location = np.array([1, 2, 3]) / meters
    add_behavior(flock, "force", start=first + fps)
    assert_allclose(positions(flock, first + fps) * meters, [[1, 2, 3]], rtol=1e-5)
    fallen = instances(flock, first + 2 * fps).matrices[0]
    assert_allclose(fallen[:3, 3] * meters, [1, 2, 3 - 9.81 / 2], atol=0.01)
    assert_allclose(attribute(flock, "velocity") * meters, [[0, 0, -9.81]], atol=0.01)
    assert np.linalg.norm(fallen[:3, 0]) * meters == pytest.approx(0.2)


def test_a_preset_is_the_same_size_in_any_units(scene):
    in_meters = positions(add_flock(count=20), 2)
    scene.unit_settings.scale_length = 0.01
    assert_allclose(positions(add_flock(count=20), 2) / 100, in_meters, atol=0.01)


def test_speed_scales_time():
    flock = bare_flock(spawn_direction=(0, 1, 0), spawn_speed=2)
    flock.shoal.time.speed = 0.25
    assert_allclose(positions(flock, 25), [[0, 0.5, 0]], atol=1e-4)
    assert_allclose(positions(flock, 25, 0.25), [[0, 0.5 + 0.5 / 96, 0]], atol=1e-4)


def test_the_flocks_own_turn_and_scale_do_not_move_it():
    flock = bare_flock(spawn_center=(1, 2, 3))
    flock.location, flock.rotation_euler, flock.scale = (5, 0, 0), (1, 2, 3), (1, 2, 3)
    assert_allclose(positions(flock, 1), [[1, 2, 3]], atol=1e-5)


def test_walls_are_a_box_about_the_flock():
    flock = bare_flock(count=500, radius=0.01, spawn_size_form="unset")
    flock.location = (10, 20, 30)
    flock.shoal.world.boundary, flock.shoal.world.size_vector = "walls", (2, 4, 8)
    found = positions(flock, 1)
    assert_allclose([found.min(axis=0), found.max(axis=0)], [[9, 18, 26], [11, 22, 34]], atol=0.15)


def test_a_hero_follows_an_empty_on_a_turning_parent(same_in_program):
    arm = add_object("Arm", location=(0, 0, 5))
    keyframe(arm, "rotation_euler", {1: (0, 0, 0), 41: (0, 0, 2 * math.pi)})
    hand = add_object('=Hand, "left"', location=(3, 0, 0), parent=arm, hide_viewport=True)
    flock = bare_flock(motion_target=hand)
    assert_allclose(positions(flock, 11), [[0, 3, 5]], atol=1e-4)
    assert_allclose(positions(flock, 21), [[-3, 0, 5]], atol=1e-4)
    assert hand.hide_viewport
    same_in_program(flock)


def test_agents_follow_a_curve(same_in_program):
    bpy.ops.curve.primitive_bezier_circle_add(
        radius=3, location=(0, 0, 6), rotation=(math.pi / 2, 0, 0)
    )
    circle = bpy.context.object
    circle.scale, circle.data.bevel_depth = (2, 2, 2), 2
    flock = bare_flock(count=30, spawn_size=4, min_speed=2, max_speed=3)
    add_behavior(flock, "follow", points=circle, radius=0.3)
    x, y, z = positions(flock, 200).T
    assert_allclose(np.hypot(x, z - 6), 6, atol=0.5)
    assert_allclose(y, 0, atol=0.5)
    same_in_program(flock)


def test_a_mesh_is_a_spawn_area(same_in_program):
    area = add_mesh("Area", [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], [(0, 1, 2, 3)])
    area.location, area.scale, area.rotation_euler = (5, 6, 7), (2, -3, 1), (math.pi / 2, 0, 0)
    flock = bare_flock(count=500, spawn_file=area)
    found = positions(flock, 1)
    assert_allclose([found.min(axis=0), found.max(axis=0)], [[5, 6, 4], [7, 6, 7]], atol=0.05)
    same_in_program(flock)


def test_agents_form_a_moving_mesh(same_in_program):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=4, radius=2)
    ball = bpy.context.object
    keyframe(ball, "location", {1: (0, 0, 0), 50: (1, 2, 3)})
    flock = bare_flock(count=100, spawn_size=6, max_speed=6)
    add_behavior(flock, "form", file=ball)
    assert_allclose(np.linalg.norm(positions(flock, 200) - (1, 2, 3), axis=1), 2, atol=0.05)
    same_in_program(flock)


def test_agents_form_bare_vertices(same_in_program):
    corners = [(1, 0, 0), (0, 2, 0), (0, 0, 3)]
    flock = bare_flock(count=3, spawn_size=6, max_speed=6)
    add_behavior(flock, "form", file=add_mesh("Marks", corners, []))
    assert sorted(positions(flock, 200).round(1).tolist()) == sorted(map(list, corners))
    same_in_program(flock)


def test_an_animated_obstacle_pushes_agents(same_in_program):
    wall = add_box("Wall", (0, 0, 0), (9, 1, 9))
    keyframe(wall, "location", {1: (0, -2, 0), 49: (0, 4, 0), 90: (0, 10, 0)})
    flock = bare_flock(radius=0.25, drag=50)
    flock.shoal.obstacles = collection_of(wall, add_object("Lamp", bpy.data.lights.new("", "SUN")))
    assert_allclose(positions(flock, 49), [[0, 4.75, 0]], atol=0.02)
    same_in_program(flock)


def test_birds_stay_on_a_turning_perch(same_in_program):
    deck = add_box("Deck", (0, 0, -1), (6, 6, 0.5))
    keyframe(deck, "rotation_euler", {1: (0, 0, 0), 81: (0, 0, 2 * math.pi)})
    flock = add_flock(count=10)
    add_behavior(flock, "perch", on=deck, perched=True)
    x, y, z = positions(flock, 1).T
    assert_allclose(positions(flock, 61), np.transpose([y, -x, z]), atol=0.02)
    assert_allclose(
        attribute(flock, "velocity"), 0.6 * math.pi * np.transpose([x, y, 0 * z]), atol=0.1
    )
    same_in_program(flock)


def instanced_floor():
    source = bpy.data.collections.new("Source")
    slab = add_box("Slab", (0, 0, -2.5), (4, 4, 1))
    bpy.context.scene.collection.objects.unlink(slab)
    source.objects.link(slab)
    return add_object(
        "Copy", instance_type="COLLECTION", instance_collection=source, location=(0, 0, -1)
    )


def modified_floor():
    slab = add_box("Slab", (-8, 0, -3.5), (4, 4, 1))
    slab.modifiers.new("Row", "ARRAY").count = 3
    return slab


def sheared_floor():
    """A cube on its edge, in a parent that flattens it."""
    cube = add_box("Cube", (0, 0, 0), (2**0.5, 2**0.5, 2**0.5))
    cube.parent = add_object("Press", location=(0, 0, -3.001), scale=(9, 9, 0.001))
    cube.rotation_euler.x = math.pi / 4
    return cube


def curve_floor():
    bpy.ops.curve.primitive_bezier_circle_add(radius=3, location=(0, 0, -3))
    bpy.context.object.data.dimensions, bpy.context.object.data.fill_mode = "2D", "BOTH"
    return bpy.context.object


@pytest.mark.parametrize("floor", [instanced_floor, modified_floor, sheared_floor, curve_floor])
def test_an_obstacle_is_what_blender_draws(floor, same_in_program):
    obstacles = collection_of(floor())
    flock = bare_flock(radius=0.25, spawn_center=(0.1, 0.2, 0))
    flock.shoal.obstacles = obstacles
    add_behavior(flock, "force")
    assert positions(flock, 40)[0, 2] == pytest.approx(-2.75, abs=0.01)
    same_in_program(flock)


def test_an_obstacle_can_be_a_container():
    tank = add_box("Tank", (0, 0, 0), (1, 1, 1))
    flock = bare_flock(count=50, spawn_size=3)
    flock.shoal.obstacles = collection_of(tank)
    assert (np.abs(positions(flock, 1)).max(axis=1) > 0.5).all()
    tank.shoal_obstacle.contains = True
    assert (np.abs(positions(flock, 1)) < 0.5).all()


def test_keys_take_keyframes_and_drivers(same_in_program):
    flock = bare_flock()
    flock.shoal.substeps = 50
    force = add_behavior(flock, "force")
    keyframe(force, "acceleration", {1: (0, 0, 0), 25: (6, 0, 0)})
    driven = add_behavior(flock, "force", acceleration=(0, 0, 0))
    driven.driver_add("acceleration", 1).driver.expression = "(frame - 1) / 2"
    assert_allclose(positions(flock, 25), [[1, 2, 0]], atol=0.01)  # a t³ / 6
    same_in_program(flock)


def test_keyframes_stay_with_their_behavior_when_another_is_removed():
    flock = bare_flock()
    flock.shoal.substeps = 50
    keyframe(add_behavior(flock, "force"), "acceleration", {1: (0, 0, 0), 25: (6, 0, 0)})
    keyframe(add_behavior(flock, "force"), "acceleration", {1: (0, 0, 0), 25: (0, 6, 0)})
    flock.shoal.active_behavior = 0
    bpy.ops.shoal.table_remove(section="behavior")
    add_behavior(flock, "force", acceleration=(0, 0, 0))
    assert_allclose(positions(flock, 25), [[0, 1, 0]], atol=0.01)


def test_a_renamed_species_keeps_its_behaviors():
    flock = bare_flock()
    add_table(flock, "species", count=1, spawn_size=0)
    add_behavior(flock, "force")
    flock.shoal.behavior[0].species = "agent2"
    flock.shoal.species[1].name = "red, fast"
    still, fallen = positions(flock, 25)[:, 2]
    assert still == 0 and fallen < -4


def test_code_reads_parameters_and_targets_and_writes_attributes(same_in_program):
    flock = bare_flock(count=2)
    flock.shoal.targets = collection_of(add_object("Mark", location=(1, 2, 3)))
    add_table(flock, "attribute", name="heat")
    custom = add_behavior(
        flock, "custom", code='# """ \\ é\nheat = k + id\nvelocity = targets.Mark'
    )
    bpy.ops.shoal.parameter_add()
    custom.parameters["k"].value = 5
    assert_allclose(positions(flock, 25), [[1, 2, 3]] * 2, atol=1e-4)
    assert attribute(flock, "heat").tolist() == [5, 6]
    custom.code.from_string("heat = 2 * k")
    positions(flock, 25)
    assert attribute(flock, "heat").tolist() == [10, 10]
    same_in_program(flock)


def test_a_matrix_sets_who_chases_whom(same_in_program):
    flock = bare_flock(drag=5)
    add_table(flock, "species", count=1, spawn_size=0, spawn_center=(0.7, 0, 0))
    life = add_behavior(flock, "life", matrix_form="matrix")
    life.matrix.rows = life.matrix.columns = 2
    keyframe(life.matrix.cells[0].cells[1], "value", {10: 0, 11: 1})
    assert_allclose(positions(flock, 9)[:, 0], [0, 0.7])
    chaser, chased = positions(flock, 30)[:, 0]
    assert chaser > 0.05 and chased == pytest.approx(0.7)
    same_in_program(flock)


@pytest.mark.parametrize("name", ["wind.npy", "wind.fga"])
def test_a_grid_carries_agents(name, tmp_path, same_in_program):
    grid = np.zeros((2, 3, 4, 3))
    grid[1, :, :] = (0, 1, 2)
    np.save(tmp_path / "wind.npy", grid)
    numbers = [2, 3, 4, -20, -20, -20, 20, 20, 20, *grid.transpose(2, 1, 0, 3).ravel()]
    (tmp_path / "wind.fga").write_bytes(b"\xef\xbb\xbf" + ",\r\n".join(map(str, numbers)).encode())
    flock = bare_flock(spawn_center=(15, 0, 0))
    add_behavior(flock, "field", file=str(tmp_path / name), up="z", response=20)
    positions(flock, 25)
    assert_allclose(attribute(flock, "velocity"), [[0, 1, 2]], atol=1e-3)
    same_in_program(flock)


def test_a_value_that_is_not_keyed_yet_stays_until_it_is(scene):
    mark = add_object("Mark")
    keyframe(mark, "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    seek = add_behavior(bare_flock(max_speed=1), "seek", target_object=mark)
    keyframe(seek, "weight", {1: 1, 9: 2})
    scene.frame_set(5)
    mark.location.x = seek.weight = 7
    for _ in range(2):
        bpy.context.view_layer.update()
    assert (mark.location.x, seek.weight, scene.frame_current) == (7, 7, 5)
    assert list(bpy.data.scenes) == [scene]
