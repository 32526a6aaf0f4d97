"""The cost of k nearest neighbors against a radius search, and of a falcon in a murmuration."""

from functools import partial
from statistics import median

from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio
from bench.workload import STATES

STEPS = 20
STARLINGS = """
world = { boundary = "open" }
time.step = 0.0166667

[[species]]
name = "starling"
count = 100000
spawn = { size = [140, 25, 70], speed = 10, direction = [0, 0, 1] }

[[behavior]]
type = "murmuration"
species = "starling"
roost_radius = 150
"""
FALCON = """
[[species]]
name = "falcon"
count = 1
max_speed = 20
spawn = { size = 1, center = [0, 0, 30] }

[[behavior]]
type = "seek"
species = "falcon"
target = "starling"
catch_radius = 0.3

[[behavior]]
type = "flee"
species = "starling"
target = "falcon"
radius = 10
speed = 14
"""


def report_animals(shoal: Shoal, rounds: int) -> None:
    print_header("k nearest neighbors, on one core", "With", "Against", "ns", "ns", "Ratio")
    timed = partial(shoal.seconds_per_agent_step, STEPS, "--threads", 1)

    def compare(names: tuple[str, str], starts: tuple[tuple[object, ...], ...]) -> None:
        contenders = {n: partial(timed, *start) for n, start in zip(names, starts, strict=True)}
        times = interleave(contenders, rounds)
        print_row(*names, *(f"{1e9 * median(times[n]):.0f}" for n in names), ratio(*times.values()))

    plain = shoal.saved("plain", "bench-flock-3d")
    for label, steps in STATES.items():
        table = shoal.folder / "flock.csv"
        shoal.run("bench-flock-3d", "--steps", steps, "--final", table)
        seven = ("bench-flock-3d", "--set=behavior.flock.neighbors=7", "--from", table)
        names = (f"`neighbors = 7`, {label}", "`flock` with 30 neighbors")
        compare(names, (shoal.saved("seven", *seven), plain))

    starts = []
    for name, text in (("hunted", STARLINGS + FALCON), ("calm", STARLINGS)):
        scene, table = shoal.folder / f"{name}.toml", shoal.folder / f"{name}.csv"
        scene.write_text(text)
        shoal.run(scene, "--steps", 180, "--final", table)
        starts.append(shoal.saved(name, scene, "--from", table))
    compare(("100,000 starlings and a falcon", "The starlings alone"), tuple(starts))
