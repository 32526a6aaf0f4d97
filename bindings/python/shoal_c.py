"""The declarations of shoal.h for ctypes. It serves a Python that cannot install the `shoal`
package, such as Blender's. The header documents every call."""

import ctypes
import os
from ctypes import (
    POINTER,
    Structure,
    c_char_p,
    c_double,
    c_float,
    c_int32,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

OK, BAD_INPUT, SHORT_BUFFER, FAILED, OUT_OF_MEMORY = range(5)
LINEAR, STEP, CUBIC = range(3)
WALLS, WRAP, OPEN = range(3)
FREE, LANDING, PERCHED, WALKING = range(4)
HIT_NOTHING, HIT_AGENT, HIT_OBSTACLE = range(3)
BORN, DIED, CAUGHT, TOUCHED, LANDED, ALL_EVENTS = 1, 2, 4, 8, 16, 31
MATTE, ROCK, WATER, HOLDOUT, HIDDEN = range(5)
SKY, UNDERWATER, DARK = range(3)

Task = ctypes.CFUNCTYPE(None, c_void_p, c_size_t, c_size_t)
ParallelFor = ctypes.CFUNCTYPE(None, c_void_p, Task, c_void_p, c_size_t)


def _fields(**types: Any) -> tuple[tuple[str, Any], ...]:
    return tuple(types.items())


class Channel(Structure):
    _fields_ = _fields(times=c_void_p, values=c_void_p, count=c_size_t, interpolation=c_int32)


class Node(Structure):
    _fields_ = _fields(translation=Channel, rotation=Channel, scale=Channel)


class Options(Structure):
    _fields_ = _fields(
        assets=c_void_p,
        simd=c_char_p,
        parallel_for=ParallelFor,
        user=c_void_p,
        threads=c_int32,
        defer_warmup=c_int32,
    )


class Info(Structure):
    _fields_ = _fields(
        time=c_double,
        step=c_double,
        speed=c_double,
        origin=c_double * 3,
        center=c_double * 3,
        size=c_double * 3,
        steps=c_int64,
        agents=c_size_t,
        simd=c_char_p,
        threads=c_int32,
        dimensions=c_int32,
        boundary=c_int32,
        species_count=c_int32,
    )


class Neighbor(Structure):
    _fields_ = _fields(id=c_uint32, distance=c_float, offset=c_float * 3)


class Hit(Structure):
    _fields_ = _fields(
        kind=c_int32,
        id=c_uint32,
        obstacle=c_char_p,
        distance=c_float,
        point=c_float * 3,
        normal=c_float * 3,
    )


class Event(Structure):
    _fields_ = _fields(
        time=c_double,
        kind=c_int32,
        id=c_uint32,
        species=c_uint32,
        other=c_uint32,
        position=c_float * 3,
    )


class Array(Structure):
    _fields_ = _fields(data=c_void_p, stride=c_size_t)


class Instances(Structure):
    _fields_ = _fields(
        transform=Array, color=Array, phase=Array, pose=Array, state=Array, id=Array, species=Array
    )


class Mesh(Structure):
    _fields_ = _fields(
        positions=POINTER(c_float),
        normals=POINTER(c_float),
        colors=POINTER(c_float),
        indices=POINTER(c_uint32),
        vertex_count=c_size_t,
        pose_count=c_size_t,
        index_count=c_size_t,
        key=c_uint32,
    )


class Species(Structure):
    _fields_ = _fields(name=c_char_p, model=Mesh * 3, color=c_float * 3, radius=c_float)


class Obstacle(Structure):
    _fields_ = _fields(
        name=c_char_p,
        mesh=Mesh,
        transform=c_float * 12,
        color=c_float * 3,
        index=c_uint32,
        finish=c_int32,
        is_container=c_int32,
    )


class Camera(Structure):
    _fields_ = _fields(
        eye=c_float * 3,
        right=c_float * 3,
        up=c_float * 3,
        forward=c_float * 3,
        focal=c_float,
        distance=c_float,
    )


class Look(Structure):
    _fields_ = _fields(
        style=c_int32,
        zenith=c_float * 3,
        horizon=c_float * 3,
        sun=c_float * 3,
        sunlight=c_float * 3,
        ambient_above=c_float * 3,
        ambient_below=c_float * 3,
        visibility=c_float,
        floor=c_float,
        floor_color=c_float * 3,
        trails=c_float,
        glow=c_float,
        exposure=c_float,
        haze=c_float * 3,
        clouds=c_float,
        has_edges=c_int32,
    )


class ShoalError(Exception):
    """A call has failed. The message is that of `shoal_last_error`."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


# A letter for each argument. Any pointer takes `byref`, a ctypes array, an address or None.
_TYPES = {
    "p": c_void_p,
    "s": c_char_p,
    "z": c_size_t,
    "d": c_double,
    "i": c_int32,
    "u": c_uint32,
    "l": c_int64,
}
#: The functions that return a status.
ARGUMENTS = {
    "schema": "p",
    "builtin_scenes": "p",
    "scene_describe": "sp",
    "scene_set": "sssp",
    "scene_scale": "slp",
    "assets_create": "p",
    "assets_add_mesh": "psspzpz",
    "assets_add_points": "pspz",
    "assets_add_grid": "psppp",
    "assets_add_motion": "psspz",
    "create": "spp",
    "step": "pl",
    "advance": "pd",
    "get_info": "pp",
    "measure": "psp",
    "warnings": "pp",
    "set": "pss",
    "add_table": "pss",
    "remove_table": "pss",
    "edit": "ps",
    "get_scene": "pp",
    "move_target": "psp",
    "move_obstacle": "pspp",
    "teleport_obstacle": "pspp",
    "spawn": "pszpp",
    "spawn_at": "pszppp",
    "remove": "ppz",
    "is_alive": "pup",
    "read": "pspzpz",
    "write": "pspzp",
    "accelerate": "ppzpd",
    "query_ball": "ppdspzp",
    "query_nearest": "ppzspp",
    "raycast": "pppdisp",
    "record_events": "pi",
    "take_events": "ppzp",
    "snapshot": "ppzp",
    "restore": "ppz",
    "copy": "pp",
    "write_instances": "pspzp",
    "get_species": "pup",
    "get_obstacles": "ppzp",
    "get_camera": "pdp",
    "get_look": "pp",
}
#: The others, with their results.
PLAIN = {
    "last_error": ("", c_char_p),
    "version": ("", c_char_p),
    "assets_destroy": ("p", None),
    "destroy": ("p", None),
    "state_hash": ("p", c_uint64),
}


def load(path: str | os.PathLike[str]) -> ctypes.CDLL:
    """Loads the library. Its functions then raise `ShoalError` for any status but `OK`."""
    library = ctypes.CDLL(os.fspath(path))

    def declare(name: str, letters: str, result: Any) -> Any:
        function = getattr(library, f"shoal_{name}")
        function.argtypes = [_TYPES[letter] for letter in letters]
        function.restype = result
        return function

    def check(status: int, _function: object, _arguments: object) -> int:
        if status != OK:
            raise ShoalError(status, library.shoal_last_error().decode(errors="replace"))
        return status

    for name, letters in ARGUMENTS.items():
        declare(name, letters, c_int32).errcheck = check
    for name, (letters, result) in PLAIN.items():
        declare(name, letters, result)
    return library
