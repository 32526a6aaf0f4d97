"""Converts Python's export options to a native run request."""

import operator
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

from numpy.typing import ArrayLike

from shoal import _arrays, _core
from shoal._errors import InputError
from shoal._scene import AnyPath


class ExportOptions(TypedDict, total=False):
    """Each is the option of `shoal run` that has its name."""

    size: tuple[int, int]
    units: str | float
    up: str
    first_frame: int
    frames: tuple[int, int]
    every: int
    species: str | Sequence[str]
    hide: ArrayLike
    poses: int


def format_size(size: tuple[int, int]) -> str:
    width, height = size
    return f"{operator.index(width)}x{operator.index(height)}"


def paths(files: AnyPath | Sequence[AnyPath]) -> list[str]:
    return [
        os.fspath(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)
    ]


def make_request(options: ExportOptions) -> _core.RunOptions:
    for name in options.keys() - ExportOptions.__annotations__.keys():
        raise TypeError(
            f"there is no option {name!r}; use {', '.join(ExportOptions.__annotations__)}"
        )
    request = _core.RunOptions()
    exports = request.exports
    if "size" in options:
        request.size = format_size(options["size"])
    if "units" in options:
        exports.units = str(options["units"])
    if "up" in options:
        exports.up = options["up"]
    if "first_frame" in options:
        exports.first_frame = operator.index(options["first_frame"])
    if "frames" in options:
        first, last = options["frames"]
        exports.frames = f"{operator.index(first)}-{operator.index(last)}"
    species = options.get("species", ())
    exports.species = [species] if isinstance(species, str) else list(species)
    exports.hide = [str(agent) for agent in _arrays.indices(options.get("hide", ()), "hide").flat]
    exports.every = operator.index(options.get("every", exports.every))
    exports.poses = operator.index(options.get("poses", exports.poses))
    return request


class LastRun:
    """Keeps a run from replacing the frames that the one before it wrote."""

    def __init__(self) -> None:
        self._files: set[Path] = set()
        self._checkpoint: Path | None = None
        self._steps = 0

    @contextmanager
    def protect_files(self, request: _core.RunOptions, steps: Callable[[], int]) -> Iterator[None]:
        """Makes the request resume any files shared with the last run, or else refuses it."""
        named = [Path(name).absolute() for name in (*request.out, request.measure)]
        files = {file for file in named if "#" not in file.name and file.suffix != ".png"}
        start = steps()
        shared = sorted(file for file in files & self._files if file.is_file())
        if shared and not (self._checkpoint and self._steps == start):
            raise InputError(
                f"{shared[0]}: this holds the frames of an earlier run. Name another file, or give "
                "each run a checkpoint and take no steps between them"
            )
        if shared and self._checkpoint:
            request.resume = str(self._checkpoint)
        try:
            yield
        finally:
            if steps() != start:
                self._files |= files
                saved = Path(request.checkpoint)
                self._checkpoint = saved.absolute() if saved.name else None
                self._steps = steps()
