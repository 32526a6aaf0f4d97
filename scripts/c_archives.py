"""Packs the C library of each platform with its header and its bindings."""

import argparse
import platform
import re
import zipfile
from importlib.metadata import distribution
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
#: The folder in `build` of each platform's library. The first is this machine's.
BUILDS = {
    f"linux-{platform.machine()}": "core",
    "linux-arm64": "linux-arm64",
    "windows-x86_64": "windows-x86_64",
    "macos-arm64": "macos-arm64",
}
#: The Debian packages whose headers are compiled in.
COMPILED_IN = (
    "libfmt-dev",
    "libhwy-dev",
    "libtomlplusplus-dev",
    "libxxhash-dev",
    "libfast-float-dev",
    "libutfcpp-dev",
)


def version() -> str:
    header = (ROOT / "include/shoal/version.hpp").read_text()
    return str(re.findall(r'kVersion = "(.*)"', header)[0])


def licenses() -> dict[str, Path]:
    """Shoal's own, and those of the code that is compiled into the libraries, by file name."""
    files = {f"{name}.txt": Path(f"/usr/share/doc/{name}/copyright") for name in COMPILED_IN}
    zig = Path(str(distribution("ziglang").locate_file("ziglang")))
    files["libc++.txt"] = zig / "lib/libcxx/LICENSE.TXT"
    files["mingw-w64.txt"] = zig / "lib/libc/mingw/COPYING"
    return {"shoal.txt": ROOT / "LICENSE", **files}


def contents(build: str) -> dict[str, Path]:
    files = {"include/shoal/shoal.h": ROOT / "include/shoal/shoal.h"}
    files |= {f"lib/{path.name}": path for path in (ROOT / "build" / build / "lib").glob("*shoal*")}
    files |= {f"licenses/{name}": path for name, path in licenses().items()}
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
