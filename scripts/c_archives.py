"""Packs the C library of each platform with its header and its bindings."""

import argparse
import platform
import zipfile
from pathlib import Path

from scripts.distribution import ROOT, licenses, version

#: The folder in `build` of each platform's library. The first is this machine's.
BUILDS = {
    f"linux-{platform.machine()}": "core",
    "linux-arm64": "linux-arm64",
    "windows-x86_64": "windows-x86_64",
    "macos-arm64": "macos-arm64",
}


def contents(build: str) -> dict[str, Path]:
    files = {"include/shoal/shoal.h": ROOT / "include/shoal/shoal.h"}
    files |= {f"lib/{path.name}": path for path in (ROOT / "build" / build / "lib").glob("*shoal*")}
    files |= licenses(is_cross_built=build != "core")
    for pattern in ("bindings/*/*.cs", "bindings/*/*.py", "examples/fishing/*"):
        files |= {str(path.relative_to(ROOT)): path for path in ROOT.glob(pattern)}
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the folder for the archives")
    options = parser.parse_args()
    for target, build in BUILDS.items():
        name = f"shoal-c-{version()}-{target}"
        with zipfile.ZipFile(options.out / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for inside, path in sorted(contents(build).items()):
                archive.write(path, f"{name}/{inside}")


if __name__ == "__main__":
    main()
