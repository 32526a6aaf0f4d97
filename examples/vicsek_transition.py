"""Plots how Vicsek's particles lose their order as the noise grows (Vicsek et al., 1995)."""

import argparse
import math

import matplotlib.pyplot as plt
import numpy as np

import shoal

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--counts", type=int, nargs="+", default=[40, 100, 400, 4000])
parser.add_argument("--out", default="vicsek.png")
options = parser.parse_args()

scene = shoal.Scene(
    world={"dimensions": 2, "boundary": "wrap"},
    time={"step": 1, "warmup": 500, "duration": 2000},
    species=[{"name": "particle", "spawn": {"speed": 0.03, "direction": [1, 0]}}],
    behavior=[{"type": "vicsek", "radius": 1, "speed": 0.03}],
)
# Each world has four particles to a square meter.
settings = [
    {
        "species.particle.count": count,
        "world.size": math.sqrt(count / 4),
        "behavior.vicsek.eta": eta,
    }
    for count in options.counts
    for eta in np.arange(0, 5.1, 0.25)
]
runs = shoal.sweep(scene, settings, seeds=2, interval=10)

order = runs.pivot_table("polarization_mean", "behavior.vicsek.eta", "species.particle.count")
print(order.round(3).to_csv())

axes = order.plot(
    marker="o", markersize=4, xlabel="Noise, η", ylabel="Polarization", ylim=(0, 1.02)
)
axes.legend(title="Particles")
plt.savefig(options.out, dpi=100, bbox_inches="tight")
