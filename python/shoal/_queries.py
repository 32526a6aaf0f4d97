"""The methods of `Simulation` that find agents and report events, and their results."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple, Self, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shoal import _arrays
from shoal._arrays import Floats, Ids
from shoal._errors import InputError
from shoal._handle import Handle, mutating
from shoal._pairs import Pairs

#: In the order of the engine's bits.
EventKind = Literal["born", "died", "caught", "touched", "landed"]
_KINDS: tuple[EventKind, ...] = get_args(EventKind)
_NO_OTHER = 2**32 - 1


class Neighbors(NamedTuple):
    """The agents near a point."""

    ids: Ids
    distances: Floats
    offsets: Floats  #: from the point to each one's nearest periodic image

    @classmethod
    def from_records(cls, words: NDArray[np.uint32]) -> Self:
        """From the engine's `Neighbor` structs, each as a row of five words."""
        floats = words.view(np.float32)
        return cls(words[:, 0].copy(), floats[:, 1].copy(), floats[:, 2:].copy())


class RayHit(NamedTuple):
    """Either `id` or `obstacle` is set."""

    id: int | None
    obstacle: str | None
    distance: float
    point: list[float]
    normal: list[float]


class Event(NamedTuple):
    """Something that happened to one agent."""

    time: float  #: at the end of its step
    kind: EventKind
    id: int
    species: int  #: an index into `species_names`
    other: int | None  #: the id of the catcher, or the index of the obstacle
    position: list[float]


class Queries(Handle):
    __slots__ = ()

    def query_ball(self, center: ArrayLike, radius: float, species: str = "") -> Neighbors:
        """The agents within `radius` of a point, in id order, across any wrap.

        >>> sim = Simulation(Scene(species=[{"count": 3}]))
        >>> sim.positions = [[0, 0, 0], [5, 0, 0], [0, 1, 0]]
        >>> sim.query_ball([0, 2, 0], 3).ids.tolist()
        [0, 2]
        """
        with self._guard.lock:
            point = self._point(center, "center")
            return Neighbors.from_records(self._native.query_ball(point, float(radius), species))

    def query_nearest(self, point: ArrayLike, k: int = 1, species: str = "") -> Neighbors:
        """The `k` nearest agents, or all if there are fewer, nearest first."""
        if _arrays.integer(k, "query_nearest") < 0:
            raise InputError(f"query_nearest: cannot find {k} agents; use 0 or more")
        with self._guard.lock:
            found = self._native.query_nearest(self._point(point, "point"), k, species)
            return Neighbors.from_records(found)

    def raycast(
        self,
        start: ArrayLike,
        direction: ArrayLike,
        distance: float = math.inf,
        *,
        agents: bool = True,
        obstacles: bool = True,
        species: str = "",
    ) -> RayHit | None:
        """The first agent or obstacle on a ray. An agent is a sphere of its `radius`."""
        with self._guard.lock:
            ray = self._point(start, "start"), self._point(direction, "direction"), float(distance)
            hit = self._native.raycast(*ray, agents, obstacles, species)
        if hit is None:
            return None
        return RayHit(None, *hit[1:]) if hit[1] else RayHit(hit[0], None, *hit[2:])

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

    @mutating
    def record_events(self, kinds: Iterable[EventKind] = _KINDS) -> None:
        """Records these kinds of event from now on. At first it records none.

        >>> sim = Simulation(Scene(species=[{"count": 1, "lifespan": 0.5}]))
        >>> sim.record_events(["died"])
        >>> sim.step(120)
        >>> [(event.time, event.kind, event.id) for event in sim.take_events()]
        [(0.5, 'died', 0)]
        """
        wanted = {kinds} if isinstance(kinds, str) else set(kinds)
        for unknown in wanted - set(_KINDS):
            raise InputError(f"record_events: there is no {unknown!r}; use {', '.join(_KINDS)}")
        self._native.record_events(sum(1 << k for k, kind in enumerate(_KINDS) if kind in wanted))

    @mutating
    def take_events(self) -> list[Event]:
        """The events since the last call, oldest first. A catch is also a death."""
        return [
            Event(
                time,
                _KINDS[bit.bit_length() - 1],
                id,
                species,
                None if other == _NO_OTHER else other,
                at,
            )
            for time, bit, id, species, other, at in self._native.take_events()
        ]
