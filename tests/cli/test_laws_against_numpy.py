"""The back ends share each law, and so its bugs. These tests restate the equations in NumPy."""

from pathlib import Path

import numpy as np
import pytest
from conftest import shoal

SIDE, DT = 6.0, 0.05


def unit(v):
    size = np.linalg.norm(v, axis=-1, keepdims=True)
    return np.divide(v, size, out=np.zeros_like(v), where=size > 0)


def flock(offset, d, v, _species):
    h, towards = unit(v), unit(offset)
    seen = (d > 0) & (d < 1.5) & (np.einsum("ik,ijk->ij", h, towards) >= np.cos(np.radians(125)))
    close = np.divide(1, d, out=np.zeros_like(d), where=seen & (d < 0.6))

    def steer(desired):
        change = 3 * unit(desired) - v
        size = np.minimum(np.linalg.norm(change, axis=1, keepdims=True), 2.5)
        return size * unit(change) * desired.any(axis=1, keepdims=True)

    return (
        2 * steer(seen @ h)
        + steer(np.einsum("ij,ijk->ik", seen, offset))
        + 2.5 * steer(-np.einsum("ij,ijk->ik", close, towards))
    )


MATRIX = np.array([[0.3, -0.9], [1.0, 0.5]])
RADII = np.array([[1.0, 1.7], [0.8, 1.2]])


def life(offset, d, _v, species):
    pairs = np.ix_(species, species)
    x = d / RADII[pairs]
    tent = MATRIX[pairs] * np.interp(x, [0.25, 0.4, 1], [0, 1, 0])
    force = np.where(x < 0.25, 1 - 0.25 / np.maximum(x, 0.025), tent)
    return 4 * np.einsum("ij,ijk->ik", force, unit(offset))


KEYS = {
    flock: "radius = 1.5\nseparation_radius = 0.6\nview_angle = 250\nspeed = 3\nmax_steer = 2.5",
    life: f"matrix = {MATRIX.tolist()}\nradius = {RADII.tolist()}\ncore = 0.25\npeak = 0.4\n"
    'strength = 4\ncore_shape = "inverse"',
}


@pytest.mark.parametrize("backend", ["cpu", "reference"])
@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("law", [flock, life])
def test_one_step_follows_the_equations(law, dimensions, backend):
    random = np.random.default_rng(1)
    p, v = random.uniform(-SIDE / 2, SIDE / 2, (2, 300, 3)).astype(np.float32).astype(float)
    p[:, dimensions:] = v[:, dimensions:] = 0
    species = random.integers(0, 2, 300)
    header = "species,x,y,z,vx,vy,vz"
    np.savetxt("in.csv", np.c_[species, p, v], "%.17g", ",", header=header, comments="")
    Path("s.toml").write_text(
        f'world = {{ dimensions = {dimensions}, size = {SIDE}, boundary = "wrap" }}\n'
        f"time.step = {DT}\nspecies = [{{ kinds = 2, drag = 0.7 }}]\n"
        f'[[behavior]]\ntype = "{law.__name__}"\n{KEYS[law]}'
    )
    shoal(
        "run", "s.toml", "--from", "in.csv", "--steps", 1, "--backend", backend, "--final", "o.csv"
    )

    offset = p[None] - p[:, None]
    offset -= SIDE * np.round(offset / SIDE)
    kept = np.exp(-0.7 * DT)
    expected = kept * v + (1 - kept) / 0.7 * law(offset, np.linalg.norm(offset, axis=2), v, species)
    actual = np.loadtxt("o.csv", delimiter=",", skiprows=1, usecols=range(4, 10))
    assert np.linalg.norm(actual[:, 3:] - expected) < 2e-5 * np.linalg.norm(expected - v)
    assert actual[:, :3] == pytest.approx(
        (p + DT * expected + SIDE / 2) % SIDE - SIDE / 2, abs=1e-5
    )
