"""Moving, turning or scaling a whole scene moves, turns or scales its motion."""

import re

import numpy as np
import pytest
from behaviors import BEHAVIORS, SAME, SIDE, Similarity, crowd
from conftest import ROOT
from worlds import each_backend, norm, simulate, with_agents

FIXED_IN_SPACE = {"noise": "its field is fixed in space"}
HAS_A_VERTICAL = {
    "avoid": "its rays are laid out from the horizontal",
    "murmuration": "starlings bank against gravity, and hold a height",
    "perch": "birds sit on top, and come in from above",
    "walk": "agents that fly to their surface come about in level turns",
}
DRAWN_ALONG_AXES = {
    "form": "its match sorts along the axes",
    "wander": "each axis has its own noise",
}
SEES_NO_FAR_IMAGE = {"walk": "an agent in the air flies to its surface within the box"}
HAS_A_SCALE = {"murmuration": "gravity is a constant of nature"}


def rotation_about(axis, angle):
    cross = np.cross(np.eye(3), axis / norm(axis))
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def assert_similar(backend, name, similar, **options):
    """Rounding may move a neighbor across a threshold, so one agent in a hundred may differ."""
    plain = crowd(backend, name, SAME, **options)
    changed = crowd(backend, name, similar, **options)
    before = plain.velocities
    for sim in (plain, changed):
        sim.step(4)
    assert norm(plain.velocities - before * np.exp(-0.5 * plain.time)).max() > 0.02  # it does act

    offsets = changed.local_positions + changed.origin - similar.point(plain.positions)
    if options.get("boundary") == "wrap":
        offsets -= SIDE * np.round(offsets / SIDE)
    errors = norm(offsets) + norm(changed.velocities - similar.vector(plain.velocities))
    assert np.quantile(errors, 0.99) < 1e-3 * similar.scale


def test_every_behavior_is_tested():
    reference = (ROOT / "docs/reference/scene-keys.md").read_text()
    section = reference.partition("## `[[behavior]]`")[2].partition("\n## ")[0]
    assert sorted(re.findall(r"### `(\w+)`", section)) == sorted(BEHAVIORS)


@each_backend
@pytest.mark.parametrize("name", [name for name in BEHAVIORS if name not in FIXED_IN_SPACE])
@pytest.mark.parametrize("shift", [(7, -30, 11), (4e5, 300, -5e6)])
def test_moving(backend, name, shift):
    assert_similar(backend, name, Similarity(shift=shift))


@each_backend
@pytest.mark.parametrize("name", sorted({*BEHAVIORS} - {*FIXED_IN_SPACE, *SEES_NO_FAR_IMAGE}))
def test_moving_across_a_wrap(backend, name):
    similar = Similarity(shift=(-5.5, 6.25, 7))
    assert_similar(backend, name, similar, boundary="wrap", moves_box=False)


@each_backend
@pytest.mark.parametrize("name", sorted({*BEHAVIORS} - {*FIXED_IN_SPACE, *DRAWN_ALONG_AXES}))
def test_turning(backend, name):
    axis = np.array([0, 1, 0] if name in HAS_A_VERTICAL else [1, 2, -3])
    assert_similar(backend, name, Similarity(rotation=rotation_about(axis, 2)))


@each_backend
@pytest.mark.parametrize("name", [name for name in BEHAVIORS if name not in HAS_A_SCALE])
@pytest.mark.parametrize("scale", [0.01, 300])
def test_scaling(backend, name, scale):
    assert_similar(backend, name, Similarity(scale=scale))


@each_backend
def test_an_agent_flees_a_threat_across_the_seam(backend):
    flee = {"type": "flee", "target": [9.5, 0, 0], "radius": 3}
    sim = with_agents(
        backend, [[-9.5, 0, 0]], None, {"max_speed": 2}, world={"boundary": "wrap"}, behavior=[flee]
    )
    sim.step()
    assert sim.velocities[0] == pytest.approx([2 * 2 / 120, 0, 0])


@each_backend
@pytest.mark.parametrize(("dimensions", "style"), [(2, "angle"), (2, "curl"), (3, "curl")])
def test_noise_has_no_seam(backend, dimensions, style):
    size = np.array([13, 17, 11])[:dimensions]
    points = np.random.default_rng(1).uniform(-5, 5, (50, dimensions))
    for axis in range(dimensions):
        sides = np.stack([points, points])
        sides[:, :, axis] = np.array([[-1], [1]]) * (size[axis] / 2 - 1e-5)
        sim = with_agents(
            backend,
            sides.reshape(-1, dimensions),
            world={"boundary": "wrap", "dimensions": dimensions, "size": size},
            behavior=[{"type": "noise", "style": style}],
        )
        sim.step()
        low, high = 120 * sim.velocities.reshape(2, -1, 3)
        assert norm(low).mean() > 0.2
        assert norm(low - high).max() < 0.002


def test_a_group_across_the_seam_has_its_true_length():
    sim = simulate(world={"boundary": "wrap"}, species=[{"count": 0}])
    along = np.linspace(0, 16, 400)  # 80% of the side
    sim.spawn("agent", positions=np.outer((along + 14) % 20 - 10, [1, 0, 0]))
    # The solid ellipsoid with this variance has an axis of 2·√(5·variance).
    assert sim.measure()["length"] == pytest.approx(2 * np.sqrt(5 * along.var()), rel=1e-4)
