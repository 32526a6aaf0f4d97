"""The engine, through its C API. Everything here is in its units: meters and seconds, with y up."""

import json
import platform
import sys
import weakref
from collections.abc import Mapping
from contextlib import suppress
from ctypes import CDLL, byref, c_char_p, c_size_t, c_void_p
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from .assets import Asset, GridAsset

if TYPE_CHECKING:
    import shoal_c
else:
    from . import shoal_c

ShoalError = shoal_c.ShoalError
Array = NDArray[Any]


@cache
def _library() -> CDLL:
    system = "windows" if sys.platform == "win32" else "linux"
    machine = "arm64" if platform.machine().lower() in ("aarch64", "arm64") else "x64"
    name = "shoal.dll" if system == "windows" else "libshoal.so"
    return shoal_c.load(Path(__file__).parent / "lib" / f"{system}-{machine}" / name)


def _text(function: Any, *arguments: object) -> str:
    result = c_char_p()
    function(*arguments, byref(result))
    return (result.value or b"").decode()


@cache
def schema() -> dict[str, Any]:
    """The sections of docs/reference/editor-data.md, by name."""
    sections = json.loads(_text(_library().shoal_schema))["sections"]
    return {section["name"]: section for section in sections}


def describe(toml: str) -> Any:
    return json.loads(_text(_library().shoal_scene_describe, toml.encode()))


@dataclass(frozen=True)
class Model:
    """The finest mesh of a built-in animal."""

    poses: Array  # (poses, vertices, 3)
    colors: Array  # (vertices, 4): RGB, and how far to blend that to the agent's color
    triangles: Array


class Simulation:
    """It starts before its warm-up, at a negative step."""

    def __init__(self, toml: str, assets: Mapping[str, Asset]) -> None:
        self._assets = c_void_p()
        self._asset_names: set[str] = set()
        _library().shoal_assets_create(byref(self._assets))
        weakref.finalize(self, _library().shoal_assets_destroy, self._assets)
        self._add_assets(assets)
        self._handle = c_void_p()
        options = shoal_c.Options(assets=self._assets, defer_warmup=1)
        _library().shoal_create(toml.encode(), byref(options), byref(self._handle))
        weakref.finalize(self, _library().shoal_destroy, self._handle)
        self._snapshot_buffer = np.empty(0, np.uint8)

    def _add_assets(self, assets: Mapping[str, Asset]) -> None:
        for name in assets.keys() - self._asset_names:
            asset, head = assets[name], (self._assets, name.encode())
            if isinstance(asset, GridAsset):
                bounds = None if asset.bounds is None else asset.bounds.ctypes
                _library().shoal_assets_add_grid(
                    *head, asset.cells.ctypes, bounds, asset.vectors.ctypes
                )
            elif asset.triangles.size == 0:
                _library().shoal_assets_add_points(
                    *head, asset.vertices.ctypes, len(asset.vertices)
                )
            else:
                vertices = (asset.vertices.ctypes, len(asset.vertices))
                indices = (asset.triangles.ctypes, asset.triangles.size)
                _library().shoal_assets_add_mesh(*head, None, *vertices, *indices)
            self._asset_names.add(name)

    def edit(self, toml: str, assets: Mapping[str, Asset]) -> None:
        self._add_assets(assets)
        _library().shoal_edit(self._handle, toml.encode())

    def step(self, steps: int) -> None:
        _library().shoal_step(self._handle, steps)

    def state_hash(self) -> str:
        return f"{_library().shoal_state_hash(self._handle):016x}"

    def info(self) -> shoal_c.Info:
        info = shoal_c.Info()
        _library().shoal_get_info(self._handle, byref(info))
        return info

    def warnings(self) -> list[str]:
        return _text(_library().shoal_warnings, self._handle).splitlines()

    def snapshot(self) -> bytes:
        size = c_size_t()
        while True:
            buffer = self._snapshot_buffer
            try:
                _library().shoal_snapshot(self._handle, buffer.ctypes, buffer.size, byref(size))
            except ShoalError as error:
                if error.status != shoal_c.SHORT_BUFFER:
                    raise
                self._snapshot_buffer = np.empty(2 * size.value, np.uint8)
            else:
                return buffer[: size.value].tobytes()

    def restore(self, snapshot: bytes) -> None:
        _library().shoal_restore(self._handle, snapshot, len(snapshot))

    def read(self, column: str, out: Array) -> bool:
        """Fills `out` with a column. False if this scene does not have it."""
        with suppress(ShoalError):
            _library().shoal_read(self._handle, column.encode(), None, 0, out.ctypes, out.nbytes)
            return True
        return False

    def write_instances(self, **arrays: Array) -> None:
        """Fills the arrays, which are named as in `shoal_instances` and have a row per agent."""
        out = shoal_c.Instances(
            **{name: shoal_c.Array(a.ctypes.data, a.strides[0]) for name, a in arrays.items()}
        )
        rows = min(map(len, arrays.values()))
        _library().shoal_write_instances(self._handle, None, byref(out), rows, byref(c_size_t()))

    def model(self, species: int) -> Model | None:
        """None for a dot."""
        found = shoal_c.Species()
        _library().shoal_get_species(self._handle, species, byref(found))
        mesh = found.model[0]
        if mesh.vertex_count == 0:
            return None
        view = np.ctypeslib.as_array
        return Model(
            view(mesh.positions, (mesh.pose_count, mesh.vertex_count, 3)).copy(),
            view(mesh.colors, (mesh.vertex_count, 4)).copy(),
            view(mesh.indices, (mesh.index_count // 3, 3)).copy(),
        )
