"""`shoal import`, checked against the update rules of the two source programs."""

import io
import struct
import subprocess
import sys
import tomllib
import zipfile
from collections.abc import Mapping
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from conftest import PROGRAM, ROOT, files, report_of, shoal
from numpy.typing import NDArray

Array = NDArray[Any]

MATRIX = np.array([[0.5, -0.8, 0.1], [0.9, 0.0, -0.3], [-1.0, 0.4, 1.0e-4]])
SAVE = {
    "particles.tsv": "x\ty\tvx\tvy\tcolor\r\n0.25\t1.0E-4\t0.0\t0.0\t1\r\n1.0\t0.5\t0\t0\t0\r\n",
    "matrix.tsv": "".join("\t".join(map(str, row)) + "\r\n" for row in MATRIX),
    "physics.toml": 'friction = 0.7\nforce = 2.5\nradius = 0.2\nboundaries = "periodic"\n',
}


def zipped(entries: Mapping[str, str], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, text in entries.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def imported(content: bytes) -> dict[str, Any]:
    """Imports into s.toml, from a file whose name gives no hint of its format."""
    Path("given").write_bytes(content)
    Path("s.toml").write_text(shoal("import", "given").stdout)
    return tomllib.loads(Path("s.toml").read_text())


def import_error(content: bytes) -> str:
    Path("given").write_bytes(content)
    result = shoal("import", "given", status=2)
    assert result.stdout == ""
    return str(result.stderr)


def state_after(steps: int, *arguments: str) -> Array:
    """Each agent's x, y, vx and vy."""
    shoal("run", "s.toml", "--steps", steps, "--final", "end.csv", *arguments)
    return np.loadtxt("end.csv", delimiter=",", skiprows=1, usecols=(4, 5, 7, 8))


def table(header: str, *columns: Array) -> str:
    text = io.StringIO()
    np.savetxt(text, np.column_stack(columns), "%.9g", "\t", header=header, comments="")
    return text.getvalue()


def test_a_save_continues_as_in_tom_mohrs_program() -> None:
    random = np.random.default_rng(1)
    p, v, color = random.random((90, 2)), random.normal(0, 0.1, (90, 2)), np.arange(90) % 3
    imported(zipped({**SAVE, "particles.tsv": table("x\ty\tvx\tvy\tcolor", p, v, color)}))

    for _ in range(3):
        offset = ((p[None] - p[:, None] + 0.5) % 1 - 0.5) / 0.2
        x = np.linalg.norm(offset, axis=2) + 9 * np.eye(90)
        tent = MATRIX[color][:, color] * np.maximum(0, 1 - abs(1.3 - 2 * x) / 0.7)
        force = (np.where(x < 0.3, x / 0.3 - 1, tent) / x)[..., None] * offset
        v = 0.7 ** (60 * 0.02) * v + 0.2 * 2.5 * 0.02 * force.sum(axis=1)
        p = (p + 0.02 * v) % 1
    assert state_after(3) == pytest.approx(np.hstack([p, v]), abs=2e-6)


def test_a_preset_moves_four_times_a_frame_as_in_hunar_ahmads_program() -> None:
    # Only green reacts, and not to itself, so the order of the species makes no difference.
    powers, radii, viscosity = [0, 35, -50, 80], [100, 300, 200, 400], 0.4
    numbers = [*powers, *radii, *3 * [0, 0, 0, 0, 50, 50, 50, 50], 10, 10, 10, 10, viscosity]
    scene = imported("".join(f"{number} " for number in numbers).encode())
    shoal("run", "s.toml", "--steps", 0, "--final", "start.csv")
    shoal("run", "s.toml", "--seconds", 0.1, "--out", "f.#.csv")

    rule = [sys.executable, str(ROOT / "scripts/ahmad_rule.py"), "given", "start.csv", "3"]
    expected = np.loadtxt(
        subprocess.check_output(rule).splitlines()[1:], delimiter=",", usecols=(1, 2)
    )
    first, last = (
        np.loadtxt(f"f.{f}.csv", delimiter=",", skiprows=1, usecols=(4, 5)) for f in "03"
    )
    assert abs(last - first).max() > 5
    assert last == pytest.approx(expected, abs=2e-3)
    room = np.subtract(scene["world"]["size"], 2 * scene["species"][0]["radius"])
    assert room.tolist() == [1600, 900]


@pytest.mark.parametrize("missing", [*combinations(SAVE, 1), *combinations(SAVE, 2)])
def test_any_entry_may_be_missing(missing: tuple[str, ...]) -> None:
    scene = imported(zipped({name: SAVE[name] for name in SAVE if name not in missing}))
    (life,), (species,) = scene["behavior"], scene["species"]
    assert life["matrix"] == ("random" if "matrix.tsv" in missing else MATRIX.tolist())
    law = (0.02, 0.02) if "physics.toml" in missing else (0.2, 0.5)
    decay = 0.02 * species["drag"]  # over a step, which also weakens that step's acceleration
    gain = life["strength"] * -np.expm1(-decay) / decay
    assert (life["radius"], gain) == pytest.approx(law)
    assert species["drag"] == pytest.approx(9.751136 if "physics.toml" in missing else 21.4005)
    assert report_of("s.toml", "--steps", 1)["agents"] == (
        10_000 if "particles.tsv" in missing else 2
    )
    for name in SAVE:
        said = f"has no {name.split('.')[0]}" in Path("s.toml").read_text()
        assert said == (name in missing)


def test_particles_may_lie_on_the_walls_of_a_clamped_world() -> None:
    scene = imported(zipped({**SAVE, "physics.toml": 'boundaries = "clamped"'}))
    assert scene["world"]["boundary"] == "walls"
    assert 'not give "radius", "friction" or "force"' in Path("s.toml").read_text()
    assert state_after(2)[:, :2] == pytest.approx(np.array([[0.25, 1e-4], [1, 0.5]]), abs=1e-6)


def test_import_writes_no_file_and_its_scene_runs_from_any_folder() -> None:
    Path("my #1 save.zip").write_bytes(zipped({f"Save/{k.upper()}": v for k, v in SAVE.items()}))
    before = files()
    scene = shoal("import", "my #1 save.zip").stdout
    assert files() == before
    Path("shots").mkdir()
    Path("shots/s.toml").write_text(scene)
    assert report_of("shots/s.toml", "--steps", 1)["agents"] == 2
    Path("end.csv").symlink_to("my #1 save.zip")
    shoal("run", "shots/s.toml", "--steps", 1, "--final", "end.csv", status=2)


def test_a_pipe_gives_a_scene_and_says_what_it_could_not_keep() -> None:
    scene = tomllib.loads(shoal("import", "-", input="0.1 0.2\n0.3 0.4\n").stdout)
    assert scene["behavior"][0]["matrix"] == [[0.1, 0.2], [0.3, 0.4]]
    piped = subprocess.run([PROGRAM, "import", "-"], input=zipped(SAVE), capture_output=True)
    assert "agents" not in tomllib.loads(piped.stdout.decode())["world"]
    assert b"no file to name" in piped.stdout


def test_a_spreadsheet_with_accents_must_be_utf8() -> None:
    text = ";grün;weiß\r\ngrün;0,5;-1\r\nweiß;0;1\r\n"
    for encoding in ("utf-16", "cp1252"):
        assert import_error(text.encode(encoding)).endswith(("as UTF-8\n", "in UTF-8\n"))
    scene = imported(text.encode("utf-8-sig"))
    assert [species["name"] for species in scene["species"]] == ["grün", "weiß"]
    assert shoal("check", "s.toml").stderr == ""


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"xl/workbook.xml": ""}, "save it as CSV"),
        ({}, "not a save"),
        ({"a/matrix.tsv": "1", "b/matrix.tsv": "1"}, '"matrix.tsv" twice'),
        ({"matrix.tsv": "1\t2\t3\n4\t5\t6\n"}, "given/matrix.tsv:2: the numbers end"),
        ({"physics.toml": "friction = 1.5"}, 'given/physics.toml:1: "friction"'),
        ({"physics.toml": "\nraduis = 1"}, 'did you mean "radius"?'),
        ({"physics.toml": 'boundaries = "peri'}, "not valid TOML"),
        ({"physics.toml": "#" * 100_001}, "the limit is 100 kB"),
        ({**SAVE, "matrix.tsv": "1"}, 'given/particles.tsv:2: "color" cannot be 1'),
        ({"particles.tsv": "x\ty\tvx\tvy\tcolor\n0.5\t0.5\t0."}, 'has no "vy"'),
        ({"particles.tsv": "x\ty\n0\t0\n"}, 'particles.tsv:1: there is no column "color"'),
        ({"particles.tsv": "x,y,color\n0,0,0\n-1,0,0"}, "tsv:3: this particle is outside"),
    ],
)
def test_a_save_of_another_layout_is_refused(entries: dict[str, str], message: str) -> None:
    assert message in import_error(zipped(entries))


