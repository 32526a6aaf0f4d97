"""Starting from point clouds: PLY written by plyfile, and PRT packed from its specification."""

import os
import struct
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import report_of, shoal
from plyfile import PlyData, PlyElement

SCENE = """
world = { size = 1000 }
species = [{ name = "cod", max_speed = 900 }, { name = "50% 魚", max_speed = 900 }]
"""
POSITION = ["x", "y", "z"]
VELOCITY = ["vx", "vy", "vz"]
XYZ = np.array([[1.5, -2, 3], [-40, 50, 0.25]])
PRT_TYPES = ["<i2", "<i4", "<i8", "<f2", "<f4", "<f8", "<u2", "<u4", "<u8", "i1", "u1"]


@pytest.fixture(autouse=True)
def a_scene(in_an_empty_folder):
    Path("s.toml").write_text(SCENE)


def start(file, *arguments):
    shoal("run", "s.toml", "--from", file, "--steps=0", "--final=start.csv", *arguments)
    return pd.read_csv("start.csv")


def load_error(file, *arguments):
    return shoal("run", "s.toml", "--from", file, "--steps=0", *arguments, status=2).stderr


def records(**columns):
    """Each column is a NumPy type and its values."""
    kinds = [(name, kind, np.shape(values)[1:]) for name, (kind, values) in columns.items()]
    return np.array(list(zip(*(values for _, values in columns.values()), strict=True)), kinds)


def floats(names, values):
    return {name: ("f4", column) for name, column in zip(names, values.T, strict=True)}


def ply(columns=None, **options):
    vertices = PlyElement.describe(records(**floats(POSITION, XYZ) | (columns or {})), "vertex")
    PlyData([vertices], **options).write("p.ply")
    return "p.ply"


def meta(name, kind, value, channel=""):
    data = f"{channel}\0{name}\0".encode() + struct.pack("<i", PRT_TYPES.index(kind))
    data += np.array(value, kind).tobytes()
    return b"Meta" + struct.pack("<i", len(data)) + data


def prt(channels=None, chunks=(), version=2, count=None):
    data = records(**{"Position": ("<f4", XYZ)} | (channels or {}))
    extra = b"".join(chunks) + b"Stop\0\0\0\0" if version > 1 else b""
    head = b"\xc0PRT\r\n\x1a\n" + struct.pack(
        "<i32s", 56 + len(extra), b"Extensible Particle Format"
    )
    head += struct.pack("<iq", version, len(data) if count is None else count) + extra
    head += struct.pack("<3i", 4, len(data.dtype), 44)
    for name, (kind, offset) in data.dtype.fields.items():
        arity = kind.itemsize // kind.base.itemsize
        head += struct.pack("<32s3i", name.encode(), PRT_TYPES.index(kind.base), arity, offset)
    Path("p.prt").write_bytes(head + zlib.compress(data.tobytes()))
    return "p.prt"


def csv():
    pd.DataFrame(XYZ, columns=POSITION).to_csv("p.csv", index=False)
    return "p.csv"


@pytest.mark.parametrize("options", [{"text": True}, {"byte_order": "<"}, {"byte_order": ">"}])
def test_ply_of_any_types_and_order_among_other_elements(options):
    vertices = records(
        id=("u4", [4_000_000_000, 7]),
        Z=("i2", [-300, 2]),
        # plyfile forgets to swap the bytes of an element that has both lists and numbers.
        uv=("f4", [0, 1] if options.get("byte_order") == ">" else [[0, 1], [2, 3]]),
        vy=("i1", [-128, 127]),
        x=("f8", [0.1, -2.5]),
        species=("u1", [1, 0]),
        vx=("u2", [513, 0]),
        vz=("i4", [-9, 9]),
        y=("f4", [1.25, -0.5]),
    )
    faces = records(vertex_indices=("i4", [[0, 1, 0]]))
    parts = {"face": faces, "vertex": vertices, "edge": records(vertex1=("i4", [10, 32]))}
    PlyData([PlyElement.describe(data, name) for name, data in parts.items()], **options).write("p")
    assert start("p")[["id", "species", *POSITION, *VELOCITY]].to_numpy().tolist() == [
        [7, "cod", -2.5, -0.5, 2, 0, 127, 9],
        [4_000_000_000, "50% 魚", 0.1, 1.25, -300, 513, -128, -9],
    ]


