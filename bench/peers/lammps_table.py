"""Particle Life in LAMMPS, as tabulated pair forces with a Verlet list.

Its pair forces are equal and opposite, so it runs the matrix with the upper half mirrored. That
lets it visit each pair once, which no engine for Particle Life itself can do.
"""

import re
import subprocess
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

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
        self.folder = start.table.with_suffix(".lammps")
        self.folder.mkdir(exist_ok=True)
        self.pairs = list(combinations_with_replacement(range(len(upper)), 2))
        self.write_tables()
        self.write_agents()

    def write_tables(self) -> None:
        core = self.life.core
        d = np.sqrt(np.linspace(1e-12, 1, TABLE_POINTS))
        tent = 1 - np.abs(2 * d - 1 - core) / (1 - core)
        with (self.folder / "forces.table").open("w") as file:
            for s, t in self.pairs:
                pull = np.where(d < core, d / core - 1, self.life.matrix[s, t] * tent)
                pull[0] *= d[0] / d[1]  # it tabulates force over distance, which must stay bounded
                file.write(f"\nP{s}_{t}\nN {TABLE_POINTS} RSQ 1e-6 1\n\n")
                for k, push in enumerate(-self.life.strength * pull):
                    file.write(f"{k + 1} {d[k]:.12g} 0 {push:.12g}\n")

    def write_agents(self) -> None:
        half = self.workload.side / 2
        ids = np.arange(1, len(self.start.species) + 1)
        with (self.folder / "agents.data").open("w") as file:
            file.write(f"agents\n\n{len(ids)} atoms\n{len(self.life.matrix)} atom types\n")
            for axis, name in enumerate("xyz"):
                end = half if axis < self.workload.dimensions else 0.5
                file.write(f"{-end} {end} {name}lo {name}hi\n")
            file.write("\nAtoms\n\n")
            np.savetxt(file, np.c_[ids, self.start.species + 1, self.start.position], "%.9g")
            file.write("\nVelocities\n\n")
            np.savetxt(file, np.c_[ids, self.start.velocity], "%.9g")

    def run(self, *commands: str) -> str:
        script = [
            f"dimension {self.workload.dimensions}",
            "read_data agents.data",
            "mass * 1",
            f"pair_style table linear {TABLE_POINTS}",
            *(f"pair_coeff {s + 1} {t + 1} forces.table P{s}_{t}" for s, t in self.pairs),
            f"neighbor {SKIN} bin",
            "neigh_modify delay 0 every 1 check yes one 10000",
            f"timestep {self.workload.dt}",
            *commands,
        ]
        (self.folder / "in.life").write_text("\n".join(script) + "\n")
        command = ["lmp", "-in", "in.life", "-log", "none"]
        return subprocess.run(
            command, cwd=self.folder, check=True, capture_output=True, text=True
        ).stdout

    def velocity_after_one_step(self) -> Floats:
        """From its forces, as its integrator is velocity Verlet."""
        self.run("dump all all custom 1 forces.txt id fx fy fz", "dump_modify all sort id", "run 0")
        force = np.loadtxt(self.folder / "forces.txt", skiprows=9)[:, 1:]
        dt = self.workload.dt
        gain = self.life.impulse(dt) / self.life.strength * force
        velocity = np.exp(-self.life.drag * dt) * self.start.velocity + gain
        return np.asarray(velocity, np.float32)

    def seconds_per_step(self, steps: int) -> float:
        """Its own loop time. It sums energies on the last step, which is taken off again."""
        flat = ["fix flat all enforce2d"] if self.workload.dimensions == 2 else []
        fixes = ["fix move all nve", f"fix drag all viscous {self.life.drag}", *flat]
        log = self.run(*fixes, "run 1", f"run {steps + 1}")
        one, all_steps = map(float, re.findall(r"Loop time of (\S+)", log))
        return (all_steps - one) / steps
