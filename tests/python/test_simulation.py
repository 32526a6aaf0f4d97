import gc
import pickle

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, report_of
from numpy.testing import assert_allclose, assert_array_equal

import shoal

FIXTURES = ROOT / "tests/fixtures"
FLOOR = {"vertices": [[-9, 0, -9], [9, 0, -9], [0, 0, 9]], "faces": [[0, 1, 2]]}


def coasting(dimensions=3, backend="cpu", **species):
    """No agents and no rules, with steps of half a second."""
    world = {"size": 40, "dimensions": dimensions}
    scene = shoal.Scene(
        world=world, time={"step": 0.5}, species=[{"name": "a", "count": 0, **species}]
    )
    return shoal.Simulation(scene, backend=backend)


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_it_gives_the_programs_hash_agents_and_measurements(backend):
    scene = FIXTURES / "delivery.toml"
    outputs = ("--final=end.csv", "--measure=order.csv", f"--backend={backend}")
    report = report_of(scene, "--seconds=1", *outputs)
    simulation = shoal.Simulation(scene, backend=backend)
    simulation.step(report["steps"])
    assert (simulation.state_hash, simulation.steps) == (report["state_hash"], report["steps"])

    end = pd.read_csv("end.csv")
    assert_array_equal(simulation.ids, end.id)
    assert [simulation.species_names[k] for k in simulation.species] == list(end.species)
    assert_array_equal(simulation.positions, end[["x", "y", "z"]].astype("f4"))
    assert_array_equal(simulation.velocities, end[["vx", "vy", "vz"]].astype("f4"))
    assert_array_equal(simulation.orientations, end[["qx", "qy", "qz", "qw"]].astype("f4"))
    assert_array_equal(simulation.phases, end.phase.astype("f4"))
    last = pd.read_csv("order.csv").iloc[-1].drop(["frame", "time"])
    assert simulation.measure() == pytest.approx(last.to_dict(), rel=1e-6)


def test_arrays_keep_their_values_and_outlive_the_simulation():
    simulation = coasting()
    simulation.spawn("a", positions=[[1, 2, 3]], velocities=[[2, 0, 0]])
    before = simulation.positions
    simulation.step()
    simulation.spawn("a", 10_000)
    assert simulation.positions[0].tolist() == [2, 2, 3]
    assert simulation.scales.tolist() == [1] * 10_001
    del simulation
    gc.collect()
    assert before.tolist() == [[1, 2, 3]]
    with pytest.raises(ValueError, match="read-only"):
        before[0] = 0


@pytest.mark.parametrize("backend", ["cpu", "gpu", "reference"])
def test_state_is_written_in_id_order(backend):
    simulation = coasting(dimensions=2, backend=backend)
    simulation.spawn("a", 50)
    simulation.step()
    simulation.remove(simulation.ids[::2])
    points = np.random.default_rng(1).integers(-9, 9, (25, 2))
    simulation.positions = points
    simulation.velocities = np.asfortranarray(points[::-1] * 1.0)
    simulation.step()
    assert_allclose(simulation.positions[:, :2], points + points[::-1] / 2, atol=0.01)


def test_an_agent_heads_along_the_velocity_that_it_is_given():
    scene = shoal.Scene.load(FIXTURES / "vicsek.toml")
    scene.set("behavior.vicsek.eta", 0)
    simulation = shoal.Simulation(scene)
    simulation.velocities = [[0, -1]] * 100
    simulation.step()
    assert_allclose(simulation.velocities, [[0, -0.03, 0]] * 100, atol=1e-6)


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_a_force_is_an_acceleration_in_each_step(backend):
    simulation = coasting(backend=backend)
    simulation.spawn("a", positions=[[0, 0, 0], [0, 5, 0]])
    simulation.step(3, force=[[2, 0, 0], [0, 0, -4]])
    # Speeds of 1, 2 and 3 m/s for half a second each.
    assert simulation.positions.tolist() == [[3, 0, 0], [0, 5, -6]]
    simulation.advance(1, force=(0, 1, 0))
    assert simulation.velocities.tolist() == [[3, 1, 0], [0, 1, -6]]
    simulation.step()
    assert simulation.velocities.tolist() == [[3, 1, 0], [0, 1, -6]]


@pytest.mark.parametrize(
    "go",
    [
        lambda s, f: s.step(4, force=f),
        lambda s, f: s.advance(2, force=f),
        lambda s, f: s.run(2, force=f),
    ],
)
def test_a_function_gives_the_force_afresh_at_each_step(go):
    simulation = coasting()
    simulation.spawn("a", positions=[[8, 0, 0]])
    go(simulation, lambda now: -now.positions)
    x, v = 8, 0
    for _ in range(4):
        v -= x / 2
        x += v / 2
    assert simulation.positions.tolist() == [[x, 0, 0]]


