"""Images and videos, read back by ffmpeg."""

import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import (
    PROGRAM,
    ROOT,
    files,
    only_full,
    report_of,
    run_with_validation,
    shoal,
    with_environment,
)

SMALL = ("--size", "160x90")
BUILT_IN = sorted(path.stem for path in (ROOT / "scenes").glob("*.toml"))
#: One large dot, which crosses a 2D world from left to right in a second.
CROSSING = """
[world]
dimensions = 2
size = [16, 9]
boundary = "wrap"
[time]
duration = 1
fps = 10
[[species]]
count = 1
radius = 2
color = "#e07020"
spawn = { center = [-4, 0], size = 0, speed = 8, direction = [1, 0] }
"""


@pytest.fixture(autouse=True)
def crossing(in_an_empty_folder):
    Path("s.toml").write_text(CROSSING)


def probe(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json"]
    (stream,) = json.loads(subprocess.check_output([*command, f"file:{path}"]))["streams"]
    return stream


def pixel(path, x, y, frame=0):
    command = ["ffmpeg", "-v", "error", "-i", f"file:{path}", "-f", "rawvideo", "-pix_fmt", "rgba"]
    start = 4 * ((frame * 90 + y) * 160 + x)
    return list(subprocess.check_output([*command, "-"])[start : start + 4])


@pytest.mark.parametrize("name", ["film.mp4", "film.GIF"])
def test_a_video_has_every_frame_in_its_own_colors(name):
    report = report_of("s.toml", "--out", name, *SMALL)
    stream = probe(name)
    assert (stream["width"], stream["height"], stream["nb_read_frames"]) == (160, 90, "11")
    assert stream["r_frame_rate"] == "10/1"
    assert report["pictures"] == 11
    assert pixel(name, 40, 45) == pytest.approx([0xE0, 0x70, 0x20, 255], abs=6)
    assert pixel(name, 120, 45, frame=10) == pytest.approx([0xE0, 0x70, 0x20, 255], abs=6)
    assert max(pixel(name, 150, 5)[:3]) < 50


def test_an_mp4_declares_its_color_space():
    shoal("run", "s.toml", "--steps", 0, "--out", "f.mp4", *SMALL)
    stream = probe("f.mp4")
    tags = [stream.get(f"color_{tag}") for tag in ("space", "primaries", "transfer", "range")]
    assert tags == ["bt709", "bt709", "iec61966-2-1", "tv"]


def test_a_gif_of_one_frame_at_a_high_rate_keeps_it():
    shoal("run", "s.toml", "--steps", 0, "--set", "time.fps=240", "--out", "f.gif", *SMALL)
    assert probe("f.gif")["nb_read_frames"] == "1"


def test_an_image_shows_the_last_frame_and_a_sequence_shows_each():
    shoal("run", "s.toml", "--out", "last.png", "--out", "f.##.png", "--out", "t.csv", *SMALL)
    assert sorted(files()) == [*(f"f.{k:02}.png" for k in range(11)), "last.png", "s.toml", "t.csv"]
    assert Path("last.png").read_bytes() == Path("f.10.png").read_bytes()
    assert pixel("f.05.png", 80, 45) == [0xE0, 0x70, 0x20, 255]
    assert report_of("s.toml", "--out", "last.png")["pictures"] == 1
    assert (probe("last.png")["width"], probe("last.png")["height"]) == (1280, 720)


def test_a_transparent_image_keeps_its_color_to_the_edge():
    clear = ("--set", "look.transparent=true", "--set", "look.glow=0", "--steps", 0)
    shoal("run", "s.toml", "--out", "p.png", "--out", "f.mp4", *clear, *SMALL)
    assert pixel("p.png", 150, 5)[3] == 0
    *color, alpha = pixel("p.png", 54, 58)  # 19.8 pixels from the center of a dot of 20
    assert 100 < alpha < 230
    assert color == pytest.approx([0xE0, 0x70, 0x20], abs=2)
    assert max(pixel("f.mp4", 150, 5)[:3]) < 4


def test_images_are_deterministic_and_do_not_change_the_run():
    arguments = ("course", "--seconds", 0.2)
    plain = report_of(*arguments)
    for threads in (1, 2):
        drawn = report_of(*arguments, "--threads", threads, "--out", f"{threads}.png", *SMALL)
        assert drawn["state_hash"] == plain["state_hash"]
    assert Path("1.png").read_bytes() == Path("2.png").read_bytes()


@pytest.mark.parametrize(
    "name", ["a b.mp4", 'it\'s "so".mp4', "-i.mp4", "$(touch x);%d.gif", "pipe:1.mp4", "рыба.mp4"]
)
def test_an_odd_name_reaches_ffmpeg_as_a_path(name):
    folder = Path(name[:-4])
    folder.mkdir()
    shoal("run", "s.toml", f"--out={name}", f"--out={folder / name}", *SMALL)
    assert sorted(files()) == sorted([name, str(folder / name), "s.toml"])
    assert probe(name)["nb_read_frames"] == probe(folder / name)["nb_read_frames"] == "11"


@pytest.mark.parametrize("scene", [s for s in BUILT_IN if not s.startswith("bench")])
@pytest.mark.parametrize("quality", ["fast", "best"])
def test_each_built_in_scene_makes_a_video_and_the_validation_layers_are_silent(scene, quality):
    short = ("--set=time.warmup=0", "--set=time.speed=1", "--set=time.step=0.025", "--seconds", 0.1)
    drawn = ("--out", "f.mp4", "--set", f"look.quality={quality}", *SMALL)
    # Each quality also covers one source of agents: device buffers or a host frame.
    run_with_validation(
        "run", scene, *short, *drawn, "--backend", "gpu" if quality == "fast" else "cpu"
    )
    assert probe("f.mp4")["nb_read_frames"] == "4"


@only_full
@pytest.mark.parametrize("scene", [s for s in BUILT_IN if s.startswith("bench")])
def test_each_benchmark_scene_makes_a_video(scene):
    shoal("run", scene, "--seconds", 0.1, "--out", "f.mp4")
    assert probe("f.mp4")["nb_read_frames"] == "4"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--size", "0x90"], "1 to 16384 pixels"),
        (["--size", "99999999999x99999999999"], "1 to 16384 pixels"),
        (["--size", "720p"], "such as 1280x720"),
        (["--size", "161x90"], "use --size 162x90"),
        (["--out", "f.##.gif"], "leave # out"),
        (["--out", "f.avi"], '".mp4"'),
        (["--final", "f.png"], "give the picture to --out"),
        (["--out", "f.gif", "--seconds", 1e6], "a GIF of"),
        (["--set", "species.agent.model=fsh"], '"fish"?'),
        (["--set", "species.agent.model=none.glb"], "none.glb"),
        (["--set", "species.agent.model=broken.glb"], "broken.glb"),
        (["--set", "look.sky=broken.hdr"], "broken.hdr"),
        (["--set", 'look.sky=["a.png", "b.png"]'], "lists 2 files"),
        (["--set", "look.sky=old.mp4"], "would overwrite the input"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(arguments, message):
    for name in ("old.mp4", "broken.glb", "broken.hdr"):
        Path(name).write_text("not what its name says")
    before = files()
    assert message in shoal("run", "s.toml", "--out", "old.mp4", *arguments, status=2).stderr
    assert files() == before


def test_with_no_driver_only_images_are_refused():
    no_driver = with_environment(VK_ICD_FILENAMES="none.json", VK_DRIVER_FILES="none.json")
    result = shoal("run", "s.toml", "--out", "p.png", status=2, **no_driver)
    assert "mesa-vulkan-drivers" in result.stderr
    shoal("check", "birds", **no_driver)
    shoal("run", "s.toml", "--out", "t.csv", **no_driver)
    assert "vulkan" not in subprocess.check_output(["ldd", PROGRAM], text=True)


def test_with_no_ffmpeg_only_videos_are_refused():
    no_ffmpeg = with_environment(PATH=str(Path.cwd()))
    assert "install ffmpeg" in shoal("run", "s.toml", "--out=f.mp4", status=2, **no_ffmpeg).stderr
    shoal("run", "s.toml", "--out", "p.png", *SMALL, **no_ffmpeg)
    assert sorted(files()) == ["p.png", "s.toml"]


@pytest.mark.parametrize(("fails_on", "status"), [("*", 2), ("*file:*", 1)])
def test_a_failure_of_ffmpeg_is_reported_and_keeps_the_old_video(fails_on, status):
    fake = Path("ffmpeg")
    fake.write_text(
        f'#!/bin/sh\ncase "$*" in {fails_on}) echo "No space left" >&2; exit 1;; esac\n'
        f'exec {shutil.which("ffmpeg")} "$@"\n'
    )
    fake.chmod(0o755)
    Path("f.mp4").write_text("old")
    before = files()
    path = with_environment(PATH=str(Path.cwd()))
    assert "No space left" in shoal("run", "s.toml", "--out=f.mp4", status=status, **path).stderr
    assert files() == before


def test_ctrl_c_leaves_a_video_that_plays():
    args = ["run", "s.toml", "--out=f.mp4", "--out=f.###.png", "--checkpoint=c.shoal", *SMALL]
    process = subprocess.Popen([PROGRAM, *args, "--seconds=1000"], start_new_session=True)
    while not Path("f.003.png").exists() and process.poll() is None:
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    assert process.wait(60) == 130
    assert int(probe("f.mp4")["nb_read_frames"]) == len(list(Path().glob("f.*.png")))
