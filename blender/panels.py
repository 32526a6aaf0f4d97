# mypy: allow-subclassing-any
"""The panels in the Physics tab, and Add > Shoal."""

import textwrap
from typing import Any, ClassVar

import bpy
from bpy.types import Panel, UIList

from .animal import CLIPS
from .flock import running
from .key_layout import draw_key, draw_keys, subpanel
from .keys import plain
from .library import schema
from .operators import active_flock

_PIXELS_PER_LETTER, _MARGIN = 6.3, 75


def _draw_text(layout: Any, context: Any, text: str, icon: str) -> None:
    """A label does not wrap."""
    scale = context.preferences.system.ui_scale or 1
    letters = max(int((context.region.width / scale - _MARGIN) / _PIXELS_PER_LETTER), 20)
    column = layout.column(align=True)
    column.scale_y = 0.8
    for index, line in enumerate(textwrap.wrap(text[:1].upper() + text[1:], letters)):
        column.label(text=line, icon="BLANK1" if index else icon, translate=False)


class _FlockPanel:
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "physics"
    layout: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        return active_flock(context) is not None

    def draw(self, context: Any) -> None:
        self.layout.use_property_split = True
        self.layout.enabled = not context.object.shoal.is_baked
        self.draw_settings(context, context.object.shoal)

    def draw_settings(self, context: Any, settings: Any) -> None:
        raise NotImplementedError


class SHOAL_PT_flock(_FlockPanel, Panel):
    bl_label = "Shoal"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.object.shoal
        layout.use_property_split = True
        flock = running.get(context.object.session_uid)
        if flock and not settings.is_baked:
            for message in flock.errors():
                box = layout.box()
                box.alert = True
                _draw_text(box, context, message, "ERROR")
            for message in flock.warnings():
                _draw_text(layout.box(), context, message, "INFO")
        column = layout.column()
        column.enabled = not settings.is_baked
        column.prop(settings, "obstacles")
        column.prop(settings, "frame_start")
        row = layout.row()
        row.operator("shoal.delete_bake" if settings.is_baked else "shoal.bake")
        row.operator("shoal.export_scene")
        if settings.is_baked:
            layout.label(text="Baked: it needs no extension", icon="CHECKMARK")
        elif flock and flock.cache:
            reach = flock.cache.document.space.first + flock.cache.reach
            if flock.is_behind:
                layout.label(text=f"Simulating frame {reach}", icon="TIME")
            elif flock.shown:
                layout.label(text=f"Agents: {len(flock.shown['id']):,}. Cached to frame {reach}")


class SHOAL_UL_tables(UIList):
    def draw_item(
        self,
        _context: Any,
        layout: Any,
        _data: Any,
        table: Any,
        _icon: int,
        _owner: Any,
        _name: str,
    ) -> None:
        layout.prop(table, "name", text="", emboss=False)
        if hasattr(table, "enabled"):
            layout.prop(table, "enabled", text="")


class _ListPanel(_FlockPanel):
    bl_parent_id = "SHOAL_PT_flock"
    section: ClassVar[str]

    def draw_settings(self, context: Any, settings: Any) -> None:
        section, active = self.section, f"active_{self.section}"
        row = self.layout.row()
        row.use_property_split = False
        row.template_list("SHOAL_UL_tables", section, settings, section, settings, active, rows=2)
        buttons = row.column(align=True)
        if section == "behavior":
            buttons.operator_menu_enum("shoal.behavior_add", "type", text="", icon="ADD")
        else:
            buttons.operator("shoal.table_add", text="", icon="ADD").section = section
        buttons.operator("shoal.table_remove", text="", icon="REMOVE").section = section
        tables, index = getattr(settings, section), getattr(settings, active)
        if 0 <= index < len(tables):
            self.draw_table(context, tables[index])

    def draw_table(self, context: Any, table: Any) -> None:
        draw_keys(self.layout, table)


class SHOAL_PT_species(_ListPanel, Panel):
    bl_label = "Species"
    section = "species"

    def draw_table(self, context: Any, table: Any) -> None:
        draw_keys(self.layout, table, without="model")
        body = subpanel(self.layout, "model", "Model")
        if not body:
            return
        body.prop(table, "animal")
        for key in table.scene_keys:
            if key.group == "model" and not (table.animal and key.leaf == "file"):
                draw_key(body, table, key)
        if not table.animal:
            body.prop(table, "material")
            return
        for name in ("forward", "up", *(f"action_{clip}" for clip in CLIPS), "pose_count"):
            body.prop(table, name)
        body.operator("shoal.reload", icon="FILE_REFRESH")


class SHOAL_PT_behaviors(_ListPanel, Panel):
    bl_label = "Behaviors"
    section = "behavior"

    def draw_table(self, context: Any, table: Any) -> None:
        layout = self.layout
        kind = next(kind for kind in schema()["behavior"]["kinds"] if kind["name"] == table.type)
        _draw_text(layout, context, plain(kind["summary"]), "INFO")
        if table.type == "custom":
            _draw_text(layout, context, "Code works in meters and seconds, with y up.", "BLANK1")
            for index, parameter in enumerate(table.custom.parameters):
                box = layout.box()
                row = box.row(align=True)
                row.prop(parameter, "name")
                row.operator("shoal.parameter_remove", text="", icon="X").index = index
                draw_keys(box, parameter)
            layout.operator("shoal.parameter_add", icon="ADD")
            layout.prop(context.object.shoal, "targets")
        draw_keys(layout, table)


class SHOAL_PT_emitters(_ListPanel, Panel):
    bl_label = "Emitters"
    bl_options: ClassVar = {"DEFAULT_CLOSED"}
    section = "emitter"


class SHOAL_PT_attributes(_ListPanel, Panel):
    bl_label = "Attributes"
    bl_options: ClassVar = {"DEFAULT_CLOSED"}
    section = "attribute"


class SHOAL_PT_world(_FlockPanel, Panel):
    bl_label = "World"
    bl_parent_id = "SHOAL_PT_flock"
    bl_options: ClassVar = {"DEFAULT_CLOSED"}

    def draw_settings(self, context: Any, settings: Any) -> None:
        draw_keys(self.layout, settings.world)


class SHOAL_PT_time(_FlockPanel, Panel):
    bl_label = "Time and Cache"
    bl_parent_id = "SHOAL_PT_flock"
    bl_options: ClassVar = {"DEFAULT_CLOSED"}

    def draw_settings(self, context: Any, settings: Any) -> None:
        draw_keys(self.layout, settings.time)
        self.layout.prop(settings, "substeps")
        self.layout.prop(settings, "cache_size")
        self.layout.operator("shoal.reload", icon="FILE_REFRESH")


class SHOAL_PT_obstacle(_FlockPanel, Panel):
    bl_label = "Shoal Obstacle"

    @classmethod
    def poll(cls, context: Any) -> bool:
        item = context.object
        is_surface = item and not item.is_shoal_flock and (item.data or item.instance_collection)
        return bool(
            is_surface and any(item.session_uid in f.dependencies for f in running.values())
        )

    def draw(self, context: Any) -> None:
        draw_keys(self.layout, context.object.shoal_obstacle)


def _draw_add_menu(menu: Any, _context: Any) -> None:
    menu.layout.operator_menu_enum("shoal.add", "preset", text="Shoal", icon="FORCE_BOID")


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    [value for name, value in dict(globals()).items() if name.startswith("SHOAL_")]
)


def register() -> None:
    _register_classes()
    bpy.types.VIEW3D_MT_add.append(_draw_add_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_add.remove(_draw_add_menu)
    _unregister_classes()
