"""Walkers keep to their surface."""

import numpy as np
import pytest
from conftest import data_file
from worlds import OPEN, WALKING, ball, each_backend, norm, obj, rotate, simulate, track

import shoal

BEETLE = {"count": 100, "model": "beetle", "radius": 0.05, "min_speed": 0.3, "max_speed": 0.6}
WANDER = {"type": "wander", "max_steer": 1}


def crawl(backend, obstacle, beetle=None, others=(WANDER,), barriers=(), **walk):
    return simulate(
        backend,
        world=OPEN,
        species=[{**BEETLE, **(beetle or {})}],
        obstacle=[{"name": "ground", **obstacle}, *barriers],
        behavior=[{"type": "walk", "on": "ground", **walk}, *others],
    )


def distance_to_box(points, half_size):
    return norm(np.maximum(np.abs(points) - half_size, 0))


def distance_to_triangles(points, triangles):
    """The least of the distances to each face's plane, where it is over that, and to each edge."""
    starts, edges = triangles, np.roll(triangles, -1, axis=1) - triangles
    normals = np.cross(edges[:, 0], edges[:, 1])
    normals /= norm(normals)[:, None]
    inward = np.cross(normals[:, None], edges)
    found = []
    for point in points:
        offsets = point - starts
        along = np.clip((offsets * edges).sum(-1) / (edges * edges).sum(-1), 0, 1)
        is_over = ((offsets * inward).sum(-1) >= 0).all(-1)
        heights = np.abs((offsets[:, 0] * normals).sum(-1))[is_over]
        found.append(heights.min(initial=norm(offsets - along[..., None] * edges).min()))
    return np.array(found)


@each_backend
def test_a_straight_walk_round_a_ball_is_a_great_circle(backend):
    sim = crawl(backend, {"radius": 1}, {"min_speed": 1, "max_speed": 1}, [], max_slope=180)
    start, forward = sim.positions, sim.velocities
    sim.advance(2)
    angle = 2 / 1.051  # the center stands 1.02 radii up
    expected = start * np.cos(angle) + 1.051 * forward * np.sin(angle)
    assert norm(sim.positions - expected).max() < 0.02
    backs = rotate(sim.orientations, [0, 1, 0])
    assert (backs * sim.positions / 1.051).sum(-1).min() > 0.99
    assert (sim.column("clip_walk") == 1).all()


@each_backend
def test_walkers_round_the_edges_of_a_box(backend):
    sim = crawl(backend, {"shape": "box", "size": 1}, max_slope=180)
    path = track(sim, 5, 1 / 30)
    assert distance_to_box(path, 0.5) == pytest.approx(0.05, rel=0.12)
    assert norm(np.diff(path, axis=0)).max() < 0.65 / 30
    faces = np.abs(path).argmax(-1)
    assert (faces != faces[0]).any(axis=0).mean() > 0.9


@each_backend
def test_walkers_cross_a_wrap(backend):
    sim = simulate(
        backend,
        world={"boundary": "wrap"},
        species=[BEETLE],
        obstacle=[{"name": "ball", "radius": 0.5, "position": [10, 0, 0]}],
        behavior=[{"type": "walk", "on": "ball", "max_slope": 180}],
    )
    path = track(sim, 4)
    assert (np.sign(path[..., 0]) != np.sign(path[0, :, 0])).any(axis=0).mean() > 0.9
    assert norm(np.abs(path) - [10, 0, 0]) == pytest.approx(0.551, abs=0.002)


def test_backs_turn_smoothly_over_a_coarse_mesh():
    sim = crawl("cpu", {"file": obj("ball.obj", ball(1, 5))}, max_slope=180)
    backs = []
    for _ in range(240):
        sim.step()
        backs.append(rotate(sim.orientations, [0, 1, 0]))
    assert np.degrees(norm(np.diff(backs, axis=0))).max() < 6  # its faces meet at 36° and more


