"""The panels, drawn into a stand-in for a window, and the messages that they show."""

import itertools
import os
import re
import subprocess
import tomllib
import zipfile
from pathlib import Path

import bpy
import numpy as np
import pytest
from flocks import (
    PROGRAM,
    add_behavior,
    add_flock,
    add_object,
    add_table,
    bare_flock,
    collection_of,
    draw_panels,
    export,
    panel_text,
    positions,
)

from scripts import blender_roof as shot
from scripts.blender_session import PACKAGE, module

SCHEMA = module("library").schema()
KINDS = {kind["name"]: kind["keys"] for kind in SCHEMA["behavior"]["kinds"]}
#: Keys that Blender's objects and settings supply.
SUPPLIED = r"name|type|closed|(spawn\.)?(units|up)|motion\.(?!target).*|.*NAME|enabled"
SUPPLIED += r"|model\.(clip.*|forward|up|wiggle)"


def assert_shows(flock, specs):
    shown = {name for _, name in draw_panels(flock).properties}
    for spec in specs:
        name = spec["name"].replace(".", "_")
        assert re.fullmatch(SUPPLIED, spec["name"]) or {name, f"{name}_", f"{name}_form"} & shown


def draw_every_form(flock, table):
    for part, key, chosen in module("keys").settings_of(table):
        for form in [*key.forms, chosen] if len(key.forms) > 1 else ():
            setattr(part, key.property_name("form"), form)
            if form in ("number", "range", "vector"):
                value = part.bl_rna.properties[key.property_name(form)]
                assert value.is_animatable == key.spec["keyframes"]
            draw_panels(flock)


@pytest.mark.parametrize("kind", KINDS)
def test_every_behavior_shows_its_keys_and_starts_with_the_defaults(kind, tmp_path):
    flock = bare_flock(count=3, spawn_size=1, max_speed=5)
    add_behavior(flock, kind)
    assert_shows(flock, KINDS[kind] + SCHEMA["behavior"]["keys"])
    if kind in ("follow", "form", "perch", "walk", "field"):
        assert re.search(
            "is empty; choose one|needs one of|has no shape|missing", panel_text(flock)
        )
    else:
        scene = tomllib.loads(export(flock, tmp_path).read_text())
        assert scene["behavior"][0].keys() - {"code"} == {"name", "type"}
    draw_every_form(flock, flock.shoal.behavior[0])


@pytest.mark.parametrize("section", ["species", "emitter", "attribute"])
def test_every_other_table_shows_its_keys(section):
    flock = bare_flock()
    table = add_table(flock, section)
    assert_shows(flock, SCHEMA[section]["keys"])
    draw_every_form(flock, table)


def test_the_other_panels_draw(scene):
    flock = shot.build()
    flock.shoal.species[0].animal = bpy.data.objects["Chimney"]
    add_behavior(flock, "custom")
    bpy.ops.shoal.parameter_add()
    shown = {name for _, name in draw_panels(flock).properties}
    assert {"action_rest", "value", "boundary", "warmup", "cache_size"} <= shown
    bpy.ops.shoal.parameter_remove(index=0)
    assert "value" not in {name for _, name in draw_panels(flock).properties}
    assert draw_panels(bpy.data.objects["Roof"]).properties == {("shoal_obstacle", "contains_form")}
    assert not draw_panels(shot.add_box("Unused", (0, 0, 0), (1, 1, 1))).properties
    scene.frame_end = 2
    bpy.ops.shoal.bake()
    assert "Baked" in panel_text(flock)


def test_labels_speak_of_blenders_axes():
    orbit = add_behavior(bare_flock(), "orbit")
    assert (
        orbit.bl_rna.properties["axis_form"]
        .enum_items["unset"]
        .description.startswith("By default: z")
    )


def delete_in_the_viewport(item):
    with bpy.context.temp_override(selected_objects=[item]):
        bpy.ops.object.delete()


def perch(flock):
    return flock.shoal.behavior["perch"].perch


def spoil_vertex(_flock):
    bpy.data.meshes["Chimney"].vertices[0].co.x = float("nan")


def two_splines(flock):
    curve = bpy.data.curves.new("Path", "CURVE")
    for _ in range(2):
        curve.splines.new("POLY")
    add_behavior(flock, "follow", points=add_object("Path", curve))


def setting(path, value):
    owner, _, name = f"shoal.{path}".rpartition(".")
    return lambda flock: setattr(flock.path_resolve(owner), name, value)


