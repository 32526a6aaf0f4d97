"""Shoal simulates swarms: flocks, schools, Particle Life and particles that repel each other.

>>> import shoal
>>> scene = shoal.Scene.load("boids-2d")
>>> scene.scale(500)
>>> sim = shoal.Simulation(scene)
>>> sim.set("behavior.flock.cohesion", 2.0)
>>> sim.step(100)
>>> sim.positions.shape, sim.velocities.shape, sim.ids.shape
((500, 3), (500, 3), (500,))
"""

from shoal._assets import Assets, Channel
from shoal._attributes import Attributes
from shoal._core import version as __version__
from shoal._errors import Error, InputError
from shoal._image import Image
from shoal._looks import Camera, Instances, Mesh, ObstacleLook, SpeciesLook
from shoal._pairs import Pairs
from shoal._queries import Event, Neighbors, RayHit
from shoal._scene import Scene, scenes, schema
from shoal._simulation import Simulation
from shoal._sweep import sweep

__all__ = [
    "Assets",
    "Attributes",
    "Camera",
    "Channel",
    "Error",
    "Event",
    "Image",
    "InputError",
    "Instances",
    "Mesh",
    "Neighbors",
    "ObstacleLook",
    "Pairs",
    "RayHit",
    "Scene",
    "Simulation",
    "SpeciesLook",
    "__version__",
    "scenes",
    "schema",
    "sweep",
]

# Tracebacks and pickles then use the names that are public.
for _name in set(__all__) - {"__version__"}:
    globals()[_name].__module__ = __name__
