"""Custom code on one core, beside the built-in behaviors and beside other programs."""

import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from bench.as_code import custom_scene
from bench.peers import gromacs_fluid
from bench.peers.lammps_fluid import LammpsFluid
from bench.peers.numba_morse import NumbaMorse
from bench.program import Shoal
from bench.rounds import interleave, one_core, print_header, print_row, ratio
from bench.workload import Floats, State, Workload

STEPS = 20
SCENES = Path(__file__).parent / "scenes"
Timer = Callable[[], float]


def timer(shoal: Shoal, name: str, scene: object, start: State) -> Timer:
    saved = shoal.saved(name, scene, "--from", start.table)
    return partial(shoal.seconds_per_agent_step, STEPS, *saved, "--threads", 1)


def state_after(shoal: Shoal, label: str, species: list[str], *arguments: object) -> State:
    table = shoal.folder / f"custom-{label}.csv"
    shoal.run(*arguments, "--final", table)
    return State.read(table, species)


def require_same_step(name: str, before: Floats, ours: Floats, theirs: Floats) -> None:
    change = np.sqrt(np.mean(np.sum((ours - before) ** 2, axis=1)))
    fraction = np.mean(np.linalg.norm(theirs - ours, axis=1) < 1e-3 * change)
    if not fraction >= 0.999:
        raise SystemExit(f"{name} agrees with the custom code on only {fraction:.1%} of the agents")


def compare(model: str, code: Timer, others: dict[str, Timer], rounds: int) -> None:
    times = interleave({"code": code, **others}, rounds)
    for name in others:
        medians = (f"{1e9 * median(times[side]):,.0f}" for side in ("code", name))
        print_row(model, name, *medians, ratio(times["code"], times[name]))


def beside_built_in(
    shoal: Shoal, workload: Workload, label: str, start: State, rounds: int
) -> None:
    scene = shoal.folder / "custom.toml"
    scene.write_text(custom_scene(workload))
    ours, theirs = (
        state_after(shoal, "step", workload.species, name, "--from", start.table, "--steps", 1)
        for name in (scene, workload.name)
    )
    require_same_step(workload.name, start.velocity, ours.velocity, theirs.velocity)
    built_in = {"The built-in one": timer(shoal, "built-in", workload.name, start)}
    compare(f"`{workload.name}`, {label}", timer(shoal, "code", scene, start), built_in, rounds)


def beside_numba(shoal: Shoal, rounds: int) -> None:
    scene = SCENES / "dorsogna.toml"
    keys = tomllib.loads(scene.read_text())
    start = state_after(shoal, "start", ["swimmer"], scene, "--steps", 0)
    parameters = keys["behavior"][0]["parameters"]
    peer = NumbaMorse(start, keys["world"]["size"], keys["time"]["step"], parameters)
    after = state_after(shoal, "step", ["swimmer"], scene, "--steps", 1)
    require_same_step("Numba", start.velocity, after.velocity, peer.velocity_after_one_step())
    numba: dict[str, Timer] = {"Numba": partial(peer.seconds_per_agent_step, STEPS // 4)}
    compare("D'Orsogna", timer(shoal, "code", scene, start), numba, rounds)


def beside_molecular_dynamics(shoal: Shoal, rounds: int) -> None:
    scene, lattice = SCENES / "lennard-jones.toml", shoal.folder / "lattice.csv"
    keys = tomllib.loads(scene.read_text())
    side = keys["world"]["size"]
    points = gromacs_fluid.lattice() - side / 2
    thermal = np.random.default_rng(1).normal(0, 0.25, points.shape)  # 300 K
    np.savetxt(lattice, np.c_[points, thermal], "%.9g", ",", header="x,y,z,vx,vy,vz", comments="")
    melting = ("--from", lattice, "--steps", gromacs_fluid.MELTING_STEPS)
    start = state_after(shoal, "start", ["atom"], scene, *melting)
    after = state_after(shoal, "step", ["atom"], scene, "--from", start.table, "--steps", 1)
    lammps = LammpsFluid(start, keys)
    expected = start.velocity + keys["time"]["step"] * lammps.accelerations()
    require_same_step("LAMMPS", start.velocity, after.velocity, expected)
    others: dict[str, Timer] = {"LAMMPS": partial(lammps.seconds_per_atom_step, STEPS)}
    if program := gromacs_fluid.find_program():
        fluid = gromacs_fluid.GromacsFluid(program, shoal.folder / "gromacs")
        others["GROMACS"] = partial(fluid.seconds_per_atom_step, 20, 2 * STEPS)
    compare("Lennard-Jones", timer(shoal, "code", scene, start), others, rounds)


def report(shoal: Shoal, starts: list[tuple[Workload, str, State]], rounds: int) -> None:
    print_header("Custom code, on one core", "Model", "Beside", "Code, ns", "It, ns", "Code / it")
    with one_core():
        for workload, label, start in starts:
            beside_built_in(shoal, workload, label, start, rounds)
        beside_numba(shoal, rounds)
        beside_molecular_dynamics(shoal, rounds)
