"""Results follow neither the step nor the frame rate."""

import numpy as np
import pytest
from behaviors import BEHAVIORS, crowd
from worlds import OPEN, each_backend, norm, simulate, track, with_agents

DEFINED_PER_STEP = {"vicsek": "each step aligns fully, and draws new noise"}
each_continuous = pytest.mark.parametrize("name", sorted(set(BEHAVIORS) - set(DEFINED_PER_STEP)))


@each_backend
@each_continuous
def test_halving_the_step_barely_changes_a_lone_path(backend, name):
    coarse, fine = (track(crowd(backend, name, step=1 / n, count=1), 1.5) for n in (120, 240))
    assert norm(fine - coarse).max() < 0.02 * norm(np.diff(fine, axis=0)).sum()


@each_continuous
def test_halving_the_step_barely_changes_a_crowd(name):
    measured = []
    for rate in (120, 240):
        sim = crowd("cpu", name, boundary="wrap", step=1 / rate, count=1000)
        sim.advance(1)
        measured.append(sim.measure())
    for key in ("mean_speed", "nearest_distance"):
        assert measured[0][key] == pytest.approx(measured[1][key], rel=0.04)
    assert measured[0]["polarization"] == pytest.approx(measured[1]["polarization"], abs=0.04)


@each_backend
@pytest.mark.parametrize("name", BEHAVIORS)
def test_the_frame_rate_changes_nothing(backend, name):
    hashes = set()
    for fps in (4, 50, 144):
        sim = crowd(backend, name, count=40)
        track(sim, 0.5, 1 / fps)
        hashes.add(sim.state_hash)
    assert len(hashes) == 1


@each_backend
@pytest.mark.parametrize("drag", [0.001, 1, 40, 5000])
@pytest.mark.parametrize("step", [1 / 120, 0.25])
def test_a_wind_is_integrated_exactly(backend, drag, step):
    tables = {"world": OPEN, "time": {"step": step}, "species": [{"count": 1, "drag": drag}]}
    built_in = simulate(backend, **tables, behavior=[{"type": "force", "acceleration": [40, 0, 0]}])
    built_in.advance(0.5)
    given = simulate(backend, **tables)
    given.advance(0.5, force=[40, 0, 0])
    for sim in (built_in, given):
        assert sim.velocities[0, 0] == pytest.approx(-40 / drag * np.expm1(-0.5 * drag), rel=1e-4)


def jet(backend, **tables):
    emitter = {"rate": 12000, "speed": 30, "direction": [1, 0, 0]}
    return simulate(backend, world=OPEN, species=[{"count": 0}], emitter=[emitter], **tables)


@each_backend
@pytest.mark.parametrize("seconds", [0.1, 0.1037])
def test_a_jet_is_a_stream_that_starts_at_its_nozzle(backend, seconds):
    sim = jet(backend)
    sim.advance(seconds)
    births = np.arange(1, int(12000 * seconds + 1e-6) + 1) / 12000
    assert len(sim) == len(births)
    assert sim.positions[:, 0] == pytest.approx(30 * (seconds - births), abs=1e-4)


@each_backend
def test_a_newborn_falls_for_the_rest_of_its_step(backend):
    sim = jet(backend, behavior=[{"type": "force", "acceleration": [0, -10, 0]}])
    sim.step(3)
    assert sim.velocities[:, 1] == pytest.approx(-10 * sim.positions[:, 0] / 30, abs=1e-4)


@each_backend
@pytest.mark.parametrize("fps", [30, 50, 60, 75, 90, 144, 165])
def test_a_moved_box_pushes_at_its_true_speed(backend, fps):
    sim = with_agents(backend, [[0, 0, 0]], world=OPEN)
    sim.add_obstacle("box", shape="box", size=2, position=[-3, 0, 0])
    sim.step()
    for frame in range(1, fps + 1):
        sim.move_obstacle("box", [-3 + 4 * frame / fps, 0, 0])
        sim.advance(1 / fps)
    assert sim.velocities[0] == pytest.approx([4, 0, 0], abs=0.01)


@each_backend
@pytest.mark.parametrize("limit", [{"max_speed": 400}, {}])
def test_fast_prey_do_not_tunnel_through_a_catch(backend, limit):
    sim = simulate(
        backend,
        world=OPEN,
        species=[{"name": "hawk", "count": 0}, {"name": "dove", "count": 0, **limit}],
        behavior=[
            {"type": "seek", "species": "hawk", "target": "dove", "speed": 0, "catch_radius": 0.3}
        ],
    )
    sim.spawn("hawk", positions=[[0, 0, 0]])
    # A step is 2.5 m. The last passes just out of reach.
    starts = [[-6.3, 0, 0], [-7, 0.29, 0], [-8.7, 0, -0.2], [-6.3, 0.31, 0]]
    sim.spawn("dove", positions=starts, velocities=[[300, 0, 0]] * 4)
    sim.step(6)
    assert sim.ids.tolist() == [0, 4]


@each_backend
def test_close_pairs_make_no_energy(backend):
    def energy(step):
        sim = simulate(
            backend if step > 0.001 else "cpu",
            world={**OPEN, "dimensions": 2},
            time={"step": step},
            species=[{"count": 1000}],
            behavior=[{"type": "repel"}],
        )
        sim.advance(0.2)
        return (sim.velocities**2).sum()

    assert 0.8 < energy(1 / 120) / energy(0.0001) < 1.25
