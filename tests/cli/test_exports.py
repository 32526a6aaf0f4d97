"""Exports to USD, PRT, VTK and GLB, each read back by an independent reader."""

import json
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import trimesh
from conftest import ROOT, data_file, files, only_full, shoal, unsanitized
from pxr import Gf, UsdGeom, UsdShade, UsdValidation
from readers import (
    ORIENTATION,
    POSITION,
    VELOCITY,
    Glb,
    open_usd,
    open_vtp,
    parse_prt,
    read_csv,
    read_ply,
    read_prt,
    read_usd_animals,
    read_usd_dots,
    read_vtp,
)

#: Birds and dots that are born, die and wrap, around a box that moves.
SCENE = ROOT / "tests/fixtures/delivery.toml"
FPS, SPEED, FRAMES = 10, 2, 11
EVERY_FORMAT = [f"--out=t.{end}" for end in ("csv", "##.ply", "##.prt", "pvd", "usda", "glb")]
IN_CM_Z_UP = ("--units", "cm", "--up", "z")


def assert_same(read, rows, columns, **tolerance):
    assert list(read["id"]) == list(rows["id"])
    np.testing.assert_allclose(read[columns], rows[columns], **{"rtol": 0, **tolerance})


def frames_of(path):
    table = read_csv(path)
    table[VELOCITY] *= SPEED
    return table.groupby("frame")


@pytest.mark.parametrize("options", [(), IN_CM_Z_UP], ids=["meters", "cm-z-up"])
def test_each_format_holds_what_the_table_does(options):
    shoal("run", SCENE, *EVERY_FORMAT, *options)
    stage, frames = open_usd("t.usda"), frames_of("t.csv")
    assert len(frames) == FRAMES
    for frame, rows in frames:
        for read in (
            read_ply(f"t.{frame:02}.ply"),
            read_prt(f"t.{frame:02}.prt"),
            read_vtp(f"t.{frame:04}.vtp"),
        ):
            assert_same(read, rows, POSITION + VELOCITY + ORIENTATION)
        animals, birds = read_usd_animals(stage, frame), rows[rows["species"] == "bird"]
        assert_same(animals, birds, POSITION + VELOCITY)
        assert_same(animals, birds, ORIENTATION, atol=4e-4)  # stored as half floats
        assert_same(
            read_usd_dots(stage, frame), rows[rows["species"] == "mote"], POSITION + VELOCITY
        )


def test_a_glb_holds_what_the_table_does_and_stays_in_meters():
    shoal("run", SCENE, "--out=t.csv")
    assert "as glTF must be" in shoal("run", SCENE, "--out=t.glb", *IN_CM_Z_UP).stderr
    glb = Glb("t.glb")
    for frame, rows in frames_of("t.csv"):
        assert_same(glb.agents_at(frame / FPS), rows, POSITION + ORIENTATION)


