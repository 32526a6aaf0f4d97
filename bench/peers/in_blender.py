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


def boids(has_same_rules: bool) -> Any:
    """In the same ring. Blender's default rules only separate and flock, and the first that applies
    wins. The preset's birds also steer about a target and look for obstacles, and sum all that."""
    scene = new_scene()
    with bpy.context.temp_override(scene=scene):
        bpy.ops.mesh.primitive_torus_add(major_radius=7 * SCALE, minor_radius=2.5 * SCALE)
    (ring,) = scene.objects
    system = ring.modifiers.new("Boids", "PARTICLE_SYSTEM").particle_system
    settings = system.settings
    settings.count, settings.physics_type, settings.emit_from = BIRDS, "BOIDS", "VOLUME"
    settings.frame_start, settings.frame_end = 1, 1
    settings.lifetime = system.point_cache.frame_end = scene.frame_end
    if has_same_rules:
        with bpy.context.temp_override(particle_settings=settings):
            bpy.ops.boid.rule_add(type="GOAL")
            bpy.ops.boid.rule_add(type="AVOID_COLLISION")
        state = settings.boids.active_boid_state
        state.ruleset_type = "AVERAGE"
        *_, goal, avoid = state.rules
        goal.object, avoid.use_avoid = bpy.data.objects.new("Roost", None), False
        scene.collection.objects.link(goal.object)
    return scene


if __name__ == "__main__":
    install(Path(sys.argv[1]))
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, flock = shoal(5)
    contenders = {
        "Shoal, stepped and evaluated": playing(scene),
        "its five steps alone": steps_alone(scene, flock),
        "Shoal, at one step a frame": playing(shoal(1)[0]),
        "Blender's boids, with their default rules": playing(boids(False)),
        "Blender's boids, with like rules": playing(boids(True)),
    }
    interleave(contenders, 1)
    print(json.dumps(interleave(contenders, int(sys.argv[2]))))
