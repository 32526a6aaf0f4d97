"""A run that is stopped, killed or out of disk resumes to the files of an uninterrupted one."""

import json
import random
import resource
import shutil
import subprocess
import time
from pathlib import Path

import pytest
import trimesh
from conftest import FULL, PROGRAM, ROOT, files, shoal

SCENE = ROOT / "tests/fixtures/delivery.toml"
DATA = [f"--out=t.{end}" for end in ("csv", "####.ply", "####.prt", "pvd", "usda", "glb")]
DATA += ["--measure=m.csv", "--final=end.csv", "--checkpoint=c.shoal"]
IMAGES = ["--out=t.mp4", "--out=t.gif", "--out=t.###.png", "--size=96x54"]
#: A camera and trails that depend on all the frames before.
HISTORY_DEPENDENT = ["--set=camera.follow=bird", "--set=look.trails=0.5", "--set=look.style=dark"]


def uninterrupted(*arguments):
    result = shoal("run", *arguments)
    whole = files()
    for name in whole:
        Path(name).unlink()
    return result.stdout.split()[-1], whole


def assert_files_are(expected):
    found = files()
    assert sorted(found) == sorted(expected)
    assert [name for name in found if found[name] != expected[name]] == []


@pytest.mark.parametrize("steps", [48, 61], ids=["on-a-frame", "between-frames"])
def test_a_run_that_is_made_longer_has_the_files_of_an_uninterrupted_one(steps):
    args = (SCENE, *DATA, *IMAGES, *HISTORY_DEPENDENT)
    _, whole = uninterrupted(*args)
    shoal("run", *args, f"--steps={steps}")
    shoal("run", *args, "--resume=c.shoal")
    assert_files_are(whole)


@pytest.mark.parametrize("images", [[], IMAGES], ids=["data", "images"])
def test_a_run_that_is_killed_again_and_again_ends_on_the_same_files(images):
    kills = (10 if images else 50) if FULL else (2 if images else 8)
    frames = 6 * kills + 10
    args = (
        SCENE,
        f"--seconds={frames / 5}",
        "--checkpoint-every=0.002",
        *DATA,
        *images,
        *HISTORY_DEPENDENT,
    )
    state_hash, whole = uninterrupted(*args)

    def resume():
        return ["--resume=c.shoal"] if Path("c.shoal").exists() else []

    rng = random.Random(1)
    for kill in range(kills):
        marker = Path(f"t.{6 * kill + rng.randrange(6):04}.ply")
        with subprocess.Popen([PROGRAM, "run", *args, *resume()], stderr=subprocess.PIPE) as run:
            while not marker.exists() and run.poll() is None:
                time.sleep(0.0005)
            time.sleep(rng.uniform(0, 0.004))
            run.kill()
            assert run.wait() in (0, -9), run.stderr.read()
        for path in Path().glob("t.*.ply"):
            assert path.read_bytes() == whole[path.name]

    assert shoal("run", *args, *resume()).stdout.split()[-1] == state_hash
    for leftover in Path().glob(".shoal-*.tmp"):  # of an ffmpeg that outlived its run
        leftover.unlink()
    assert_files_are(whole)


def test_a_run_resumes_after_a_full_disk():
    args = (SCENE, "--seconds=6", "--checkpoint-every=0.001", *DATA)
    _, whole = uninterrupted(*args)

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    assert "writing failed" in shoal("run", *args, status=1, preexec_fn=small_disk).stderr
    shoal("run", *args, "--resume=c.shoal")
    assert_files_are(whole)


def test_an_earlier_checkpoint_rewinds_the_outputs():
    _, whole = uninterrupted(SCENE, *DATA)
    shoal("run", SCENE, *DATA, "--steps=100")
    shutil.copy("c.shoal", "early.shoal")
    shoal("run", SCENE, *DATA, "--resume=c.shoal", "--set=behavior.noise.strength=1")
    shoal("run", SCENE, *DATA, "--resume=early.shoal")
    Path("early.shoal").unlink()
    assert_files_are(whole)


def test_an_output_that_cannot_be_appended_to_is_refused_and_kept():
    shoal("run", SCENE, *DATA, "--steps=100")

    def refused(*more):
        before = files()
        message = shoal("run", SCENE, *DATA, "--resume=c.shoal", *more, status=2).stderr
        assert files() == before
        return message

    assert "other --units" in refused("--units=cm")
    Path("t.usda.part").write_bytes(Path("t.usda.part").read_bytes()[:-1])
    assert "t.usda.part is of another run" in refused()
    Path("t.usda.part").unlink()
    assert "t.usda.part, which is not there" in refused()


