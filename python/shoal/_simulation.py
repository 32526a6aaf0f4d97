"""A scene in motion."""

import functools
import json
import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shoal import _arrays, _core, _exports, _toml
from shoal._arrays import Floats, Ids, frozen
from shoal._errors import InputError
from shoal._exports import ExportOptions
from shoal._image import Image
from shoal._scene import AnyPath, Scene
from shoal._turns import Turn, poll

Force = ArrayLike | Callable[["Simulation"], ArrayLike]
_Options = tuple[str, int, str, str]
_P = ParamSpec("_P")
_T = TypeVar("_T")


def _warn(lines: list[str], stacklevel: int = 3) -> None:
    for line in lines:
        warnings.warn(line.removeprefix("warning: "), stacklevel=stacklevel)


def _changes(
    method: Callable[Concatenate["Simulation", _P], _T],
) -> Callable[Concatenate["Simulation", _P], _T]:
    @functools.wraps(method)
    def in_turn(self: "Simulation", /, *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        return self._turn.change(functools.partial(method, self, *arguments, **keywords))

    return in_turn


class Simulation:
    """A scene in motion. It gives the same take as `shoal run`.

    Its arrays have a row for each agent, in id order. They are read-only copies, so they keep
    their values as it goes on. Bad input raises `InputError`, and changes nothing. Threads take
    turns at one simulation, and run several side by side.
    """

    def __init__(
        self,
        scene: Scene | AnyPath,
        *,
        backend: str = "cpu",
        threads: int = 0,
        simd: str = "",
        device: str | int = "",
    ) -> None:
        """Spawns the agents and runs the warm-up, so that it starts at time 0.

        `scene` is copied, or else loaded. `backend` is "cpu", "gpu" or "reference". No `threads`
        means one for each core, and no `simd` or `device` means the best.
        """
        native = (scene if isinstance(scene, Scene) else Scene.load(scene))._native
        options = (backend, threads, simd, str(device))
        self._begin(lambda how: _core.Simulation.start(native, how, poll), options)

    def _begin(self, make: Callable[[_core.Options], _core.Simulation], options: _Options) -> None:
        self._options = options
        self._photographer: tuple[str, _core.Photographer] | None = None
        self._last_run = _exports.LastRun()
        self._turn = Turn()
        with self._turn.lock:
            self._native = make(_core.Options(*options))
            self._dimensions = self._native.dimensions()
            _warn(self._native.warnings(), stacklevel=4)

    @_changes
    def step(self, count: int = 1, *, force: Force | None = None) -> None:
        """Takes fixed steps. After Ctrl-C or an `Error`, it stands at the last whole one.

        `force` is an acceleration in m/s²: one vector for all, or a row for each agent. It may
        also be a function that takes the simulation, and returns one before each step.
        """
        self._native.step(_arrays.whole(count, "step"), poll, self._pusher(force))

    @_changes
    def advance(self, seconds: float, *, force: Force | None = None) -> None:
        """Goes on by a frame's time, with any `force` as in `step`.

        It takes whole steps and carries the remainder, and the arrays are interpolated to `time`.
        So the motion is smooth, and the steps are the same at any frame rate.
        """
        self._native.advance(float(seconds), poll, self._pusher(force))

    def _pusher(self, force: Force | None) -> Callable[[], None] | None:
        if force is None:
            return None

        def by_id(given: ArrayLike) -> tuple[Ids, Floats]:
            ids = self._native.ids()
            if _arrays.is_one_vector(given, "force"):
                given = np.broadcast_to(self._point(given, "force"), (len(ids), 3))
            return ids, _arrays.vectors(given, self._dimensions, "force", len(ids))

        if callable(force):
            ask = functools.partial(force, self)
            return lambda: self._native.accelerate(*by_id(self._turn.with_readers(ask)))
        rows = by_id(force)
        if _arrays.is_one_vector(force, "force"):  # it also reaches those who are born on the way
            return lambda: self._native.accelerate(*by_id(force))
        return lambda: self._native.accelerate(*rows)

    @_changes
    def set(self, path: str, value: object) -> None:
        """Changes a key from the next step on. Counts and the number of dimensions are fixed."""
        self._photographer = None
        self._native.set(path, _toml.written(value))

    @_changes
    def spawn(
        self,
        species: str,
        count: int | None = None,
        *,
        center: ArrayLike | None = None,
        positions: ArrayLike | None = None,
        velocities: ArrayLike | None = None,
    ) -> Ids:
        """Adds agents, and returns their ids. No id is ever used twice.

        Give a `count`, to fill the species' spawn shape, which `center` moves. Or give
        `positions` that are clear of the solids; with no `velocities` they start at rest.
        """
        if count is not None and positions is None and velocities is None:
            if _arrays.whole(count, "spawn") < 0:
                raise InputError(f"spawn: cannot make {count} agents; use 0 or more")
            point = None if center is None else self._point(center, "center")
            return self._native.spawn(species, count, point)
        if positions is None or count is not None or center is not None:
            raise TypeError("spawn takes a count and a center, or positions and velocities")
        places = _arrays.vectors(positions, self._dimensions, "positions")
        if velocities is None:
            velocities = np.zeros_like(places)
        speeds = _arrays.vectors(velocities, self._dimensions, "velocities", len(places))
        return self._native.spawn_at(species, places, speeds)

    @_changes
    def remove(self, ids: ArrayLike) -> None:
        """Removes the agents with these ids."""
        self._native.remove(_arrays.indices(ids, "ids"))

    @_changes
    def move_target(self, name: str, position: ArrayLike) -> None:
        """Sets the position of a [[target]], in place of any keyframes."""
        self._native.move_target(name, self._point(position, "position"))

    @_changes
    def add_obstacle(
        self,
        /,
        name: str,
        *,
        vertices: ArrayLike | None = None,
        faces: ArrayLike | None = None,
        **keys: object,
    ) -> None:
        """Adds an [[obstacle]] with these keys: `add_obstacle("rock", shape="box", size=2)`.

        For a mesh in memory, give its `vertices`, and its `faces` as rows of three indices.
        """
        self._photographer = None
        if vertices is None and faces is None:
            return self._native.add_obstacle(name, _toml.lines(keys))
        if vertices is None or faces is None:
            raise TypeError("a mesh needs both vertices and faces")
        indices = _arrays.indices(faces, "faces")
        if indices.ndim != 2 or indices.shape[1] != 3:
            raise InputError(f"faces: has the shape {indices.shape}; give (n, 3)")
        corners = _arrays.vectors(vertices, 3, "vertices")
        return self._native.add_mesh(name, corners, indices, _toml.lines(keys))

    @_changes
    def move_obstacle(
        self, name: str, position: ArrayLike, rotation: ArrayLike | None = None
    ) -> None:
        """Has an obstacle travel there over the next step or frame, and push agents aside.

        `rotation` is a quaternion, with its real part last.
        """
        turn = None if rotation is None else _arrays.numbers(rotation, (4,), "rotation")
        self._native.move_obstacle(name, self._point(position, "position"), turn)

    @_changes
    def remove_obstacle(self, name: str) -> None:
        """Takes an obstacle out of the scene."""
        self._photographer = None
        self._native.remove_obstacle(name)

    def _point(self, given: ArrayLike, what: str) -> list[float]:
        return _arrays.numbers(given, (self._dimensions, 3), what)

    @property
    def ids(self) -> Ids:
        """Each agent's id, in rising order."""
        with self._turn.lock:
            return frozen(self._native.ids())

    @property
    def species(self) -> NDArray[np.uint16]:
        """Indices into `species_names`."""
        with self._turn.lock:
            return frozen(self._native.species())

    @property
    def positions(self) -> Floats:
        """Rows of x, y and z, in meters. Assign an array to put the agents in other free places."""
        with self._turn.lock:
            return frozen(self._native.positions())

    @positions.setter
    @_changes
    def positions(self, given: ArrayLike) -> None:
        rows = _arrays.vectors(given, self._dimensions, "positions", len(self))
        self._native.set_positions(rows)

    @property
    def velocities(self) -> Floats:
        """The same, in meters a second. An agent that is assigned a new one also heads that way."""
        with self._turn.lock:
            return frozen(self._native.velocities())

    @velocities.setter
    @_changes
    def velocities(self, given: ArrayLike) -> None:
        rows = _arrays.vectors(given, self._dimensions, "velocities", len(self))
        self._native.set_velocities(rows)

    @property
    def orientations(self) -> Floats:
        """Quaternions, real part last, that take a model's +z to the nose and its +y to the back.

        Dots have none, so this and `phases` need a species with another `model`.
        """
        with self._turn.lock:
            return frozen(self._native.orientations())

    @property
    def phases(self) -> Floats:
        """How far each is through a beat of its wings or tail, from 0 to 1."""
        with self._turn.lock:
            return frozen(self._native.phases())

    @property
    def scales(self) -> Floats:
        """What is left of each agent's size. It is 1 unless its species has `shrink`."""
        with self._turn.lock:
            scales = self._native.scales()
            return frozen(scales if scales.size > 0 else np.ones(len(self), np.float32))

    @property
    def species_names(self) -> list[str]:
        """With each of a species' `kinds` as one of its own."""
        with self._turn.lock:
            return self._native.species_names()

    @property
    def time(self) -> float:
        """Simulated seconds since the end of the warm-up."""
        with self._turn.lock:
            return self._native.time()

    @property
    def steps(self) -> int:
        """Whole steps since the end of the warm-up."""
        with self._turn.lock:
            return self._native.steps()

    @property
    def state_hash(self) -> str:
        """What `shoal run` prints. It covers each id, species, position and velocity."""
        with self._turn.lock:
            return f"{self._native.state_hash():016x}"

    @property
    def scene(self) -> Scene:
        """A copy of the scene, with the edits so far."""
        with self._turn.lock:
            return Scene._wrap(self._native.scene())

    def __len__(self) -> int:
        with self._turn.lock:
            return self._native.size()

    def measure(self) -> dict[str, float]:
        """The swarm's order and shape, by the names of the columns of `--measure`."""
        with self._turn.lock:
            return self._native.measure()

    def image(self, size: tuple[int, int] = (1280, 720)) -> Image:
        """Draws this moment with the scene's camera. It needs a Vulkan driver, but no display."""
        text = _exports.size_as_typed(size)
        with self._turn.lock:
            if self._photographer is None or self._photographer[0] != text:
                self._photographer = text, _core.Photographer(self._native, text)
            photographer = self._photographer[1]
            pixels = photographer.shoot(self._native).reshape(size[1], size[0], 4)
            return Image(pixels, photographer.is_transparent())

    def export(self, file: AnyPath, **options: Unpack[ExportOptions]) -> None:
        """Writes the last whole step in the format that the extension names, as `--final` does."""
        request = _exports.request_with(options)
        if Path(file).suffix.lower() == ".png":
            raise InputError(f"{file}: this is a picture; use image().save()")
        request.final = os.fspath(file)
        with self._turn.lock:
            _warn(_core.write_moment(self._native, request)[1])

    @_changes
    def run(
        self,
        until: float | None = None,
        *,
        out: AnyPath | Sequence[AnyPath] = (),
        measure: AnyPath | None = None,
        checkpoint: AnyPath | None = None,
        checkpoint_every: float | None = None,
        force: Force | None = None,
        **options: Unpack[ExportOptions],
    ) -> dict[str, Any]:
        """Steps on to a time, or else to `time.duration`, and writes each frame on the way.

        The arguments are those of `shoal run`, whose report it returns. Ctrl-C leaves the files
        whole. Straight after `load`, or after a run with a `checkpoint`, it goes on with the
        files of that take, as `--resume` does.
        """
        request = _exports.request_with(options)
        request.seconds = None if until is None else float(until)
        request.out = _exports.paths(out)
        request.measure = os.fspath(measure or "")
        request.checkpoint = os.fspath(checkpoint or "")
        if checkpoint_every is not None:
            request.checkpoint_interval = float(checkpoint_every)
        with self._last_run.followed_by(request, self._native.steps):
            report, told = _core.run(self._native, request, poll, self._pusher(force))
        _warn(told, stacklevel=5)
        return dict(json.loads(report))

    def save(self, file: AnyPath) -> None:
        """Writes a checkpoint, which `load` and `shoal run --resume` go on from."""
        with self._turn.lock:
            _core.save(self._native, os.fspath(file))

    @classmethod
    def load(
        cls,
        file: AnyPath,
        *,
        backend: str = "cpu",
        threads: int = 0,
        simd: str = "",
        device: str | int = "",
    ) -> Self:
        """Goes on from a checkpoint, under its own scene."""
        simulation = cls.__new__(cls)
        options = (backend, threads, simd, str(device))
        simulation._begin(lambda how: _core.load(os.fspath(file), how), options)
        with simulation._turn.lock:
            changed = _core.changed_inputs(simulation._native)
        _warn([f"changed since the checkpoint: {name}" for name in changed])
        return simulation

    def __getstate__(self) -> tuple[bytes, _Options]:
        with self._turn.lock:
            return _core.dumps(self._native), self._options

    def __setstate__(self, state: tuple[bytes, _Options]) -> None:
        self._begin(lambda how: _core.loads(state[0], how), state[1])

    def __repr__(self) -> str:
        return f"<shoal.Simulation of {len(self):,} agents at {self.time:g} s>"