def test_a_force_stays_with_its_agents_as_others_come_and_go():
    scene = shoal.Scene(
        world={"size": 99},
        time={"step": 0.5},
        species=[
            {"name": "brief", "count": 1, "lifespan": 0.7},
            {"name": "old", "count": 1},
            {"name": "new", "count": 0},
        ],
        emitter=[{"species": "new", "rate": 2}],
    )
    scene.set("species.*.spawn", {"shape": "ball", "radius": 1, "speed": 0})
    simulation = shoal.Simulation(scene)
    simulation.step(4, force=[[9, 0, 0], [0, 1, 0]])
    assert simulation.ids[0] == 1 < len(simulation)
    assert simulation.velocities.tolist() == [[0, 2, 0]] + [[0, 0, 0]] * (len(simulation) - 1)


def test_drag_takes_no_more_from_a_force_than_from_a_behavior():
    simulation = coasting()
    simulation.set("species.a.drag", 2)
    simulation.spawn("a", positions=[[0, 0, 0]])
    simulation.step(2, force=[2, 0, 0])
    assert_allclose(simulation.velocities, [[1 - np.exp(-2), 0, 0]], rtol=1e-5)


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_assigning_between_two_steps_keeps_the_clock_and_the_other_rows(backend):
    simulation = coasting(backend=backend)
    simulation.spawn("a", positions=[[0, 0, 0], [0, 5, 0]], velocities=[[4, 0, 0]] * 2)
    simulation.advance(0.25)
    simulation.positions = [[1, 0, 0], [0, 7, 0]]
    assert (simulation.time, simulation.positions.tolist()) == (0.25, [[1, 0, 0], [0, 7, 0]])
    simulation.advance(0.75)
    assert simulation.positions.tolist() == [[4, 0, 0], [2, 7, 0]]


def test_no_force_changes_nothing():
    simulation = shoal.Simulation(FIXTURES / "delivery.toml")
    simulation.step(20, force=[0, 0, 0])
    assert (
        simulation.state_hash == report_of(FIXTURES / "delivery.toml", "--steps=20")["state_hash"]
    )


def test_the_game_interface():
    simulation = coasting(radius=0.5)
    assert simulation.spawn("a", positions=[[0, 3, 0]], velocities=[[0, -2, 0]]).tolist() == [0]
    simulation.advance(0.25)
    assert (simulation.time, simulation.positions.tolist()) == (0.25, [[0, 2.5, 0]])

    simulation.add_obstacle("floor", **FLOOR)
    simulation.step(9)
    assert simulation.positions[0, 1] == pytest.approx(0.5, abs=0.01)
    simulation.move_obstacle("floor", [0, 1, 0], rotation=[0, 0, 0, 1])
    simulation.step()
    assert simulation.positions[0, 1] == pytest.approx(1.5, abs=0.01)
    simulation.remove_obstacle("floor")
    simulation.velocities = [[0, -8, 0]]
    simulation.step()
    assert simulation.positions[0, 1] == pytest.approx(-2.5, abs=0.01)

    simulation.set("species.a.spawn", {"shape": "ball", "radius": 3})
    simulation.add_obstacle("rock", shape="sphere", radius=1, position=[9, 0, 0])
    assert simulation.spawn("a", 99, center=[9, 0, 0]).tolist() == list(range(1, 100))
    distances = np.linalg.norm(simulation.positions[1:] - [9, 0, 0], axis=1)
    assert 1.5 <= distances.min() < distances.max() <= 3
    assert simulation.scene.get("obstacle.rock.radius") == 1


def test_obstacles_that_come_and_go_act_as_the_scene_that_is_left():
    simulation = coasting()
    rows = [[-9, y, 0] for y in (-9, -3, 3, 9)]
    simulation.spawn("a", positions=rows, velocities=[[2, 0, 0]] * 4)
    simulation.add_obstacle("off", position=[0, -3, 0], enabled=False)
    for name, y in zip("abcd", (-9, -3, 3, 9), strict=True):
        simulation.add_obstacle(name, shape="box", size=2, position=[0, y, 0])
    with pytest.raises(shoal.InputError, match="used twice"):
        simulation.add_obstacle("c")
    with pytest.raises(shoal.InputError, match=r"none\.obj"):
        simulation.add_obstacle("e", shape="mesh", file="none.obj")
    for name in ("b", "off"):
        simulation.remove_obstacle(name)
    simulation.move_obstacle("d", [0, 15, 0])
    simulation.step(10)
    assert_array_equal(simulation.positions[:, 0] > 0, [False, True, False, True])
    assert simulation.scene.get("obstacle.c.position") == [0, 3, 0]
    simulation.add_obstacle("e")


