"""Starlings, against wild flocks (Cavagna et al. 2010)."""

import numpy as np
import pytest
from worlds import OPEN, each_backend, norm, simulate

STEP = 1 / 60


def flock(backend, count, seed, keys=None, **tables):
    spawn = {"size": np.cbrt(count) * np.array([2, 0.5, 2]), "direction": [1, 0, 0], "speed": 10}
    return simulate(
        backend,
        world={**OPEN, "seed": seed},
        time={"step": STEP},
        species=[{"count": count, "spawn": spawn}],
        behavior=[{"type": "murmuration", **(keys or {})}],
        **tables,
    )


def correlation_lengths(positions, velocities):
    """Where the correlations of velocity and of speed first cross zero, over the flock's size."""
    distances = norm(positions[:, None] - positions)
    bins = np.minimum(40 * distances / distances.max(), 39).astype(int).ravel()
    lengths = []
    for values in (velocities, norm(velocities)[:, None]):
        fluctuations = values - values.mean(0)
        sums = np.bincount(bins, (fluctuations @ fluctuations.T).ravel())
        correlation = sums / np.maximum(np.bincount(bins), 1)
        last = np.argmax(correlation < 0) - 1
        lengths.append((last + 0.5 + correlation[last] / -np.diff(correlation)[last]) / 40)
    return lengths


def mean_correlation_lengths(count, seed, keys=None):
    sim = flock("cpu", count, seed, keys)
    sim.advance(28)
    found = []
    for _ in range(16):
        sim.advance(2)
        sample = slice(None, None, count // 500)
        found.append(correlation_lengths(sim.positions[sample], sim.velocities[sample]))
    return np.mean(found, axis=0)


@pytest.mark.parametrize("count", [1000, 3000])
def test_speed_is_correlated_across_a_third_of_the_flock(count):
    """The defaults were tuned on other seeds."""
    lengths = [mean_correlation_lengths(count, seed) for seed in range(101, 106)]
    assert np.mean(lengths, axis=0) == pytest.approx([0.36, 0.36], abs=0.08)


@each_backend
def test_a_wave_outruns_the_birds(backend):
    calm = {"homing": 0, "whim": 0, "roost_drift": 0}
    falcon = {"keys": [[0, [0, 90, 0]], [0.5, [-10, 0, 0]], [0.6, [0, 90, 0]]], "ease": "step"}
    target = [{"name": "falcon", "position": falcon}]
    hunted, spared = (
        flock(backend, 600, 1, {**calm, **keys}, target=target)
        for keys in ({"startle": {"by": "falcon", "radius": 10}}, {})
    )
    turned = []
    for _ in range(120):
        for sim in (hunted, spared):
            sim.step()
        turned.append(norm(hunted.velocities - spared.velocities) > 0.1)
    assert turned[-1].mean() > 0.95
    times = STEP * np.argmax(turned, axis=0)[turned[-1]]
    along = spared.positions[turned[-1], 0]  # the wave runs forward, and this moves with the flock
    assert times.min() > 0.5
    assert 1.5 * spared.measure()["mean_speed"] < 1 / np.polyfit(along, times, 1)[0] < 22
