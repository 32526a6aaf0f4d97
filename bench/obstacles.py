"""The cost of obstacles: `avoid` and contact around a large mesh, and edits through the library."""

import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio
from bench.workload import SCENES, STATES, Workload

Grid = NDArray[np.float64]

STEPS = 20
#: A grid of this many cells has 100,000 triangles.
ROWS, COLUMNS = 100, 500


def boulder(u: Grid, v: Grid) -> Grid:
    """A lumpy ball."""
    normal = np.stack([np.sin(v / 2) * np.cos(u), np.cos(v / 2), np.sin(v / 2) * np.sin(u)], -1)
    lumps = np.sin(5 * normal).prod(-1) / 5 + np.sin(17 * normal + 1).prod(-1) / 25
    return np.asarray(normal * (1 + lumps)[..., None])


def knot(u: Grid, v: Grid) -> Grid:
    """A tube around a trefoil, which has many more edges to skim past."""

    def curve(t: Grid) -> Grid:
        x, z = np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t)
        return np.stack([x, -1.5 * np.sin(3 * t), z], -1)

    def unit(vectors: Grid) -> Grid:
        return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))

    along = curve(u + 1e-4) - curve(u - 1e-4)
    side = unit(np.cross(along, [0, 1, 0]))
    up = unit(np.cross(side, along))
    return np.asarray(curve(u) + 0.5 * (np.cos(v)[..., None] * side + np.sin(v)[..., None] * up))


def write_mesh(path: Path, surface: Callable[[Grid, Grid], Grid], width: float) -> Path:
    u, v = np.meshgrid(np.linspace(0, 2 * np.pi, COLUMNS + 1), np.linspace(0, 2 * np.pi, ROWS + 1))
    vertices = surface(u, v).reshape(-1, 3)
    vertices *= width / np.ptp(vertices, axis=0).max()
    a = (np.arange(ROWS)[:, None] * (COLUMNS + 1) + np.arange(COLUMNS)).ravel() + 1
    b = a + COLUMNS + 1
    with path.open("w") as file:
        np.savetxt(file, vertices, "v %.7g %.7g %.7g")
        np.savetxt(file, np.r_[np.c_[a, a + 1, b], np.c_[a + 1, b + 1, b]], "f %d %d %d")
    return path


def write_scene(mesh: Path, workload: Workload) -> Path:
    """The workload within walls, with the mesh and with `avoid` at its defaults."""
    text = (SCENES / f"{workload.name}.toml").read_text().replace('"wrap"', '"walls"')
    scene = mesh.with_suffix(".toml")
    scene.write_text(f'{text}\n[[behavior]]\ntype = "avoid"\n[[obstacle]]\nfile = "{mesh.name}"\n')
    return scene


def seconds_to_load(shoal: Shoal, scene: Path) -> float:
    """The whole of a run of no steps, on one core: reading, building and spawning."""
    start = time.perf_counter()
    shoal.run(scene, "--steps", 0, "--threads", 1)
    return time.perf_counter() - start


def report_obstacles(shoal: Shoal, rounds: int) -> None:
    workload = Workload.load("bench-flock-3d")
    columns = ("`flock` alone, ns", "With the mesh, ns", "Mesh / alone", "Ready in, s")
    print_header("A mesh of 100,000 triangles", "Mesh", *columns)
    timed = partial(shoal.seconds_per_agent_step, STEPS, "--threads", 1)
    for surface in (boulder, knot):
        mesh = write_mesh(shoal.folder / f"{surface.__name__}.obj", surface, workload.side / 3)
        scene = write_scene(mesh, workload)
        ready = median(seconds_to_load(shoal, scene) for _ in range(3))
        for label, steps in STATES.items():
            table = shoal.folder / "mesh.csv"
            shoal.run(scene, "--steps", steps, "--final", table)
            alone = shoal.saved("alone", workload.name, "--from", table)
            with_mesh = shoal.saved("mesh", scene, "--from", table)
            contenders = {"alone": partial(timed, *alone), "mesh": partial(timed, *with_mesh)}
            times = interleave(contenders, rounds)
            print_row(
                f"{surface.__name__}, {label}",
                *(f"{1e9 * median(times[name]):.0f}" for name in contenders),
                ratio(times["mesh"], times["alone"]),
                f"{ready:.2f}",
            )


def report_edits(shoal: Shoal, rounds: int) -> None:
    print_header("Edits at every step", "Agents", "Left alone, µs a step", "Edited / alone")
    for agents in (2_000, 10_000, 100_000):
        command = [str(shoal.program.with_name("shoal_bench_edits")), str(agents), str(rounds)]
        alone, edited = np.loadtxt(subprocess.check_output(command, text=True).splitlines()).T
        print_row(f"{agents:,}", f"{1e6 * median(alone):,.0f}", ratio(list(edited), list(alone)))
