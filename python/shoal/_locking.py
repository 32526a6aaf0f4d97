"""Per-simulation locking, and cancellation of long calls."""

import atexit
import threading
import weakref
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from shoal._errors import Error

T = TypeVar("T")

#: Ctrl-C reaches only the main thread. Steps on another stop once its event is set.
stop_signal: ContextVar[threading.Event | None] = ContextVar("stop_signal", default=None)

_exiting = threading.Event()
_all_locks: weakref.WeakSet["SimulationLock"] = weakref.WeakSet()


def poll() -> None:
    """Called periodically between steps. Raises if this thread should stop."""
    signal = stop_signal.get()
    is_left_behind = _exiting.is_set() and threading.current_thread() is not threading.main_thread()
    if is_left_behind or (signal is not None and signal.is_set()):
        raise SystemExit


class SimulationLock:
    """Guards a simulation. Reads hold `lock`, and changes hold both `change_lock` and `lock`.

    A force callback or signal handler runs in the middle of a change, and may read but not change.
    """

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.change_lock = threading.RLock()
        self._is_changing = False
        _all_locks.add(self)
        poll()

    def change(self, action: Callable[[], T]) -> T:
        """Not a context manager, since Ctrl-C can interrupt an `__exit__` written in Python."""
        with self.change_lock, self.lock:
            if self._is_changing:
                raise Error(
                    "a simulation can only be read while it steps; change it between two calls"
                )
            try:
                self._is_changing = True
                return action()
            finally:
                self._is_changing = False

    def with_readers(self, action: Callable[[], T]) -> T:
        """Lets other threads read for this part of a change, since `action` may wait for them."""
        try:
            self.lock.release()
            return action()
        finally:
            self.lock.acquire()


@atexit.register
def _stop_daemon_threads() -> None:
    """At exit, Python would kill them inside the engine, which aborts the process."""
    _exiting.set()
    for guard in list(_all_locks):
        guard.change_lock.acquire()
        guard.lock.acquire()
