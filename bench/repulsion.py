"""`repel` by its tree, beside its direct sum and a public tree code."""

import tomllib
from collections.abc import Callable
from functools import partial
from statistics import median

import numpy as np
from numpy.typing import NDArray

from bench.peers.pytreegrav_tree import PytreegravTree, rms_error
from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio
from bench.workload import SCENES, State

SCENE = "bench-repel-2d"
STEPS = 20
CHECKED_AGENTS = 2000
CASES = {
    "2D, uniform": ("--steps", 0),
    "2D, after 200 steps": ("--steps", 200),
    "3D, uniform": ("--steps", 0, "--set=world.dimensions=3", "--set=world.size=46.4"),
}


def error_of(velocity: NDArray[np.float32], position: NDArray[np.float64], step: float) -> float:
    """Of the first agents, after one step from rest, against a sum in double precision."""
    exact = np.empty((CHECKED_AGENTS, 3))
    for i in range(CHECKED_AGENTS):
        away = position[i] - position
        exact[i] = (np.einsum("ij,ij->i", away, away) + key("softening") ** 2) ** -1.5 @ away
    return rms_error(velocity[:CHECKED_AGENTS].astype(np.float64) / step, key("strength") * exact)


def key(name: str) -> float:
    return float(tomllib.loads((SCENES / f"{SCENE}.toml").read_text())["behavior"][0][name])


def measure(shoal: Shoal, settings: tuple[object, ...]) -> tuple[NDArray[np.float64], float]:
    """The positions at the end of a run, and the error of Shoal's forces there."""
    table, step = shoal.folder / "repel.csv", 1e-6
    shoal.run(SCENE, *settings, "--final", table)
    position = State.read(table, ["particle"]).position.astype(np.float64)
    np.savetxt(table, position, "0,%.9g,%.9g,%.9g", header="species,x,y,z", comments="")
    from_rest = ("--from", table, f"--set=time.step={step}", "--steps", 1)
    shoal.run(SCENE, *settings[2:], *from_rest, "--final", shoal.folder / "pushed.csv")
    pushed = State.read(shoal.folder / "pushed.csv", ["particle"])
    return position, error_of(pushed.velocity, position, step)


def report_repulsion(shoal: Shoal, rounds: int) -> None:
    print_header(
        "Repulsion between all pairs, on one core",
        *("State", "RMS error", "Shoal, ns", "Direct sum / tree", "pytreegrav / Shoal"),
        *("A million / 100,000", "pytreegrav's settings"),
    )
    for label, settings in CASES.items():
        position, error = measure(shoal, settings)
        peer = PytreegravTree.fastest_within(error, position, key("softening"), CHECKED_AGENTS)
        tables = {agents: shoal.folder / f"repel-{agents}.csv" for agents in (100_000, 1_000_000)}
        starts = {}
        for agents, table in tables.items():
            scene = (SCENE, *settings[2:], "--agents", agents)
            shoal.run(*scene, *settings[:2], "--final", table)
            starts[agents] = shoal.saved(table.stem, SCENE, *settings[2:], "--from", table)
        direct = (SCENE, *settings[2:], "--set=behavior.repel.tolerance=0")
        time = shoal.seconds_per_agent_step
        contenders: dict[str, Callable[[], float]] = {
            "peer": peer.seconds_per_agent,
            "tree": partial(time, STEPS, *starts[100_000], "--threads", 1),
            "million": partial(time, STEPS // 5, *starts[1_000_000], "--threads", 1),
            "direct": partial(time, 1, *direct, "--threads", 1),
        }
        times = interleave(contenders, rounds)
        print_row(
            label,
            f"{error:.3%}",
            f"{1e9 * median(times['tree']):.0f}",
            *(ratio(times[name], times["tree"]) for name in ("direct", "peer")),
            ratio([10 * seconds for seconds in times["million"]], times["tree"]),
            peer,
        )
