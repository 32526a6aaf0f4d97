"""Converts between Blender (z up, scene units, frames) and the engine (y up, meters, seconds)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def to_y_up(vectors: ArrayLike) -> NDArray[Any]:
    x, y, z = np.moveaxis(np.asarray(vectors), -1, 0)
    return np.stack([x, z, -y], axis=-1)


def to_z_up(vectors: ArrayLike) -> NDArray[Any]:
    x, y, z = np.moveaxis(np.asarray(vectors), -1, 0)
    return np.stack([x, -z, y], axis=-1)


def swap_sizes(sizes: ArrayLike) -> NDArray[Any]:
    """Lengths along the axes have no direction, so this converts either way."""
    return np.asarray(sizes)[..., [0, 2, 1]]


def quaternion_to_y_up(wxyz: ArrayLike) -> NDArray[Any]:
    w, x, y, z = np.moveaxis(np.asarray(wxyz), -1, 0)
    return np.stack([x, z, -y, w], axis=-1)


def quaternion_to_z_up(xyzw: ArrayLike) -> NDArray[Any]:
    x, y, z, w = np.moveaxis(np.asarray(xyzw), -1, 0)
    return np.stack([w, x, -z, y], axis=-1)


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
