"""Input past each limit of docs/reference/limits.md is refused, within 1 GiB of memory."""

import base64
import json
import struct
import subprocess
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM, shoal, unsanitized

pytestmark = unsanitized

ONE = "[[species]]\ncount = 1\n"
PLY = "ply\nformat ascii 1.0\nelement vertex {}\n"
PLY += "property float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n"


def file(name, content):
    """`content` is text, bytes, or the size of a sparse file."""
    with Path(name).open("wb") as out:
        if isinstance(content, int):
            out.truncate(content)
        else:
            out.write(content.encode() if isinstance(content, str) else content)
    return name


def scene(content):
    return "check", file("s.toml", content)


def run(*arguments):
    return "run", file("s.toml", ONE), *arguments


def start(name, content):
    return run("--from", file(name, content))


def obstacle(name, content):
    return scene(f'{ONE}[[obstacle]]\nfile = "{file(name, content)}"')


def model(name, content):
    return scene(f'{ONE}model = "{file(name, content)}"')


def sky(name, content):
    return scene(f'{ONE}[look]\nsky = "{file(name, content)}"')


def save(entry, size):
    """A zip whose one entry declares this size."""
    with zipfile.ZipFile("save.zip", "w") as archive:
        archive.writestr(entry, "1")
        archive.getinfo(entry).file_size = size
    return "import", "save.zip"


def prt(count, arity=1):
    head = struct.pack("<8si32siq3i", b"\xc0PRT\r\n\x1a\n", 56, b"", 1, count, 4, 2, 44)
    return head + struct.pack("<32s3i32s3i", b"Position", 4, 3, 0, b"Other", 10, arity, 12)


def png(side):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = chunk(b"IHDR" + struct.pack(">2I5B", side, side // 2, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(b"\0")) + chunk(b"IEND")


def gltf(nodes, roots, triangles=1):
    """A glTF file whose nodes may instance mesh 0, which has this many triangles."""
    data = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0) + bytes([0, 1, 2]) * triangles
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    corners = {"componentType": 5126, "count": 3, "type": "VEC3"}
    indices = {"componentType": 5121, "count": 3 * triangles, "type": "SCALAR", "byteOffset": 36}
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "buffers": [{"byteLength": len(data), "uri": uri}],
            "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
            "accessors": [{"bufferView": 0, **corners}, {"bufferView": 0, **indices}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "nodes": nodes,
            "scenes": [{"nodes": list(roots)}],
            "scene": 0,
        }
    )


def copies(count):
    return gltf([{"mesh": 0}] * count, range(count), triangles=100_000)


def chain(depth):
    return gltf([{"children": [k + 1]} for k in range(depth)] + [{"mesh": 0}], [0])


def models(count):
    tables = [f'{ONE}model = "{file(f"{k}.gltf", chain(1))}"\n' for k in range(count)]
    return scene("".join(tables))


def textured(count):
    """An OBJ with a texture of its own for each triangle."""
    pixel = base64.b64decode(
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5E"
        "rkJggg=="
    )
    file("m.mtl", "".join(f"newmtl m{k}\nmap_Kd {file(f'{k}.png', pixel)}\n" for k in range(count)))
    faces = "".join(f"usemtl m{k}\nf 1/1 2/1 3/1\n" for k in range(count))
    return model("m.obj", f"mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 1\nvt 0 0\n{faces}")


