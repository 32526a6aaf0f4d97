"""A Lennard-Jones fluid in GROMACS, whose pair kernels are the fastest in public use.

It cannot run Particle Life, so it gets the nearest job that it is tuned for: as many atoms as
`bench-life-3d` has agents, at the same density and with the same cutoff.
"""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

INSTALLED = Path(__file__).resolve().parents[2] / "build/gromacs"
VERSION = "2026.3"
#: conda-forge's builds, the best first, with the processor flag that each needs.
BUILDS = {"AVX_512": "avx512f", "AVX2_256": "avx2"}
SIDE_ATOMS = 46
ATOMS = SIDE_ATOMS**3
DENSITY = 11.94
SPACING = float(DENSITY ** (-1 / 3))
MELTING_STEPS = 300
TOPOLOGY = f"""
[ defaults ]
1 2
[ atomtypes ]
A 40 0 A 0.3 0.5
[ moleculetype ]
A 1
[ atoms ]
1 A 1 A A 1 0
[ system ]
fluid
[ molecules ]
A {ATOMS}
"""
SETTINGS = """
dt = 0.005
verlet-buffer-tolerance = -1
rvdw = 1
rcoulomb = 1
nstcalcenergy = -1
nstenergy = 0
nstlog = 0
comm-mode = none
"""


def find_program() -> Path | None:
    """Installs it with micromamba, if that is there. Debian's build uses only SSE4.1."""
    if not INSTALLED.exists() and shutil.which("micromamba"):
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(INSTALLED)]
        subprocess.run([*create, "-c", "conda-forge", f"gromacs={VERSION}=nompi_h*"], check=True)
    flags = Path("/proc/cpuinfo").read_text().split()
    programs = (INSTALLED / f"bin.{build}/gmx" for build, flag in BUILDS.items() if flag in flags)
    return next((program for program in programs if program.exists()), None)


def lattice() -> NDArray[np.float64]:
    return SPACING * np.indices((SIDE_ATOMS,) * 3, np.float64).reshape(3, -1).T


class GromacsFluid:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder
        folder.mkdir(exist_ok=True)
        (folder / "topol.top").write_text(TOPOLOGY)
        self.write_lattice()
        self.prepare("melt", "lattice", 20, "gen-vel = yes\ngen-temp = 300\ngen-seed = 1")
        self.run("mdrun", "-nt", "1", "-deffnm", "melt", "-nsteps", str(MELTING_STEPS))

    def write_lattice(self) -> None:
        atoms = (f"{1:5}A    {'A':>5}{1:5}{x:8.3f}{y:8.3f}{z:8.3f}" for x, y, z in lattice())
        box = f"{SPACING * SIDE_ATOMS:10.5f}" * 3
        (self.folder / "lattice.gro").write_text("\n".join(["fluid", str(ATOMS), *atoms, box, ""]))

    def run(self, *arguments: str) -> None:
        command = [str(self.program), "-quiet", "-nobackup", *arguments]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if result.returncode != 0:
            raise SystemExit(result.stderr)

    def prepare(self, name: str, start: str, list_steps: int, more: str = "") -> None:
        """Neighbor lists are kept for `list_steps`, and then need a margin."""
        lists = f"nstlist = {list_steps}\nrlist = {1.1 if list_steps > 1 else 1}\n"
        (self.folder / f"{name}.mdp").write_text(SETTINGS + lists + more)
        self.run("grompp", "-f", f"{name}.mdp", "-c", f"{start}.gro", "-o", f"{name}.tpr")

    def seconds_per_atom_step(self, list_steps: int, steps: int) -> float:
        """By its own clock, leaving out start-up and the first 20 steps."""
        name = f"every{list_steps}"
        if not (self.folder / f"{name}.tpr").exists():
            self.prepare(name, "melt", list_steps)
        # It takes one step more than it is asked for, and a search would fall on that one.
        timing = ("-nsteps", str(steps + 19), "-resetstep", "20", "-noconfout")
        self.run("mdrun", "-nt", "1", "-deffnm", name, *timing)
        log = (self.folder / f"{name}.log").read_text()
        return float(re.findall(r"Time:\s+\S+\s+(\S+)", log)[-1]) / steps / ATOMS
