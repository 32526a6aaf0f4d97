"""pytreegrav, a Barnes-Hut code for gravity, at its fastest for a given error."""

import itertools
import time
from dataclasses import dataclass, replace

import numpy as np
import pytreegrav
from numpy.typing import NDArray

Vectors = NDArray[np.float64]

#: It softens by a cubic spline, whose support is this many of the equivalent Plummer lengths.
SUPPORT = 2.8


def rms_error(found: Vectors, exact: Vectors) -> float:
    return float(np.linalg.norm(found - exact) / np.linalg.norm(exact))


@dataclass(frozen=True)
class PytreegravTree:
    position: Vectors
    softening: float
    theta: float = 1.0
    quadrupole: bool = False
    group_size: int = 8

    @staticmethod
    def fastest_within(
        error: float, position: Vectors, softening: float, checked: int
    ) -> "PytreegravTree":
        """The error is measured on the first agents, against its own direct sum."""
        first = PytreegravTree(position, softening)
        masses, supports = first.bodies()
        exact = pytreegrav.AccelTarget(
            position[:checked], position, masses, supports[:checked], supports, method="bruteforce"
        )
        candidates = []
        for quadrupole, group_size in itertools.product((False, True), (8, 16, 32)):
            peer = replace(first, quadrupole=quadrupole, group_size=group_size)
            good, bad = 0.0, 1.28
            for _ in range(7):
                theta = (good + bad) / 2
                found = replace(peer, theta=theta).accelerations()[:checked]
                good, bad = (theta, bad) if rms_error(found, exact) <= error else (good, theta)
            if good > 0:
                candidates.append(replace(peer, theta=good))
        return min(candidates, key=PytreegravTree.seconds_per_agent)

    def bodies(self) -> tuple[Vectors, Vectors]:
        count = len(self.position)
        return np.ones(count), np.full(count, SUPPORT * self.softening)

    def accelerations(self) -> Vectors:
        keys = {"theta": self.theta, "quadrupole": self.quadrupole, "group_size": self.group_size}
        return np.asarray(pytreegrav.Accel(self.position, *self.bodies(), method="tree", **keys))

    def seconds_per_agent(self) -> float:
        """To build its tree and walk it."""
        start = time.perf_counter()
        self.accelerations()
        return (time.perf_counter() - start) / len(self.position)

    def __str__(self) -> str:
        order = "Quadrupoles" if self.quadrupole else "Monopoles"
        return f"{order}, θ = {self.theta:.2f}, groups of {self.group_size}"
