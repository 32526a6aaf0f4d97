"""The frame rate of the window, and how soon a slider's change shows in it."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from statistics import median

from bench.against_release import build_release
from bench.program import Shoal
from bench.rounds import print_header, print_row
from bench.window import Window, virtual_display
from bench.workload import SCENES

SECONDS = 1.5


def time_frames(window: Window, rounds: int) -> tuple[list[float], list[float]]:
    """Frames a second, and fractions of full speed."""
    rates, paces = [], []
    for _ in range(rounds):
        first, start = window.wait(), time.perf_counter()
        time.sleep(SECONDS)
        last = window.wait()
        rates.append(
            (last["pictures_shown"] - first["pictures_shown"]) / (time.perf_counter() - start)
        )
        paces.append(last["pace"])
    return rates, paces


def time_slider(window: Window) -> tuple[int, int]:
    """The pictures from a click to the first that has its change, and the obstacles rebuilt."""
    window.click("Species")
    marks = window.wait(lambda probe: "Add a species" in probe["marks"])["marks"]
    window.do("mousemove", *next(at for name, at in marks.items() if name.endswith(".bounce")))
    before = window.wait()
    window.do("click", 1, waits=False)
    after = window.wait(lambda probe: probe["picture_revision"] > before["revision"])
    return after["edit_latency"], after["forms_made"] - before["forms_made"]


@contextmanager
def running(shoal: Shoal, scene: str, display: str) -> Iterator[Window]:
    command: list[object] = [shoal.program, "view", scene]
    with closing(Window(command, shoal.folder, {"DISPLAY": display})) as window:
        window.wait(lambda probe: probe["step"] > 0 and probe["pictures_shown"] > 3)
        yield window


def report_viewer(shoal: Shoal, rounds: int) -> None:
    release = build_release(shoal)
    print_header(
        "The window at 1280 x 720",
        *("Scene", "Frames a second", "Of the release's `reef`", "Of full speed"),
        *("Frames for a slider", "Obstacles rebuilt"),
    )
    with virtual_display() as display:

        def baseline() -> float:
            with running(release, "reef", display) as window:
                return median(time_frames(window, rounds)[0])

        def cells(window: Window, released: float) -> tuple[str, str, str]:
            rates, paces = time_frames(window, rounds)
            spread = f"{median(rates):.1f} ({min(rates):.1f} to {max(rates):.1f})"
            return spread, f"{median(rates) / released:.2f}", f"{median(paces):.0%}"

        for scene in sorted(path.stem for path in SCENES.glob("*.toml")):
            released = baseline()
            with running(shoal, scene, display) as window:
                print_row(f"`{scene}`", *cells(window, released), *time_slider(window))
        released = baseline()
        with running(shoal, "reef", display) as window:
            window.click("Submarine")
            window.do("keydown", "a")
            launched = window.wait(lambda probe: "submarine" in probe)["pictures_shown"]
            window.wait(lambda probe: probe["pictures_shown"] > launched + 3)
            print_row("`reef`, from the submarine", *cells(window, released), "", "")
            window.do("keyup", "a")
