"""Fails if a file includes a header that its layer may not use."""

import re
import sys
from pathlib import Path

#: The folders of src, and those that each builds on, directly or not.
LAYERS = {
    "core/base": [],
    "core/geometry": ["core/base"],
    "core/behaviors": ["core/geometry"],
    "core/language": ["core/behaviors"],
    # Scaling or saving a scene compiles it first, so these two use each other.
    "core/scene": ["core/model"],
    "core/model": ["core/scene", "core/language"],
    "core/cpu": ["core/model"],
    "core/reference": ["core/model"],
    "core/sim": ["core/cpu", "core/reference"],
    "visual": ["core/model"],
    "platform": ["core/base"],
    "io": ["core/sim", "visual", "platform"],
    "gpu": ["core/model"],
    "render": ["core/sim", "visual", "gpu"],
    "api": ["io", "gpu"],
    "c_api": [],
    "run": ["api", "render"],
}
INCLUDE = re.compile(r'^#(?:include|define SHOAL_LAW_FILE) ([<"])([^">]+)[">]', re.MULTILINE)
POSIX = re.compile(r"(sys/.*|dlfcn|fcntl|malloc|pthread|spawn|unistd)\.h")


def usable_folders(layer: str) -> set[str]:
    usable = {layer}
    while more := {used for folder in usable for used in LAYERS[folder]} - usable:
        usable |= more
    return usable


def violations(root: Path) -> list[str]:
    found = []
    for layer in LAYERS:
        allowed = ("shoal/", "layers.hpp", *(f"{folder}/" for folder in usable_folders(layer)))
        for file in sorted((root / "src" / layer).rglob("*.*")):
            for bracket, header in INCLUDE.findall(file.read_text()):
                is_above = bracket == '"' and not header.startswith(allowed)
                if is_above or (layer != "platform" and POSIX.fullmatch(header)):
                    found.append(f"{file.relative_to(root)} may not include {header}")
    for file in sorted((root / "python/bindings").glob("*pp")):
        for bracket, header in INCLUDE.findall(file.read_text()):
            if bracket == '"' and not header.startswith(("shoal/", "bindings/")):
                found.append(f"{file.relative_to(root)} may include only public headers")
    for file in sorted((root / "include").rglob("*.hpp")):
        for _, header in INCLUDE.findall(file.read_text()):
            if "." in header and not header.startswith("shoal/"):
                found.append(f"{file.relative_to(root)} is public, and may not include {header}")
    return found


if __name__ == "__main__":
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    sys.exit("\n".join(violations(root)) or None)
