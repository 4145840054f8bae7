"""The half of Offbook that knows Blender."""

import atexit
from collections.abc import Callable
from typing import Any

import bpy

from .bake.job import forget_bakes
from .bake.readying import upgrade_file
from .ui import (
    adding,
    baking,
    by_hand,
    changes,
    clips,
    delivery,
    directing,
    library,
    members,
    overlay,
    overrides,
    panels,
    preview,
    properties,
    remedies,
    sequence,
    skeleton,
    styles,
)
from .ui.beats import panels as beat_panels
from .ui.crowds import panels as crowd_panels
from .ui.director import panels as director_panels
from .ui.ground import panels as ground_panels
from .ui.groups import panels as group_panels
from .ui.programs import learning, whereabouts
from .ui.programs import panels as program_panels
from .ui.scripts import panels as script_panels
from .ui.stories import panels as story_panels
from .ui.tables import grid
from .ui.tables import panels as table_panels
from .ui.takes import panels as take_panels
from .ui.takes import route

# In the order of their panels in the sidebar.
_MODULES = (
    properties,
    baking,
    changes,
    directing,
    remedies,
    adding,
    overlay,
    panels,
    library,
    clips,
    skeleton,
    styles,
    preview,
    crowd_panels,
    members,
    group_panels,
    ground_panels,
    script_panels,
    story_panels,
    table_panels,
    program_panels,
    learning,
    director_panels,
    take_panels,
    beat_panels,
    by_hand,
    delivery,
    sequence,
)
_CLASSES = [each for module in _MODULES for each in module.CLASSES]
_registered: list[Any] = []
_commands: list[Any] = []


def register(command: Callable[[list[str]], int] | None = None, *classes: type) -> None:
    """Add Offbook's properties, operators and panels to Blender, and those built on them."""
    _registered[:] = [*_CLASSES, *classes]
    for each in _registered:
        bpy.utils.register_class(each)
    properties.attach()
    grid.attach()
    beat_panels.attach()
    for handlers, handler in _handlers():
        handlers.append(handler)
    bpy.types.VIEW3D_MT_add.append(adding.add_menu_entry)
    # Run as a Python module, Blender hangs at exit on operators that a script left registered.
    if not __name__.startswith("bl_ext."):
        atexit.register(unregister)
    elif command:
        _commands.append(bpy.utils.register_cli_command("offbook", command))


def unregister() -> None:
    """Take them all away again."""
    atexit.unregister(unregister)
    while _commands:
        bpy.utils.unregister_cli_command(_commands.pop())
    preview.PLAYER.end()
    changes.WATCH.stop()
    route.ROUTE.show(False)
    overlay.OVERLAY.show(False)
    skeleton.DRAWING.show(False)
    whereabouts.DRAWING.show(False)
    forget_bakes()
    bpy.types.VIEW3D_MT_add.remove(adding.add_menu_entry)
    for handlers, handler in _handlers():
        handlers.remove(handler)
    beat_panels.detach()
    grid.detach()
    properties.detach()
    for each in reversed(_registered):
        bpy.utils.unregister_class(each)


def _handlers() -> list[tuple[Any, Any]]:
    return [
        (bpy.app.handlers.save_pre, overrides.name_rows),
        (bpy.app.handlers.load_post, upgrade_file),
        *preview.handlers(),
        *changes.handlers(),
    ]
