"""Bodies that collide, and heroes."""

import warnings

import numpy as np
import pytest
from conftest import ROOT
from plyfile import PlyData
from worlds import OPEN, each_backend, norm, rotate, simulate, with_agents

import shoal

COLLIDE = {"type": "collide"}
ACROSS = {"name": "path", "position": {"keys": [[0, [-8, 0, 0]], [4, [8, 0, 0]]]}}
SHARK = {"name": "shark", "model": "shark", "radius": 1.5, "motion": {"target": "path"}}


@each_backend
def test_a_head_on_pair_stops_short_and_keeps_its_momentum(backend):
    sim = simulate(
        backend,
        world=OPEN,
        species=[
            {"name": name, "count": 0, "radius": 0.5, "mass": mass}
            for name, mass in [("light", 1), ("heavy", 3)]
        ],
        behavior=[{**COLLIDE, "margin": 0}],
    )
    sim.spawn("light", positions=[[-2, 0, 0]], velocities=[[4, 0, 0]])
    sim.spawn("heavy", positions=[[2, 0, 0]], velocities=[[-4, 0, 0]])
    sim.advance(1)
    assert sim.velocities[:, 0] == pytest.approx([-2, -2], abs=0.01)
    assert np.ptp(sim.positions[:, 0]) == pytest.approx(1, abs=0.01)


@each_backend
@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_crowd_that_presses_inwards_does_not_overlap(backend, dimensions):
    sim = simulate(
        backend,
        world={**OPEN, "size": 12, "dimensions": dimensions},
        species=[{"count": 300, "radius": 0.2, "max_speed": 3}],
        behavior=[{"type": "seek", "weight": 1}, COLLIDE],
    )
    sim.advance(5)
    assert norm(sim.positions).max() < 5.5
    assert len(sim.pairs(0.4).first) == 0


def test_bodies_of_many_sizes_part():
    species = {"radius": [0.1, 0.5], "drag": 2, "spawn": {"size": 2}}
    sim = simulate(world=OPEN, species=[{"count": 100, **species}], behavior=[COLLIDE])
    sim.advance(3)
    sim.export("bodies.ply")
    radii = PlyData.read("bodies.ply")["vertex"]["radius"]
    pairs = sim.pairs(1.2)
    assert np.ptp(radii) > 0.3
    assert (pairs.distances / (radii[pairs.first] + radii[pairs.second])).min() > 1


@each_backend
def test_a_hero_keeps_to_its_path_and_no_fish_is_inside_it(backend):
    sim = simulate(
        backend,
        world=OPEN,
        species=[SHARK, {"count": 400, "radius": 0.1, "max_speed": 2, "spawn": {"size": 4}}],
        target=[ACROSS],
        behavior=[{"type": "spring"}, {"type": "noise"}, COLLIDE],
    )
    nearest = []
    for frame in range(1, 31):
        sim.advance(0.1)
        assert sim.positions[0] == pytest.approx([0.4 * frame - 8, 0, 0], abs=1e-5)
        nearest.append(norm(sim.positions[1:] - sim.positions[0]).min())
    assert 1.6 < min(nearest) < 2
    assert sim.velocities[0] == pytest.approx([4, 0, 0], abs=1e-3)
    assert rotate(sim.orientations[0], [0, 0, 1]) == pytest.approx([1, 0, 0], abs=1e-3)


@each_backend
def test_a_hero_moves_and_turns_with_its_node(backend):
    # The mast turns about y by 2·asin(0.6) in 8 s, and the sail is 1 m along its x.
    motion = {"file": str(ROOT / "tests/fixtures/sail.gltf"), "node": "Sail", "start": 6}
    sim = simulate(
        backend,
        species=[{"model": "fish", "motion": motion}],
        behavior=[{"type": "force", "acceleration": [0, -9, 0]}],
    )
    sim.advance(2)
    assert sim.positions == pytest.approx(np.array([[0.28, 0, -0.96]]), abs=1e-5)
    assert rotate(sim.orientations[0], [0, 0, 1]) == pytest.approx([0.96, 0, 0.28], abs=1e-4)


@pytest.mark.parametrize(
    ("tables", "solid"),
    [
        ({"world": OPEN, "obstacle": [{"name": "rock", "radius": 2}]}, 'obstacle "rock" at 1.49 s'),
        ({"world": {"boundary": "walls", "center": [-5, 0, 0]}}, "the walls at 3.25 s"),
    ],
)
def test_a_hero_passes_through_a_solid_with_one_warning(tables, solid):
    sim = simulate(species=[{**SHARK, "radius": 0.1}], target=[ACROSS], **tables)
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        sim.advance(4)
    assert [solid in str(warning.message) for warning in said] == [True]
    assert sim.positions[0] == pytest.approx([8, 0, 0], abs=1e-5)


def test_a_hero_is_one_agent():
    with pytest.raises(shoal.InputError, match="hero"):
        simulate(species=[{**SHARK, "count": 2}], target=[ACROSS])
    with pytest.raises(shoal.InputError, match="hero"):
        with_agents("cpu", [[0, 0, 0]], None, {**SHARK, "name": "agent"}, target=[ACROSS])
