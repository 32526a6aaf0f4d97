"""NVIDIA Warp's hash grid, on the CPU.

The grid's cells repeat with its dimensions, so a grid that spans the box exactly is periodic.
Positions are kept in [side, 2 side), where no query reaches a negative cell.
"""

import math
from typing import TypeAlias

import numpy as np
import warp as wp

from bench.peers.in_process import InProcessPeer
from bench.workload import Floats, Life

wp.config.log_level = wp.LOG_WARNING
wp.init()
wp.set_module_options({"enable_backward": False, "fast_math": True})

Vectors: TypeAlias = wp.array[wp.vec3]


@wp.func
def nearest(d: float, side: float) -> float:
    if d > 0.5 * side:
        return d - side
    if d < -0.5 * side:
        return d + side
    return d


@wp.func
def nearest_image(d: wp.vec3, side: float) -> wp.vec3:
    return wp.vec3(nearest(d[0], side), nearest(d[1], side), nearest(d[2], side))


@wp.kernel
def life(
    grid: wp.uint64,
    p: Vectors,
    v: Vectors,
    species: wp.array[wp.int32],
    matrix: wp.array2d[wp.float32],
    side: float,
    core: float,
    damping: float,
    gain: float,
) -> None:
    i = wp.hash_grid_point_id(grid, wp.tid())
    here = p[i]
    own = species[i]
    force = wp.vec3()
    for j in wp.hash_grid_query(grid, here, 1.0):
        offset = nearest_image(p[j] - here, side)
        d2 = wp.length_sq(offset)
        if d2 < 1.0 and d2 > 0.0:
            d = wp.sqrt(d2)
            f = d / core - 1.0
            if d >= core:
                f = matrix[own, species[j]] * (1.0 - wp.abs(d + d - 1.0 - core) / (1.0 - core))
            force += offset * (f / d)
    v[i] = damping * v[i] + gain * force


@wp.func
def steer(desired: wp.vec3, v: wp.vec3, top: float, limit: float) -> wp.vec3:
    if wp.length_sq(desired) == 0.0:
        return wp.vec3()
    change = top * wp.normalize(desired) - v
    return change * wp.min(1.0, limit / wp.length(change))


@wp.kernel
def flock(
    grid: wp.uint64,
    p: Vectors,
    v: Vectors,
    h: Vectors,
    side: float,
    close: float,
    gains: wp.vec3,
    limit: float,
    slowest: float,
    top: float,
) -> None:
    i = wp.hash_grid_point_id(grid, wp.tid())
    here = p[i]
    headings = wp.vec3()
    offsets = wp.vec3()
    away = wp.vec3()
    for j in wp.hash_grid_query(grid, here, 1.0):
        offset = nearest_image(p[j] - here, side)
        d2 = wp.length_sq(offset)
        if d2 < 1.0 and d2 > 0.0:
            headings += h[j]
            offsets += offset
            if d2 < close * close:
                away -= offset / d2
    free = v[i] + gains[0] * steer(headings, v[i], top, limit)
    free += gains[1] * steer(offsets, v[i], top, limit) + gains[2] * steer(away, v[i], top, limit)
    v[i] = wp.normalize(free) * wp.clamp(wp.length(free), slowest, top)


@wp.kernel
def move(p: Vectors, v: Vectors, h: Vectors, side: float, dt: float) -> None:
    i = wp.tid()
    middle = wp.vec3(1.5 * side)
    p[i] = middle + nearest_image(p[i] + v[i] * dt - middle, side)
    h[i] = wp.normalize(v[i])


class WarpGrid(InProcessPeer):
    def reset(self) -> None:
        side = self.workload.side
        self.cells = int(side)
        depth = self.cells if self.workload.dimensions == 3 else 1
        self.grid = wp.HashGrid(self.cells, self.cells, depth, device="cpu")

        # The grid orders the threads but not the arrays, so those are put in cell order once.
        cell = np.floor(self.start.position * (self.cells / side) + self.cells / 2)
        self.ids = np.lexsort(cell.T)
        self.p = wp.array(self.start.position[self.ids] + 1.5 * side, wp.vec3, device="cpu")
        self.v = wp.array(self.start.velocity[self.ids], wp.vec3, device="cpu")
        self.h = wp.zeros_like(self.v)
        self.species = wp.array(self.start.species[self.ids], wp.int32, device="cpu")
        self.launch(move, self.p, self.v, self.h, side, 0.0)

    def launch(self, kernel: object, *inputs: object) -> None:
        wp.launch(kernel, len(self.ids), list(inputs), device="cpu")

    def step(self) -> None:
        law, side, dt = self.law, self.workload.side, self.workload.dt
        self.grid.build(self.p, side / self.cells)
        agents = (self.grid.id, self.p, self.v)
        if isinstance(law, Life):
            matrix = wp.array(law.matrix, wp.float32, device="cpu")
            motion = (math.exp(-law.drag * dt), law.impulse(dt))
            self.launch(life, *agents, self.species, matrix, side, law.core, *motion)
        else:
            gains = wp.vec3(law.alignment, law.cohesion, law.separation) * dt
            limits = (law.max_steer, law.min_speed, law.max_speed)
            self.launch(flock, *agents, self.h, side, law.separation_radius, gains, *limits)
        self.launch(move, self.p, self.v, self.h, side, dt)

    def velocity(self) -> Floats:
        return np.asarray(self.v.numpy()[np.argsort(self.ids)], np.float32)
