"""Queries, against scans of all agents in NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import shoal

SIDES = np.array([12.0, 7.0, 9.0])
WORLDS = [(dimensions, boundary) for dimensions in (2, 3) for boundary in ("wrap", "walls", "open")]
on_each_world = pytest.mark.parametrize(("dimensions", "boundary"), WORLDS)


def swarm(dimensions, boundary, count=1500, **tables):
    world = {"dimensions": dimensions, "boundary": boundary, "size": SIDES[:dimensions]}
    moving = {"min_speed": 1, "max_speed": 3}
    species = [
        {"name": "a", "count": count, "radius": 0.03, **moving},
        {"name": "b", "count": count // 50, "radius": 0.2, **moving},
    ]
    sim = shoal.Simulation(shoal.Scene(world=world, species=species, **tables))
    sim.remove(sim.ids[::7])
    sim.advance(0.104)  # between two steps
    return sim


def points(dimensions, count, seed):
    """Some lie outside the box."""
    inside = np.random.default_rng(seed).uniform(-0.7, 0.7, (count, 3)) * SIDES
    return (inside * [1, 1, dimensions - 2]).astype(np.float32).astype(float)


def offsets_from(sim, point, boundary):
    offsets = sim.positions - point
    return offsets - SIDES * np.round(offsets / SIDES) if boundary == "wrap" else offsets


@on_each_world
def test_a_ball_has_the_agents_that_a_scan_finds(dimensions, boundary):
    sim, total = swarm(dimensions, boundary), 0
    for k, point in enumerate(points(dimensions, 60, 1)):
        radius, species = (0, 0.5, 2, 5, 30)[k % 5], ("", "b")[k % 2]
        offsets = offsets_from(sim, point, boundary)
        inside = (np.linalg.norm(offsets, axis=1) <= radius) & (sim.species >= len(species))
        found = sim.query_ball(point, radius, species)
        assert_array_equal(found.ids, sim.ids[inside])
        assert_allclose(found.offsets, offsets[inside], atol=1e-5)
        assert_allclose(found.distances, np.linalg.norm(offsets[inside], axis=1), atol=1e-5)
        total += inside.sum()
        if k % 10 == 0:
            sim.step()
    assert total > 5000


@on_each_world
def test_the_nearest_are_those_that_a_sort_finds(dimensions, boundary):
    sim = swarm(dimensions, boundary)
    for k, point in zip([0, 1, 7, 100, 5000] * 8, points(dimensions, 40, 2), strict=True):
        order = np.argsort(np.linalg.norm(offsets_from(sim, point, boundary), axis=1), stable=True)
        assert_array_equal(sim.query_nearest(point, k).ids, sim.ids[order][:k])
        assert_array_equal(
            sim.query_nearest(point, k, "b").ids, sim.ids[order][sim.species[order] == 1][:k]
        )


def first_sphere(centers, radii, start, direction):
    offsets = centers - start
    along = offsets @ direction
    chord = radii**2 - (offsets**2).sum(axis=1) + along**2
    entry = np.where((chord >= 0) & (along > 0), along - np.sqrt(np.abs(chord)), np.inf)
    entry[(offsets**2).sum(axis=1) <= radii**2] = 0
    return entry.argmin(), entry.min()


@on_each_world
def test_a_ray_hits_the_first_agent_or_obstacle_that_a_scan_finds(dimensions, boundary):
    rock = np.array([5.0, 1, 0])  # it crosses a side
    obstacle = [{"name": "rock", "position": rock[:dimensions], "radius": 1.5}]
    sim = swarm(dimensions, boundary, 100 * (dimensions - 1) ** 4, obstacle=obstacle)
    centers = np.vstack([sim.positions, rock])
    radii = np.append(np.where(sim.species == 1, 0.2, 0.03), 1.5)
    turns = [range(-4, 5) if boundary == "wrap" and axis < dimensions else [0] for axis in range(3)]
    images = np.stack(np.meshgrid(*turns), -1).reshape(-1, 1, 3) * SIDES
    all_centers, all_radii = (centers + images).reshape(-1, 3), np.tile(radii, len(images))

    outcomes = set()
    for start, towards in zip(points(dimensions, 60, 3), points(dimensions, 60, 4), strict=True):
        direction = (towards - start).astype(np.float32)
        unit = direction / np.linalg.norm(direction.astype(float))
        row, distance = first_sphere(all_centers, all_radii, start, unit)
        hit = sim.raycast(start, direction, 20)
        if distance == 0:
            continue
        if distance > 20:
            assert hit is None
            outcomes.add("nothing")
            continue
        agent = row % len(centers)
        expected = (None, "rock") if agent == len(sim) else (sim.ids[agent], None)
        assert (hit.id, hit.obstacle) == expected
        assert hit.distance == pytest.approx(distance, abs=5e-3)
        assert_allclose(
            hit.normal, (start + distance * unit - all_centers[row]) / all_radii[row], atol=0.02
        )
        outcomes.add(hit.obstacle)
    assert outcomes >= {"rock", None}


def test_a_ray_from_far_outside_hits_a_mesh_and_can_skip_either_kind():
    sim = shoal.Simulation(shoal.Scene(species=[{"name": "a", "count": 0, "radius": 0.5}]))
    sim.add_obstacle("sail", vertices=[[2, -1, -1], [2, 1, -1], [2, 0, 1]], faces=[[0, 1, 2]])
    (bird,) = sim.spawn("a", positions=[[-3, 0, 0]])
    ray = [-500, 0, 0], [2, 0, 0]
    assert sim.raycast(*ray)[:3] == (bird, None, 496.5)
    hit = sim.raycast(*ray, agents=False)
    assert hit.obstacle == "sail"
    assert_allclose([*hit.point, *hit.normal], [2, 0, 0, -1, 0, 0], atol=0.02)
    assert sim.raycast(*ray, 496) is None
    assert sim.raycast([9, 0, 0], [-1, 0, 0], obstacles=False).distance == 11.5
    assert sim.raycast([0, 5, 0], [0, 1, 0]) is None


def test_queries_work_far_from_zero_and_with_no_agents():
    far = [1e6, 0, 0]
    sim = shoal.Simulation(shoal.Scene(world={"center": far}, species=[{"name": "a", "count": 0}]))
    assert (len(sim.query_ball(far, 5).ids), len(sim.query_nearest(far, 5).ids)) == (0, 0)
    sim.spawn("a", positions=[[1e6 + 2, 0, 0]])
    assert sim.query_nearest(far).distances.tolist() == [2]


def test_agents_are_looked_up_by_id():
    sim = shoal.Simulation(shoal.Scene(species=[{"count": 5}]))
    sim.remove([1, 1])
    sim.remove([1])
    assert [sim.is_alive(id) for id in range(3)] == [True, False, True]
    assert sim.index_of(4) == 3
    with pytest.raises(shoal.InputError, match="agent 1 is not alive"):
        sim.index_of(1)
    with pytest.raises(shoal.InputError, match="has ever had the id 5"):
        sim.is_alive(5)
