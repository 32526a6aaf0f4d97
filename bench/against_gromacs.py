"""Shoal on one core beside GROMACS, which stands for the practical limit of a pair kernel."""

from functools import partial
from statistics import median

from bench.peers.gromacs_fluid import VERSION, GromacsFluid, find_program
from bench.program import Shoal
from bench.rounds import Relative, interleave, one_core, print_header, print_row, ratio

STEPS = 40
KEPT = "GROMACS, lists kept for 20 steps"
FRESH = "GROMACS, searching at every step"


def report(shoal: Shoal, rounds: int) -> Relative:
    program = find_program()
    if program is None:
        print("\nGROMACS is left out: it takes micromamba, and a processor with AVX2.")
        return {}
    fluid = GromacsFluid(program, shoal.folder / "gromacs")
    start = shoal.saved("plain", "bench-life-3d")
    contenders = {
        KEPT: partial(fluid.seconds_per_atom_step, 20, STEPS),
        "Shoal": partial(shoal.seconds_per_agent_step, STEPS, *start, "--threads", 1),
        FRESH: partial(fluid.seconds_per_atom_step, 1, STEPS // 4),
    }
    with one_core():
        times = interleave(contenders, rounds)
    title = f"`bench-life-3d` beside GROMACS {VERSION} ({program.parent.suffix[1:]}), on one core"
    print_header(title, "Program", "ns", "Shoal / it")
    for name, seconds in times.items():
        print_row(name, f"{1e9 * median(seconds):.0f}", ratio(times["Shoal"], seconds))
    return {name: median(times[name]) / median(times["Shoal"]) for name in (KEPT, FRESH)}
