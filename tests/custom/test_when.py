"""`when` weighs any behavior, agent by agent."""

import numpy as np
import pytest
from custom_worlds import after_a_step, custom, row_of_four
from pytest import approx

import shoal
from tests.motion import worlds
from tests.motion.worlds import each_backend

PUSH = {"type": "force", "acceleration": [0, 2, 0]}
RIGHT = [1, 0, 0]


@each_backend
@pytest.mark.parametrize("rule", [PUSH, custom("acceleration = [0, 2, 0]")])
def test_it_scales_an_acceleration_from_0_to_1(backend, rule):
    sim = after_a_step(backend, {**rule, "when": "0.7 * u - 1"})
    assert sim.velocities[:, 1] == approx([0, 0.4, 1, 1], abs=1e-6)


@each_backend
def test_assignments_act_from_a_half(backend):
    sim = after_a_step(backend, custom("w = 5\nvelocity = [0, 1, 0]", when="u / 4"))
    assert sim.attributes["w"].tolist() == [0, 5, 5, 5]
    assert sim.velocities[:, 1].tolist() == [0, 1, 1, 1]


@each_backend
@pytest.mark.parametrize(
    ("first", "second", "speeds"),
    [
        ({"type": "vicsek", "speed": 3}, custom("velocity = 7 * heading"), [3, 3, 7, 7]),
        (custom("velocity = 7 * heading"), {"type": "vicsek", "speed": 3}, [7, 7, 3, 3]),
        ({"type": "vicsek", "speed": 3}, {"type": "couzin", "speed": 5}, [3, 3, 5, 5]),
        ({"type": "couzin", "speed": 5}, {"type": "vicsek", "speed": 3}, [5, 5, 3, 3]),
    ],
)
def test_the_later_heading_rule_wins(backend, first, second, speeds):
    sim = after_a_step(backend, first, {**second, "when": "u > 2"}, velocities=RIGHT)
    assert worlds.norm(sim.velocities) == approx(speeds, rel=1e-5)


def test_a_second_heading_rule_needs_one():
    with pytest.raises(shoal.InputError, match="when"):
        row_of_four("cpu", {"type": "vicsek"}, custom("velocity = heading"))


@each_backend
@pytest.mark.parametrize(("when", "survivors"), [("u == 3", [0, 2, 3]), ("u == 4", [0, 1, 2, 3])])
def test_a_hunter_catches_only_where_it_holds(backend, when, survivors):
    hunt = {"type": "seek", "species": "eel", "target": "cod", "catch_radius": 2.5, "speed": 1}
    assert after_a_step(backend, {**hunt, "when": when}).ids.tolist() == survivors


@each_backend
@pytest.mark.parametrize(
    "rule",
    [
        {"type": "life", "radius": 3, "matrix": [[0.5]]},
        {"type": "repel", "radius": 3},
        {"type": "repel"},
        {"type": "flock"},
        {"type": "flock", "neighbors": 4},
        {"type": "heading_flock"},
        {"type": "murmuration"},
        {"type": "avoid"},
        {"type": "noise"},
        {"type": "orbit"},
    ],
    ids=lambda rule: rule["type"],
)
def test_each_agent_moves_as_with_the_behavior_or_as_without_it(backend, rule):
    def velocities(**keys):
        species = {"count": 200, "max_speed": 4, "spawn": {"speed": 2}}
        sim = worlds.simulate(
            backend, world={"size": 8}, species=[species], behavior=[{**rule, **keys}]
        )
        sim.step()
        return sim.velocities

    on, off = velocities(), velocities(enabled=False)
    assert np.abs(on - off).max() > 1e-3
    expected = np.where(np.arange(200)[:, None] % 2 == 0, on, off)
    assert velocities(when="id % 2 == 0") == approx(expected, abs=1e-4)
