"""An on-disk cache of finished runs, so that a sweep resumes where it stopped."""

import dataclasses
import hashlib
import json
import os
import uuid
from pathlib import Path

from shoal import _core
from shoal._errors import InputError
from shoal._scene import AnyPath
from shoal._sweep.runner import Job, Result, SweepConfig


def _default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "shoal", "sweep")


class Cache:
    """One file per run, named by a digest of everything that could change its result."""

    def __init__(
        self, folder: AnyPath | bool, config: SweepConfig, measure_key: str | None
    ) -> None:
        self._folder = None
        # Nothing tells reliably whether the user's function has changed, except the user.
        if folder is False or (config.measure is not None and measure_key is None):
            return
        self._folder = _default_folder() if folder is True else Path(folder).absolute()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            reason = f"no runs can be cached here ({error.strerror})"
            raise InputError(f"{self._folder}: {reason}; give another cache, or False") from None
        parts = (_core.version, config.backend, config.skip, config.interval, measure_key)
        self._config_hash = hashlib.sha256(repr(parts).encode())

    def _file_of(self, job: Job, folder: Path) -> Path:
        # Files are identified by their contents, so a project may be moved.
        scene = job.scene._with_files(lambda path: job.files[path] + path.suffix)
        digest = self._config_hash.copy()
        digest.update(repr((scene.to_toml(), list(job.files.values()))).encode())
        return folder / f"{digest.hexdigest()}.json"

    def find(self, job: Job) -> Result | None:
        if self._folder is None:
            return None
        try:
            cached = json.loads(self._file_of(job, self._folder).read_bytes())
            return Result(dict(cached["series"]), cached["state_hash"], warnings=cached["warnings"])
        except (OSError, ValueError, KeyError, TypeError):
            return None  # it is run again, and then replaced

    def save(self, job: Job, result: Result) -> None:
        """Failures are not cached, since their cause may be temporary."""
        if self._folder is None or result.error:
            return
        temporary = self._folder / f".{uuid.uuid4().hex}"
        try:
            temporary.write_text(json.dumps(dataclasses.asdict(result)))
            temporary.replace(self._file_of(job, self._folder))
        finally:
            temporary.unlink(missing_ok=True)
