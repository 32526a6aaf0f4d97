"""Runs clang-tidy on each file of a build, except those that it has already passed unchanged."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
#: Earlier versions also search the system headers, which takes far longer.
TIDY = "clang-tidy-22"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "shoal", "tidy")
#: Files outside the build, with their flags.
OTHERS = {ROOT / "bench/peers/plain_cells.cpp": ["-std=c++20"]} | {
    file: ["-xc", "-std=c99", f"-I{ROOT}/include", "-isystem", "/usr/include/SDL2"]
    for file in (*ROOT.glob("examples/*/*.c"), *ROOT.glob("bench/*.c"), *ROOT.glob("tests/c/*.c"))
}
#: nanobind is compiled with the bindings.
NOT_OURS = re.compile("site-packages|cmake_pch")
#: What selects the files that are read, and how. The rest of a command is for GCC.
PARSING = re.compile(r"-I|-D|-isystem|-std=|/")


def flags_of(command: str) -> list[str]:
    words = shlex.split(command)[1:]
    words = words[: words.index("-o")]
    return [word for word in words if PARSING.match(word) and "cmake_pch" not in word]


def fingerprint(file: Path, flags: list[str], tool: str) -> str:
    """Covers the file and every header that it includes, wherever the checkout lies."""
    rule = subprocess.check_output(["c++", "-M", *flags, file], text=True)
    digest = hashlib.sha256(f"{tool} {flags}".replace(str(ROOT), "").encode())
    for name in shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update(Path(name).read_bytes())
    return digest.hexdigest()


def tidy(file: Path, flags: list[str], tool: str) -> bool:
    stamp = PASSED / fingerprint(file, flags, tool)
    if stamp.exists():
        return True
    command = [TIDY, "--quiet", f"--config-file={ROOT}/.clang-tidy", str(file)]
    if "tests" in file.relative_to(ROOT).parts:
        # It would double the time, to follow the branches of GoogleTest's macros.
        command.append("--checks=-clang-analyzer-*")
    result = subprocess.run([*command, "--", *flags], capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main(build: Path) -> int:
    entries = json.loads((build / "compile_commands.json").read_text())
    files = OTHERS | {
        Path(entry["file"]): flags_of(entry["command"])
        for entry in entries
        if not NOT_OURS.search(entry["file"])
    }
    tool = subprocess.check_output([TIDY, "--version"], text=True)
    tool += (ROOT / ".clang-tidy").read_text()
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = sum(pool.map(lambda file: tidy(file, files[file], tool), files))
    print(f"clang-tidy passed {passed} of {len(files)} files")
    return 0 if passed == len(files) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
