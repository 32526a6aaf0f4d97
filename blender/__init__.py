"""Shoal in Blender. docs/guides/blender.md is its manual.

A flock is a mesh object with `shoal` settings, and its data flows one way:

    properties -> translate -> document -> cache -> agents -> points -> nodes

`flock` runs that pipeline for one object, and `handlers` decides when.
"""

from . import handlers, operators, panels, properties

_MODULES = (properties, operators, panels, handlers)


def register() -> None:
    for module in _MODULES:
        module.register()


def unregister() -> None:
    for module in reversed(_MODULES):
        module.unregister()