def test_walkers_stay_on_spot_for_a_minute_and_spread_over_it():
    file = data_file("common-3d-test-models/spot.obj")
    rows = [line.split() for line in file.read_text().splitlines() if line]
    vertices = np.array([row[1:4] for row in rows if row[0] == "v"], float)
    faces = [[int(word.split("/")[0]) - 1 for word in row[1:]] for row in rows if row[0] == "f"]
    triangles = vertices[np.array(faces)]

    beetle = {"count": 2000, "radius": 0.01, "min_speed": 0.15, "max_speed": 0.3}
    beetle["spawn"] = {"center": [0, 0.5, 0.5], "size": 0.1}
    sim = crawl("cpu", {"file": str(file)}, beetle, [{**WANDER, "max_steer": 0.5}], max_slope=180)
    assert np.ptp(sim.positions, axis=0).max() < 0.4
    for _ in range(6):
        sim.advance(10)
        assert (sim.column("state") == WALKING).all()
        assert distance_to_triangles(sim.positions[::20], triangles) == pytest.approx(
            0.01, rel=0.25
        )

    # Each of 27 blocks holds about its share of the area.
    def blocks(points, weights=None):
        bounds = np.stack([vertices.min(0) - 0.02, vertices.max(0) + 0.02], 1)
        counts = np.histogramdd(points, 3, bounds, weights=weights)[0].ravel()
        return counts / counts.sum()

    areas = norm(np.cross(*(triangles[:, 1:] - triangles[:, :1]).transpose(1, 0, 2)))
    assert blocks(sim.positions) == pytest.approx(blocks(triangles.mean(1), areas), abs=0.025)
    assert max(norm(sim.positions - vertex).min() for vertex in vertices[::10]) < 0.12


@each_backend
def test_by_default_walkers_keep_off_steep_ground(backend):
    sim = crawl(backend, {"radius": 2})
    path = track(sim, 6)
    slopes = np.degrees(np.arccos(path[..., 1] / norm(path)))
    assert 48 < slopes.max() < 52
    assert norm(path[-1] - path[-6]).mean() > 0.1  # and do not gather at the edge


@each_backend
def test_other_obstacles_bar_the_way(backend):
    wall = {"shape": "box", "size": [0.01, 2, 100]}
    push = [{"type": "force", "acceleration": [5, 0, 0]}]
    beetle = {"spawn": {"center": [-1, 0, 0], "size": 1}, "max_speed": 20}
    sim = crawl(backend, {"shape": "plane"}, beetle, push, [wall])
    path = track(sim, 3)
    assert -0.07 < path[..., 0].max() < 0
    assert path[..., 1] == pytest.approx(0.051, abs=0.002)


@each_backend
def test_the_ground_carries_its_walkers(backend):
    raft = {"shape": "box", "size": [4, 1, 4], "position": {"keys": [[0, [0] * 3], [1, [5, 2, 0]]]}}
    sim = crawl(backend, raft, {"min_speed": 0}, [])
    sim.velocities = 0 * sim.velocities
    start = sim.positions
    sim.advance(1)
    assert norm(sim.positions - start - [5, 2, 0]).max() < 0.01


def test_a_herd_flocks_on_terrain():
    hills = {"shape": "terrain", "caves": 0, "relief": 0.15, "size": [12, 4, 12]}
    cattle = {"count": 60, "radius": 0.05, "spawn": {"size": 2}}
    sim = crawl("cpu", hills, cattle, [{"type": "flock", "radius": 2, "separation_radius": 0.15}])
    before = sim.measure()["polarization"]
    sim.advance(5)
    assert (sim.column("state") == WALKING).all()
    assert before < 0.3 < 0.7 < sim.measure()["polarization"]


@each_backend
def test_an_agent_in_the_air_flies_down_and_walks(backend):
    sim = crawl(backend, {"shape": "plane"}, {"count": 0})
    sim.spawn("agent", positions=[[0, 1, 0]])
    path = track(sim, 5)[:, 0]
    assert sim.column("state").tolist() == [WALKING]
    assert norm(np.diff(path, axis=0)).max() < 0.065
    assert path[-1, 1] == pytest.approx(0.051, abs=0.002)


def test_ground_that_is_too_steep_is_refused():
    with pytest.raises(shoal.InputError, match=r'"max_slope".*too steep.*70.0 degrees'):
        crawl("cpu", {"shape": "plane", "rotation": [70, 0, 0]})
