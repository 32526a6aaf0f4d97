"""Runs LAMMPS on one core, on a wrapping box of agents."""

import re
import subprocess

import numpy as np
from numpy.typing import NDArray

from bench.workload import State


class Lammps:
    def __init__(self, start: State, types: int, side: float, dimensions: int) -> None:
        self.folder = start.table.with_suffix(".lammps")
        self.folder.mkdir(exist_ok=True)
        self.setup = [f"dimension {dimensions}", "read_data agents.data"]
        ids = np.arange(1, len(start.species) + 1)
        with (self.folder / "agents.data").open("w") as file:
            file.write(f"agents\n\n{len(ids)} atoms\n{types} atom types\n")
            for axis, name in enumerate("xyz"):
                end = side / 2 if axis < dimensions else 0.5
                file.write(f"{-end} {end} {name}lo {name}hi\n")
            file.write("\nAtoms\n\n")
            np.savetxt(file, np.c_[ids, start.species + 1, start.position], "%.9g")
            file.write("\nVelocities\n\n")
            np.savetxt(file, np.c_[ids, start.velocity], "%.9g")

    def run(self, *commands: str) -> str:
        (self.folder / "in.run").write_text("\n".join([*self.setup, *commands, ""]))
        command = ["lmp", "-in", "in.run", "-log", "none"]
        return subprocess.run(
            command, cwd=self.folder, check=True, capture_output=True, text=True
        ).stdout

    def forces(self) -> NDArray[np.float64]:
        dump = "dump all all custom 1 forces.txt id fx fy fz"
        self.run(dump, "dump_modify all sort id format float %.9g", "run 0")
        return np.loadtxt(self.folder / "forces.txt", skiprows=9)[:, 1:]

    def seconds_per_step(self, steps: int, *fixes: str) -> float:
        """Its own loop time. It sums energies on the last step, which is taken off again."""
        log = self.run("fix move all nve", *fixes, "run 1", f"run {steps + 1}")
        one, all_steps = map(float, re.findall(r"Loop time of (\S+)", log))
        return (all_steps - one) / steps
