"""Local and Dask executors. Each yields results as they finish, and cancels the rest if closed."""

import dataclasses
import os
import tempfile
import threading
import uuid
from collections.abc import Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from shoal import _core, _locking
from shoal._scene import Scene
from shoal._sweep.runner import Job, Result, SweepConfig, run

Finished = Generator[tuple[int, Result], None, None]


def on_this_machine(jobs: Mapping[int, Job], config: SweepConfig, workers: int | None) -> Finished:
    """Threads suffice, since steps and measurements release the GIL."""
    if not jobs:
        return
    cores = len(os.sched_getaffinity(0))
    at_once = min(workers or cores, len(jobs))
    threads = max((workers or cores) // at_once, 1)
    stop = threading.Event()
    pool = ThreadPoolExecutor(at_once, "shoal.sweep", _locking.stop_signal.set, (stop,))
    try:
        rows = {pool.submit(run, job.scene, config, threads): row for row, job in jobs.items()}
        for future in as_completed(rows):
            yield rows[future], future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def on_cluster(jobs: Mapping[int, Job], config: SweepConfig, client: Any) -> Finished:
    import distributed

    # A task that returns a file can be run again, where scattered data would die with its worker.
    paths = {path for job in jobs.values() for path in job.files}
    contents = {path: client.submit(bytes, path.read_bytes()) for path in paths}
    sweep = uuid.uuid4().hex
    rows = {}
    try:
        for row, job in jobs.items():
            files = {str(path): contents[path] for path in job.files}
            arguments = (_core.version, job.scene, files, _Opaque(config))
            rows[client.submit(_run_remotely, *arguments, key=f"run-{sweep}-{row}")] = row
        for future in distributed.as_completed(rows, loop=client.loop):
            try:
                result = future.result()
            except Exception as error:  # such as a run that kills each worker that tries it
                result = Result(error=f"{type(error).__name__}: {error}")
            yield rows[future], result
    finally:
        client.cancel(list(rows))


class _Opaque:
    """Keeps Dask from looking for tasks within a value."""

    def __init__(self, config: SweepConfig) -> None:
        self.config = config


def _run_remotely(
    version: str, scene: Scene, files: Mapping[str, bytes], opaque: _Opaque
) -> Result:
    if version != _core.version:
        return Result(error=f"a worker has Shoal {_core.version}; install {version} on all")
    with tempfile.TemporaryDirectory(prefix="shoal-") as root:
        for name, content in files.items():
            Path(root + name).parent.mkdir(parents=True, exist_ok=True)
            Path(root + name).write_bytes(content)
        result = run(scene._with_files(lambda path: f"{root}{path}"), opaque.config, 1)
    return dataclasses.replace(
        result,
        error=result.error and result.error.replace(root, ""),
        warnings=[line.replace(root, "") for line in result.warnings],
    )
