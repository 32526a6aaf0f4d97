"""Evaluates objects at any frame, with their parents, constraints, drivers and modifiers.

They are linked into a temporary scene. Its dependency graph is never the active one, so the
artist's frame and values stay as they are, and the rest of the scene costs nothing.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from math import floor
from typing import Any

import bpy
import numpy as np

from .library import Array

_depth = 0


def is_busy() -> bool:
    """Whether the extension itself causes the current updates, which its handlers then ignore."""
    return _depth > 0


@contextmanager
def busy() -> Iterator[None]:
    global _depth
    _depth += 1
    try:
        yield
    finally:
        _depth -= 1


@contextmanager
def overridden(owner: Any, name: str, value: Any) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


def may_move(item: Any) -> bool:
    if item.animation_data or item.constraints:
        return True
    parent = item.parent
    if parent is None:
        return False
    return item.parent_type != "OBJECT" or parent.type == "CURVE" or may_move(parent)


def vertices_of(mesh: Any, matrix: Any) -> Array:
    vertices = np.empty((len(mesh.vertices), 3), np.float32)
    mesh.vertices.foreach_get("co", vertices.ravel())
    affine = np.array(matrix)
    return np.asarray(vertices @ affine[:3, :3].T + affine[:3, 3])


def triangles_of(mesh: Any) -> Array:
    triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    return triangles


class Stage:
    def __init__(self, scene: Any) -> None:
        self._scene = scene

    @property
    def _graph(self) -> Any:
        return self._scene.view_layers[0].depsgraph

    def set_frame(self, frame: float) -> None:
        self._scene.frame_set(floor(frame), subframe=frame % 1)

    def evaluated(self, item: Any) -> Any:
        return item.evaluated_get(self._graph)

    def keep_only(self, items: set[Any]) -> None:
        objects = self._scene.collection.objects
        for item in set(objects) - items:
            objects.unlink(item)

    def meshes(self) -> Iterator[tuple[Any, Any, Any]]:
        """For each mesh that Blender would draw: the object that it belongs to, its evaluated
        object, which is valid only until the next, and its world matrix. Curves and text count."""
        for instance in self._graph.object_instances:
            if instance.object.type == "MESH" and (instance.is_instance or instance.show_self):
                owner = instance.parent if instance.is_instance else instance.object
                yield owner.original, instance.object, instance.matrix_world.copy()


@contextmanager
def staged(items: Iterable[Any], like: Any) -> Iterator[Stage]:
    """`like` is the scene whose frame rate applies."""
    with busy(), ExitStack() as cleanup:
        scene = bpy.data.scenes.new(".Shoal stage")
        # `scenes.remove` crashes where the context has no window, as at the end of a render.
        cleanup.callback(bpy.data.batch_remove, [scene])
        scene.render.fps, scene.render.fps_base = like.render.fps, like.render.fps_base
        for item in dict.fromkeys(items):
            scene.collection.objects.link(item)
            if item.hide_viewport:
                cleanup.enter_context(overridden(item, "hide_viewport", False))
        yield Stage(scene)
