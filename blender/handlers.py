"""Decides when flocks are updated.

A render, an export or a script always gets the exact frame. While the artist plays, scrubs or
edits, a flock works in short slices and catches up, so that Blender keeps answering.
"""

import time
from math import inf
from typing import Any

import bpy

from .flock import flock_of, flocks_in, mark_edited, running
from .stage import busy, is_busy

#: In seconds.
_SLICE, _IDLE = 0.1, 0.2
_READ_TYPES = ("OBJECT", "MESH", "CURVE", "ACTION", "COLLECTION")

#: Whether the last frame went to a render or an exporter. Our own writes are then still pending
#: in the view layer, where they would pass for edits.
_was_evaluated_elsewhere = False


def _is_playing() -> bool:
    if bpy.app.background or bpy.app.is_job_running("RENDER"):
        return False
    screen = bpy.context.screen
    return bool(screen and (screen.is_animation_playing or screen.is_scrubbing))


def _mark_all_edited() -> None:
    for flock in running.values():
        flock.is_edited = True


def show_flocks(scene: Any, deadline: float = inf) -> bool:
    changes = [flock_of(item).show(item, scene, deadline) for item in flocks_in(scene)]
    if changes and not bpy.app.background and not bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.register(_catch_up, first_interval=_IDLE)
    return any(changes)


def _catch_up() -> float | None:
    """It also polls for edits of code, which Blender reports to no one."""
    manager = bpy.context.window_manager
    if manager.is_interface_locked or bpy.app.is_job_running("RENDER"):
        return _IDLE
    for window in manager.windows:
        if show_flocks(window.scene, time.monotonic() + _SLICE):
            with busy():
                window.view_layer.update()
            for area in window.screen.areas:
                area.tag_redraw()
    shown = [flock_of(item) for window in manager.windows for item in flocks_in(window.scene)]
    if not shown:
        return None
    return 0 if any(flock.is_behind for flock in shown) else _IDLE


def _show_soon(scene: Any) -> None:
    """Without a window, no timer runs."""
    if bpy.app.background:
        show_flocks(scene)
    elif not bpy.app.timers.is_registered(_catch_up) and flocks_in(scene):
        bpy.app.timers.register(_catch_up)


def _before_frame(scene: Any, _graph: Any) -> None:
    if is_busy():
        return
    is_playing = _is_playing()
    # A script's edits reach no other handler if it changes the frame straight after them.
    graph = scene.view_layers[0].depsgraph
    may_have_edits = graph and not is_playing and not _was_evaluated_elsewhere
    if may_have_edits and any(map(graph.id_type_updated, _READ_TYPES)):
        _mark_all_edited()
    show_flocks(scene, time.monotonic() + _SLICE if is_playing else inf)


def _after_frame(scene: Any, graph: Any) -> None:
    global _was_evaluated_elsewhere
    if not is_busy():
        _was_evaluated_elsewhere = graph != scene.view_layers[0].depsgraph


def _after_render(*_: Any) -> None:
    global _was_evaluated_elsewhere
    _was_evaluated_elsewhere = False


def _after_update(scene: Any, graph: Any) -> None:
    if is_busy():
        return
    _after_render()
    for update in graph.updates if running else ():
        if isinstance(update.id, bpy.types.Collection):
            _mark_all_edited()
        elif update.is_updated_transform or update.is_updated_geometry:
            mark_edited(update.id.original)
    if running and graph.id_type_updated("SCENE"):
        linked = {item.session_uid for other in bpy.data.scenes for item in flocks_in(other)}
        for deleted in running.keys() - linked:
            del running[deleted]
    _show_soon(scene)


def _after_undo(scene: Any, _: Any) -> None:
    for flock in running.values():
        flock.is_edited, flock.shown = True, None
    _show_soon(scene)


def _before_load(*_: Any) -> None:
    running.clear()


_HANDLERS = {
    "frame_change_pre": _before_frame,
    "frame_change_post": _after_frame,
    "depsgraph_update_post": _after_update,
    "render_complete": _after_render,
    "render_cancel": _after_render,
    "undo_post": _after_undo,
    "redo_post": _after_undo,
    "load_pre": _before_load,
}


def register() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(bpy.app.handlers.persistent(handler))


def unregister() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
    if bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.unregister(_catch_up)
    running.clear()
