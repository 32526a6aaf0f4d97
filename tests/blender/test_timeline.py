"""Scrubbing, edits, files and undo all give the agents that playing gives."""

import bpy
import numpy as np
import pytest
from flocks import (
    add_behavior,
    add_flock,
    add_object,
    assign,
    attribute,
    cache_of,
    collection_of,
    instances,
    keyframe,
    live_hash,
    positions,
    program_hash,
)
from numpy.testing import assert_array_equal

from scripts import blender_roof as shot
from scripts.blender_session import module


@pytest.fixture
def steps(monkeypatch):
    """The steps that the engine has been asked for."""
    taken, simulation = [], module("library").Simulation
    step = simulation.step
    monkeypatch.setattr(simulation, "step", lambda self, n: (taken.append(n), step(self, n)))
    return taken


@pytest.mark.parametrize("preset", module("presets").presets())
def test_a_preset_moves_at_once_and_exports(preset, scene, tmp_path):
    flock = add_flock(preset)
    scene.frame_end = 4
    first, second = positions(flock, 1), positions(flock, 2)
    assert len(first) >= 200
    assert not np.isin(second[:, 0], first[:, 0]).all()
    assert module("flock").flock_of(flock).warnings() == []
    assert live_hash(flock, 4) == program_hash(flock, tmp_path)


@pytest.mark.parametrize("preset", ["birds", "sparks"])
@pytest.mark.parametrize("megabytes", [1000, 1])
def test_jumping_gives_what_playing_does(preset, megabytes):
    flock = add_flock(preset)
    played = {frame: instances(flock, frame) for frame in range(1, 91)}
    played = {
        frame: (found.matrices, [p.name[:16] for p in found.poses])
        for frame, found in played.items()
    }
    flock.shoal.cache_size = megabytes
    bpy.ops.shoal.reload()
    for frame in (77, 3, 90, 89, 40, 41, 11, 10, 1, 64):
        found = instances(flock, frame)
        assert_array_equal(found.matrices, played[frame][0])
        assert [pose.name[:16] for pose in found.poses] == played[frame][1]
        assert cache_of(flock).size <= 1e6 * megabytes


def test_scrubbing_back_takes_no_steps(scene, steps):
    add_flock(count=50)
    scene.frame_set(1)
    scene.frame_end = 40
    steps.clear()
    for frame in (*range(1, 40), *range(40, 0, -1)):
        scene.frame_set(frame)
    assert sum(steps) == 39 * 5


def test_it_holds_still_outside_its_frames(scene):
    scene.frame_start, scene.frame_end = 1001, 1010
    flock = add_flock(count=20)
    assert_array_equal(positions(flock, 3), positions(flock, 1001))
    assert_array_equal(positions(flock, 900_000), positions(flock, 1010))
    assert (positions(flock, 1001) != positions(flock, 1002)).all()


def test_a_flock_that_runs_out_of_time_catches_up(scene):
    flock = add_flock(count=20)
    running = module("flock").flock_of(flock)
    expected = positions(flock, 30)
    scene.frame_set(1)
    scene.frame_current = 30
    running.cache, running.is_edited = None, True
    slices = 0
    while running.show(flock, scene, deadline=0) and running.is_behind:
        slices += 1
    assert slices == 2 * 24 + 28  # with the warm-up
    np.testing.assert_allclose(attribute(flock, "position"), expected, atol=1e-5)


def late(kind, **values):
    """An operator would first update the flock with a behavior that has no start."""

    def edit(flock):
        behavior = assign(flock.shoal.behavior.add(), type=kind, name="late", start=62)
        assign(getattr(behavior, kind), **values)

    return edit


def add_late_code(flock):
    code = bpy.data.texts.new("Code")
    code.from_string("acceleration = heading * age")
    late("custom", code=code)(flock)


def perch_of(flock):
    return flock.shoal.behavior["perch"].perch


def move_late(name, step):
    def edit(_flock):
        item = bpy.data.objects[name]
        keyframe(item, "location", {62: item.location.copy(), 80: np.add(item.location, step)})

    return edit


def add_late_target(flock):
    late("flee", target_object=add_object("Hawk", location=(5, 0, 9)))(flock)


#: Each acts from frame 62 on.
LATE_EDITS = {
    "a keyframe": lambda f: keyframe(f.shoal.behavior[0].flock, "cohesion", {62: 0.4, 70: 3}),
    "a speed limit": lambda f: keyframe(f.shoal.species[0], "min_speed", {62: 4, 70: 7}),
    "a cue": lambda f: setattr(perch_of(f), "land_range", (62, 70)),
    "an end": lambda f: setattr(f.shoal.behavior["orbit"], "end", 62),
    "a target's motion": move_late("Roost", (9, 0, 0)),
    "an obstacle's motion": move_late("Chimney", (3, -6, 0)),
    "a perch's motion": move_late("Roof", (0, 0, 2)),
    "a new target": add_late_target,
    "an emitter": lambda f: assign(f.shoal.emitter.add(), start=62, rate=10, radius=1),
    "lettering": late("form", text="Hi"),
    "code": add_late_code,
    **{kind: late(kind) for kind in ("flock", "wander", "noise", "collide", "repel", "seek")},
}


