"""A rendered frame."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike, NDArray

from shoal import _core
from shoal._errors import InputError
from shoal._scene import AnyPath


class Image:
    """What `Simulation.image` returns. It shows itself in a notebook, and serves as an array."""

    __slots__ = ("__weakref__", "_is_transparent", "pixels")

    def __init__(self, pixels: NDArray[np.uint8], is_transparent: bool) -> None:
        #: Height by width by red, green, blue and alpha, from the top, in sRGB.
        self.pixels = pixels
        self._is_transparent = is_transparent

    def save(self, file: AnyPath) -> None:
        """Writes a PNG."""
        if Path(file).suffix.lower() != ".png":
            raise InputError(f"{file}: an image is saved as PNG; end its name in .png")
        _core.write_png(os.fspath(file), self.pixels, self._is_transparent)

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[np.generic]:
        return np.array(self.pixels, dtype, copy=copy)

    def _repr_png_(self) -> bytes:
        return _core.encode_png(self.pixels, self._is_transparent)

    def __repr__(self) -> str:
        return f"<shoal.Image {self.pixels.shape[1]}x{self.pixels.shape[0]}>"
