"""D'Orsogna's model on the cell list of numba_cells.py."""

import numpy as np

from bench.peers.numba_cells import Ints, adjacent_cells, compiled, f32, sort_by_cell
from bench.rounds import seconds_of
from bench.workload import Floats, State


@compiled
def morse(p: Floats, starts: Ints, side: f32, cells: Ints, potential: Floats) -> Floats:
    ca, la, cr, lr = potential
    force = np.zeros_like(p)
    near, shifts = np.empty(27, np.int32), np.empty((27, 3), np.float32)
    # Listing the neighbors first keeps the compiler from taking exponentials of all candidates.
    xs, ys = np.empty(len(p) + 1, np.float32), np.empty(len(p) + 1, np.float32)
    for cell in range(len(starts) - 1):
        count = adjacent_cells(cell, side, cells, near, shifts)
        for i in range(starts[cell], starts[cell + 1]):
            found = 0
            for k in range(count):
                x, y = p[i, 0] - shifts[k, 0], p[i, 1] - shifts[k, 1]
                for j in range(np.uint32(starts[near[k]]), np.uint32(starts[near[k] + 1])):
                    dx, dy = p[j, 0] - x, p[j, 1] - y
                    d2 = dx * dx + dy * dy
                    xs[found], ys[found] = dx, dy
                    found += (d2 > f32(0)) & (d2 < f32(1))
            fx = fy = f32(0)
            for n in range(found):
                d = np.sqrt(xs[n] * xs[n] + ys[n] * ys[n])
                f = (ca / la * np.exp(-d / la) - cr / lr * np.exp(-d / lr)) / d
                fx, fy = fx + f * xs[n], fy + f * ys[n]
            force[i, 0], force[i, 1] = fx, fy
    return force


class NumbaMorse:
    def __init__(self, start: State, side: float, dt: float, keys: dict[str, float]) -> None:
        self.start, self.side, self.dt, self.keys = start, f32(side), f32(dt), keys
        self.potential = np.array([keys[name] for name in ("Ca", "la", "Cr", "lr")], np.float32)
        self.reset()

    def reset(self) -> None:
        self.p, self.v = self.start.position.copy(), self.start.velocity.copy()

    def step(self) -> Ints:
        """Returns the order that it has put the agents in."""
        cells = np.array([self.side, self.side, 1], np.int32)
        order, starts = sort_by_cell(self.p, self.side, cells)
        self.p, self.v = np.take(self.p, order, axis=0), np.take(self.v, order, axis=0)
        drive = self.keys["alpha"] - self.keys["beta"] * np.einsum("ij,ij->i", self.v, self.v)
        force = morse(self.p, starts, self.side, cells, self.potential)
        self.v += self.dt * (drive[:, None] * self.v + force)
        self.p += self.dt * self.v
        self.p -= self.side * np.floor(self.p / self.side + f32(0.5))
        return np.asarray(order)

    def velocity_after_one_step(self) -> Floats:
        self.reset()
        order = self.step()
        return self.v[np.argsort(order)]

    def seconds_per_agent_step(self, steps: int) -> float:
        self.reset()
        self.step()
        return seconds_of(self.step, steps) / len(self.p)
