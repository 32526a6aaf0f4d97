"""A scene as plain data, and its TOML. The live simulation and an export use the same text."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from .assets import Asset
from .space import Space

#: Values by the schema's key, such as "spawn.radius".
Table = dict[str, Any]


@dataclass(frozen=True)
class Keyframes:
    """Sampled at every frame. A key is left out only where the value stands still."""

    times: list[float]
    values: list[Any]

    def held_at(self, time: float) -> Any:
        return self.values[max(bisect_right(self.times, time) - 1, 0)]


def animated(times: Sequence[float], values: Sequence[Any]) -> Any:
    """Keyframes, or the one value if it never changes."""
    last = len(values) - 1
    kept = [
        k
        for k, value in enumerate(values)
        if value != values[max(k - 1, 0)] or value != values[min(k + 1, last)]
    ]
    return Keyframes([times[k] for k in kept], [values[k] for k in kept]) if kept else values[0]


def _quoted(text: str) -> str:
    """TOML's escapes are JSON's, and it also forbids a bare DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _literal(value: Any) -> str:
    if isinstance(value, Keyframes):
        # Python writes lists of numbers as TOML does.
        keys = (f"  [{t}, {v}],\n" for t, v in zip(value.times, value.values, strict=True))
        return "{ keys = [\n" + "".join(keys) + "] }"
    if isinstance(value, str) and "\n" in value:
        return '"""\n' + "\n".join(_quoted(line)[1:-1] for line in value.split("\n")) + '"""'
    if isinstance(value, str):
        return _quoted(value)
    if isinstance(value, list):
        return "[" + ", ".join(map(_literal, value)) + "]"
    return repr(value).lower()


def _lines(table: Table) -> Iterator[str]:
    for key, value in table.items():
        parts = (p if re.fullmatch(r"[A-Za-z0-9_]+", p) else _quoted(p) for p in key.split(".", 1))
        yield f"{'.'.join(parts)} = {_literal(value)}"


@dataclass
class Document:
    space: Space
    world: Table = field(default_factory=dict)
    time: Table = field(default_factory=dict)
    #: The tables of each repeated section.
    tables: dict[str, list[Table]] = field(default_factory=dict)
    assets: dict[str, Asset] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def toml(self) -> str:
        lines = ["version = 1", "", "[world]", *_lines(self.world)]
        lines += ["", "[time]", *_lines(self.time)]
        for section, tables in self.tables.items():
            for table in tables:
                lines += ["", f"[[{section}]]", *_lines(table)]
        return "\n".join(lines) + "\n"

    def explain(self, message: str) -> str:
        """An engine's message, less its places in a text that the artist never sees."""

        def line_of_code(place: re.Match[str]) -> str:
            """Only a place within code has a column."""
            above = self.toml.split("\n")[: int(place[1])] if place[2] else []
            starts = [k for k, line in enumerate(above) if line.startswith(("code = ", "when = "))]
            if starts and above[starts[-1]].endswith('= """'):
                return f"line {len(above) - 1 - starts[-1]} of "
            return ""

        message = re.sub(r"^scene(?::(\d+)(:\d+)?)?: ", line_of_code, message, flags=re.MULTILINE)
        lines = [line for line in message.split("\n") if not line.startswith(" ")]  # less excerpts
        return ". ".join(lines).replace('lower "time.step"', "raise Substeps")
