"""Arrival, pursuit, evasion, wander and staggered cues."""

import numpy as np
import pytest
from worlds import OPEN, directions, each_backend, norm, simulate, track, with_agents

BIRD = {"min_speed": 4, "max_speed": 10, "model": {"file": "bird", "length": 0.5}}
MARK = np.array([10, 5, -4])


def scattered(backend, behaviors, species=BIRD, count=50, dimensions=3, **tables):
    random = np.random.default_rng(3)
    positions = directions(random, count, dimensions) * random.uniform(0, 15, (count, 1))
    velocities = 6 * directions(random, count, dimensions)
    world = {**OPEN, "dimensions": dimensions}
    return with_agents(
        backend, positions, velocities, species, world=world, behavior=behaviors, **tables
    )


@each_backend
def test_arrival_stops_on_the_target_without_overshooting(backend):
    seek = {"type": "seek", "target": [20, 0, 0], "arrive": 3}
    sim = with_agents(backend, [[0, 0, 0]], [[10, 0, 0]], BIRD, world=OPEN, behavior=[seek])
    path = track(sim, 6)[:, 0, 0]
    assert path[4] == pytest.approx(5, abs=0.01)
    assert path.max() < 20.02
    assert path[-1] > 19.98
    assert norm(sim.velocities).max() < 0.01


@each_backend
def test_arrival_keeps_up_with_a_moving_target(backend):
    target = {"name": "mark", "position": {"keys": [[0, [0, 0, 0]], [20, [40, 0, 0]]]}}
    sim = scattered(backend, [{"type": "seek", "target": "mark", "arrive": 4}], target=[target])
    sim.advance(10)
    assert norm(sim.positions - [20, 0, 0]).max() < 0.05


@each_backend
@pytest.mark.parametrize("stops", [False, True])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_timed_seek_is_on_its_mark_on_that_frame(backend, dimensions, stops):
    seek = {
        "type": "seek",
        "target": MARK[:dimensions],
        "at": 6,
        **({"arrive": 3} if stops else {}),
    }
    distractions = [{"type": "flock"}, {"type": "noise", "strength": 3}]
    sim = scattered(backend, [seek, *distractions], {**BIRD, "smoothing": 0.1}, 50, dimensions)
    mark = MARK * [1, 1, dimensions - 2]
    sim.advance(4)
    assert np.median(norm(sim.positions - mark)) > 2  # it does not hurry there and wait
    sim.advance(2)
    assert norm(sim.positions - mark).max() < 0.5
    assert (norm(sim.velocities).max() < 1) == stops


def test_a_timed_seek_meets_a_moving_mark():
    target = {"name": "mark", "position": {"keys": [[0, [0, 0, 0]], [10, [20, 10, 0]]]}}
    sim = scattered("cpu", [{"type": "seek", "target": "mark", "at": 7}], target=[target])
    sim.advance(7)
    assert norm(sim.positions - [14, 7, 0]).max() < 0.5


def test_a_range_gives_each_agent_its_own_time_of_arrival():
    sim = scattered("cpu", [{"type": "seek", "target": MARK, "at": [6, 9]}], count=200)
    is_there = norm(track(sim, 9.1, 1 / 60)[5 * 60 :] - MARK) < 0.25
    assert is_there.any(axis=0).all()
    times = 5 + is_there.argmax(axis=0) / 60
    assert np.quantile(times, [0.25, 0.5, 0.75]) == pytest.approx([6.75, 7.5, 8.25], abs=0.3)


@each_backend
@pytest.mark.parametrize("prey", ["mark", "dove"])
def test_pursuit_heads_for_the_point_of_interception(backend, prey):
    # Prey at 3 m/s, 8 m away, is met at 5 m/s after 2 s, at (6, 0, 8).
    sim = simulate(
        backend,
        world=OPEN,
        species=[{"count": 0, "max_speed": 5}, {"name": "dove", "count": 0}],
        target=[{"name": "mark", "position": {"keys": [[-1, [-3, 0, 8]], [9, [27, 0, 8]]]}}],
        behavior=[{"type": "seek", "species": "agent", "target": prey, "lead": True}],
    )
    sim.spawn("agent", positions=[[0, 0, 0]], velocities=[[0, 0, 0]])
    sim.spawn("dove", positions=[[0, 0, 8]], velocities=[[3, 0, 0]])
    sim.step()
    assert sim.velocities[0] / norm(sim.velocities[0]) == pytest.approx([0.6, 0, 0.8], abs=1e-3)


