"""What the archives that carry the C library share."""

import re
from importlib.metadata import distribution
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
#: The Debian packages whose headers are compiled in.
COMPILED_IN = (
    "libfmt-dev",
    "libhwy-dev",
    "libtomlplusplus-dev",
    "libxxhash-dev",
    "libfast-float-dev",
    "libutfcpp-dev",
)


def version() -> str:
    header = (ROOT / "include/shoal/version.hpp").read_text()
    return str(re.findall(r'kVersion = "(.*)"', header)[0])


def licenses(is_cross_built: bool) -> dict[str, Path]:
    """Shoal's own, and those of the code that is compiled into the libraries, by their paths."""
    files = {f"{name}.txt": Path(f"/usr/share/doc/{name}/copyright") for name in COMPILED_IN}
    if is_cross_built:
        zig = Path(str(distribution("ziglang").locate_file("ziglang")))
        files["libc++.txt"] = zig / "lib/libcxx/LICENSE.TXT"
        files["mingw-w64.txt"] = zig / "lib/libc/mingw/COPYING"
    return {f"licenses/{name}": path for name, path in files.items()} | {
        "LICENSE": ROOT / "LICENSE"
    }
