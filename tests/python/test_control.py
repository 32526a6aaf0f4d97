"""Changing some agents, teleporting, and assets from memory."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import shoal


def dots(count=4, **tables):
    return shoal.Simulation(shoal.Scene(species=[{"name": "a", "count": count}], **tables))


def test_only_the_agents_that_are_named_change():
    sim = dots(attribute=[{"name": "mood"}])
    sim.velocities = np.ones((4, 3))
    sim.advance(0.104)
    expected = sim.positions.copy()
    expected[[3, 1]] = [[1, 2, 3], [4, 5, 6]]
    sim.set_positions([3, 1], expected[[3, 1]])
    sim.set_velocities([2], [[0, -1, 0]])
    sim.set_attribute("mood", [0, 2], 7)
    assert_array_equal(sim.positions, expected)
    assert sim.velocities[:, 1].tolist() == [1, 1, -1, 1]
    assert sim.attributes["mood"].tolist() == [7, 0, 7, 0]


def test_a_dead_or_unknown_id_is_refused():
    sim = dots(attribute=[{"name": "mood"}])
    sim.remove([2])
    before = sim.snapshot()
    for id, cause in ((2, "agent 2 is not alive"), (4, "has ever had the id 4")):
        with pytest.raises(shoal.InputError, match=cause):
            sim.set_positions([0, id], np.zeros((2, 3)))
        with pytest.raises(shoal.InputError, match=cause):
            sim.set_attribute("mood", [0, id], 1)
    assert sim.snapshot() == before


@pytest.mark.parametrize("frame", [1 / 24, 1 / 144])
def test_a_push_lasts_its_time_at_any_frame_rate(frame):
    sim = dots()
    sim.accelerate([3, 0, 3], [[2, 0, 0], [0, 4, 0], [1, 0, 0]], 0.5)
    for _ in range(round(1 / frame)):
        sim.advance(frame)
    assert_allclose(sim.velocities, [[0, 2, 0], [0, 0, 0], [0, 0, 0], [1.5, 0, 0]], atol=1e-5)


def test_a_teleported_obstacle_flings_nothing():
    speeds = {}
    for move in ("move_obstacle", "teleport_obstacle"):
        sim = dots(0, world={"size": 100}, obstacle=[{"name": "rock", "position": [-30, 0, 0]}])
        sim.spawn("a", positions=[[-15, 0.1, 0], [0, 0.5, 0]])
        sim.step()
        getattr(sim, move)("rock", [0, 0, 0])
        sim.step()
        speeds[move] = np.linalg.norm(sim.velocities, axis=1).max()
    assert speeds["move_obstacle"] > 1000
    assert speeds["teleport_obstacle"] == 0
    assert_allclose(sim.positions[0], [-15, 0.1, 0])
    assert 1 <= np.linalg.norm(sim.positions[1]) < 2.5


def test_assets_give_the_run_of_the_same_data_in_files():
    rng = np.random.default_rng(1)
    wind = rng.normal(size=(3, 4, 5, 3)).astype(np.float32)
    shape = rng.uniform(-3, 3, (40, 3)).round(2)
    corners = [[-5, -4, -5], [0, -4, 5], [5, -4, -5]]
    scene = shoal.Scene(
        species=[{"count": 40, "max_speed": 4}],
        obstacle=[{"file": "set/floor.obj"}],
        behavior=[{"type": "field", "file": "wind.npy"}, {"type": "form", "file": "shape.csv"}],
    )
    assets = shoal.Assets()
    assets.add_grid("wind.npy", wind)
    assets.add_points("shape.csv", shape)
    assets.add_mesh("./set/floor.obj", corners, [[0, 1, 2]])
    from_memory = shoal.Simulation(scene, assets=assets)
    from_memory.step(100)
    from_memory = pickle.loads(pickle.dumps(from_memory)).copy()
    from_memory.step(100)

    np.save("wind.npy", wind)
    np.savetxt("shape.csv", shape, delimiter=",", header="x,y,z", comments="")
    Path("set").mkdir()
    Path("set/floor.obj").write_text(
        "".join("v {} {} {}\n".format(*v) for v in corners) + "f 1 2 3"
    )
    from_files = shoal.Simulation(scene)
    from_files.step(200)
    assert from_memory.state_hash == from_files.state_hash


def test_a_motion_from_memory_moves_an_obstacle():
    assets = shoal.Assets()
    sim = shoal.Simulation(shoal.Scene(species=[{"count": 1}]), assets=assets)
    lift = {"translation": shoal.Channel([0, 2], [[0, 0, 0], [0, 4, 0]])}
    assets.add_motion("shot", "Lift", lift, {"translation": shoal.Channel([0], [[3, 0, 0]])})
    sim.add_obstacle("lift", motion={"file": "shot", "node": "Lift"})
    sim.step(60)
    assert_allclose(sim.obstacle_looks()[0].transform[:, 3], [3, 1, 0], atol=1e-6)


@pytest.mark.parametrize(
    ("add", "cause"),
    [
        (lambda a: a.add_mesh("m", np.eye(3), [[0, 1, 2]]), "given twice"),
        (lambda a: a.add_mesh("n", np.eye(3), [[0, 1, 3]]), "only 3 vertices"),
        (lambda a: a.add_points("m", np.eye(3)), "given twice"),
        (lambda a: a.add_points("", np.eye(3)), "name is empty"),
        (lambda a: a.add_grid("g", np.zeros((2, 2, 2, 3)), [[1, 1, 1], [0, 0, 0]]), "bounds"),
        (lambda a: a.add_motion("m", "n", {"scale": ([1, 0], np.ones(6))}), "do not increase"),
        (lambda a: a.add_motion("m", "n", {"rotation": ([0], np.zeros(4))}), "length 0"),
        (lambda a: a.add_motion("m", "n", {"scale": ([0], [1, 1])}), "give 3 for each"),
        (
            lambda a: shoal.Simulation(
                shoal.Scene(obstacle=[{"file": "m", "node": "x"}]), assets=a
            ),
            "no mesh for node",
        ),
    ],
)
def test_bad_assets_are_refused(add, cause):
    assets = shoal.Assets()
    assets.add_mesh("m", np.eye(3), [[0, 1, 2]])
    with pytest.raises(shoal.InputError, match=cause):
        add(assets)


def test_assets_serve_a_scene_from_another_folder_after_a_checkpoint():
    Path("shot").mkdir()
    Path("shot/s.toml").write_text("species = [{ count = 3 }]\nobstacle = [{ file = 'm.obj' }]")
    assets = shoal.Assets()
    assets.add_mesh("m.obj", np.eye(3), [[0, 1, 2]])
    sim = shoal.Simulation("shot/s.toml", assets=assets)
    sim.save("s.shoal")
    other = shoal.Simulation(shoal.Scene(species=[{"count": 1}]), assets=assets)
    other.restore(sim.snapshot())
    for each in (other, shoal.Simulation.load("s.shoal", assets=assets)):
        assert len(each.obstacle_looks()[0].mesh.faces[0]) == 1
    with pytest.raises(shoal.InputError, match="is in use"):
        assets.add_mesh("m.obj", np.eye(3), [[0, 1, 2]], node="more")


def test_a_push_keeps_its_time_when_the_step_changes():
    sim = dots(1)
    sim.accelerate([0], [1, 0, 0], 1)
    sim.set("time.step", 0.001)
    sim.advance(2)
    assert sim.velocities[0, 0] == pytest.approx(1, abs=1e-3)
