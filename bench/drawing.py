"""How fast the built-in scenes are drawn, and how long the video of `scripts/demo` takes."""

import subprocess
import time
from functools import partial
from statistics import mean, median

from bench.against_release import build_release
from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio
from bench.workload import SCENES

FRAMES = 20
#: The first picture also compiles the shaders, so it is left out.
SKIPPED = 1


def frames_per_second(shoal: Shoal, scene: str, *assignments: str) -> float:
    program = shoal.program.with_name("shoal_bench_drawing")
    lines = subprocess.check_output([program, scene, str(FRAMES), *assignments], text=True)
    return 1 / mean(map(float, lines.splitlines()[SKIPPED:]))


def report_drawing(shoal: Shoal, rounds: int) -> None:
    device = shoal.run("room", "--steps", 0, "--out", shoal.folder / "p.png")["draw_device"]
    print_header(f"Drawing at 1280 x 720, by {device}", "Scene", "Frames a second")
    scenes = sorted(path.stem for path in SCENES.glob("*.toml"))
    rates = [[frames_per_second(shoal, scene) for scene in scenes] for _ in range(rounds)]
    for scene, fps in zip(scenes, zip(*rates, strict=True), strict=True):
        print_row(f"`{scene}`", f"{median(fps):.1f} ({min(fps):.1f} to {max(fps):.1f})")

    best = frames_per_second(shoal, "reef", "look.quality=best")
    print_row("`reef`, at the `best` quality", f"{best:.1f}")
    crowd = ("species.bird.count=1000000", "species.bird.spawn.radius=90", "time.warmup=0")
    wide = ("camera.position=[0, 0, 300]", "time.duration=0.2")
    print_row("A million birds", f"{frames_per_second(shoal, 'birds', *crowd, *wide):.1f}")


def report_film(shoal: Shoal, rounds: int) -> None:
    def seconds(program: Shoal) -> float:
        start = time.perf_counter()
        program.run("reef", "--out", shoal.folder / "reef.mp4")
        return time.perf_counter() - start

    timers = {"release": partial(seconds, build_release(shoal)), "now": partial(seconds, shoal)}
    times = interleave(timers, rounds)
    print_header("The video of scripts/demo", "Release", "Now", "Now / release")
    medians = (f"{median(each):.0f} s" for each in times.values())
    print_row(*medians, ratio(times["now"], times["release"]))
