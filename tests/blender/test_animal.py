"""The artist's own rig, baked to poses."""

import math
import os
from pathlib import Path

import bpy
import numpy as np
import pytest
from flocks import (
    add_behavior,
    add_flock,
    add_object,
    attribute,
    bare_flock,
    drawn_vertices,
    instances,
    keyframe,
    panel_text,
)
from numpy.testing import assert_allclose

from scripts.blender_roof import add_box, add_mesh

NOSE, TIP = 0, 3
FORWARD = {"spawn_direction": (0, -1, 0), "spawn_speed": 3, "model_length": 2}


def rigged_kite():
    """A flat body that is 2 long, with a wing 1 wide on a bone, and a second mesh as its eye."""
    rig = add_object("Rig", bpy.data.armatures.new("Rig"), location=(40, 0, 0))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.new("wing").tail = (0, 1, 0)
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.pose.bones["wing"].rotation_mode = "XYZ"
    body = add_mesh("Body", [(0, -1, 0), (0, 1, 0), (-1, 0, 0), (1, 0, 0)], [(0, 1, 2), (0, 3, 1)])
    body.data.uv_layers.new(name="Skin").data[0].uv = (0.25, 0.75)
    body.vertex_groups.new(name="wing").add([TIP], 1, "REPLACE")
    body.modifiers.new("Rig", "ARMATURE").object = rig
    eye = add_mesh("Eye", [(0, -0.5, 0), (0.1, -0.5, 0), (0, -0.6, 0)], [(0, 1, 2)])
    for part, material in ((body, "Feathers"), (eye, "Glass")):
        part.parent = rig
        part.data.materials.append(bpy.data.materials.new(material))
    return rig


def record(rig, name, angles):
    """An action that raises the wing by these degrees."""
    if rig.animation_data:
        rig.animation_data.action = None
    keys = {frame: (0, -math.radians(angle), 0) for frame, angle in angles.items()}
    keyframe(rig.pose.bones["wing"], "rotation_euler", keys)
    rig.animation_data.action.name = name
    return rig.animation_data.action


def wing_angle(vertices):
    """In degrees, whichever way the animal faces."""
    middle = (vertices[0] + vertices[1]) / 2
    wing = vertices[TIP] - middle
    return math.degrees(math.asin(wing[2] / np.linalg.norm(wing)))


def test_the_action_plays_by_phase_with_the_animals_own_materials():
    rig = rigged_kite()
    record(rig, "Flap", {1: -40, 9: 40, 17: -40})
    flock = bare_flock(animal=rig, **FORWARD)
    for frame in range(1, 50, 3):
        (vertices,) = drawn_vertices(flock, frame)
        (phase,) = attribute(flock, "phase")
        assert wing_angle(vertices) == pytest.approx(40 - 160 * abs(phase - 0.5), abs=5.1)
        assert vertices[NOSE][1] == pytest.approx(-1 - 3 * (frame - 1) / 24, abs=1e-3)
    mesh = instances(flock, 1).poses[0].data
    assert [mesh.materials[face.material_index].name for face in mesh.polygons] == [
        "Feathers",
        "Feathers",
        "Glass",
    ]
    assert mesh.uv_layers.active.data[0].uv[:] == (0.25, 0.75)


def test_it_sits_in_its_resting_pose_with_its_feet_on_the_perch():
    rig = rigged_kite()
    rest, flap = record(rig, "Rest", {1: -80}), record(rig, "Flap", {1: 0, 9: 40, 17: 0})
    playing = record(rig, "Other", {1: 70, 2: 75})
    flock = add_flock(count=5, animal=rig, action_fly=flap, action_rest=rest, flapping="distance")
    add_behavior(flock, "perch", on=add_box("Table", (0, 0, 2), (5, 5, 2)), perched=True, leave=10)
    for vertices in drawn_vertices(flock, 5):
        assert wing_angle(vertices) == pytest.approx(-80, abs=1)
        assert vertices[:, 2].min() == pytest.approx(3, abs=0.01)
    tips = [instances(flock, frame).poses[0].data.vertices[TIP].co.z for frame in range(9, 40)]
    assert len(set(tips)) > 6
    assert rig.animation_data.action == playing
    bpy.context.scene.frame_set(2)
    assert rig.pose.bones["wing"].rotation_euler.y == pytest.approx(-math.radians(75))