def test_ids_follow_births_and_deaths_that_leave_the_count_unchanged():
    simulation = coasting()
    simulation.spawn("a", 3)
    assert simulation.ids.tolist() == [0, 1, 2]
    simulation.remove([1])
    simulation.spawn("a", 1)
    assert simulation.ids.tolist() == [0, 2, 3]
    simulation.remove([3])
    assert simulation.ids.tolist() == [0, 2]


def test_a_measurement_is_the_same_when_asked_for_alone():
    simulation = shoal.Simulation("mill")
    for name, value in simulation.measure().items():
        assert simulation.measure(name) == {name: value}
    with pytest.raises(shoal.InputError, match='did you mean "polarization"'):
        simulation.measure("polarisation")


def test_a_target_is_moved():
    scene = shoal.Scene(
        species=[{"count": 1, "drag": 2}],
        target=[{"name": "lure"}],
        behavior=[{"type": "spring", "point": "lure"}],
    )
    simulation = shoal.Simulation(scene)
    simulation.move_target("lure", [3, 2, 1])
    simulation.advance(40)
    assert_allclose(simulation.positions, [[3, 2, 1]], atol=0.01)


def saved_and_loaded(simulation):
    simulation.save("s.shoal")
    return shoal.Simulation.load("s.shoal", backend=simulation._options[0])


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
@pytest.mark.parametrize("duplicate", [lambda s: pickle.loads(pickle.dumps(s)), saved_and_loaded])
def test_a_copy_continues_as_the_original_does(duplicate, backend):
    original = shoal.Simulation(FIXTURES / "delivery.toml", backend=backend)
    original.add_obstacle("floor", **FLOOR)
    original.advance(0.123)
    copy = duplicate(original)
    for seconds in (0, 0.001, 1):
        original.advance(seconds), copy.advance(seconds)
        assert (copy.time, copy.state_hash) == (original.time, original.state_hash)
        assert_array_equal(copy.positions, original.positions)


def test_the_program_resumes_from_a_checkpoint_with_a_mesh_from_memory():
    simulation = coasting()
    simulation.add_obstacle("floor", **FLOOR)
    simulation.spawn("a", positions=[[0, 3, 0]], velocities=[[0, -2, 0]])
    simulation.save("s.shoal")
    report_of("--resume=s.shoal", "--steps=9", "--final=end.csv")
    assert 0 < pd.read_csv("end.csv").y[0] < 1


def test_a_warning_from_a_step_is_given_once_and_totaled_by_a_run():
    scene = shoal.Scene(
        species=[{"count": 0, "lifespan": 9}],
        emitter=[{"rate": 600}],
        obstacle=[{"shape": "box", "size": 4}],
    )
    simulation = shoal.Simulation(scene)
    with pytest.warns(UserWarning, match="did not spawn") as caught:
        simulation.step(10)
        simulation.step(10)
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(UserWarning, match="600 agents did not spawn") as caught:
        simulation.run(1)
    assert [warning.filename for warning in caught] == [__file__]


def test_any_column_is_read_by_its_name():
    simulation = coasting(min_speed=1, max_speed=9)
    simulation.spawn("a", positions=[[1, 2, 3]], velocities=[[3, 0, 4]])
    assert simulation.column("position").tolist() == [[1, 2, 3]]
    assert_allclose(simulation.column("heading"), [[0.6, 0, 0.8]], rtol=1e-6)
    assert simulation.column("species").dtype == np.uint16
    with pytest.raises(shoal.InputError, match=r'no column "phase"; use "id", .* or "heading"'):
        simulation.column("phase")


def test_a_likely_mistake_is_a_warning_and_a_divergence_an_error():
    scene = shoal.Scene(species=[{"count": 5}], behavior=[{"type": "life"}])
    with pytest.warns(UserWarning, match="drag") as caught:
        shoal.Simulation(scene)
    assert caught[0].filename == __file__

    wild = {"type": "spring", "stiffness": 1e9}
    simulation = shoal.Simulation(
        shoal.Scene(world={"boundary": "open"}, species=[{"count": 5}], behavior=[wild])
    )
    with pytest.raises(shoal.Error, match="stiffness") as failure:
        simulation.step(100)
    assert not isinstance(failure.value, shoal.InputError)
    assert np.isfinite(simulation.positions).all()


