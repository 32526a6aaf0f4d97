"""Builds plain_cells.cpp for this very machine, and calls it."""

import ctypes
import subprocess
from dataclasses import astuple
from functools import cache
from pathlib import Path

import numpy as np

from bench.peers.in_process import InProcessPeer
from bench.workload import Floats, Life

AGENT = np.dtype(
    [("p", "f4", 3), ("v", "f4", 3), ("heading", "f4", 3), ("species", "i4"), ("id", "i4")]
)


@cache
def library(folder: Path) -> ctypes.CDLL:
    built = folder / "plain_cells.so"
    flags = ["-std=c++20", "-O3", "-march=native", "-fno-math-errno", "-freciprocal-math"]
    source = Path(__file__).with_suffix(".cpp")
    subprocess.run(["c++", *flags, "-shared", "-fPIC", source, "-o", built], check=True)
    return ctypes.CDLL(str(built))


def floats(*numbers: float) -> list[ctypes.c_float]:
    return [ctypes.c_float(number) for number in numbers]


class PlainCells(InProcessPeer):
    def reset(self) -> None:
        self.agents = np.zeros(len(self.start.species), AGENT)
        self.agents["p"], self.agents["v"] = self.start.position, self.start.velocity
        self.agents["species"], self.agents["id"] = self.start.species, range(len(self.agents))

    def step(self) -> None:
        law, workload = self.law, self.workload
        code = library(self.start.table.parent)
        agents = (self.agents.ctypes, len(self.agents), workload.dimensions)
        world = floats(workload.side, workload.dt)
        if isinstance(law, Life):
            rule = floats(law.core, law.strength, law.drag)
            code.step_life(*agents, *world, law.matrix.ctypes, len(law.matrix), *rule)
        else:
            code.step_flock(*agents, *world, *floats(*astuple(law)))

    def velocity(self) -> Floats:
        return np.asarray(self.agents["v"][np.argsort(self.agents["id"])], np.float32)
