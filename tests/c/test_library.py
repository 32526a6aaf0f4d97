"""The shared library as a C program sees it."""

import ctypes
import re
from pathlib import Path

import pinned
import pytest
from c_programs import LIBRARY, WARNINGS, compile_c, exports_of, pinned_lines, shoal_c
from conftest import ROOT, code_blocks, output_of

HEADER = re.sub(r"/\*.*?\*/", "", (ROOT / "include/shoal/shoal.h").read_text(), flags=re.DOTALL)
FUNCTIONS = dict(re.findall(r"SHOAL_API [\w ]+\*? (shoal_\w+)\((.*?)\);", HEADER, re.DOTALL))


@pytest.mark.parametrize("threads", [1, 3])
def test_the_pinned_hashes_come_out_through_c(threads):
    rows = pinned_lines(compile_c(ROOT / "tests/c/pinned_hashes.c"), threads=threads)
    assert [row[1:] for row in rows] == [[str(threads), hash] for hash in pinned.HASHES.values()]


def test_it_exports_exactly_the_functions_of_the_header():
    assert len(FUNCTIONS) > 40
    assert exports_of() == sorted(FUNCTIONS)


def test_it_needs_only_the_systems_runtimes():
    needed = set(re.findall(r"NEEDED.*\[(.*?)\.so", output_of("readelf", "-d", LIBRARY)))
    runtimes = {"libc", "libm", "libstdc++", "libgcc_s", "ld-linux-x86-64", "ld-linux-aarch64"}
    assert "libc" in needed
    assert needed <= runtimes


@pytest.mark.parametrize(
    "command",
    [
        ["cc", "-std=c99", "-xc", *WARNINGS],
        ["c++", "-std=c++11", "-xc++", *WARNINGS[:4], "-Werror"],
    ],
)
def test_the_header_compiles_with_warnings_on(command):
    Path("only.c").write_text("#include <shoal/shoal.h>\n#include <shoal/shoal.h>\n")
    assert output_of(*command, "-fsyntax-only", f"-I{ROOT}/build/core/include", "only.c") == ""


def test_the_guides_program_runs():
    Path("guide.c").write_text(code_blocks("docs/guides/c-api.md", "c")[0])
    assert re.fullmatch(r"500 birds, hash [0-9a-f]{16}\n", output_of(compile_c("guide.c")))


def letter_of(parameter):
    kind = parameter.strip().rpartition(" ")[0]
    letters = {"const char*": "s", "size_t": "z", "double": "d", "int32_t": "i", "uint32_t": "u"}
    return {**letters, "int64_t": "l", "": ""}.get(kind, "p")


def test_the_ctypes_declarations_match_the_header():
    declared = {**shoal_c.ARGUMENTS, **{name: plain[0] for name, plain in shoal_c.PLAIN.items()}}
    assert {f"shoal_{name}": letters for name, letters in declared.items()} == {
        name: "".join(map(letter_of, parameters.split(",")))
        for name, parameters in FUNCTIONS.items()
    }

    checks = [
        f"SHOAL_{name} == {getattr(shoal_c, name)}" for name in re.findall(r"SHOAL_(\w+) =", HEADER)
    ]
    for name in re.findall(r"typedef struct shoal_(\w+) {", HEADER):
        structure = getattr(shoal_c, name.title())
        checks.append(f"sizeof(shoal_{name}) == {ctypes.sizeof(structure)}")
        checks += [
            f"offsetof(shoal_{name}, {field}) == {getattr(structure, field).offset}"
            for field, _ in structure._fields_
        ]
    lines = ["#include <shoal/shoal.h>", *(f"static_assert({check});" for check in checks)]
    Path("layout.cpp").write_text("\n".join(lines))
    assert output_of("c++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}/include", "layout.cpp") == ""
