"""Birds sit, take off and land."""

import numpy as np
import pytest
from worlds import FREE, LANDING, OPEN, PERCHED, each_backend, in_box, norm, rotate, simulate

import shoal

RADIUS = 0.2
STEP = 1 / 120
BIRD = {"count": 60, "model": "bird", "radius": RADIUS, "min_speed": 4, "max_speed": 8}
ROOF = {"name": "roof", "shape": "box", "size": [10, 1, 8], "position": [0, -0.5, 0]}
CIRCLING = [
    {"type": "flock"},
    {"type": "orbit", "center": [0, 8, 0], "radius": 8},
    {"type": "avoid"},
]


def roost(backend="cpu", perch=None, bird=None, obstacles=(ROOF,), **tables):
    return simulate(
        backend,
        world={**OPEN, "size": 40},
        species=[{**BIRD, **(bird or {})}],
        obstacle=list(obstacles),
        behavior=[{"type": "perch", "on": "roof", "perched": True, **(perch or {})}, *CIRCLING],
        **tables,
    )


def record(sim, seconds, *columns):
    """Each column by step and agent."""
    rows = []
    for _ in range(round(seconds / STEP)):
        sim.step()
        rows.append([sim.column(name) for name in columns])
    return [np.array(column) for column in zip(*rows, strict=True)]


def first_time(happened):
    """By agent."""
    assert happened.any(axis=0).all()
    return (happened.argmax(axis=0) + 1) * STEP


def nearest_gap(positions):
    return (norm(positions[:, None] - positions) + 1e9 * np.eye(len(positions))).min()


@each_backend
def test_perched_birds_are_upright_still_and_apart(backend):
    sim = roost(backend, {"spacing": 0.8}, obstacles=[{**ROOF, "rotation": [30, 0, 0]}])
    start = sim.positions
    sim.advance(1)
    assert (sim.column("state") == PERCHED).all()
    assert norm(sim.positions - start).max() < 1e-5
    assert norm(sim.velocities).max() == 0
    assert rotate(sim.orientations, [0, 1, 0])[:, 1].min() > 0.9999
    assert nearest_gap(sim.positions) > 0.799
    heights = (sim.positions - ROOF["position"]) @ [0, np.sqrt(3) / 2, 0.5] - 0.5
    assert heights == pytest.approx(RADIUS, rel=0.05)
    assert (sim.column("clip_rest") == 1).all()


@each_backend
def test_a_perch_carries_its_birds(backend):
    moving = {
        "position": {"keys": [[0, [0, -0.5, 0]], [1, [3, 0.5, 0]]]},
        "rotation": {"keys": [[0, [0, 0, 0]], [1, [0, 90, 0]]]},
    }
    sim = roost(backend, obstacles=[{**ROOF, **moving}])
    (x, y, z), (east, _, south) = sim.positions.T, sim.column("heading").T
    sim.advance(1)
    assert (sim.column("state") == PERCHED).all()
    assert sim.positions == pytest.approx(np.stack([z + 3, y + 1, -x], 1), abs=1e-3)
    assert sim.column("heading") == pytest.approx(np.stack([south, 0 * y, -east], 1), abs=0.02)


@each_backend
def test_each_leaves_and_lands_on_its_own_cue_with_no_jump(backend):
    sim = roost(backend, {"leave": [0.5, 1.3], "land": [4, 5]})
    spots = sim.positions
    state, position, velocity, orientation, rest = record(
        sim, 12, "state", "position", "velocity", "orientation", "clip_rest"
    )
    for times, (low, high) in [
        (first_time(state == FREE), (0.5, 1.3)),
        (first_time(state == LANDING), (4, 5)),
    ]:
        assert low <= times.min() < low + 0.1
        assert high - 0.1 < times.max() <= high + 2 * STEP
    assert (position[round(2.2 / STEP), :, 1] > 1).all()  # it leaves upwards
    assert (state[-1] == PERCHED).all()
    assert (np.diff(state, axis=0) != 0).sum(axis=0).tolist() == [3] * len(sim)
    assert norm(position[-1] - spots).max() < 1e-4

    assert not in_box(position, np.divide(ROOF["size"], 2), ROOF["position"]).any()
    changes = np.diff(state, axis=0) != 0
    assert norm(np.diff(position, axis=0)).max() < 8.01 * STEP
    assert norm(np.diff(velocity, axis=0))[changes].max() < 2.1 * 14 * STEP
    turns = 2 * np.arccos(np.minimum(np.abs((orientation[1:] * orientation[:-1]).sum(-1)), 1))
    assert np.degrees(turns).max() < 8
    assert np.abs(np.diff(rest, axis=0)).max() < 0.05


