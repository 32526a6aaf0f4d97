"""Python's values as TOML, which is how every value enters and leaves a scene."""

import json
import os
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np


def dump_value(value: object) -> str:
    """One value, on one line. Unlike a string, a `Path` is relative to the working directory."""
    match value:
        case np.ndarray() | np.generic():
            return dump_value(value.tolist())
        case bool():
            return "true" if value else "false"
        case int():
            return str(value) if abs(value) < 2**63 else repr(float(value))
        case float():
            return repr(float(value))
        case str():
            return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
        case os.PathLike():
            return dump_value(str(Path(value).absolute()))
        case Mapping():
            return "{ " + ", ".join(_entries(value)) + " }"
        case Sequence() if not isinstance(value, bytes | bytearray):
            return "[" + ", ".join(map(dump_value, value)) + "]"
    raise TypeError(f"a scene cannot hold {value!r}; use numbers, text, lists or dictionaries")


def _entries(keys: Mapping[str, object]) -> list[str]:
    return [f"{dump_value(str(key))} = {dump_value(value)}" for key, value in keys.items()]


def dump_table(keys: Mapping[str, object]) -> str:
    return "\n".join(_entries(keys))


def load_value(text: str) -> Any:
    return tomllib.loads(f"value = {text}")["value"]
