"""These tests run in PyPI's bpy, through scripts/blender, on the zip in SHOAL_BLENDER_ZIP."""

import os
from pathlib import Path

import pytest

from scripts.blender_session import install, isolate_preferences

isolate_preferences()

import bpy  # noqa: E402

install(Path(os.environ["SHOAL_BLENDER_ZIP"]))


@pytest.fixture(autouse=True)
def scene(capfd):
    bpy.ops.wm.read_homefile(use_empty=True)
    yield bpy.context.scene
    # Blender prints a handler's exception, and carries on.
    errors = capfd.readouterr().err
    assert "Traceback" not in errors, errors