def test_a_bird_comes_in_from_above_slows_and_flares():
    sim = roost("cpu", {"leave": 0, "land": 4})
    state, position, velocity, orientation = record(
        sim, 12, "state", "position", "velocity", "orientation"
    )
    for bird in range(len(sim)):
        down = np.argmax(state[:, bird] == PERCHED)
        last_meter = norm(position[:down, bird] - position[-1, bird]) < 1
        last_meter[: round(4 / STEP)] = False
        assert position[:down, bird, 1][last_meter].min() > position[-1, bird, 1] - 0.01
        assert norm(velocity[:down, bird])[last_meter].max() < 4
        assert rotate(orientation[:down, bird], [0, 0, 1])[last_meter, 1].max() > 0.3


def slab(size, position):
    return {"shape": "box", "size": size, "position": position}


COVERS = {
    "eaves": [slab([7, 0.3, 9], [-2, 2, 0])],
    "wall": [slab([0.5, 10, 9], [0, 4, 0])],
    "chimney": [{"shape": "capsule", "radius": 1, "length": 8, "position": [1, 3, 1]}],
    "shelter": [slab([0.3, 4, 9], [-5.2, 1.5, 0]), slab([6, 0.3, 9], [-2.3, 3.4, 0])],
    "stalls": [slab([0.3, 5, 8], [0, 2, 0]), slab([10, 5, 0.3], [0, 2, 0])],
}


@pytest.mark.parametrize("cover", COVERS)
def test_all_land_from_anywhere(cover):
    sim = roost("cpu", {"perched": False}, {"count": 150}, [ROOF, *COVERS[cover]])
    sim.advance(60)
    assert (sim.column("state") == PERCHED).all()
    assert nearest_gap(sim.positions) > 2 * RADIUS


@each_backend
def test_all_land_on_a_boat_that_sails_and_rolls(backend):
    boat = {
        "position": {"keys": [[0, [-15, 0, 0]], [20, [15, 0, 0]]]},
        "rotation": {
            "ease": "smooth",
            "loop": True,
            "keys": [[0, [-8, 0, 0]], [1.5, [8, 0, 0]], [3, [-8, 0, 0]]],
        },
    }
    sim = roost(backend, {"perched": False}, {"count": 30}, [{**ROOF, **boat}])
    sim.advance(15)
    assert (sim.column("state") == PERCHED).all()


@each_backend
def test_a_perch_across_a_wrap_seats_birds_on_both_sides(backend):
    sim = simulate(
        backend,
        world={"boundary": "wrap"},
        species=[BIRD],
        obstacle=[{**ROOF, "position": [30, -0.5, 0]}],
        behavior=[{"type": "perch", "on": "roof", "perched": True}],
    )
    sim.advance(0.1)
    assert (sim.column("state") == PERCHED).all()
    assert 5 < np.abs(sim.positions[:, 0]).min() < np.abs(sim.positions[:, 0]).max() < 10
    assert 15 < (sim.positions[:, 0] > 0).sum() < 45


def test_spots_avoid_steep_faces_and_low_ceilings():
    ball = {"name": "roof", "radius": 6, "position": [0, -6, 0]}
    lid = {"shape": "box", "size": [10, 0.2, 20], "position": [5, 0.3, 0]}
    sim = roost("cpu", {"max_slope": 15}, {"count": 10}, [ball, lid])
    feet = sim.positions - [0, 1, 0] * sim.column("height")[:, None]
    assert norm(feet - ball["position"]) == pytest.approx(6, abs=0.02)
    assert feet[:, 1].min() > 6 * np.cos(np.radians(16)) - 6
    assert feet[:, 0].max() < 0


