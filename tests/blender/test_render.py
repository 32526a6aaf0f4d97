"""What Cycles makes of a flock: motion blur, attributes in shaders, and bakes."""

import os
import subprocess
import sys

import bpy
import numpy as np
import pytest
from flocks import add_behavior, add_flock, add_object, add_table, bare_flock, instances, keyframe
from numpy.testing import assert_allclose, assert_array_equal

#: The camera looks down on 16 by 4 meters, at 8 pixels to a meter.
WIDTH, HEIGHT, PIXELS = 128, 32, 8
RENDER_ELSEWHERE = """
import sys, bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
assert not hasattr(bpy.types.Object, "shoal")
bpy.ops.render.render(animation=True)
"""


@pytest.fixture(autouse=True)
def camera(scene, tmp_path):
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"), location=(0, 0, 50))
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", WIDTH / PIXELS
    render = scene.render
    render.engine, render.resolution_x, render.resolution_y = "CYCLES", WIDTH, HEIGHT
    render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"
    render.filepath = str(tmp_path / "frame#")
    scene.cycles.samples, scene.cycles.filter_width = 64, 0.01
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False


def glow(attribute=""):
    """It emits 1, or an instancer's attribute."""
    material = bpy.data.materials.new("Glow")
    if not material.node_tree:
        material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    emission = nodes.new("ShaderNodeEmission")
    emission.inputs["Color"].default_value = (1, 1, 1, 1)
    links.new(emission.outputs[0], nodes["Material Output"].inputs["Surface"])
    if attribute:
        source = nodes.new("ShaderNodeAttribute")
        source.attribute_type, source.attribute_name = "INSTANCER", attribute
        links.new(source.outputs["Color"], emission.inputs["Color"])
    return material


def read(frame):
    image = bpy.data.images.load(bpy.context.scene.render.frame_path(frame=frame))
    return np.array(image.pixels).reshape(HEIGHT, WIDTH, 4)[..., :3]


def render(frame):
    bpy.context.scene.frame_set(frame)
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(bpy.context.scene.render.frame_path(frame=frame))
    return read(frame)


def streak(pixels):
    """The middle and the length of the path of a ball of diameter 0.5, from the light's moments."""
    light, x = pixels[..., 0].sum(axis=0), (np.arange(WIDTH) + 0.5 - WIDTH / 2) / PIXELS
    middle = np.average(x, weights=light)
    variance = np.average((x - middle) ** 2, weights=light) - 0.25**2 / 4
    return middle, np.sqrt(12 * max(variance, 0))


def bullet(**species):
    """It moves 4 m a frame along x."""
    keys = {"spawn_direction": (1, 0, 0), "spawn_speed": 96, "spawn_center": (-8, 0, 0)}
    bpy.context.scene.render.use_motion_blur = True
    return bare_flock(radius=0.25, material=glow(), **keys | species)


@pytest.mark.parametrize("is_baked", [False, True])
@pytest.mark.parametrize(("position", "middle"), [("CENTER", 0), ("START", 1.5), ("END", -1.5)])
def test_a_streak_is_as_long_as_the_travel_in_the_shutter(position, middle, is_baked, scene):
    bullet()
    scene.frame_end = 5
    if is_baked:
        bpy.ops.shoal.bake()
    scene.render.motion_blur_shutter, scene.render.motion_blur_position = 0.75, position
    assert_allclose(streak(render(3)), (middle, 3), atol=0.1)


@pytest.mark.parametrize("is_baked", [False, True])
def test_blur_is_right_while_agents_are_born_and_die(is_baked, scene):
    # One dies just after frame 3, which moves the others down the list. One is born just before.
    flock = bullet(spawn_center=(-8, 1.5, 0), lifespan=2.1 / 24)
    keys = {"radius": 0.25, "material": glow(), "spawn_size": 0}
    add_table(flock, "species", count=1, spawn_center=(-5, 0, 0), **keys)
    add_table(flock, "species", count=0, name="young", **keys)
    shot = {"position": (3, -1.5, 0), "direction": (-1, 0, 0), "speed": 48}
    add_table(flock, "emitter", species="young", start=2.4, end=2.9, rate=72, **shot)
    scene.frame_end = 5
    if is_baked:
        bpy.ops.shoal.bake()
    assert [len(instances(flock, frame).poses) for frame in (2, 3, 4)] == [2, 3, 2]
    scene.render.motion_blur_shutter = 0.9
    pixels = render(3)
    assert_allclose(streak(pixels[24:]), (0, 3.6), atol=0.1)
    assert_allclose(streak(pixels[8:24]), (-5, 0), atol=0.2)
    assert streak(pixels[:8])[1] == pytest.approx(1.8, abs=0.1)


@pytest.mark.parametrize("is_baked", [False, True])
def test_shaders_read_the_attributes(is_baked, scene):
    flock = bare_flock(count=3, spawn_center=(99, 0, 0), model_file="bird")
    keys = {"spawn_size": 0, "spawn_direction": (1, 2, 2), "spawn_speed": 3, "color": (0, 1, 1)}
    ball = add_table(flock, "species", count=1, radius=1, **keys)
    add_table(flock, "attribute", name="heat", initial=7)
    add_behavior(flock, "custom", code="heat += 1")
    scene.frame_end, scene.cycles.samples = 2, 1
    ball.material = glow("id")
    scene.frame_set(2)
    phase = flock.data.attributes["phase"].data[3].value
    if is_baked:
        bpy.ops.shoal.bake()
    expected = {"id": 3, "species": 1, "state": 0, "phase": phase, "heat": 12}
    for name, value in {**expected, "velocity": (1, 2, 2), "color": (0, 1, 1)}.items():
        ball.material.node_tree.nodes["Attribute"].attribute_name = name
        assert_allclose(render(2)[HEIGHT // 2, WIDTH // 2], value, atol=1e-4, err_msg=name)


def test_a_baked_file_renders_the_same_without_the_extension(scene, tmp_path):
    birds = add_flock(count=60)
    keyframe(birds.shoal.behavior[0].flock, "cohesion", {1: 0, 5: 9})
    sparks = add_flock("sparks", lifespan_range=(0.1, 0.5), radius=0.1)
    add_object("Sun", bpy.data.lights.new("Sun", "SUN"))
    scene.frame_start, scene.frame_end, scene.cycles.samples = 4, 6, 4
    scene.render.use_motion_blur = True
    bpy.ops.render.render(animation=True)
    live = [read(frame) for frame in (4, 5, 6)]
    assert all(pixels.max() > 0.05 for pixels in live) and (live[0] != live[1]).any()

    for flock in (birds, sparks):
        bpy.context.view_layer.objects.active = flock
        bpy.ops.shoal.bake()
    scene.render.filepath = str(tmp_path / "farm#")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    bare = {**os.environ, "BLENDER_USER_RESOURCES": str(tmp_path / "no extensions")}
    command = [sys.executable, "-c", RENDER_ELSEWHERE, tmp_path / "baked.blend"]
    subprocess.run(command, env=bare, check=True)
    assert_array_equal([read(frame) for frame in (4, 5, 6)], live)


def test_a_bake_ignores_edits_until_it_is_deleted(scene):
    flock = add_flock(count=20)
    scene.frame_end = 10
    live = instances(flock, 10).matrices
    bpy.ops.shoal.bake()
    flock.shoal.species[0].count = 30
    assert_array_equal(instances(flock, 10).matrices, live)
    assert_array_equal(instances(flock, 50).matrices, live)
    bpy.ops.shoal.delete_bake()
    assert len(instances(flock, 10).poses) == 30
