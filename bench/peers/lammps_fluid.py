"""A Lennard-Jones fluid in LAMMPS, with its own `lj/cut` and a Verlet list."""

from typing import Any

import numpy as np

from bench.peers.lammps import Lammps
from bench.workload import Floats, State

SKIN = 0.1


class LammpsFluid:
    def __init__(self, start: State, scene: dict[str, Any]) -> None:
        rule = scene["behavior"][0]
        self.mass, self.atoms = float(scene["species"][0]["mass"]), len(start.species)
        self.lammps = Lammps(start, 1, scene["world"]["size"], 3)
        self.lammps.setup += [
            f"mass * {self.mass}",
            f"pair_style lj/cut {rule['radius']}",
            f"pair_coeff * * {rule['parameters']['epsilon']} {rule['parameters']['sigma']}",
            f"neighbor {SKIN} bin",
            "neigh_modify delay 0 every 1 check yes",
            f"timestep {scene['time']['step']}",
        ]

    def accelerations(self) -> Floats:
        return (self.lammps.forces() / self.mass).astype(np.float32)

    def seconds_per_atom_step(self, steps: int) -> float:
        return self.lammps.seconds_per_step(steps) / self.atoms