@each_backend
@pytest.mark.parametrize("threat", ["target", "obstacle", "species"])
def test_an_alarm_passes_from_bird_to_bird_at_its_speed(backend, threat):
    ledge = {**ROOF, "size": [30, 1, 1]}
    sim = simulate(
        backend,
        world={**OPEN, "size": 40},
        species=[BIRD, {"name": "dog", "count": 1, "spawn": {"center": [-16, 0.5, 0], "size": 0}}],
        obstacle=[ledge, {"name": "rock", "radius": 0.01, "position": [-16, 0.2, 0]}],
        target=[{"name": "shot", "position": [-16, 0.2, 0]}],
        behavior=[
            {
                "type": "perch",
                "species": "agent",
                "on": "roof",
                "perched": True,
                "startle": {
                    "by": {"target": "shot", "obstacle": "rock", "species": "dog"}[threat],
                    "radius": 3,
                    "range": 5,
                    "spread": 12,
                },
            }
        ],
    )
    birds = sim.species == 0
    along = sim.positions[birds, 0]
    times = first_time(record(sim, 3, "state")[0][:, birds] == FREE)
    assert times[along < -13.1].max() < 3 * STEP
    assert 1 / np.polyfit(along, times, 1)[0] == pytest.approx(12, rel=0.1)


def test_without_spread_only_the_near_leave_and_they_come_back():
    path = {"keys": [[0, [-6, 0, 0]], [0.5, [-6, 0, 0]], [0.6, [-60, 0, 0]]]}
    startle = {"by": "dog", "radius": 4, "spread": 0, "duration": 2}
    sim = roost("cpu", {"startle": startle}, target=[{"name": "dog", "position": path}])
    near = norm(sim.positions - [-6, 0, 0]) < 4
    sim.advance(1.9)
    assert 0 < near.sum() < len(sim)
    assert (sim.column("state") == np.where(near, FREE, PERCHED)).all()
    sim.advance(8)
    assert (sim.column("state") == PERCHED).all()


def test_newborns_get_spots_of_their_own():
    emitter = {"rate": 10, "end": 2, "position": [0, 10, 0]}
    sim = roost("cpu", bird={"count": 20}, emitter=[emitter])
    sim.spawn("agent", 5, center=[5, 6, 0])
    sim.advance(12)
    assert (sim.column("state") == PERCHED).sum() == 45
    assert nearest_gap(sim.positions) > 2 * RADIUS


@each_backend
def test_code_reads_the_state(backend):
    sim = roost(backend, {"leave": [0, 1]}, attribute=[{"name": "sat"}])
    scene = sim.scene
    scene.add("behavior", type="custom", when="state == perched", code="sat = time")
    sim = shoal.Simulation(scene, backend=backend)
    times = first_time(record(sim, 1.1, "state")[0] == FREE)
    assert sim.attributes["sat"] == pytest.approx(times - STEP, abs=1.01 * STEP)


@pytest.mark.parametrize(
    ("perch", "obstacle", "cause"),
    [
        ({"spacing": 3}, ROOF, r"too few spots for 60 agents: 1\d fit at a spacing of 3 m"),
        ({}, {**ROOF, "size": [10, 0.001, 8], "rotation": [60, 0, 0]}, "max_slope"),
        ({"on": "rof"}, ROOF, 'did you mean "roof"'),
        ({"leave": [3, 1]}, ROOF, "leave"),
    ],
)
def test_a_refusal_names_its_cause(perch, obstacle, cause):
    with pytest.raises(shoal.InputError, match=cause):
        roost("cpu", perch, obstacles=[obstacle])


@each_backend
def test_birds_stay_on_a_perch_that_changes_size(backend):
    growing = {**ROOF, "size": {"keys": [[0, [10, 1, 8]], [1, [10, 2, 8]]]}}
    sim = roost(backend, obstacles=[growing])
    sim.advance(1.1)
    assert (sim.column("state") == PERCHED).all()
    assert sim.positions[:, 1] == pytest.approx(0.5 + RADIUS, abs=0.02)


@each_backend
def test_walkers_go_on_to_perch(backend):
    sim = simulate(
        backend,
        world={**OPEN, "size": 40},
        species=[{**BIRD, "count": 20}],
        obstacle=[ROOF],
        behavior=[
            {"type": "walk", "on": "roof", "end": 3},
            {"type": "perch", "on": "roof", "start": 3},
        ],
    )
    sim.advance(12)
    assert (sim.column("state") == PERCHED).all()


def test_birds_land_among_hills():
    hills = {"shape": "terrain", "caves": 0, "relief": 0.15, "feature_size": 20}
    sim = simulate(
        "cpu",
        world={**OPEN, "size": 40, "center": [0, 10, 0]},
        species=[{**BIRD, "spawn": {"center": [0, 26, 0], "size": [30, 4, 30]}}],
        obstacle=[{"name": "hills", **hills}],
        behavior=[{"type": "perch", "on": "hills"}],
    )
    sim.advance(30)
    assert (sim.column("state") == PERCHED).all()
