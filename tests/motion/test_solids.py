"""No agent starts or stays inside a solid. NumPy judges that, with none of the engine's code."""

import warnings

import numpy as np
import pytest
from conftest import shoal as program
from worlds import OPEN, ball, box, each_backend, in_box, norm, obj, simulate, track, with_agents

import shoal


def winding_number(points, triangles):
    """The sum of the triangles' solid angles (Van Oosterom and Strackee), over 4π."""
    a, b, c = np.moveaxis(triangles[None] - points[:, None, None], 2, 0)
    volume = (a * np.cross(b, c)).sum(-1)
    sides = sum((p * q).sum(-1) * norm(r) for p, q, r in ((a, b, c), (b, c, a), (c, a, b)))
    return np.arctan2(volume, norm(a) * norm(b) * norm(c) + sides).sum(axis=1) / (2 * np.pi)


def random_solid(random):
    """An obstacle's keys, and whether points relative to its position are inside it."""
    size = random.uniform(1, 3, 3)
    kind = random.choice(["sphere", "box", "mesh ball", "mesh box"])
    if kind == "sphere":
        return {"radius": size[0]}, lambda points: norm(points) < size[0]
    if kind == "box":
        return {"shape": "box", "size": 2 * size}, lambda points: in_box(points, size)
    mesh = ball(1, 8) * size if kind == "mesh ball" else box(size)
    keys = {"file": obj(f"{random.integers(1 << 30)}.obj", mesh)}
    return keys, lambda points: np.abs(winding_number(points, mesh)) > 0.5


@each_backend
@pytest.mark.parametrize("seed", range(8))
def test_no_agent_is_in_a_solid_that_moves_jumps_or_is_added(backend, seed):
    random = np.random.default_rng(seed)
    keys, solids = zip(*(random_solid(random) for _ in range(3)), strict=True)
    places = random.uniform(-4, 4, (3, 3))
    sim = simulate(
        backend,
        world={"size": 12, "seed": seed, "boundary": random.choice(["walls", "open"])},
        species=[{"count": 300, "max_speed": 6, "min_speed": random.choice([0, 2])}],
        behavior=[{"type": "seek", "target": places[0]}],
        obstacle=[{"name": "0", "position": places[0], **keys[0]}],
    )
    present = 1
    for frame in range(30):
        moved = random.integers(present)
        if frame in (8, 16):
            sim.add_obstacle(str(present), position=places[present], **keys[present])
            present += 1
        else:  # a short move, or one right across the world and into its walls
            places[moved] = (places[moved] + random.choice([0.3, 4]) * random.normal(size=3)).clip(
                -5, 5
            )
            sim.move_obstacle(str(moved), places[moved])
        sim.step(random.integers(1, 4))
        for is_inside, place in zip(solids[:present], places, strict=False):
            assert not is_inside(sim.positions - place).any(), frame
    assert len(sim) == 300


@each_backend
def test_a_keyframed_jump_leaves_no_agent_inside(backend):
    keyframes = {"keys": [[0, [30, 0, 0]], [0.05, [0, 0, 0]]], "ease": "step"}
    cube = {"file": obj("cube.obj", box([4, 4, 4])), "position": keyframes}
    sim = simulate(backend, species=[{"count": 300}], obstacle=[cube])
    assert in_box(sim.positions, 4).any()
    sim.step(8)
    assert not in_box(sim.positions, 4).any()


def test_resuming_among_new_obstacles_leaves_no_agent_inside():
    shoal.Scene(species=[{"count": 300}]).save("before.toml")
    cube = {"file": obj("cube.obj", box([4, 4, 4]))}
    shoal.Scene(species=[{"count": 300}], obstacle=[cube]).save("after.toml")
    program("run", "before.toml", "--steps=1", "--checkpoint=a.shoal")
    program("run", "after.toml", "--steps=2", "--resume=a.shoal", "--checkpoint=b.shoal")
    inside = [in_box(shoal.Simulation.load(f"{name}.shoal").positions, 4).sum() for name in "ab"]
    assert inside[0] > 10
    assert inside[1] == 0


