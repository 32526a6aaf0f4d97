"""A cell list in Numba: floats, fast math, and the agents sorted by cell at each step."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from bench.peers.in_process import InProcessPeer
from bench.workload import Floats, Life

Ints = NDArray[np.int32]
f32 = np.float32
compiled = njit(fastmath=True, error_model="numpy")


@compiled
def sort_by_cell(position: Floats, side: f32, cells: Ints) -> tuple[Ints, Ints]:
    keys = np.empty(len(position), np.int32)
    starts = np.zeros(cells[0] * cells[1] * cells[2] + 1, np.int32)
    for i in range(len(position)):
        key = 0
        for axis in (2, 1, 0):
            cell = int((position[i, axis] / side + f32(0.5)) * cells[axis])
            key = key * cells[axis] + min(cell, cells[axis] - 1)
        keys[i] = key
        starts[key + 1] += 1
    starts = np.cumsum(starts).astype(np.int32)
    cursors = starts.copy()
    order = np.empty(len(position), np.int32)
    for i in range(len(position)):
        order[cursors[keys[i]]] = i
        cursors[keys[i]] += 1
    return order, starts


@compiled
def adjacent_cells(cell: int, side: f32, cells: Ints, near: Ints, shifts: Floats) -> int:
    """Lists the 9 or 27 cells around this one, each with the shift to its nearest image."""
    nx, ny, nz = cells
    x, y, z = cell % nx, cell // nx % ny, cell // (nx * ny)
    depth = 1 if nz > 1 else 0
    count = 0
    for k in range(z - depth, z + depth + 1):
        for j in range(y - 1, y + 2):
            for i in range(x - 1, x + 2):
                near[count] = (k % nz * ny + j % ny) * nx + i % nx
                shifts[count] = (i // nx * side, j // ny * side, k // nz * side)
                count += 1
    return count


@compiled
def life(
    p: Floats, species: Ints, starts: Ints, side: f32, cells: Ints, matrix: Floats, core: f32
) -> Floats:
    force = np.empty_like(p)
    near, shifts = np.empty(27, np.int32), np.empty((27, 3), np.float32)
    one = f32(1)
    for cell in range(len(starts) - 1):
        count = adjacent_cells(cell, side, cells, near, shifts)
        for i in range(starts[cell], starts[cell + 1]):
            row = matrix[species[i]]
            fx = fy = fz = f32(0)
            for k in range(count):
                x, y, z = p[i, 0] - shifts[k, 0], p[i, 1] - shifts[k, 1], p[i, 2] - shifts[k, 2]
                for j in range(np.uint32(starts[near[k]]), np.uint32(starts[near[k] + 1])):
                    dx, dy, dz = p[j, 0] - x, p[j, 1] - y, p[j, 2] - z
                    d2 = dx * dx + dy * dy + dz * dz
                    if f32(0) < d2 < one:
                        d = np.sqrt(d2)
                        if d < core:
                            f = d / core - one
                        else:
                            f = row[species[j]] * (one - abs(d + d - one - core) / (one - core))
                        f /= d
                        fx, fy, fz = fx + f * dx, fy + f * dy, fz + f * dz
            force[i] = (fx, fy, fz)
    return force


@compiled
def flock_sums(p: Floats, h: Floats, starts: Ints, side: f32, cells: Ints, close: f32) -> Floats:
    """For each agent, the sums that alignment, cohesion and separation steer by."""
    sums = np.empty((len(p), 3, 3), np.float32)
    near, shifts = np.empty(27, np.int32), np.empty((27, 3), np.float32)
    for cell in range(len(starts) - 1):
        count = adjacent_cells(cell, side, cells, near, shifts)
        for i in range(starts[cell], starts[cell + 1]):
            hx = hy = hz = cx = cy = cz = sx = sy = sz = f32(0)
            for k in range(count):
                x, y, z = p[i, 0] - shifts[k, 0], p[i, 1] - shifts[k, 1], p[i, 2] - shifts[k, 2]
                for j in range(np.uint32(starts[near[k]]), np.uint32(starts[near[k] + 1])):
                    dx, dy, dz = p[j, 0] - x, p[j, 1] - y, p[j, 2] - z
                    d2 = dx * dx + dy * dy + dz * dz
                    if f32(0) < d2 < f32(1):
                        hx, hy, hz = hx + h[j, 0], hy + h[j, 1], hz + h[j, 2]
                        cx, cy, cz = cx + dx, cy + dy, cz + dz
                        if d2 < close * close:
                            sx, sy, sz = sx - dx / d2, sy - dy / d2, sz - dz / d2
            sums[i, 0] = (hx, hy, hz)
            sums[i, 1] = (cx, cy, cz)
            sums[i, 2] = (sx, sy, sz)
    return sums


@compiled
def norm(x: f32, y: f32, z: f32) -> f32:
    return f32(np.sqrt(x * x + y * y + z * z))


@compiled
def steer(v: Floats, sums: Floats, gains: Floats, limit: f32, slowest: f32, top: f32) -> None:
    """`gains` are the three weights times the step."""
    for i in range(len(v)):
        x, y, z = v[i, 0], v[i, 1], v[i, 2]
        for rule in range(3):
            wx, wy, wz = sums[i, rule, 0], sums[i, rule, 1], sums[i, rule, 2]
            size = norm(wx, wy, wz)
            if size > 0:
                scale = top / size
                wx, wy, wz = scale * wx - v[i, 0], scale * wy - v[i, 1], scale * wz - v[i, 2]
                gain = gains[rule] * min(f32(1), limit / norm(wx, wy, wz))
                x, y, z = x + gain * wx, y + gain * wy, z + gain * wz
        speed = norm(x, y, z)
        scale = min(max(speed, slowest), top) / speed
        v[i] = (scale * x, scale * y, scale * z)


class NumbaCells(InProcessPeer):
    def reset(self) -> None:
        self.ids = np.arange(len(self.start.species), dtype=np.int32)
        self.species = self.start.species
        self.p, self.v = self.start.position.copy(), self.start.velocity.copy()

    def step(self) -> None:
        law, side, dt = self.law, f32(self.workload.side), f32(self.workload.dt)
        cells = np.array([side, side, side if self.workload.dimensions == 3 else 1], np.int32)
        order, starts = sort_by_cell(self.p, side, cells)
        self.ids, self.species, self.p, self.v = (
            np.take(column, order, axis=0) for column in (self.ids, self.species, self.p, self.v)
        )
        if isinstance(law, Life):
            force = life(self.p, self.species, starts, side, cells, law.matrix, f32(law.core))
            self.v *= math.exp(-law.drag * dt)
            self.v += force * law.impulse(self.workload.dt)
        else:
            headings = self.v / np.sqrt(np.einsum("ij,ij->i", self.v, self.v))[:, None]
            sums = flock_sums(self.p, headings, starts, side, cells, f32(law.separation_radius))
            gains = np.array([law.alignment, law.cohesion, law.separation], np.float32) * dt
            steer(self.v, sums, gains, f32(law.max_steer), f32(law.min_speed), f32(law.max_speed))
        self.p += self.v * dt
        self.p -= side * np.floor(self.p / side + f32(0.5))

    def velocity(self) -> Floats:
        return self.v[np.argsort(self.ids)]