@each_backend
def test_evasion_steps_aside_where_plain_flight_runs_ahead(backend):
    def direction(lead):
        sim = with_agents(
            backend,
            [[0, 1, 0]],
            [[0, 0, 0]],
            {"max_speed": 2},
            world=OPEN,
            target=[{"name": "hawk", "position": {"keys": [[-1, [-28, 0, 0]], [1, [8, 0, 0]]]}}],
            behavior=[{"type": "flee", "target": "hawk", "lead": lead}],
        )
        sim.step()
        return sim.velocities[0, 1] / sim.velocities[0, 0]

    assert direction(False) == pytest.approx(0.1, rel=0.01)
    # In √101/(18 + 2) s the hawk comes to x = -0.955.
    assert direction(True) == pytest.approx(1 / 0.955, rel=0.01)


@each_backend
def test_an_obstacle_is_fled_by_the_distance_to_its_surface(backend):
    sim = with_agents(
        backend,
        [[9, 2, 0], [0, 0, -2.5], [0, 3.5, 0]],
        np.zeros((3, 3)),
        {"max_speed": 2},
        world=OPEN,
        obstacle=[{"name": "boat", "shape": "box", "size": [20, 2, 2]}],
        behavior=[{"type": "flee", "target": "boat", "radius": 2}],
    )
    sim.step()
    assert sim.velocities * 30 == pytest.approx(np.array([[0, 1, 0], [0, 0, -1], [0, 0, 0]]))


def test_a_name_means_a_target_then_a_species_then_an_obstacle():
    def direction(*kinds):
        tables = {
            "target": [{"name": "it", "position": [5, 0, 0]}],
            "species": [{"name": "it", "count": 1, "spawn": {"center": [0, 5, 0], "size": 1e-4}}],
            "obstacle": [{"name": "it", "position": [0, 0, 5]}],
        }
        tables = {kind: tables[kind] for kind in kinds}
        tables["species"] = [{"count": 0, "max_speed": 1}, *tables.get("species", [])]
        seek = {"type": "seek", "species": "agent", "target": "it"}
        sim = simulate(world=OPEN, behavior=[seek], **tables)
        sim.spawn("agent", positions=[[0, 0, 0]], velocities=[[0, 0, 0]])
        sim.step()
        return sim.velocities[-1].argmax()

    assert direction("target", "species", "obstacle") == 0
    assert direction("species", "obstacle") == 1
    assert direction("obstacle") == 2


@each_backend
def test_wanderers_part_on_smooth_paths_with_no_bias(backend):
    species = {"min_speed": 2, "max_speed": 2}
    start = np.zeros((400, 3))
    sim = with_agents(
        backend, start, [[2, 0, 0]] * 400, species, world=OPEN, behavior=[{"type": "wander"}]
    )
    path = track(sim, 8)
    bends = np.diff(path, 2, axis=0)
    assert (bends[1:] * bends[:-1]).sum() > 0.8 * (bends**2).sum()  # white noise gives 0.25
    assert path[-1, :, 2].std() > 2
    assert np.abs(path[-1, :, 1:].mean(0)).max() < 0.2 * path[-1, :, 2].std()


@each_backend
def test_a_range_staggers_a_cue(backend):
    force = {"type": "force", "acceleration": [1, 0, 0], "start": [0.5, 1.5], "end": [2, 2.5]}
    sim = with_agents(backend, np.zeros((1000, 3)), world=OPEN, behavior=[force])
    sim.advance(1.75)
    starts = 1.75 - sim.velocities[:, 0]
    sim.advance(1)
    ends = starts + sim.velocities[:, 0]
    quantiles = np.linspace(0, 1, 5)
    assert np.quantile(starts, quantiles) == pytest.approx(0.5 + quantiles, abs=0.05)
    assert np.quantile(ends, quantiles) == pytest.approx(2 + quantiles / 2, abs=0.03)
    assert np.corrcoef(starts, ends)[0, 1] > 0.99  # so none ends before it starts


@each_backend
def test_speeds_and_drag_follow_their_keyframes(backend):
    def speed_after_one_second(**species):
        sim = with_agents(backend, [[0, 0, 0]], [[4, 0, 0]], species, world=OPEN)
        sim.advance(1)
        return sim.velocities[0, 0]

    falling, rising = {"keys": [[0, 4], [2, 0]]}, {"keys": [[0, 0], [2, 12]]}
    assert speed_after_one_second(max_speed=falling) == pytest.approx(2, abs=0.02)
    assert speed_after_one_second(min_speed=rising) == pytest.approx(6, abs=0.06)
    assert speed_after_one_second(drag=rising) == pytest.approx(4 * np.exp(-3), rel=0.03)
