"""The rules of the language, against values worked out by hand."""

import numpy as np
import pytest
from custom_worlds import after_a_step, custom, row_of_four
from pytest import approx

import shoal
from tests.motion.worlds import OPEN, each_backend, norm, simulate

pytestmark = each_backend


@pytest.mark.filterwarnings("ignore:.*uses no reduction")
@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("w = count()", [2, 2, 2, 0]),
        ("w = mean(other.u) + smallest(distance) + largest(-other.u)", [1.5, 2, 2.5, 0]),
        ("u *= 10\nw = u + sum(other.u)", [15, 24, 33, 40]),
        ("near = distance < 2.5\nmass_of = other.u * near\nw = sum(mass_of, near)", [2, 4, 2, 0]),
        ("m = mean(other.u)\nw = mean((other.u - m)**2)", [0.25, 1, 0.25, 0]),
        (
            "if species == cod:\n\tw = count(other.species == 'eel')\nelse:\n\tw = -1",
            [1, 1, -1, -1],
        ),
        ("w = -u % 3 + sign(0) + length(unit(velocity)) + 2**-1 - -2**2", [6.5, 5.5, 4.5, 6.5]),
        ("w = 1 / (u - 2) if u != 2 else 7", [-1, 7, 1, 0.5]),
        ("w = sum(log(other.u - 1), other.u > 1)", [np.log(2), np.log(2), 0, 0]),
        ("v = [u, 0, 0]\nv.y += 2\nw = v.x * v.y + time + age + id", [2, 5, 8, 11]),
    ],
)
def test_statements(backend, code, expected):
    assert after_a_step(backend, custom(code, radius=4)).attributes["w"] == approx(
        expected, abs=1e-5
    )


def test_with_and_neighbors_choose_the_neighbors(backend):
    rule = custom("w = sum(other.u)", neighbors=1, **{"with": "eel"})
    assert after_a_step(backend, rule).attributes["w"].tolist() == [3, 3, 4, 3]


def test_a_behavior_sees_what_earlier_ones_set_but_not_in_its_neighbors(backend):
    sim = after_a_step(backend, custom("u += 10"), custom("w = u + 100 * sum(other.u)", radius=1.5))
    assert sim.attributes["w"].tolist() == [211, 112, 13, 14]


def test_accelerations_add_up_and_an_assigned_velocity_has_no_drag(backend):
    push = custom("acceleration += [2, 0, 0]")
    species = [{"name": "cod", "count": 0, "drag": 9}, {"name": "eel", "count": 0, "max_speed": 4}]
    sim = after_a_step(backend, push, custom("velocity = [u, 0, 0]"), push, species=species)
    assert sim.velocities[:, 0] == approx([3, 4, 4, 4])


def test_two_agents_at_one_point_are_no_neighbors(backend):
    sim = row_of_four(backend, custom("w = count() + length(sum(direction / distance))", radius=1))
    sim.positions = [[0, 0, 0], [0, 0, 0], [5, 0, 0], [5.5, 0, 0]]
    sim.step()
    assert sim.attributes["w"] == approx([0, 0, 3, 3])


def test_parameters_have_keyframes_and_can_be_set(backend):
    sim = row_of_four(backend, custom("w += k", parameters={"k": {"keys": [[0, 0], [2, 8]]}}))
    sim.step(3)
    assert sim.attributes["w"][0] == approx(0 + 2 + 4)
    sim.set("behavior.custom.parameters.k", 100)
    sim.step()
    sim.set("behavior.custom.code", "w = w / k")
    sim.step()
    assert sim.attributes["w"][0] == approx(1.06)


@pytest.mark.parametrize(("first", "ages"), [([], [2] * 5), ([custom("w = 1")], [2] * 4 + [1])])
def test_code_that_an_edit_brings_reads_the_age_so_far(backend, first, ages):
    sim = row_of_four(backend, {"type": "force"}, *first)
    sim.step(2)
    sim.spawn("cod", 1)
    sim.step(2)
    sim.set("behavior.force.when", "age > 1.5")
    assert sim.column("age").tolist() == ages


def test_numbers_by_species_have_keyframes(backend):
    size = {"by_species": {"keys": [[0, [1, 2]], [1, [3, 8]]]}}
    sim = row_of_four(backend, custom("w = size", parameters={"size": size}))
    sim.step(2)
    assert sim.attributes["w"].tolist() == [2, 2, 5, 5]


def test_a_periodic_attribute_wraps_and_its_mean_is_circular(backend):
    sim = after_a_step(backend, custom("u -= 2"), attribute=[{"name": "u", "period": 10}])
    assert sim.attributes["u"].tolist() == [9, 0, 1, 2]
    assert sim.measure("u")["u"] == approx(0.5, abs=1e-5)


def test_a_position_is_absolute_far_from_the_origin(backend):
    sim = simulate(
        backend,
        world={"center": [5000, 0, 0], "size": 2},
        species=[{"count": 5}],
        attribute=[{"name": "u"}],
        behavior=[custom("u = position.x")],
    )
    before = sim.positions[:, 0]
    sim.step()
    assert sim.attributes["u"] == approx(before)


@pytest.mark.parametrize(
    "statement", ["w = 1 / (u - 3)", "w = min(sqrt(2 - u), 1)", "w = count(1 / (other.u - 1) > 0)"]
)
def test_a_value_that_is_not_finite_stops_the_run_at_its_statement(backend, statement):
    sim = row_of_four(backend, custom(f"w = 1\n{statement}\nw = 2"))
    with pytest.raises(shoal.Error, match="finite") as error:
        sim.step(3)
    assert statement in str(error.value)


def test_draws_have_their_distributions_and_each_call_is_a_stream(backend):
    code = """
a = uniform()
b = uniform()
c = normal()
d = chance(2)
velocity = random_direction()
"""
    count = 40_000
    sim = simulate(
        backend,
        world=OPEN,
        time={"step": 0.25},
        species=[{"count": count}],
        attribute=[{"name": name} for name in "abcd"],
        behavior=[custom(code)],
    )
    sim.step()
    a, b, c, d = sim.attributes.values()
    assert np.quantile(a, [0, 0.25, 1]) == approx([0, 0.25, 1], abs=0.01)
    assert np.quantile(c, [0.0228, 0.5, 0.8413]) == approx([-2, 0, 1], abs=0.05)
    assert d.mean() == approx(1 - np.exp(-0.5), abs=0.01)
    assert norm(sim.velocities) == approx(1, abs=1e-5)
    assert np.cov(sim.velocities.T) == approx(np.eye(3) / 3, abs=0.01)
    sim.step()
    draws = [a, b, c, d, sim.attributes["a"], np.roll(a, 1)]
    assert np.corrcoef(draws) == approx(np.eye(6), abs=4 / count**0.5)


def test_noise_is_smooth_and_bounded(backend):
    sim = simulate(
        backend,
        species=[{"count": 4000}],
        attribute=[{"name": "u"}],
        behavior=[custom("u = noise([id / 100, 0.3, 0.6])")],
    )
    sim.step()
    values = sim.attributes["u"]
    assert 0.2 < np.abs(values).max() <= 1
    assert np.abs(np.diff(values)).max() < 0.05
