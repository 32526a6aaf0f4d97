"""The cost of perching and walking on a large mesh, against `flock` alone."""

from functools import partial
from statistics import median

from bench.obstacles import STEPS, boulder, write_mesh
from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio


AGENTS = 100_000
SCENE = f"""
world = {{ boundary = "open", size = 400 }}
species = [{{ count = {AGENTS}, radius = 0.1, min_speed = 2, max_speed = 5 }}]

[[obstacle]]
name = "boulder"
file = "boulder.obj"

[[behavior]]
type = "flock"
radius = 1.5
separation_radius = 0.5

[[behavior]]
on = "boulder"
"""
#: The keys of the last behavior, and the seconds that pass before it is timed.
CASES = {
    "Perched": ('type = "perch"\nperched = true', 0.1),
    "Taking off": ('type = "perch"\nperched = true\nleave = 0', 0.3),
    "Landing": ('type = "perch"\nperched = true\nleave = 0\nland = 1.5', 2.5),
    "Walking": ('type = "walk"\nmax_slope = 180', 1),
}


def report_acting(shoal: Shoal, rounds: int) -> None:
    title = f"{AGENTS:,} agents that also flock, on 100,000 triangles and one core"
    print_header(title, "State", "ns", "`bench-flock-3d`, ns", "Ratio")
    timed = partial(shoal.seconds_per_agent_step, STEPS, "--threads", 1)
    write_mesh(shoal.folder / "boulder.obj", boulder, 280)
    alone = shoal.saved("alone", "bench-flock-3d")
    for name, (keys, seconds) in CASES.items():
        scene, checkpoint = shoal.folder / "acting.toml", shoal.folder / "acting.shoal"
        scene.write_text(SCENE + keys)
        shoal.run(scene, "--seconds", seconds, "--checkpoint", checkpoint)
        contenders = {name: partial(timed, "--resume", checkpoint), "alone": partial(timed, *alone)}
        times = interleave(contenders, rounds)
        print_row(name, *(f"{1e9 * median(t):.0f}" for t in times.values()), ratio(*times.values()))
