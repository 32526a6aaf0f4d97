"""Model files as other programs write them, and the clocks of animation files."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, data_file, shoal
from pxr import UsdGeom
from readers import open_usd, read_csv

GLTF_FILES = [
    "khronos-tutorial/SimpleSparseAccessor.gltf",
    "khronos-via-assimp/AnimatedMorphCube.gltf",
    "khronos-via-bevy/Fox.glb",
    "khronos-via-bevy/SimpleSkin.gltf",
    "quaternius/Arch.glb",
    "quaternius/Clownfish.glb",
    "quaternius/Fish1.glb",
    "quaternius/Manta_ray.glb",
    "sketchfab-phoenix/phoenix_bird.glb",
]
DART = "v 0 0 1\nv .3 0 -1\nv -.3 0 -1\nvt 0 0\nf 1/1 2/1 3/1\n"


def bounds_as_model_and_obstacle(file: Path | str) -> list[np.ndarray]:
    name = json.dumps(str(file))
    Path("s.toml").write_text(f"""
        world.boundary = "open"
        species = [{{ name = "a", count = 1, model = {name}, spawn.center = [0, 5000, 0] }}]
        obstacle = [{{ name = "b", file = {name} }}]""")
    shoal("run", "s.toml", "--steps=0", "--poses=1", "--threads=1", "--out=t.usda")
    stage = open_usd("t.usda")
    paths = ("/Shoal/Animals/Prototypes/a_00", "/Shoal/Set/b")
    meshes = [np.array(UsdGeom.Mesh.Get(stage, path).GetPointsAttr().Get()) for path in paths]
    return [np.array([points.min(0), points.max(0)]) for points in meshes]


@pytest.mark.parametrize("name", GLTF_FILES)
def test_a_gltf_keeps_its_bounds_after_gltfpack(name: str) -> None:
    original = bounds_as_model_and_obstacle(data_file(name))
    for options in ([], ["-c"], ["-cc"], ["-mi"]):
        command = ["gltfpack", "-i", str(data_file(name)), "-o", "packed.glb", *options]
        subprocess.run(command, check=True, capture_output=True)
        for packed, expected in zip(
            bounds_as_model_and_obstacle("packed.glb"), original, strict=True
        ):
            sides = expected[1] - expected[0]
            assert (np.abs(packed - expected) <= 0.01 * sides + 1e-4 * sides.max()).all(), options


def test_a_forest_that_gltfpack_instances_has_every_tree() -> None:
    forest = json.loads((ROOT / "tests/fixtures/sail.gltf").read_text())
    del forest["animations"]
    forest["nodes"] = [{"mesh": 0, "translation": [10 * k, 0, 0]} for k in range(5)]
    forest["scenes"] = [{"nodes": list(range(5))}]
    Path("forest.gltf").write_text(json.dumps(forest))
    subprocess.run(["gltfpack", "-i", "forest.gltf", "-o", "f.glb", "-mi", "-cc"], check=True)
    assert b"EXT_mesh_gpu_instancing" in Path("f.glb").read_bytes()
    _, obstacle = bounds_as_model_and_obstacle("f.glb")
    np.testing.assert_allclose(obstacle, [[0, 0, 0], [42, 2, 3]], atol=0.01)


def test_check_prints_the_axes_that_it_found() -> None:
    bird = json.dumps(str(data_file("flock2/starling_low_poly.obj")))
    Path("s.toml").write_text(f"[[species]]\nmodel = {bird}")
    assert 'forward = "x" and up = "y"' in shoal("check", "s.toml").stdout


@pytest.mark.parametrize(
    "command",
    ["check", "run --steps=0 --final=t.usda", "run --steps=0 --size=32x32 --out=t.png --out=t.glb"],
)
def test_a_missing_material_library_is_named_once(command: str) -> None:
    Path("fish.obj").write_text(f"mtllib fish.mtl\n{DART}")
    Path("s.toml").write_text('[[species]]\ncount = 1\nmodel = "fish.obj"')
    assert shoal(*command.split(), "s.toml").stderr.count('"fish.mtl" is missing') == 1


def write_late_shot(table: str) -> None:
    """The sail's mast turns from 41.7 to 61.7 s."""
    shot = json.loads((ROOT / "tests/fixtures/sail.gltf").read_text())
    np.array([41.7, 49.7, 61.7], "<f4").tofile("times.bin")
    shot["buffers"].append({"uri": "times.bin", "byteLength": 12})
    shot["bufferViews"].append({"buffer": 1, "byteLength": 12})
    shot["accessors"][1] = {"bufferView": 1, "componentType": 5126, "count": 3, "type": "SCALAR"}
    Path("shot.gltf").write_text(json.dumps(shot))
    motion = 'motion = { file = "shot.gltf", node = "Sail" }'
    Path("s.toml").write_text(f"time.fps = 1\n[[species]]\ncount = 1\n{table}\n{motion}")


@pytest.mark.parametrize("table", ["[camera]", "[[target]]", "[[obstacle]]"])
def test_motion_outside_the_run_is_named_with_the_start_that_plays_it(table: str) -> None:
    write_late_shot(table)
    assert "set motion.start = 41.7" in shoal("check", "s.toml").stderr
    assert "set motion.start = 41.7" in shoal("run", "s.toml", "--out=t.usda").stderr
    assert "motion.start" not in shoal("run", "s.toml", "--out=t.usda", "--seconds=45").stderr


def test_a_camera_plays_its_file_from_the_start_that_is_given() -> None:
    write_late_shot("[camera]")
    options = ("--set=camera.motion.start=41.7", "--set=time.first_frame=1001", "--out=t.usda")
    assert "warning" not in shoal("run", "s.toml", *options).stderr
    stage = open_usd("t.usda")
    camera = UsdGeom.Camera.Get(stage, "/Shoal/Camera")
    # After 8 s the quaternion is (0, 0.6, 0, 0.8): a turn about y of cosine 0.28 and sine 0.96.
    for frame, position in ((1001, [1, 0, 0]), (1009, [0.28, 0, -0.96])):
        matrix = camera.ComputeLocalToWorldTransform(frame)
        assert list(matrix.ExtractTranslation()) == pytest.approx(position, abs=1e-5)


def test_the_scenes_first_frame_is_only_the_default_numbering() -> None:
    def table(*options: str) -> tuple[int, list[float]]:
        shoal("run", ROOT / "tests/fixtures/delivery.toml", "--out=t.csv", *options)
        rows = read_csv("t.csv")
        return rows["frame"].min(), list(rows["x"])

    _, motion = table()
    assert table("--set=time.first_frame=1001") == (1001, motion)
    assert table("--set=time.first_frame=1001", "--first-frame=0") == (0, motion)
