"""What a game pays beyond the steps, through the C library."""

import subprocess
from pathlib import Path
from statistics import median

from bench.rounds import Times, one_core, print_header, print_row, ratio

AGENTS = 20_000
STEPS_PER_FRAME = 2


def measure(rounds: int) -> Times:
    scenes = [Path(f"scenes/{name}.toml").read_text() for name in ("birds", "bench-flock-3d")]
    command = ["build/core/bin/shoal_bench_c_api", *scenes, str(AGENTS), str(rounds)]
    with one_core():
        lines = subprocess.check_output(command, text=True).splitlines()
    times: Times = {}
    for words in map(str.split, lines):
        for name, seconds in zip(words[::2], words[1::2], strict=True):
            times.setdefault(name, []).append(float(seconds))
    return times


def report_c_api(rounds: int) -> None:
    times = measure(rounds)
    times["step"] = [seconds / STEPS_PER_FRAME for seconds in times["steps"]]
    times["frame"] = [a + b for a, b in zip(times["steps"], times["transforms"], strict=True)]
    print_header(
        f"The C API, with {AGENTS:,} agents on one thread", "Call", "Time", "Over", "Ratio"
    )
    for call, name, over, base in (
        ("A frame of two steps, with transforms", "frame", "Its steps", "steps"),
        ("The same, interpolated between steps", "interpolated", "Its steps", "later_steps"),
        ("A snapshot", "snapshot", "One step", "step"),
        ("A restore", "restore", "One step", "step"),
        ("A restore across an edit", "restore_edited", "One step", "step"),
        ("The first query after a step", "first_few", "One step", "step_few"),
        ("A later ball query, among 50 times as many", "ball_many", "One among these", "ball_few"),
    ):
        print_row(
            call, f"{1e6 * median(times[name]):,.1f} µs", over, ratio(times[name], times[base])
        )
