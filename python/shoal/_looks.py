"""The methods of `Simulation` that serve a renderer of your own, and their results."""

from typing import Any, NamedTuple

import numpy as np

from shoal._arrays import Floats, Ids
from shoal._handle import Handle

_FINISHES = ("matte", "rock", "water", "holdout", "hidden")


class Instances(NamedTuple):
    """How each agent is drawn, in id order."""

    transforms: Floats  #: (n, 3, 4). Each places and sizes a model, or a dot of diameter 1
    colors: Floats  #: linear RGB
    phases: Floats
    poses: Ids  #: which of its model's poses to show
    states: Ids  #: 0 free, 1 landing, 2 perched, 3 walking
    ids: Ids
    species: Ids


class Mesh(NamedTuple):
    positions: Floats  #: (poses, vertices, 3)
    normals: Floats
    colors: Floats  #: linear RGB, and how far to blend that to the agent's. An obstacle has none
    faces: list[Ids]  #: (triangles, 3) for each level of detail, finest first


class SpeciesLook(NamedTuple):
    name: str
    model: Mesh | None  #: it faces +z and is about 1 long. None for a dot
    color: list[float]
    radius: float


class ObstacleLook(NamedTuple):
    name: str
    mesh: Mesh
    transform: Floats  #: (3, 4)
    color: list[float]
    finish: str
    is_container: bool


class Camera(NamedTuple):
    """A 2D world is seen orthographically, and the image is 1 / `focal` meters high."""

    eye: list[float]
    right: list[float]
    up: list[float]
    forward: list[float]
    focal: float  #: in image heights
    distance: float  #: to the point that it looks at


def _mesh(fields: dict[str, Any]) -> Mesh:
    shape = (fields["poses"], -1, 3)
    faces = [level.reshape(-1, 3) for level in fields["levels"] if level.size > 0]
    return Mesh(
        fields["positions"].reshape(shape),
        fields["normals"].reshape(shape),
        fields["colors"],
        faces,
    )


class Looks(Handle):
    """Positions here are relative to `origin`."""

    __slots__ = ()

    def instances(self, species: str = "") -> Instances:
        """The transform, color and pose of each agent, or of those of one species."""
        with self._guard.lock:
            fields = self._native.instances(species)
        return Instances(**{**fields, "transforms": fields["transforms"].reshape(-1, 3, 4)})

    def species_looks(self) -> list[SpeciesLook]:
        """The model and the color of each of `species_names`."""
        with self._guard.lock:
            looks = self._native.species_looks()
        return [
            SpeciesLook(**{**look, "model": look["model"] and _mesh(look["model"])})
            for look in looks
        ]

    def obstacle_looks(self) -> list[ObstacleLook]:
        """The mesh and the present transform of each obstacle."""
        with self._guard.lock:
            looks = self._native.obstacle_looks()
        for look in looks:
            look["mesh"], look["finish"] = _mesh(look["mesh"]), _FINISHES[look["finish"]]
            look["transform"] = np.array(look["transform"], np.float32).reshape(3, 4)
        return [ObstacleLook(**look) for look in looks]

    def camera(self, aspect: float = 16 / 9) -> Camera:
        """The scene's camera. Call it once for each frame, as it smooths what it follows."""
        with self._guard.lock:
            return Camera(**self._native.camera(float(aspect)))
