"""Isosurface meshes, as trimesh and plyfile read them."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from conftest import files, report_of, shoal
from plyfile import PlyData

SCENE = """
[world]
size = 1.6

[time]
speed = 2

[[species]]
name = "red one"
count = 60
color = "#ff3300"
radius = [0.08, 0.16]
spawn = { speed = 1 }

[[species]]
name = "none"
count = 0

[[species]]
name = "blue"
count = 60

[[surface]]
name = "blob"
"""


@pytest.fixture(autouse=True)
def scene(in_an_empty_folder: None) -> None:
    Path("s.toml").write_text(SCENE)


def columns(name: str, *wanted: str) -> np.ndarray:
    vertices = PlyData.read(name)["vertex"]
    return np.stack([vertices[column] for column in wanted], axis=1)


@pytest.mark.parametrize("name", ["ball.ply", "ball.obj"])
def test_a_lone_particle_is_a_sphere_of_the_right_volume(name: str) -> None:
    Path("s.toml").write_text("[[species]]\ncount = 1\n[[surface]]\n")
    shoal("run", "s.toml", "--steps=0", "--final", name)
    mesh = trimesh.load(name)
    assert mesh.is_volume
    assert mesh.volume == pytest.approx(4 / 3 * np.pi * 0.1**3, rel=0.05)


@pytest.mark.parametrize(
    "change",
    [
        "world.boundary=wrap",
        "world.dimensions=2",
        "surface.blob.merge=true",
        "surface.blob.blend=0",
        "surface.blob.voxel_size=0.11",
    ],
)
def test_a_crowd_is_closed_and_faces_outwards(change: str) -> None:
    shoal("run", "s.toml", "--steps=0", "--set", change, "--final=end.ply")
    stored = trimesh.load("end.ply", process=False)
    assert stored.is_volume
    normals = columns("end.ply", "nx", "ny", "nz")[stored.faces].sum(axis=1)
    agreeing = np.einsum("ij,ij->i", normals, stored.face_normals) > 0
    assert np.average(agreeing, weights=stored.area_faces) > 0.995

    # Some readers weld the vertices that lie together.
    owners = columns("end.ply", "mesh")[stored.faces[:, 0], 0]
    for owner in set(owners):
        assert trimesh.Trimesh(stored.vertices, stored.faces[owners == owner]).is_volume


def test_an_obj_sequence_holds_what_the_ply_does() -> None:
    shoal("run", "s.toml", "--seconds=0.07", "--out=f.##.obj", "--out=f.##.ply")
    assert sorted(files()) == ["f.00.obj", "f.00.ply", "f.01.obj", "f.01.ply", "s.toml"]
    lines = [line.split() for line in Path("f.01.obj").read_text().splitlines()]

    def numbers(tag: str) -> np.ndarray:
        return np.array([line[1:] for line in lines if line[0] == tag], np.float32)

    assert np.array_equal(numbers("v")[:, :3], columns("f.01.ply", "x", "y", "z"))
    assert np.array_equal(numbers("vn"), columns("f.01.ply", "nx", "ny", "nz"))
    assert np.array_equal(numbers("vt"), columns("f.01.ply", "vx", "vy", "vz"))
    assert numbers("v")[0, 3:] == pytest.approx([1, 0.2, 0])
    assert [line[1] for line in lines if line[0] == "o"] == ["blob.red%20one", "blob.blue"]
    assert "mesh 2 blob.blue" in PlyData.read("f.01.ply").comments
    assert set(columns("f.01.ply", "mesh").flat) == {0, 2}
    volumes = [trimesh.load(name).volume for name in ("f.01.obj", "f.01.ply")]
    assert volumes[0] == pytest.approx(volumes[1])


def test_velocities_are_for_a_second_of_output() -> None:
    Path("one.csv").write_text("x,y,z,vx,vy,vz\n0,0,0,1,-2,0.5\n")
    shoal("run", "s.toml", "--from=one.csv", "--seconds=0.07", "--out=f.#.ply")
    assert np.allclose(columns("f.0.ply", "vx", "vy", "vz"), [2, -4, 1])
    centers = [trimesh.load(f"f.{frame}.ply").center_mass for frame in (0, 1)]
    assert 30 * (centers[1] - centers[0]) == pytest.approx([2, -4, 1], abs=0.03)


def test_any_number_of_threads_writes_the_same_bytes() -> None:
    for threads in (1, 2, 5):
        outputs = (f"--out={threads}.#.obj", f"--final={threads}.ply")
        shoal("run", "s.toml", "--steps=0", "--threads", threads, *outputs)
    for ending in ("0.obj", "ply"):
        assert len({Path(f"{threads}.{ending}").read_bytes() for threads in (1, 2, 5)}) == 1


def test_a_ply_holds_agents_once_the_surface_is_off_and_the_run_is_unchanged() -> None:
    on = report_of("s.toml", "--steps=3", "--final=on.ply")
    off = report_of("s.toml", "--steps=3", "--final=off.ply", "--set=surface.*.enabled=false")
    assert (on["frames_meshed"], off["frames_meshed"]) == (1, 0)
    assert on["state_hash"] == off["state_hash"]
    assert [(element.name, element.count) for element in PlyData.read("off.ply")] == [
        ("vertex", 120)
    ]


def test_a_frame_with_no_agents_is_an_empty_mesh() -> None:
    shoal("run", "s.toml", "--steps=0", "--set=species.*.count=0", "--final=end.ply")
    assert [element.count for element in PlyData.read("end.ply")] == [0, 0]


def test_an_isosurface_comes_and_goes_with_the_agents_of_an_emitter() -> None:
    Path("s.toml").write_text(
        """
        time.fps = 10
        species = [{ count = 0, lifespan = 0.3, shrink = true }]
        emitter = [{ start = 0.05, end = 0.25, rate = 100, speed = 4 }]
        surface = [{}]
        """
    )
    outputs = ("--out=f.#.ply", "--out=f.#.obj", "--out=f.#.png", "--size=64x36")
    shoal("run", "s.toml", "--seconds=0.6", *outputs)
    counts = [PlyData.read(f"f.{frame}.ply")["face"].count for frame in range(7)]
    assert [count > 0 for count in counts] == [False, *[True] * 5, False]
    meshes = [trimesh.load(f"f.{frame}.obj") for frame in (3, 4, 5)]
    assert all(mesh.is_volume for mesh in meshes)
    assert meshes[0].volume > meshes[1].volume > meshes[2].volume
    images = [Path(f"f.{frame}.png").read_bytes() for frame in (0, 3, 6)]
    assert images[0] == images[2] != images[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out=blob.obj"], "put #### in the name"),
        (["--final=end.obj", "--set=surface.blob.enabled=false"], "add a [[surface]]"),
        (["--final=end.obj", "--set=surface.blob.voxel_size=2e-5"], "of memory"),
        (["--out=f.#.ply", "--set=surface.blob.voxel_size=1e-6"], "too far for so fine a grid"),
    ],
)
def test_bad_input_is_refused_before_any_file_is_written(
    arguments: list[str], message: str
) -> None:
    assert message in shoal("run", "s.toml", *arguments, status=2).stderr
    assert list(files()) == ["s.toml"]


def test_check_refuses_a_grid_that_would_not_fit() -> None:
    error = shoal("check", "s.toml", "--set=surface.blob.voxel_size=2e-5", status=2).stderr
    assert '"voxel_size" in surface "blob"' in error


def test_a_surface_never_replaces_the_mesh_of_an_obstacle() -> None:
    trimesh.creation.box([0.2] * 3).export("rock.0.obj")
    Path("s.toml").write_text(SCENE + '[[obstacle]]\nshape = "mesh"\nfile = "rock.0.obj"\n')
    assert "overwrite the input" in shoal("run", "s.toml", "--out=rock.#.obj", status=2).stderr
