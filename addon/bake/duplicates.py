"""A character or a prop that is duplicated or appended brings copies of its baked actions.

They are no version that the animator has put by, so Offbook takes them on with their object.
"""

from collections.abc import Iterable
from typing import Any

from .. import baked, ownership
from ..baked.store import take_fingerprint
from ..ownership import Transaction
from .faces import face_strips
from .performance import performed_actions


def is_duplicate(obj: Any) -> bool:
    """Or renamed since its last bake, which cannot be told from that."""
    return bool(obj.offbook.identity_name != obj.name)


def adopt_duplicates(
    objects: Iterable[Any], undo: Transaction, even_if_changed: bool = False
) -> None:
    is_first_bake = not take_fingerprint(undo.scene)
    for obj in objects:
        action = baked.motion_of(obj)
        if action and not undo.owns(action) and (is_first_bake or is_duplicate(obj)):
            faces = {face.strip.action for face in face_strips([obj])} - {None}
            for each in {action, *performed_actions(obj), *faces}:
                if not each.library and (even_if_changed or not ownership.changes(each)):
                    undo.adopt(each)
