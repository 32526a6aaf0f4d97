"""Particle Life in LAMMPS, as tabulated pair forces with a Verlet list.

Its pair forces are equal and opposite, so it runs the matrix with the upper half mirrored. That
lets it visit each pair once, which no engine for Particle Life itself can do.
"""

from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

from bench.peers.lammps import Lammps
from bench.workload import Floats, Flock, Life, State, Workload

TABLE_POINTS = 2000
SKIN = 0.3


class LammpsTable:
    # It interpolates in the square of the distance, which is coarse for the closest pairs.
    min_agreement = 0.5

    def __init__(self, workload: Workload, start: State) -> None:
        if not isinstance(workload.law, Life):
            raise NotImplementedError("LAMMPS has no boids")
        upper = np.triu(workload.law.matrix)
        self.life = replace(workload.law, matrix=upper + np.triu(upper, 1).T)
        self.law: Life | Flock = self.life
        self.workload, self.start = workload, start
        self.lammps = Lammps(start, len(upper), workload.side, workload.dimensions)
        self.pairs = list(combinations_with_replacement(range(len(upper)), 2))
        self.write_tables()
        self.lammps.setup += [
            "mass * 1",
            f"pair_style table linear {TABLE_POINTS}",
            *(f"pair_coeff {s + 1} {t + 1} forces.table P{s}_{t}" for s, t in self.pairs),
            f"neighbor {SKIN} bin",
            "neigh_modify delay 0 every 1 check yes one 10000",
            f"timestep {workload.dt}",
        ]

    def write_tables(self) -> None:
        core = self.life.core
        d = np.sqrt(np.linspace(1e-12, 1, TABLE_POINTS))
        tent = 1 - np.abs(2 * d - 1 - core) / (1 - core)
        with (self.lammps.folder / "forces.table").open("w") as file:
            for s, t in self.pairs:
                pull = np.where(d < core, d / core - 1, self.life.matrix[s, t] * tent)
                pull[0] *= d[0] / d[1]  # it tabulates force over distance, which must stay bounded
                file.write(f"\nP{s}_{t}\nN {TABLE_POINTS} RSQ 1e-6 1\n\n")
                for k, push in enumerate(-self.life.strength * pull):
                    file.write(f"{k + 1} {d[k]:.12g} 0 {push:.12g}\n")

    def velocity_after_one_step(self) -> Floats:
        """From its forces, as its integrator is velocity Verlet."""
        force = self.lammps.forces()
        dt = self.workload.dt
        gain = self.life.impulse(dt) / self.life.strength * force
        velocity = np.exp(-self.life.drag * dt) * self.start.velocity + gain
        return np.asarray(velocity, np.float32)

    def seconds_per_step(self, steps: int) -> float:
        flat = ["fix flat all enforce2d"] if self.workload.dimensions == 2 else []
        return self.lammps.seconds_per_step(steps, f"fix drag all viscous {self.life.drag}", *flat)
