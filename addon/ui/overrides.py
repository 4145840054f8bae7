"""Keeps the rows that are added to a list on a library override.

Blender finds such rows again by name. Of those that have none, it loses all but two on loading.
"""

import uuid
from typing import Any

import bpy

LISTS = ("goals", "clips")


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def name_rows(*_: Any) -> None:
    """Before each save. Local objects too, since another file may link and override them."""
    objects: Any = bpy.data.objects
    for obj in objects:
        if obj.library or not obj.is_property_set("offbook"):
            continue
        original = obj.override_library and obj.override_library.reference
        for name in LISTS:
            linked = len(getattr(original.offbook, name)) if original else 0
            for row in getattr(obj.offbook, name)[linked:]:
                row.name = row.name or uuid.uuid4().hex
