"""The C# binding, under Mono, which Unity uses, and .NET, which Godot does."""

import os
import re

import pinned
import pytest
from c_programs import LIBRARY, exports_of, pinned_lines
from conftest import ROOT, output_of

BINDING = sorted((ROOT / "bindings/csharp").glob("*.cs"))
ENVIRONMENT = {**os.environ, "LD_LIBRARY_PATH": str(LIBRARY.parent)}


@pytest.fixture(params=["mono", "dotnet"])
def checks(request):
    if request.param == "dotnet":
        output_of(ROOT / "scripts/csharp")
        return [
            ROOT / "build/dotnet/lib/dotnet/dotnet",
            ROOT / "build/csharp/bin/Checks/debug/Checks.dll",
        ]
    output_of(
        "mcs",
        "-warnaserror",
        "-out:checks.exe",
        ROOT / "tests/platforms/csharp/Checks.cs",
        *BINDING,
    )
    return ["mono", "checks.exe"]


@pytest.mark.parametrize("threads", [1, 2])
def test_the_pinned_hashes_come_out(checks, threads):
    rows = pinned_lines(*checks, threads=threads, env=ENVIRONMENT)
    assert [row[2] for row in rows] == list(pinned.HASHES.values())


def test_each_kind_of_call_passes_its_data(checks):
    *lines, text, error = output_of(*checks, env=ENVIRONMENT).splitlines()
    assert lines == [
        "events 2 Born 1 4",
        "ball 1 -3",
        "nearest 1 1 1",
        "ray rock 4.0 -1.0",
        "moved 2 1.00 7 60",
        "obstacles 1 rock -6 Matte",
        "species True 1 0.5",
        "view 0.5 Dark 2 1",
        "alive False 1",
        "restored True 0",
    ]
    assert re.search(r"# kept\|.*\[world\]\|size = 3", text)
    assert re.match(r'error BadInput .*did you mean "lure"', error)


def test_it_declares_every_function():
    declared = re.findall(
        r"extern \w+ (shoal_\w+)", (ROOT / "bindings/csharp/Native.cs").read_text()
    )
    assert sorted(declared) == exports_of()