def test_a_tables_part_file_with_other_columns_is_refused_and_kept():
    args = (SCENE, "--out=t.csv", "--checkpoint=c.shoal")
    shoal("run", *args, "--steps=100")
    Path("t.csv").rename("t.csv.part")  # as a killed run leaves it
    before = files()
    result = shoal("run", *args, "--resume=c.shoal", "--set=species.mote.shrink=false", status=2)
    assert "t.csv.part is of another run, or of other columns" in result.stderr
    assert files() == before


def test_frames_that_were_left_out_before_the_checkpoint_are_named():
    args = (SCENE, "--out=t.usda", "--checkpoint=c.shoal")
    shoal("run", *args, "--frames=0-3")
    assert "lacks" not in shoal("run", *args, "--resume=c.shoal", "--frames=0-3").stderr
    longer = shoal("run", *args, "--resume=c.shoal", "--seconds=3")
    assert "t.usda lacks frames 4 to 9" in longer.stderr


def test_an_output_that_joins_later_does_not_hinder_the_first():
    args = (SCENE, "--out=a.usda", "--checkpoint=c.shoal")
    _, whole = uninterrupted(*args)
    shoal("run", *args, "--seconds=0.5")
    shoal("run", *args, "--resume=c.shoal", "--out=b.usda", "--seconds=1")
    shoal("run", *args, "--resume=c.shoal", "--out=b.usda")
    assert Path("a.usda").read_bytes() == whole["a.usda"]


def test_an_obstacle_that_grows_is_exported_as_in_an_uninterrupted_run():
    args = (SCENE, *DATA, "--set=obstacle.crate.size={ keys = [[0, 0.2], [2, 1]] }")
    _, whole = uninterrupted(*args)
    shoal("run", *args, "--steps=48")
    shoal("run", *args, "--resume=c.shoal")
    assert_files_are(whole)


def test_images_match_when_resuming_with_the_checkpoints_scene():
    # Trails are bolder for up to 100 agents. The scene's duration emits 60, and the run 120.
    scene = "[time]\nduration = 1\n[[species]]\ncount = 0\n[[emitter]]\nrate = 60\nspeed = 3\n"
    Path("s.toml").write_text(f"version = 1\n{scene}[look]\ntrails = 1\n")
    outputs = ("--out=t.png", "--size=640x360", "--checkpoint=c.shoal")
    shoal("run", "s.toml", *outputs, "--seconds=2")
    whole = Path("t.png").read_bytes()
    shoal("run", "s.toml", *outputs, "--seconds=1.9")
    shoal("run", "--resume=c.shoal", *outputs, "--seconds=2")
    assert Path("t.png").read_bytes() == whole


def test_an_output_that_cannot_be_finished_does_not_cost_the_others():
    def small_disk():  # room for the part file, and not for the posed birds
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    shoal("run", SCENE, "--out=t.usda", "--measure=m.csv", status=1, preexec_fn=small_disk)
    assert sorted(files()) == ["m.csv"]


def test_without_a_checkpoint_no_part_file_is_left():
    shoal("run", SCENE, "--out=t.usda", "--out=t.glb", "--out=t.csv")
    assert sorted(files()) == ["t.csv", "t.glb", "t.usda"]


def test_a_changed_mesh_model_or_key_is_reported():
    for name in ("rock.obj", "animal.obj"):
        trimesh.creation.box().export(name)
    Path("s.toml").write_text(
        '[[species]]\nmodel = "animal.obj"\n[[obstacle]]\nname = "rock"\nfile = "rock.obj"'
    )
    shoal("run", "s.toml", "--steps=2", "--checkpoint=c.shoal")
    resume = ("run", "s.toml", "--steps=4", "--resume=c.shoal")
    assert shoal(*resume).stderr == ""

    for name in ("rock.obj", "animal.obj"):
        trimesh.creation.box([1, 1, 0.9]).export(name)
    assert shoal(*resume, "--seed=2").stderr.replace(
        "changed since the checkpoint: ", ""
    ).splitlines() == [
        "world.seed: 1 -> 2",
        f"the file {Path('animal.obj').resolve()}",
        'the mesh of obstacle "rock"',
    ]


def test_a_checkpoint_is_smaller_than_its_columns():
    shoal(
        "run",
        "bench-life-2d",
        "--agents=20000",
        "--steps=1",
        "--checkpoint=c.shoal",
        "--report=r.json",
    )
    columns = json.loads(Path("r.json").read_text())["agents"] * (4 + 2 + 4 * 4)
    assert Path("c.shoal").stat().st_size < 0.7 * columns