def test_shape_keys_play_and_forward_turns_it():
    fish = add_mesh("Fish", [(2, 0, 0), (-2, 0, 1), (-2, 0, -1)], [(0, 1, 2)])
    fish.shape_key_add()
    bend = fish.shape_key_add()
    bend.data[1].co.y = 2
    keyframe(bend, "value", {1: 0, 5: 1, 9: 0})
    flock = bare_flock(animal=fish, forward="X", **FORWARD)
    frames = np.array([drawn_vertices(flock, frame)[0] for frame in range(1, 49)])
    assert_allclose(frames[:, 1, 1] - frames[:, NOSE, 1], 2, atol=1e-4)
    assert np.ptp(frames[:, 1, 0]) == pytest.approx(1, abs=1e-4)


def test_reload_bakes_an_edited_rig_again_and_leaves_no_old_poses():
    rig = rigged_kite()
    record(rig, "Hold", {1: 10})
    flock = bare_flock(animal=rig, **FORWARD)
    assert wing_angle(drawn_vertices(flock, 1)[0]) == pytest.approx(10, abs=0.1)
    meshes = len(bpy.data.meshes)
    keyframe(rig.pose.bones["wing"], "rotation_euler", {1: (0, -math.radians(50), 0)})
    bpy.ops.shoal.reload()
    assert wing_angle(drawn_vertices(flock, 1)[0]) == pytest.approx(50, abs=0.1)
    assert len(bpy.data.meshes) == meshes


def test_a_rig_with_no_action_holds_one_pose_and_says_so():
    flock = add_flock(count=5, animal=rigged_kite())
    assert [len(vertices) for vertices in drawn_vertices(flock, 3)] == [7] * 5
    assert '"Rig" has no action' in panel_text(flock)


def test_an_animal_that_cannot_be_baked_says_why():
    flock = add_flock(count=5, animal=add_object("Nothing"))
    assert "no mesh that renders" in panel_text(flock)
    species = flock.shoal.species[0]
    species.animal, species.forward = rigged_kite(), "Z"
    assert "lie along one axis" in panel_text(flock)
    species.forward, species.action_fly = "-Y", bpy.data.actions.new("Blank")
    assert '"Blank" moves no part' in panel_text(flock)
    assert len(instances(flock, 2).poses) == 5


@pytest.mark.parametrize("name", ["khronos-via-bevy/Fox.glb", "quaternius/Clownfish.glb"])
def test_an_imported_rig(name):
    path = Path(os.environ.get("SHOAL_TEST_DATA", "../shared/data"), name)
    if not path.exists():
        pytest.skip(f"{path} is absent")
    bpy.ops.import_scene.gltf(filepath=str(path))
    rig = next(item for item in bpy.data.objects if item.type == "ARMATURE")
    action = next(a for a in bpy.data.actions if "Run" in a.name or "Swim" in a.name)
    flock = bare_flock(animal=rig, action_fly=action, **FORWARD)
    frames = np.array([drawn_vertices(flock, frame)[0] for frame in range(1, 49, 3)])
    assert np.ptp(frames[:, :, 1], axis=1).mean() == pytest.approx(2, abs=0.05)
    assert np.ptp(frames - frames.mean(axis=1, keepdims=True), axis=0).max() > 0.1
    assert all(instances(flock, 1).poses[0].data.materials)


@pytest.mark.parametrize("model", ["bird", "fish", "shark", "beetle", "triangle", "dot"])
def test_a_built_in_model_has_no_faces_that_coincide(model):
    mesh = instances(bare_flock(model_file=model), 1).poses[0].data
    faces = [frozenset(mesh.vertices[k].co[:] for k in face.vertices) for face in mesh.polygons]
    assert len(set(faces)) == len(faces) > 2
    assert {k for face in mesh.polygons for k in face.vertices} == set(range(len(mesh.vertices)))
