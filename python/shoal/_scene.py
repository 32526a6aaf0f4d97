"""A world, its species and their behaviors."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from shoal import _arrays, _core, _toml
from shoal._errors import InputError

AnyPath = str | os.PathLike[str]


def scenes() -> dict[str, str]:
    """The names of the built-in scenes, each with a line about it."""
    return _core.scenes()


def schema() -> dict[str, Any]:
    """Every table, type and key that a scene can have, for building an editor."""
    return dict(json.loads(_core.schema_json()))


class Scene:
    """The description of a world, with the tables and keys of a scene file.

    A table is a dictionary, and a repeated one is a list of them:

    >>> scene = Scene(world={"size": 40}, species=[{"count": 500}], behavior=[])
    >>> scene.get("species.agent.count")
    500

    Each value is checked as it is set, and one that is refused leaves the scene as it was.
    Consistency between keys is checked when the scene is run or saved.
    """

    __slots__ = ("__weakref__", "_native")

    def __init__(self, **tables: object) -> None:
        self._native = _core.Scene.parse(_toml.dump_table(tables), "Scene", "")

    @classmethod
    def _wrap(cls, native: _core.Scene) -> Self:
        scene = cls.__new__(cls)
        scene._native = native
        return scene

    @classmethod
    def load(cls, file_or_name: AnyPath) -> Self:
        """Reads a TOML file or, if there is none of this name, the built-in scene."""
        return cls._wrap(_core.Scene.load(os.fspath(file_or_name)))

    @classmethod
    def parse(cls, toml: str) -> Self:
        """Reads TOML text. Relative paths are resolved against the working directory."""
        return cls._wrap(_core.Scene.parse(toml, "scene", ""))

    def get(self, path: str) -> Any:
        """The value of a key, such as "species.fish.count", or else its default.

        It is None if that default is derived from other keys.
        """
        text = self._native.get(path)
        return None if text is None else _toml.load_value(text)

    def set(self, path: str, value: object) -> None:
        """Sets a key as `--set` does.

        Arrays serve for vectors and matrices, and a dictionary for keyframes or for several keys.
        A path given as a string is relative to the scene file.

        >>> scene = Scene(species=[{"name": "cod"}, {"name": "eel"}])
        >>> scene.set("species.*.drag", 5)
        >>> scene.get("species.eel.drag")
        5
        """
        self._native.set(path, _toml.dump_value(value))

    def add(self, table: str, /, **keys: object) -> None:
        """Adds a repeated table.

        >>> scene = Scene()
        >>> scene.add("obstacle", name="rock", shape="box", size=2)
        >>> scene.get("obstacle.rock.shape")
        'box'
        """
        self._native.add_table(table, _toml.dump_table(keys))

    def remove(self, path: str) -> None:
        """Removes a repeated table.

        >>> scene = Scene(obstacle=[{"name": "rock"}])
        >>> scene.remove("obstacle.rock")
        >>> "rock" in scene.to_toml()
        False
        """
        table, dot, name = path.partition(".")
        if not dot:
            raise InputError(f'remove: write TABLE.NAME, such as obstacle.rock, and not "{path}"')
        self._native.remove_table(table, name)

    def scale(self, agents: int) -> None:
        """Scales the counts to this total, and the world with them, as `--agents` does."""
        self._native.scale(_arrays.integer(agents, "scale"))

    def copy(self) -> Self:
        """A scene that can be edited without changing this one."""
        return self._wrap(self._native.copy())

    def to_toml(self) -> str:
        """The keys that are set, as the text of a scene file."""
        return self._native.to_toml()

    def describe(self) -> dict[str, Any]:
        """Checks the scene without creating any agent, and gives its tables, values and size."""
        return dict(json.loads(self._native.describe_json()))

    def save(self, file: AnyPath) -> None:
        """Writes a file that reproduces the run. It keeps the comments of a loaded scene.

        Its paths are relative to it, so a folder that holds it and its files can move.
        """
        self._native.save(os.fspath(file))

    def _with_files(self, rename: Callable[[Path], str]) -> Self:
        scene = self.copy()
        scene._native.rename_files(rename)
        return scene

    def __getstate__(self) -> tuple[str, str, str, dict[str, Path]]:
        native = self._native
        return self.to_toml(), str(native.source), str(native.folder), native.origins()

    def __setstate__(self, state: tuple[str, str, str, dict[str, Path]]) -> None:
        self._native = _core.Scene.parse(*state[:3])
        self._native.set_origins(state[3])

    def __repr__(self) -> str:
        return f"<shoal.Scene {self._native.source}>"
