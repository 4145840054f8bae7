"""The options that Offbook's properties share."""

from typing import Any

import bpy

# Settings are read once for a bake, so keys on them would mislead. Overrides may change them all.
FIXED: dict[str, Any] = {"options": set(), "override": {"LIBRARY_OVERRIDABLE"}}
HIDDEN: dict[str, Any] = {**FIXED, "options": {"HIDDEN"}}
LENGTH: dict[str, Any] = {**FIXED, "min": 0, "subtype": "DISTANCE", "unit": "LENGTH"}
SPEED: dict[str, Any] = {**FIXED, "min": 0, "unit": "VELOCITY"}
# From 4.5, Blender warns of a path that begins with // unless its property says that it may.
RELATIVE: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()
FILE: dict[str, Any] = {"subtype": "FILE_PATH", "options": RELATIVE}
FOLDER: dict[str, Any] = {"subtype": "DIR_PATH", "options": RELATIVE}
LIST: dict[str, Any] = {**FIXED, "override": {"LIBRARY_OVERRIDABLE", "USE_INSERTION"}}
