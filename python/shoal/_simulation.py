"""A running simulation."""

import functools
import json
import os
import warnings
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shoal import _arrays, _core, _exports, _toml
from shoal._arrays import Floats, Ids, read_only
from shoal._attributes import Attributes
from shoal._errors import InputError
from shoal._exports import ExportOptions
from shoal._image import Image
from shoal._locking import SimulationLock, poll
from shoal._pairs import Pairs
from shoal._scene import AnyPath, Scene

Force = ArrayLike | Callable[["Simulation"], ArrayLike]
_Options = tuple[str, int, str, str]
_P = ParamSpec("_P")
_T = TypeVar("_T")


#: If set, it gets the warnings of this thread, so that a sweep can keep them with their run.
collected_warnings: ContextVar[list[str] | None] = ContextVar("collected_warnings", default=None)


def _warn(lines: list[str], stacklevel: int = 3) -> None:
    collected = collected_warnings.get()
    for line in lines:
        if collected is None:
            warnings.warn(line.removeprefix("warning: "), stacklevel=stacklevel)
        else:
            collected.append(line.removeprefix("warning: "))


def _mutating(
    method: Callable[Concatenate["Simulation", _P], _T],
) -> Callable[Concatenate["Simulation", _P], _T]:
    """Runs a method under the write lock, and passes on any warnings that arise."""

    @functools.wraps(method)
    def locked(self: "Simulation", /, *arguments: _P.args, **keywords: _P.kwargs) -> _T:
        def call() -> tuple[_T, list[str]]:
            return method(self, *arguments, **keywords), self._native.new_warnings()

        result, lines = self._guard.change(call)
        _warn(lines)
        return result

    return locked


