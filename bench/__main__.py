"""Prints the tables of docs/reference/performance.md."""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

from bench import (
    acting,
    against_gromacs,
    against_peers,
    against_release,
    animals,
    blender,
    browser,
    chart,
    custom_code,
    drawing,
    exports,
    from_c,
    from_python,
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
    "gromacs",
    "release",
    "custom",
    "scaling",
    "extremes",
    "obstacles",
    "edits",
    "repel",
    "animals",
    "acting",
    "drawing",
    "film",
    "viewer",
    "exports",
    "python",
    "c",
    "browser",
    "blender",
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
    parser.add_argument("--gpu", action="store_true", help="run `shoal check-gpu` instead")
    parser.add_argument("--device", help="for --gpu; default: the best")
    parser.add_argument("--chart", type=Path, help="draw the comparison with the peers there")
    parser.add_argument("--simd", help="the instruction set; default: the best")
    parser.add_argument("--program", type=Path, default=Path("build/release/bin/shoal"))
    options = parser.parse_args()
    if options.gpu:
        device = ["--device", options.device] if options.device else []
        raise SystemExit(subprocess.call([options.program, "check-gpu", *device]))
    parts = options.only or PARTS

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
            if {"peers", "release", "custom", "scaling"} & set(parts)
        ]
        times = against_peers.report(shoal, starts, options.rounds) if "peers" in parts else {}
        if "gromacs" in parts:
            for name, seconds in against_gromacs.report(shoal, 2 * options.rounds).items():
                times.setdefault("bench-life-3d, uniform", {})[name] = seconds
        if options.chart:
            chart.draw(times, options.chart)
        if "release" in parts:
            against_release.report(shoal, starts, 2 * options.rounds)
        if "custom" in parts:
            custom_code.report(shoal, starts, 2 * options.rounds)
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
        if "acting" in parts:
            acting.report_acting(shoal, 2 * options.rounds)
        if "drawing" in parts:
            drawing.report_drawing(shoal, options.rounds)
        if "film" in parts:
            drawing.report_film(shoal, options.rounds)
        if "viewer" in parts:
            viewer.report_viewer(shoal, options.rounds)
        if "exports" in parts:
            exports.report_exports(shoal, options.rounds)
        if "python" in parts:
            from_python.report_python(shoal, options.rounds)
        if "c" in parts:
            from_c.report_c_api(options.rounds)
        if "browser" in parts:
            browser.report_browser(shoal, workloads, 2 * options.rounds)
        if "blender" in parts:
            blender.report_blender(options.rounds)
        if "growth" in parts:
            growth.report_growth(options.rounds)
            growth.report_calls(options.rounds)


if __name__ == "__main__":
    main()
