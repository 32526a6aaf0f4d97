"""Prints the tables of docs/reference/performance.md."""

import argparse
import re
import tempfile
from pathlib import Path

from bench import (
    against_peers,
    against_release,
    animals,
    drawing,
    exports,
    from_python,
    gpu,
    growth,
    obstacles,
    repulsion,
    scaling,
    viewer,
)
from bench.program import Shoal
from bench.workload import STATES, Workload

WORKLOADS = ("bench-life-2d", "bench-life-3d", "bench-flock-3d")
PARTS = (
    "peers",
    "release",
    "scaling",
    "extremes",
    "obstacles",
    "edits",
    "repel",
    "animals",
    "drawing",
    "viewer",
    "exports",
    "python",
    "growth",
)


def processor() -> str:
    found = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return found[1] if found else "an unknown processor"


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument("--workload", choices=WORKLOADS, action="append", help="just this one")
    parser.add_argument(
        "--rounds",
        type=int,
        default=5,
        help="how often each peer is timed; the rest get twice as many",
    )
    parser.add_argument("--gpu", action="store_true", help="time the gpu back end instead")
    parser.add_argument("--device", help="for --gpu; default: the best")
    parser.add_argument("--simd", help="the instruction set; default: the best")
    parser.add_argument("--program", type=Path, default=Path("build/release/bin/shoal"))
    options = parser.parse_args()
    parts = options.only or (() if options.gpu else PARTS)

    with tempfile.TemporaryDirectory() as folder:
        shoal = Shoal(options.program.resolve(), Path(folder), options.simd)
        machine = shoal.run(WORKLOADS[0], "--steps", 0)
        print(f"{processor()}, {machine['threads']} cores, {machine['simd']}.", end=" ")
        print("Medians over the rounds; ratios with their least and greatest.")

        workloads = [Workload.load(name) for name in options.workload or WORKLOADS]
        starts = [
            (workload, label, shoal.state(workload, label, "--steps", steps))
            for workload in workloads
            for label, steps in STATES.items()
            if {"peers", "release", "scaling"} & set(parts)
        ]
        if "peers" in parts:
            against_peers.report(shoal, starts, options.rounds)
        if "release" in parts:
            against_release.report(shoal, starts, 2 * options.rounds)
        if "scaling" in parts:
            scaling.report_ratios(shoal, starts, 2 * options.rounds)
        if "extremes" in parts:
            scaling.report_extremes(shoal, workloads, 2 * options.rounds)
        if "obstacles" in parts:
            obstacles.report_obstacles(shoal, options.rounds)
        if "edits" in parts:
            obstacles.report_edits(shoal, 2 * options.rounds)
        if "repel" in parts:
            repulsion.report_repulsion(shoal, options.rounds)
        if "animals" in parts:
            animals.report_animals(shoal, 2 * options.rounds)
        if "drawing" in parts:
            drawing.report_drawing(shoal, options.rounds)
        if "viewer" in parts:
            viewer.report_viewer(shoal, options.rounds)
        if "exports" in parts:
            exports.report_exports(shoal, options.rounds)
        if "python" in parts:
            from_python.report_python(shoal, options.rounds)
        if "growth" in parts:
            growth.report_growth(options.rounds)
            growth.report_calls(options.rounds)
        if options.gpu:
            gpu.report_gpu(shoal, options.device, options.rounds)


if __name__ == "__main__":
    main()
