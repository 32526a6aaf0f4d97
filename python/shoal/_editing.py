"""The methods of `Simulation` that change its scene."""

from numpy.typing import ArrayLike

from shoal import _arrays, _toml
from shoal._handle import Handle, mutating
from shoal._scene import Scene


class Editing(Handle):
    __slots__ = ()

    @property
    def scene(self) -> Scene:
        """A copy of the scene, with the edits so far."""
        with self._guard.lock:
            return Scene._wrap(self._native.scene())

    @mutating
    def set(self, path: str, value: object) -> None:
        """Changes a key from the next step on. Counts and the number of dimensions are fixed."""
        self._native.set(path, _toml.dump_value(value))

    @mutating
    def add_table(self, section: str, /, **keys: object) -> None:
        """Adds a behavior, a target or any other repeated table.

        >>> sim = Simulation(Scene(species=[{"count": 1}]))
        >>> sim.add_table("behavior", type="force", name="wind", acceleration=[2, 0, 0])
        >>> sim.step(60)
        >>> sim.remove_table("behavior", "wind")
        >>> sim.step(60)
        >>> round(float(sim.velocities[0, 0]), 3)
        1.0
        """
        self._native.add_table(section, _toml.dump_table(keys))

    @mutating
    def remove_table(self, section: str, name: str) -> None:
        """Removes a behavior, a target or any other repeated table."""
        self._native.remove_table(section, name)

    @mutating
    def edit(self, scene: Scene) -> None:
        """Applies an edited scene, adding or removing agents to match its counts."""
        self._native.edit(scene._native.copy())

    @mutating
    def move_target(self, name: str, position: ArrayLike) -> None:
        """Sets the position of a [[target]], in place of any keyframes."""
        self._native.move_target(name, self._point(position, "position"))

    @mutating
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
        if vertices is None and faces is None:
            return self._native.add_obstacle(name, _toml.dump_table(keys))
        if vertices is None or faces is None:
            raise TypeError("a mesh needs both vertices and faces")
        indices = _arrays.faces(faces)
        corners = _arrays.vectors(vertices, 3, "vertices")
        return self._native.add_mesh(name, corners, indices, _toml.dump_table(keys))

    @mutating
    def move_obstacle(
        self, name: str, position: ArrayLike, rotation: ArrayLike | None = None
    ) -> None:
        """Sweeps an obstacle to a new pose over the next step or frame, pushing agents aside.

        `rotation` is a quaternion, with its real part last.
        """
        quaternion = None if rotation is None else _arrays.numbers(rotation, (4,), "rotation")
        self._native.move_obstacle(name, self._point(position, "position"), quaternion)

    @mutating
    def teleport_obstacle(
        self, name: str, position: ArrayLike, rotation: ArrayLike | None = None
    ) -> None:
        """Puts an obstacle there at rest in the next step, which moves agents out of it."""
        quaternion = None if rotation is None else _arrays.numbers(rotation, (4,), "rotation")
        self._native.teleport_obstacle(name, self._point(position, "position"), quaternion)

    @mutating
    def remove_obstacle(self, name: str) -> None:
        """Removes an obstacle from the scene."""
        self._native.remove_obstacle(name)
