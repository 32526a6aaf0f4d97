"""States, clips and variation reach every export."""

from pathlib import Path

import numpy as np
import pytest
from conftest import data_file, shoal
from pxr import UsdGeom
from readers import Glb, open_usd, parse_prt, read_csv, read_ply

CLIPS = ["clip_glide", "clip_rest", "clip_walk"]
SCENE = """
world = { size = 30, boundary = "open" }
time = { duration = 11, fps = 10 }
obstacle = [{ name = "roof", shape = "box", size = [6, 2, 6], position = [0, -1, 0] }]
behavior = [
  { type = "perch", on = "roof", perched = true, leave = 0.5, land = 4 },
  { type = "orbit", center = [0, 8, 0], radius = 6 },
]

[[species]]
name = "bird"
count = 12
model = { file = "bird", length = [0.8, 1.2] }
radius = 0.5
min_speed = 4
max_speed = 8
flapping = "effort"
color = ["#ff0000", "#0000ff"]
"""


@pytest.fixture(autouse=True)
def scene_file(in_an_empty_folder):
    Path("s.toml").write_text(SCENE)


def usd_shapes(frame):
    """Each animal's vertices in its own frame, at a length of 1, and in the world."""
    stage = open_usd("t.usda")
    animals = UsdGeom.PointInstancer.Get(stage, "/Shoal/Animals")
    paths = animals.GetPrototypesRel().GetTargets()
    matrices = np.array(animals.ComputeInstanceTransformsAtTime(frame, frame))
    for index, matrix in zip(animals.GetProtoIndicesAttr().Get(frame), matrices, strict=True):
        points = np.array(UsdGeom.Mesh.Get(stage, paths[index]).GetPointsAttr().Get())
        yield points, points @ matrix[:3, :3] + matrix[3, :3]


def glb_shapes(frame):
    glb = Glb("t.glb")
    for node in glb.nodes_at(frame / 10):
        if "extras" not in node:
            continue
        primitive = glb.json["meshes"][node["mesh"]]["primitives"][0]
        points = glb.accessor(primitive["attributes"]["POSITION"]) + sum(
            weight * glb.accessor(target["POSITION"])
            for weight, target in zip(node["weights"], primitive["targets"], strict=True)
        )
        yield points, points * node["scale"] + node["translation"]  # it sits level


@pytest.mark.parametrize(("file", "shapes"), [("t.usda", usd_shapes), ("t.glb", glb_shapes)])
def test_a_bird_sits_flaps_glides_and_sits_again(file, shapes):
    shoal("run", "s.toml", f"--out={file}", "--out=t.csv")
    table = read_csv("t.csv")
    for frame in (0, 110):
        assert (table[table.frame == frame].state == 2).all()
        for own, placed in shapes(frame):
            assert np.ptp(own[:, 0]) < 0.4  # its wings are folded
            assert placed[:, 1].min() == pytest.approx(0, abs=0.02)  # and its feet on the roof

    def wing_tips(frame):
        return np.array([own[np.argmax(own[:, 0])] for own, _ in shapes(frame)])

    flapping = wing_tips(10)
    assert flapping[:, 0].min() > 0.4
    assert np.ptp(flapping[:, 1]) > 0.4
    gliding = table[table.clip_glide == 1]
    frame = int(gliding.frame.mode()[0])
    tips = wing_tips(frame)[gliding[gliding.frame == frame].id]
    assert len(tips) > 5
    assert tips[:, 0].min() > 0.85
    assert np.ptp(tips[:, 1]) < 0.1


def test_wingbeats_are_fastest_at_take_off_and_stop_in_a_descent():
    shoal("run", "s.toml", "--out=t.csv", "--set=time.fps=60")
    table = read_csv("t.csv")
    table["beats"] = 60 * (table.groupby("id").phase.diff() % 1) * table.length
    flying = table[table.state < 2]
    launch = flying[flying.time.between(0.75, 1.2)]
    descent = flying[(flying.vy < -2) & (flying.vx**2 + flying.vz**2 > 20)]
    assert launch.clip_glide.max() == 0
    assert launch.beats.mean() > 1.3 * flying[flying.clip_glide > 0.5].beats.median()
    assert descent.clip_glide.median() == 1


