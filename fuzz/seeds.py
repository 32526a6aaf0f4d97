"""Writes each fuzz target's seed corpus into a folder named after the target."""

import base64
import copy
import io
import json
import struct
import sys
import tomllib
import zipfile
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests/fixtures"

TABLE = "frame,id,species,x,y,z,vx,vy,vz\n0,1,fish,1.5,-2,3,0,0,1e-3\n0,0,1,4,5,6,1,2,3\n"
MATRIX = "0.5\t-0.25\n1.0E-4\t1\n"
SAVE = {
    "matrix.tsv": MATRIX,
    "particles.tsv": "x\ty\tvx\tvy\tcolor\n0.25\t0.5\t0\t0\t1\n",
    "physics.toml": 'boundaries = "clamped"\nradius = 0.1\nfriction = 0.7\nforce = 2\n',
}


def csv_variants(text: str) -> list[bytes]:
    """Comma-separated text as it is, and as spreadsheets save it."""
    decimal_comma = text.replace(",", ";").replace(".", ",")
    return [
        text.encode(),
        f'"A title"\n\n{decimal_comma}'.replace("\n", "\r\n").encode("utf-8-sig"),
        text.replace(",", "\t").encode("utf-16"),
    ]


def zipped_save() -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in SAVE.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def ply_files() -> list[bytes]:
    header = (
        "ply\nformat {} 1.0\ncomment speed 2\ncomment meters_per_unit 0.01\ncomment up z\n"
        "comment species 0 sh%61rk\nelement vertex 2\nproperty float x\nproperty double y\n"
        "property short z\nproperty float vx\nproperty uint id\nproperty uchar species\n"
        "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    )
    numbers = (1.5, 2, -3, 4, 7, 0, 5, 6, 7, 8, 2, 1, 3, 0, 1, 0)
    return [
        header.format("ascii").encode() + b"1.5 2 -3 4 7 0\n5 6 7 8 2 1\n3 0 1 0\n",
        *(
            header.format(f"binary_{name}_endian").encode()
            + struct.pack(f"{order}fdhfIBfdhfIBB3i", *numbers)
            for name, order in (("little", "<"), ("big", ">"))
        ),
    ]


def prt_files() -> list[bytes]:
    def meta(name: str, layout: str, kind: int, value: float) -> bytes:
        data = f"\0{name}\0".encode() + struct.pack(f"<i{layout}", kind, value)
        return b"Meta" + struct.pack("<i", len(data)) + data

    chunks = meta("LengthUnitInMeters", "d", 5, 0.01) + meta("CoordSys", "i", 1, 2)
    chunks += meta("ShoalSpeed", "d", 5, 2) + b"Stop\0\0\0\0"
    channels = [(b"Position", 4, 3, 0), (b"Velocity", 3, 3, 12), (b"ID", 1, 1, 18)]
    channels += [(b"Species", 1, 1, 22)]
    body = struct.pack("<3i", 4, len(channels), 44)
    body += b"".join(struct.pack("<32s3i", *channel) for channel in channels)
    records = b"".join(struct.pack("<3f3e2i", 1, 2, 3, 4, 5, 6, -k, k) for k in range(2))
    name = b"Extensible Particle Format"
    return [
        struct.pack("<8si32siq", b"\xc0PRT\r\n\x1a\n", 56 + len(extra), name, version, 2)
        + extra
        + body
        + zlib.compress(records, level)
        for version, extra, level in ((1, b"", 9), (2, chunks, 0))
    ]


def npy_file() -> bytes:
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1, 1, 3), }\n"
    return b"\x93NUMPY\1\0" + struct.pack(f"<H{len(header)}s6f", len(header), header, *range(6))


def model_files() -> list[bytes]:
    corners = "vertex 0 0 0\nvertex 1,5 0 0\nvertex 0 .5 +3\n"
    return [
        b".obj\nv 0 0 0 1 0 0\nv 1,5 0 \\\n0\nv 0 .5 +3\nf 1/1 2/1 -1/1",
        f".stl\nsolid a\nfacet\nouter loop\n{corners}endloop\nendfacet\nendsolid\n".encode(),
        b".stl\n" + struct.pack("<80sI12fH", b"solid", 1, *range(12), 0),
        b".fbx\nFBXVersion: 7400\nObjects: { Model: {} }\n",
        *(b".ply\n" + ply for ply in ply_files()),
    ]


