"""Converts between Blender (z up, scene units, frames) and the engine (y up, meters, seconds)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def _permuted(rows: ArrayLike, order: tuple[int, ...], negated: int, scale: float) -> NDArray[Any]:
    """Column by column, which is several times as fast as NumPy's own indexing."""
    source = np.asarray(rows)
    result = np.empty(source.shape, np.result_type(source.dtype, np.float32))
    for column, picked in enumerate(order):
        factor = -scale if column == negated else scale
        np.multiply(source[..., picked], factor, out=result[..., column])
    return result


def to_y_up(vectors: ArrayLike, scale: float = 1) -> NDArray[Any]:
    return _permuted(vectors, (0, 2, 1), 2, scale)


def to_z_up(vectors: ArrayLike, scale: float = 1) -> NDArray[Any]:
    return _permuted(vectors, (0, 2, 1), 1, scale)


def swap_sizes(sizes: ArrayLike, scale: float = 1) -> NDArray[Any]:
    """Lengths along the axes have no direction, so this converts either way."""
    return _permuted(sizes, (0, 2, 1), -1, scale)


def quaternion_to_y_up(wxyz: ArrayLike) -> NDArray[Any]:
    return _permuted(wxyz, (1, 3, 2, 0), 2, 1)


def quaternion_to_z_up(xyzw: ArrayLike) -> NDArray[Any]:
    return _permuted(xyzw, (3, 0, 2, 1), 2, 1)


def meters_per_unit(scene: Any) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.6g}")


@dataclass(frozen=True)
class Space:
    meters: float  # in one of the scene's units
    fps: float
    speed: float  # simulated seconds in a second of playback
    first: int  # the frame at time 0
    last: int
    substeps: int

    @classmethod
    def of(cls, flock: Any, scene: Any) -> "Space":
        settings = flock.shoal
        return cls(
            meters_per_unit(scene),
            scene.render.fps / float(f"{scene.render.fps_base:.6g}"),
            float(f"{settings.time.speed:.6g}"),
            settings.frame_start,
            max(scene.frame_end, settings.frame_start),
            settings.substeps,
        )

    def time_of(self, frame: float) -> float:
        return (frame - self.first) * self.speed / self.fps

    @property
    def step(self) -> float:
        """A whole number of them fills a frame, so no frame is interpolated."""
        return self.speed / (self.fps * self.substeps)
