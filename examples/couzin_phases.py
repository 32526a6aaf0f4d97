"""Maps where a school swarms, mills or swims in parallel (Couzin et al., 2002)."""

import argparse

import matplotlib.pyplot as plt

import shoal

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--orientation", type=float, nargs="+", default=[0, 0.5, 1, 1.5, 2, 3, 4, 6, 10]
)
parser.add_argument("--attraction", type=float, nargs="+", default=[2, 4, 6, 8, 10, 12, 14])
parser.add_argument("--scheduler", help="the address of a Dask scheduler; default: this machine")
parser.add_argument("--out", default="couzin.png")
options = parser.parse_args()

client = None
if options.scheduler:
    from distributed import Client

    client = Client(options.scheduler)

scene = shoal.Scene(
    world={"size": 60, "boundary": "open"},
    time={"step": 0.1, "warmup": 100, "duration": 50},
    species=[{"count": 100, "spawn": {"shape": "ball", "radius": 5, "speed": 3}}],
    behavior=[{"type": "couzin"}],
)
# The paper's axes are the widths of the zones, around one of repulsion with a radius of 1.
INNER, OUTER = "behavior.couzin.orientation_radius", "behavior.couzin.attraction_radius"
settings = [
    {INNER: 1 + orientation, OUTER: 1 + orientation + attraction}
    for orientation in options.orientation
    for attraction in options.attraction
]
runs = shoal.sweep(scene, settings, seeds=5, interval=1, client=client)
runs["orientation"], runs["attraction"] = runs[INNER] - 1, runs[OUTER] - runs[INNER]

phases = runs.groupby(["orientation", "attraction"])[
    ["polarization_mean", "rotation_mean"]
].median()
print(phases.round(3).to_csv())

figure, panels = plt.subplots(1, 2, figsize=(9, 3.6), sharey=True, layout="constrained")
for panel, name in zip(panels, ("polarization", "rotation"), strict=True):
    grid = phases.pivot_table(f"{name}_mean", "attraction", "orientation")
    shown = panel.imshow(grid, origin="lower", aspect="auto", vmin=0, vmax=1)
    panel.set_xticks(range(grid.shape[1]), [f"{width:g}" for width in grid.columns])
    panel.set_yticks(range(grid.shape[0]), [f"{width:g}" for width in grid.index])
    panel.set(title=name.capitalize(), xlabel="Width of the zone of orientation")
panels[0].set_ylabel("Width of the zone of attraction")
figure.colorbar(shown, ax=panels)
figure.savefig(options.out, dpi=100)
