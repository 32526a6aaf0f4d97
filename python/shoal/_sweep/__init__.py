"""Parameter sweeps: many runs of one scene, collected in a table."""

import itertools
import math
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from shoal._errors import InputError
from shoal._scene import AnyPath, Scene
from shoal._sweep import executors
from shoal._sweep.cache import Cache
from shoal._sweep.files import Files, normalize
from shoal._sweep.runner import Callback, Job, Result, SweepConfig, measured_steps

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client

Overrides = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Any]]


def sweep(
    scene: Scene | AnyPath,
    overrides: Overrides = ({},),
    *,
    seeds: int | Iterable[int] | None = None,
    skip: float = 0,
    interval: float | None = None,
    measure: Callback | None = None,
    measure_key: str | None = None,
    series: bool = False,
    client: "Client | None" = None,
    workers: int | None = None,
    backend: str = "cpu",
    cache: AnyPath | bool = True,
    progress: bool = True,
) -> "pd.DataFrame":
    """Runs the scene for `time.duration` with each set of overrides and each seed.

    Args:
        scene: A scene, its file, or the name of a built-in one.
        overrides: A grid, as `{"behavior.vicsek.eta": [1, 2], "world.size": [5, 10]}`, of which
            each combination is run. Or a list of dictionaries, each of which is one setting.
        seeds: The values of `world.seed`, or how many from 1 on. Default: the scene's own.
        skip: The seconds at the start of each run that are not measured.
        interval: The seconds between measurements. Default: a frame.
        measure: Gets the `Simulation` at each of those times, and returns a dictionary of
            further numbers or arrays. Each run gets its own copy of an object, so one may keep
            state. A function is shared by concurrent runs, and may not.
        measure_key: Names this version of `measure`. Runs with a `measure` are cached only under
            such a key, so change it whenever the function, or anything that it uses, changes.
        series: Gives a row for each sample time, in place of means and variances.
        client: Distributes the runs over this Dask cluster, and sends it the scene's files.
        workers: How many runs execute at once on this machine. Default: one for each core.
        backend: As for `Simulation`.
        cache: The folder in which finished runs are cached. True is `~/.cache/shoal/sweep`.
        progress: Shows a bar.

    Returns:
        A row for each run, in order: its overrides, `seed`, then `NAME_mean` and `NAME_var` for
        each measurement, `state_hash` and `error`. A run that fails has only its error.

    Raises:
        InputError: Before any run starts, if an override has a wrong path or value, a file is
            missing, or nothing would be measured.

    >>> scene = Scene(time={"duration": 0.1}, species=[{}])
    >>> runs = sweep(scene, {"species.agent.count": [5, 8]}, seeds=2, cache=False, progress=False)
    >>> runs["agents_mean"].tolist()
    [5.0, 5.0, 8.0, 8.0]
    """
    from tqdm.auto import tqdm  # as it and pandas take longer to import than all the rest

    from shoal._sweep.table import table_of

    if not 0 <= skip < math.inf or not (interval is None or 0 < interval < math.inf):
        raise InputError("sweep: use a skip of 0 or more seconds, and an interval above 0")
    if workers is not None and workers < 1:
        raise InputError("sweep: use 1 or more workers")
    if backend not in ("cpu", "gpu", "reference"):
        raise InputError(
            f'sweep: there is no back end "{backend}"; use "cpu", "gpu" or "reference"'
        )
    _check_measure(measure, measure_key)
    base = scene if isinstance(scene, Scene) else Scene.load(scene)
    config = SweepConfig(
        float(skip), None if interval is None else float(interval), measure, backend
    )
    store = Cache(cache, config, measure_key)
    files = Files()

    labels = _labels(base, overrides, seeds)
    if not labels:
        raise InputError("sweep: there is nothing to run; give at least one value and one seed")
    results: dict[int, Result] = {}
    jobs: dict[int, Job] = {}
    for row, label in enumerate(labels):
        job = _make_job(base, label, files)
        measured_steps(job.scene, config)
        if cached := store.find(job):
            results[row] = cached
        else:
            jobs[row] = job

    if client is None:
        finished = executors.on_this_machine(jobs, config, workers)
    else:
        finished = executors.on_cluster(jobs, config, client)
    bar = tqdm(total=len(labels), initial=len(results), unit="run", disable=not progress)
    with bar, closing(finished):
        for row, result in finished:
            if files.are_unchanged(jobs[row].files):
                store.save(jobs[row], result)
            results[row] = result
            bar.update()

    ordered = [results[row] for row in range(len(labels))]
    _warn_about(ordered)
    return table_of(labels, ordered, series)


def _check_measure(measure: object, key: object) -> None:
    if measure is not None and not callable(measure):
        raise TypeError("sweep: measure is a function that takes the Simulation")
    if key is not None and (measure is None or not isinstance(key, str)):
        raise TypeError('sweep: measure_key is text, such as "v2", that names a version of measure')


def _labels(
    scene: Scene, overrides: Overrides, seeds: int | Iterable[int] | None
) -> list[dict[str, Any]]:
    """Each run's overrides, with its seed last."""
    if isinstance(overrides, Mapping):
        for path, values in overrides.items():
            if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
                raise TypeError(f"{path}: a grid takes a list of values, such as [{values!r}]")
        combinations = itertools.product(*overrides.values())
        overrides = [dict(zip(overrides, values, strict=True)) for values in combinations]
    overrides = list(overrides)
    if any("seed" in setting for setting in overrides):
        raise InputError('sweep: "seed" is not a scene key; give seeds=[...]')
    if seeds is not None and any("world.seed" in setting for setting in overrides):
        raise InputError("sweep: world.seed is among the overrides; leave it or seeds out")
    if seeds is None:
        scene_seed = scene.get("world.seed")
        return [{**setting, "seed": setting.get("world.seed", scene_seed)} for setting in overrides]
    listed = list(seeds) if isinstance(seeds, Iterable) else range(1, seeds + 1)
    return [{**setting, "seed": seed} for setting in overrides for seed in listed]


def _make_job(base: Scene, label: Mapping[str, Any], files: Files) -> Job:
    scene = base.copy()
    for path, value in label.items():
        scene.set("world.seed" if path == "seed" else path, value)
    scene = scene._with_files(lambda path: str(normalize(path)))
    return Job(scene, files.of(scene))


def _warn_about(results: list[Result]) -> None:
    for line in dict.fromkeys(line for result in results for line in result.warnings):
        warnings.warn(line, stacklevel=3)
    errors = [result.error for result in results if result.error]
    if errors:
        text = f"{len(errors)} of {len(results)} runs failed, the first with: {errors[0]}"
        warnings.warn(text, stacklevel=3)