def test_assimp_finds_the_animation_of_a_glb():
    shoal("run", SCENE, "--out=t.csv", "--out=t.glb")
    subprocess.run(["assimp", "dump", "t.glb", "t.assxml"], check=True, capture_output=True)
    rows = read_csv("t.csv").query("id == 0")
    track = ET.parse("t.assxml").find(".//NodeAnim[@node='bird 0']")
    for name, columns in (("PositionKey", POSITION), ("RotationKey", ORIENTATION)):
        keys = {round(float(key.get("time"))): key.text.split() for key in track.iter(name)}
        read = np.array([keys[1000 * frame // FPS] for frame in rows["frame"]], float)
        np.testing.assert_allclose(read, rows[columns], atol=1e-5)


def test_units_and_the_up_axis_are_applied_and_declared():
    shoal("run", SCENE, "--out=m.csv")
    shoal("run", SCENE, *EVERY_FORMAT, *IN_CM_Z_UP)
    plain, turned = read_csv("m.csv"), read_csv("t.csv")
    for (x, y, z), factor in ((POSITION, 100), (VELOCITY, 100), (ORIENTATION[:3], 1)):
        expected = factor * np.stack([plain[x], -plain[z], plain[y]], axis=1)
        np.testing.assert_allclose(turned[[x, y, z]], expected, rtol=1e-6)

    stage = open_usd("t.usda")
    assert (UsdGeom.GetStageMetersPerUnit(stage), UsdGeom.GetStageUpAxis(stage)) == (0.01, "Z")
    assert (stage.GetTimeCodesPerSecond(), stage.GetEndTimeCode()) == (FPS, FRAMES - 1)
    values, records = parse_prt("t.00.prt")
    assert (values["LengthUnitInMeters"], values["CoordSys"]) == (0.01, 2)
    assert records["Radius"][0] == pytest.approx(25)


def test_prt_is_laid_out_as_a_file_from_thinkbox():
    shoal("run", SCENE, "--steps=0", "--final=t.prt")
    _, theirs = parse_prt(data_file("thinkbox-prt/prt_fractal_for_krscene.prt"))
    _, ours = parse_prt("t.prt")
    for channel in ("Position", "Velocity", "Color"):
        assert ours.dtype[channel] == theirs.dtype[channel]


def test_a_collection_gives_each_frame_its_time():
    shoal("run", SCENE, "--out=a&b.pvd", "--every=5", "--first-frame=1001")
    entries = [entry.attrib for entry in ET.parse("a&b.pvd").iter("DataSet")]
    assert entries == [
        {"timestep": time, "file": f"a&b.{frame}.vtp"}
        for time, frame in (("0", 1001), ("0.5", 1006), ("1", 1011))
    ]


def test_usd_passes_its_own_validators():
    shoal("run", SCENE, "--out=t.usda")
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    # The wheel of USD has no definitions of shaders to check them against.
    usable = [v for v in validators if "ShaderSdrCompliance" not in v.GetMetadata().name]
    errors = UsdValidation.ValidationContext(usable).Validate(open_usd("t.usda"))
    assert [error.GetMessage() for error in errors] == []


def test_ids_follow_their_animals_through_births_deaths_and_wraps():
    shoal("run", SCENE, "--out=t.usda", "--out=t.glb", "--out=t.csv", "--poses=8")
    birds = read_csv("t.csv").query("species == 'bird'")
    lifetimes = birds.groupby("id")["frame"]
    assert lifetimes.min().max() > 0
    assert lifetimes.max().min() < FRAMES - 1
    assert birds.groupby("id")["x"].diff().abs().max() > 4, "no bird wraps"

    stage, glb = open_usd("t.usda"), Glb("t.glb")
    animals = UsdGeom.PointInstancer.Get(stage, "/Shoal/Animals")
    assert len(animals.GetPrototypesRel().GetTargets()) == 8
    slot_of = {}
    for frame, rows in birds.groupby("frame"):
        slots = list(animals.GetIdsAttr().Get(frame))
        assert len(set(slots)) == len(slots) < birds["id"].nunique()
        live = [slots.index(bird) for bird in rows["id"]]
        assert live == [slot_of.setdefault(*pair) for pair in zip(rows["id"], live, strict=True)]
        for attribute in animals.GetPrim().GetAuthoredAttributes():
            if attribute.GetName() not in ("invisibleIds", "extent"):
                assert len(attribute.Get(frame)) == len(slots), attribute
        # A pose is held over the whole shutter.
        for time in (frame - 0.49, frame + 0.49):
            poses = np.array(animals.GetProtoIndicesAttr().Get(time))[live]
            assert list(poses) == list(np.rint(8 * rows["phase"]) % 8)

        # Under motion blur, no bird moves further than its speed allows.
        max_distance = 0.25 / FPS * SPEED * 3.01
        blurred = animals.ComputeInstanceTransformsAtTime(frame + 0.25, frame)
        ends = np.array([matrix.ExtractTranslation() for matrix in blurred])[
            np.argsort(np.argsort(live))
        ]
        assert np.linalg.norm(ends - rows[POSITION], axis=1).max() < max_distance
        for shift in (-0.25, 0.25):
            both = rows.merge(glb.agents_at((frame + shift) / FPS), on="id")
            assert len(both) == len(rows)
            moves = [both[f"{axis}_x"] - both[f"{axis}_y"] for axis in POSITION]
            assert np.linalg.norm(moves, axis=0).max() < max_distance


def test_a_slot_is_empty_while_it_moves_to_its_next_animal():
    shoal("run", SCENE, "--out=t.usda", "--seconds=8", "--poses=1")
    stage = open_usd("t.usda")
    animals = UsdGeom.PointInstancer.Get(stage, "/Shoal/Animals")
    ids, scales, positions = (
        np.array([attribute.Get(frame) for frame in range(41)])
        for attribute in (animals.GetIdsAttr(), animals.GetScalesAttr(), animals.GetPositionsAttr())
    )
    is_handover = ids[1:] != ids[:-1]
    assert is_handover.sum() > 20
    assert not scales[1:][is_handover].any()
    assert not scales[:-1][is_handover].any()
    is_birth_or_death = scales[1:, :, 0].astype(bool) != scales[:-1, :, 0].astype(bool)
    assert np.array_equal(positions[1:][is_birth_or_death], positions[:-1][is_birth_or_death])


def size_and_estimate(*arguments):
    number, unit = shoal("run", *arguments).stderr.split("about ")[1].split(")")[0].split()
    size = sum(len(data) for name, data in files().items() if name.startswith("t."))
    return size, float(number) * {"kB": 1e3, "MB": 1e6}[unit]


def test_a_usd_with_births_and_deaths_grows_in_proportion_to_its_length():
    Path("s.toml").write_text("""world.boundary = "open"
        species = [{ count = 0, min_speed = 2, model = "fish", lifespan = 0.5 }]
        emitter = [{ rate = 100 }]""")
    (short, _), (long, estimate) = (
        size_and_estimate("s.toml", "--poses=1", "--out=t.usda", f"--seconds={seconds}")
        for seconds in (4, 16)
    )
    assert 3.5 < long / short < 4.5
    assert 0.65 < estimate / long < 1.5


def test_a_wrap_in_a_glb_is_never_seen_half_done():
    shoal("run", SCENE, "--out=t.glb", "--poses=1")
    glb = Glb("t.glb")
    fractions = []
    for channel in glb.animation["channels"]:
        if channel["target"]["path"] != "translation":
            continue
        sampler = glb.animation["samplers"][channel["sampler"]]
        times = glb.accessor(sampler["input"])[:, 0].astype(np.float32)
        for key in np.flatnonzero(
            np.abs(np.diff(glb.accessor(sampler["output"]), axis=0)).max(1) > 3
        ):
            assert times[key + 1] == np.nextafter(times[key], np.float32(np.inf))
            fractions.append(times[key] * FPS % 1)
    # A half-open shutter is closed here, at both the frame rate and twice that.
    assert 0.25 < min(fractions) <= max(fractions) < 0.375


def test_every_prim_has_an_extent_that_holds_it():
    Path("s.toml").write_text(f"""{SCENE.read_text()}
        [[species]]\nname = "drop"\ncount = 3\nradius = 0.3
        [[surface]]\nspecies = "drop"
        [[obstacle]]\nshape = "capsule"\nlength = {{ keys = [[0, 0], [2, 1]] }}""")
    shoal("run", "s.toml", "--out=t.usda", "--poses=2", *IN_CM_Z_UP)
    stage = open_usd("t.usda")
    prims = [UsdGeom.Boundable(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Boundable)]
    assert len(prims) == 7
    for prim in prims:
        for frame in (0, 7):
            low, high = np.array(UsdGeom.Boundable.ComputeExtentFromPlugins(prim, frame))
            extent = np.array(prim.GetExtentAttr().Get(frame))
            margins = np.array([low - extent[0], extent[1] - high])
            assert margins.min() > -1e-3, prim
            assert prim.GetPrim().IsA(UsdGeom.PointInstancer) or margins.max() < 1e-3, prim


@pytest.mark.parametrize("shape", ["torus", "capsule"])
def test_a_shape_whose_proportions_change_stays_exact(shape):
    keys = '{{ keys = [[0, {}], [1, {}]], ease = "linear" }}'.format
    sizes = {"torus": ("radius", "thickness"), "capsule": ("length", "radius")}[shape]
    Path("s.toml").write_text(f"""time = {{ duration = 1, fps = 2 }}\nspecies = [{{ count = 0 }}]
        [[obstacle]]\nshape = "{shape}"\n{sizes[0]} = {keys(1, 6)}\n{sizes[1]} = {keys(1, 0.5)}""")
    shoal("run", "s.toml", "--out=t.usda", "--out=t.glb")
    stage, glb = open_usd("t.usda"), Glb("t.glb")
    (primitive,) = glb.json["meshes"][0]["primitives"]
    targets = [glb.accessor(target["POSITION"]) for target in primitive["targets"]]
    mesh = UsdGeom.Mesh.Get(stage, f"/Shoal/Set/{shape}")
    for frame, (first, second) in enumerate([(1, 1), (3.5, 0.75), (6, 0.5)]):
        node = glb.nodes_at(frame / 2)[1]
        morphed = glb.accessor(primitive["attributes"]["POSITION"]) + np.tensordot(
            node["weights"], targets, 1
        )
        matrix = np.array(mesh.ComputeLocalToWorldTransform(frame))[:3, :3]
        for points in (morphed * node["scale"], np.array(mesh.GetPointsAttr().Get(frame)) @ matrix):
            across, y = np.hypot(points[:, 0], points[:, 2]), points[:, 1]
            if shape == "torus":
                assert np.hypot(across - first, y) == pytest.approx(second / 2, abs=1e-5)
            else:
                assert np.hypot(across, np.abs(y) - first / 2) == pytest.approx(second, abs=1e-5)


def test_angular_velocities_lead_to_the_next_frame():
    shoal("run", SCENE, "--out=t.usda", "--set=species.bird.lifespan=100", "--hide=6-")
    stage = open_usd("t.usda")
    animals = UsdGeom.PointInstancer.Get(stage, "/Shoal/Animals")
    now, spun, then = (
        np.array(animals.ComputeInstanceTransformsAtTime(*times))[:, :3, :3]
        for times in ((3, 3), (4, 3), (4, 4))
    )
    assert np.abs(now - then).max() > 0.05
    np.testing.assert_allclose(spun, then, atol=2e-3)


#: A bird of length 1, with a long left wing, a short right wing and a crest.
LOPSIDED = """
v 0 0 0.5\nv 0 0 -0.5\nv 0.4 0 0\nv -0.1 0 0\nv 0 0.2 -0.2
f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 1 4 2\nf 1 2 3
"""


def corners_in_usd():
    stage = open_usd("t.usda")
    animals = UsdGeom.PointInstancer.Get(stage, "/Shoal/Animals")
    (matrix,) = animals.ComputeInstanceTransformsAtTime(0, 0)
    mesh = UsdGeom.Mesh.Get(stage, animals.GetPrototypesRel().GetTargets()[0])
    assert len(mesh.GetFaceVertexCountsAttr().Get()) == 6
    x, y, z = np.array([matrix.Transform(p) for p in mesh.GetPointsAttr().Get()]).T / 100
    return np.stack([x, z, -y], axis=1)


def corners_in_glb():
    return trimesh.load_scene("t.glb").to_mesh().vertices


@pytest.mark.parametrize("corners_in", [corners_in_usd, corners_in_glb])
@pytest.mark.parametrize("way", [*np.eye(3), *-np.eye(3)], ids=str)
def test_a_lopsided_bird_has_its_size_its_nose_and_its_left_wing(corners_in, way):
    Path("bird.obj").write_text(LOPSIDED)
    Path("s.toml").write_text(f"""[[species]]
        count = 1
        model = {{ file = "bird.obj", length = 1, forward = "z", up = "y", wiggle = 0 }}
        spawn = {{ size = 0, speed = 1, direction = {way.tolist()} }}""")
    shoal("run", "s.toml", "--steps=0", "--out=t.usda", "--out=t.glb", *IN_CM_Z_UP)
    corners = corners_in()
    nose, tail = corners[np.argmax(corners @ way)], corners[np.argmin(corners @ way)]
    np.testing.assert_allclose(nose - tail, way, atol=2e-3)

    corners = corners - (nose + tail) / 2
    crest = corners[np.argmin(np.abs(corners @ way + 0.2))]
    assert crest @ way == pytest.approx(-0.2, abs=2e-3)
    up = (crest + 0.2 * way) / 0.2
    assert way[1] != 0 or up[1] == pytest.approx(1, abs=0.01)
    to_the_left = corners @ np.cross(up, way)
    assert (to_the_left.max(), to_the_left.min()) == pytest.approx((0.4, -0.1), abs=5e-3)


def test_wings_move_from_pose_to_pose():
    shoal("run", SCENE, "--out=t.usda", "--out=t.glb", "--out=t.csv", "--poses=8")
    stage, glb = open_usd("t.usda"), Glb("t.glb")
    paths = UsdGeom.PointInstancer.Get(stage, "/Shoal/Animals").GetPrototypesRel().GetTargets()
    poses = np.array([UsdGeom.Mesh.Get(stage, path).GetPointsAttr().Get() for path in paths])
    assert np.ptp(poses[:, np.argmax(poses[0, :, 0]), 1]) > 0.4

    node = next(node for node in glb.nodes_at(0.2) if node["name"] == "bird 0")
    (primitive,) = glb.json["meshes"][node["mesh"]]["primitives"]
    shifts = [glb.accessor(target["POSITION"]) for target in primitive["targets"]]
    posed = glb.accessor(primitive["attributes"]["POSITION"]) + np.tensordot(
        node["weights"], shifts, 1
    )
    pose, t = divmod(8 * read_csv("t.csv").query("id == 0 and frame == 2")["phase"].item(), 1)
    expected = (1 - t) * poses[int(pose)] + t * poses[int(pose + 1) % 8]
    np.testing.assert_allclose(posed, expected, atol=2e-3)


def test_an_obstacle_in_centimeters_with_z_up_round_trips():
    box = trimesh.creation.box(bounds=[[100, 200, 10], [150, 400, 90]])
    box.export("set.obj")
    Path("s.toml").write_text('[[species]]\n[[obstacle]]\nfile = "set.obj"\nunits = "cm"\nup = "z"')
    shoal("run", "s.toml", "--steps=0", "--final=t.usda", *IN_CM_Z_UP)
    stage = open_usd("t.usda")
    (prim,) = stage.GetPrimAtPath("/Shoal/Set").GetChildren()
    mesh = UsdGeom.Mesh(prim)
    matrix = mesh.ComputeLocalToWorldTransform(0)
    corners = np.round([matrix.Transform(point) for point in mesh.GetPointsAttr().Get()], 3)
    assert np.unique(corners, axis=0).tolist() == sorted(box.vertices.tolist())


def test_the_camera_and_a_moving_obstacle_are_where_the_scene_puts_them():
    shoal("run", SCENE, "--out=t.usda", "--out=t.glb", "--size=200x100")
    stage, glb = open_usd("t.usda"), Glb("t.glb")
    frustum = UsdGeom.Camera.Get(stage, "/Shoal/Camera").GetCamera(0).frustum
    assert Gf.IsClose(frustum.position, Gf.Vec3d(0, 6, 8), 1e-5)
    assert Gf.IsClose(frustum.ComputeViewDirection(), Gf.Vec3d(0, -0.6, -0.8), 1e-5)
    assert (frustum.GetFOV(True), frustum.ComputeAspectRatio()) == pytest.approx((40, 2))
    assert glb.json["cameras"][0]["perspective"]["yfov"] == pytest.approx(np.radians(40), 1e-5)

    crate = UsdGeom.Mesh.Get(stage, "/Shoal/Set/crate").ComputeLocalToWorldTransform(5)
    assert Gf.IsClose(crate.ExtractTranslation(), Gf.Vec3d(0, 0, 0.5), 1e-5)
    nodes = {node["name"]: node for node in glb.nodes_at(0.5)}
    assert nodes["crate"]["translation"] == pytest.approx([0, 0, 0.5], abs=1e-5)
    assert nodes["Camera"]["rotation"] == pytest.approx([-(0.1**0.5), 0, 0, 0.9**0.5], abs=1e-5)


def test_an_obstacle_may_grow_from_nothing():
    ball = 'name = "ball"\nshape = "sphere"\nradius = { keys = [[0, 0], [2, 1]], ease = "linear" }'
    Path("s.toml").write_text(f"{SCENE.read_text()}[[obstacle]]\n{ball}")
    shoal("run", "s.toml", "--out=t.usda", "--out=t.glb")
    stage, glb = open_usd("t.usda"), Glb("t.glb")
    mesh = UsdGeom.Mesh.Get(stage, "/Shoal/Set/ball")
    for frame, radius in ((0, 0), (5, 0.5), (10, 1)):
        matrix = np.array(mesh.ComputeLocalToWorldTransform(frame))
        offsets = np.array(mesh.GetPointsAttr().Get()) @ matrix[:3, :3]
        assert np.linalg.norm(offsets, axis=1) == pytest.approx(radius, abs=1e-5)
        (node,) = (node for node in glb.nodes_at(frame / 10) if node["name"] == "ball")
        assert node["scale"] == pytest.approx([radius] * 3, abs=1e-5)


@pytest.mark.parametrize("choice", ["--species=mote", "--hide=0-5"])
def test_the_camera_follows_agents_that_are_left_out(choice):
    def cameras(*more):
        shoal("run", SCENE, "--set=camera.follow=bird", "--out=t.usda", *more)
        stage = open_usd("t.usda")
        camera = UsdGeom.Camera.Get(stage, "/Shoal/Camera")
        return [camera.ComputeLocalToWorldTransform(frame) for frame in range(11)]

    assert cameras(choice) == cameras()


def test_hidden_agents_do_not_count_against_a_glb():
    args = ("run", "boids-3d", "--agents=12000", "--steps=0", "--set=time.warmup=0", "--out=t.glb")
    assert "this run has 12,000" in shoal(*args, status=2).stderr
    assert "this run has 11,000" in shoal(*args, "--hide=0-599,400-999", status=2).stderr
    shoal(*args, "--hide=50-")


def test_usd_has_the_surfaces_that_ply_has():
    shoal(
        "run",
        "blobs",
        "--agents=200",
        "--set=time.warmup=0",
        "--steps=8",
        "--out=t.usda",
        "--out=t.#.ply",
    )
    stage = open_usd("t.usda")
    meshes = [UsdGeom.Mesh(prim) for prim in stage.GetPrimAtPath("/Shoal/Surfaces").GetChildren()]
    for frame in (0, 1):
        points = np.concatenate([mesh.GetPointsAttr().Get(frame) for mesh in meshes])
        assert np.array_equal(points, read_ply(f"t.{frame}.ply")[POSITION])
        for mesh in meshes:
            faces = np.reshape(mesh.GetFaceVertexIndicesAttr().Get(frame), (-1, 3))
            assert trimesh.Trimesh(mesh.GetPointsAttr().Get(frame), faces, process=False).is_volume


def test_textures_go_beside_usd_and_into_glb():
    model = f"--set=species.bird.model={json.dumps(str(data_file('khronos-via-bevy/Fox.glb')))}"
    shoal("run", SCENE, model, "--steps=0", "--out=t.usda", "--out=t.glb")
    stage = open_usd("t.usda")
    prototype = stage.GetPrimAtPath("/Shoal/Animals/Prototypes/bird_07")
    material, _ = UsdShade.MaterialBindingAPI(prototype).ComputeBoundMaterial()
    texture = UsdShade.Shader(material.GetPrim().GetChild("Texture")).GetInput("file").Get()
    assert Path(texture.resolvedPath).read_bytes() in Glb("t.glb").buffer
    assert prototype.GetAttribute("primvars:st").Get()


@pytest.mark.parametrize("stem", ["a@@@b", "a\nb", "a@", "a\\b[1]", "\x85", "魚 1"])
def test_a_usd_of_any_name_finds_its_texture(stem):
    subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=s=2x2", "-frames", "1", "a.png"],
        check=True,
    )
    Path("a.mtl").write_text("newmtl a\nmap_Kd a.png\n")
    Path("a.obj").write_text(
        "mtllib a.mtl\nusemtl a\nv 0 0 1\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
    )
    Path("s.toml").write_text('[[species]]\ncount = 1\nmodel = "a.obj"')
    shoal("run", "s.toml", "--steps=0", "--poses=1", f"--out={stem}.usda")
    stage = open_usd(Path(f"{stem}.usda").rename("t.usda"))
    texture = stage.GetAttributeAtPath("/Shoal/Materials/agent/Texture.inputs:file").Get()
    assert Path(texture.resolvedPath).read_bytes().startswith(b"\x89PNG")


def test_frames_and_agents_can_be_chosen():
    shoal("run", SCENE, "--out=all.csv")
    choice = (
        "--first-frame=1001 --frames=1003-1010 --every=3 --species=bird --hide=0,2-3 --hide=30-"
    )
    shoal(
        "run",
        SCENE,
        "--out=t.csv",
        "--out=t.#.prt",
        "--out=t.usda",
        "--measure=m.csv",
        *choice.split(),
    )
    expected = read_csv("all.csv").query(
        "frame in (2, 5, 8) and species == 'bird' and id not in (0, 2, 3) and id < 30"
    )
    expected = expected.assign(frame=expected["frame"] + 1001).reset_index(drop=True)
    pd.testing.assert_frame_equal(read_csv("t.csv"), expected)
    assert sorted(path.name for path in Path().glob("*.prt")) == [
        f"t.{n}.prt" for n in (1003, 1006, 1009)
    ]
    stage = open_usd("t.usda")
    assert stage.GetAttributeAtPath("/Shoal/Animals.positions").GetTimeSamples() == [
        1003,
        1006,
        1009,
    ]
    assert not stage.GetPrimAtPath("/Shoal/Dots")
    assert list(pd.read_csv("m.csv")["frame"]) == list(range(1001, 1001 + FRAMES))


@pytest.mark.parametrize("name", ["a,b", 'say "hi" \\', "魚 ريم", "<a>&", "1", "../x@@@"])
def test_an_awkward_name_stays_plain_text(name):
    Path("s.toml").write_text(
        f'[[species]]\ncount = 2\nmodel = "fish"\nname = {json.dumps(name, ensure_ascii=False)}'
    )
    shoal("run", "s.toml", "--steps=0", *EVERY_FORMAT, f"--species={name}")
    stage = open_usd("t.usda")
    assert list(stage.GetDefaultPrim().GetAttribute("species").Get()) == [name]
    assert (
        len(
            UsdGeom.PointInstancer.Get(stage, "/Shoal/Animals").ComputeInstanceTransformsAtTime(
                0, 0
            )
        )
        == 2
    )
    assert (
        open_vtp("t.0000.vtp").GetFieldData().GetAbstractArray("species_names").GetValue(0) == name
    )
    assert Glb("t.glb").json["nodes"][-1]["extras"] == {"id": 1, "species": name}
    assert set(read_csv("t.csv")["species"]) == {name}


@pytest.mark.parametrize("name", ["=1+1", "two\nlines"])
def test_a_name_that_could_not_stay_plain_is_refused(name):
    Path("s.toml").write_text(f"[[species]]\nname = {json.dumps(name)}")
    assert '"name"' in shoal("run", "s.toml", "--out=t.csv", status=2).stderr


def test_a_run_with_no_agents_opens_in_each_format():
    Path("s.toml").write_text('[[species]]\ncount = 0\nmodel = "bird"')
    shoal("run", "s.toml", "--steps=4", *EVERY_FORMAT)
    assert open_usd("t.usda").GetPrimAtPath("/Shoal/Camera")
    assert Glb("t.glb").agents_at(0).empty
    assert read_prt("t.01.prt").empty
    assert open_vtp("t.0001.vtp").GetNumberOfPoints() == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--out=t.usdc", "use .usda"),
        ("--out=t.##.usda", "leave # out"),
        ("--out=t.prt", "put #### in the name"),
        ("--final=t.pvd", "use .vtp"),
        ("--out=t.pvd --out=t.####.vtp", "two outputs"),
        ("--out=t.glb --agents=10001", "up to 10,000 agents"),
        ("--out=t.glb --agents=9000 --seconds=1e4", "up to 4 GB"),
        ("--out=t.csv --seconds=1e12", "the disk has"),
        ("--units=cubit", '"cm"'),
        ("--units=0", "--units 0"),
        ("--up=x", "use y or z"),
        ("--first-frame=-1", "from 0 to"),
        ("--frames=9-3", "write 3-9"),
        ("--frames=5000", "the run has frames 0 to"),
        ("--frames=1:5", "such as 24-120"),
        ("--every=0", "from 1 to"),
        ("--species=birb", 'did you mean "bird"?'),
        ("--hide=1,,x", "such as 3,17"),
        ("--poses=65", "from 1 to 64"),
        ("--checkpoint-every=-1", "0 or more"),
    ],
)
def test_a_bad_export_is_refused(arguments, words):
    assert words in shoal("run", "birds", *arguments.split(), status=2).stderr
    assert files() == {}


