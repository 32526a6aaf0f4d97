"""The docs, the example and the check of the layers."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import trimesh
from conftest import BUILD, PROGRAM, ROOT, code_blocks, only_full, output_of, shoal


def test_the_page_of_scene_keys_is_current():
    page = (ROOT / "docs/reference/scene-keys.md").read_text()
    assert page == output_of(BUILD / "bin/shoal_scene_reference")


def test_the_scenes_in_the_docs_are_valid():
    pages = ["README.md", *(ROOT / "docs").rglob("*.md")]
    scenes = [scene for page in pages for scene in code_blocks(page, "toml")]
    assert scenes
    for model in ("animal.glb", "set.glb"):  # the tutorial's reader brings these
        trimesh.creation.box([2, 2, 4]).export(model)
    for scene in scenes:
        Path("s.toml").write_text(scene)
        assert shoal("check", "s.toml").stderr == ""


def test_the_links_in_the_docs_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]:
        for target in re.findall(r"\]\((?!https://)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"


def test_the_pictures_in_the_docs_are_small():
    sizes = {path.name: path.stat().st_size for path in (ROOT / "docs/pictures").iterdir()}
    readme = (ROOT / "README.md").read_text()
    assert 0 < sum(size for name, size in sizes.items() if f"/{name}" in readme) < 4e6
    assert sum(sizes.values()) < 6e6


def test_each_built_in_scene_has_a_thumbnail():
    thumbnails = {path.stem for path in (ROOT / "apps/viewer/thumbnails").iterdir()}
    assert thumbnails == {path.stem for path in (ROOT / "scenes").glob("*.toml")}


@only_full
def test_the_commands_in_the_readme_run():
    (commands,) = [block for block in code_blocks("README.md", "sh") if block.startswith("shoal")]
    environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"}
    assert subprocess.run(["bash", "-e", "-c", commands], env=environment).returncode == 0


def test_the_example_is_in_the_docs_and_matches_the_program():
    (shown,) = code_blocks("docs/guides/cpp-library.md", "cpp")
    assert shown in (ROOT / "examples/first_flock.cpp").read_text()

    shoal("run", "boids-3d", "--set=behavior.flock.cohesion=2", "--steps=120", "--final=end.csv")
    expected = Path("end.csv").read_text().splitlines()[1].split(",")[4:7]
    printed = output_of(BUILD / "examples/first_flock").split()
    assert printed == [f"{float(number):.6g}" for number in expected]


def test_the_check_of_the_layers_catches_a_wrong_include():
    for folder in ("src", "include"):
        shutil.copytree(ROOT / folder, folder)
    Path("src/core/cpu/bad.hpp").write_text('#include "io/scene_file.hpp"\n#include <unistd.h>\n')
    Path("include/shoal/bad.hpp").write_text("#include <fmt/core.h>\n")
    command = [sys.executable, ROOT / "scripts/check_layers.py", "."]
    assert subprocess.run(command, capture_output=True, text=True).stderr.splitlines() == [
        "src/core/cpu/bad.hpp may not include io/scene_file.hpp",
        "src/core/cpu/bad.hpp may not include unistd.h",
        "include/shoal/bad.hpp is public, and may not include fmt/core.h",
    ]
