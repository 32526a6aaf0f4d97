"""Timing on a noisy machine: contenders are interleaved, and compared within each round."""

import os
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from statistics import median

Times = dict[str, list[float]]
#: Each other program's time, over Shoal's.
Relative = dict[str, float]


@contextmanager
def one_core() -> Iterator[None]:
    """On a shared machine, cores differ in how busy they are."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def seconds_of(job: Callable[[], object], calls: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        job()
    return time.perf_counter() - start


def interleave(contenders: Mapping[str, Callable[[], float]], rounds: int) -> Times:
    times: Times = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            times[name].append(contender())
    return times


def ratio(over: list[float], under: list[float]) -> str:
    """The median of the rounds' ratios, then the least and the greatest."""
    ratios = [a / b for a, b in zip(over, under, strict=True)]
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    print_row(*cells)
    print("|" + "---|" * len(cells))
