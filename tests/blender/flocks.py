"""Builds flocks as an artist's script would, and reads what Blender makes of them."""

import os
import re
import subprocess
from types import SimpleNamespace

import bpy
import numpy as np

from scripts.blender_session import module

PROGRAM = os.path.abspath(os.environ.get("SHOAL_PROGRAM", "build/release/bin/shoal"))  # noqa: PTH100


def assign(table, **values):
    for name, value in values.items():
        setattr(table, name, value)
    return table


def add_flock(preset="birds", **species):
    bpy.ops.shoal.add(preset=preset)
    assign(bpy.context.object.shoal.species[0], **species)
    return bpy.context.object


def bare_flock(**species):
    """Dots at rest at the origin, with no behavior."""
    flock = add_flock()
    flock.location, flock.shoal.time.warmup = (0, 0, 0), 0
    flock.shoal.behavior.clear()
    flock.shoal.species.clear()
    bpy.ops.shoal.table_add(section="species")
    assign(flock.shoal.species[0], **{"count": 1, "spawn_size": 0, **species})
    return flock


def add_table(flock, section, **values):
    bpy.context.view_layer.objects.active = flock
    bpy.ops.shoal.table_add(section=section)
    return assign(getattr(flock.shoal, section)[-1], **values)


def add_behavior(flock, kind, start=None, **values):
    """Returns the keys of its type."""
    bpy.context.view_layer.objects.active = flock
    bpy.ops.shoal.behavior_add(type=kind)
    behavior = flock.shoal.behavior[-1]
    if start is not None:
        behavior.start = start
    if "code" in values:
        behavior.custom.code.from_string(values.pop("code"))
    return assign(getattr(behavior, kind), **values)


def add_object(name, data=None, **values):
    item = assign(bpy.data.objects.new(name, data), **values)
    bpy.context.scene.collection.objects.link(item)
    return item


def collection_of(*items):
    collection = bpy.data.collections.new("Set")
    bpy.context.scene.collection.children.link(collection)
    for item in items:
        collection.objects.link(item)
    return collection


def keyframe(owner, name, keys, interpolation="LINEAR"):
    for frame, value in keys.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)
    for _, curve in module("animation").curves_of(owner.id_data):
        for point in curve.keyframe_points:
            point.interpolation = interpolation
        curve.update()


def instances(flock, frame, subframe=0.0):
    """The world matrices and the objects of what Blender would draw."""
    bpy.context.scene.frame_set(frame, subframe=subframe)
    found = [
        (np.array(instance.matrix_world), instance.object.original)
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.is_instance and instance.parent.original == flock
    ]
    matrices = np.array([matrix for matrix, _ in found]).reshape(-1, 4, 4)
    return SimpleNamespace(matrices=matrices, poses=[pose for _, pose in found])


def positions(flock, frame, subframe=0.0):
    return instances(flock, frame, subframe).matrices[:, :3, 3]


def drawn_vertices(flock, frame):
    """Of each instance, in the world."""
    found = instances(flock, frame)
    return [
        np.array([vertex.co for vertex in pose.data.vertices]) @ matrix[:3, :3].T + matrix[:3, 3]
        for matrix, pose in zip(found.matrices, found.poses, strict=True)
    ]


def attribute(flock, name):
    values = flock.data.attributes[name]
    field = {"FLOAT_VECTOR": "vector", "FLOAT_COLOR": "color"}.get(values.data_type, "value")
    return np.array([getattr(item, field) for item in values.data])


def cache_of(flock):
    return module("flock").flock_of(flock).cache


def live_hash(flock, frame):
    """The frame must be the last, and not yet cached, so that the simulation stops on it."""
    bpy.context.scene.frame_set(frame)
    assert not module("flock").flock_of(flock).errors()
    cache = cache_of(flock)
    assert cache.simulation.info().steps == (frame - flock.shoal.frame_start) * flock.shoal.substeps
    return cache.simulation.state_hash()


def export(flock, folder):
    bpy.context.view_layer.objects.active = flock
    bpy.ops.shoal.export_scene(filepath=str(folder / "shot.toml"))
    return folder / "shot.toml"


def program_hash(flock, folder, *options):
    """At the scene's end frame."""
    command = [PROGRAM, "run", export(flock, folder), *options]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return re.search(r"state hash (\w{16})", run.stdout + run.stderr)[1]


class Layout:
    """Stands in for `UILayout`, which only a window has. It checks each call against the real
    one's signature, and records the labels and the properties."""

    def __init__(self):
        self.labels, self.properties = [], set()

    def __getattr__(self, name):
        parameters = bpy.types.UILayout.bl_rna.functions[name].parameters

        def call(*arguments, **options):
            assert set(options) <= set(parameters.keys())
            assert options.get("icon", "NONE") in ICONS
            if name.startswith("prop"):
                assert arguments[1] in arguments[0].bl_rna.properties
                self.properties.add((arguments[0].path_from_id(), arguments[1]))
            if name.startswith("operator"):
                getattr(bpy.ops.shoal, arguments[0].removeprefix("shoal.")).get_rna_type()
            if name == "label":
                self.labels.append(options.get("text", ""))
            return (self, self) if name == "panel" else self

        return call


ICONS = set(bpy.types.UILayout.bl_rna.functions["label"].parameters["icon"].enum_items.keys())


def draw_panels(item, only=""):
    bpy.context.view_layer.update()
    module("handlers").show_flocks(bpy.context.scene)  # as a window's timer does
    layout = Layout()
    region = SimpleNamespace(width=100_000)
    context = SimpleNamespace(object=item, region=region, preferences=bpy.context.preferences)
    for name, panel in vars(module("panels")).items():
        if name.startswith(f"SHOAL_PT_{only}") and panel.poll(context):
            # Only Blender can make an instance of a `Panel`.
            bases = [base for base in panel.__bases__ if base is not bpy.types.Panel]
            members = {k: v for k, v in vars(panel).items() if k.startswith(("draw", "section"))}
            type(name, tuple(bases), {**members, "layout": layout})().draw(context)
    return layout


def panel_text(flock):
    return "\n".join(draw_panels(flock, "flock").labels)
