"""The methods of `Simulation` that read and change its agents."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shoal import _arrays
from shoal._arrays import Floats, Ids, read_only
from shoal._attributes import Attributes
from shoal._editing import Editing
from shoal._errors import InputError
from shoal._handle import mutating


class Agents(Editing):
    __slots__ = ()

    @mutating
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

    @mutating
    def remove(self, ids: ArrayLike) -> None:
        """Removes the agents with these ids. Those that have died already are ignored."""
        self._native.remove(_arrays.indices(ids, "ids"))

    @mutating
    def set_positions(self, ids: ArrayLike, positions: ArrayLike) -> None:
        """Moves these living agents, within free space."""
        agents = _arrays.indices(ids, "ids")
        rows = _arrays.vectors(positions, self._dimensions, "positions", agents.size)
        self._native.set_local_positions_of(agents, self._less_origin(positions, len(rows)))

    def _less_origin(self, positions: ArrayLike, count: int) -> Floats:
        """Subtracts in double precision. The shape must have been checked."""
        exact = np.asarray(positions, np.float64).reshape(count, -1 if count else 3)
        local = np.zeros((count, 3), np.float32)
        local[:, : exact.shape[1]] = exact - self.origin[: exact.shape[1]]
        return local

    @mutating
    def set_velocities(self, ids: ArrayLike, velocities: ArrayLike) -> None:
        """Sets the velocities of these living agents, and so their headings."""
        agents = _arrays.indices(ids, "ids")
        rows = _arrays.vectors(velocities, self._dimensions, "velocities", agents.size)
        self._native.set_velocities_of(agents, rows)

    @mutating
    def set_attribute(self, name: str, ids: ArrayLike | None, values: ArrayLike) -> None:
        """Sets an [[attribute]] of these living agents, or of all. One number serves for each."""
        agents = self._native.ids() if ids is None else _arrays.indices(ids, "ids")
        self._native.set_attribute_of(name, agents, _arrays.scalars(values, name, agents.size))

    @mutating
    def accelerate(self, ids: ArrayLike, accelerations: ArrayLike, seconds: float = 0) -> None:
        """Pushes these agents for some `seconds`, and at least one step, in m/s².

        It replaces an earlier call, as a `force` does.
        """
        agents = _arrays.indices(ids, "ids")
        self._native.accelerate(agents, self._force_rows(accelerations, agents.size), seconds)

    def _force_rows(self, given: ArrayLike, count: int) -> Floats:
        if _arrays.is_one_vector(given, "force"):
            given = np.broadcast_to(self._point(given, "force"), (count, 3))
        return _arrays.vectors(given, self._dimensions, "force", count)

    def is_alive(self, id: int) -> bool:
        with self._guard.lock:
            return self._native.is_alive(int(_arrays.indices(id, "id").item()))

    def index_of(self, id: int) -> int:
        """A living agent's row in the arrays."""
        with self._guard.lock:
            return self._native.index_of(int(_arrays.indices(id, "id").item()))

    def __len__(self) -> int:
        with self._guard.lock:
            return self._native.size()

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
    def species_names(self) -> list[str]:
        """The species' names. Each of a species' `kinds` is listed separately."""
        with self._guard.lock:
            return self._native.species_names()

    @property
    def positions(self) -> Floats:
        """Rows of x, y and z, in meters. Assign an array to move the agents within free space."""
        with self._guard.lock:
            return read_only(self._native.positions())

    @positions.setter
    @mutating
    def positions(self, given: ArrayLike) -> None:
        rows = _arrays.vectors(given, self._dimensions, "positions", len(self))
        if self.origin.any():  # a row that is unchanged keeps its full precision
            moved = self._less_origin(given, len(rows))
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
    @mutating
    def local_positions(self, given: ArrayLike) -> None:
        rows = _arrays.vectors(given, self._dimensions, "local_positions", len(self))
        self._native.set_local_positions(rows)

    @property
    def velocities(self) -> Floats:
        """Rows of x, y and z, in m/s. Assigning a new velocity also sets the agent's heading."""
        with self._guard.lock:
            return read_only(self._native.velocities())

    @velocities.setter
    @mutating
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

    def _set_attribute(self, name: str, values: ArrayLike) -> None:
        self.set_attribute(name, None, values)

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

    def column(self, name: str) -> NDArray[Any]:
        """Any per-agent column that this scene has, such as "position", "heading" or "phase"."""
        with self._guard.lock:
            return read_only(self._native.column(name))
