"""How time grows with each count, and what the calls beside a step cost."""

from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np

import shoal as package
from bench.rounds import interleave, print_header, print_row, ratio, seconds_of

Job = Callable[[], object]
BIRDS = {"min_speed": 2, "max_speed": 4}


def started(**tables: Any) -> package.Simulation:
    return package.Simulation(package.Scene(**tables), threads=1)


def at_one_point(count: int) -> Job:
    species = [{"count": count, "spawn": {"shape": "point"}, **BIRDS}]
    return started(species=species, behavior=[{"type": "flock", "neighbors": 7}]).step


def in_two_clumps(count: int) -> Job:
    balls = ({"shape": "ball", "radius": 0.02, "center": [x, 0, 0]} for x in (0, 1.3))
    species = [{"count": count // 2, "spawn": ball} for ball in balls]
    return started(species=species, measure={"link_distance": 1}).measure


def seekers(count: int) -> Job:
    species = [{"name": name, "count": count // 2, **BIRDS} for name in ("hawk", "dove")]
    seek = {"type": "seek", "species": "hawk", "target": "dove", "radius": 9}
    return started(world={"size": 40}, species=species, behavior=[seek]).step


def added_obstacles(count: int) -> Job:
    simulation = started(species=[{"count": 10}])

    def add() -> None:
        for k in range(count):
            simulation.add_obstacle(
                f"rock{k}", radius=0.1, position=[k % 10, k // 100, k // 10 % 10]
            )
        simulation.step()

    return add


def keyframes(count: int) -> Job:
    def run() -> None:
        keys = [[k / 120, k % 2] for k in range(count)]
        noise = {"type": "noise", "strength": {"keys": keys}}
        started(species=[{"count": 10, **BIRDS}], behavior=[noise]).step(count)

    return run


def behaviors(count: int) -> Job:
    def run() -> None:
        forces = [{"type": "force"}] * count
        started(species=[{"count": 1000, **BIRDS}], behavior=forces).step(100)

    return run


def species_in_one_flock(count: int) -> Job:
    def run() -> None:
        species = [{"count": 100 * count, "kinds": count, **BIRDS}]
        world = {"size": 4 * count ** (1 / 3)}
        started(world=world, species=species, behavior=[{"type": "flock", "radius": 1}]).step(20)

    return run


def births(count: int) -> Job:
    species = [{"name": "spark", "count": 0, "lifespan": 0.5}]
    return partial(
        started(species=species, emitter=[{"species": "spark", "rate": count}]).step, 120
    )


#: What is counted, its usual count, and a function that sets the job up.
COUNTS: list[tuple[str, int, Callable[[int], Job]]] = [
    ("Agents at one point, with `neighbors = 7`", 10_000, at_one_point),
    ("Agents in two clumps, measured", 10_000, in_two_clumps),
    ("Seekers and prey in one box", 10_000, seekers),
    ("Calls of `add_obstacle`", 100, added_obstacles),
    ("Keyframes, with a step for each", 1000, keyframes),
    ("Behaviors", 30, behaviors),
    ("Species of 100 agents in one flock", 30, species_in_one_flock),
    ("Births per second", 10_000, births),
]


def seconds_with(set_up: Callable[[int], Job], count: int) -> float:
    return seconds_of(set_up(count))


def report_growth(rounds: int) -> None:
    print_header("Growth, on one core", "Count", "Usual", "ms", "Ten times as many / usual")
    for label, count, set_up in COUNTS:
        sizes = {"usual": count, "more": 10 * count}
        times = interleave({n: partial(seconds_with, set_up, sizes[n]) for n in sizes}, rounds)
        usual = f"{1e3 * median(times['usual']):.1f}"
        print_row(label, f"{count:,}", usual, ratio(times["more"], times["usual"]))


def report_calls(rounds: int) -> None:
    scene = package.Scene.load("bench-flock-3d")
    scene.scale(20_000)
    scene.set("species.*.model", "bird")
    force = np.zeros((20_000, 3), np.float32)

    def read(now: package.Simulation) -> object:
        return now.positions, now.velocities, now.orientations, now.phases

    def seconds_per_call(call: Callable[[package.Simulation], object], is_step: bool) -> float:
        simulation = package.Simulation(scene, threads=1)
        times = []
        for _ in range(10):
            if not is_step:
                simulation.step()
            times.append(seconds_of(partial(call, simulation)))
        return median(times)

    calls: dict[str, tuple[Callable[[package.Simulation], object], bool]] = {
        "`step()`": (lambda now: now.step(), True),
        "`step(force=array)`": (lambda now: now.step(force=force), True),
        "`measure()`": (lambda now: now.measure(), False),
        '`measure("polarization")`': (lambda now: now.measure("polarization"), False),
        "Reading positions, velocities, orientations and phases": (read, False),
    }
    times = interleave({name: partial(seconds_per_call, *calls[name]) for name in calls}, rounds)
    print_header("Python's calls on 20,000 birds, on one core", "Call", "ms", "In steps")
    for name, seconds in times.items():
        print_row(name, f"{1e3 * median(seconds):.2f}", ratio(seconds, times["`step()`"]))
