"""Takes the docs' pictures of the window, for scripts/pictures."""

import subprocess
from contextlib import closing
from pathlib import Path

from bench.window import Window, virtual_display


def grab(display: str, name: str) -> None:
    screen = ("-f", "x11grab", "-draw_mouse", "0", "-i", display, "-frames:v", "1")
    jpeg = ("-pix_fmt", "yuvj444p", "-qscale:v", "5", f"docs/pictures/{name}.jpg")
    subprocess.run(["ffmpeg", "-loglevel", "error", "-y", *screen, *jpeg], check=True)


def main() -> None:
    with virtual_display() as display:

        def view(*arguments: str) -> Window:
            command: list[object] = ["build/release/bin/shoal", "view", *arguments]
            return Window(command, Path("build"), {"DISPLAY": display})

        with closing(view()) as window:
            window.wait(lambda probe: "scene reef" in probe["marks"] and probe["frame"] > 3)
            grab(display, "gallery")

        with closing(view("particle-life", "--set=camera.zoom=1.3")) as window:
            window.wait(lambda probe: probe["step"] > 1200)
            grab(display, "viewer")

        with closing(view("reef")) as window:
            window.wait(lambda probe: probe["step"] > 0)
            window.click("Submarine")
            window.click("Species")
            start = window.wait(lambda probe: "submarine" in probe)
            window.do("keydown", "w", "keydown", "Down")
            window.wait(lambda probe: probe["step"] > start["step"] + 25)
            window.do("keyup", "Down")
            window.wait(lambda probe: probe["step"] > start["step"] + 150)
            grab(display, "submarine")


if __name__ == "__main__":
    main()
