"""The present code beside the last release, on the same states."""

import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from bench.program import Shoal
from bench.rounds import interleave, one_core, print_header, print_row, ratio
from bench.workload import State, Workload

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "7c11843"
STEPS = 40
UNITS = {"ns": 1e9, "ms": 1e3}
#: The steps to time, after the warm-up.
SCENES = {"reef": 600, "course": 3000, "murmuration": 60}
SURFACE_SCENE = "blobs"


def seconds_per_surface(shoal: Shoal) -> float:
    """To mesh and draw a frame."""
    report = shoal.run(SURFACE_SCENE, "--seconds", 1, "--out", shoal.folder / "surface.####.png")
    return float(report["mesh_seconds"] + report["draw_seconds"]) / int(report["pictures"])


def scene_timer(shoal: Shoal, scene: str, steps: int) -> Callable[[], float]:
    """Each program runs its own version of a scene, from the end of its warm-up."""
    checkpoint = shoal.folder / f"{scene}-{id(shoal)}.shoal"
    shoal.run(scene, "--steps", 0, "--checkpoint", checkpoint)
    return partial(shoal.seconds_per_agent_step, steps, "--resume", checkpoint, "--threads", 1)


def build_release(shoal: Shoal) -> Shoal:
    program = subprocess.check_output([ROOT / "scripts/build_release", RELEASE], text=True)
    return Shoal(Path(program.strip()), shoal.folder, shoal.simd)


def report(shoal: Shoal, starts: list[tuple[Workload, str, State]], rounds: int) -> None:
    release = build_release(shoal)
    title = f"Beside the release, {RELEASE}, on one core"
    print_header(title, "Workload", "Release", "Now", "Release / now")
    both = (release, shoal)

    def compare(name: str, unit: str, timers: list[Callable[[], float]]) -> None:
        times = interleave(dict(zip(("release", "now"), timers, strict=True)), rounds)
        medians = (f"{UNITS[unit] * median(seconds):,.0f} {unit}" for seconds in times.values())
        print_row(name, *medians, ratio(times["release"], times["now"]))

    with one_core():
        for workload, label, start in starts:
            saved = release.saved("start", workload.name, "--from", start.table)
            timers = [
                partial(s.seconds_per_agent_step, STEPS, *saved, "--threads", 1) for s in both
            ]
            compare(f"`{workload.name}`, {label}", "ns", [*timers])
        for scene, steps in SCENES.items():
            compare(f"`{scene}`", "ns", [scene_timer(side, scene, steps) for side in both])
        surfaces = [partial(seconds_per_surface, side) for side in both]
        compare(f"A frame of `{SURFACE_SCENE}`, meshed and drawn", "ms", [*surfaces])
