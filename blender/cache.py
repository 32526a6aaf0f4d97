"""Random access to a run: snapshots to step on from, and the agents of frames already seen."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from math import inf

from .document import Document
from .edits import first_change
from .library import Array, ShoalError, Simulation

#: Point attributes by name.
Agents = dict[str, Array]
Capture = Callable[[Simulation], Agents]

#: Frames between snapshots, until memory runs short.
_INTERVAL = 10


@dataclass(frozen=True)
class _Snapshot:
    data: bytes
    toml: str  # the scene that restoring it brings back


def _size(agents: Agents) -> int:
    return sum(array.nbytes for array in agents.values())


class FrameCache:
    """Frame 0 is time 0, and those of the warm-up are negative."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.simulation = Simulation(document.toml, document.assets)
        self.budget = 0  # in bytes. Two snapshots and the latest frame are kept regardless
        self.failure = ""  # why the run stops early
        self._end: float = inf
        self._first: int = self.simulation.info().steps // document.space.substeps
        self._position: int | None = self._first  # of the simulation; None between frames
        self._interval = _INTERVAL
        self._snapshots = {self._first: _Snapshot(self.simulation.snapshot(), document.toml)}
        self._snapshot_bytes = len(self._snapshots[self._first].data)
        self._frames: dict[int, Agents] = {}
        self._frame_bytes = 0

    @property
    def size(self) -> int:
        return self._snapshot_bytes + self._frame_bytes

    @property
    def reach(self) -> int:
        """The furthest frame that has been simulated."""
        return max(*self._snapshots, *self._frames, self._position or self._first)

    def edited(self, document: Document) -> "FrameCache":
        """A cache for the new scene: this one, if part of it holds. An error loses nothing."""
        space = document.space
        change = first_change(self.document, document)
        # A step reads the scene up to a little past its own end, so keep a frame's margin.
        kept = {
            frame: snapshot
            for frame, snapshot in self._snapshots.items()
            if space.time_of(space.first + frame + 1) <= change
        }
        if not kept:
            return FrameCache(document)
        self._restore(max(kept), document)
        self.document, self.failure, self._end = document, "", inf
        self._set_snapshots(kept)
        self.forget_frames()
        return self

    def forget_frames(self) -> None:
        self._frames, self._frame_bytes = {}, 0

    def agents(self, frame: int, capture: Capture, deadline: float = inf) -> Agents | None:
        """None if `time.monotonic()` passes the deadline first. The next call carries on."""
        frame = int(min(frame, self._end))
        if frame in self._frames:
            return self._frames[frame]
        nearest = max(kept for kept in self._snapshots if kept <= frame)
        position = self._position
        if position is None or not nearest <= position <= frame:
            position = self._restore(nearest, self.document)
        while position < frame:
            self._position = None
            try:
                steps = (position + 1) * self.document.space.substeps
                self.simulation.step(steps - self.simulation.info().steps)
            except ShoalError as error:
                self.failure, self._end = str(error), position
                return self.agents(position, capture)
            self._position = position = position + 1
            if position % self._interval == 0 and position not in self._snapshots:
                self._keep_snapshot(position)
            # Scrubbing backward asks for these next.
            if max(frame - _INTERVAL, -1) < position < frame and position not in self._frames:
                self._keep_frame(position, capture(self.simulation))
            if position < frame and time.monotonic() > deadline:
                return None
        return self._keep_frame(frame, capture(self.simulation))

    def _restore(self, frame: int, document: Document) -> int:
        snapshot = self._snapshots[frame]
        self._position = None
        self.simulation.restore(snapshot.data)
        if snapshot.toml != document.toml:
            self.simulation.edit(document.toml, document.assets)
        self._position = frame
        return frame

    def _set_snapshots(self, snapshots: dict[int, _Snapshot]) -> None:
        self._snapshots = snapshots
        self._snapshot_bytes = sum(len(snapshot.data) for snapshot in snapshots.values())

    def _keep_snapshot(self, frame: int) -> None:
        """Snapshots get half of the budget, and stay evenly spaced."""
        snapshot = _Snapshot(self.simulation.snapshot(), self.document.toml)
        self._snapshots[frame] = snapshot
        self._snapshot_bytes += len(snapshot.data)
        while self._snapshot_bytes > self.budget / 2 and len(self._snapshots) > 2:
            self._interval *= 2
            kept = (k for k in self._snapshots if k % self._interval == 0 or k == self._first)
            self._set_snapshots({k: self._snapshots[k] for k in kept})

    def _keep_frame(self, frame: int, agents: Agents) -> Agents:
        self._frames[frame] = agents
        self._frame_bytes += _size(agents)
        while self.size > self.budget and len(self._frames) > 1:
            furthest = max(self._frames, key=lambda kept: abs(kept - frame))
            self._frame_bytes -= _size(self._frames.pop(furthest))
        return agents
