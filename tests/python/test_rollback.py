"""Snapshots and copies."""

import numpy as np
import pytest
from conftest import ROOT
from numpy.testing import assert_array_equal

import shoal

FIXTURES = ROOT / "tests/fixtures"
SCENES = [*sorted(FIXTURES.glob("pin-*.toml")), *sorted(FIXTURES.glob("scene-v1*.toml"))]


def play(sim, frames):
    """A game's frames, with every kind of input. Returns all that it saw."""
    seen = []
    for frame in frames:
        sim.move_obstacle("boat", [np.cos(frame / 9), np.sin(frame / 9), 0])
        if frame % 7 == 0:
            sim.accelerate(sim.ids[:5], [30, 0, 0], 0.07)
        if frame % 11 == 0:
            sim.spawn(sim.species_names[0], 3)
            sim.remove(sim.query_nearest([0, 0, 0], 2).ids)
        if frame == 23:
            sim.add_table("behavior", type="force", name="gust", acceleration=[0, 1, 0])
            sim.add_obstacle("net", vertices=np.eye(3) - 0.2, faces=[[0, 1, 2]])
        if frame == 31:
            sim.remove_table("behavior", "gust")
            sim.teleport_obstacle("boat", [-1, 0.5, 0])
        sim.advance(0.013)
        seen.append((sim.state_hash, sim.time, sim.positions.tobytes(), sim.take_events()))
    return seen


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("scene", SCENES, ids=lambda path: path.stem)
def test_a_restored_snapshot_replays_the_same_frames(scene):
    sim = shoal.Simulation(scene)
    sim.add_obstacle("boat", radius=0.3)
    sim.record_events()
    snapshots, seen = [], []
    for frame in range(40):
        snapshots.append(sim.snapshot())
        seen += play(sim, [frame])
    for start in (33, 0, 24, 15, 32, 1):
        sim.restore(snapshots[start])
        assert play(sim, range(start, 40)) == seen[start:]

    sim.restore(snapshots[25])
    other = shoal.Simulation("boids-2d", threads=3)
    other.record_events()
    other.restore(snapshots[25])
    for each in (sim.copy(), other, sim):
        assert play(each, range(25, 40)) == seen[25:]


def test_the_gpu_rolls_back_too():
    sim = shoal.Simulation(FIXTURES / "pin-flock-open.toml", backend="gpu")
    sim.advance(0.05)
    saved = sim.snapshot()
    sim.advance(0.1)
    expected = sim.positions
    sim.restore(saved)
    sim.advance(0.1)
    assert_array_equal(sim.positions, expected)


def test_damaged_bytes_are_refused_and_change_nothing():
    sim = shoal.Simulation(shoal.Scene(species=[{"count": 20}]))
    saved = sim.snapshot()
    sim.step(3)
    before = sim.snapshot()
    flipped = [saved[:k] + bytes([saved[k] ^ 1]) + saved[k + 1 :] for k in range(8, len(saved), 13)]
    for damaged in (*flipped, saved[:-1], saved + b"\0", saved[:9]):
        with pytest.raises(shoal.InputError, match="damaged or cut short"):
            sim.restore(damaged)
    with pytest.raises(shoal.InputError, match="not a snapshot"):
        sim.restore(b"")
    assert sim.snapshot() == before


def test_a_stored_snapshot_opens():
    """It was taken between two steps, with a force under way and a mesh from memory."""
    sim = shoal.Simulation("boids-2d")
    sim.restore((FIXTURES / "snapshot-v1.bin").read_bytes())
    assert (len(sim), sim.time) == (12, pytest.approx(0.104))
    assert sim.attributes["energy"].tolist() == list(range(12))
    assert [look.name for look in sim.obstacle_looks()] == ["sail"]
    sim.step(120)
    # It alone was given 2 m/s² for two seconds, of which this is the first.
    assert sim.velocities[:2, 0] == pytest.approx([2, 0], abs=1e-4)
