"""A world far from zero keeps its motion, and its outputs keep their coordinates."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli.readers import Glb, open_usd, read_ply
from conftest import shoal as program
from pxr import UsdGeom
from worlds import each_backend, simulate

import shoal

FAR = np.array([512_345.25, 80, 5_400_000])
START = np.add(FAR, [0.123456, 1, -2])


def creeping(backend="cpu", **world):
    """One agent at 5 cm/s, from a table."""
    Path("one.csv").write_text("x,y,z,vx\n{},{},{},0.05\n".format(*START))
    return simulate(
        backend, world={"agents": str(Path("one.csv").resolve()), **world}, species=[{}]
    )


def true_positions(sim):
    return sim.origin + sim.local_positions


@each_backend
@pytest.mark.parametrize("world", [{"center": FAR}, {"boundary": "open"}])
def test_a_slow_agent_moves(backend, world):
    sim = creeping(backend, **world)
    sim.advance(2)
    assert true_positions(sim)[0] - START == pytest.approx([0.1, 0, 0], abs=1e-5)
    assert sim.positions.dtype == np.float32
    assert sim.positions[0] == pytest.approx(START, abs=0.5)


def test_a_world_near_zero_has_no_origin():
    assert not simulate(world={"center": [100, 0, 0]}, species=[{}]).origin.any()


@pytest.mark.parametrize("world", [{"center": FAR}, {"boundary": "open"}])
def test_edits_and_checkpoints_keep_the_precision(world):
    sim = creeping(**world)
    sim.step(10)
    sim.set("species.agent.radius", 0.2)
    sim.save("far.shoal")
    loaded = shoal.Simulation.load("far.shoal")
    for each in (sim, loaded):
        each.step(110)
        assert true_positions(each)[0] - START == pytest.approx([0.05, 0, 0], abs=1e-5)
    assert loaded.state_hash == sim.state_hash


def test_assigned_positions_keep_their_digits():
    sim = creeping(center=FAR)
    sim.positions = [np.add(START, [3, 0.001, 0])]
    assert true_positions(sim)[0] - START == pytest.approx([3, 0.001, 0], abs=1e-5)


@each_backend
def test_an_agent_rests_on_a_far_floor(backend):
    sim = simulate(
        backend,
        world={"center": FAR},
        species=[{"count": 5, "spawn": {"center": np.add(FAR, [0, 1, 0]), "size": 1}}],
        behavior=[{"type": "force"}],
        obstacle=[{"shape": "box", "size": [9, 2, 9], "position": FAR - [0, 1, 0]}],
    )
    sim.advance(1)
    assert true_positions(sim)[:, 1] == pytest.approx(FAR[1] + 0.1, abs=0.001)


def test_a_table_has_true_coordinates_in_full():
    sim = creeping(center=FAR)
    sim.export("out.csv", units="cm", up="z")
    x, y, z = 100 * START
    assert pd.read_csv("out.csv")[["x", "y", "z"]].to_numpy()[0] == pytest.approx(
        [x, -z, y], abs=1e-4
    )


def test_usd_and_glb_carry_the_origin_in_a_root_transform():
    sim = creeping(center=FAR)
    sim.export("out.usda")
    stage = open_usd("out.usda")
    (points,) = (UsdGeom.Points(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Points))
    to_world = points.ComputeLocalToWorldTransform(0)
    local = np.array(points.GetPointsAttr().Get(0)[0], float)
    assert np.array(to_world.Transform(tuple(local))) == pytest.approx(START, abs=1e-5)

    sim.export("out.glb")
    document = Glb("out.glb").json
    (root,) = (document["nodes"][k] for k in document["scenes"][0]["nodes"])
    agent = next(document["nodes"][k] for k in root["children"] if "extras" in document["nodes"][k])
    assert np.add(root["translation"], agent["translation"]) == pytest.approx(START, abs=1e-5)


def test_a_format_of_floats_says_if_it_cannot_resolve_a_body():
    with pytest.warns(UserWarning, match=r"round positions to 0\.5 m"):
        creeping(center=FAR).export("out.ply")
    assert read_ply("out.ply")[["x", "y", "z"]].to_numpy()[0] == pytest.approx(START, abs=0.25)
    near = program("run", "boids-3d", "--steps=0", "--set=world.center=[9000,0,0]", "--final=a.ply")
    assert near.stderr == ""
