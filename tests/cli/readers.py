"""Independent readers that load each export format into the columns of an agent table."""

import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from plyfile import PlyData
from pxr import Usd, UsdGeom
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

POSITION, VELOCITY, ORIENTATION = ["x", "y", "z"], ["vx", "vy", "vz"], ["qx", "qy", "qz", "qw"]


def read_csv(path):
    floats = dict.fromkeys([*POSITION, *VELOCITY, *ORIENTATION, "phase", "scale"], np.float32)
    types = {**floats, "species": str}
    return pd.read_csv(path, dtype=types, keep_default_na=False)


def table_of(ids, positions, velocities=None, orientations=None):
    table = pd.DataFrame({"id": np.array(ids, np.int64)})
    for names, values in zip(
        (POSITION, VELOCITY, ORIENTATION), (positions, velocities, orientations), strict=True
    ):
        if values is not None:
            table[names] = np.array(values, np.float32).reshape(-1, len(names))
    return table


def read_ply(path):
    return pd.DataFrame(PlyData.read(path)["vertex"].data)


def parse_prt(path):
    """Returns the file's metadata and records, following Thinkbox's specification."""
    data = Path(path).read_bytes()
    magic, length, signature, version, count = struct.unpack_from("<8si32siq", data)
    assert magic == b"\xc0PRT\r\n\x1a\n"
    assert signature.rstrip(b"\0") == b"Extensible Particle Format"
    types = ["<i2", "<i4", "<i8", "<f2", "<f4", "<f8"]
    values, at = {}, 56
    while version == 2 and data[at : at + 4] != b"Stop":
        tag, size = struct.unpack_from("<4si", data, at)
        channel, name, rest = data[at + 8 : at + 8 + size].split(b"\0", 2)
        if tag == b"Meta" and not channel and rest[0] < len(types):
            values[name.decode()] = np.frombuffer(rest[4:], types[rest[0]])[0]
        at += 8 + size
    assert length == at + (8 if version == 2 else 0)
    reserved, channels, entry = struct.unpack_from("<3i", data, length)
    assert (reserved, entry) == (4, 44)
    start = length + 12 + 44 * channels
    fields = list(struct.iter_unpack("<32s3i", data[length + 12 : start]))
    layout = {
        "names": [name.rstrip(b"\0").decode() for name, *_ in fields],
        "formats": [(types[kind], (arity,)) for _, kind, arity, _ in fields],
        "offsets": [offset for *_, offset in fields],
    }
    records = np.frombuffer(zlib.decompress(data[start:]), np.dtype(layout))
    assert len(records) == count
    return values, records


def read_prt(path):
    _, records = parse_prt(path)
    rotations = records["Orientation"] if "Orientation" in records.dtype.names else None
    return table_of(records["ID"][:, 0], records["Position"], records["Velocity"], rotations)


def open_vtp(path):
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    return reader.GetOutput()


def read_vtp(path):
    mesh = open_vtp(path)
    assert mesh.GetNumberOfVerts() == mesh.GetNumberOfPoints()
    ids, velocities, rotations = (
        vtk_to_numpy(mesh.GetPointData().GetArray(name))
        for name in ("id", "velocity", "orientation")
    )
    return table_of(
        ids, vtk_to_numpy(mesh.GetPoints().GetData()), velocities, np.roll(rotations, -1, 1)
    )


def open_usd(path):
    return Usd.Stage.Open(Usd.Stage.Open(str(path)).Flatten())  # so that no layer stays cached


def read_usd_animals(stage, frame):
    animals = UsdGeom.PointInstancer.Get(stage, "/Shoal/Animals")
    table = table_of(
        animals.GetIdsAttr().Get(frame),
        animals.GetPositionsAttr().Get(frame),
        animals.GetVelocitiesAttr().Get(frame),
        [(*q.imaginary, q.real) for q in animals.GetOrientationsAttr().Get(frame)],
    )
    return table[list(animals.ComputeMaskAtTime(frame)) or [True] * len(table)].sort_values("id")


def read_usd_dots(stage, frame):
    dots = UsdGeom.Points.Get(stage, "/Shoal/Dots")
    columns = (dots.GetIdsAttr(), dots.GetPointsAttr(), dots.GetVelocitiesAttr())
    return table_of(*(column.Get(frame) for column in columns))


class Glb:
    """Evaluates the animation of a GLB file, following the glTF specification."""

    def __init__(self, path):
        data = Path(path).read_bytes()
        magic, version, total, length = struct.unpack_from("<4s3I", data)
        assert (magic, version, total) == (b"glTF", 2, len(data))
        self.json = json.loads(data[20 : 20 + length])
        self.buffer = data[28 + length :]
        (self.animation,) = self.json["animations"]

    def accessor(self, index):
        accessor = self.json["accessors"][index]
        start = self.json["bufferViews"][accessor["bufferView"]]["byteOffset"]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        kind = {5121: "u1", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        values = np.frombuffer(self.buffer, kind, accessor["count"] * width, start)
        return values.reshape(-1, width) / (255 if accessor.get("normalized") else 1)

    def nodes_at(self, time):
        nodes = [dict(node) for node in self.json["nodes"]]
        for channel in self.animation["channels"]:
            sampler = self.animation["samplers"][channel["sampler"]]
            times = self.accessor(sampler["input"])[:, 0]
            assert (np.diff(times) > 0).all()
            keys = self.accessor(sampler["output"]).reshape(len(times), -1)
            value = [np.interp(np.float32(time), times, column) for column in keys.T]
            nodes[channel["target"]["node"]][channel["target"]["path"]] = value
        return nodes

    def agents_at(self, time):
        nodes = [node for node in self.nodes_at(time) if "extras" in node and node["scale"][0] > 0]
        ids = [node["extras"]["id"] for node in nodes]
        positions, rotations = (
            [node[key] for node in nodes] for key in ("translation", "rotation")
        )
        return table_of(ids, positions, None, rotations)
