"""Small simulations with custom code."""

import numpy as np

from tests.motion.worlds import OPEN, simulate

ROW = [[0, 0, 0], [1, 0, 0], [3, 0, 0], [30, 0, 0]]


def custom(code, **keys):
    return {"type": "custom", "code": code, **keys}


def row_of_four(backend, *behaviors, velocities=None, **tables):
    """Cod at x = 0 and 1 and eels at 3 and 30, with the attributes u = 1 to 4 and w = 0."""
    defaults = {
        "world": OPEN,
        "time": {"step": 0.5},
        "species": [{"name": "cod", "count": 0}, {"name": "eel", "count": 0}],
        "attribute": [{"name": "u"}, {"name": "w"}],
    }
    sim = simulate(backend, behavior=list(behaviors), **defaults | tables)
    velocities = np.broadcast_to(velocities or [0, 0, 0], (4, 3))
    sim.spawn(sim.species_names[0], positions=ROW[:2], velocities=velocities[:2])
    sim.spawn(sim.species_names[-1], positions=ROW[2:], velocities=velocities[2:])
    sim.attributes["u"] = [1, 2, 3, 4]
    return sim


def after_a_step(backend, *behaviors, **tables):
    sim = row_of_four(backend, *behaviors, **tables)
    sim.step()
    return sim
