"""What stepping from Python costs, and Shoal beside the boids that come with Mesa."""

import math
from collections.abc import Callable
from functools import partial
from statistics import median

from mesa.examples.basic.boid_flockers.model import BoidFlockers

import shoal as package
from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio, seconds_of


def report_overhead(shoal: Shoal, agents: int, rounds: int) -> None:
    steps = 1_000_000 // agents + 10
    scene = package.Scene.load("bench-flock-3d")
    scene.scale(agents)

    def from_program() -> float:
        arguments = ("bench-flock-3d", "--agents", agents, "--steps", steps, "--threads", 1)
        return float(shoal.run(*arguments)["step_seconds"])

    def from_python(calls: int) -> float:
        simulation = package.Simulation(scene, threads=1, simd=shoal.simd or "")
        return seconds_of(partial(simulation.step, steps // calls), calls)

    contenders: dict[str, Callable[[], float]] = {
        "program": from_program,
        "once": partial(from_python, 1),
        "each": partial(from_python, steps),
    }
    times = interleave(contenders, rounds)
    microseconds = f"{1e6 * median(times['program']) / steps:,.0f}"
    print_row(
        f"{agents:,}",
        microseconds,
        *(ratio(times[name], times["program"]) for name in ("once", "each")),
    )


def report_mesa(agents: int, rounds: int) -> None:
    """At the density, the speed and the radii of Mesa's example."""
    side, steps = 10 * math.sqrt(agents), 20
    scene = package.Scene(
        world={"dimensions": 2, "size": side, "boundary": "wrap"},
        time={"step": 1},
        species=[{"count": agents, "min_speed": 1, "max_speed": 1}],
        behavior=[
            {
                "type": "flock",
                "radius": 10,
                "separation_radius": 2,
                "view_angle": 360,
                "max_steer": 0.05,
            }
        ],
    )
    times = interleave(
        {
            "mesa": lambda: seconds_of(BoidFlockers(agents, side, side, seed=1).step, steps),
            "shoal": lambda: seconds_of(package.Simulation(scene, threads=1).step, steps),
        },
        rounds,
    )
    each = (f"{1e9 * median(times[name]) / steps / agents:,.0f}" for name in ("mesa", "shoal"))
    print_row(f"{agents:,}", *each, ratio(times["mesa"], times["shoal"]))


def report_python(shoal: Shoal, rounds: int) -> None:
    title = "Stepping `bench-flock-3d` from Python, over the program"
    print_header(title, "Agents", "The program, µs a step", "`step(n)`", "n times `step()`")
    for agents in (1000, 10_000, 100_000):
        report_overhead(shoal, agents, 4 * rounds)

    print_header("Boids, in ns for an agent and a step", "Agents", "Mesa", "Shoal", "Mesa / Shoal")
    for agents in (100, 1000, 4000):
        report_mesa(agents, rounds)
