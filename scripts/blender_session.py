"""PyPI's bpy with the extension installed from its zip, as Install from Disk does it."""

import atexit
import importlib
import os
import shutil
import tempfile
from pathlib import Path
from types import ModuleType

PACKAGE = "bl_ext.user_default.shoal"


def isolate_preferences() -> None:
    """Call it before bpy is imported, so that the user's own Blender is left alone."""
    folder = os.environ["BLENDER_USER_RESOURCES"] = tempfile.mkdtemp(prefix="shoal-blender-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)


def install(archive: Path) -> None:
    import bpy

    bpy.ops.extensions.package_install_files(
        filepath=str(archive.resolve()), repo="user_default", enable_on_install=True
    )
    if PACKAGE not in bpy.context.preferences.addons:
        raise RuntimeError(f"{archive} did not install")


def module(name: str) -> ModuleType:
    """One of the installed extension's."""
    return importlib.import_module(f"{PACKAGE}.{name}")
