"""Serves the site that scripts/web builds, and opens Chromium. The browser's tests use it too."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).resolve().parents[1]
SITE = ROOT / "build/web/site"


@contextmanager
def served(*options: str, folder: Path = SITE) -> Iterator[str]:
    """Gives the folder's address."""
    if not (SITE / "index.html").exists():
        raise SystemExit("The site is not built. Run scripts/web.")
    command = [sys.executable, str(ROOT / "scripts/web_server.py"), str(folder), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()


def launch_chromium(playwright: Playwright, *flags: str) -> Browser:
    """The system's, not one that Playwright downloads."""
    program = shutil.which("chromium")
    if not program:
        raise SystemExit("This needs Chromium. On Debian: sudo apt install chromium")
    return playwright.chromium.launch(executable_path=program, args=flags)
