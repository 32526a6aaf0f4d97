"""Draws a table's keys."""

from itertools import groupby
from typing import Any

from .keys import Key, is_replaced_by_mesh, settings_of, title


def _draw_matrix(layout: Any, matrix: Any) -> None:
    grid = layout.column(align=True)
    grid.use_property_split = False
    for cells in matrix.cells[: matrix.rows]:
        row = grid.row(align=True)
        for cell in cells.cells[: matrix.columns]:
            row.prop(cell, "value", text="")


def draw_key(layout: Any, part: Any, key: Key) -> None:
    """Its label, its value, a menu of its forms, and Blender's dot for keyframes."""
    form, selector = key.form_in(part), key.property_name("form")
    name = selector if form == "unset" else key.property_name(form)
    split = layout.split(factor=0.4, align=True)
    split.use_property_split = False
    label = split.row()
    label.alignment = "RIGHT"
    label.label(text="" if form == "flag" else key.label)
    row = split.row(align=True)
    is_animatable = part.bl_rna.properties[name].is_animatable
    is_stacked = is_animatable or form in ("vector", "euler")  # each number has a dot
    values = row.column(align=True) if is_stacked else row.row(align=True)
    if form == "matrix":
        values.prop(getattr(part, name), "rows")
        values.prop(getattr(part, name), "columns")
    elif form in ("text", "species"):
        values.prop(part, name, text="", placeholder=key.wording("default_text").capitalize())
    else:
        values.prop(part, name, text=key.label if form == "flag" else "")
    if form == "colors":
        values.prop(part, f"{name}_second", text="")
    if len(key.forms) > 1 and form != "unset":
        row.prop_menu_enum(part, selector, text="", icon="DOWNARROW_HLT")
    dots = row.column(align=True)
    if is_animatable:
        dots.prop_decorator(part, name)
    else:
        dots.label(icon="BLANK1")
    if form == "matrix":
        _draw_matrix(layout, getattr(part, name))


def subpanel(layout: Any, name: str, label: str) -> Any:
    """The body of a collapsible section, or None while it is closed."""
    header, body = layout.panel(f"shoal_{name}", default_closed=True)
    header.label(text=label)
    return body


def draw_keys(layout: Any, table: Any, without: str = "") -> None:
    """Keys such as `spawn.radius` go in a subpanel for their group, and so do those that all
    behaviors share. `without` names a group that the caller draws."""

    def group_of(setting: tuple[Any, Key, str]) -> str:
        _, key, _ = setting
        return "Influence" if key.owner == "behavior" else title(key.group)

    settings = [
        setting
        for setting in settings_of(table)
        if setting[1].name != "enabled"
        and not (without and setting[1].group == without)
        and not is_replaced_by_mesh(*setting[:2])
    ]
    for group, members in groupby(sorted(settings, key=group_of), group_of):
        if body := subpanel(layout, group, group) if group else layout.column():
            for part, key, _ in members:
                draw_key(body, part, key)
