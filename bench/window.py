"""Drives the real window under Xvfb, for the benchmark and the tests."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Probe = dict[str, Any]
TIMEOUT_SECONDS = 60


@contextmanager
def virtual_display() -> Iterator[str]:
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
        "-screen",
        "0",
        "1280x720x24",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout is not None
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


class Window:
    """The viewer, observed through its probe file. Each action waits until it is processed."""

    def __init__(self, command: list[object], folder: Path, variables: Mapping[str, str]) -> None:
        self.file, self.log = folder / "probe.json", folder / "window.log"
        self.file.unlink(missing_ok=True)
        self.environment = {**os.environ, **variables, "SHOAL_VIEW_PROBE": str(self.file)}
        self.do("mousemove", 640, 719, waits=False)
        with self.log.open("w") as log:
            words = [str(word) for word in command]
            self.process = subprocess.Popen(words, env=self.environment, stdout=log, stderr=log)

    def close(self) -> str:
        """Returns what the program printed."""
        self.process.kill()
        self.process.wait()
        return self.log.read_text()

    def wait(self, holds: Callable[[Probe], object] = lambda probe: "picture" in probe) -> Probe:
        probe: Probe = {}
        for _ in range(100 * TIMEOUT_SECONDS):
            if self.process.poll() is not None:
                raise RuntimeError(
                    f"it ended with {self.process.returncode}: {self.log.read_text()}"
                )
            if self.file.exists() and holds(probe := json.loads(self.file.read_text())):
                return probe
            time.sleep(0.01)
        raise TimeoutError({key: value for key, value in probe.items() if key != "scene"})

    def do(self, *words: object, waits: bool = True) -> None:
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)
        if waits:
            frame = self.wait(bool)["frame"]
            self.wait(lambda probe: probe["frame"] > frame + 1)

    def place_of(self, mark: str) -> tuple[int, int]:
        x, y = self.wait(lambda probe: mark in probe["marks"])["marks"][mark]
        return x, y

    def scroll_to(self, mark: str, over: str) -> None:
        """Scrolls down the pane that holds the mark `over`, until `mark` is well inside it."""
        self.do("mousemove", *self.place_of(over))
        for _ in range(50):
            is_shown = mark in self.wait()["marks"]
            self.do("click", 5)
            if is_shown:
                return

    def click(self, mark: str, button: int = 1) -> None:
        self.do("mousemove", *self.place_of(mark))
        self.do("click", button)

    def drag(self, mark: str, right: int, down: int) -> None:
        x, y = self.place_of(mark)
        self.do("mousemove", x, y)
        self.do("mousedown", 1)
        for fraction in (0.5, 1):
            self.do("mousemove", int(x + fraction * right), int(y + fraction * down))
        self.do("mouseup", 1)
