# mypy: allow-subclassing-any, disable-error-code="valid-type"
"""`bpy.ops.shoal`. All but `add` act on the active flock."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Operator
from bpy_extras.io_utils import ExportHelper

from . import library, nodes, poses
from .errors import FlockError
from .export import export_scene
from .flock import check, flock_of, mark_edited, running
from .keys import plain, title
from .presets import add_flock, presets
from .space import meters_per_unit
from .tables import SECTIONS, add_table, convert_lengths, remove_item, unique_name
from .translate import translate

_SECTION_ITEMS = [(section, title(section), "") for section in SECTIONS]


def active_flock(context: Any) -> Any:
    item = context.object
    return item if item and item.is_shoal_flock and item.type == "MESH" else None


class SHOAL_OT_add(Operator):
    """Add a flock that moves when the timeline plays"""

    bl_idname = "shoal.add"
    bl_label = "Add Flock"
    bl_options: ClassVar = {"REGISTER", "UNDO"}
    preset: EnumProperty(
        name="Preset",
        items=[
            (name, title(name.replace("-", " ")), p["summary"]) for name, p in presets().items()
        ],
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.mode == "OBJECT")

    def execute(self, context: Any) -> set[str]:
        flock = add_flock(self.preset, context.scene, context.collection)
        for item in context.selected_objects:
            item.select_set(False)
        flock.select_set(True)
        context.view_layer.objects.active = flock
        flock_of(flock).show(flock, context.scene)
        return {"FINISHED"}


class _Edit:
    """An operator that changes a live flock's settings."""

    bl_options: ClassVar = {"INTERNAL", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(active_flock(context) and not context.object.shoal.is_baked)

    def edit(self, flock: Any, scene: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[str]:
        self.edit(context.object, context.scene)
        mark_edited(context.object)
        return {"FINISHED"}


class SHOAL_OT_table_add(_Edit, Operator):
    """Add one to the list"""

    bl_idname = "shoal.table_add"
    bl_label = "Add"
    section: EnumProperty(items=_SECTION_ITEMS)

    def edit(self, flock: Any, scene: Any) -> None:
        convert_lengths(add_table(flock, self.section), meters_per_unit(scene))


class SHOAL_OT_behavior_add(_Edit, Operator):
    """Add a behavior"""

    bl_idname = "shoal.behavior_add"
    bl_label = "Add Behavior"
    type: EnumProperty(
        name="Type",
        items=sorted(
            (kind["name"], title(kind["name"]), plain(kind["summary"]).rstrip("."))
            for kind in library.schema()["behavior"]["kinds"]
        ),
    )

    def edit(self, flock: Any, scene: Any) -> None:
        behavior = add_table(flock, "behavior", self.type)
        convert_lengths(behavior, meters_per_unit(scene))
        if self.type == "custom":
            behavior.custom.code = bpy.data.texts.new(behavior.name)
        elif self.type in ("perch", "walk") and flock.shoal.obstacles:
            getattr(behavior, self.type).on_collection = flock.shoal.obstacles


class SHOAL_OT_table_remove(_Edit, Operator):
    """Remove the active one, and its keyframes"""

    bl_idname = "shoal.table_remove"
    bl_label = "Remove"
    section: EnumProperty(items=_SECTION_ITEMS)

    def edit(self, flock: Any, scene: Any) -> None:
        tables, active = getattr(flock.shoal, self.section), f"active_{self.section}"
        index = getattr(flock.shoal, active)
        if 0 <= index < len(tables):
            remove_item(tables, index)
            setattr(flock.shoal, active, max(min(index, len(tables) - 1), 0))


def _active_parameters(flock: Any) -> Any:
    return flock.shoal.behavior[flock.shoal.active_behavior].custom.parameters


class SHOAL_OT_parameter_add(_Edit, Operator):
    """Add a value that the code reads by name"""

    bl_idname = "shoal.parameter_add"
    bl_label = "Add Parameter"

    def edit(self, flock: Any, scene: Any) -> None:
        parameters = _active_parameters(flock)
        name = unique_name("k", parameters)
        parameters.add().name = name


class SHOAL_OT_parameter_remove(_Edit, Operator):
    """Remove this parameter, and its keyframes"""

    bl_idname = "shoal.parameter_remove"
    bl_label = "Remove Parameter"
    index: IntProperty(min=0)

    def edit(self, flock: Any, scene: Any) -> None:
        remove_item(_active_parameters(flock), self.index)


class SHOAL_OT_reload(_Edit, Operator):
    """Bake the animals' poses again, read any files again, and clear the cache"""

    bl_idname = "shoal.reload"
    bl_label = "Reload"

    def edit(self, flock: Any, scene: Any) -> None:
        if collection := nodes.poses_socket(nodes.tree_of(flock)).default_value:
            poses.mark_outdated(collection)
        running.pop(flock.session_uid, None)
        flock_of(flock).show(flock, scene)


class SHOAL_OT_bake(Operator):
    """Store every frame in this file, which then plays and renders without the extension"""

    bl_idname = "shoal.bake"
    bl_label = "Bake"
    bl_options: ClassVar = {"UNDO"}
    _work: Iterator[float]
    _timer: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _Edit.poll(context) and context.mode == "OBJECT"

    def _start(self, context: Any) -> None:
        self._work = flock_of(context.object).bake(context.object, context.scene)

    def _carry_on(self, context: Any, seconds: float) -> set[str]:
        deadline = time.monotonic() + seconds
        try:
            for progress in self._work:
                if time.monotonic() > deadline:
                    context.workspace.status_text_set(f"Baking: {progress:.0%}. Esc cancels")
                    return {"RUNNING_MODAL"}
        except (FlockError, library.ShoalError) as error:
            self.report({"ERROR"}, f"Nothing was baked: {error}")
            return {"CANCELLED"}
        return {"FINISHED"}

    def execute(self, context: Any) -> set[str]:
        self._start(context)
        return self._carry_on(context, float("inf"))

    def invoke(self, context: Any, _event: Any) -> set[str]:
        self._start(context)
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        """It takes every event, so that nothing is edited meanwhile."""
        if event.type not in ("ESC", "TIMER"):
            return {"RUNNING_MODAL"}
        result = {"CANCELLED"} if event.type == "ESC" else self._carry_on(context, 0.1)
        if result != {"RUNNING_MODAL"}:
            self.cancel(context)
        return result

    def cancel(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)


class SHOAL_OT_delete_bake(Operator):
    """Simulate live again"""

    bl_idname = "shoal.delete_bake"
    bl_label = "Delete Bake"
    bl_options: ClassVar = {"UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(active_flock(context) and context.object.shoal.is_baked)

    def execute(self, context: Any) -> set[str]:
        flock = context.object
        flock.shoal.is_baked = False
        if flock.data.users == 1:
            flock.data.clear_geometry()
        flock_of(flock).show(flock, context.scene)
        return {"FINISHED"}


class SHOAL_OT_export_scene(ExportHelper, Operator):
    """Write a scene and its meshes, which give the same run in the shoal program"""

    bl_idname = "shoal.export_scene"
    bl_label = "Export Scene"
    filename_ext = ".toml"
    filter_glob: StringProperty(default="*.toml", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_flock(context) is not None

    def execute(self, context: Any) -> set[str]:
        path = Path(bpy.path.abspath(self.filepath))
        try:
            document = translate(context.object, context.scene)
            check(document)
            export_scene(document, path)
        except (FlockError, OSError, ValueError) as error:
            self.report({"ERROR"}, f"Nothing was exported: {error}")
            return {"CANCELLED"}
        self.report({"INFO"}, f'Exported "{path.name}"')
        return {"FINISHED"}


register, unregister = bpy.utils.register_classes_factory(
    [value for name, value in dict(globals()).items() if name.startswith("SHOAL_OT_")]
)
