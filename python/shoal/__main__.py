"""The `shoal` command, which executes the binary bundled in the package."""

import ctypes
import os
import sys
from pathlib import Path


def _can_open_windows() -> bool:
    try:
        ctypes.CDLL("libX11.so.6")
    except OSError:
        return False
    return True


def main() -> None:
    # The program with a window cannot even start without X11, which servers often lack.
    folder = Path(__file__).parent / "bin"
    program = folder / "shoal-headless"
    if sys.argv[1:2] in (["view"], ["spiral"]) and (folder / "shoal").exists():
        if _can_open_windows():
            program = folder / "shoal"
        elif sys.argv[1] == "view":
            sys.exit("view: the window needs X11 and OpenGL; install libx11-6 and libgl1")
    os.execv(program, ["shoal", *sys.argv[1:]])


if __name__ == "__main__":
    main()
