"""Bad input, interruptions and full disks never cost the user an existing file."""

import json
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import PROGRAM, files, report_of, shoal, unsanitized

LIFE = '[[species]]\nkinds = 2\ndrag = 1\n[[behavior]]\ntype = "life"\n'
OUTPUTS = ["--out", "run.csv", "--out", "f#.ply", "--final", "end.csv", "--measure", "m.csv"]
OUTPUTS += ["--report", "r.json", "--checkpoint", "c.shoal"]


def refused(*arguments, **options):
    """The message of a run that must fail as bad input, with every file left as it was."""
    for name in ("run.csv", "f0.ply", "end.csv", "m.csv", "r.json", "c.shoal"):
        Path(name).write_text("precious")
    before = files()
    result = shoal("run", *arguments, *OUTPUTS, status=2, **options)
    assert files() == before
    assert result.stdout == ""
    return result.stderr


@pytest.mark.parametrize(
    ("toml", "line", "remedy"),
    [
        (LIFE + "radius = [1,", 6, "fix it near column"),
        (LIFE + "strenght = 1", 6, 'did you mean "strength"?'),
        (LIFE + 'strength = "high"', 6, "use a number"),
        (LIFE + "strength = nan", 6, "use a number from"),
        (LIFE + "radius = -1", 6, "use a number from 0"),
        (LIFE + "matrix = [[1, 2, 3]]", 6, "give it 2"),
        ('[world]\nagents = "gone.csv"\n[[species]]', 2, "gone.csv, which does not exist"),
        ("[[species]]\n[species.spawn]\n[species.spwan]", 3, 'unknown key "spwan"'),
        ("[[species]]\ncount = 100_000_000_000", 2, "use a number from 0 to 2000000000"),
    ],
)
def test_a_bad_scene_names_its_file_line_and_remedy(toml, line, remedy):
    Path("bad.toml").write_text(toml)
    for message in (refused("bad.toml"), shoal("check", "bad.toml", status=2).stderr):
        assert message.startswith(f"bad.toml:{line}: ")
        assert remedy in message


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("gone.toml", "gone.toml: cannot be read"),
        ("boids3d", 'did you mean "boids-3d"?'),
        ("c.shoal", "use --resume"),
        ("", "name a scene"),
        ("boids-3d --from gone.csv", "gone.csv, which does not exist"),
        ("boids-3d --resume c.shoal", "not a checkpoint"),
        ("boids-3d --out gone/run.csv", "create its folder"),
        ("boids-3d --out gone/f#.ply", "create its folder"),
        ("boids-3d --out run.csv/x.csv", "cannot be written"),
        ("boids-3d --out run.xyz", "use one of .csv, .ply"),
        ("boids-3d --out run.ply", "put #### in the name"),
        ("boids-3d --from end.csv", "would overwrite the input"),
        ("boids-3d --steps -1", "--steps: use 0"),
        ("boids-3d --steps 1.5", "use a whole number"),
        ("boids-3d --steps 1 --seconds 1", "not both"),
        ("boids-3d --seconds nan", "--seconds: use a number"),
        ("boids-3d --agents 0", "--agents 0: use a number from 1"),
        ("boids-3d --seed x", '--seed x: "seed"'),
        ("boids-3d --threads 99999", "threads: 99999 is out of range"),
        ("boids-3d --simd sse2", '"scalar"'),
        ("boids-3d --backend abacus", 'use "cpu", "gpu" or "reference"'),
        ("boids-3d --thread 2", 'did you mean "--threads"?'),
        ("boids-3d boids-2d", "boids-2d: unexpected argument"),
    ],
)
def test_a_bad_command_line_is_refused(arguments, words):
    assert words in refused(*arguments.split())


@unsanitized
def test_more_agents_than_memory_holds_are_refused_before_they_are_made():
    Path("big.toml").write_text("[[species]]\n\ncount = 50_000_000")
    message = refused("big.toml", prefix=("prlimit", f"--as={2**30}"))
    assert message.startswith("big.toml:3: 50,000,000 agents would take")
    assert "lower the count" in message


def test_a_run_that_diverges_fails_and_names_the_key():
    Path("s.toml").write_text(
        'world.boundary = "open"\n[[species]]\n[[behavior]]\ntype = "spring"\nstiffness = 1e9'
    )
    assert 's.toml:5: "stiffness"' in shoal("run", "s.toml", status=1).stderr


RUN = ("boids-2d", "--agents", "300")


def stopped_by(signal_number):
    command = [PROGRAM, "run", *RUN, "--seconds", "1000", *OUTPUTS]
    with subprocess.Popen(
        ["env", "--default-signal", *command], stdout=subprocess.DEVNULL
    ) as process:
        while not Path("f3.ply").exists() and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(signal_number)
    return process.returncode


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_leaves_complete_files_and_resumes_bit_identically(signal_number):
    assert stopped_by(signal_number) == 130
    assert not [name for name in files() if name.endswith(".tmp")]
    report = json.loads(Path("r.json").read_text())
    assert report["interrupted"]
    assert Path("run.csv").read_text().count("\n") == 1 + 300 * report["frames"]

    length = ("--steps", report["steps"] + 50)
    resumed = report_of(*RUN, *length, "--resume", "c.shoal", "--out", "run.csv")
    assert resumed["steps_run"] == 50
    assert resumed["state_hash"] == report_of(*RUN, *length, "--out", "whole.csv")["state_hash"]
    assert Path("run.csv").read_bytes() == Path("whole.csv").read_bytes()


def test_a_second_interrupt_ends_a_step_that_would_take_too_long():
    command = [
        PROGRAM,
        "run",
        "bench-life-3d",
        "--backend=reference",
        "--threads=1",
        "--out=f#.ply",
    ]
    with subprocess.Popen(command) as process:
        while not Path("f0.ply").exists() and process.poll() is None:
            time.sleep(0.005)
        while process.poll() is None:
            time.sleep(0.2)
            process.send_signal(signal.SIGINT)
    assert process.returncode == 130


def test_an_empty_value_or_the_name_of_another_format_is_refused():
    assert "--resume: the value is empty" in refused("boids-2d", "--resume", "")
    Path("s.toml").write_text("precious")
    assert "in .shoal" in shoal("run", "boids-2d", "--checkpoint", "s.toml", status=2).stderr
    assert Path("s.toml").read_text() == "precious"


def test_a_kill_leaves_the_earlier_table_as_it_was():
    Path("run.csv").write_text("precious")
    assert stopped_by(signal.SIGKILL) == -signal.SIGKILL
    assert Path("run.csv").read_text() == "precious"


def test_a_full_disk_fails_the_run_and_keeps_the_earlier_file():
    Path("run.csv").write_text("precious")

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    result = shoal("run", *RUN, "--out", "run.csv", status=1, preexec_fn=small_disk)
    assert "run.csv: writing failed" in result.stderr
    assert files() == {"run.csv": b"precious"}


def test_a_closed_pipe_fails_the_run_with_a_message():
    command = [
        "env",
        "--default-signal",
        PROGRAM,
        "run",
        *RUN,
        "--seconds=1e4",
        "--measure=/dev/stdout",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert b"its reader has closed it" in process.stderr.read()
    assert process.returncode == 1


def test_a_name_may_hold_an_equals_sign():
    Path("s.toml").write_text('[[species]]\nname = "a=b"')
    assert report_of("s.toml", "--steps=0", "--set=species.a=b.count=7")["agents"] == 7