MISTAKES = {
    '"Roof" has been deleted|On is empty': lambda _: delete_in_the_viewport(
        bpy.data.objects["Roof"]
    ),
    'Behavior "perch": On is empty': lambda _: bpy.data.objects.remove(bpy.data.objects["Roof"]),
    '"Roof" has no faces': lambda _: bpy.data.meshes["Roof"].clear_geometry(),
    '"Chimney" has no faces, so': lambda _: bpy.data.meshes["Chimney"].clear_geometry(),
    '"Set" has no faces': lambda f: setattr(perch(f), "on_collection", collection_of()),
    '"Void" has no faces': lambda f: add_behavior(f, "form", file=shot.add_mesh("Void", [], [])),
    "not a number": spoil_vertex,
    "2 splines": two_splines,
    "is a flock": lambda f: add_behavior(f, "seek", target_object=f),
    '^"min_speed" in species "bird" is more than': setting("species[0].min_speed", 50),
    "cohesion.*nan": setting("behavior[0].flock.cohesion", float("nan")),
    'did you mean "bird"': setting("behavior[0].species", "brid"),
    "spots|room": setting("species[0].count", 5000),
    "over 5,000,000 agents": setting("species[0].count", 2_000_000_000),
    "warm-up is over": setting("time.warmup", 1e9),
    "no species": lambda f: f.shoal.species.clear(),
    'cannot be named "shoal_pose"': lambda f: add_table(f, "attribute", name="shoal_pose"),
    'cannot read "gone.npy"': lambda f: add_behavior(f, "field", file="//gone.npy"),
    'cannot read "test_panels.py"': lambda f: add_behavior(f, "field", file=__file__),
    '^Line 3 of "code".*"heading".$': lambda f: add_behavior(
        f, "custom", code="\n\nvelocity = heding"
    ),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_shown_while_the_last_valid_scene_goes_on(message):
    flock = shot.build()
    assert panel_text(flock) == "Agents: 90. Cached to frame 1"
    MISTAKES[message](flock)
    assert re.search(message, panel_text(flock), re.MULTILINE | re.IGNORECASE), panel_text(flock)
    assert len(positions(flock, 5)) == shot.BIRDS


def test_a_mended_mistake_is_gone_and_nothing_is_baked_or_exported_until_then(tmp_path):
    flock = add_flock(count=20)
    expected = positions(flock, 9)
    flock.shoal.species[0].min_speed = 50
    with pytest.raises(RuntimeError, match="Nothing was baked"):
        bpy.ops.shoal.bake()
    with pytest.raises(RuntimeError, match="Nothing was exported"):
        export(flock, tmp_path)
    assert not flock.shoal.is_baked and not list(tmp_path.iterdir())
    flock.shoal.species[0].min_speed = 4
    np.testing.assert_array_equal(positions(flock, 9), expected)
    assert "min_speed" not in panel_text(flock)


@pytest.mark.parametrize("played", [0, 40])
def test_a_run_that_diverges_holds_its_last_frame(played, scene):
    flock = bare_flock(spawn_center=(1, 0, 0))
    add_behavior(flock, "spring", stiffness=-1000)
    for frame in range(played):
        scene.frame_set(frame)
    assert np.isfinite(positions(flock, 200)).all()
    assert 'no longer finite. "stiffness" in behavior "spring"' in panel_text(flock)
    assert positions(flock, 1).tolist() == [[1, 0, 0]]


def test_a_bake_that_is_too_large_is_refused_at_once(scene):
    add_flock()
    scene.frame_end = 1_000_000
    with pytest.raises(RuntimeError, match="at most 50,000,000"):
        bpy.ops.shoal.bake()


def test_the_zip_is_a_valid_extension_of_this_version():
    archive = Path(os.environ["SHOAL_BLENDER_ZIP"])
    with zipfile.ZipFile(archive) as files:
        manifest = tomllib.loads(files.read("blender_manifest.toml").decode())
        folders = {name.split("/")[1] for name in files.namelist() if name.startswith("lib/")}
    assert manifest["version"] in subprocess.check_output([PROGRAM, "--version"], text=True)
    assert archive.name == f"shoal-blender-{manifest['version']}.zip"
    assert folders == set(manifest["platforms"])


def test_the_script_in_the_guide_runs(scene):
    guide = Path(__file__).parents[2] / "docs/guides/blender.md"
    (script,) = re.findall(r"```python\n(.*?)```", guide.read_text(encoding="utf-8"), re.DOTALL)
    add_object("Camera")
    scene.frame_end = 70
    exec(script, {})
    assert bpy.data.objects["Birds"].shoal.is_baked


def test_it_can_be_disabled_and_enabled_again():
    flock = add_flock(count=20)
    expected = positions(flock, 9)
    bpy.ops.preferences.addon_disable(module=PACKAGE)
    handlers = itertools.chain(*(h for h in bpy.app.handlers if isinstance(h, list)))
    assert not any(handler.__module__.startswith(PACKAGE) for handler in handlers)
    bpy.context.scene.frame_set(3)
    bpy.ops.preferences.addon_enable(module=PACKAGE)
    np.testing.assert_array_equal(positions(flock, 9), expected)