@pytest.mark.parametrize("scene", ["birds", "bench-life-3d"])
@pytest.mark.parametrize("name", ["t.csv", "t.#.ply", "t.#.prt", "t.#.vtp", "t.usda", "t.glb"])
def test_the_size_is_estimated_beforehand(scene, name):
    args = (scene, "--agents=500", "--set=time.warmup=0", "--seconds=1", "--set=time.speed=1")
    size, estimate = size_and_estimate(*args, "--out", name)
    assert 0.65 < estimate / size < 1.5


@pytest.mark.parametrize("name", ["t.usda", "t.#.ply"])
def test_the_size_of_surfaces_is_estimated_once_their_agents_have_gathered(name):
    size, estimate = size_and_estimate("blobs", "--agents=500", "--seconds=0.5", "--out", name)
    assert 0.65 < estimate / size < 1.5


@only_full
@unsanitized
@pytest.mark.parametrize("name", ["t.usda", "t.glb", "t.####.prt"])
def test_a_long_run_needs_no_more_memory_than_a_short_one(name):
    def peak(frames):
        args = ("birds", "--set=time.warmup=0", "--set=time.fps=120", f"--steps={frames}")
        return int(shoal("run", *args, "--out", name, prefix=("time", "-f%M")).stderr.split()[-1])

    assert peak(1000) < 1.1 * peak(100)
