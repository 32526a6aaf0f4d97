"""The frame rate of the window, and how soon a slider's change shows in it."""

import time
from contextlib import closing
from statistics import median

from bench.program import Shoal
from bench.rounds import print_header, print_row
from bench.window import Window, virtual_display
from bench.workload import SCENES

SECONDS = 1.5


def time_frames(window: Window, rounds: int) -> tuple[str, str]:
    rates, paces = [], []
    for _ in range(rounds):
        first, start = window.wait(), time.perf_counter()
        time.sleep(SECONDS)
        last = window.wait()
        rates.append(
            (last["pictures_shown"] - first["pictures_shown"]) / (time.perf_counter() - start)
        )
        paces.append(last["pace"])
    return f"{median(rates):.1f} ({min(rates):.1f} to {max(rates):.1f})", f"{median(paces):.0%}"


def time_slider(window: Window) -> tuple[int, int]:
    """The pictures from a click to the first that has its change, and the obstacles rebuilt."""
    window.click("Species")
    marks = window.wait(lambda probe: "Add a species" in probe["marks"])["marks"]
    window.do("mousemove", *next(at for name, at in marks.items() if name.endswith(".bounce")))
    before = window.wait()
    window.do("click", 1, waits=False)
    after = window.wait(lambda probe: probe["picture_revision"] > before["revision"])
    return after["edit_latency"], after["forms_made"] - before["forms_made"]


def report_viewer(shoal: Shoal, rounds: int) -> None:
    print_header(
        "The window at 1280 x 720",
        *("Scene", "Frames a second", "Of full speed", "Frames for a slider", "Obstacles rebuilt"),
    )
    with virtual_display() as display:
        for scene in sorted(path.stem for path in SCENES.glob("*.toml")):
            command: list[object] = [shoal.program, "view", scene]
            with closing(Window(command, shoal.folder, {"DISPLAY": display})) as window:
                window.wait(lambda probe: probe["step"] > 0 and probe["pictures_shown"] > 3)
                print_row(f"`{scene}`", *time_frames(window, rounds), *time_slider(window))
                if scene == "reef":
                    window.click("Submarine")
                    window.do("keydown", "a")
                    launched = window.wait(lambda probe: "submarine" in probe)["pictures_shown"]
                    window.wait(lambda probe: probe["pictures_shown"] > launched + 3)  # noqa: B023
                    print_row("`reef`, from the submarine", *time_frames(window, rounds), "", "")
                    window.do("keyup", "a")
