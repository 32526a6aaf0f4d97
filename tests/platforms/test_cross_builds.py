"""The libraries that scripts/cross builds: under Wine, under QEMU, and as a file for macOS."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pinned
from c_programs import LIBRARY, compile_c, exports_of, pinned_lines
from conftest import ROOT, output_of

SOURCE = ROOT / "tests/c/pinned_hashes.c"
NATIVE = exports_of(LIBRARY)


def compile_for(target, library, output):
    compiler = (ROOT / "build/zig/clang", "-target", target)
    return compile_c(SOURCE, compiler=compiler, library=ROOT / "build" / library, output=output)


def test_the_pinned_hashes_come_out_on_windows():
    dll = Path(shutil.copy(ROOT / "build/windows-x86_64/lib/shoal.dll", "."))
    program = compile_for("x86_64-windows-gnu", "windows-x86_64/lib/shoal.dll", "pinned.exe")
    wine = {**os.environ, "WINEDEBUG": "-all", "WINEPREFIX": str(ROOT / "build/wine")}
    try:
        rows = pinned_lines("wine", program, threads=2, env=wine)
    finally:
        subprocess.run(["wineserver", "--wait"], env=wine, check=True)
    assert [row[1:] for row in rows] == [["2", hash] for hash in pinned.HASHES.values()]
    assert rows[0][0] == pinned_lines(compile_c(SOURCE), threads=1)[0][0]

    headers = output_of("objdump", "--private-headers", dll)
    exports = headers.partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
    assert sorted(re.findall(r"\] (\S+)$", exports, re.MULTILINE)) == NATIVE
    for needed in re.findall(r"DLL Name: (\S+)", headers):
        assert re.match(r"(?i)kernel32|advapi32|ntdll|api-ms-win-crt-", needed)


def test_the_pinned_hashes_come_out_on_neon():
    program = compile_for("aarch64-linux-gnu.2.28", "linux-arm64/lib/libshoal.so", "pinned")
    rows = pinned_lines("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program, threads=2)
    assert rows == [["neon", "2", hash] for hash in pinned.HASHES.values()]

    library = ROOT / "build/linux-arm64/lib/libshoal.so"
    needed = re.findall(r"NEEDED.*\[(.*?)\.so", output_of("readelf", "-d", library))
    assert set(needed) <= {"libc", "libm", "libpthread", "libdl", "ld-linux-aarch64"}
    assert exports_of(library) == NATIVE


def test_a_program_links_against_the_library_for_macos():
    program = compile_for("aarch64-macos.13.0", "macos-arm64/lib/libshoal.dylib", "pinned")
    assert "Mach-O 64-bit arm64 executable" in output_of("file", program)
    assert b"@rpath/libshoal.dylib" in program.read_bytes()
