"""Makes independent characters from one."""

import math
from typing import Any

from mathutils import Vector

from ...core.world.messages import OffbookError
from .figure import measure
from .parts import check_editable, parts_of
from .stand_in import copy_parts, separate_shape_keys

MOST_COPIES = 2000
SPACING = 0.6  # of the body's height, or else four of its radii


def make_copies(root: Any, count: int) -> list[Any]:
    """New roots, in rows beside the first. They share its meshes, skeleton and clips."""
    check_editable(root)
    if not 0 <= count <= MOST_COPIES:
        raise OffbookError(
            f"Offbook makes up to {MOST_COPIES} copies at a time. For more, use a crowd.", root.name
        )
    figure = measure(root, ())
    spacing = max(SPACING * figure.height, 4 * figure.radius) or 1.0
    columns = math.ceil(math.sqrt(count + 1))
    to_location = root.matrix_parent_inverse.to_3x3()
    if root.parent is not None:
        to_location = root.parent.matrix_world.to_3x3() @ to_location
    parts = parts_of(root)
    collections = [part.users_collection for part in parts]
    roots = []
    for number in range(1, count + 1):
        copies = local_copies(parts)
        for copy, homes in zip(copies, collections, strict=True):
            for collection in _local_homes(homes, root):
                collection.objects.link(copy)
        row, column = divmod(number, columns)
        copies[0].location += to_location.inverted_safe() @ Vector((column, row, 0)) * spacing
        roots.append(copies[0])
    return roots


def local_copies(parts: list[Any]) -> list[Any]:
    """A new character of this file's own, even from linked parts. It is in no collection yet."""
    copies = copy_parts(parts)
    separate_shape_keys(copies)
    for copy in copies:
        # A second override would be parented back to the first when the file is next opened.
        if copy.override_library:
            copy.make_local(clear_liboverride=True)
        copy.offbook.identity, copy.offbook.lock_motion = 0, False
    return copies


def _local_homes(collections: Any, root: Any) -> list[Any]:
    """Nothing can be added to a linked or overridden collection, so its copies go in the scene."""
    local = [each for each in collections if not each.library and not each.override_library]
    return local or [root.users_scene[0].collection]
