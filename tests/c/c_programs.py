"""Builds the C library and the programs that test it."""

import subprocess
import sys
from pathlib import Path

import pinned
from conftest import ROOT, output_of

sys.path.insert(0, str(ROOT / "bindings/python"))
import shoal_c as shoal_c

#: scripts/test builds it.
LIBRARY = ROOT / "build/core/lib/libshoal.so"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wstrict-prototypes", "-Werror"]


def exports_of(library=LIBRARY):
    return sorted(
        output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
    )


def _array(kind, values):
    return f"(const {kind}[]){{{', '.join(map(repr, values))}}}"


def _node(node):
    channels = (
        f".{name} = {{{_array('double', keys['times'])}, {_array('double', keys['values'])}, "
        f"{len(keys['times'])}, SHOAL_LINEAR}}"
        for name, keys in node.items()
    )
    return f"{{{', '.join(channels)}}}"


def _assets_as_c():
    calls = []
    for mesh in pinned.ASSETS["meshes"]:
        vertices, indices = mesh["vertices"], mesh["indices"]
        calls.append(
            f'add_mesh(assets, "{mesh["file"]}", "{mesh["node"]}", {_array("float", vertices)}, '
            f"{len(vertices) // 3}, {_array('uint32_t', indices)}, {len(indices)})"
        )
    for motion in pinned.ASSETS["motions"]:
        chain = ", ".join(map(_node, motion["chain"]))
        calls.append(
            f'add_motion(assets, "{motion["file"]}", "{motion["node"]}", '
            f"(const shoal_node[]){{{chain}}}, {len(motion['chain'])})"
        )
    for grid in pinned.ASSETS["grids"]:
        calls.append(
            f'add_grid(assets, "{grid["file"]}", {_array("uint32_t", grid["cells"])}, '
            f"{_array('double', grid['bounds'])}, {_array('float', grid['vectors'])})"
        )
    body = "".join(f"  check(shoal_assets_{call});\n" for call in calls)
    return f"static void add_assets(shoal_assets* assets) {{\n{body}}}\n"


def compile_c(source, *more, compiler=("cc", *WARNINGS), library=LIBRARY, output="program"):
    """Into the current folder."""
    Path("pinned_assets.h").write_text(_assets_as_c())
    command = [*compiler, "-std=c99", "-O1", "-I.", f"-I{ROOT}/include", source, *more, library]
    if library.suffix == ".so":
        command.append(f"-Wl,-rpath,{library.parent}")
    subprocess.run([*command, "-o", output], check=True)
    return Path(output).resolve()


def pinned_lines(*program, threads, scenes=tuple(pinned.HASHES), **options):
    """What pinned_hashes.c prints, as rows of words."""
    files = [pinned.FIXTURES / name for name in scenes]
    printed = output_of(*program, str(pinned.STEPS), str(threads), *files, **options)
    return [line.split() for line in printed.splitlines()]
