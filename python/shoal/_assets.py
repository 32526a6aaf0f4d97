"""Data in memory that takes the place of a scene's files."""

import copy
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike

from shoal import _arrays, _core
from shoal._errors import InputError

Interpolation = Literal["linear", "step", "cubic"]


class Channel(NamedTuple):
    """Keyframes, as in glTF. "cubic" takes an in-tangent, a value and an out-tangent for each."""

    times: ArrayLike
    values: ArrayLike
    interpolation: Interpolation = "linear"


def _numbers(given: ArrayLike) -> list[float]:
    return [float(number) for number in np.ravel(given)]


def _channel(given: Channel | None) -> _core.Channel:
    times, values, interpolation = Channel(*(given or ((), ())))
    kinds = get_args(Interpolation)
    if interpolation not in kinds:
        raise InputError(f"add_motion: there is no {interpolation!r}; use {', '.join(kinds)}")
    return _core.Channel(_numbers(times), _numbers(values), kinds.index(interpolation))


class Assets:
    """Meshes, points, grids and motions, under the names that a scene gives as a `file`.

    The data is copied. A simulation also sees what is added later. No name can be given twice.

    >>> assets = Assets()
    >>> assets.add_mesh("floor", [[-9, 0, -9], [0, 0, 9], [9, 0, -9]], [[0, 1, 2]])
    >>> scene = Scene(species=[{"count": 0}], obstacle=[{"name": "ground", "file": "floor"}])
    >>> sim = Simulation(scene, assets=assets)
    >>> sim.raycast([0, 3, 0], [0, -1, 0]).obstacle
    'ground'
    """

    __slots__ = ("_calls", "_native")

    def __init__(self) -> None:
        self._native = _core.Assets()
        self._calls: list[tuple[str, tuple[Any, ...]]] = []  # for pickles

    def add_mesh(self, file: str, vertices: ArrayLike, faces: ArrayLike, node: str = "") -> None:
        """`node` is what the scene's `node` or `motion.node` selects it by."""
        arguments = (
            file,
            _arrays.vectors(vertices, 3, "vertices").copy(),
            _arrays.faces(faces).copy(),
            node,
        )
        self._native.add_mesh(*arguments)
        self._calls.append(("add_mesh", arguments))

    def add_points(self, file: str, points: ArrayLike) -> None:
        """For a `form` behavior."""
        arguments = file, _arrays.vectors(points, 2, "points").copy()
        self._native.add_points(*arguments)
        self._calls.append(("add_points", arguments))

    def add_grid(self, file: str, vectors: ArrayLike, bounds: ArrayLike | None = None) -> None:
        """For a `field` behavior, with the shape (x, y, z, 3) or (x, y, 2).

        `bounds` is its low corner and its high one, each of three numbers.
        """
        grid = np.array(vectors)
        if grid.ndim not in (3, 4) or grid.shape[-1] != grid.ndim - 1:
            raise InputError(f"vectors: has the shape {grid.shape}; give (x, y, z, 3) or (x, y, 2)")
        corners = None if bounds is None else _numbers(_arrays.vectors(bounds, 2, "bounds", 2))
        rows = _arrays.vectors(grid.reshape(-1, grid.shape[-1], order="F"), 2, "vectors")
        self._native.add_grid(file, (*grid.shape[:-1], 1)[:3], rows, corners)
        self._calls.append(("add_grid", (file, grid, None if bounds is None else np.array(bounds))))

    def add_motion(self, file: str, node: str, *chain: dict[str, Channel]) -> None:
        """For `motion = { file, node }`. `chain` is the node and then its ancestors.

        Each has any of "translation", "rotation" and "scale".
        """
        names = ("translation", "rotation", "scale")
        for unknown in {name for link in chain for name in link} - set(names):
            raise InputError(f"add_motion: a node has no {unknown!r}; use {', '.join(names)}")
        nodes = [
            _core.AnimatedNode(*(_channel(link.get(name)) for name in names)) for link in chain
        ]
        self._native.add_motion(file, node, nodes)
        self._calls.append(("add_motion", (file, node, *copy.deepcopy(chain))))

    def __getstate__(self) -> tuple[list[tuple[str, tuple[Any, ...]]]]:
        return (self._calls,)

    def __setstate__(self, state: tuple[list[tuple[str, tuple[Any, ...]]]]) -> None:
        Assets.__init__(self)
        for method, arguments in state[0]:
            getattr(self, method)(*arguments)