@each_backend
def test_a_mesh_that_lands_on_a_floor_carries_no_agent_off(backend):
    heights = [(0, 6), (1, 2), (1.5, 2), (2, 6)]
    sim = simulate(
        backend,
        world=OPEN,
        species=[
            {"count": 300, "drag": 1, "spawn": {"center": [0, 0.3, 0], "size": [10, 0.2, 10]}}
        ],
        behavior=[{"type": "force"}],
        obstacle=[
            {"shape": "plane"},
            {
                "file": obj("cube.obj", box([2, 2, 2])),
                "position": {"keys": [[time, [0, y, 0]] for time, y in heights]},
            },
        ],
    )
    sim.advance(1.25)
    assert not in_box(sim.positions, 2, (0, 2, 0)).any()
    sim.advance(1.25)
    assert sim.positions[:, 1] == pytest.approx(0.1, abs=0.01)


def test_nested_shells_alternate_between_solid_and_free():
    room, pillar, cavity = box([11, 11, 11]), box([4, 4, 4]), box([2, 2, 2])
    with pytest.warns(UserWarning, match="is a room"):
        sim = simulate(species=[{"count": 4000}], obstacle=[{"file": obj("a.obj", room, pillar)}])
    assert not in_box(sim.positions, 4).any()
    sim = simulate(species=[{"count": 4000}], obstacle=[{"file": obj("b.obj", pillar, cavity)}])
    assert (in_box(sim.positions, 4) == in_box(sim.positions, 2)).all()
    assert in_box(sim.positions, 2).any()


def test_parts_that_overlap_are_one_solid():
    parts = obj("cross.obj", box([6, 2, 2]), box([2, 6, 3]))
    sim = simulate(species=[{"count": 4000}], obstacle=[{"file": parts}])
    assert not (in_box(sim.positions, [6, 2, 2]) | in_box(sim.positions, [2, 6, 3])).any()


@pytest.mark.parametrize(("half", "is_room"), [(9.6, True), (8.3, True), (7.5, False)])
def test_a_mesh_around_over_half_of_the_spawn_is_a_room(half, is_room):
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        sim = simulate(species=[{"count": 500}], obstacle=[{"file": obj("a.obj", box([half] * 3))}])
    assert (in_box(sim.positions, half) == is_room).all()
    assert ["is a room" in str(warning.message) for warning in told] == [True] * is_room


@each_backend
@pytest.mark.parametrize(("wall_at", "survivors"), [(0, 2), (5, 1)])
def test_nothing_is_caught_through_a_wall(backend, wall_at, survivors):
    sim = simulate(
        backend,
        species=[{"name": "hawk", "count": 0, "max_speed": 5}, {"name": "dove", "count": 0}],
        behavior=[{"type": "seek", "species": "hawk", "target": "dove", "catch_radius": 0.3}],
        obstacle=[{"shape": "box", "size": [0.02, 30, 30], "position": [wall_at, 0, 0]}],
    )
    sim.spawn("hawk", positions=[[-3, 0, 0]])
    sim.spawn("dove", positions=[[0.15, 0, 0]])
    sim.advance(3)
    assert len(sim) == survivors


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_agents_do_not_freeze_on_a_fine_mesh(backend):
    sim = simulate(
        backend,
        world={"size": 10},
        species=[{"count": 40, "min_speed": 5, "max_speed": 8, "radius": 1}],
        behavior=[{"type": "seek", "max_steer": 20}],
        obstacle=[{"file": obj("ball.obj", ball(0.7, 190))}],
    )
    path = track(sim, 1, 1 / 6)
    assert (norm(path[-1] - path[-2]) > 0).all()
    assert 1.699 < norm(path).min() < 1.71


@each_backend
@pytest.mark.parametrize("floor", ["plane", "mesh"])
def test_agents_rest_on_a_floor_ten_kilometers_wide(backend, floor):
    keys = {"shape": "plane"} if floor == "plane" else {"file": obj("a.obj", box([5e3, 0, 5e3]))}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that the mesh is far larger than the world
        sim = with_agents(backend, [[3, 1, 2]], behavior=[{"type": "force"}], obstacle=[keys])
    sim.advance(1)
    assert sim.positions[0, 1] == pytest.approx(0.1, abs=0.002)
