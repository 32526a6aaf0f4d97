"""What writing every frame adds to a run, and whether memory grows with its length."""

import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio

FRAMES = 60
SCENES = ("bench-flock-3d", "bench-life-3d")
NAMES = ("run.####.ply", "run.####.prt", "run.csv", "run.usda")


def length(frames: int) -> tuple[str, ...]:
    return ("--set=time.fps=30", "--set=time.speed=1", f"--seconds={(frames - 1) / 30}")


def report_speed(shoal: Shoal, scene: str, rounds: int) -> None:
    sizes: dict[str, int] = {}

    def timed(name: str) -> float:
        with tempfile.TemporaryDirectory(dir=shoal.folder) as folder:
            start = time.perf_counter()
            shoal.run(scene, *length(FRAMES), *(("--out", Path(folder, name)) if name else ()))
            seconds = time.perf_counter() - start
            sizes[name] = sum(path.stat().st_size for path in Path(folder).iterdir())
        return seconds

    times = interleave({name: partial(timed, name) for name in ("", *NAMES)}, rounds)
    for name in NAMES:
        megabytes, seconds = sizes[name] / 1e6, median(times[name])
        print_row(
            f"`{scene}`",
            f"`{Path(name).suffix}`",
            f"{seconds:.2f}",
            ratio(times[name], times[""]),
            f"{megabytes:.0f}",
            f"{megabytes / seconds:.0f}",
        )


def peak_megabytes(shoal: Shoal, name: str, frames: int) -> str:
    with tempfile.TemporaryDirectory(dir=shoal.folder) as folder:
        report = shoal.run("birds", "--agents=2000", *length(frames), "--out", Path(folder, name))
    return f"{report['peak_bytes'] / 1e6:.1f}"


def report_exports(shoal: Shoal, rounds: int) -> None:
    title = f"Exports of 100,000 agents over {FRAMES} frames, with the steps"
    print_header(title, "Scene", "Format", "Seconds", "Over the run alone", "MB", "MB/s")
    for scene in SCENES:
        report_speed(shoal, scene, rounds)

    print_header("Peak memory of 2,000 birds, in MB", "Format", "100 frames", "1,000 frames")
    for name in (*NAMES, "run.pvd", "run.glb"):
        peaks = (peak_megabytes(shoal, name, frames) for frames in (100, 1000))
        print_row(f"`{Path(name).suffix}`", *peaks)
