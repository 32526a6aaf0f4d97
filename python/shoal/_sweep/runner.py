"""One run of a sweep, and how it is measured."""

import copy
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from shoal import _core
from shoal._errors import Error, InputError
from shoal._handle import collected_warnings
from shoal._locking import poll
from shoal._scene import Scene
from shoal._simulation import Simulation

Callback = Callable[[Simulation], Mapping[str, ArrayLike]]
#: A number, or an array as nested lists, which JSON can hold.
Sample = float | list[Any]


@dataclass(frozen=True)
class SweepConfig:
    """The settings that all runs of a sweep share."""

    skip: float
    interval: float | None
    measure: Callback | None
    backend: str


@dataclass(frozen=True)
class Job:
    """The inputs of one run."""

    scene: Scene
    files: Mapping[Path, str]  #: all that it reads, with a digest of each


@dataclass(frozen=True)
class Result:
    series: dict[str, list[Sample]] = field(default_factory=dict)  #: `time`, and the measurements
    state_hash: str | None = None
    error: str | None = None
    warnings: list[str] = field(default_factory=list)


def run(scene: Scene, config: SweepConfig, threads: int) -> Result:
    lines: list[str] = []
    token = collected_warnings.set(lines)
    try:
        result = _run_and_measure(scene, config, threads)
    except Error as error:
        result = Result(error=str(error))
    except Exception as error:
        result = Result(error=f"{type(error).__name__}: {error}")
    finally:
        collected_warnings.reset(token)
    return replace(result, warnings=lines)


def measured_steps(scene: Scene, config: SweepConfig) -> Iterator[int]:
    """The last whole step at or before each sample time, once each.

    Refuses, at once, a run that is never measured.
    """
    duration = scene.get("time.duration")
    interval = config.interval or scene.get("time.speed") / scene.get("time.fps")
    first, last = _core.multiples_between(config.skip, duration, interval)
    if last < first:
        raise InputError(f"sweep: nothing is measured in a run of {duration} s; skip less of it")
    step = scene.get("time.step")
    steps = (_core.multiples_between(0, k * interval, step)[1] for k in range(first, last + 1))
    return (number for number, _ in itertools.groupby(steps))


def _run_and_measure(scene: Scene, config: SweepConfig, threads: int) -> Result:
    simulation = Simulation(scene, backend=config.backend, threads=threads)
    measure = copy.deepcopy(config.measure)
    rows = []
    for step in measured_steps(scene, config):
        poll()
        simulation.step(max(step - simulation.steps, 0))
        row: dict[str, Sample] = {"time": simulation.time, **simulation.measure()}
        if measure is not None:
            row |= _checked(measure(simulation), row)
        rows.append(row)
    simulation.advance(max(scene.get("time.duration") - simulation.time, 0))
    names = dict.fromkeys(name for row in rows for name in row)
    series = {name: [row.get(name, math.nan) for row in rows] for name in names}
    return Result(series, simulation.state_hash)


def _checked(custom: object, built_in: Mapping[str, Sample]) -> dict[str, Sample]:
    if not isinstance(custom, Mapping):
        raise InputError(
            f"measure: returned {type(custom).__name__}; return a dictionary of numbers or arrays"
        )
    for name in custom.keys() & {*built_in, "seed", "state_hash", "error"}:
        raise InputError(f'measure: "{name}" is one of the sweep\'s own columns; rename it')
    return {str(name): _sample(str(name), value) for name, value in custom.items()}


def _sample(name: str, value: ArrayLike) -> Sample:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise InputError(f'measure: "{name}" is {type(value).__name__}; return real numbers')
    return list(array.astype(float).tolist()) if array.ndim > 0 else float(array)
