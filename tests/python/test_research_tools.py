"""GSD, unwrapped positions and pairs, against the gsd and freud packages and brute force."""

import freud
import gsd.hoomd
import numpy as np
import pytest
from conftest import shoal as program
from pytest import approx

import shoal
from tests.motion.worlds import each_backend


def gas(dimensions=3, boundary="wrap", backend="cpu", **world):
    scene = shoal.Scene(
        world={"dimensions": dimensions, "size": 6, "boundary": boundary, **world},
        time={"step": 0.1, "fps": 2},
        species=[{"name": name, "count": 200, "spawn": {"speed": 5}} for name in ("ar", "néon")],
        attribute=[{"name": "charge", "initial": [-1, 1]}],
    )
    return shoal.Simulation(scene, backend=backend)


@each_backend
def test_an_unwrapped_path_is_straight(backend):
    sim = gas(backend=backend, center=[100, 0, 0])
    start = sim.unwrapped_positions
    for seconds in (0.37, 3, 0.01):
        sim.advance(seconds)
        assert sim.unwrapped_positions == approx(start + sim.time * sim.velocities, abs=1e-3)


def test_unwrapping_cannot_start_late():
    sim = gas()
    sim.step()
    with pytest.raises(shoal.InputError, match=r"world\.unwrap"):
        _ = sim.unwrapped_positions


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("boundary", ["wrap", "open"])
@pytest.mark.parametrize("radius", [0.3, 2.9, 3.5, 50])
def test_pairs_are_those_of_a_brute_force_search(dimensions, boundary, radius):
    sim = gas(dimensions, boundary)
    sim.advance(0.25)
    offsets = sim.positions[None].astype(float) - sim.positions[:, None]
    if boundary == "wrap":
        offsets -= 6 * np.round(offsets / 6)
    distances = np.linalg.norm(offsets, axis=2)
    first, second = np.nonzero(np.triu(distances < radius, 1))
    pairs = sim.pairs(radius)
    assert (pairs.first.tolist(), pairs.second.tolist()) == (first.tolist(), second.tolist())
    assert pairs.offsets == approx(offsets[first, second], abs=1e-5)
    assert pairs.distances == approx(distances[first, second], abs=1e-5)


@pytest.mark.parametrize("radius", [0, -1, np.nan])
def test_pairs_refuses_a_radius_that_is_not_positive(radius):
    with pytest.raises(shoal.InputError, match="radius"):
        gas().pairs(radius)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_gsd_and_freud_read_a_trajectory(dimensions):
    sim = gas(dimensions)
    start = sim.positions
    sim.run(until=2, out="run.gsd")
    with gsd.hoomd.open("run.gsd") as frames:
        assert [frame.configuration.step for frame in frames] == [0, 5, 10, 15, 20]
        frame = frames[-1]
    particles = frame.particles
    assert frame.configuration.dimensions == dimensions
    assert frame.configuration.box.tolist() == [6, 6, 6 * (dimensions - 2), 0, 0, 0]
    assert (particles.types, particles.typeid.tolist()) == (["ar", "néon"], sim.species.tolist())
    assert particles.position + 6 * particles.image == approx(start + 2 * sim.velocities, abs=1e-4)
    assert frame.log["particles/charge"].tolist() == sim.attributes["charge"].tolist()

    theirs = freud.density.RDF(bins=20, r_max=2.5).compute(frame)
    counts, edges = np.histogram(sim.pairs(2.5).distances, 20, (0, 2.5))
    shells = np.diff(edges**dimensions) * (np.pi if dimensions == 2 else 4 * np.pi / 3)
    assert 2 * counts / shells / 400**2 * 6**dimensions == approx(theirs.rdf, rel=1e-3)


def test_a_plane_with_z_up_has_a_box_that_freud_takes():
    gas(2).export("end.gsd", up="z")
    with gsd.hoomd.open("end.gsd") as frames:
        assert freud.AABBQuery.from_system(frames[0]).box.volume > 0


def write_start(box=(8, 6, 4, 0, 0, 0)):
    """Two frames. The second leaves out what has not changed."""
    with gsd.hoomd.open("start.gsd", "w") as file:
        for x in (0, 3):
            frame = gsd.hoomd.Frame()
            frame.configuration.box = box
            frame.particles.N = 2
            frame.particles.types = ["b", "a"]
            frame.particles.typeid = [0, 1]
            frame.particles.position = [[x, 1, 0], [0, -2, 1]]
            frame.particles.velocity = [[1, 0, 0], [0, 2, 0]]
            frame.particles.image = [[1, 0, 0], [0, -2, 0]]
            frame.log["particles/charge"] = np.array([0.5, x])
            file.append(frame)


def started(**world):
    return shoal.Scene(
        world={"boundary": "wrap", "agents": "start.gsd", "unwrap": True, **world},
        species=[{"name": "a"}, {"name": "b"}],
        attribute=[{"name": "charge"}],
    )


def test_a_run_starts_from_the_last_frame_that_gsd_wrote():
    write_start()
    sim = shoal.Simulation(started())
    assert sim.unwrapped_positions.tolist() == [[3 + 8, 1, 0], [0, -2 - 12, 1]]
    assert sim.velocities.tolist() == [[1, 0, 0], [0, 2, 0]]
    assert sim.species.tolist() == [1, 0]
    assert sim.attributes["charge"].tolist() == [0.5, 3]


@pytest.mark.parametrize(
    ("box", "world", "words"),
    [((8, 6, 4, 0.5, 0, 0), {}, "tilted"), ((8, 6, 4, 0, 0, 0), {"size": 7}, "box")],
)
def test_a_box_that_does_not_fit_is_refused(box, world, words):
    write_start(box)
    with pytest.raises(shoal.InputError, match=words):
        shoal.Simulation(started(**world))


def test_a_resumed_trajectory_is_the_uninterrupted_one(tmp_path):
    scene = ("run", "vicsek", "--agents", 50, "--set", "time.warmup=0")
    program(*scene, "--steps", 40, "--out", "whole.gsd")
    program(*scene, "--steps", 15, "--out", "parts.gsd", "--checkpoint", "part.shoal")
    program("run", "--resume", "part.shoal", "--steps", 40, "--out", "parts.gsd")
    assert (tmp_path / "parts.gsd").read_bytes() == (tmp_path / "whole.gsd").read_bytes()
