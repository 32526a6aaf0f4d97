"""Packs the program with its libraries, so that it runs wherever it is unpacked."""

import argparse
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
C_LIBRARY = re.compile(r"lib(c|m|dl|pthread|rt)\.so|ld-linux")
#: A process loads one copy of each library, and a GPU's driver may need a newer one than ours. So
#: for these the system's copy comes first, if there is one.
SHARED_WITH_DRIVERS = re.compile(
    r"lib(stdc\+\+|gcc_s|z|zstd|bz2|X11|xcb|Xau|Xdmcp|bsd|md|vulkan)\.so"
)
SYSTEM_FOLDERS = ("/usr/lib/{machine}-linux-gnu", "/usr/lib64", "/usr/lib")


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True).strip()


def libraries_of(program: Path) -> list[Path]:
    """With the Vulkan loader, which the program opens at run time and a driver may not bring."""
    linked = [Path(path) for path in re.findall(r"=> (/\S+)", output_of("ldd", program))]
    loader = Path(output_of("c++", "-print-file-name=libvulkan.so.1"))
    return [path for path in (*linked, loader) if not C_LIBRARY.match(path.name)]


def copy_license(library: Path, folder: Path) -> None:
    owners = output_of("dpkg-query", "--search", f"*/{library.resolve().name}")
    package = owners.partition(":")[0]
    shutil.copy(f"/usr/share/doc/{package}/copyright", folder / f"{package}.txt")


def assemble(program: Path, folder: Path, machine: str) -> None:
    for part in ("bin", "lib/fallback", "licenses"):
        (folder / part).mkdir(parents=True)
    for library in libraries_of(program):
        place = "lib/fallback" if SHARED_WITH_DRIVERS.match(library.name) else "lib"
        shutil.copy(library, folder / place)
        copy_license(library, folder / "licenses")

    # Unlike RUNPATH, RPATH also serves the libraries' own dependencies.
    system = (pattern.format(machine=machine) for pattern in SYSTEM_FOLDERS)
    search_path = ":".join(("$ORIGIN/../lib", *system, "$ORIGIN/../lib/fallback"))
    output_of("strip", "-o", folder / "bin/shoal", program)
    output_of("patchelf", "--force-rpath", "--set-rpath", search_path, folder / "bin/shoal")

    for name in ("LICENSE", "README.md"):
        shutil.copy(ROOT / name, folder)
    shutil.copytree(ROOT / "docs", folder / "docs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("out", type=Path, help="the folder for the archive")
    options = parser.parse_args()

    machine = output_of("uname", "-m")
    name = f"shoal-{output_of(options.program, '--version').split()[-1]}-linux-{machine}"
    with tempfile.TemporaryDirectory() as scratch:
        assemble(options.program, Path(scratch, name), machine)
        with tarfile.open(options.out / f"{name}.tar.xz", "w:xz") as archive:
            archive.add(Path(scratch, name), name)


if __name__ == "__main__":
    main()
