"""The files that a scene reads."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from shoal._errors import InputError
from shoal._scene import Scene


def normalize(path: Path) -> Path:
    """An absolute path without `..`, which after a symlink leads to the parent of its target."""
    return path.parent.resolve() / path.name if ".." in path.parts else path.absolute()


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _dependencies(path: Path) -> list[str]:
    """The other files that a model file references. If it is damaged, the engine will say so."""
    try:
        match path.suffix.lower():
            case ".gltf":
                document = json.loads(path.read_bytes())
            case ".glb":
                with path.open("rb") as file:
                    length = int.from_bytes(file.read(20)[12:16], "little")
                    document = json.loads(file.read(min(length, path.stat().st_size)))
            case ".obj" | ".mtl":
                names = re.findall(rb"(?m)^\s*(?:mtllib|map_Kd)\s+(.*\S)", path.read_bytes())
                return [os.fsdecode(name) for name in names]
            case _:
                return []
        parts = [*document.get("buffers", ()), *document.get("images", ())]
        uris = [part["uri"] for part in parts if "uri" in part]
        return [unquote(uri) for uri in uris if not uri.startswith("data:")]
    except (OSError, ValueError, TypeError, AttributeError, RecursionError):
        return []


class Files:
    """Reads each file once, however many runs name it."""

    def __init__(self) -> None:
        self._known: dict[Path, dict[Path, str]] = {}
        self._stamps: dict[Path, tuple[int, int] | None] = {}

    def of(self, scene: Scene) -> dict[Path, str]:
        """A digest of each file that the scene needs. Refuses a missing one that it names."""
        found: dict[Path, str] = {}

        def visit(path: Path) -> str:
            found.update(self._with_dependencies(path))
            if path not in found:
                raise InputError(f"{path}: this file cannot be read; check the path")
            return str(path)

        scene._with_files(visit)
        return found

    def are_unchanged(self, paths: Iterable[Path]) -> bool:
        """Whether the files are unchanged since they were hashed."""
        return all(_stamp(path) == self._stamps[path] for path in paths)

    def _with_dependencies(self, path: Path) -> dict[Path, str]:
        if path not in self._known:
            digests = self._known[path] = {}
            self._stamps[path] = _stamp(path)
            if os.access(path, os.R_OK) and path.is_file():
                with path.open("rb") as file:
                    digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
                for name in _dependencies(path):
                    digests.update(self._with_dependencies(normalize(path.parent / name)))
        return self._known[path]
