"""A behavior with a goal reaches it, from any start and at any speed limits."""

import numpy as np
import pytest
from worlds import OPEN, directions, each_backend, norm, simulate, track, with_agents

BIRD = {"min_speed": 5, "max_speed": 8}
# A minimum and a maximum speed.
each_limit = pytest.mark.parametrize("limits", [(0, 3), (0, 10), (1, 10), (5, 8), (6, 6)])
each_dimension = pytest.mark.parametrize("dimensions", [2, 3])


def starts(backend, dimensions, limits, behavior, reach=12):
    """Agents around zero, at all distances. Some head straight for it, and some straight away."""
    random = np.random.default_rng(16)
    outward = directions(random, 60, dimensions)
    heading = directions(random, 60, dimensions)
    heading[:10], heading[10:20] = outward[:10], -outward[10:20]
    return with_agents(
        backend,
        outward * np.geomspace(0.3, reach, 60)[random.permutation(60), None],
        heading * random.uniform(max(limits[0], 0.1), limits[1], (60, 1)),
        dict(zip(("min_speed", "max_speed"), limits, strict=True)),
        world={**OPEN, "dimensions": dimensions},
        behavior=[behavior],
    )


@each_backend
@each_dimension
@each_limit
def test_seek_passes_through_its_target(backend, dimensions, limits):
    sim = starts(backend, dimensions, limits, {"type": "seek"})
    assert norm(track(sim, 15, 1 / 40)).min(axis=0).max() < 0.3


@each_backend
@each_dimension
@each_limit
def test_flee_ends_up_heading_away(backend, dimensions, limits):
    sim = starts(backend, dimensions, limits, {"type": "flee"})
    sim.advance(6)
    outward_speed = (sim.velocities * sim.positions).sum(axis=1) / norm(sim.positions)
    assert outward_speed.min() > 0.99 * limits[1]


@each_backend
@each_dimension
@each_limit
def test_orbit_settles_on_its_circle(backend, dimensions, limits):
    sim = starts(backend, dimensions, limits, {"type": "orbit", "radius": 10, "axis": [0, 0, 1]})
    sim.advance(20)
    x, y, z = sim.positions.T
    assert np.hypot(np.hypot(x, y) - 10, z).max() < 0.5
    assert (x * sim.velocities[:, 1] - y * sim.velocities[:, 0] > 0).all()


@each_backend
@each_dimension
@each_limit
def test_follow_passes_every_point_and_stays_at_the_end(backend, dimensions, limits):
    points = np.array([[0, 0, 0], [20, 0, 0], [35, 15, 0], [20, 30, 0], [0, 30, 0]])
    sim = starts(backend, dimensions, limits, {"type": "follow", "points": points}, reach=5)
    path = track(sim, 40)
    for point in points[1:]:
        assert norm(path - point).min(axis=0).max() < 2.5
    # An agent that cannot stop needs room to turn: 6²/16 m is its tightest radius.
    assert norm(path[-30:] - points[-1]).max() < (10 if limits[0] else 0.5)


@each_backend
def test_birds_that_burst_from_their_target_turn_back(backend):
    spawn = {"shape": "ball", "radius": 2, "direction": "outward"}
    sim = simulate(
        backend,
        world=OPEN,
        species=[{"count": 200, "spawn": spawn, **BIRD}],
        behavior=[{"type": "seek"}],
    )
    assert norm(track(sim, 10, 0.2)).max() < 14


@each_backend
def test_a_hawk_does_not_circle_a_still_dove(backend):
    for seed in range(12):
        sim = simulate(
            backend,
            world={**OPEN, "seed": seed},
            species=[
                {"name": "hawk", "count": 1, "min_speed": 5, "max_speed": 11},
                {"name": "dove", "count": 1},
            ],
            behavior=[{"type": "seek", "species": "hawk", "target": "dove", "catch_radius": 0.3}],
        )
        while len(sim) > 1 and sim.time < 20:
            sim.step(60)
        assert sim.ids.tolist() == [0], seed


@each_backend
def test_fish_that_cannot_stop_do_not_stay_in_corners(backend):
    sim = simulate(
        backend,
        world={"dimensions": 2},
        species=[{"count": 200, **BIRD}],
        behavior=[{"type": "flock"}],
    )
    sim.advance(12)
    path = track(sim, 3, 0.2)
    assert norm(path - path[0]).max(axis=0).min() > 0.5


@each_backend
def test_every_bird_flies_a_loop_in_its_path(backend):
    turn = np.linspace(0, 2 * np.pi, 9)
    loop = np.stack([20 + 8 * np.sin(turn), 8 - 8 * np.cos(turn), 0 * turn], axis=1)
    spawn = {"shape": "ball", "radius": 0.8, "direction": [1, 0, 0]}
    sim = simulate(
        backend,
        world=OPEN,
        species=[{"count": 40, "min_speed": 4, "max_speed": 6, "spawn": spawn}],
        behavior=[
            {"type": "follow", "points": np.array([[0, 0, 0], [10, 0, 0], *loop, [45, 0, 0]])}
        ],
    )
    path = track(sim, 20)
    for point in ([20, 16, 0], [12, 8, 0], [45, 0, 0]):
        assert norm(path - point).min(axis=0).max() < 2


@each_backend
def test_a_closed_path_is_flown_lap_after_lap(backend):
    corners = [[10, 0, 0], [0, 0, 10], [-10, 0, 0], [0, 0, -10]]
    follow = {"type": "follow", "points": corners, "closed": True}
    sim = with_agents(backend, [corners[0]], [[0, 0, 6]], BIRD, world=OPEN, behavior=[follow])
    x, _, z = track(sim, 25)[:, 0].T
    angle = np.unwrap(np.arctan2(z, x))
    assert (np.diff(angle) > 0).all()
    assert angle[-1] > 2.5 * 2 * np.pi  # a lap is about 61 m, at up to 8 m/s
