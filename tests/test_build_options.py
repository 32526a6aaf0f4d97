"""Builds with options off, and with a column added to the table."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import plyfile
import vtk
from conftest import BUILD, ROOT, only_full, output_of, unsanitized
from numpy.testing import assert_array_equal
from pxr import Usd
from vtk.util.numpy_support import vtk_to_numpy

#: The only C functions that the core may call: memory, arithmetic, strings, and the C++ runtime's.
C_LIBRARY = re.compile(
    r"_Z.*|__.*|_Unwind_.*|_GLOBAL_OFFSET_TABLE_|"
    r"mem(chr|cmp|cpy|move|set)|str(cmp|len|ncmp|tol)|malloc|free|abort|div|toupper|tolower|"
    r"snprintf|"
    r"(a?(sin|cos|tan)2?|sincos|sqrt|cbrt|hypot|pow|exp2?|log(2|10)?|ceil|floor|trunc|l?l?round|"
    r"l?l?rint|nearbyint|fma|fmod|frexp|ldexp|scalbn|nextafter|remainder)f?|"
    r"pthread_mutex_(un)?lock"  # std::mutex, inlined
)


def build(source, folder, *options, targets):
    launcher = "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"
    output_of("cmake", "-S", source, "-B", folder, "-G", "Ninja", launcher, *options)
    output_of("cmake", "--build", folder, "--target", *targets)


@unsanitized
def test_the_core_builds_alone_and_links_nothing_else():
    core = ROOT / "build/core"
    absent = ("assimp", "PkgConfig", "PNG", "TBB", "ZLIB")
    hidden = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in absent]
    build(ROOT, core, "--preset=core", *hidden, targets=["shoal_c", "first_flock", "game_loop"])

    archives = sorted(core.rglob("*.a"))
    assert {archive.name for archive in archives} == {
        "libshoal.a",
        "libshoal_core.a",
        "libshoal_visual.a",
        "libshoal_c_api.a",
    }
    called = output_of("nm", "--undefined-only", "--format=just-symbols", *archives).split()
    assert {name for name in called if not C_LIBRARY.fullmatch(name)} == set()
    # Of <filesystem>, only the class `path` touches no disk.
    in_cpp = output_of("c++filt", input="\n".join(called)).splitlines()
    on_disk = re.compile(r"fstream|filebuf|^std::filesystem::(?!__cxx11::path|hash_value)")
    assert [name for name in in_cpp if on_disk.search(name)] == []

    for example in ("examples/first_flock", "examples/game_loop"):
        assert output_of(core / example) == output_of(BUILD / example)


@only_full
def test_the_program_works_without_model_files_or_vulkan():
    folder = ROOT / "build/plain"
    options = ["--preset=release", "-DSHOAL_MODEL_FILES=OFF", "-DSHOAL_VULKAN=OFF"]
    build(ROOT, folder, *options, "-DCMAKE_DISABLE_FIND_PACKAGE_assimp=ON", targets=["shoal_cli"])

    def run(*arguments):
        command = [folder / "bin/shoal", "run", "--steps=1", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    assert run("blobs", "--out=b.usda").returncode == 0
    assert "-DSHOAL_VULKAN=ON" in run("mill", "--out=a.png").stderr
    assert "-DSHOAL_VULKAN=ON" in run("mill", "--backend=gpu").stderr
    assert "-DSHOAL_MODEL_FILES=ON" in run(ROOT / "tests/fixtures/scene-v1-set.toml").stderr


NEW_ROW = 'SHOAL_COLUMN(mood, float, "mood", true, kLinear, kExports, false, 64)\n'
#: Stands in for a behavior that would write the column.
SET_MOOD = "if (state.step == 0) state.mood[i] = 0.5F * static_cast<float>(state.id[i]);\n"
IN_PYTHON = """
import shoal
simulation = shoal.Simulation.load("half.shoal", backend="gpu")
simulation.remove([0])
simulation.advance(0.11)
print(simulation.column("mood").tolist())
"""


@only_full
def test_a_new_row_of_the_column_table_reaches_everything():
    for folder in ("apps", "bench", "cmake", "examples", "include", "python", "scenes", "src"):
        shutil.copytree(ROOT / folder, folder)
    for name in ("CMakeLists.txt", "LICENSE"):
        shutil.copy(ROOT / name, name)
    table, spawn = (
        Path("src/core/model/state/columns.inl"),
        Path("src/core/model/spawning/spawn.cpp"),
    )
    table.write_text(table.read_text() + NEW_ROW)
    loop = "    state.next_id = std::max("
    spawn.write_text(spawn.read_text().replace(loop, SET_MOOD + loop, 1))
    options = ["-DSHOAL_PYTHON=ON", f"-DPython_EXECUTABLE={sys.executable}", "-DSHOAL_VIEWER=OFF"]
    options.append("-DCMAKE_BUILD_TYPE=None")  # quick, and shows that the code builds unoptimized
    build(".", "b", *options, "-DSHOAL_MODEL_FILES=OFF", targets=["shoal_cli", "shoal_python"])

    Path("s.toml").write_text(
        "species = [{ count = 50, max_speed = 2 }]\nbehavior = [{ type = 'flock' }]"
    )
    expected = 0.5 * np.arange(50)
    output_of("b/bin/shoal", "run", "s.toml", "--steps=5", "--checkpoint=half.shoal")
    for backend in ("cpu", "gpu", "reference"):
        for name in ("a.csv", "a.ply", "a.vtp", "a.usda"):
            resumed = ["--resume=half.shoal", "--steps=10", f"--backend={backend}"]
            output_of("b/bin/shoal", "run", *resumed, f"--final={name}")
        assert_array_equal(pd.read_csv("a.csv").mood, expected)
        assert_array_equal(plyfile.PlyData.read("a.ply")["vertex"]["mood"], expected)
        reader = vtk.vtkXMLPolyDataReader(file_name="a.vtp")
        reader.Update()
        assert_array_equal(
            vtk_to_numpy(reader.GetOutput().GetPointData().GetArray("mood")), expected
        )
        stage = Usd.Stage.Open(shutil.copy("a.usda", f"{backend}.usda"))
        (dots,) = [prim for prim in stage.Traverse() if prim.GetTypeName() == "Points"]
        assert_array_equal(dots.GetAttribute("primvars:mood").Get(0), expected)

    environment = {**os.environ, "PYTHONPATH": "b/python"}
    assert (
        output_of(sys.executable, "-c", IN_PYTHON, env=environment) == f"{expected[1:].tolist()}\n"
    )
    # What the release saved lacks the column, which then starts at zero.
    old = ROOT / "tests/fixtures/checkpoint-v3-python.shoal"
    output_of("b/bin/shoal", "run", "--resume", old, "--final=old.csv")
    assert pd.read_csv("old.csv").mood.tolist() == [0]
