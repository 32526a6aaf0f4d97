"""The present code beside the last release, on the same states."""

import subprocess
from functools import partial
from pathlib import Path
from statistics import median

from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio
from bench.workload import State, Workload

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "7c11843"
STEPS = 40
SURFACE_SCENE = "blobs"


def seconds_per_surface(shoal: Shoal) -> float:
    files = shoal.folder / "surface.####.ply"
    report = shoal.run(SURFACE_SCENE, "--seconds", 1, "--threads", 1, "--out", files)
    return float(report["mesh_seconds"]) / int(report["frames_meshed"])


def report(shoal: Shoal, starts: list[tuple[Workload, str, State]], rounds: int) -> None:
    program = subprocess.check_output([ROOT / "scripts/build_release", RELEASE], text=True)
    release = Shoal(Path(program.strip()), shoal.folder, shoal.simd)
    title = f"Beside the release, {RELEASE}, on one core"
    print_header(title, "Workload", "Release", "Now", "Now / release")
    both = {"release": release, "now": shoal}
    for workload, label, start in starts:
        arguments = (*release.saved("start", workload.name, "--from", start.table), "--threads", 1)
        times = interleave(
            {
                name: partial(side.seconds_per_agent_step, STEPS, *arguments)
                for name, side in both.items()
            },
            rounds,
        )
        print_row(
            f"`{workload.name}`, {label}",
            *(f"{1e9 * median(times[name]):,.1f} ns" for name in both),
            ratio(times["now"], times["release"]),
        )

    times = interleave({name: partial(seconds_per_surface, both[name]) for name in both}, rounds)
    print_row(
        f"The surfaces of `{SURFACE_SCENE}`",
        *(f"{1e3 * median(times[name]):,.1f} ms" for name in both),
        ratio(times["now"], times["release"]),
    )
