"""What holds for all acting animals at once, in the scene whose hash is pinned."""

import numpy as np
import pytest
from conftest import ROOT
from worlds import each_backend, norm

import shoal


def acting(backend="cpu", **changes):
    scene = shoal.Scene.load(ROOT / "tests/fixtures/pin-acting.toml")
    for path, value in changes.items():
        scene.set(path, value)
    return shoal.Simulation(scene, backend=backend)


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
@pytest.mark.parametrize("seconds", [0, 1.5, 2.8, 4, 6, 8])
def test_a_step_agrees_with_the_reference(backend, seconds):
    sim = acting()
    sim.advance(seconds)
    sim.save("now.shoal")
    fast, exact = (shoal.Simulation.load("now.shoal", backend=b) for b in (backend, "reference"))
    for each in (fast, exact):
        each.step(2)
    errors = norm(fast.positions - exact.positions) + norm(fast.velocities - exact.velocities)
    assert np.quantile(errors, 0.98) < 2e-3  # rounding may put a few on either side of a threshold
    assert (fast.column("state") == exact.column("state")).mean() > 0.99
    assert np.quantile(np.abs(fast.orientations - exact.orientations), 0.98) < 1e-3


@each_backend
def test_a_resume_continues_exactly(backend):
    sim = acting(backend)
    sim.advance(3.9)
    sim.save("now.shoal")
    resumed = shoal.Simulation.load("now.shoal", backend=backend)
    for each in (sim, resumed):
        each.step(150)
    assert resumed.state_hash == sim.state_hash
    assert (resumed.column("clip_glide") == sim.column("clip_glide")).all()


@pytest.mark.parametrize(
    ("path", "value", "time"),
    [
        ("behavior.perch.land", [5.5, 7], 5),
        ("behavior.perch.end", 2, 2),
        ("behavior.walk.end", [2, 3], 2),
        ("behavior.form.text", "Other", 3.5),
        ("behavior.form.start", [3.7, 5], 3.5),
        ("behavior.collide.end", [1, 2], 1),
        ("behavior.field.strength.keys", [[0, 1], [2, 1], [3, 9]], 2),
        ("species.bird.max_speed.keys", [[0, 7], [8, 9], [9, 3]], 8),
        ("target.path.position.keys", [[0, [-12, 3, 0]], [4, [6, 3, 0]], [5, [6, 9, 9]]], 4),
    ],
)
def test_a_later_cue_leaves_earlier_frames_unchanged(path, value, time):
    plain, changed = acting(), acting(**{path: value})
    for seconds, is_same in ((time, True), (1, False)):
        for sim in (plain, changed):
            sim.step(round(120 * seconds))
        assert (plain.state_hash == changed.state_hash) == is_same
