"""CSV and PLY outputs, measurements and memory use."""

import csv
import json
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from conftest import ROOT, only_full, report_of, shoal, unsanitized
from plyfile import PlyData

SCENE = ROOT / "tests/fixtures/scene-v1.toml"


def table(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def vectors(rows, *columns):
    return np.array([[row[column] for column in columns] for row in rows], np.float32)


def test_a_table_has_every_frame_in_id_order():
    shoal("run", SCENE, "--seconds", 0.2, "--out", "run.csv", "--final", "end.csv")
    rows = table("run.csv")
    assert list(rows[0]) == ["frame", "time", "id", "species", "x", "y", "z", "vx", "vy", "vz"]
    assert [(int(r["frame"]), int(r["id"])) for r in rows] == [
        (frame, agent) for frame in range(3) for agent in range(1103)
    ]
    assert float(rows[-1]["time"]) == pytest.approx(2 * 2 / 24)
    assert {row["time"] for row in table("end.csv")} == {"0.2"}


def test_a_ply_sequence_holds_what_the_table_does():
    shoal("run", SCENE, "--seconds", 0.1, "--out", "f.###.ply", "--out", "f.#.csv")
    assert sorted(path.name for path in Path().glob("*.ply")) == ["f.000.ply", "f.001.ply"]
    points, rows = PlyData.read("f.001.ply")["vertex"].data, table("f.1.csv")
    assert np.array_equal(vectors(points, "x", "y", "z"), vectors(rows, "x", "y", "z"))
    # The scene plays at twice the speed.
    assert np.array_equal(vectors(points, "vx", "vy", "vz"), 2 * vectors(rows, "vx", "vy", "vz"))
    assert list(points["id"]) == list(range(1103))
    assert list(np.bincount(points["species"])) == [400, 234, 233, 233, 3]
    assert (points[0]["red"], points[0]["green"], points[0]["blue"]) == (0x4F, 0xA3, 0xD1)
    assert 0.05 <= points["radius"][:400].min() < 0.06 < 0.14 < points["radius"][:400].max() <= 0.15


@pytest.mark.parametrize("name", ["a,b", 'say "hi"', "魚 ريم", "a;b 100%", "1", "end_header"])
def test_an_awkward_species_name_stays_plain_text(name):
    Path("s.toml").write_text(f"[[species]]\n[[species]]\nname = {json.dumps(name)}\n")
    first = report_of("s.toml", "--steps", 0, "--final", "a.csv", "--out", "a#.ply")
    assert table("a.csv")[-1]["species"] == name
    assert unquote(PlyData.read("a0.ply").comments[-1].split()[-1]) == name
    assert report_of("s.toml", "--steps", 0, "--from", "a.csv")["state_hash"] == first["state_hash"]


def test_an_awkward_path_is_just_a_path():
    shoal("run", "boids-2d", "--steps", 0, '--final=-it\'s a "run".csv')
    assert [path.name for path in Path().iterdir()] == ['-it\'s a "run".csv']


def test_a_stream_is_written_and_not_replaced():
    printed = shoal("run", "boids-2d", "--steps", 1, "--report", "/dev/stdout").stdout
    assert json.loads(printed)["steps"] == 1
    assert Path("/dev/stdout").is_symlink()


def test_measurements_follow_from_the_table():
    one_group = "--set=measure.link_distance=1000"
    shoal("run", SCENE, "--seconds", 0.2, "--measure", "m.csv", one_group)
    shoal("run", SCENE, "--seconds", 0.16, "--final", "f2.csv")  # the step before frame 2
    measured = table("m.csv")
    assert len(measured) == 3
    rows = table("f2.csv")
    p, v = (vectors(rows, *axes).astype(float) for axes in ("xyz", ("vx", "vy", "vz")))
    speed = np.linalg.norm(v, axis=1, keepdims=True)
    outward = p - p.mean(0)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    distances = np.linalg.norm(p[:, None] - p, axis=2) + np.diag(np.full(len(p), np.inf))
    variances, axes = np.linalg.eigh(np.cov(p.T, bias=True))
    assert {key: float(value) for key, value in measured[2].items()} == pytest.approx(
        {
            "frame": 2,
            "time": 0.16,
            "agents": 1103,
            "polarization": np.linalg.norm((v / speed).mean(0)),
            "rotation": np.linalg.norm(np.cross(outward, v / speed).mean(0)),
            "mean_speed": speed.mean(),
            "nearest_distance": distances.min(1).mean(),
            "groups": 1,
            "largest_group": 1103,
            **dict(zip(("thickness", "width", "length"), 2 * np.sqrt(5 * variances), strict=True)),
            "tilt": np.degrees(np.arccos(abs(axes[1, 0]))),
            **Counter(f"agents_{row['species']}" for row in rows),
        },
        abs=1e-6,
        rel=1e-6,
    )


def peak_bytes(*arguments):
    shoal("run", *arguments, prefix=("time", "-f", "%M", "-o", "peak"))
    return 1024 * int(Path("peak").read_text())


@unsanitized
def test_memory_does_not_grow_with_the_length_of_the_run():
    Path("sink.csv").symlink_to("/dev/null")
    args = ("bench-life-2d", "--agents", 20000, "--out", "sink.csv", "--steps")
    # The 360 frames of the longer run would take 300 MB. The allocator alone may add a few.
    assert peak_bytes(*args, 600) < peak_bytes(*args, 20) + 15e6


@unsanitized
def test_a_far_agent_adds_little_memory():
    shoal("run", "bench-life-3d", "--steps", 0, "--final", "a.csv")
    Path("b.csv").write_text(Path("a.csv").read_text() + "0,0,100000,red,1e6,1e6,1e6,0,0,0\n")
    args = ("bench-life-3d", "--set", "world.boundary=open", "--steps", 3, "--from")
    assert peak_bytes(*args, "b.csv") < 1.2 * peak_bytes(*args, "a.csv")


@only_full
@pytest.mark.parametrize(
    ("scene", "bytes_per_agent"), [("bench-life-3d", 100), ("bench-flock-3d", 160)]
)
def test_ten_million_agents_fit_their_budget(scene, bytes_per_agent):
    assert peak_bytes(scene, "--agents", 10_000_000, "--steps", 2) <= bytes_per_agent * 10_000_000