def test_text_ply_as_windows_saves_it():
    head, data = Path(ply(text=True)).read_text().split("end_header")
    text = f"{head}end_header{data.replace('.', ',')}"
    Path("P.PLY").write_text(text, "utf-8-sig", newline="\r\n")
    assert np.array_equal(start("P.PLY")[POSITION], XYZ)


def test_the_comments_of_a_ply_give_its_species_unit_up_axis_and_speed():
    comments = ["species 0 50%25%20%E9%AD%9A", "species 1 unused", "species 2 cod", "speed 4"]
    comments += ["meters_per_unit 0.01", "up z", "speed 9 of the scanner", "up and away"]
    agents = start(ply(floats(VELOCITY, 8 * XYZ) | {"species": ("u2", [0, 2])}, comments=comments))
    assert agents.species.tolist() == ["50% 魚", "cod"]
    assert np.allclose(agents[POSITION], [[0.015, 0.03, 0.02], [-0.4, 0.0025, -0.5]])
    assert np.allclose(agents[VELOCITY], 2 * agents[POSITION])


def test_an_exported_point_cloud_reads_back_to_the_same_state():
    written = report_of("s.toml", "--steps=3", "--set=time.speed=4", "--final=end.ply")
    assert report_of("s.toml", "--steps=0", "--from=end.ply")["state_hash"] == written["state_hash"]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("kind", ["<f2", "<f4", "<f8"])
def test_prt_of_either_version_and_any_precision(kind, version):
    velocity = np.array([[2**-24, -(2**-15), 0.333], [512, -0.1, 7]], kind)
    channels = {"Position": (kind, XYZ), "Age": ("u1", [1, 2]), "Velocity": (kind, velocity)}
    agents = start(prt(channels, version=version))
    assert agents.id.tolist() == [0, 1]
    assert np.array_equal(agents[POSITION], XYZ)
    assert np.array_equal(agents[VELOCITY].astype("f4"), velocity.astype("f4"))


def test_the_metadata_of_a_prt_gives_its_unit_up_axis_and_speed():
    chunks = [meta("LengthUnitInMeters", "<f8", 0.01), meta("CoordSys", "<i4", 2)]
    chunks += [b"Othr\2\0\0\0hi", meta("ShoalSpeed", "<f8", 4), meta("CoordSys", "<i4", 1, "Color")]
    channels = {"Velocity": ("<f4", 8 * XYZ), "ID": ("<i4", [5, -1]), "Species": ("<i4", [1, 0])}
    agents = start(prt(channels, chunks))
    assert agents[["id", "species"]].to_numpy().tolist() == [[5, "50% 魚"], [2**32 - 1, "cod"]]
    assert np.allclose(agents[POSITION], [[0.015, 0.03, 0.02], [-0.4, 0.0025, -0.5]])
    assert np.allclose(agents[VELOCITY], 2 * agents[POSITION])


def test_a_prt_of_many_particles_is_read_whole():
    positions = np.random.default_rng(1).uniform(-400, 400, (20_000, 3)).astype("f4")
    assert np.array_equal(
        start(prt({"Position": ("<f4", positions)}))[POSITION].astype("f4"), positions
    )


