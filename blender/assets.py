"""What a scene names as a `file`. The live simulation gets the arrays, and an export the bytes."""

import hashlib
import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import FlockError


@dataclass(frozen=True)
class MeshAsset:
    """With no triangles, it is a set of points."""

    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    suffix = ".ply"

    def to_bytes(self) -> bytes:
        header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(self.vertices)}"]
        header += [f"property float {axis}" for axis in "xyz"]
        faces = np.empty(len(self.triangles), [("count", "u1"), ("corners", "<u4", 3)])
        faces["count"], faces["corners"] = 3, self.triangles
        if len(faces) > 0:
            header += [f"element face {len(faces)}", "property list uchar uint vertex_indices"]
        text = "\n".join([*header, "end_header", ""])
        return text.encode() + self.vertices.astype("<f4").tobytes() + faces.tobytes()


@dataclass(frozen=True)
class GridAsset:
    cells: NDArray[np.uint32]
    bounds: NDArray[np.float64] | None
    vectors: NDArray[np.float32]  # x runs fastest
    content: bytes
    suffix: str

    def to_bytes(self) -> bytes:
        return self.content


Asset = MeshAsset | GridAsset


def file_name(label: str, asset: Asset) -> str:
    """It depends on the content, so equal scene texts mean equal runs."""
    digest = hashlib.sha1(asset.to_bytes(), usedforsecurity=False).hexdigest()[:12]
    stem = re.sub(r"[^A-Za-z0-9]+", "-", label).strip("-")[:40] or "asset"
    return f"assets/{stem}-{digest}{asset.suffix}"


def _numpy_grid(content: bytes) -> GridAsset:
    array: NDArray[Any] = np.load(io.BytesIO(content), allow_pickle=False)
    if array.ndim == 3 and array.shape[2] == 2:
        array = np.pad(array, [(0, 0), (0, 0), (0, 1)])[:, :, np.newaxis]
    if array.ndim != 4 or array.shape[3] != 3 or array.dtype.kind not in "fiu":
        raise ValueError(f"it holds {array.dtype} in the shape {array.shape}")
    vectors = np.ascontiguousarray(array.transpose(2, 1, 0, 3), np.float32)
    return GridAsset(np.array(array.shape[:3], np.uint32), None, vectors, content, ".npy")


def _fga_grid(content: bytes) -> GridAsset:
    numbers = np.array(content.decode("utf-8-sig").replace(",", " ").split(), np.float64)
    cells, bounds, vectors = np.split(numbers, [3, 9])
    if (
        len(bounds) < 6
        or (cells < 1).any()
        or (cells % 1).any()
        or 3 * cells.prod() != len(vectors)
    ):
        raise ValueError("its numbers of cells and of vectors do not match")
    return GridAsset(cells.astype(np.uint32), bounds, vectors.astype(np.float32), content, ".fga")


def read_grid(path: Path) -> GridAsset:
    try:
        content = path.read_bytes()
        return (_numpy_grid if content.startswith(b"\x93NUMPY") else _fga_grid)(content)
    except (OSError, ValueError, EOFError) as error:
        raise FlockError(
            f'cannot read "{path.name}": {error}. Choose an FGA file, or a NumPy file of shape '
            "(x, y, z, 3)"
        ) from error
