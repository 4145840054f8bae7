"""Offbook's settings as a whole: to tell when they have changed, and to copy them."""

from typing import Any

import bpy

UNWATCHED = {"rna_type", "name", "preview_drop", "approved", "takes", "search_for", "search_count"}
UNWATCHED |= {"show_beats"}
UNWATCHED |= {"beats", "shots", "found"}  # results, which baking, filming and searching write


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


def copy_settings(source: Any, target: Any) -> None:
    """Those that have been set. The rows of a list go after the target's own."""
    for setting in source.bl_rna.properties:
        name = setting.identifier
        if name == "rna_type" or not source.is_property_set(name):
            continue
        value = getattr(source, name)
        if setting.type == "COLLECTION":
            for row in value:
                copy_settings(row, getattr(target, name).add())
        elif isinstance(value, bpy.types.PropertyGroup):
            copy_settings(value, getattr(target, name))
        else:
            setattr(target, name, value)
