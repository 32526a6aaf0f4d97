"""The built-in worlds of Particle Life are still alive long after their creatures have formed."""

import os
import tomllib

import numpy as np
import pytest
from conftest import shoal

SIZE = () if "SHOAL_TEST_FULL" in os.environ else ("--agents", 1500)


@pytest.mark.parametrize("name", ["cells", "chasers", "mould", "swimmers", "worms"])
def test_a_world_neither_freezes_nor_dissolves_nor_collapses(name: str) -> None:
    shoal("run", name, *SIZE, "--seconds", 60, "--threads", 1, "--final", "end.csv")
    agents = np.genfromtxt("end.csv", delimiter=",", names=True, dtype=None, encoding="utf-8")
    first = tomllib.loads(shoal("new", name).stdout)["species"][0]["name"]
    rows = agents[agents["species"] == first]
    distance = np.hypot(*(rows[axis] - rows[axis][:, None] for axis in "xy"))
    neighbors = (distance < 0.5).sum(axis=1).mean() - 1
    if_uniform = len(rows) * np.pi * 0.5**2 / (np.ptp(agents["x"]) * np.ptp(agents["y"]))

    assert np.median(np.hypot(rows["vx"], rows["vy"])) > 0.2
    assert 2 * if_uniform < neighbors < 100
