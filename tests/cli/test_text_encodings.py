"""Scenes, tables and matrices in the encodings and layouts of editors and spreadsheets."""

import re
import tomllib
import unicodedata
from pathlib import Path

import pytest
from conftest import shoal

SCENE = '# Blåtorsk\n[[species]]\nname = "cod"\ncount = 2\n[[species]]\nname = "Skrå"\ncount = 1\n'
TABLE = "species,x,y,z\nSkrå,1.5,-2,0.25\n"
MATRIX = ",cod,Skrå\ncod,0.5,-1\nSkrå,0.25,0\n"

ENCODINGS = pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-8", "\r")]
)
LAYOUTS = pytest.mark.parametrize(
    "lay_out",
    [
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: "My fish\n\n" + text.replace(",", "\t").replace("\n", "\t\n\n"),
        lambda text: "".join('"' + row.replace(",", '","') + '"\n' for row in text.splitlines()),
    ],
)


def start(*arguments):
    """Each agent's species and position."""
    shoal("run", "s.toml", "--steps=0", "--final=start.csv", *arguments)
    return [row.split(",")[3:7] for row in Path("start.csv").read_text().splitlines()[1:]]


@ENCODINGS
def test_a_scene(encoding, line_end):
    Path("s.toml").write_text(SCENE, encoding, newline=line_end)
    assert [agent[0] for agent in start()] == ["cod", "cod", "Skrå"]


@ENCODINGS
@LAYOUTS
def test_an_agent_table(encoding, line_end, lay_out):
    Path("s.toml").write_text(SCENE)
    Path("t.csv").write_text(lay_out(TABLE), encoding, newline=line_end)
    assert start("--from=t.csv") == [["Skrå", "1.5", "-2", "0.25"]]


@ENCODINGS
@LAYOUTS
def test_a_matrix(encoding, line_end, lay_out):
    Path("m.csv").write_text(lay_out(MATRIX), encoding, newline=line_end)
    scene = tomllib.loads(shoal("import", "m.csv").stdout)
    assert [species["name"] for species in scene["species"]] == ["cod", "Skrå"]
    assert scene["behavior"][0]["matrix"] == [[0.5, -1], [0.25, 0]]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "cp1252"])
def test_text_in_another_encoding_is_refused_with_the_remedy(encoding):
    Path("s.toml").write_text(SCENE)
    for text, command in [
        (SCENE, "check f.txt"),
        (TABLE, "check s.toml --from f.txt"),
        (MATRIX, "import f.txt"),
    ]:
        Path("f.txt").write_text(text, encoding)
        message = shoal(*command.split(), status=2, errors="replace").stderr
        assert re.match(r".*f\.txt.*save .* UTF-8", message)


def test_a_stray_byte_in_a_scene_is_refused_with_its_line():
    Path("s.toml").write_bytes(SCENE.encode() + b"# 20\xb0\n")
    assert "s.toml:8: this is not UTF-8" in shoal("check", "s.toml", status=2).stderr


def test_bytes_in_titles_and_unused_cells_are_not_looked_at():
    Path("s.toml").write_text(SCENE)
    Path("t.csv").write_text("Blåtorsk\nx,y,z,Größe\n1,2,3,20°\n", "cp1252")
    assert start("--from=t.csv") == [["cod", "1", "2", "3"]]
    Path("m.csv").write_text("Blåtorsk\n0.5,-1\n0.25,0\n", "cp1252")
    scene = tomllib.loads(shoal("import", "m.csv").stdout)
    assert scene["behavior"][0]["matrix"] == [[0.5, -1], [0.25, 0]]


def test_a_species_may_be_in_any_case_unless_two_fit():
    Path("s.toml").write_text(SCENE)
    Path("t.csv").write_text("species,x,y,z\nskrå,0,0,0\nCOD,1,1,1\n")
    assert [agent[0] for agent in start("--from=t.csv")] == ["Skrå", "cod"]
    Path("s.toml").write_text(SCENE + '[[species]]\nname = "Cod"\n')
    assert 't.csv:3: the scene has no species "COD"' in (
        shoal("run", "s.toml", "--from=t.csv", status=2).stderr
    )


def test_a_name_that_only_looks_like_the_scenes_is_explained():
    Path("s.toml").write_text(SCENE)
    Path("t.csv").write_text(unicodedata.normalize("NFD", TABLE))
    assert "encoded differently" in shoal("run", "s.toml", "--from=t.csv", status=2).stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("size =\u00a040", "no-break space"),
        ("boundary = \u201cwrap\u201d", "straight quotes"),
        ("center = [\u22121, 0, 0]", "plain hyphen"),
        ('agents = "C:\\Users\\me\\start.csv"', "write / for \\"),
        ("size = 1,5", "decimals with a point"),
    ],
)
def test_a_typo_that_breaks_a_scene_is_named(line, cause):
    Path("s.toml").write_text(f"[world]\n{line}\n{SCENE}")
    message = shoal("check", "s.toml", status=2).stderr
    assert message.startswith("s.toml:2: ")
    assert cause in message
