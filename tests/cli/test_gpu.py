"""The gpu back end from the command line: devices, checkpoints, and what goes wrong."""

import csv
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import (
    BUILD,
    files,
    only_full,
    report_of,
    run_with_validation,
    shoal,
    unsanitized,
    with_environment,
)
from matplotlib.image import imread

GPU = ("--backend", "gpu")
FLOCK = ("bench-flock-3d", "--agents", 3000)
FOUNTAIN = """
world.boundary = "open"
time = { step = 0.1, fps = 4, duration = 30 }
species = [{ count = 100, lifespan = 20 }]
emitter = [{ rate = 500 }]
behavior = [{ type = "force" }]
"""


def with_faults(**variables):
    faults = {name: str(value) for name, value in variables.items()}
    return with_environment(LD_LIBRARY_PATH=str(BUILD / "faulty_vulkan"), **faults)


def rows_of(path):
    with Path(path).open() as file:
        return list(csv.DictReader(file))


def positions(path):
    return np.array([[float(row[axis]) for axis in "xyz"] for row in rows_of(path)])


@pytest.fixture
def software_and_a_gpu():
    """Two copies of Mesa's software driver, the last posing as a discrete GPU with 1 GB."""
    (driver,) = Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")
    drivers = ":".join(shutil.copy(driver, Path.cwd() / f"{n}.json").as_posix() for n in "ab")
    return with_faults(VK_ICD_FILENAMES=drivers, FAULT_CARD_BYTES=10**9)


def test_a_gpu_comes_first_and_software_is_used_with_a_warning(software_and_a_gpu):
    gpu, software = shoal("devices", **software_and_a_gpu).stdout.splitlines()
    assert gpu.startswith("0  Pretend Card: discrete, 1 GB, Mesa")
    assert software.startswith("1  llvmpipe") and ": software" in software

    def run(*choice, status=0):
        command = ("run", *FLOCK, *GPU, "--steps", 1, *choice)
        return shoal(*command, status=status, **software_and_a_gpu)

    for result in (run(), run("--device", "0"), run("--device", "CARD")):
        assert "Pretend Card" in result.stdout and "warning" not in result.stderr
    for result in (run("--device", "1"), run("--device", "256")):
        assert "llvmpipe" in result.stdout and "--backend cpu is faster" in result.stderr
    for wrong in ("2", "radeon"):
        assert "Pretend Card" in run("--device", wrong, status=2).stderr


def test_a_gpu_with_no_graphics_simulates_and_another_device_draws(software_and_a_gpu):
    machine = {"env": software_and_a_gpu["env"] | {"FAULT_NO_GRAPHICS": "1"}}
    assert "cannot draw without a queue for graphics" in shoal("devices", **machine).stdout
    command = ("run", *FLOCK, *GPU, "--steps", 2, "--size", "64x64", "--out")
    printed = shoal(*command, "two.png", **machine).stdout
    assert "(gpu, Pretend Card" in printed and "by llvmpipe" in printed
    shoal(*command, "one.png")
    assert np.abs(imread("two.png") - imread("one.png")).mean() < 0.1 * imread("one.png").std()
    refusal = shoal(*command, "none.png", "--device", "card", status=2, **machine).stderr
    assert "Pretend Card cannot draw without a queue for graphics" in refusal


def test_a_device_with_no_float_depth_draws_the_same_picture():
    command = ("run", "course", "--set=time.warmup=0", "--steps", 0, "--size", "160x90", "--out")
    shoal(*command, "float.png")
    shoal(*command, "fixed.png", **with_faults(FAULT_NO_DEPTH32=1))
    assert np.abs(imread("fixed.png") - imread("float.png")).mean() < 0.005


@unsanitized
def test_check_gpu_compares_with_the_cpu_and_times_each_pass():
    printed = shoal("check-gpu").stdout
    assert printed.count(": passed.") == 8 and printed.endswith("all checks passed\n")
    assert re.search(r"behavior flock +\d+\.\d+ ms", printed)
    assert ("say nothing of a GPU's" in printed) == (": software" in printed)


def test_too_many_agents_for_a_gpu_are_refused_at_once(software_and_a_gpu):
    many = ("run", "bench-flock-3d", "--agents", 20_000_000, *GPU)
    message = shoal(*many, status=2, **software_and_a_gpu).stderr
    assert "Pretend Card has 1 GB" in message and "--backend cpu" in message


def test_with_no_driver_or_no_loader_the_cpu_still_runs():
    for name in ("libvulkan.so", "libvulkan.so.1"):
        Path(name).write_text("not a library")
    no_loader = with_environment(LD_LIBRARY_PATH=str(Path.cwd()))
    no_driver = with_environment(VK_ICD_FILENAMES="none.json", VK_DRIVER_FILES="none.json")
    for machine in (no_loader, no_driver):
        for command in (("devices",), ("run", *FLOCK, *GPU)):
            message = shoal(*command, status=2, **machine).stderr
            assert "no driver" in message and "--backend cpu" in message
            assert "graphics in NVIDIA_DRIVER_CAPABILITIES" in message
        shoal("run", *FLOCK, "--steps", 2, "--out", "t.csv", **machine)


