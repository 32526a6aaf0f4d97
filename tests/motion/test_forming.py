"""Agents form shapes."""

from pathlib import Path

import numpy as np
import pytest
from worlds import OPEN, box, each_backend, norm, obj, simulate

import shoal

BIRD = {"min_speed": 4, "max_speed": 10, "radius": 0.1}


def forming(backend, count, form, dimensions=3, others=({"type": "flock"},), **tables):
    return simulate(
        backend,
        world={**OPEN, "size": 30, "dimensions": dimensions},
        species=[{"count": count, **BIRD}],
        behavior=[{"type": "form", **form}, *others],
        **tables,
    )


def point_file(points):
    np.savetxt("points.csv", points, delimiter=",", header="x,y,z", comments="")
    return str(Path("points.csv").resolve())


def lattice(*counts):
    return np.stack(np.meshgrid(*map(np.arange, counts), [0], indexing="ij"), -1).reshape(-1, 3)


@pytest.mark.parametrize(("backend", "side"), [("cpu", 100), ("gpu", 30), ("reference", 10)])
def test_each_agent_holds_a_point_of_its_own(backend, side):
    sim = forming(backend, side**2, {"file": point_file(0.5 * lattice(side, side))})
    sim.advance(10)
    nearest = np.round(2 * sim.positions)
    assert norm(sim.positions - nearest / 2).max() < 0.02
    assert sorted(map(tuple, nearest)) == sorted(map(tuple, lattice(side, side)))
    assert norm(sim.velocities).max() < 0.05


def test_paths_are_short_and_seldom_cross():
    sim = forming("cpu", 900, {"file": point_file(lattice(30, 30) - [15, 15, 0])}, 2, [])
    start = sim.positions[:, :2]
    sim.advance(8)
    moves = sim.positions[:, :2] - start

    def side(points):
        offsets = points[None] - start[:, None]
        return np.sign(moves[:, None, 0] * offsets[..., 1] - moves[:, None, 1] * offsets[..., 0])

    straddles = side(start) * side(start + moves) < 0
    assert norm(moves).mean() < 2  # at random, 15.6
    assert (straddles & straddles.T).sum() / 2 < 0.5 * len(sim)  # at random, 100 for each


@each_backend
def test_a_mesh_is_covered_evenly(backend):
    sim = forming(backend, 300, {"file": obj("cube.obj", box(1)), "scale": 4})
    sim.advance(8)
    assert np.abs(sim.positions).max(-1) == pytest.approx(4, abs=0.02)
    axes = np.abs(sim.positions).argmax(-1)
    faces = 2 * axes + (sim.positions[np.arange(300), axes] > 0)
    assert np.bincount(faces) == pytest.approx(50, abs=9)
    assert len(sim.pairs(0.5).first) == 0  # at random, 90 pairs would be


@pytest.mark.parametrize("dimensions", [2, 3])
def test_lettering_has_its_shape_and_height(dimensions):
    sim = forming("cpu", 500, {"text": "T", "height": 10, "thickness": 0.1}, dimensions)
    sim.advance(8)
    x, y, z = sim.positions.T
    assert np.ptp(y) == pytest.approx(10, rel=0.12)
    assert ((np.abs(x) < 0.55) | (y > y.max() - 1.1)).all()
    assert -x.min() == pytest.approx(x.max(), rel=0.05)
    assert x.max() > 3
    assert np.abs(z).max() < 0.02


@each_backend
def test_a_formation_moves_with_its_obstacle(backend):
    globe = {"name": "globe", "radius": 4, "position": {"keys": [[0, [0] * 3], [20, [20, 0, 0]]]}}
    sim = forming(backend, 100, {"on": "globe"}, others=[], obstacle=[globe])
    sim.advance(12)
    assert norm(sim.positions - [12, 0, 0]) == pytest.approx(4.12, abs=0.06)
    assert norm(sim.velocities - [1, 0, 0]).max() < 0.1


def test_one_word_follows_another_and_then_they_scatter():
    second = {"type": "form", "name": "dash", "text": "-", "height": 10, "start": 6, "end": 12}
    sim = forming("cpu", 200, {"text": "l", "height": 10, "end": 6}, others=[second])
    sim.advance(6)
    assert np.ptp(sim.positions, axis=0).argmax() == 1
    sim.advance(6)
    assert np.ptp(sim.positions[:, 1]) < 2 < np.ptp(sim.positions[:, 0])
    sim.advance(1)
    assert norm(sim.velocities).min() > 3.99


def test_with_too_few_points_the_rest_fly_on():
    with pytest.warns(UserWarning, match="4 points"):
        sim = forming("cpu", 10, {"file": point_file(lattice(2, 2))})
    sim.advance(8)
    assert (norm(sim.velocities) < 0.1).sum() == 4


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({}, '"text"'),
        ({"text": "a", "file": "a.obj"}, '"file"'),
        ({"text": "鳥"}, "鳥"),
        ({"text": " "}, "text"),
        ({"file": "missing.obj"}, "missing.obj"),
    ],
)
def test_a_refusal_names_its_cause(form, cause):
    with pytest.raises(shoal.InputError, match=cause):
        forming("cpu", 10, form)
