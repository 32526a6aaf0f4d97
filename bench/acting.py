"""The cost of perching and walking on a large mesh, against `flock` alone."""

from functools import partial
from statistics import median

from bench.obstacles import STEPS, boulder, write_mesh
from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio

FLOCK = """
world = {{ boundary = "open", size = 400 }}
species = [{{ count = 100000, radius = 0.1, min_speed = {slow}, max_speed = {fast} }}]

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
WALK = 'type = "walk"\nmax_slope = 180'
#: The behavior's keys, the warm-up, a width of the mesh that gives about 30 neighbors, and the top
#: speed.
CASES = {
    "Perched": (PERCH, 0.1, 280, 5),
    "Taking off": (PERCH + "leave = -0.3", 0.3, 280, 5),
    "Landing": (PERCH + "leave = -2.5\nland = -1", 2.5, 280, 5),
    "Walking, at up to 8 radii a second": (WALK, 1, 95, 0.8),
    "Running, at up to 50": (WALK, 1, 95, 5),
}


def report_acting(shoal: Shoal, rounds: int) -> None:
    title = "100,000 agents that also flock, on 100,000 triangles and one core"
    print_header(title, "State", "`flock` alone, ns", "With the state, ns", "Ratio")
    timed = partial(shoal.seconds_per_agent_step, STEPS, "--threads", 1)
    write_mesh(shoal.folder / "boulder.obj", boulder, 1)
    flock, acting, table = (shoal.folder / name for name in ("a.toml", "b.toml", "start.csv"))
    for name, (keys, warmup, width, speed) in CASES.items():
        flock.write_text(FLOCK.format(slow=0.4 * speed, fast=speed))
        acting.write_text(flock.read_text() + ACTING.format(keys=keys, warmup=warmup, width=width))
        starts = {"acting": shoal.saved("acting", acting, "--final", table)}
        starts["alone"] = shoal.saved("alone", flock, "--from", table)
        times = interleave({key: partial(timed, *start) for key, start in starts.items()}, rounds)
        medians = (f"{1e9 * median(times[key]):.0f}" for key in ("alone", "acting"))
        print_row(name, *medians, ratio(times["acting"], times["alone"]))
