"""Obstacles, timed behaviors and orientation, from the command line."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
from conftest import BUILD, files, report_of, shoal
from plyfile import PlyData

POSE = ["qx", "qy", "qz", "qw", "phase"]
WALL = "v 0 -500 -500\nv 0 500 -500\nv 0 0 500\nf 1 2 3\n"


def write_wall_scene():
    Path("shot").mkdir()
    Path("shot/wall.obj").write_text(WALL)
    Path("shot/s.toml").write_text(
        '[[species]]\ncount = 50\nmax_speed = 8\n[[obstacle]]\nfile = "wall.obj"\nunits = "cm"\n'
    )


def test_check_prints_the_bounds_of_a_mesh_beside_the_scene():
    write_wall_scene()
    assert "x 0 to 0, y -5 to 5 and z -5 to 5 m" in shoal("check", "shot/s.toml").stdout


def test_a_bad_mesh_is_named_and_nothing_is_written():
    write_wall_scene()
    Path("shot/wall.obj").write_text(WALL.replace("500", "nan"))
    before = files()
    message = shoal("run", "shot/s.toml", "--out=run.csv", status=2).stderr
    assert "shot/wall.obj: " in message
    assert "shot/s.toml:5: " in message
    assert files() == before


def test_an_output_never_replaces_a_mesh():
    write_wall_scene()
    header = "ply\nformat ascii 1.0\nelement vertex 3\n" + "".join(
        f"property float {c}\n" for c in "xyz"
    )
    faces = "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    Path("shot/wall.ply").write_text(header + faces + "0 0 0\n100 0 0\n0 100 0\n3 0 1 2\n")
    arguments = ("shot/s.toml", "--set=obstacle.mesh.file=wall.ply", "--final=shot/wall.ply")
    assert "overwrite the input" in shoal("run", *arguments, status=2).stderr


def test_a_checkpoint_finds_its_mesh_and_the_scene_finds_it_after_a_move():
    write_wall_scene()
    whole = report_of("shot/s.toml", "--steps=200")["state_hash"]
    shoal("run", "shot/s.toml", "--steps=100", "--checkpoint=half.shoal")
    assert report_of("--resume=half.shoal", "--steps=200")["state_hash"] == whole
    shutil.move("shot", "moved")
    assert report_of("moved/s.toml", "--resume=half.shoal", "--steps=200")["state_hash"] == whole


def test_an_agent_from_a_table_may_not_start_within_a_solid():
    Path("agents.csv").write_text("x,y,z\n3,4,3\n")
    assert 'obstacle "pillar1"' in shoal("run", "course", "--from=agents.csv", status=2).stderr


def test_a_later_behavior_leaves_the_earlier_bytes_of_every_output():
    plain = "time.step = 0.02\n[[species]]\ncount = 200\ndrag = 5\n[[behavior]]\ntype = 'life'\n"
    later = "[[behavior]]\ntype = 'flock'\nspeed = 2\nstart = 4\n"
    for name, text in {"plain": plain, "edited": plain + later}.items():
        Path("s.toml").write_text(text)
        shoal("run", "s.toml", "--seconds=4.1", f"--out={name}.csv", f"--measure={name}-order.csv")
    for ending in (".csv", "-order.csv"):
        plain, edited = (Path(name + ending).read_text() for name in ("plain", "edited"))
        assert plain != edited
        assert plain[: plain.index("\n121,")] == edited[: edited.index("\n121,")]


def test_orientation_and_phase_reach_both_formats_and_never_flip():
    shoal("run", "course", "--seconds=4", "--out=run.csv", "--out=run.####.ply")
    table = np.genfromtxt("run.csv", np.float32, delimiter=",", names=True)
    cloud = PlyData.read("run.0120.ply")["vertex"]
    for column in POSE:
        assert np.array_equal(cloud[column], table[table["frame"] == 120][column])

    rotations = np.stack([table[column] for column in POSE[:4]], axis=1).reshape(121, -1, 4)
    assert np.allclose(np.linalg.norm(rotations, axis=2), 1, atol=1e-6)
    assert (rotations[1:] * rotations[:-1]).sum(axis=2).min() > 0.97
    x, y, z, w = np.moveaxis(rotations, 2, 0)
    nose = np.stack([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)], axis=2)
    velocity = np.stack([table["vx"], table["vy"], table["vz"]], axis=1).reshape(121, -1, 3)
    cosines = (nose * velocity).sum(axis=2) / np.linalg.norm(velocity, axis=2)
    assert np.median(cosines) > 0.98  # the nose lags in a hard turn
    assert np.quantile(cosines, 0.01) > 0.8


def test_the_example_game_loop_runs():
    printed = subprocess.check_output([BUILD / "examples/game_loop"], text=True)
    found = re.fullmatch(r"caught (\d+) in 10 s; 500 are in the air\n", printed)
    assert found
    assert int(found[1]) > 0
