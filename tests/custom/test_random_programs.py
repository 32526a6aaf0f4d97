"""Random programs take the same step on each back end as in Python's own interpreter."""

from random import Random
from types import SimpleNamespace

import numpy as np
import numpy_language
import pytest
from conftest import FULL
from random_code import RandomCode

from tests.motion.worlds import directions, each_backend, simulate

pytestmark = pytest.mark.filterwarnings("ignore:.*has no effect")

COUNT, SIDE, RADIUS, NEAREST, STEP = 40, 4, 1.2, 4, 0.25
MATRIX = [[0.5, -1], [2, 0.25]]
SPECIES = [
    {"name": "cod", "count": 0, "mass": 2, "radius": 0.1},
    {"name": "eel", "count": 0, "mass": 0.5, "radius": 0.3},
]
SIZES = [1.5, -0.25]
SEARCHES = (
    {"radius": RADIUS},
    {"radius": RADIUS, "neighbors": NEAREST},
    {"neighbors": NEAREST},
    {},
)


def start(backend, seed, code, dimensions, boundary, search):
    random = np.random.default_rng(seed)
    wind, lure = [0.31, -0.43, 0.57][:dimensions], [-0.9, 0.2, 0.6][:dimensions]
    parameters = {"k": 1.1, "wind": wind, "size": {"by_species": SIZES}, "M": MATRIX}
    sim = simulate(
        backend,
        world={"dimensions": dimensions, "size": SIDE, "boundary": boundary},
        time={"step": STEP},
        species=SPECIES,
        attribute=[{"name": "u"}, {"name": "w"}],
        target=[{"name": "lure", "position": lure}],
        behavior=[{"type": "custom", "code": code, "parameters": parameters, **search}],
    )
    for name in ("cod", "eel"):
        positions = random.uniform(-SIDE / 2, SIDE / 2, (COUNT // 2, dimensions))
        speeds = random.uniform(0.2, 1.5, (COUNT // 2, 1))
        velocities = (speeds * directions(random, COUNT // 2, dimensions))[:, :dimensions]
        sim.spawn(name, positions=positions, velocities=velocities)
    for name in "uw":
        sim.attributes[name] = random.uniform(-1, 1, COUNT)
    targets = SimpleNamespace(lure=np.array(lure))
    return sim, {
        "k": 1.1,
        "wind": np.array(wind),
        "targets": targets,
        "dt": STEP,
        "cod": 0,
        "eel": 1,
    }


def expected_step(sim, code, constants, dimensions, boundary, search):
    positions, velocities = (
        a[:, :dimensions].astype(float) for a in (sim.positions, sim.velocities)
    )
    agents = [
        {
            "id": row,
            "species": kind,
            "position": positions[row],
            "velocity": velocities[row],
            "heading": numpy_language.unit(velocities[row]),
            "speed": numpy_language.length(velocities[row]),
            "mass": SPECIES[kind]["mass"],
            "body_radius": SPECIES[kind]["radius"],
            "size": SIZES[kind],
            **{name: float(values[row]) for name, values in sim.attributes.items()},
        }
        for row, kind in enumerate(sim.species.tolist())
    ]

    def neighbors_of(row):
        offsets = positions - positions[row]
        if boundary == "wrap":
            offsets -= SIDE * np.round(offsets / SIDE)
        distances = np.linalg.norm(offsets, axis=1)
        rows = [k for k in np.argsort(distances)[1:] if distances[k] < search.get("radius", np.inf)]
        return [(k, offsets[k]) for k in rows[: search.get("neighbors")]]

    after = numpy_language.run(code, agents, constants, MATRIX, neighbors_of)
    return np.array([[*(a["velocity"] + STEP * a["acceleration"]), a["u"], a["w"]] for a in after])


@each_backend
def test_they_agree_with_numpy(backend):
    programs = (1000 if FULL else 200) // (8 if backend == "gpu" else 1)
    outliers = 0
    for seed in range(programs):
        random = Random(seed)
        world = random.choice([2, 3]), random.choice(["open", "wrap"]), random.choice(SEARCHES)
        code = RandomCode(random, world[0]).program()
        sim, constants = start(backend, seed, code, *world)
        expected = expected_step(sim, code, constants, *world)
        sim.step()
        found = np.c_[sim.velocities[:, : world[0]], sim.attributes["u"], sim.attributes["w"]]
        error = np.abs(found - expected).max(axis=1) / (1 + np.abs(expected).max(axis=1))
        # Rounding may put an agent on the other side of a comparison or a `floor`.
        assert (error > 2e-4).sum() <= 1, f"seed {seed}, {world}\n{code}"
        outliers += (error > 2e-4).sum()
    assert outliers <= 0.001 * programs * COUNT
