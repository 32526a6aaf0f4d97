"""Runs in PyPI's bpy, and prints the seconds for a frame of each contender, as JSON.

python -m bench.peers.in_blender ZIP ROUNDS
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench.rounds import interleave, seconds_of
from scripts.blender_session import install, isolate_preferences, module

isolate_preferences()

import bpy  # noqa: E402

BIRDS = 10_000
#: In a round. It is a whole number of the cache's intervals, so that snapshots count.
FRAMES = 20
#: Of the ring that the preset's 300 birds fly in, to keep their density.
SCALE = (BIRDS / 300) ** (1 / 3)


def new_scene() -> Any:
    scene = bpy.data.scenes.new("Bench")
    scene.frame_end = 5000
    return scene


def playing(scene: Any) -> Callable[[], float]:
    def play() -> None:
        for _ in range(FRAMES):
            scene.frame_set(scene.frame_current + 1)
        # The frame that is simulated ahead must not be had for free.
        for flock in module("flock").running.values():
            flock.cache.simulation.info()

    scene.frame_set(1)
    return lambda: seconds_of(play) / FRAMES


def shoal(substeps: int) -> tuple[Any, Any]:
    scene = new_scene()
    flock = module("presets").add_flock("birds", scene, scene.collection)
    flock.shoal.substeps = substeps
    birds, orbit = flock.shoal.species[0], flock.shoal.behavior["orbit"].orbit
    birds.count = BIRDS
    birds.spawn_radius = orbit.radius = SCALE * orbit.radius
    birds.spawn_thickness = orbit.thickness = SCALE * orbit.thickness
    return scene, flock


def steps_alone(scene: Any, flock: Any) -> Callable[[], float]:
    """The same run, in step with the one that is played."""
    document = module("translate").translate(flock, scene)
    simulation = module("library").Simulation(document.toml, document.assets)
    return lambda: seconds_of(lambda: simulation.step(flock.shoal.substeps), FRAMES) / FRAMES


def boids() -> Any:
    """With Blender's default rules, which separate and flock, in the same ring."""
    bpy.ops.mesh.primitive_torus_add(major_radius=7 * SCALE, minor_radius=2.5 * SCALE)
    settings = bpy.context.object.modifiers.new("Boids", "PARTICLE_SYSTEM").particle_system.settings
    settings.count, settings.physics_type, settings.emit_from = BIRDS, "BOIDS", "VOLUME"
    settings.frame_start, settings.frame_end, settings.lifetime = 1, 1, 5000
    bpy.context.object.particle_systems[0].point_cache.frame_end = 5000
    bpy.context.scene.frame_end = 5000
    return bpy.context.scene


if __name__ == "__main__":
    install(Path(sys.argv[1]))
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, flock = shoal(5)
    contenders = {
        "Shoal, stepped and evaluated": playing(scene),
        "its five steps alone": steps_alone(scene, flock),
        "Shoal, at one step a frame": playing(shoal(1)[0]),
        "Blender's boids": playing(boids()),
    }
    interleave(contenders, 1)
    print(json.dumps(interleave(contenders, int(sys.argv[2]))))