class Simulation:
    """A running simulation of a scene. Its results are identical to those of `shoal run`.

    Its arrays have a row for each agent, in id order. They are read-only copies, so they keep
    their values as it advances. Bad input raises `InputError`, and changes nothing. Calls on one
    simulation are serialized, and separate simulations can run in parallel threads.

    >>> sim = Simulation(Scene(species=[{"count": 2}]))
    >>> sim.positions = [[0, 0, 0], [0, 1, 0]]
    >>> sim.velocities = [[3, 0, 0], [0, 0, 0]]
    >>> sim.step(120)
    >>> sim.time, round(float(sim.positions[0, 0]), 3)
    (1.0, 3.0)
    """

    # Assigning to a misspelled property then raises, and does not make a new attribute.
    __slots__ = (
        "__weakref__",
        "_dimensions",
        "_guard",
        "_last_run",
        "_native",
        "_options",
        "_renderer",
    )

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
        self._initialize(lambda opts: _core.Simulation.start(native, opts, poll), options)

    def _initialize(
        self, make: Callable[[_core.Options], _core.Simulation], options: _Options
    ) -> None:
        self._options = options
        self._renderer: tuple[str, _core.FrameRenderer] | None = None
        self._last_run = _exports.LastRun()
        self._guard = SimulationLock()
        with self._guard.lock:
            self._native = make(_core.Options(*options))
            self._dimensions = self._native.dimensions()
            _warn(self._native.new_warnings(), stacklevel=4)

    @_mutating
    def step(self, count: int = 1, *, force: Force | None = None) -> None:
        """Takes fixed steps. After Ctrl-C or an `Error`, it is left at the last whole one.

        `force` is an acceleration in m/s²: one vector for all, or a row for each agent. It may
        also be a function that takes the simulation, and returns one before each step.
        """
        self._native.step(_arrays.integer(count, "step"), poll, self._force_hook(force))

    @_mutating
    def advance(self, seconds: float, *, force: Force | None = None) -> None:
        """Advances by a frame's time, with any `force` as in `step`.

        It takes whole steps and carries the remainder, and the arrays are interpolated to `time`.
        So the motion is smooth, and the steps are the same at any frame rate.
        """
        self._native.advance(float(seconds), poll, self._force_hook(force))

    def _force_hook(self, force: Force | None) -> Callable[[], None] | None:
        if force is None:
            return None

        def by_id(given: ArrayLike) -> tuple[Ids, Floats]:
            ids = self._native.ids()
            if _arrays.is_one_vector(given, "force"):
                given = np.broadcast_to(self._point(given, "force"), (len(ids), 3))
            return ids, _arrays.vectors(given, self._dimensions, "force", len(ids))

        if callable(force):
            ask = functools.partial(force, self)
            return lambda: self._native.accelerate(*by_id(self._guard.with_readers(ask)))
        rows = by_id(force)
        if _arrays.is_one_vector(force, "force"):  # also applies to agents spawned later
            return lambda: self._native.accelerate(*by_id(force))
        return lambda: self._native.accelerate(*rows)

    @_mutating
    def set(self, path: str, value: object) -> None:
        """Changes a key from the next step on. Counts and the number of dimensions are fixed."""
        self._renderer = None
        self._native.set(path, _toml.dump_value(value))

    @_mutating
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
            if _arrays.integer(count, "spawn") < 0:
                raise InputError(f"spawn: cannot make {count} agents; use 0 or more")
            point = None if center is None else self._point(center, "center")
            return self._native.spawn(species, count, point)
        if positions is None or count is not None or center is not None:
            raise TypeError("spawn takes a count and a center, or positions and velocities")
        points = _arrays.vectors(positions, self._dimensions, "positions")
        if velocities is None:
            velocities = np.zeros_like(points)
        speeds = _arrays.vectors(velocities, self._dimensions, "velocities", len(points))
        return self._native.spawn_at(species, points, speeds)

    @_mutating
    def remove(self, ids: ArrayLike) -> None:
        """Removes the agents with these ids."""
        self._native.remove(_arrays.indices(ids, "ids"))

    @_mutating
    def move_target(self, name: str, position: ArrayLike) -> None:
        """Sets the position of a [[target]], in place of any keyframes."""
        self._native.move_target(name, self._point(position, "position"))

    @_mutating
    def add_obstacle(
        self,
        /,
        name: str,
        *,
        vertices: ArrayLike | None = None,
        faces: ArrayLike | None = None,
        **keys: object,
    ) -> None:
        """Adds an [[obstacle]] with these keys.

        For a mesh in memory, give its `vertices`, and its `faces` as rows of three indices.

        >>> sim = Simulation(Scene(species=[{"count": 10}]))
        >>> sim.add_obstacle("rock", shape="box", size=2)
        >>> sim.scene.get("obstacle.rock.size")
        2
        """
        self._renderer = None
        if vertices is None and faces is None:
            return self._native.add_obstacle(name, _toml.dump_table(keys))
        if vertices is None or faces is None:
            raise TypeError("a mesh needs both vertices and faces")
        indices = _arrays.indices(faces, "faces")
        if indices.ndim != 2 or indices.shape[1] != 3:
            raise InputError(f"faces: has the shape {indices.shape}; give (n, 3)")
        corners = _arrays.vectors(vertices, 3, "vertices")
        return self._native.add_mesh(name, corners, indices, _toml.dump_table(keys))

    @_mutating
    def move_obstacle(
        self, name: str, position: ArrayLike, rotation: ArrayLike | None = None
    ) -> None:
        """Sweeps an obstacle to a new pose over the next step or frame, pushing agents aside.

        `rotation` is a quaternion, with its real part last.
        """
        quaternion = None if rotation is None else _arrays.numbers(rotation, (4,), "rotation")
        self._native.move_obstacle(name, self._point(position, "position"), quaternion)

    @_mutating
    def remove_obstacle(self, name: str) -> None:
        """Removes an obstacle from the scene."""
        self._renderer = None
        self._native.remove_obstacle(name)

    def _point(self, given: ArrayLike, what: str) -> list[float]:
        return _arrays.numbers(given, (self._dimensions, 3), what)

    @property
    def ids(self) -> Ids:
        """Each agent's id, in ascending order."""
        with self._guard.lock:
            return read_only(self._native.ids())

    @property
    def species(self) -> NDArray[np.uint16]:
        """Indices into `species_names`."""
        with self._guard.lock:
            return read_only(self._native.species())

    @property
    def positions(self) -> Floats:
        """Rows of x, y and z, in meters. Assign an array to move the agents within free space."""
        with self._guard.lock:
            return read_only(self._native.positions())

    @positions.setter
    @_mutating
    def positions(self, given: ArrayLike) -> None:
        rows = _arrays.vectors(given, self._dimensions, "positions", len(self))
        if self.origin.any():  # a row that is unchanged keeps its full precision
            exact = np.asarray(given, np.float64).reshape(len(rows), -1 if len(rows) else 3)
            moved = np.zeros_like(rows)
            moved[:, : exact.shape[-1]] = exact - self.origin[: exact.shape[-1]]
            rows = np.where(rows == self._native.positions(), self._native.local_positions(), moved)
        self._native.set_local_positions(rows)

    @property
    def origin(self) -> NDArray[np.float64]:
        """Zero, unless the world is far from zero for its size. Then it is the world's center."""
        with self._guard.lock:
            return read_only(np.array(self._native.origin()))

    @property
    def local_positions(self) -> Floats:
        """`positions` less `origin`, with no loss of precision. It can be assigned too."""
        with self._guard.lock:
            return read_only(self._native.local_positions())

    @local_positions.setter
    @_mutating
    def local_positions(self, given: ArrayLike) -> None:
        rows = _arrays.vectors(given, self._dimensions, "local_positions", len(self))
        self._native.set_local_positions(rows)

    @property
    def velocities(self) -> Floats:
        """Rows of x, y and z, in m/s. Assigning a new velocity also sets the agent's heading."""
        with self._guard.lock:
            return read_only(self._native.velocities())

    @velocities.setter
    @_mutating
    def velocities(self, given: ArrayLike) -> None:
        rows = _arrays.vectors(given, self._dimensions, "velocities", len(self))
        self._native.set_velocities(rows)

    @property
    def orientations(self) -> Floats:
        """Quaternions, real part last, that rotate a model's +z to forward and its +y to up.

        Dots have none, so this and `phases` need a species with another `model`.
        """
        with self._guard.lock:
            return read_only(self._native.orientations())

    @property
    def phases(self) -> Floats:
        """The phase of each agent's wing or tail cycle, from 0 to 1."""
        with self._guard.lock:
            return read_only(self._native.phases())

    @property
    def scales(self) -> Floats:
        """Each agent's size factor. It is 1 unless its species has `shrink`."""
        with self._guard.lock:
            scales = self._native.scales()
            return read_only(scales if scales.size > 0 else np.ones(len(self), np.float32))

    @property
    def attributes(self) -> Attributes:
        """The scene's attributes by name. Assign to one to change it.

        >>> sim = Simulation(Scene(species=[{"count": 2}], attribute=[{"name": "energy"}]))
        >>> sim.attributes["energy"] = [0.5, 2]
        >>> sim.attributes["energy"].tolist()
        [0.5, 2.0]
        """
        return Attributes(self._attribute_names, self._attribute, self._set_attribute)

    def _attribute_names(self) -> list[str]:
        with self._guard.lock:
            return self._native.attribute_names()

    def _attribute(self, name: str) -> Floats:
        with self._guard.lock:
            return read_only(self._native.attribute(name))

    @_mutating
    def _set_attribute(self, name: str, values: ArrayLike) -> None:
        self._native.set_attribute(name, _arrays.scalars(values, name, len(self)))

    @property
    def unwrapped_positions(self) -> NDArray[np.float64]:
        """Where the agents would be if the world did not wrap, in double precision.

        A wrapping world needs `world.unwrap`, which reading this at time 0 turns on.
        """
        with self._guard.lock:
            may_start = self._native.lacks_images() and self._native.steps() == 0
        if may_start:
            self.set("world.unwrap", True)
        with self._guard.lock:
            return read_only(self._native.unwrapped_positions())

    def pairs(self, radius: float) -> Pairs:
        """Each pair of agents that are closer than `radius`, once.

        >>> sim = Simulation(Scene(species=[{"count": 3}]))
        >>> sim.positions = [[0, 0, 0], [5, 0, 0], [0, 1, 0]]
        >>> first, second, offsets, distances = sim.pairs(2)
        >>> first.tolist(), second.tolist(), distances.tolist()
        ([0], [2], [1.0])
        """
        with self._guard.lock:
            return Pairs.from_records(self._native.pairs(float(radius)))

    def column(self, name: str) -> NDArray[Any]:
        """Any per-agent column that this scene has, such as "position", "heading" or "phase"."""
        with self._guard.lock:
            return read_only(self._native.column(name))

    @property
    def species_names(self) -> list[str]:
        """The species' names. Each of a species' `kinds` is listed separately."""
        with self._guard.lock:
            return self._native.species_names()

    @property
    def time(self) -> float:
        """Simulated seconds since the end of the warm-up."""
        with self._guard.lock:
            return self._native.time()

    @property
    def steps(self) -> int:
        """Whole steps since the end of the warm-up."""
        with self._guard.lock:
            return self._native.steps()

    @property
    def state_hash(self) -> str:
        """What `shoal run` prints. It covers each id, species, position, velocity and attribute."""
        with self._guard.lock:
            return f"{self._native.state_hash():016x}"

    @property
    def scene(self) -> Scene:
        """A copy of the scene, with the edits so far."""
        with self._guard.lock:
            return Scene._wrap(self._native.scene())

    def __len__(self) -> int:
        with self._guard.lock:
            return self._native.size()

    def measure(self, *names: str) -> dict[str, float]:
        """The swarm's order and shape at the last whole step, named as in `--measure`.

        With `names`, it computes only those.

        >>> Simulation(Scene(species=[{"count": 5}])).measure("agents", "mean_speed")
        {'agents': 5, 'mean_speed': 0.0}
        """
        with self._guard.lock:
            values = self._native.measure(list(names))
        return {name: values[name] for name in names or values}

    def image(self, size: tuple[int, int] = (1280, 720)) -> Image:
        """Renders this frame with the scene's camera. Needs a Vulkan driver, but no display."""
        text = _exports.format_size(size)
        with self._guard.lock:
            if self._renderer is None or self._renderer[0] != text:
                self._renderer = text, _core.FrameRenderer(self._native, text)
                _warn(self._renderer[1].warnings(self._native))
            renderer = self._renderer[1]
            pixels = renderer.render(self._native).reshape(size[1], size[0], 4)
            return Image(pixels, renderer.is_transparent())

    def export(self, file: AnyPath, **options: Unpack[ExportOptions]) -> None:
        """Writes the last whole step in the format that the extension names, as `--final` does."""
        request = _exports.make_request(options)
        if Path(file).suffix.lower() == ".png":
            raise InputError(f"{file}: this is a picture; use image().save()")
        request.final = os.fspath(file)
        with self._guard.lock:
            _warn(_core.write_final(self._native, request)[1])

    @_mutating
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
        """Steps until a time, or else to `time.duration`, and writes each frame on the way.

        The arguments are those of `shoal run`, whose report it returns. Ctrl-C leaves the files
        valid. Straight after `load`, or after a run with a `checkpoint`, it continues the
        files of that run, as `--resume` does.
        """
        request = _exports.make_request(options)
        request.seconds = None if until is None else float(until)
        request.out = _exports.paths(out)
        request.measure = os.fspath(measure or "")
        request.checkpoint = os.fspath(checkpoint or "")
        if checkpoint_every is not None:
            request.checkpoint_interval = float(checkpoint_every)
        with self._last_run.protect_files(request, self._native.steps):
            report, messages = _core.run(self._native, request, poll, self._force_hook(force))
        _warn(messages, stacklevel=6)
        return dict(json.loads(report))

    def save(self, file: AnyPath) -> None:
        """Writes a checkpoint, for `load` or `shoal run --resume`.

        If the file holds one that is further along, that is kept beside it, with a warning.
        """
        with self._guard.lock:
            warning = _core.save(self._native, os.fspath(file))
        _warn([warning] if warning else [])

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
        """Resumes from a checkpoint, with the scene stored in it."""
        simulation = cls.__new__(cls)
        options = (backend, threads, simd, str(device))
        simulation._initialize(lambda opts: _core.load(os.fspath(file), opts), options)
        with simulation._guard.lock:
            changed = _core.changed_inputs(simulation._native)
        _warn([f"changed since the checkpoint: {name}" for name in changed])
        return simulation

    def __getstate__(self) -> tuple[bytes, _Options]:
        with self._guard.lock:
            return _core.dumps(self._native), self._options

    def __setstate__(self, state: tuple[bytes, _Options]) -> None:
        self._initialize(lambda opts: _core.loads(state[0], opts), state[1])

    def __repr__(self) -> str:
        return f"<shoal.Simulation of {len(self):,} agents at {self.time:g} s>"