@pytest.mark.parametrize(
    ("fault", "with_a_table", "with_a_video_too", "cause"),
    [
        ("FAULT_SUBMISSIONS", (61, 63, 65), (120, 122, 124), "was lost"),
        ("FAULT_ALLOCATIONS", (2,), (4,), "memory"),
    ],
)
def test_a_device_that_fails_leaves_complete_files(fault, with_a_table, with_a_video_too, cause):
    Path("s.toml").write_text(FOUNTAIN)
    shoal("run", "s.toml", *GPU, "--out", "whole.csv", "--seconds", 24)
    whole = Path("whole.csv").read_text()
    for limit in (*with_a_table, *with_a_video_too):
        outputs = ("--out", "t.csv", "--out", "t.gif", "--size", "32x32")
        outputs = outputs[:2] if limit in with_a_table else outputs
        for name in ("t.csv", "t.gif"):
            Path(name).unlink(missing_ok=True)
        result = shoal("run", "s.toml", *GPU, *outputs, status=1, **with_faults(**{fault: limit}))
        assert cause in result.stderr and "--backend cpu" in result.stderr
        assert set(files()) == {"s.toml", "whole.csv", *outputs[1:4:2]}

        written = Path("t.csv").read_text()
        last_frame = written.splitlines()[-1].split(",")[0]
        assert whole.startswith(written)
        assert whole[len(written) :].startswith(f"{int(last_frame) + 1},")


def test_two_runs_give_the_same_hash_at_any_frame_rate():
    args = (*FLOCK, *GPU, "--steps", 40)
    plain = report_of(*args)
    run_with_validation(
        "run", *args, "--set", "time.fps=144", "--out", "t.csv", "--report", "frames.json"
    )
    with_frames = json.loads(Path("frames.json").read_text())
    assert plain["state_hash"] == with_frames["state_hash"]
    assert plain["agent_steps"] == 120_000
    assert {"sort keys", "sort", "gather", "behavior flock", "move"} <= set(plain["pass_seconds"])


@pytest.mark.parametrize(("first", "second"), [("cpu", "gpu"), ("gpu", "cpu")])
def test_a_checkpoint_of_one_back_end_resumes_on_the_other(first, second):
    args = ("birds", "--agents", 400, "--set", "time.warmup=0")
    shoal("run", *args, "--backend", first, "--steps", 10, "--checkpoint", "c.shoal")
    for backend in (first, second):
        ending = ("--steps", 12, "--final", f"{backend}.csv")
        shoal("run", "--resume", "c.shoal", "--backend", backend, *ending)
    assert positions("cpu.csv") == pytest.approx(positions("gpu.csv"), abs=1e-4)

    shoal("run", *args, "--backend", first, "--steps", 12, "--final", "uninterrupted.csv")
    assert Path("uninterrupted.csv").read_bytes() == Path(f"{first}.csv").read_bytes()


def test_the_length_of_a_run_does_not_change_it():
    Path("s.toml").write_text("""
        world.size = 8
        species = [{ name = "a", count = 300, drag = 5 }, { name = "b", count = 3, drag = 5 }]
        behavior = [{ type = "life", radius = [[1, 3], [3, 3]] }]
        emitter = [{ species = "b", rate = 30, radius = 2 }]""")
    shoal("run", "s.toml", *GPU, "--steps", 20, "--checkpoint", "c.shoal")
    resumed = report_of("--resume", "c.shoal", *GPU, "--steps", 40)
    assert resumed["state_hash"] == report_of("s.toml", *GPU, "--steps", 40)["state_hash"]


@only_full
@unsanitized
def test_a_million_agents_step_and_draw():
    args = ("run", "bench-flock-3d", "--agents", 1_100_000, "--steps", 2)
    shoal(*args, "--final", "cpu.csv")
    shoal(*args, *GPU, "--final", "gpu.csv", "--out", "p.png", "--report", "r.json")
    assert json.loads(Path("r.json").read_text())["pictures"] == 1
    errors = np.abs(positions("cpu.csv") - positions("gpu.csv")).max(axis=1)
    assert np.mean(errors < 1e-4) > 0.999


def test_no_buffer_is_freed_while_a_frame_is_copied():
    # The start of `form` reloads the state, right after the frame before it was taken.
    Path("late.toml").write_text(
        "species = [{ count = 40, max_speed = 5 }]\ntime = { fps = 144, duration = 0.1 }\n"
        'behavior = [{ type = "form", text = "A", start = 0.05 }]'
    )
    run_with_validation("run", "late.toml", "--backend", "gpu", "--out", "t.csv")