def test_point_files_hold_the_state_and_each_agents_size_and_color():
    many = ("--set=species.bird.count=400", "--set=obstacle.roof.size=[30, 2, 30]", "--seconds=0.6")
    for extension in ("csv", "ply", "prt"):
        shoal("run", "s.toml", *many, f"--final=t.{extension}")
    table, points, (_, records) = read_csv("t.csv"), read_ply("t.ply"), parse_prt("t.prt")
    assert table.clip_rest.between(0.01, 0.99).all()
    for name in ("state", "length", *CLIPS):
        assert points[name].tolist() == pytest.approx(table[name].tolist())
        assert records[name.capitalize()][:, 0] == pytest.approx(table[name].to_numpy())
    assert np.quantile(table.length, [0, 0.5, 1]) == pytest.approx([0.8, 1, 1.2], abs=0.03)
    assert np.ptp(points.red) > 220
    assert np.corrcoef(points.red, points.blue)[0, 1] < -0.8
    assert points.green.max() == 0
    assert abs(np.corrcoef(points.red, table.length)[0, 1]) < 0.15


def test_scene_files_hold_each_agents_size_and_color():
    shoal("run", "s.toml", "--seconds=0.1", "--out=t.usda", "--out=t.glb", "--final=t.prt")
    records = parse_prt("t.prt")[1]
    stage = open_usd("t.usda")
    animals = UsdGeom.PointInstancer.Get(stage, "/Shoal/Animals")
    primvars = UsdGeom.PrimvarsAPI(animals)
    assert np.array(animals.GetScalesAttr().Get(0))[:, :1] == pytest.approx(records["Length"])
    assert np.array(primvars.GetPrimvar("color").Get(0)) == pytest.approx(
        records["Color"], abs=0.005
    )
    assert list(primvars.GetPrimvar("state").Get(0)) == [2] * 12

    glb = Glb("t.glb")
    nodes = [node for node in glb.nodes_at(0) if "extras" in node]
    assert [node["scale"][0] for node in nodes] == pytest.approx(records["Length"][:, 0])
    meshes = [glb.json["meshes"][node["mesh"]]["primitives"][0] for node in nodes]
    reds = [glb.accessor(mesh["attributes"]["COLOR_0"])[:, 0].mean() for mesh in meshes]
    assert np.corrcoef(reds, records["Color"][:, 0])[0, 1] > 0.9


def test_tint_varies_the_brightness_within_its_fraction():
    keys = ("--set=species.*.tint=0.2", "--set=species.*.color='#808080'", "--steps=0")
    shoal("run", "boids-3d", *keys, "--final=t.prt")
    colors = parse_prt("t.prt")[1]["Color"][:, 0] / 0.2159  # which is #80 in linear light
    assert (colors.min(), colors.mean(), colors.max()) == pytest.approx((0.8, 1, 1.2), abs=0.02)


def test_appearance_changes_no_motion():
    plain = ("--set=species.bird.flapping=distance", "--set=species.bird.model.length=3")
    for name, options in (("a", ()), ("b", plain), ("c", ("--set=species.bird.model=dot",))):
        shoal("run", "s.toml", "--seconds=7", *options, f"--final={name}.csv")
    a, b, c = (read_csv(f"{name}.csv")[["x", "y", "z", "state"]] for name in "abc")
    assert a.equals(b)
    assert a.equals(c)


def test_clips_are_found_by_name_and_a_missing_one_is_refused():
    fox = ("s.toml", f"--set=species.bird.model.file={data_file('khronos-via-bevy/Fox.glb')}")
    said = shoal("check", *fox).stdout
    assert '"Survey" to rest' in said
    assert "a held pose to glide" in said
    for role in ("rest", "walk"):
        said = shoal("check", *fox, f"--set=species.bird.model.clips.{role}=Wlak", status=2).stderr
        assert 'no clip named "Wlak"; did you mean "Walk"?' in said
