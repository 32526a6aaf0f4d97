"""Random access to a run: snapshots to step on from, and the agents of frames already seen."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from math import inf

from .document import Document
from .edits import first_change
from .library import Array, ShoalError, Simulation

#: Point attributes by name.
Agents = dict[str, Array]
#: Reads the simulation, and returns the rest of the work, which can overlap with the next step.
Capture = Callable[[Simulation], Callable[[], Agents]]

#: Frames between snapshots, until memory runs short.
_INTERVAL = 10


@dataclass(frozen=True)
class _Snapshot:
    data: bytes
    toml: str  # the scene that restoring it brings back


def _size(agents: Agents) -> int:
    return sum(array.nbytes for array in agents.values())


class FrameCache:
    """Frame 0 is time 0, and those of the warm-up are negative.

    While frames are asked for in order, a thread simulates the next as Blender draws this one. It
    never calls Blender, and every public method waits for it first.
    """

    def __init__(self, document: Document) -> None:
        self._simulation = Simulation(document.toml, document.assets)
        self._first: int = self._simulation.info().steps // document.space.substeps
        self.document = document
        self.budget = 0  # in bytes. Two snapshots and the latest frame are kept regardless
        self.reach = self._first  # the furthest frame that has been simulated
        self.failure = ""  # why the run stops there
        self.warnings = self._simulation.warnings()
        self._position: int | None = self._first  # of the simulation; None between frames
        self._interval = _INTERVAL
        self._snapshots: dict[int, _Snapshot] = {}
        self._frames: dict[int, Agents] = {}
        self._snapshot_bytes = self._frame_bytes = 0
        self._keep_snapshot(self._first)
        self._thread = ThreadPoolExecutor(1, "shoal")
        self._ahead: dict[int, Future[Callable[[], Agents]]] = {}  # at most one
        self._previous: int | None = None

    def _wait(self) -> None:
        for future in self._ahead.values():
            future.exception()

    @property
    def simulation(self) -> Simulation:
        self._wait()
        return self._simulation

    @property
    def size(self) -> int:
        self._wait()
        return self._snapshot_bytes + self._frame_bytes

    def edited(self, document: Document) -> "FrameCache":
        """A cache for the new scene: this one, if part of it holds. An error loses nothing."""
        self._wait()
        space = document.space
        if document.toml == self.document.toml:
            if space != self.document.space:
                self.forget_frames()
            self.document = document
            return self
        change = first_change(self.document, document)
        # A step reads the scene up to a little past its own end, so keep a frame's margin.
        kept = [k for k in self._snapshots if space.time_of(space.first + k + 1) <= change]
        if not kept:
            return FrameCache(document)
        self._restore(max(kept), document)
        self.document, self.reach, self.failure = document, max(kept), ""
        self.warnings = self._simulation.warnings()
        self._keep_only(kept)
        self.forget_frames()
        return self

    def forget_frames(self) -> None:
        self._wait()
        self._frames, self._frame_bytes, self._ahead = {}, 0, {}

    def agents(self, frame: int, capture: Capture, deadline: float = inf) -> Agents | None:
        """None if `time.monotonic()` passes the deadline first. The next call carries on."""
        self._wait()
        frame = min(frame, self.reach) if self.failure else frame
        is_playing, self._previous = self._previous == frame - 1, frame
        if frame in self._frames:
            return self._frames[frame]
        ahead = self._ahead.pop(frame, None)
        if ahead and not ahead.exception():
            convert = ahead.result()
        else:
            try:
                if not self._seek(frame, capture, deadline):
                    return None
            except ShoalError:
                if not self.failure or self.reach >= frame:
                    raise
                return self.agents(self.reach, capture, deadline)
            convert = capture(self._simulation)
        space = self.document.space
        if is_playing and self._position == frame < space.last - space.first:
            self._ahead = {frame + 1: self._thread.submit(self._prefetch, frame, capture)}
        return self._keep_frame(frame, convert())

    def _prefetch(self, position: int, capture: Capture) -> Callable[[], Agents]:
        self._advance(position)
        return capture(self._simulation)

    def _seek(self, frame: int, capture: Capture, deadline: float) -> bool:
        start = max(kept for kept in self._snapshots if kept <= frame)
        if self._position is not None and start <= self._position <= frame:
            start = self._position
        else:
            self._restore(start, self.document)
        for position in range(start, frame):
            # Scrubbing backward asks for these next.
            if position >= max(frame - _INTERVAL, 0) and position not in self._frames:
                self._keep_frame(position, capture(self._simulation)())
            if position > start and time.monotonic() > deadline:
                return False
            self._advance(position)
        return True

    def _advance(self, position: int) -> None:
        """By one frame. The warm-up may start within one."""
        simulation, self._position, frame = self._simulation, None, position + 1
        try:
            simulation.step(frame * self.document.space.substeps - simulation.info().steps)
        except ShoalError as error:
            self.failure, self.reach = str(error), position
            raise
        self._position = frame
        if frame > self.reach:
            self.reach, self.warnings = frame, simulation.warnings()
        if frame % self._interval == 0 and frame not in self._snapshots:
            self._keep_snapshot(frame)

    def _restore(self, frame: int, document: Document) -> None:
        snapshot = self._snapshots[frame]
        self._position = None
        self._simulation.restore(snapshot.data)
        if snapshot.toml != document.toml:
            self._simulation.edit(document.toml, document.assets)
        self._position = frame

    def _keep_only(self, frames: list[int]) -> None:
        self._snapshots = {frame: self._snapshots[frame] for frame in frames}
        self._snapshot_bytes = sum(len(snapshot.data) for snapshot in self._snapshots.values())

    def _keep_snapshot(self, frame: int) -> None:
        """Snapshots get half of the budget, and stay evenly spaced."""
        snapshot = _Snapshot(self._simulation.snapshot(), self.document.toml)
        self._snapshots[frame] = snapshot
        self._snapshot_bytes += len(snapshot.data)
        while self._snapshot_bytes > self.budget / 2 and len(self._snapshots) > 2:
            self._interval *= 2
            self._keep_only(
                [k for k in self._snapshots if k % self._interval == 0 or k == self._first]
            )

    def _keep_frame(self, frame: int, agents: Agents) -> Agents:
        self._frames[frame] = agents
        self._frame_bytes += _size(agents)
        while self._snapshot_bytes + self._frame_bytes > self.budget and len(self._frames) > 1:
            furthest = max(self._frames, key=lambda kept: abs(kept - frame))
            self._frame_bytes -= _size(self._frames.pop(furthest))
        return agents
