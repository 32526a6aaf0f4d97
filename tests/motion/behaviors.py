"""Every behavior, in a crowd that can be moved, turned and scaled as a whole."""

from dataclasses import dataclass, field

import numpy as np
from conftest import ROOT
from worlds import directions, with_agents

SIDE = 16


@dataclass(frozen=True)
class Similarity:
    scale: float = 1
    rotation: np.ndarray = field(default_factory=lambda: np.eye(3))
    shift: tuple = (0, 0, 0)

    def vector(self, vectors):
        return self.scale * np.asarray(vectors, float) @ self.rotation.T

    def point(self, points):
        return self.vector(points) + self.shift

    def quaternion(self):
        r = self.rotation
        w = np.sqrt(1 + np.trace(r)) / 2
        return [*(r - r.T)[[2, 0, 1], [1, 2, 0]] / (4 * w), w]


def keys_of(name, similar):
    """Each length, speed and acceleration is given, so that all of them scale."""
    s = similar.scale
    goal = similar.point([2, 1, -3])
    steering = {"max_steer": 8 * s}
    placed = {"position": goal, "scale": s, "rotation": similar.quaternion()}
    return {
        "avoid": {**steering, "look_ahead": 3 * s, "weight": 2},
        "collide": {"margin": 4},
        "couzin": {
            "repulsion_radius": s,
            "orientation_radius": 2 * s,
            "attraction_radius": 5 * s,
            "speed": 3 * s,
            "sigma": 0,
        },
        "custom": {
            "radius": 3 * s,
            "parameters": {"s": s},
            "code": "acceleration = sum((other.velocity - velocity + offset) * exp(-distance / s))",
        },
        "field": {**placed, "file": str(ROOT / "tests/fixtures/eddy.fga"), "strength": 3 * s},
        "flee": {**steering, "target": goal, "radius": 6 * s},
        "flock": {**steering, "radius": 2.5 * s, "separation_radius": s},
        "follow": {
            **steering,
            "points": similar.point([[-5, 0, 0], [0, 2, 1], [3, 0, 5]]),
            "radius": s,
        },
        "force": {"acceleration": similar.vector([1, -3, 2])},
        "form": {**steering, **placed, "text": "x", "height": 8, "depth": 0.5},
        "heading_flock": {"radius": 3 * s, "speed": 2 * s, "target": goal},
        "life": {"radius": 3 * s, "strength": 4 * s, "matrix": [[0.5]]},
        "murmuration": {
            "radius": 6 * s,
            "speed": 4 * s,
            "roost": goal,
            "roost_radius": 3,
            "roost_drift": 0,
        },
        "noise": {"strength": 5 * s, "scale": 0.25 / s},
        "orbit": {
            **steering,
            "center": goal,
            "axis": similar.vector([1, 2, 0]),
            "radius": 4 * s,
        },
        "perch": {**steering, "on": "rock", "spacing": 0.05 * s},
        "repel": {"strength": s**3, "radius": 5 * s, "softening": 0.3 * s},
        "seek": {**steering, "target": goal},
        "spring": {"point": goal},
        "vicsek": {"radius": 2 * s, "speed": 3 * s},
        "walk": {**steering, "on": "rock", "max_slope": 180},
        "wander": steering,
    }[name]


BEHAVIORS = (
    *("avoid", "collide", "couzin", "custom", "field", "flee", "flock", "follow", "force", "form"),
    *("heading_flock", "life", "murmuration", "noise", "orbit", "perch", "repel", "seek", "spring"),
    *("vicsek", "walk", "wander"),
)
SAME = Similarity()


def crowd(backend, name, similar=SAME, boundary="open", step=1 / 120, count=300, moves_box=True):
    random = np.random.default_rng(7)
    rock = np.array([-3, 2, 4])
    positions = random.uniform(-SIDE / 2, SIDE / 2, (2 * count + 9, 3))
    positions = positions[np.linalg.norm(positions - rock, axis=1) > 2.5][:count]
    velocities = directions(random, count) * random.uniform(2, 5, (count, 1))
    s = similar.scale
    world = {"boundary": boundary, "size": SIDE * s}
    if moves_box:
        world["center"] = similar.shift
    rock_table = {"name": "rock", "radius": 2 * s, "position": similar.point(rock)}
    rock_table["rotation"] = similar.quaternion()
    sim = with_agents(
        backend,
        np.broadcast_to(similar.shift, (count, 3)),
        similar.vector(velocities),
        {"min_speed": s, "max_speed": 6 * s, "radius": 0.1 * s, "drag": 0.5},
        world=world,
        time={"step": step},
        behavior=[{"type": name, **keys_of(name, similar)}],
        obstacle=[rock_table] if name in ("avoid", "perch", "walk") else [],
    )
    sim.local_positions = similar.point(positions) - sim.origin
    return sim