def gltf_files() -> list[bytes]:
    """The sail, plain and with each feature that has code of its own, as text and as GLB."""
    sail = json.loads((FIXTURES / "sail.gltf").read_text())
    full = copy.deepcopy(sail)
    data = base64.b64decode(full["buffers"][0].pop("uri").partition(",")[2])
    data += bytes([0, 1, 2, 0]) + bytes([0, 1, 0, 0] * 3) + b"\xa0" + bytes(44)
    full["buffers"][0]["byteLength"] = len(data)
    source = {"buffer": 0, "byteOffset": 112, "byteLength": 45, "byteStride": 12, "count": 3}
    packed = {**source, "mode": "ATTRIBUTES", "filter": "EXPONENTIAL"}
    full["bufferViews"] += [
        {"buffer": 0, "byteOffset": 96, "byteLength": 16},
        {"extensions": {"EXT_meshopt_compression": packed}},
    ]
    small = {"bufferView": 1, "componentType": 5121, "count": 3}
    sparse = {"count": 1, "indices": small, "values": {"bufferView": 0}}
    full["accessors"] += [
        {**small, "type": "SCALAR"},
        {**small, "type": "VEC4", "byteOffset": 4},
        {**small, "type": "VEC4", "byteOffset": 4, "normalized": True},
        {**full["accessors"][0], "bufferView": 2, "sparse": sparse},
        {"bufferView": 0, "componentType": 5122, "count": 2, "type": "MAT4"},
    ]
    attributes = {"POSITION": 0, "NORMAL": 6, "COLOR_0": 5, "JOINTS_0": 4, "WEIGHTS_0": 5}
    primitive = {"attributes": attributes, "indices": 3, "mode": 5, "targets": [{"POSITION": 6}]}
    full["meshes"] = [{"primitives": [{**primitive, "material": 0}], "weights": [0.5]}]
    full["skins"] = [{"joints": [0, 1], "inverseBindMatrices": 7}]
    instances = {"attributes": {"TRANSLATION": 0, "ROTATION": 2, "SCALE": 6}}
    full["nodes"][0] |= {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": instances}}
    full["nodes"][1]["skin"] = 0
    texture = {"index": 0, "extensions": {"KHR_texture_transform": {"scale": [1, 2]}}}
    full["materials"] = [
        {"alphaMode": "MASK", "pbrMetallicRoughness": {"baseColorTexture": texture}}
    ]
    full |= {"textures": [{"source": 0}], "images": [{"bufferView": 1}]}
    text = json.dumps(full, separators=(",", ":")).encode()
    header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + len(data), len(text), b"JSON")
    glb = header + text + struct.pack("<I4s", len(data), b"BIN") + data
    full["buffers"][0]["uri"] = "data:;base64," + base64.b64encode(data).decode()
    return [json.dumps(sail).encode(), json.dumps(full).encode(), glb]


def settings() -> list[bytes]:
    """The keys of the built-in scenes' first species, and some values of more complex kinds."""
    lines = {
        "world.size=[20, 10, 20]",
        "species.*.drag=.5",
        "behavior.flock.cohesion={ keys = [[4, 1], [4.2, 0]], ease = 'smooth', loop = true }",
        "behavior.life.matrix=[[1, 0], [0.5, -1]]",
        "obstacle.sphere.position.keys=[[0, [1, 2, 3]], [1, [0, 0, 0]]]",
    }
    for path in (ROOT / "scenes").glob("*.toml"):
        species = tomllib.loads(path.read_text())["species"][0]
        lines |= {
            f"species.fish.{key}={value}".replace("':", "'=") for key, value in species.items()
        }
    return [line.encode() for line in sorted(lines)]


def programs() -> list[bytes]:
    """The code of the built-in scenes, and some that uses the fuzz target's own names."""
    own = [
        "theta += dt * K * mean(sin(other.theta - theta) / distance)\fenergy < 0.5",
        "a = M * other.size * direction\nacceleration = limit(sum(a, distance < 1), 2) + wind",
        "if species == prey and chance(count(other.species == hunter)):\n    dead = True\n"
        "elif 0 < energy <= 1:\n    offspring = not dead\nelse:\n    species = 'hunter1'",
        "v = steer(targets.lure - position, 2, 3)\nv.y -= noise(position) // 2 % 3\n"
        "velocity = turn(velocity, v, dt) if largest(normal()) > 1 else random_direction()",
    ]
    scenes = [tomllib.loads(path.read_text()) for path in (ROOT / "scenes").glob("*.toml")]
    rules = [rule for scene in scenes for rule in scene.get("behavior", [])]
    return [code.encode() for code in own + [rule["code"] for rule in rules if "code" in rule]]


def seeds() -> dict[str, list[bytes]]:
    scenes = [*(ROOT / "scenes").glob("*.toml"), *FIXTURES.glob("*.toml")]
    preset = "10 -20 30 40 80 80 90 90 " * 4 + "100 200 300 400 0.5 "
    radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"
    return {
        "agent_table": [*csv_variants(TABLE), *ply_files(), *prt_files(), zipped_save()],
        "checkpoint": [path.read_bytes() for path in FIXTURES.glob("*.shoal")],
        "snapshot": [path.read_bytes() for path in FIXTURES.glob("snapshot-*.bin")],
        "code": programs(),
        "gltf": gltf_files(),
        "gsd": [(FIXTURES / "two-frames.gsd").read_bytes()],
        "import": [
            *csv_variants(",red,blue\nred,0.5,-1\nblue,0.25,1\n"),
            MATRIX.encode(),
            preset.encode(),
            zipped_save(),
        ],
        "model_file": model_files(),
        "mohr_save": ["\f".join(SAVE.values()).encode()],
        "ply": ply_files(),
        "prt": prt_files(),
        "radiance": [
            radiance + b"+Y 1 +X 2\n" + bytes(range(125, 133)),
            radiance + b"-Y 2 +X 8\n" + (b"\2\2\0\x08" + b"\x86\x80\2ab" * 4) * 2,
        ],
        "scene": [path.read_bytes() for path in scenes],
        "setting": settings(),
        "vector_grid": [(FIXTURES / "eddy.fga").read_bytes(), npy_file()],
    }


if __name__ == "__main__":
    for target, inputs in seeds().items():
        folder = Path(sys.argv[1], target)
        folder.mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(inputs):
            (folder / f"seed-{number}").write_bytes(content)
