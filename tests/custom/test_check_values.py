"""Published models, written as custom code, give their published results."""

import numpy as np
import pytest
from conftest import ROOT
from custom_worlds import custom
from pytest import approx

import shoal
from bench import as_code
from bench.workload import Workload
from tests.motion.worlds import OPEN, each_backend, norm, simulate, with_agents


def built_in(name, count=None, **changes):
    scene = shoal.Scene.load(name)
    for path, value in {"time.warmup": 0, **changes}.items():
        scene.set(path, value)
    if count:
        scene.set("species.*.count", count)
    return shoal.Simulation(scene, threads=1)


@each_backend
@pytest.mark.parametrize("name", ["bench-life-2d", "bench-life-3d", "bench-flock-3d"])
def test_life_and_flock_agree_with_the_built_in_ones(backend, name, tmp_path):
    (tmp_path / "code.toml").write_text(as_code.custom_scene(Workload.load(name)))
    changes = []
    for source in (name, tmp_path / "code.toml"):
        scene = shoal.Scene.load(source)
        scene.scale(2000)
        sim = shoal.Simulation(scene, backend=backend)
        before = sim.velocities
        sim.step()
        changes.append(sim.velocities - before)
    assert np.quantile(norm(changes[0] - changes[1]), 0.999) < 1e-4 * norm(changes[0]).mean()


@each_backend
def test_lennard_jones_forces_are_those_of_lammps(backend):
    table = np.loadtxt(ROOT / "tests/fixtures/lennard-jones-lammps.txt")
    scene = shoal.Scene.load(ROOT / "bench/scenes/lennard-jones.toml")
    scene.set("world.size", 2.1)
    scene.set("species.atom.count", 0)
    sim = shoal.Simulation(scene, backend=backend)
    sim.spawn("atom", positions=table[:, :3], velocities=np.zeros((len(table), 3)))
    sim.step()
    assert 40 * sim.velocities / 0.005 == approx(table[:, 3:], rel=1e-4, abs=1e-3)


@pytest.mark.parametrize(
    ("j", "k", "order", "radius"), [(0.1, 1, 1, 1.1**-0.5), (1, 1, 1, 2**-0.5), (0.1, -1, 0, 1)]
)
def test_swarmalators_form_discs_of_the_published_radii(j, k, order, radius):
    code = """
velocity = mean(offset * (1 + J * cos(other.theta - theta)) - direction / distance)
theta += dt * K * mean(sin(other.theta - theta) / distance)
"""
    sim = simulate(
        world={"dimensions": 2, "size": 2, **OPEN},
        time={"step": 0.02},
        species=[{"count": 300}],
        attribute=[{"name": "theta", "initial": [0, 6.2832], "period": 6.2832}],
        behavior=[custom(code, parameters={"J": j, "K": k})],
    )
    sim.advance(35)
    assert np.sqrt(2 * sim.positions.var(axis=0).sum()) == approx(radius, rel=0.01)
    assert abs(np.exp(1j * sim.attributes["theta"]).mean()) == approx(order, abs=0.1)


def test_dorsognas_swimmers_mill_at_their_speed():
    sim = built_in("dorsogna")
    sim.advance(200)
    assert norm(sim.velocities).mean() == approx((1.6 / 0.5) ** 0.5, rel=0.03)
    outward = sim.positions - sim.positions.mean(axis=0)
    # Some may circle the other way.
    sines = np.cross(outward, sim.velocities)[:, 2] / norm(outward) / norm(sim.velocities)
    assert np.abs(sines).mean() > 0.97


def test_lone_active_brownian_particles_have_their_mean_squared_displacement():
    speed, diffusion = 1.5, 0.5
    code = f"angle += sqrt(2 * {diffusion} * dt) * normal()\nvelocity = rotate([{speed}, 0], angle)"
    sim = simulate(
        world={"dimensions": 2, "size": 5, "boundary": "wrap"},
        time={"step": 0.02},
        species=[{"count": 20_000}],
        attribute=[{"name": "angle", "initial": [0, 2 * np.pi], "period": 2 * np.pi}],
        behavior=[custom(code)],
    )
    start = sim.unwrapped_positions
    for time in (0.5, 2, 20):
        sim.advance(time - sim.time)
        x = diffusion * time
        expected = 2 * speed**2 * (x - 1 + np.exp(-x)) / diffusion**2
        assert (norm(sim.unwrapped_positions - start) ** 2).mean() == approx(expected, rel=0.03)


@pytest.mark.parametrize(("diffusion", "separates"), [(0.005, True), (0.3, False)])
def test_dense_persistent_ones_separate_into_two_phases(diffusion, separates):
    changes = {"world.size": 80, "behavior.custom.parameters.D": diffusion}
    sim = built_in("active-brownian", 4500, **changes)
    sim.advance(300)
    density = np.histogram2d(*sim.positions[:, :2].T, bins=10, range=[[-40, 40]] * 2)[0] / 64
    dilute, dense = np.quantile(density, [0.15, 0.85])
    assert (dense > 3 * dilute) if separates else (dense < 1.5 * dilute)


@each_backend
def test_cucker_and_smales_flock_keeps_its_mean_velocity_and_aligns(backend):
    random = np.random.default_rng(1)
    rule = custom("acceleration = 3 * mean((other.velocity - velocity) / (1 + distance**2)**0.3)")
    start = random.normal(size=(2, 100, 3)) + np.array([1, 0, 0])
    sim = with_agents(backend, *start, world=OPEN, time={"step": 0.05}, behavior=[rule])
    variances = []
    for _ in range(10):
        variances.append(sim.velocities.var(axis=0).sum())
        sim.step(8)
    assert sim.velocities.mean(axis=0) == approx(start[1].mean(axis=0), abs=1e-5)
    assert (np.diff(np.log(variances)) < -0.5).all()


def test_a_well_mixed_epidemic_has_its_final_size():
    code = """
if species == susceptible and chance(2 * mean(other.species == infected)):
    species = infected
elif species == infected and chance(1):
    species = recovered
velocity = 200 * uniform() * random_direction()
"""
    counts = {"susceptible": 19_950, "infected": 50, "recovered": 0}
    sim = simulate(
        world={"dimensions": 2, "size": 60, "boundary": "wrap"},
        time={"step": 0.02},
        species=[{"name": name, "count": count} for name, count in counts.items()],
        behavior=[custom(code, radius=1)],
    )
    sim.advance(25)
    assert sim.measure("agents_recovered")["agents_recovered"] / 20_000 == approx(0.797, rel=0.03)


def test_predators_and_prey_oscillate_with_the_predators_behind():
    sim = built_in("predators")
    sim.run(until=150, measure="counts.csv")
    counts = np.genfromtxt("counts.csv", delimiter=",", names=True)
    prey, predators = (
        counts[name][len(counts) // 5 :] for name in ("agents_prey", "agents_predator")
    )
    assert predators.min() > 0
    assert prey.max() > 1.3 * prey.min()
    assert (np.diff(prey > prey.mean()) != 0).sum() >= 4
    # Predators multiply while prey abound.
    assert np.corrcoef(prey[5:], predators[5:] - predators[:-5])[0, 1] > 0.5