def dense_model(vertices):
    """A binary STL whose triangles share no corner."""
    facets = np.zeros(vertices // 3, [("normal", "3f4"), ("corners", "9f4"), ("spare", "u2")])
    facets["corners"] = np.random.default_rng(1).random((len(facets), 9))
    return model("m.stl", struct.pack("<80xI", len(facets)) + facets.tobytes())


def path(points):
    listed = [[k, 0, 0] for k in range(points)]
    return scene(f'{ONE}max_speed = 1\n[[behavior]]\ntype = "follow"\npoints = {listed}')


DEEP_KEY = "a." * 200_000 + "a = 1"
FLOCK = ONE + 'max_speed = 1\n[[behavior]]\ntype = "flock"\n'

#: For each limit, a function that builds a command past it, and part of the error message.
LIMITS = {
    "agents": (lambda: scene("[[species]]\ncount = 2_000_000_001"), "from 0 to 2000000000"),
    "agents in all": (lambda: scene("[[species]]\ncount = 1_000_000_001\n" * 2), "2,000,000,000"),
    "agents in memory": (lambda: run("--agents=50000000"), "of memory"),
    "species": (
        lambda: scene(ONE + "kinds = 1024\n" + ONE + 'name = "more"'),
        "more than 1024 species",
    ),
    "tables": (lambda: scene(ONE + "[[target]]\n" * 1025), "1024 [[target]] tables"),
    "name": (lambda: scene(f'{ONE}name = "{"a" * 101}"'), "100 bytes"),
    "number": (lambda: scene("world.size = 1.1e9"), "use a number"),
    "neighbors": (lambda: scene(FLOCK + "neighbors = 256"), "to 255"),
    "path": (lambda: path(1001), "1,000 different points"),
    "terrain in memory": (
        lambda: scene(ONE + '[[obstacle]]\nshape = "terrain"\nresolution = 512'),
        'lower "resolution"',
    ),
    "pairs of species in memory": (
        lambda: scene("[[species]]\nkinds = 1024\n" + '[[behavior]]\ntype = "life"\n' * 1000),
        "rules between all species",
    ),
    "steps": (lambda: run("--steps=2000000000000000"), "1e+15 steps"),
    "threads": (lambda: run("--threads=1025"), "1025 is out of range"),
    "scene size": (lambda: scene(64_000_001), "limit of 64 MB"),
    "scene in memory": (lambda: scene("a = [" + "1," * 10_000_000 + "]"), "of memory"),
    "key depth": (lambda: scene(DEEP_KEY), "nest more than 100 deep"),
    "key depth after a long string": (
        lambda: scene(f'a = ["""\n""", {{ {DEEP_KEY} }}]'),
        "nest more than 100 deep",
    ),
    "key depth across tables": (
        lambda: scene("world = " + ("{ b = 1, " + "a." * 99 + "a = ") * 250 + "1" + "}" * 250),
        "nest more than 100 deep",
    ),
    "list depth": (lambda: scene("a = " + "[" * 90_000), "depth of 256"),
    "table size": (lambda: start("t.csv", 16_000_000_001), "limit of 16 GB"),
    "table size in memory": (lambda: start("t.csv", 400_000_000), "of memory"),
    "rows in memory": (lambda: start("t.csv", "x,y,z\n" + "0,0,0\n" * 10_000_000), "of memory"),
    "cells": (lambda: start("t.csv", "," * 100_001), "100,000 cells"),
    "title rows": (lambda: start("t.csv", "title\n" * 50 + "x,y,z\n"), "no row names"),
    "coordinate": (lambda: start("t.csv", "x,y,z\n2e14,0,0"), "within 1e+14"),
    "PLY points": (lambda: start("p.ply", PLY.format(2_000_000_001)), "2,000,000,000 agents"),
    "PLY points in memory": (lambda: start("p.ply", PLY.format(50_000_000)), "of memory"),
    "PLY header": (lambda: start("p.ply", "ply\n" + "comment\n" * 130_000), "limit of 1 MB"),
    "PRT points": (lambda: start("p.prt", prt(2_000_000_001)), "2,000,000,000 agents"),
    "PRT points in memory": (lambda: start("p.prt", prt(50_000_000)), "of memory"),
    "PRT particle": (lambda: start("p.prt", prt(1, arity=100_000)), "limit of 100 kB"),
    "zip size": (lambda: ("import", file("save.zip", 500_000_001)), "limit of 500 MB"),
    "particles.tsv": (lambda: save("particles.tsv", 500_000_001), "limit is 500 MB"),
    "physics.toml": (lambda: save("physics.toml", 100_001), "limit is 100 kB"),
    "matrix.tsv": (lambda: save("matrix.tsv", 32_000_001), "limit is 32 MB"),
    "matrix size": (lambda: ("import", file("m.csv", 32_000_001)), "limit of 32 MB"),
    "matrix rows": (lambda: ("import", file("m.csv", ("1," * 1025 + "\n") * 1025)), "most 1,024"),
    "model size": (lambda: obstacle("m.stl", 2_000_000_001), "limit of 2 GB"),
    "triangles": (lambda: obstacle("m.gltf", copies(1001)), "100,000,000 triangles"),
    "triangles in memory": (lambda: obstacle("m.gltf", copies(100)), "of memory"),
    "node depth": (lambda: obstacle("m.gltf", chain(501)), "nodes nest"),
    "node depth by far": (lambda: obstacle("m.gltf", chain(100_000)), "nodes nest"),
    "node depth of a model": (lambda: model("m.gltf", chain(501)), "nodes nest"),
    "JSON depth": (lambda: obstacle("m.gltf", '{"extras": ' + "[" * 1_000_000), "JSON nests"),
    "vertices of a model": (lambda: dense_model(940_000), "limited to 932,500"),
    "models": (lambda: models(65), "64 different models"),
    "textures": (lambda: textured(257), "256 textures"),
    "image file size": (lambda: sky("s.png", 2_000_000_001), "limit of 2 GB"),
    "PNG in memory": (lambda: sky("s.png", png(16_384)), "of memory"),
    "HDR in memory": (lambda: sky("s.hdr", "#?\n\n-Y 8192 +X 16384\n"), "of memory"),
    "image size": (lambda: run("--out=p.png", "--size=16385x100"), "1 to 16384 pixels"),
}


@pytest.mark.parametrize("limit", LIMITS)
def test_input_past_a_limit_is_refused(limit):
    make_command, words = LIMITS[limit]
    assert words in shoal(*make_command(), status=2, prefix=("prlimit", f"--as={2**30}")).stderr


def test_a_sky_that_is_truncated_is_refused_before_memory_is_allocated():
    command = sky("s.hdr", "#?\n\n-Y 4096 +X 8192\n")
    unseen_cap = ("prlimit", f"--data={2**28}")  # a limit that Shoal does not query
    assert "cut short" in shoal(*command, status=2, prefix=unseen_cap).stderr


def test_many_species_that_each_have_a_flock_fit_in_little_memory():
    table = '[[species]]\nname = "s{0}"\ncount = 30\nmax_speed = 4\n'
    table += '[[behavior]]\ntype = "flock"\nspecies = "s{0}"\n'
    file("s.toml", "".join(table.format(k) for k in range(300)))
    shoal("run", "s.toml", "--steps=2", prefix=("prlimit", f"--as={2**29}"))


def test_more_threads_than_fit_give_the_same_run():
    command = run("--agents=50000", "--steps=20")
    limited = shoal(*command, "--threads=1000", prefix=("prlimit", f"--as={2**29}"))
    assert limited.stdout.split()[-1] == shoal(*command, "--threads=1").stdout.split()[-1]


def test_scattered_agents_are_refused_or_run_under_any_limit():
    world = '[world]\nsize = 1e5\nboundary = "open"\n'
    file("s.toml", world + FLOCK.replace("count = 1", "count = 1000000"))
    statuses = []
    for megabytes in range(150, 500, 20):
        command = ["prlimit", f"--as={megabytes * 10**6}", PROGRAM, "run", "s.toml", "--steps=1"]
        statuses.append(
            subprocess.run([*command, "--threads=1"], capture_output=True, check=False).returncode
        )
        if statuses[-1] == 0:
            break
    assert set(statuses) == {0, 2}