BAD_ARRAYS = [
    (np.zeros((3, 3)), shoal.InputError, "shape"),
    (np.zeros((2, 2)), shoal.InputError, "shape"),
    (np.zeros((2, 3, 1)), shoal.InputError, "shape"),
    (np.zeros(6), shoal.InputError, "shape"),
    ([], shoal.InputError, "shape"),
    (1.0, shoal.InputError, "shape"),
    ([[1, 2, 3], [1]], shoal.InputError, "differ in length"),
    ([[0, 0, 0], [0, np.nan, 0]], shoal.InputError, r"nan at \[1, 1\]"),
    (np.full((2, 3), 1e300), shoal.InputError, "finite"),
    (np.full((2, 3), 1e12), shoal.InputError, "1e9"),
    (np.zeros((2, 3), complex), TypeError, "complex"),
    (np.zeros((2, 3), bool), TypeError, "bool"),
    (np.full((2, 3), "1"), TypeError, "real numbers"),
    ({"x": 1}, TypeError, "real numbers"),
]
USES = {
    "positions": lambda s, given: setattr(s, "positions", given),
    "velocities": lambda s, given: setattr(s, "velocities", given),
    "force": lambda s, given: s.step(force=given),
    "function": lambda s, given: s.advance(1, force=lambda _: given),
    "spawn": lambda s, given: s.spawn("a", positions=np.ones((2, 3)), velocities=given),
}


@pytest.fixture
def pair():
    """A simulation that the test must leave as it was."""
    simulation = coasting()
    simulation.add_obstacle("rock", radius=1, position=[9, 0, 0])
    simulation.spawn("a", positions=[[0, 0, 0], [0, 5, 0]], velocities=np.ones((2, 3)))
    before = simulation.state_hash, simulation.scene.to_toml()
    yield simulation
    assert (simulation.state_hash, simulation.scene.to_toml()) == before


@pytest.mark.parametrize("use", USES)
def test_a_bad_array_is_refused(pair, use):
    for given, error, cause in BAD_ARRAYS:
        with pytest.raises(error, match=cause):
            USES[use](pair, given)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda s: setattr(s, "positions", [[0, 0, 0], [9, 0, 0]]), shoal.InputError, "rock"),
        (lambda s: setattr(s, "positions", [[0, 0, 0], [99, 0, 0]]), shoal.InputError, "walls"),
        (lambda s: s.step(-1), shoal.InputError, "0 or more"),
        (lambda s: s.step(1.5), TypeError, "integer"),
        (lambda s: s.step(2**70), shoal.InputError, "too large"),
        (lambda s: s.advance(np.nan), shoal.InputError, "finite"),
        (lambda s: s.step(force=lambda now: now.remove([0])), shoal.Error, "only be read"),
        (lambda s: s.step(force=lambda now: 1 / 0), ZeroDivisionError, "zero"),
        (lambda s: s.spawn("b", 1), shoal.InputError, "no species"),
        (lambda s: s.spawn("a", -1), shoal.InputError, "0 or more"),
        (lambda s: s.spawn("a", 10**12), shoal.InputError, "more than"),
        (lambda s: s.spawn("a"), TypeError, "count"),
        (lambda s: s.remove([0, 7]), shoal.InputError, "7"),
        (lambda s: s.remove([-1]), shoal.InputError, "from 0"),
        (lambda s: s.remove([0.5]), TypeError, "whole"),
        (lambda s: s.remove([True, False]), TypeError, "whole"),
        (lambda s: s.move_obstacle("rock", [1, 2]), shoal.InputError, "3 numbers"),
        (lambda s: s.move_obstacle("rock", [1, 2, 3], [0] * 4), shoal.InputError, "unit length"),
        (
            lambda s: s.add_obstacle("m", vertices=np.eye(3), faces=[[0, 1, 3]]),
            shoal.InputError,
            "vertex 3",
        ),
        (
            lambda s: s.add_obstacle("m", vertices=np.eye(3), faces=[0, 1, 2]),
            shoal.InputError,
            "shape",
        ),
        (lambda s: s.set("species.a.count", 9), shoal.InputError, "spawn or remove"),
        (lambda s: s.orientations, shoal.InputError, "dots"),
        (lambda s: s.image((0, 5)), shoal.InputError, "pixels"),
        (lambda s: s.export("a.xyz"), shoal.InputError, "no format"),
        (lambda s: s.run(1, out="a.csv", unit="cm"), TypeError, "units"),
        (lambda s: s.run(1, out="no/such/a.csv"), shoal.InputError, "no/such"),
        (
            lambda s: pickle.loads(pickle.dumps(s).replace(b"rock", b"sock")),
            shoal.InputError,
            "damaged",
        ),
    ],
)
def test_a_bad_call_names_its_cause(pair, call, error, cause):
    with pytest.raises(error, match=cause):
        call(pair)
