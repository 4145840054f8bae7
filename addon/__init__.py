"""The half of Offbook that knows Blender."""

import atexit

import bpy

from .bake.job import forget_router
from .ui import (
    adding,
    baking,
    clips,
    directing,
    overlay,
    overrides,
    panels,
    properties,
    remedies,
    styles,
)
from .ui.crowds import panels as crowd_panels
from .ui.tables import panels as table_panels

_MODULES = (properties, baking, directing, remedies, adding, overlay, panels, clips, styles)
_CLASSES = [each for module in (*_MODULES, crowd_panels, table_panels) for each in module.CLASSES]


def register() -> None:
    """Add Offbook's properties, operators and panels to Blender."""
    for each in _CLASSES:
        bpy.utils.register_class(each)
    properties.attach()
    bpy.app.handlers.save_pre.append(overrides.name_rows)
    bpy.types.VIEW3D_MT_add.append(adding.add_menu_entry)
    # Run as a Python module, Blender hangs at exit on operators that a script left registered.
    if not __name__.startswith("bl_ext."):
        atexit.register(unregister)


def unregister() -> None:
    """Take them all away again."""
    atexit.unregister(unregister)
    overlay.OVERLAY.show(False)
    forget_router()
    bpy.types.VIEW3D_MT_add.remove(adding.add_menu_entry)
    bpy.app.handlers.save_pre.remove(overrides.name_rows)
    properties.detach()
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
