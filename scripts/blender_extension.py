"""Packs the Blender extension, as FOLDER/shoal-blender-VERSION.zip, and prints its path."""

import argparse
import re
import zipfile
from pathlib import Path

from scripts.distribution import ROOT, licenses, version

MANIFEST = "blender_manifest.toml"
#: Blender's name for each platform, by the first bytes of a library and the ELF header's machine.
PLATFORMS = {
    "windows-x64": (re.compile(b"MZ"), "shoal.dll"),
    "linux-x64": (re.compile(b"\x7fELF.{14}\x3e\0", re.DOTALL), "libshoal.so"),
    "linux-arm64": (re.compile(b"\x7fELF.{14}\xb7\0", re.DOTALL), "libshoal.so"),
}


def platform_of(library: Path) -> str:
    content = library.read_bytes()
    for platform, (start, _) in PLATFORMS.items():
        if start.match(content):
            return platform
    raise SystemExit(f"{library} is not a library for {', '.join(PLATFORMS)}")


def pack(libraries: list[Path], folder: Path) -> Path:
    sources = [*sorted((ROOT / "blender").glob("*.py")), *sorted((ROOT / "blender").glob("*.toml"))]
    sources += [ROOT / "bindings/python/shoal_c.py"]
    files = {path.name: path.read_bytes() for path in sources}
    platforms = {platform_of(library): library for library in libraries}
    files |= {
        name: path.read_bytes() for name, path in licenses("windows-x64" in platforms).items()
    }
    for platform, library in platforms.items():
        files[f"lib/{platform}/{PLATFORMS[platform][1]}"] = library.read_bytes()
    added = f'version = "{version()}"\nplatforms = {sorted(platforms)}\n'.replace("'", '"')
    files[MANIFEST] = added.encode() + files[MANIFEST].split(b"\n", 1)[1]

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"shoal-blender-{version()}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            # With no dates, the same sources give the same bytes.
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, nargs="+", help="libshoal.so or shoal.dll")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    try:
        print(pack(options.library, options.folder))
    except OSError as error:
        raise SystemExit(str(error)) from error
