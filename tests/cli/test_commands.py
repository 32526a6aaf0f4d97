"""Each command, as a user would run it."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT, only_full, report_of, shoal

SCENES = sorted(path.stem for path in (ROOT / "scenes").glob("*.toml"))


def test_version_and_help():
    assert re.fullmatch(r"shoal \d+\.\d+\.\d+\n", shoal("--version").stdout)
    assert "Examples:" in shoal("--help").stdout
    assert "--checkpoint FILE" in shoal("run", "--help").stdout
    assert 'did you mean "run"?' in shoal("rnu", "boids-2d", status=2).stderr
    assert "Usage" in shoal(status=2).stderr


def test_scenes_lists_each_with_a_summary():
    rows = [line.split(maxsplit=1) for line in shoal("scenes").stdout.splitlines()]
    assert sorted(name for name, _ in rows) == SCENES
    assert (rows[0][0], rows[-1][0][:5]) == ("reef", "bench")


@pytest.mark.parametrize("name", SCENES)
def test_a_new_scene_is_valid_and_is_the_built_in_one(name):
    Path("mine.toml").write_text(shoal("new", name).stdout)
    checked = shoal("check", "mine.toml")
    assert "is valid" in checked.stdout
    assert checked.stderr == ""
    short = ("--agents", 500, "--steps", 5)
    assert report_of("mine.toml", *short)["state_hash"] == report_of(name, *short)["state_hash"]


def test_check_warns_of_life_with_no_drag():
    assert 'no "drag"' in shoal("check", "particle-life", "--set", "species.*.drag=0").stderr


def test_the_report_describes_the_run():
    report = report_of("bench-life-2d", "--agents", 777, "--seconds", 0.09, "--threads", 3)
    assert (report["agents"], report["steps"], report["threads"]) == (777, 5, 3)
    assert report["backend"] == "cpu"
    assert report["step_seconds"] > 0
    assert re.fullmatch("[0-9a-f]{16}", report["state_hash"])


def test_the_default_is_the_best_instruction_set_on_all_cores():
    report = report_of("boids-2d", "--steps", 0)
    flags = Path("/proc/cpuinfo").read_text().split()
    best = {"avx512vl": "avx512", "avx2": "avx2", "asimd": "neon"}
    assert report["simd"] == next((best[flag] for flag in best if flag in flags), "scalar")
    assert report["threads"] == len(os.sched_getaffinity(0))


def test_counts_are_decimal():
    report = report_of("boids-2d", "--agents", "1e2", "--steps", "010")
    assert (report["agents"], report["steps"]) == (100, 10)


def test_the_seed_determines_the_run():
    def state_hash(*arguments):
        return report_of("boids-3d", "--steps", 1, *arguments)["state_hash"]

    assert state_hash("--seed", 5) == state_hash("--set", "world.seed=5") != state_hash("--seed", 6)


def test_a_scene_finds_its_agent_table_by_a_relative_path():
    Path("shot").mkdir()
    Path("shot/start.csv").write_text("x,y,z\n0,0,0\n1,1,1\n")
    Path("shot/scene.toml").write_text('world.agents = "start.csv"\n[[species]]\n')
    assert report_of("shot/scene.toml", "--steps", 1)["agents"] == 2


def test_a_terminal_gets_a_progress_bar_and_a_pipe_does_not():
    assert shoal("run", "boids-2d", "--steps", 50).stderr == ""
    ours, theirs = pty.openpty()
    command = [PROGRAM, "run", "boids-2d", "--seconds", "1e6"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"left" not in shown:
            shown += os.read(ours, 1000)
        process.terminate()
    os.close(ours)
    assert re.search(rb"\d%  step [\d,]+ of [\d,]+  \d+:\d\d:\d\d left", shown)


@only_full
def test_a_million_agents_run_to_a_file():
    shoal("run", "bench-life-3d", "--agents", 1_000_000, "--steps", 10, "--final", "end.csv")
    with Path("end.csv").open() as table:
        assert sum(1 for _ in table) == 1_000_001
