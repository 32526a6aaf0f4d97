"""The gpu back end pass by pass, from GPU timestamps."""

from pathlib import Path
from statistics import median

from bench.program import Shoal
from bench.rounds import interleave, print_header, print_row, ratio

FLOCK = ("bench-flock-3d", "--agents")
MILLION = 1_000_000
#: On a GPU, and then in software, which takes a thousand times as long.
STEPS = {False: 200, True: 2}
CASES: dict[str, tuple[object, ...]] = {
    "`flock`, 100,000": (*FLOCK, 100_000),
    "`flock`, a million": (*FLOCK, MILLION),
    "Circles, a million": (Path(__file__).with_name("circles.toml"),),
    "`neighbors = 7`, 100,000": (*FLOCK, 100_000, "--set=behavior.flock.neighbors=7"),
    "`repel`, 100,000": ("bench-repel-2d",),
}


class Case:
    """Leaves out the first step, in which a driver may still be compiling."""

    def __init__(self, shoal: Shoal, arguments: tuple[object, ...], steps: int) -> None:
        self.shoal, self.arguments, self.steps = shoal, arguments, steps
        self.passes: dict[str, list[float]] = {}
        self.agents = self.pairs = 0

    def seconds_per_step(self) -> float:
        first, whole = (self.shoal.run(*self.arguments, "--steps", n) for n in (1, self.steps + 1))
        for name, seconds in whole["pass_seconds"].items():
            taken = (seconds - first["pass_seconds"].get(name, 0)) / self.steps
            self.passes.setdefault(name, []).append(taken)
        self.agents = whole["agents"]
        self.pairs = (whole["pairs_examined"] - first["pairs_examined"]) // self.steps
        return float(whole["step_seconds"] - first["step_seconds"]) / self.steps


def report_gpu(shoal: Shoal, device: str | None, rounds: int) -> None:
    on_gpu = ("--backend", "gpu", *(("--device", device) if device else ()))
    name = shoal.run(*FLOCK, 1, "--steps", 0, *on_gpu)["simd"]
    is_software = f"{name}: software" in shoal.devices()
    cases = {label: Case(shoal, (*a, *on_gpu), STEPS[is_software]) for label, a in CASES.items()}
    times = interleave({label: case.seconds_per_step for label, case in cases.items()}, rounds)

    caution = ". THIS IS SOFTWARE, and says nothing of a GPU's speed" if is_software else ""
    print_header(f"Milliseconds a step on {name}{caution}", "Pass", *cases)
    for part in sorted({part for case in cases.values() for part in case.passes}):
        spent = (case.passes.get(part) for case in cases.values())
        print_row(part, *(f"{1e3 * median(seconds):.3f}" if seconds else "" for seconds in spent))
    print_row("The whole step, on the clock", *(f"{1e3 * median(t):.3f}" for t in times.values()))
    print_row("Pairs for each agent", *(case.pairs // case.agents for case in cases.values()))

    small, large = list(times.values())[:2]
    print("\nTime for an agent, a million / 100,000:", ratio(large, [10 * t for t in small]))
