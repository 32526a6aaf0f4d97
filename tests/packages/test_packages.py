"""Installs what scripts/package made as a user would, outside the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from conftest import BUILD, PROGRAM, ROOT, output_of, report_of

DIST = ROOT / "build/dist"
RUN = ("reef", "--steps=20", "--set=time.warmup=0")
IN_PYTHON = """
import shoal
scene = shoal.Scene.load("reef")
scene.set("time.warmup", 0)
simulation = shoal.Simulation(scene)
simulation.step(20)
print(simulation.state_hash)
scene.set("time.duration", 0.1)
assert shoal.sweep(scene, seeds=2, cache=False, progress=False).error.isna().all()
"""
#: The libraries that manylinux guarantees, except those for a window.
SYSTEM_LIBRARIES = re.compile(r"lib(c|m|gcc_s|stdc\+\+|z|dl|pthread|rt)\.so|ld-linux")


@pytest.fixture(autouse=True)
def away_from_the_checkout(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setenv("CCACHE_BASEDIR", str(tmp_path))
    monkeypatch.setenv("CMAKE_CXX_COMPILER_LAUNCHER", "ccache")
    monkeypatch.setenv("CMAKE_GENERATOR", "Ninja")


@pytest.fixture
def expected_hash():
    return report_of(*RUN)["state_hash"]


@pytest.fixture
def repository():
    """The source archive as a git repository, so that one build tests both."""
    (archive,) = DIST.glob("*.tar.gz")
    with tarfile.open(archive) as opened:
        opened.extractall(filter="data")
    folder = Path(archive.name.removesuffix(".tar.gz")).resolve()
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    for command in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-qm", "Source"]):
        output_of(*git, *command)
    return folder


def in_mount_namespace(*mounts):
    """A command prefix that first runs `mounts` in a private mount namespace."""
    script = " && ".join([*mounts, 'exec "$@"'])
    return ("unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh")


def hiding(*paths):
    return in_mount_namespace(
        *(
            f"mount -t tmpfs none {p}" if Path(p).is_dir() else f"mount --bind /dev/null {p}"
            for p in paths
        )
    )


def libraries_of(program):
    paths = re.findall(r"=> (/\S+)", output_of("ldd", program))
    return {Path(path).resolve() for path in paths if not SYSTEM_LIBRARIES.search(path)}


def installed(requirement):
    output_of(sys.executable, "-m", "venv", "env")
    output_of("env/bin/pip", "install", "--quiet", requirement)


def assert_python_and_cli_run(expected_hash, prefix=()):
    assert output_of(*prefix, "env/bin/python", "-c", IN_PYTHON).strip() == expected_hash
    assert expected_hash in output_of(*prefix, "env/bin/shoal", "run", *RUN, "--out=run.glb")
    assert Path("run.glb").read_bytes().startswith(b"glTF")


def test_the_wheel_runs_with_none_of_shoals_debian_packages(expected_hash):
    (wheel,) = DIST.glob("*manylinux*.whl")
    installed(wheel)
    # Python's own modules need some of the same libraries, as do the tools that hide the rest.
    modules = Path(output_of("env/bin/python", "-c", "import _bz2; print(_bz2.__file__)").strip())
    needed = [path for path in modules.parent.glob("*.so") if "tkinter" not in path.name]
    hidden = libraries_of(PROGRAM).difference(*map(libraries_of, [shutil.which("mount"), *needed]))
    assert {"libtbb", "libhwy", "libassimp", "libfmt", "libzip", "libpng16"} <= {
        p.name.split(".")[0] for p in hidden
    }

    bare = hiding(*hidden)
    assert subprocess.run([*bare, PROGRAM, "--version"], capture_output=True).returncode == 127
    assert_python_and_cli_run(expected_hash, bare)
    window = subprocess.run(
        [*bare, "env/bin/shoal", "view", "reef"], capture_output=True, text=True
    )
    assert "install libx11-6" in window.stderr


def test_the_wheel_draws_and_has_a_window_and_types():
    installed(*DIST.glob("*.whl"))
    output_of(
        "env/bin/python",
        "-c",
        "import shoal; shoal.Simulation('mill').image((64, 64)).save('a.png')",
    )
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    window = ("xvfb-run", "--auto-servernum", "timeout", "--preserve-status", "5", "env/bin/shoal")
    assert subprocess.run([*window, "view", "mill"]).returncode == 130
    assert len([*Path("env").rglob("shoal/py.typed"), *Path("env").rglob("shoal/_core.pyi")]) == 2


def test_pip_installs_from_a_git_url(repository, expected_hash):
    installed(f"git+file://{repository}")
    assert_python_and_cli_run(expected_hash)


def test_a_build_from_git_names_all_the_packages_that_it_lacks(repository):
    output_of(sys.executable, "-m", "venv", "env")
    lacking = hiding("/usr/include/glm", *Path("/usr/lib").glob("*/cmake/hwy"))
    command = [*lacking, "env/bin/pip", "install", f"git+file://{repository}"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0
    assert "sudo apt install libhwy-dev libglm-dev\n" in result.stderr
    assert "-DSHOAL_VULKAN=OFF" in result.stderr


def test_dpkg_installs_the_debian_package(expected_hash, tmp_path):
    (package,) = DIST.glob("*.deb")
    assert "libtbb12" in output_of("dpkg-deb", "--field", package, "Depends")
    layers = []
    for k, folder in enumerate(("/usr", "/var/lib/dpkg", "/var/log")):
        upper, work = tmp_path / f"upper{k}", tmp_path / f"work{k}"
        upper.mkdir(), work.mkdir()
        options = f"userxattr,lowerdir={folder},upperdir={upper},workdir={work}"
        layers.append(f"mount -t overlay -o {options} none {folder}")
    with_it = in_mount_namespace(*layers, f"dpkg --no-triggers --install {package} >&2")
    script = (
        f"/usr/bin/shoal run {' '.join(RUN)} && cat /usr/share/bash-completion/completions/shoal"
    )
    printed = output_of(*with_it, "sh", "-c", script)
    assert expected_hash in printed
    assert "complete -F _shoal shoal" in printed


def test_the_portable_archive_runs_with_only_a_c_library(expected_hash):
    (archive,) = DIST.glob("*.tar.xz")
    assert archive.stat().st_size < 50e6
    with tarfile.open(archive) as opened:
        opened.extractall("root/any folder", filter="data")
    (program,) = Path("root").glob("*/*/bin/shoal")
    for path in re.findall(r"(/\S+) \(0x", output_of("ldd", PROGRAM)):
        if re.match(r"lib(c|m|dl|pthread)\.so|ld-linux", Path(path).name):
            Path(f"root{path}").parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, f"root{path}")
    Path("root/proc").mkdir()
    bare = (*in_mount_namespace("mount --rbind /proc root/proc"), "/usr/sbin/chroot", "root")
    assert expected_hash in output_of(*bare, f"/{program.relative_to('root')}", "run", *RUN)


def test_the_portable_archive_checks_a_gpu_with_only_its_driver():
    with tarfile.open(*DIST.glob("*.tar.xz")) as opened:
        opened.extractall(filter="data")
    (program,) = Path.cwd().glob("*/bin/shoal")
    (link,) = program.parent.parent.glob("lib/fallback/libvulkan.so.1")
    # A hidden file would still be found, so the loader's folder is overlaid with one that lacks it.
    (loader,) = Path("/usr/lib").glob(f"*/{link.name}")
    Path("upper").mkdir(), Path("work").mkdir()
    layers = f"userxattr,lowerdir={loader.parent},upperdir=upper,workdir=work"
    no_loader = in_mount_namespace(
        f"mount -t overlay -o {layers} none {loader.parent}", f"rm -f {loader.parent}/libvulkan.so*"
    )
    assert subprocess.run([*no_loader, PROGRAM, "devices"], capture_output=True).returncode == 2
    assert "all checks passed" in output_of(*no_loader, program, "check-gpu")


def assert_the_examples_run(folder):
    assert output_of(f"{folder}/first_flock") == output_of(BUILD / "examples/first_flock")


def test_another_project_finds_the_installed_package(expected_hash):
    prefix = Path("prefix").resolve()
    output_of("cmake", "--install", BUILD, "--prefix", prefix)
    source = shutil.copytree(ROOT / "examples", "source")
    output_of("cmake", "-S", source, "-B", "b", f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", "b")
    assert_the_examples_run("b")
    assert expected_hash in output_of(prefix / "bin/shoal", "run", *RUN)


def test_another_project_fetches_the_core_with_only_its_dependencies(repository):
    shutil.copytree(ROOT / "examples", "game/examples")
    Path("game/CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(game LANGUAGES CXX)
        include(FetchContent)
        FetchContent_Declare(shoal GIT_REPOSITORY file://{repository} GIT_TAG main)
        FetchContent_MakeAvailable(shoal)
        add_subdirectory(examples)""")
    others = ("assimp", "CLI", "GL", "GLFW", "glm", "imgui", "nlohmann", "stb", "vulkan")
    core_only = hiding("/usr/bin/glslc", *(f"/usr/include/{name}" for name in others))
    output_of(*core_only, "cmake", "-S", "game", "-B", "b", "-DCMAKE_BUILD_TYPE=Release")
    output_of(*core_only, "cmake", "--build", "b", "--parallel", str(os.cpu_count()))
    assert_the_examples_run("b/examples")
    assert not re.search("assimp|vulkan", output_of("ldd", "b/examples/game_loop"))
