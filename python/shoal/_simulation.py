"""A running simulation."""

import functools
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self, Unpack

from numpy.typing import ArrayLike

from shoal import _arrays, _core, _exports
from shoal._agents import Agents
from shoal._arrays import Floats, Ids
from shoal._assets import Assets
from shoal._errors import InputError
from shoal._exports import ExportOptions
from shoal._handle import mutating, warn
from shoal._image import Image
from shoal._locking import SimulationLock, poll
from shoal._looks import Looks
from shoal._queries import Queries
from shoal._scene import AnyPath, Scene

Force = ArrayLike | Callable[["Simulation"], ArrayLike]
_Options = tuple[str, int, str, str]


class Simulation(Agents, Queries, Looks):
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

    __slots__ = ("_assets", "_last_run", "_options", "_renderer")

    def __init__(
        self,
        scene: Scene | AnyPath,
        *,
        backend: str = "cpu",
        threads: int = 0,
        simd: str = "",
        device: str | int = "",
        assets: Assets | None = None,
    ) -> None:
        """Spawns the agents and runs the warm-up, so that it starts at time 0.

        `scene` is copied, or else loaded. `backend` is "cpu", "gpu" or "reference". No `threads`
        means one for each core, and no `simd` or `device` means the best. `assets` take the
        place of the scene's files.
        """
        native = (scene if isinstance(scene, Scene) else Scene.load(scene))._native.copy()
        options = (backend, threads, simd, str(device))
        self._initialize(lambda opts: _core.Simulation.start(native, opts, poll), options, assets)

    def _initialize(
        self,
        make: Callable[[_core.Options], _core.Simulation],
        options: _Options,
        assets: Assets | None = None,
    ) -> None:
        self._options, self._assets = options, assets
        self._renderer: tuple[str, _core.Renderer] | None = None
        self._last_run = _exports.LastRun()
        self._guard = SimulationLock()
        with self._guard.lock:
            native_options = _core.Options(*options)
            if assets is not None:
                native_options.use_assets(assets._native)
            self._native = make(native_options)
            self._dimensions = self._native.dimensions()
            warn(self._native.new_warnings(), stacklevel=4)

    @mutating
    def step(self, count: int = 1, *, force: Force | None = None) -> None:
        """Takes fixed steps. After Ctrl-C or an `Error`, it is left at the last whole one.

        `force` is an acceleration in m/s²: one vector for all, or a row for each agent. It may
        also be a function that takes the simulation, and returns one before each step.
        """
        self._native.step(_arrays.integer(count, "step"), poll, self._force_hook(force))

    @mutating
    def advance(self, seconds: float, *, force: Force | None = None) -> None:
        """Advances by a frame's time, with any `force` as in `step`.

        It takes whole steps and carries the remainder, and the arrays are interpolated to `time`.
        So the motion is smooth, and the steps are the same at any frame rate.
        """
        self._native.advance(float(seconds), poll, self._force_hook(force))

    def _force_hook(self, force: Force | None) -> Callable[[], None] | None:
        if force is None:
            return None

        def by_id(given: ArrayLike) -> tuple[Ids, Floats, float]:
            ids = self._native.ids()
            return ids, self._force_rows(given, len(ids)), 0

        if callable(force):
            ask = functools.partial(force, self)
            return lambda: self._native.accelerate(*by_id(self._guard.with_readers(ask)))
        rows = by_id(force)
        if _arrays.is_one_vector(force, "force"):  # also applies to agents spawned later
            return lambda: self._native.accelerate(*by_id(force))
        return lambda: self._native.accelerate(*rows)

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
                self._renderer = text, _core.Renderer(self._native, text)
            pixels, is_transparent = self._renderer[1].render()
            warn(self._renderer[1].new_warnings())
            return Image(pixels.reshape(size[1], size[0], 4), is_transparent)

    def export(self, file: AnyPath, **options: Unpack[ExportOptions]) -> None:
        """Writes the last whole step in the format that the extension names, as `--final` does."""
        request = _exports.make_request(options)
        if Path(file).suffix.lower() == ".png":
            raise InputError(f"{file}: this is a picture; use image().save()")
        with self._guard.lock:
            warn(_core.export_step(self._native, os.fspath(file), request).messages)

    @mutating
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
            result = _core.run(self._native, request, poll, self._force_hook(force))
        warn(result.messages, stacklevel=6)
        return dict(json.loads(result.report_json))

    def snapshot(self) -> bytes:
        """The scene, the agents and the clock, for `restore`. It takes far less time than `save`.

        >>> sim = Simulation("boids-2d")
        >>> saved, before = sim.snapshot(), sim.state_hash
        >>> sim.step(10)
        >>> sim.restore(saved)
        >>> sim.state_hash == before
        True
        """
        with self._guard.lock:
            return self._native.snapshot()

    @mutating
    def restore(self, snapshot: bytes | bytearray | memoryview) -> None:
        """Restores a snapshot of any simulation, and drops the events that were not taken."""
        self._native.restore(bytes(memoryview(snapshot)))
        self._dimensions = self._native.dimensions()
        self._renderer = None

    def copy(self) -> Self:
        """An independent simulation in the same state, with the same options."""
        other = type(self).__new__(type(self))
        with self._guard.lock:
            other._initialize(lambda _: self._native.copy(), self._options, self._assets)
        return other

    def save(self, file: AnyPath) -> None:
        """Writes a checkpoint, for `load` or `shoal run --resume`.

        If the file holds one that is further along, that is kept beside it, with a warning.
        """
        with self._guard.lock:
            warning = _core.save(self._native, os.fspath(file))
        warn([warning] if warning else [])

    @classmethod
    def load(
        cls,
        file: AnyPath,
        *,
        backend: str = "cpu",
        threads: int = 0,
        simd: str = "",
        device: str | int = "",
        assets: Assets | None = None,
    ) -> Self:
        """Resumes from a checkpoint, with the scene stored in it."""
        simulation = cls.__new__(cls)
        options = (backend, threads, simd, str(device))
        simulation._initialize(lambda opts: _core.load(os.fspath(file), opts), options, assets)
        with simulation._guard.lock:
            changed = _core.changed_inputs(simulation._native)
        warn([f"changed since the checkpoint: {name}" for name in changed])
        return simulation

    def __getstate__(self) -> tuple[bytes, _Options, Assets | None]:
        with self._guard.lock:
            return _core.dumps(self._native), self._options, self._assets

    def __setstate__(self, state: tuple[bytes, _Options, Assets | None]) -> None:
        self._initialize(lambda opts: _core.loads(state[0], opts), *state[1:])

    def __repr__(self) -> str:
        return f"<shoal.Simulation of {len(self):,} agents at {self.time:g} s>"
