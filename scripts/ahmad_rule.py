"""Hunar Ahmad's update rule, implemented literally, as a reference for imported presets.

It reads a preset and an agent table, and prints the table after some of his frames. The table's
species are green, red, white and blue, and its origin is the middle of his window.
"""

import argparse
import csv
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]  # a row of x and a row of y

NAMES = ("green", "red", "white", "blue")
#: For each species, the order in which it meets the four.
UPDATE_ORDER = ((0, 1, 2, 3), (1, 0, 2, 3), (2, 0, 1, 3), (2, 0, 1, 3))
WALLS = np.array([[800], [450]], np.float32)
BATCH = 32  # movers whose offsets stay in the cache


def pull(movers: Points, others: Points, radius: float) -> Points:
    """For each mover, the sum of the unit vectors to the others within the radius."""
    offset = others[:, None, :] - movers[:, :, None]
    distance = np.sqrt(offset[0] ** 2 + offset[1] ** 2)
    weight = (distance < radius) / np.maximum(distance, 1e-20)
    return np.asarray(np.einsum("aij,ij->ai", offset, weight))


def move(p: Points, v: Points, push: Points, viscosity: float) -> None:
    v[:] = (1 - viscosity) * (v + push)
    p += v
    v[abs(p) > WALLS] *= -1
    p.clip(-WALLS, WALLS, out=p)


def frame(positions: list[Points], velocities: list[Points], preset: list[float]) -> None:
    for s, (p, v) in enumerate(zip(positions, velocities, strict=True)):
        for t in UPDATE_ORDER[s]:
            power, radius = preset[8 * s + t] / 100, preset[8 * s + 4 + t]
            # Within its own species, a particle sees those before it where they have just moved to.
            batch = 1 if t == s else BATCH
            for i in (slice(k, k + batch) for k in range(0, p.shape[1], batch)):
                move(p[:, i], v[:, i], power * pull(p[:, i], positions[t], radius), preset[36])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("preset", type=Path)
    parser.add_argument("table", type=Path, help="where the particles start, at rest")
    parser.add_argument("frames", type=int)
    arguments = parser.parse_args()

    preset = [float(word) for word in arguments.preset.read_text().split()]
    rows = list(csv.DictReader(arguments.table.read_text().splitlines()))
    positions = [
        np.array([[row[axis] for row in rows if row["species"] == name] for axis in "xy"], "f4")
        for name in NAMES
    ]
    velocities = [np.zeros_like(p) for p in positions]
    for _ in range(arguments.frames):
        frame(positions, velocities, preset)

    print("species,x,y")
    for name, p in zip(NAMES, positions, strict=True):
        for x, y in p.T:
            print(f"{name},{x:.9g},{y:.9g}")


if __name__ == "__main__":
    main()
