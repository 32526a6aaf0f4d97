"""What Shoal saves moves with its folder, reads back whole, and never replaces what it read."""

import csv
import os
import shutil
from pathlib import Path

import PIL.Image
import pytest
from conftest import files, report_of, shoal

WALL = "v -5 -5 0\nv 5 -5 0\nv 0 5 {}\nf 1 2 3\n"
FISH = "v 0 0 1\nv 0 1 -1\nv 1 0 -1\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"


def project(folder):
    folder = Path(os.fsdecode(folder))
    (folder / "out").mkdir(parents=True)
    (folder / "100% wall.obj").write_text(WALL.format(0))
    (folder / "fish.obj").write_text(FISH)
    (folder / "s.toml").write_text(
        'species = [{ count = 9, model = "fish.obj" }]\nobstacle = [{ file = "100% wall.obj" }]'
    )
    return folder


@pytest.mark.parametrize("folder", [b"here", b"caf\xe9"])
@pytest.mark.parametrize("checkpoint", ["c.shoal", "out/c.shoal"])
def test_a_checkpoint_resumes_after_its_folder_has_moved(folder, checkpoint):
    here = project(folder)
    whole = report_of(here / "s.toml", "--steps=4")["state_hash"]
    shoal("run", here / "s.toml", "--steps=2", "--checkpoint", here / checkpoint)
    assert report_of("--resume", here / checkpoint, "--steps=4")["state_hash"] == whole

    there = here.rename("there")
    assert report_of("--resume", there / checkpoint, "--steps=4")["state_hash"] == whole
    (there / "fish.obj").write_text(FISH + "# edited\n")
    changes = shoal("run", "--resume", there / checkpoint).stderr
    assert changes == f"changed since the checkpoint: the file {there.resolve()}/fish.obj\n"


@pytest.mark.parametrize("folder", [b"here", b"caf\xe9"])
def test_a_checkpoint_that_has_moved_alone_finds_its_files_where_they_were(folder):
    shoal("run", project(folder) / "s.toml", "--steps=2", "--checkpoint=c.shoal")
    Path("backup").mkdir()
    shutil.move("c.shoal", "backup")
    assert report_of("--resume=backup/c.shoal", "--steps=4")["steps_run"] == 2


@pytest.mark.parametrize("output", ["fish.01.png", "fish.##.png"])
def test_no_output_replaces_the_texture_of_a_model(output):
    Path("fish.obj").write_text("mtllib fish.mtl\n" + FISH)
    Path("fish.mtl").write_text("newmtl a\nmap_Kd fish.01.png\n")
    PIL.Image.new("RGB", (2, 2), "red").save("fish.01.png")
    Path("s.toml").write_text('species = [{ count = 5, model = "fish.obj" }]')
    before = files()
    result = shoal("run", "s.toml", "--steps=8", "--size=32x32", f"--out={output}", status=2)
    assert "would overwrite the input" in result.stderr
    assert files() == before


AGING = """
[[species]]
count = 0
model = "bird"
lifespan = [1, 2]
shrink = true
[[emitter]]
rate = 20
speed = 3
[[behavior]]
type = "spring"
"""


def rows(name):
    with Path(name).open() as file:
        return [
            {k: v for k, v in row.items() if k not in ("frame", "time")}
            for row in csv.DictReader(file)
        ]


@pytest.mark.parametrize("name", ["a.csv", "a.ply", "a.prt"])
@pytest.mark.parametrize("up", ["y", "z"])
def test_orientations_phases_and_ages_are_read_back(name, up):
    Path("s.toml").write_text(AGING)
    shoal("run", "s.toml", "--seconds=0.5", "--final=saved.csv")
    shoal("run", "s.toml", "--seconds=0.5", f"--final={name}", f"--up={up}")
    shoal(
        "run",
        "s.toml",
        "--steps=0",
        f"--from={name}",
        f"--set=world.agents.up={up}",
        "--final=read.csv",
    )
    assert rows("read.csv") == rows("saved.csv")
    # The emitter makes an agent every 0.05 s.
    ages = [float(row["age"]) for row in rows("read.csv")]
    assert ages == pytest.approx([0.45 - 0.05 * k for k in range(10)], abs=0.01)


def test_a_table_with_no_ages_tells_them_by_its_scales():
    Path("s.toml").write_text("species = [{ lifespan = 2, shrink = true }]")
    Path("a.csv").write_text("x,y,z,scale\n0,0,0,0.25\n")
    shoal("run", "s.toml", "--steps=0", "--from=a.csv", "--final=read.csv")
    assert rows("read.csv")[0]["age"] == "1.5"


def test_a_ply_of_surfaces_is_not_taken_for_agents():
    Path("s.toml").write_text('world.boundary = "open"\nspecies = [{ count = 3 }]\nsurface = [{}]')
    shoal("run", "s.toml", "--steps=0", "--final=s.ply")
    assert (
        "surfaces, and not its agents" in shoal("check", "s.toml", "--from=s.ply", status=2).stderr
    )