def test_a_zip_that_is_truncated_or_damaged_is_refused() -> None:
    whole = zipped(SAVE, zipfile.ZIP_STORED)
    for size in [*range(4, len(whole), 23), len(whole) - 1]:
        assert "cut short" in import_error(whole[:size])
    assert "CRC error" in import_error(whole.replace(b"force = 2.5", b"force = 2.6"))


@pytest.mark.parametrize(
    ("stated", "message"), [(4_000_000_000, "the limit is 500 MB"), (10, "cannot be unpacked")]
)
def test_a_declared_size_is_checked_against_the_limit_and_the_data(
    stated: int, message: str
) -> None:
    content = bytearray(zipped({"particles.tsv": "x\ty\n" + "0\t0\n" * 100_000}))
    struct.pack_into("<I", content, 22, stated)
    struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, stated)
    assert message in import_error(bytes(content))


def test_from_accepts_a_save_only_if_it_has_particles() -> None:
    Path("save.zip").write_bytes(zipped(SAVE))
    assert report_of("particle-life", "--from", "save.zip", "--steps", 0)["agents"] == 2
    Path("save.zip").write_bytes(zipped({"matrix.tsv": "1"}))
    assert "no particles.tsv" in shoal("run", "cells", "--from", "save.zip", status=2).stderr
