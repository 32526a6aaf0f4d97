"""The cost of perching and walking on a large mesh, against `flock` alone."""

from functools import partial
from statistics import median

from bench.obstacles import STEPS, boulder, write_mesh
from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio

FLOCK = """
world = { boundary = "open", size = 400 }
species = [{ count = 100000, radius = 0.1, min_speed = 2, max_speed = 5 }]

[[behavior]]
type = "flock"
radius = 1.5
separation_radius = 0.5
"""
ACTING = """
[[behavior]]
on = "boulder"
{keys}

[[obstacle]]
name = "boulder"
file = "boulder.obj"
scale = {width}

[time]
warmup = {warmup}
"""
PERCH = 'type = "perch"\nperched = true\n'
#: The behavior's keys, the warm-up, and a width of the mesh that gives about 30 neighbors.
CASES = {
    "Perched": (PERCH, 0.1, 280),
    "Taking off": (PERCH + "leave = -0.3", 0.3, 280),
    "Landing": (PERCH + "leave = -2.5\nland = -1", 2.5, 280),
    "Walking": ('type = "walk"\nmax_slope = 180', 1, 95),
}


def report_acting(shoal: Shoal, rounds: int) -> None:
    title = "100,000 agents that also flock, on 100,000 triangles and one core"
    print_header(title, "State", "`flock` alone, ns", "With the state, ns", "Ratio")
    timed = partial(shoal.seconds_per_agent_step, STEPS, "--threads", 1)
    write_mesh(shoal.folder / "boulder.obj", boulder, 1)
    flock, acting, table = (shoal.folder / name for name in ("a.toml", "b.toml", "start.csv"))
    flock.write_text(FLOCK)
    for name, (keys, warmup, width) in CASES.items():
        acting.write_text(FLOCK + ACTING.format(keys=keys, warmup=warmup, width=width))
        starts = {"acting": shoal.saved(name, acting, "--final", table)}
        starts["alone"] = shoal.saved("alone", flock, "--from", table)
        times = interleave({key: partial(timed, *start) for key, start in starts.items()}, rounds)
        medians = (f"{1e9 * median(times[key]):.0f}" for key in ("alone", "acting"))
        print_row(name, *medians, ratio(times["acting"], times["alone"]))
