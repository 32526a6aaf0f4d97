"""What the peers that step arrays in this process have in common."""

import time
from abc import ABC, abstractmethod

from bench.workload import Floats, State, Workload


class InProcessPeer(ABC):
    min_agreement = 0.999

    def __init__(self, workload: Workload, start: State) -> None:
        self.workload = workload
        self.law = workload.law
        self.start = start

    @abstractmethod
    def reset(self) -> None:
        """Goes back to the start state."""

    @abstractmethod
    def step(self) -> None: ...

    @abstractmethod
    def velocity(self) -> Floats:
        """In id order."""

    def velocity_after_one_step(self) -> Floats:
        self.reset()
        self.step()
        return self.velocity()

    def seconds_per_step(self, steps: int) -> float:
        self.reset()
        self.step()
        began = time.perf_counter()
        for _ in range(steps):
            self.step()
        return (time.perf_counter() - began) / steps