@pytest.mark.parametrize("edit", LATE_EDITS)
def test_an_edit_keeps_the_earlier_frames_and_gives_a_fresh_run(edit, scene, steps, tmp_path):
    flock = shot.build()
    scene.frame_end = 90
    perch_of(flock).land_range = (75, 85)
    before, unedited = positions(flock, 60), live_hash(flock, 90)
    scene.frame_set(60)
    steps.clear()
    LATE_EDITS[edit](flock)
    assert_array_equal(positions(flock, 60), before)
    steps.clear()
    edited = live_hash(flock, 90)
    assert edited != unedited
    assert edited == program_hash(flock, tmp_path)
    # It went on from the snapshot that it had of frame 61, or from the one before.
    assert cache_of(flock)._snapshots[50].toml != cache_of(flock).document.toml
    assert sum(steps) <= 30 * 5


EARLY_EDITS = {
    "a value": lambda f: setattr(f.shoal.behavior[0].flock, "cohesion", 3),
    "the seed": lambda f: setattr(f.shoal.world, "seed", 7),
    "a removed behavior": lambda f: f.shoal.behavior.remove(1),
    "a moved obstacle": lambda _: setattr(bpy.data.objects["Chimney"], "location", (0, -2, 8)),
    "a moved vertex": lambda _: setattr(bpy.data.meshes["Roof"].vertices[1].co, "z", 8),
    "a moved flock": lambda f: setattr(f, "location", (3, 3, 14)),
    "the frame rate": lambda _: setattr(bpy.context.scene.render, "fps", 30),
    "the units": lambda _: setattr(bpy.context.scene.unit_settings, "scale_length", 1.2),
}


@pytest.mark.parametrize("edit", EARLY_EDITS)
def test_any_other_edit_starts_again(edit, scene, tmp_path):
    flock = shot.build()
    scene.frame_end = 70
    unedited = live_hash(flock, 70)
    EARLY_EDITS[edit](flock)
    assert unedited != live_hash(flock, 70) == program_hash(flock, tmp_path)


def test_a_new_color_or_a_longer_shot_keeps_the_run(scene, steps):
    flock = add_flock(count=20)
    scene.frame_end = 60
    before = positions(flock, 55)
    steps.clear()
    flock.shoal.species[0].color = (1, 0, 0)
    scene.frame_end = 100
    assert_array_equal(positions(flock, 55), before)
    np.testing.assert_allclose(attribute(flock, "color"), [[1, 0, 0, 1]] * 20, atol=1e-6)
    assert sum(steps) < 10 * 5


def test_a_saved_file_reopens_as_it_was(tmp_path):
    flock = shot.build()
    keyframe(flock.shoal.behavior[0].flock, "cohesion", {1: 0, 80: 2})
    add_behavior(flock, "custom", code="acceleration = -0.1 * position")
    expected = {frame: instances(flock, frame).matrices for frame in (80, 30)}
    counts = len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.scenes)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    for frame, matrices in expected.items():
        assert_array_equal(instances(bpy.data.objects["Birds"], frame).matrices, matrices)
    assert (len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.scenes)) == counts


def test_undo_and_redo_lose_nothing():
    def now():
        return positions(bpy.data.objects["Birds"], 70)

    def bake():
        bpy.context.scene.frame_end = 70
        bpy.ops.shoal.bake()

    shot.build()
    history = [now()]
    bpy.ops.ed.undo_push()
    for edit in (
        lambda: add_behavior(bpy.data.objects["Birds"], "noise", start=40, strength=9),
        lambda: bpy.data.objects.remove(bpy.data.objects["Chimney"]),
        lambda: setattr(bpy.data.objects["Birds"].shoal.species[0], "model_file", "fish"),
        bake,
    ):
        edit()
        history.append(now())
        bpy.ops.ed.undo_push()
    assert (history[0] != history[1]).any() and (history[1] != history[2]).any()
    for expected in reversed(history[:-1]):
        bpy.ops.ed.undo()
        assert_array_equal(now(), expected)
    for expected in history[1:]:
        bpy.ops.ed.redo()
        assert_array_equal(now(), expected)
    assert bpy.data.objects["Birds"].shoal.is_baked


def test_a_duplicate_is_a_flock_of_its_own(scene):
    flock = add_flock(count=20)
    before = instances(flock, 10)
    twin = flock.copy()
    scene.collection.objects.link(twin)
    twin.shoal.species[0].count, twin.shoal.species[0].model_file = 30, "fish"
    twin.shoal.obstacles = collection_of(flock)
    assert len(positions(twin, 10)) == 30
    after = instances(flock, 10)
    assert_array_equal(after.matrices, before.matrices)
    assert after.poses == before.poses
