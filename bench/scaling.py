"""How Shoal's cost changes with threads, with size, and with a few agents that see far."""

import itertools
from functools import partial
from pathlib import Path

import numpy as np

from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio
from bench.workload import SCENES, Life, State, Workload

STEPS = 20
GIANTS = 10
GIANT_RADIUS = 20


def write_table(
    path: Path, species: np.ndarray, position: np.ndarray, velocity: np.ndarray
) -> Path:
    rows = np.c_[species, position, velocity]
    np.savetxt(path, rows, "%.9g", ",", header="species,x,y,z,vx,vy,vz", comments="")
    return path


def tiled(workload: Workload, start: State) -> tuple[object, ...]:
    """Arguments for ten copies of a state, side by side: a million agents, as clumped as before."""
    copies = np.array([5, 2, 1])
    shifts = [(np.array(at) - (copies - 1) / 2) for at in itertools.product(*map(range, copies))]
    position = np.concatenate([start.position + workload.side * shift for shift in shifts])
    species, velocity = np.tile(start.species, 10), np.tile(start.velocity, (10, 1))
    table = write_table(start.table.with_suffix(".tiled.csv"), species, position, velocity)
    size = (workload.side * copies).tolist()
    return (workload.name, "--from", table, "--set", f"world.size={size}")


def with_giants(workload: Workload, start: State, seen: bool) -> tuple[object, ...]:
    """Arguments for ten more agents that see 20 times as far, and may be seen from as far."""
    text = (SCENES / f"{workload.name}.toml").read_text()
    text += '\n[[species]]\nname = "giant"\ndrag = 10\nmax_speed = 3\n'
    kinds = len(workload.species)
    if isinstance(workload.law, Life):
        matrix = np.pad(workload.law.matrix, (0, 1), constant_values=0.001).tolist()
        radii = np.pad(np.ones((kinds, kinds)), (0, 1), constant_values=GIANT_RADIUS)
        radii[:kinds, kinds] = GIANT_RADIUS if seen else 1
        settings = [f"behavior.life.matrix={matrix}", f"behavior.life.radius={radii.tolist()}"]
    else:
        ways = [(["giant"], workload.species), (workload.species, ["giant"])]
        for who, whom in ways if seen else ways[:1]:
            text += f'\n[[behavior]]\ntype = "flock"\nspecies = {who}\nwith = {whom}\n'
            text += f"radius = {GIANT_RADIUS}\nalignment = 0.001\ncohesion = 0.001\n"
        settings = [f"behavior.flock.species={workload.species}"]
    scene = start.table.with_suffix(".giants.toml")
    scene.write_text(text)

    giants = np.random.default_rng(1).uniform(-0.5, 0.5, (GIANTS, 3)) * workload.side
    table = write_table(
        start.table.with_suffix(".giants.csv"),
        np.r_[start.species, np.full(GIANTS, kinds)],
        np.r_[start.position, giants],
        np.r_[start.velocity, np.zeros((GIANTS, 3))],
    )
    return (scene, "--from", table, *(word for setting in settings for word in ("--set", setting)))


def report_ratios(shoal: Shoal, starts: list[tuple[Workload, str, State]], rounds: int) -> None:
    columns = ("One core / two", "A million / 100,000", "Ten that see far", "Ten also seen")
    print_header("Ratios of the time for an agent and a step", "Workload", *columns)
    time = shoal.seconds_per_agent_step
    for workload, label, start in starts:
        plain = shoal.saved("plain", workload.name, "--from", start.table)
        million = shoal.saved("million", *tiled(workload, start))
        seeing = shoal.saved("seeing", *with_giants(workload, start, seen=False))
        seen = shoal.saved("seen", *with_giants(workload, start, seen=True))
        contenders = {
            "two": partial(time, STEPS, *plain, "--threads", 2),
            "seeing": partial(time, STEPS, *seeing, "--threads", 1),
            "one": partial(time, STEPS, *plain, "--threads", 1),
            "seen": partial(time, STEPS, *seen, "--threads", 1),
            "million": partial(time, STEPS // 5, *million, "--threads", 1),
        }
        times = interleave(contenders, rounds)
        print_row(
            f"`{workload.name}`, {label}",
            ratio(times["one"], times["two"]),
            *(ratio(times[name], times["one"]) for name in ("million", "seeing", "seen")),
        )


def report_extremes(shoal: Shoal, workloads: list[Workload], rounds: int) -> None:
    columns = ("300 agents: all cores / one", "Sparse / dense", "Ten million: peak bytes for each")
    print_header("The smallest, the emptiest and the largest", "Workload", *columns)
    for workload in workloads:
        small = partial(shoal.seconds_per_agent_step, 5000, workload.name, "--agents", 300)
        dense = partial(shoal.seconds_per_agent_step, STEPS, workload.name, "--threads", 1)
        sparse = partial(dense, "--set=world.boundary=open", "--set=world.size=10000")
        contenders = {"all": small, "one": partial(small, "--threads", 1)}
        times = interleave(contenders | {"dense": dense, "sparse": sparse}, rounds)
        large = shoal.run(workload.name, "--agents", 10_000_000, "--steps", 3)
        print_row(
            f"`{workload.name}`",
            ratio(times["all"], times["one"]),
            ratio(times["sparse"], times["dense"]),
            f"{large['peak_bytes'] / large['agents']:.0f}",
        )
