"""A frame of a flock in Blender, against its steps alone and against Blender's own boids."""

import json
import subprocess
from statistics import median

from bench.rounds import print_header, print_row, ratio


def report_blender(rounds: int) -> None:
    archive = subprocess.check_output(["scripts/blender", "--install"], text=True).strip()
    command = ["build/blender/bin/python", "-m", "bench.peers.in_blender", archive, str(rounds)]
    lines = subprocess.check_output(command, text=True).splitlines()
    times = json.loads(next(line for line in lines if line.startswith("{")))
    print_header("A frame of 10,000 birds in Blender", "Case", "ms", "Against", "ms", "Ratio")
    for over, under in (
        ("Shoal, stepped and evaluated", "its five steps alone"),
        ("Blender's boids, with their default rules", "Shoal, at one step a frame"),
        ("Blender's boids, with like rules", "Shoal, at one step a frame"),
    ):
        first, second = (f"{1e3 * median(times[name]):.1f}" for name in (over, under))
        print_row(over, first, under, second, ratio(times[over], times[under]))
