"""Changes of species, deaths and births by rule."""

import numpy as np
import pytest
from conftest import report_of, shoal
from custom_worlds import after_a_step, custom

from tests.motion.worlds import box, each_backend, in_box, norm, obj, simulate


@each_backend
def test_a_new_species_keeps_the_id_and_brings_its_limits(backend):
    species = [{"name": "cod", "count": 0}, {"name": "red eel", "count": 0, "max_speed": 1}]
    rule = custom('if u == 2:\n    species = "red eel"\ndead = u == 3')
    sim = after_a_step(backend, rule, species=species, velocities=[0, 3, 0])
    assert (sim.ids.tolist(), sim.species.tolist()) == ([0, 1, 3], [0, 1, 1])
    sim.step()
    assert sim.velocities[:, 1].tolist() == pytest.approx([3, 1, 1])
    assert [sim.measure()[name] for name in ("agents_cod", "agents_red eel")] == [1, 2]


@each_backend
def test_offspring_follow_their_parents_ids_and_take_their_attributes(backend):
    sim = after_a_step(backend, custom("offspring = u != 2 and time == 0\nu *= 10\nw = age"))
    assert sim.ids.tolist() == [0, 1, 2, 3, 4, 5, 6]
    assert sim.species.tolist() == [0, 0, 1, 1, 0, 1, 1]
    assert sim.attributes["u"].tolist() == [10, 20, 30, 40, 10, 30, 40]
    gaps = norm(sim.positions[4:] - sim.positions[[0, 2, 3]])
    assert ((gaps > 0) & (gaps < 0.5)).all()
    sim.step()
    assert sim.attributes["w"].tolist() == [0.5] * 4 + [0] * 3


@each_backend
def test_neither_an_assigned_velocity_nor_a_birth_crosses_a_wall(backend):
    half = [0.01, 9, 9]
    sim = simulate(
        backend,
        world={"size": 8},
        species=[{"count": 60, "radius": 0.2, "spawn": {"center": [-2, 0, 0], "size": 2}}],
        obstacle=[{"file": obj("wall.obj", box(half))}],
        behavior=[custom("velocity = [500, 90, 0]\noffspring = True")],
    )
    sim.step(6)
    assert len(sim) == 60 * 2**6
    assert (sim.positions[:, 0] < -0.01).all()
    assert in_box(sim.positions, 4.0001).all()


def test_a_run_keeps_its_hash_across_threads_instruction_sets_and_a_resume():
    scene = ("predators", "--set", "time.warmup=0")
    whole = report_of(*scene, "--steps", 300, "--threads", 1, "--final", "end.csv")
    assert np.loadtxt("end.csv", delimiter=",", skiprows=1, usecols=2).max() > 6000
    for options in (("--threads", 5), ("--simd", "scalar")):
        assert report_of(*scene, "--steps", 300, *options)["state_hash"] == whole["state_hash"]
    shoal("run", *scene, "--steps", 130, "--checkpoint", "part.shoal")
    assert report_of("--resume", "part.shoal", "--steps", 300)["state_hash"] == whole["state_hash"]
