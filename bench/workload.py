"""A benchmark scene and a state of it, in the form that the peers take."""

import math
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
SCENES = Path(__file__).parent.parent / "scenes"
STATES = {"uniform": 0, "clustered": 2000}  # steps from the spawn


@dataclass(frozen=True)
class Life:
    """Particle Life with a linear core and a tent that peaks midway."""

    matrix: Floats
    core: float
    strength: float
    drag: float

    def impulse(self, dt: float) -> float:
        """The velocity that a unit of force adds in a step, integrated exactly against the drag."""
        return self.strength * -math.expm1(-self.drag * dt) / self.drag


@dataclass(frozen=True)
class Flock:
    """Boids that see all around. The weights are the defaults, as in the scene."""

    separation_radius: float
    max_steer: float
    min_speed: float
    max_speed: float
    alignment: float = 2.0
    cohesion: float = 1.0
    separation: float = 2.5


@dataclass(frozen=True)
class Workload:
    """A wrapping square or cube, centered on the origin, in which the radius is 1."""

    name: str
    dimensions: int
    side: float
    dt: float
    species: list[str]
    law: Life | Flock

    @staticmethod
    def load(name: str) -> "Workload":
        scene = tomllib.loads((SCENES / f"{name}.toml").read_text())
        world, first, rule = scene["world"], scene["species"][0], scene["behavior"][0]
        if world["boundary"] != "wrap" or rule["radius"] != 1:
            raise ValueError(f"{name}: the peers need a wrapping world and a radius of 1")
        names = [species["name"] for species in scene["species"]]
        law = _law(rule, first)
        return Workload(name, world["dimensions"], world["size"], scene["time"]["step"], names, law)


def _law(rule: dict[str, Any], species: dict[str, Any]) -> Life | Flock:
    if rule["type"] == "life":
        matrix = np.array(rule["matrix"], np.float32)
        return Life(matrix, rule["core"], rule["strength"], species["drag"])
    return Flock(
        rule["separation_radius"], rule["max_steer"], species["min_speed"], species["max_speed"]
    )


@dataclass(frozen=True)
class State:
    """Agents in id order. Vectors have three columns in 2D too."""

    table: Path
    species: NDArray[np.int32]
    position: Floats
    velocity: Floats

    @staticmethod
    def read(table: Path, names: list[str]) -> "State":
        cells = np.loadtxt(table, delimiter=",", skiprows=1, dtype=str)
        species = np.array([names.index(name) for name in cells[:, 3]], np.int32)
        motion = cells[:, 4:10].astype(np.float32)
        return State(table, species, motion[:, :3].copy(), motion[:, 3:].copy())

    def neighbors(self, side: float) -> float:
        """The mean number of other agents within a radius of 1, from a sample of 500."""
        counts = []
        for center in self.position[:: len(self.position) // 500]:
            offset = self.position - center
            offset -= side * np.round(offset / side)
            counts.append(np.count_nonzero(np.einsum("ij,ij->i", offset, offset) < 1) - 1)
        return float(np.mean(counts))


class Peer(Protocol):
    """Another program, set up for one workload and one start state, on one core."""

    #: The law that it runs, which may be the nearest to the workload's that it can.
    law: Life | Flock
    #: This fraction of the agents must change their velocity as in Shoal, to within 0.1%.
    min_agreement: float

    def velocity_after_one_step(self) -> Floats: ...

    def seconds_per_step(self, steps: int) -> float:
        """From the start state, with set-up and compilation left out."""
