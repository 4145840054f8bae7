"""Blender opens a file whose libraries are missing, with empty stand-ins for what they held."""

from typing import Any

import bpy

from ...core.world.messages import OffbookError

KINDS = (
    "scenes", "collections", "objects", "meshes", "curves", "armatures", "actions",
    "node_groups", "materials", "texts",
)  # fmt: skip


def check_libraries(scene: Any) -> None:
    """Refuse a scene that uses anything which could not be loaded."""
    kinds = KINDS if bpy.data.libraries else ()
    missing = [block for kind in kinds for block in getattr(bpy.data, kind) if block.is_missing]
    data: Any = bpy.data
    users = data.user_map() if missing else {}
    for block in missing:
        line, seen = [block], {block}
        for each in line:
            further = users[each] - seen
            seen |= further
            line.extend(further)
        if scene in seen:
            raise OffbookError(_complaint(block))


def _complaint(block: Any) -> str:
    library = block.library or block.override_library.reference.library
    return (
        f'"{block.name}" is missing: it is linked from "{library.filepath}", which cannot be '
        "found or no longer holds it. In the Outliner's Blender File view, right-click the "
        "library and choose Relocate."
    )
