"""Keeps the rows that are added to a list on a library override.

Blender finds such rows again by name. Of those that have none, it loses all but two on loading.
"""

import uuid
from collections.abc import Callable
from typing import Any

import bpy

LISTS = ("goals", "clips", "hand_ranges")


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def name_rows(*_: Any) -> None:
    """Before each save. Local objects too, since another file may link and override them."""
    objects: Any = bpy.data.objects
    for obj in objects:
        if obj.library or not obj.is_property_set("offbook"):
            continue
        original = obj.override_library and obj.override_library.reference
        for name in LISTS:
            _name_own(obj.offbook, original and original.offbook, name)
        for group in obj.offbook.groups:
            _name_own(group, original and original.offbook.groups.get(group.name), "stops")


def _name_own(owner: Any, original: Any, name: str) -> None:
    linked = len(getattr(original, name)) if original else 0
    for row in getattr(owner, name)[linked:]:
        row.name = row.name or uuid.uuid4().hex


def edit_rows(operator: Any, edit: Callable[..., None], *places: int) -> bool:
    """Remove, move or clear rows. Blender refuses for linked ones, and the operator says so."""
    try:
        edit(*places)
    except TypeError:
        operator.report({"ERROR"}, "That is listed in the linked file. Change the list there.")
        return False
    return True
