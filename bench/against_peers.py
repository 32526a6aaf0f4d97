"""Shoal on one core beside the peers, on the same states and the same law."""

from collections.abc import Callable
from functools import partial
from statistics import mean, median

import numpy as np

from bench.peers.lammps_table import LammpsTable
from bench.peers.numba_cells import NumbaCells
from bench.peers.plain_cells import PlainCells
from bench.peers.warp_grid import WarpGrid
from bench.program import Shoal
from bench.rounds import Relative, interleave, one_core, print_header, print_row, ratio
from bench.workload import Life, Peer, State, Workload

STEPS = 20
#: Each peer, and how many steps it is timed for. All of Warp's cost the same, and it is slow.
PEERS: dict[str, tuple[Callable[[Workload, State], Peer], int]] = {
    "LAMMPS": (LammpsTable, STEPS),
    "Numba": (NumbaCells, STEPS // 2),
    "Warp": (WarpGrid, 2),
    "Plain C++": (PlainCells, STEPS // 4),
}
RIVALS = ("LAMMPS", "Numba", "Warp")


def check_forces(shoal: Shoal, workload: Workload, start: State, name: str, peer: Peer) -> None:
    """Stops the benchmark unless the peer takes the same step as Shoal."""
    arguments = ["--from", str(start.table), "--steps", "1"]
    kept = start.velocity
    if isinstance(peer.law, Life):
        arguments += ["--set", f"behavior.life.matrix={peer.law.matrix.tolist()}"]
        kept = kept * np.exp(-peer.law.drag * workload.dt)
    expected = shoal.state(workload, "check", *arguments).velocity
    change = np.sqrt(np.mean(np.sum((expected - kept) ** 2, axis=1)))
    errors = np.linalg.norm(peer.velocity_after_one_step() - expected, axis=1) / change
    fraction = np.mean(errors < 1e-3)
    if not fraction >= peer.min_agreement:
        raise SystemExit(f"{name} agrees with Shoal on only {fraction:.1%} of {start.table.name}")


def time_peer(peer: Peer, steps: int, agents: int) -> float:
    return peer.seconds_per_step(steps) / agents


def compare(shoal: Shoal, workload: Workload, label: str, start: State, rounds: int) -> Relative:
    plain = shoal.saved("plain", workload.name, "--from", start.table)
    time_shoal = partial(shoal.seconds_per_agent_step, STEPS, *plain, "--threads", 1)
    contenders: dict[str, Callable[[], float]] = {"first": time_shoal}
    for name, (make, steps) in PEERS.items():
        try:
            peer = make(workload, start)
        except NotImplementedError:
            continue
        check_forces(shoal, workload, start, name, peer)
        contenders[name] = partial(time_peer, peer, steps, len(start.species))
        contenders[f"after {name}"] = time_shoal

    # The machine's speed drifts within seconds, so compare a peer with Shoal's adjacent runs.
    times = interleave(contenders, rounds)
    fastest = min((name for name in RIVALS if name in times), key=lambda name: median(times[name]))
    turns = list(times)
    around = zip(times[turns[turns.index(fastest) - 1]], times[f"after {fastest}"], strict=True)
    times["Shoal"] = [mean(pair) for pair in around]
    print_row(
        f"`{workload.name}`, {label}",
        f"{start.neighbors(workload.side):.0f}",
        *(f"{1e9 * median(times[n]):,.0f}" if n in times else "" for n in ["Shoal", *PEERS]),
        ratio(times[fastest], times["Shoal"]),
    )
    return {name: median(times[name]) / median(times["Shoal"]) for name in PEERS if name in times}


def report(
    shoal: Shoal, starts: list[tuple[Workload, str, State]], rounds: int
) -> dict[str, Relative]:
    title = "Nanoseconds for an agent and a step, on one core"
    print_header(title, "Workload", "Neighbors", "Shoal", *PEERS, "Fastest of the three / Shoal")
    with one_core():
        return {
            f"{workload.name}, {label}": compare(shoal, workload, label, start, rounds)
            for workload, label, start in starts
        }
