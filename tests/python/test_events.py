"""Events, against what the agents' arrays show from step to step."""

from collections import Counter

import numpy as np
import pytest

import shoal

on_each_backend = pytest.mark.parametrize("backend", ["cpu", "gpu", "reference"])

#: Prey are emitted, breed, starve, age and are caught.
ECOSYSTEM = """
world = { dimensions = 2, size = 12, boundary = "wrap" }
species = [
  { name = "prey", count = 150, min_speed = 1, max_speed = 2, lifespan = [0.3, 2] },
  { name = "hunter", count = 8, min_speed = 3, max_speed = 5 }]
emitter = [{ species = "prey", rate = 50 }]
behavior = [
  { type = "seek", species = "hunter", target = "prey", catch_radius = 0.3 },
  { type = "custom", species = "prey", code = "dead = uniform() < 0.002" },
  { type = "custom", species = "prey", code = "offspring = uniform() < 0.004" }]
"""


def of_kind(events, kind):
    return [event for event in events if event.kind == kind]


@on_each_backend
def test_every_birth_and_death_is_reported_once(backend):
    sim = shoal.Simulation(shoal.Scene.parse(ECOSYSTEM), backend=backend)
    twin = sim.copy()
    sim.record_events()
    log = []
    for _ in range(100):
        before = set(sim.ids)
        sim.step()
        events = sim.take_events()
        assert sorted(event.id for event in of_kind(events, "born")) == sorted(
            set(sim.ids) - before
        )
        assert [event.id for event in of_kind(events, "died")] == sorted(before - set(sim.ids))
        assert {event.time for event in events} <= {sim.time}
        log += events
    counts = Counter(event.kind for event in log)
    assert min(counts["born"], counts["died"] - counts["caught"], counts["caught"]) > 10

    twin.record_events()
    twin.step(100)
    assert twin.take_events() == log
    assert twin.take_events() == []


def test_recording_does_not_change_the_run():
    silent, recorded = (shoal.Simulation("harbor") for _ in range(2))
    recorded.record_events()
    for sim in (silent, recorded):
        sim.step(200)
    assert silent.state_hash == recorded.state_hash


@on_each_backend
def test_a_catch_names_a_hunter_that_passed_within_reach(backend):
    sim = shoal.Simulation(shoal.Scene.parse(ECOSYSTEM), backend=backend)
    sim.record_events(["caught", "died"])
    for _ in range(100):
        ids, at, velocity, is_hunter = sim.ids, sim.positions, sim.velocities, sim.species == 1
        sim.step()
        events = sim.take_events()
        catchers = {event.id: event.other for event in of_kind(events, "caught")}
        assert len(catchers) == len(of_kind(events, "caught"))
        for death in of_kind(events, "died"):
            row = np.searchsorted(ids, death.id)
            offsets = (at[is_hunter] - at[row] + 6) % 12 - 6
            closing = (velocity[row] - velocity[is_hunter]) / 120
            when = np.clip((offsets * closing).sum(1) / (closing**2).sum(1), 0, 1)
            misses = np.linalg.norm(offsets - when[:, None] * closing, axis=1)
            expected = ids[is_hunter][misses.argmin()] if misses.min() < 0.3 else None
            assert catchers.get(death.id) == expected


def test_a_hunter_that_is_not_hunting_is_not_blamed():
    scene = shoal.Scene(
        species=[{"name": "prey", "count": 0, "lifespan": 0.05}, {"name": "hunter", "count": 0}],
        behavior=[
            {
                "type": "seek",
                "species": "hunter",
                "target": "prey",
                "catch_radius": 1,
                "when": "time > 9",
                "max_steer": 1,
                "speed": 1,
            }
        ],
    )
    sim = shoal.Simulation(scene)
    sim.spawn("prey", positions=[[0, 0, 0]])
    sim.spawn("hunter", positions=[[0.5, 0, 0]])
    sim.record_events()
    sim.step(12)
    assert [(event.kind, event.id) for event in sim.take_events()] == [("died", 0)]


