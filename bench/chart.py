"""The chart of Shoal against its peers."""

from pathlib import Path

from matplotlib.figure import Figure

from bench.rounds import Relative


def draw(workloads: dict[str, Relative], path: Path) -> None:
    """A group of bars for each workload."""
    programs = list(dict.fromkeys(["Shoal", *(p for times in workloads.values() for p in times)]))
    colors = {program: f"C{k}" for k, program in enumerate(programs)}
    figure = Figure(figsize=(8, 1 + 1.15 * len(workloads)), layout="constrained")
    axes = figure.subplots()
    top = 0
    centers, bars = [], {}
    for peers in workloads.values():
        times = {"Shoal": 1.0, **peers}
        for row, program in enumerate(sorted(times, key=times.__getitem__), top):
            bars[program] = axes.barh(row, times[program], color=colors[program])
            axes.bar_label(bars[program], fmt="%.1f", padding=3, fontsize=8)
        centers.append(top + (len(times) - 1) / 2)
        top += len(times) + 1
    axes.set_yticks(centers, [name.replace(", ", "\n") for name in workloads])
    axes.set_ylim(top - 1, -1)
    axes.set_xlabel("Time per agent and step on one core, relative to Shoal (shorter is faster)")
    axes.spines[["top", "right"]].set_visible(False)
    legend = [bars[program] for program in programs]
    figure.legend(legend, programs, loc="outside upper center", ncols=4, frameon=False, fontsize=9)
    figure.savefig(path, dpi=110)
