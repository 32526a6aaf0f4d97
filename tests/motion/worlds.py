"""Small simulations, and meshes for them."""

from pathlib import Path

import numpy as np
import pytest

import shoal

each_backend = pytest.mark.parametrize("backend", ["cpu", "gpu", "reference"])
OPEN = {"boundary": "open"}
FREE, LANDING, PERCHED, WALKING = range(4)


def simulate(backend="cpu", **tables):
    return shoal.Simulation(shoal.Scene(**tables), backend=backend, threads=1)


def with_agents(backend, positions, velocities=None, species=None, **tables):
    """One species, which has only these agents."""
    sim = simulate(backend, species=[{"count": 0, **(species or {})}], **tables)
    sim.spawn("agent", positions=positions, velocities=velocities)
    return sim


def track(sim, seconds, interval=0.1):
    """Positions by sample and agent."""
    samples = []
    for _ in range(round(seconds / interval)):
        sim.advance(interval)
        samples.append(sim.positions)
    return np.array(samples)


def norm(vectors):
    return np.linalg.norm(vectors, axis=-1)


def directions(random, count, dimensions=3):
    vectors = random.normal(size=(count, 3)) * [1, 1, dimensions - 2]
    return vectors / norm(vectors)[:, None]


def box(half_size, center=(0, 0, 0)):
    """Triangles that face outward."""
    corners = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    faces = [face for a, b, c, d in quads for face in ((a, b, c), (a, c, d))]
    return (corners * np.asarray(half_size, float) + center)[faces]


def ball(radius, rings):
    tilt, turn = np.meshgrid(
        np.linspace(0, np.pi, rings + 1), 2 * np.pi * (np.arange(rings + 1) % rings) / rings
    )
    across = np.sin(tilt).round(12)
    grid = radius * np.stack([across * np.cos(turn), np.cos(tilt), across * np.sin(turn)], -1)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.stack([a, b, c, a, c, d], -2).reshape(-1, 3, 3)


def obj(name, *meshes):
    """Writes triangles, and returns the file's path."""
    corners = np.concatenate(meshes).reshape(-1, 3)
    lines = [f"v {x} {y} {z}\n" for x, y, z in corners]
    lines += [f"f {k + 1} {k + 2} {k + 3}\n" for k in range(0, len(corners), 3)]
    Path(name).write_text("".join(lines))
    return str(Path(name).resolve())


def in_box(positions, half_size, center=(0, 0, 0)):
    return (np.abs(positions - center) < half_size).all(axis=-1)


def rotate(orientations, vector):
    """By unit quaternions (x, y, z, w)."""
    twice = 2 * np.cross(orientations[..., :3], vector)
    return vector + orientations[..., 3:] * twice + np.cross(orientations[..., :3], twice)
