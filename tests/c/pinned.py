"""The scenes whose hashes are pinned, with their files as plain data for the C API's assets."""

import base64
import json
import struct
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
_PINNED = json.loads((FIXTURES / "pinned.json").read_text())
#: They count from the start of any warm-up.
STEPS = _PINNED["steps"]
#: 16 hex digits, by the name of the scene's file.
HASHES = _PINNED["hashes"]


def _sail():
    """A triangle on a node, whose parent turns."""
    gltf = json.loads((FIXTURES / "sail.gltf").read_text())
    numbers = struct.unpack("<24f", base64.b64decode(gltf["buffers"][0]["uri"].split(",")[1]))
    mesh = {"file": "sail.gltf", "node": "Sail", "vertices": numbers[:9], "indices": [0, 1, 2]}
    sail = {"translation": {"times": [0], "values": gltf["nodes"][1]["translation"]}}
    mast = {"rotation": {"times": numbers[9:12], "values": numbers[12:]}}
    return mesh, {"file": "sail.gltf", "node": "Sail", "chain": [sail, mast]}


def _eddy():
    numbers = [float(x) for x in (FIXTURES / "eddy.fga").read_text().split(",") if x.strip()]
    cells = [int(count) for count in numbers[:3]]
    return {"file": "eddy.fga", "cells": cells, "bounds": numbers[3:9], "vectors": numbers[9:]}


#: One set serves every scene. Lists of vectors are flat, and all channels are linear.
ASSETS = {"meshes": [_sail()[0]], "motions": [_sail()[1]], "grids": [_eddy()]}


def scene_text(name):
    return (FIXTURES / name).read_text()
