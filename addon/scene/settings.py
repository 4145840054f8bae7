"""Offbook's settings as plain values, to tell when they have changed."""

from typing import Any

import bpy

UNWATCHED = {"rna_type", "name", "preview_drop", "approved", "takes", "search_for", "search_count"}
UNWATCHED |= {"shots", "found"}  # results, which filming and searching write


def values_of(group: Any) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for setting in group.bl_rna.properties:
        name = setting.identifier
        if name in UNWATCHED or setting.is_hidden:
            continue
        value = getattr(group, name)
        if setting.type == "COLLECTION":
            value = [values_of(item) for item in value]
        elif isinstance(value, bpy.types.PropertyGroup):
            value = values_of(value)
        values[name] = value[:] if getattr(setting, "is_array", False) else value
    return values
