"""Wind and current from a grid."""

from pathlib import Path

import numpy as np
import pytest
from worlds import OPEN, each_backend, with_agents

import shoal

CELLS = (4, 5, 6)
SIZE = np.array([8, 20, 6])


def wind(points):
    """Linear along each axis, so that interpolation is exact."""
    x, y, z = np.moveaxis(points, -1, 0)
    return np.stack([y - 2 * z, 3 + x * y, x * y * z], -1)


def centers():
    indices = np.stack(np.meshgrid(*map(np.arange, CELLS), indexing="ij"), -1)
    return ((indices + 0.5) / CELLS - 0.5) * SIZE


def npy(array):
    np.save("wind.npy", array)
    return str(Path("wind.npy").resolve())


def fga(text):
    Path("wind.fga").write_text(text)
    return str(Path("wind.fga").resolve())


def accelerations(backend, points, world=OPEN, **field):
    behavior = {"type": "field", "quantity": "acceleration", **field}
    sim = with_agents(backend, points, 0 * np.array(points), world=world, behavior=[behavior])
    sim.step()
    return 120 * sim.velocities


INSIDE = np.random.default_rng(1).uniform(-0.35, 0.35, (40, 3)) * SIZE


@each_backend
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", ["<f4", ">f8"])
def test_an_array_is_interpolated_between_the_centers_of_its_cells(backend, kind, order):
    file = npy(np.array(wind(centers()), kind, order=order))
    found = accelerations(backend, INSIDE, file=file, size=SIZE)
    assert found == pytest.approx(wind(INSIDE), abs=1e-3)


def test_an_fga_file_has_its_own_box_and_x_runs_fastest():
    shift = np.array([100, 0, 0])
    rows = [CELLS, shift - SIZE / 2, shift + SIZE / 2, *wind(centers()).T.reshape(3, -1).T]
    file = fga("".join("{},{},{},\r\n".format(*row) for row in rows))
    assert accelerations("cpu", INSIDE + shift, file=file) == pytest.approx(wind(INSIDE), abs=2e-3)


def test_a_grid_turns_with_its_vectors():
    file = npy(wind(centers()))
    x, y, z = INSIDE.T
    found = accelerations(
        "cpu",
        np.stack([z + 3, y, -x], 1),
        file=file,
        size=SIZE,
        rotation=[0, 90, 0],
        position=[3, 0, 0],
    )
    assert found[:, ::-1] * [-1, 1, 1] == pytest.approx(wind(INSIDE), abs=1e-3)


@each_backend
@pytest.mark.parametrize(("outside", "expected"), [("none", 0), ("extend", 7), ("tile", 5)])
def test_beyond_the_box(backend, outside, expected):
    file = npy([[[5, 0]], [[7, 0]]])
    world = {**OPEN, "dimensions": 2}
    found = accelerations(backend, [[1.5, 0]], world, file=file, size=2, outside=outside)
    assert found[0] == pytest.approx([expected, 0, 0], abs=1e-4)


@each_backend
def test_a_current_carries_agents_along(backend):
    field = {"type": "field", "file": npy(np.full((1, 1, 1, 3), 1)), "strength": 2, "response": 3}
    sim = with_agents(backend, [[0, 0, 0]], [[0, 0, 0]], behavior=[field])
    sim.advance(0.5)
    assert sim.velocities[0] == pytest.approx(2 * (1 - np.exp(-1.5)), rel=1e-4)


@pytest.mark.parametrize(
    ("write", "contents", "cause"),
    [
        (npy, np.zeros((3, 4, 5, 6)), r"shape \(3, 4, 5, 6\).*\(x, y, z, 3\)"),
        (npy, np.zeros((4, 5, 2)), "is a 2D grid, but the world is 3D"),
        (npy, np.zeros((0, 4, 5, 3)), "0 cells along x"),
        (npy, np.zeros((2, 2, 2, 3), complex), "real numbers"),
        (npy, np.full((2, 2, 2, 3), np.nan), r"cell \(0, 0, 0\)"),
        (fga, "2,1,1, 0,0,0, 1,1,1, 1,2,3,", "fewer than the 2 vectors"),
        (fga, "1,1,1, 0,0,0, 1,1,1, 1,2,3, 4,5,6", "more than the 1 vector"),
        (fga, "1,1,1,\n0,0,0,\n1;1;1", 'fga:3: "1;1;1" is not a number'),
        (fga, "9999,9999,9999, 0,0,0, 1,1,1", "coarser"),
    ],
)
def test_a_refusal_names_its_cause(write, contents, cause):
    with pytest.raises(shoal.InputError, match=cause):
        accelerations("cpu", INSIDE, file=write(contents))