@pytest.mark.skipif("SHOAL_TEST_DATA" not in os.environ, reason="needs SHOAL_TEST_DATA")
def test_a_prt_from_thinkbox_fills_the_bounds_that_it_states():
    file = Path(os.environ["SHOAL_TEST_DATA"], "thinkbox-prt/prt_fractal_for_krscene.prt")
    centimeters = struct.unpack_from("<4x6f", file.read_bytes().split(b"BoundBox\0")[1])
    positions = start(file)[POSITION]
    assert len(positions) == 312
    assert np.allclose([*positions.min(), *positions.max()], np.array(centimeters) / 100)


@pytest.mark.parametrize("write", [csv, ply, prt])
def test_the_scene_gives_the_unit_and_up_axis_of_any_format(write):
    keys = ("--set=world.agents.units=ft", "--set=world.agents.up=z")
    feet = np.array([[1.5, 3, 2], [-40, 0.25, -50]])
    assert np.allclose(start(write(), *keys)[POSITION], 0.3048 * feet)
    flat = start(write(), *keys, "--set=world.dimensions=2")
    assert np.allclose(flat[POSITION], 0.3048 * feet * [1, 1, 0])


def test_the_scene_overrides_what_the_file_says():
    ply(comments=["meters_per_unit 0.01", "up z"])
    keys = 'agents = { file = "p.ply", units = 2, up = "y" }, size'
    Path("s.toml").write_text(SCENE.replace("size", keys))
    shoal("run", "s.toml", "--steps=0", "--final=start.csv")
    assert np.array_equal(pd.read_csv("start.csv")[POSITION], 2 * XYZ)


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (lambda: ply({"y": ("f4", [0, np.nan])}), 'p.ply, point 1: "y" cannot be nan'),
        (lambda: ply({"y": ("f4", [501, 0])}), "point 0: this agent is outside the walls"),
        (lambda: ply({"id": ("i4", [3, 3])}), "point 1: id 3 is also on point 0"),
        (lambda: ply({"id": ("i4", [-1, 3])}), '"id" cannot be -1'),
        (lambda: ply({"X": ("f4", [1, 2])}), 'two properties are named "x"'),
        (lambda: ply({"z": ("f4", [[1], [2]])}), 'no property "z"'),
        (lambda: ply({"species": ("u1", [0, 2])}), '"species" cannot be 2'),
        (lambda: ply({"species": ("u1", [0, 0])}, comments=["species 0 cdo"]), 'mean "cod"?'),
        (lambda: ply(comments=["speed 0"]), "a speed of 0"),
        (lambda: prt(chunks=[meta("LengthUnitInMeters", "<f8", np.nan)]), "a unit of nan"),
        (lambda: prt(chunks=[meta("CoordSys", "<i4", 3)]), "export it right-handed"),
        (lambda: prt({"Position": ("<f2", [[0, np.inf, 0]])}), '"y" cannot be inf'),
        (lambda: prt({"Position": ("<f4", XYZ[:, :2])}), '"Position" has 2 numbers'),
        (lambda: prt(version=3), "unknown version"),
        (lambda: prt(count=-1), "did not finish"),
        (lambda: prt(count=3), "fewer particles than its header says"),
        (lambda: prt(count=1), "do not end as its header"),
    ],
)
def test_bad_points_are_refused_with_the_cause(write, words):
    assert words in load_error(write())


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("-2 3\n", "-2 3 4\n", "a line has more or fewer numbers"),
        ("vertex 2", "vertex 1", "more data than its header says"),
        ("50", "5O", 'p.ply:9: "5O" is not a number'),
        ("element vertex", "element point", 'no element "vertex"'),
    ],
)
def test_text_ply_that_differs_from_its_header_is_refused(old, new, words):
    Path("p.ply").write_text(Path(ply(text=True)).read_text().replace(old, new))
    assert words in load_error("p.ply")


@pytest.mark.parametrize("write", [ply, prt])
def test_every_truncation_is_refused(write):
    file = Path(write())
    whole = file.read_bytes()
    for size in range(len(whole)):
        file.write_bytes(whole[:size])
        assert "cut short" in load_error(file), size
