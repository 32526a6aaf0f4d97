"""Writes a scene and its assets for `shoal run`."""

from pathlib import Path

from .document import Document


def _write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.part")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def export_scene(document: Document, path: Path) -> None:
    """An asset's name depends on its content, so scenes can share a folder."""
    for name, asset in document.assets.items():
        _write_whole(path.parent / name, asset.to_bytes())
    _write_whole(path, document.toml.encode())
