"""With no further keys, things look right and stand where they should."""

import numpy as np
import pytest
from cli.readers import open_usd
from conftest import ROOT
from conftest import shoal as program
from pxr import UsdGeom
from worlds import box, each_backend, norm, obj, simulate

import shoal


@each_backend
def test_a_flock_does_not_shiver(backend):
    sim = simulate(
        backend,
        time={"warmup": 2},
        world={"size": 10},
        species=[{"count": 250, "model": "fish", "radius": 0.2, "min_speed": 5, "max_speed": 8}],
        behavior=[{"type": "flock"}, {"type": "avoid", "look_ahead": 3}],
    )
    noses = []
    for _ in range(45):
        sim.advance(1 / 30)
        x, y, z, w = sim.orientations.T
        noses.append(
            np.stack([2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)], 1)
        )
    turns = np.cross(noses[:-1], noses[1:])
    is_large = norm(turns) > np.radians(0.5)
    reverses = is_large[:-1] & is_large[1:] & ((turns[:-1] * turns[1:]).sum(-1) < 0)
    assert reverses.mean() < 0.05


def test_a_spawn_file_stands_where_its_coordinates_say():
    roof = obj("roof.obj", box([2, 0, 2], center=(5, 3, 0)))
    sim = simulate(
        world={"center": [0, 20, 0], "size": 80},
        species=[{"count": 20, "spawn": {"file": roof}}],
        emitter=[{"file": roof, "rate": 1200}],
    )
    sim.step(2)
    assert len(sim) == 40
    assert (np.abs(sim.positions - [5, 3, 0]) <= [2, 1e-4, 2]).all()


def test_the_length_of_a_model_follows_a_range_of_radii():
    species = {"count": 400, "radius": [0.1, 0.3], "model": {"file": "fish", "length": 2}}
    simulate(species=[species]).export("fish.usda")
    stage = open_usd("fish.usda")
    (fish,) = (prim for prim in stage.Traverse() if prim.IsA(UsdGeom.PointInstancer))
    lengths = np.array(UsdGeom.PointInstancer(fish).GetScalesAttr().Get(0))[:, 0]
    assert np.quantile(lengths, [0, 0.5, 1]) == pytest.approx([1, 2, 3], abs=0.15)


def test_scaling_the_agents_scales_the_whole_layout():
    scene = shoal.Scene(
        world={"center": [10, 0, 0]},
        species=[{"count": 100, "max_speed": 5}],
        behavior=[
            {"type": "follow", "points": [[10, 0, 0], [13, 1, 0]]},
            {"type": "orbit", "center": [11, 0, 0], "radius": 3},
        ],
        obstacle=[{"position": [12, 0, 0]}],
        target=[{"position": {"keys": [[0, [10, 1, 0]], [1, [10, 2, 0]]]}}],
        camera={"position": [10, 0, 30], "look_at": [9, 0, 0]},
    )
    scene.scale(800)
    expected = {
        "behavior.follow.points": [[10, 0, 0], [16, 2, 0]],
        "behavior.orbit.center": [12, 0, 0],
        "behavior.orbit.radius": 6,
        "obstacle.sphere.position": [14, 0, 0],
        "obstacle.sphere.scale": 2,
        "camera.position": [10, 0, 60],
        "camera.look_at": [8, 0, 0],
    }
    for path, value in expected.items():
        assert np.allclose(scene.get(path), value), path
    assert np.allclose(np.hstack(scene.get("target.target.position")["keys"][1]), [1, 10, 4, 0])


@pytest.mark.parametrize("scene", sorted(path.stem for path in ROOT.glob("scenes/*.toml")))
@pytest.mark.parametrize("agents", [200, 10000])
def test_every_built_in_scene_takes_any_number_of_agents(scene, agents):
    assert "warning" not in program("check", scene, f"--agents={agents}").stderr
