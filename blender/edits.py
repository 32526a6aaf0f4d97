"""From what time an edit acts. The engine leaves all earlier steps bit-identical."""

from collections.abc import Iterator
from itertools import zip_longest
from math import inf
from typing import Any

from .document import Document, Keyframes, Table

#: Keys that never reach the agents' state.
_COSMETIC = {"color", "tint", "duration", "fps", "first_frame"}
#: Times before which a behavior does the same, whatever their value.
_CUES = {"start", "leave", "land"}


def _earliest(times: Any) -> float:
    """Of a time, or a range of them."""
    return float(times[0] if isinstance(times, list) else times)


def _start(table: Table | None) -> float:
    return inf if table is None else _earliest(table.get("start", -inf))


def _last_agreement(old: Any, new: Any) -> float:
    if not isinstance(old, Keyframes) and not isinstance(new, Keyframes):
        return inf if old == new else -inf
    before, after = (v if isinstance(v, Keyframes) else Keyframes([-inf], [v]) for v in (old, new))
    agreed = -inf
    for time in sorted({*before.times, *after.times}):
        if before.held_at(time) != after.held_at(time):
            return agreed
        agreed = time
    return inf


def _key_changes(old: Table, new: Table) -> Iterator[float]:
    for key in (old.keys() | new.keys()) - _COSMETIC:
        before, after = old.get(key), new.get(key)
        if before == after:
            continue
        if key == "end":
            yield min(_earliest(t.get(key, inf)) - t.get("fade", 0) for t in (old, new))
        elif key in _CUES and before is not None and after is not None:
            yield min(_earliest(before), _earliest(after))
        elif key == "scale" and new.get("shape") == "mesh":
            yield -inf  # any edit of it gives perched birds new spots
        else:
            yield _last_agreement(before, after)


def _table_change(old: Table | None, new: Table | None) -> float:
    start = min(_start(old), _start(new))
    if old is None or new is None:
        return start
    return max(start, min(_key_changes(old, new), default=inf))


def _first_use(target: str, document: Document) -> float:
    """It errs on the early side: any code may read any target."""
    users = (
        table
        for section in ("species", "behavior", "emitter")
        for table in document.tables[section]
        if target in table.values() or "code" in table or "when" in table
    )
    return min(map(_start, users), default=inf)


def _has_states(document: Document) -> bool:
    return any(table["type"] in ("perch", "walk") for table in document.tables["behavior"])


def first_change(old: Document, new: Document) -> float:
    """The time up to which both scenes give the same run: -inf for none, and inf for all."""
    if _has_states(old) != _has_states(new):
        return -inf  # the engine then rounds orientations differently, from the start
    pairs: list[tuple[Table | None, Table | None]] = [(old.world, new.world), (old.time, new.time)]
    for section in new.tables.keys() - {"target"}:
        pairs += zip_longest(old.tables[section], new.tables[section])
    times = [_table_change(*pair) for pair in pairs]
    # A target acts only through the tables that name it, so one that comes or goes needs no time.
    targets = {table["name"]: table for table in old.tables["target"]}
    for table in new.tables["target"]:
        moved = _table_change(targets.get(table["name"], table), table)
        times.append(max(moved, _first_use(table["name"], new)))
    return min(times)
