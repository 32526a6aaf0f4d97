"""Measurements are of whole steps, whatever the outputs and the looks."""

import numpy as np
import pandas as pd
import pytest
from worlds import box, each_backend, obj, simulate

import shoal

VICSEK = {
    "world": {"dimensions": 2, "size": 10, "boundary": "wrap"},
    "species": [{"count": 200, "spawn": {"speed": 0.5}}],
    "behavior": [{"type": "vicsek", "speed": 0.5, "eta": 4}],
}


def polarization_by_step(backend, steps):
    sim = simulate(backend, **VICSEK, time={"step": 0.25})
    values = []
    for _ in range(steps + 1):
        headings = sim.velocities / np.linalg.norm(sim.velocities, axis=1, keepdims=True)
        values.append(np.linalg.norm(headings.mean(axis=0)))
        sim.step()
    return np.array(values)


@each_backend
@pytest.mark.parametrize(
    ("fps", "frames", "steps"),
    [(10, [0, 3, 5, 8, 10], [0, 1, 2, 3, 4]), (3, [0, 1, 2, 3], [0, 1, 2, 4])],
)
def test_a_row_measures_the_last_whole_step_once(backend, fps, frames, steps):
    tables = {**VICSEK, "time": {"step": 0.25, "fps": fps, "duration": 1}}
    simulate(backend, **tables).run(measure="m.csv")
    written = pd.read_csv("m.csv")
    assert written.frame.tolist() == frames
    swept = shoal.sweep(shoal.Scene(**tables), series=True, backend=backend, cache=False)
    for table in (written, swept):
        assert table.time.tolist() == [0.25 * step for step in steps]
        assert table.mean_speed.to_numpy() == pytest.approx(0.5)
        expected = polarization_by_step(backend, 4)[steps]
        assert table.polarization.to_numpy() == pytest.approx(expected, abs=1e-6)


def test_measure_between_steps_gives_the_step_before():
    sim = simulate(**VICSEK, time={"step": 0.25})
    sim.advance(0.6)
    assert sim.measure()["polarization"] == pytest.approx(polarization_by_step("cpu", 2)[2])


def test_the_model_changes_no_measurement():
    spawn = {"speed": 0, "direction": [1, 0, 0]}
    dots, birds = (simulate(species=[{"model": m, "spawn": spawn}]) for m in ("dot", "bird"))
    assert dots.measure() == birds.measure()


def test_every_front_end_hears_of_agents_that_go_unborn():
    solid = {"file": obj("cube.obj", box([10.5] * 3)), "contains": False}
    scene = shoal.Scene(
        time={"duration": 0.5}, species=[{"count": 0}], emitter=[{}], obstacle=[solid]
    )
    with pytest.warns(UserWarning, match="emitter"):
        shoal.Simulation(scene).step(60)
    for _ in ("run", "found in the cache"):
        with pytest.warns(UserWarning, match="emitter"):
            assert shoal.sweep(scene, cache="cache").agents_mean[0] == 0
