"""Fails if a file includes a header from a layer that its own does not use.

The layers, and what each uses, are read from the `shoal_layer` calls in CMake.
"""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r'^#(?:include|define SHOAL_LAW_FILE) ([<"])([^">]+)[">]', re.MULTILINE)
LAYER = re.compile(r"shoal_layer\((\w+).*?USES([^)]*)\)", re.DOTALL)


def allowed_folders(src: Path) -> dict[str, set[str]]:
    """For each layer's folder, the folders that it may include from."""
    folders: dict[str, str] = {}
    allowed: dict[str, set[str]] = {}
    for folder in re.findall(r"add_subdirectory\((.*)\)", (src / "CMakeLists.txt").read_text()):
        name, uses = LAYER.findall((src / folder / "CMakeLists.txt").read_text())[0]
        allowed[folder] = {folder}
        for used in re.findall(r"shoal_(\w+)", uses):
            if used not in folders:
                sys.exit(f"src/{folder} uses {used}, which is not a layer before it")
            allowed[folder] |= allowed[folders[used]]
        folders[name] = folder
    return allowed


def violations(root: Path) -> list[str]:
    allowed = allowed_folders(root / "src")
    found = []
    for folder, usable in allowed.items():
        for file in sorted((root / "src" / folder).rglob("*.*")):
            for bracket, header in INCLUDE.findall(file.read_text()):
                if bracket == '"' and not header.startswith(("shoal/", *(f"{f}/" for f in usable))):
                    found.append(f"{file.relative_to(root)} may not include {header}")
    for file in sorted((root / "include").rglob("*.hpp")):
        for _, header in INCLUDE.findall(file.read_text()):
            if "." in header and not header.startswith("shoal/"):
                found.append(f"{file.relative_to(root)} is public, and may not include {header}")
    return found


if __name__ == "__main__":
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    sys.exit("\n".join(violations(root)) or None)