def test_the_hosts_own_changes_are_reported():
    sim = shoal.Simulation(shoal.Scene(species=[{"name": "a", "count": 3}]))
    with pytest.raises(shoal.InputError, match="call record_events first"):
        sim.take_events()
    sim.record_events()
    sim.spawn("a", positions=[[1, 2, 3], [0, 0, 0]])
    sim.remove([0, 3, 0])
    events = sim.take_events()
    assert [(event.kind, event.id) for event in events] == [
        ("born", 3),
        ("born", 4),
        ("died", 0),
        ("died", 3),
    ]
    assert events[0].position == events[3].position == [1, 2, 3]
    sim.add_table("species", name="b", count=2)
    sim.remove_table("species", "a")
    assert [(event.kind, event.id) for event in sim.take_events()] == [
        ("born", 5),
        ("born", 6),
        ("died", 1),
        ("died", 2),
        ("died", 4),
    ]


@on_each_backend
def test_a_touch_is_reported_when_it_begins(backend):
    scene = shoal.Scene(
        world={"size": 40},
        species=[
            {"name": "ball", "count": 0, "radius": 0.5, "bounce": 1},
            {"name": "clay", "count": 0, "radius": 0.5},
        ],
        obstacle=[{"position": [9, 9, 9]}, {"shape": "plane"}],
        behavior=[{"type": "force", "acceleration": [0, -8, 0]}],
    )
    sim = shoal.Simulation(scene, backend=backend)
    sim.spawn("ball", positions=[[0, 1.5, 0]])
    sim.spawn("clay", positions=[[3, 1.5, 0]])
    sim.record_events(["touched"])
    sim.step(100)
    resting = sim.snapshot()
    events = sim.take_events()
    sim.restore(resting)
    sim.step(110)
    # A fall of 1 m takes half a second, and the ball is back after twice that.
    events += sim.take_events()
    assert [(event.id, event.other) for event in events] == [(0, 1), (1, 1), (0, 1)]
    assert [event.time for event in events] == pytest.approx([0.5, 0.5, 1.5], abs=0.03)


def test_each_landing_is_reported_once():
    scene = shoal.Scene(
        world={"size": 20},
        species=[{"count": 30, "model": "bird", "radius": 0.2, "min_speed": 3, "max_speed": 6}],
        obstacle=[
            {"position": [8, 8, 8]},
            {"name": "roof", "shape": "box", "size": [8, 1, 8], "position": [0, -6, 0]},
        ],
        behavior=[{"type": "perch", "on": "roof", "perched": False}],
    )
    sim = shoal.Simulation(scene)
    sim.record_events(["landed"])
    total = 0
    for _ in range(1200):
        before = sim.column("state")
        sim.step()
        landed = sim.ids[(sim.column("state") == 2) & (before != 2)].tolist()
        assert [(event.id, event.other) for event in sim.take_events()] == [
            (id, 1) for id in landed
        ]
        total += len(landed)
    assert total > 20


@pytest.mark.parametrize("radius", [0, 0.3])
def test_each_obstacle_that_an_agent_meets_is_reported_once(radius):
    scene = shoal.Scene(
        species=[{"name": "a", "count": 0, "radius": radius}],
        obstacle=[
            {"name": "far", "position": [-7, 7, 7]},
            {"shape": "plane"},
            {"shape": "box", "position": [3, 0, 0]},
        ],
        behavior=[{"type": "force", "acceleration": [3, -10, 0]}],
    )
    sim = shoal.Simulation(scene)
    sim.spawn("a", positions=[[-0.3, 1, 0]])
    sim.record_events(["touched"])
    sim.step(400)
    assert [event.other for event in sim.take_events()] == [1, 2]
    sim.remove_obstacle("far")
    sim.step(10)
    assert sim.take_events() == []
