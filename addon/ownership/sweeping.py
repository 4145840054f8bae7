"""Deletes what Offbook no longer needs, and hands the animator whatever they changed or use."""

from typing import Any

import bpy

from .record import Kind, Record, has_record, read_record, store_record
from .seal import changes
from .users import users_of


def sweep(
    scene: Any, record: Record, unwanted: set[Any], gone: set[Any], agreed: set[Any]
) -> list[Any]:
    """Takes them out of the record, with all the data that only they used. Returns those kept.

    The animator has deleted the `gone` from the scene, and has `agreed` to lose some others.
    """
    others = (each for each in bpy.data.scenes if each != scene and not each.library)
    elsewhere = {each: read_record(each) for each in others if has_record(each)}
    for each in (scene, *elsewhere):
        store_record(each, {})  # its pointers would count as users
    for block in gone:
        del record[block]
    _delete({block for block in gone if not block.users}, elsewhere)
    kept = []
    while blocks := unwanted or {each for each in record if _is_unused(each, record[each])}:
        kinds, unwanted = {block: record.pop(block) for block in blocks}, set()
        staying = _staying(scene, kinds, agreed)
        for block in (each for each in staying if not each.users):
            block.use_fake_user = True  # or it would be gone the next time the file is opened
        kept += [block for block in staying if kinds[block] not in {Kind.DATA, Kind.COLLECTION}]
        _delete(blocks - staying, elsewhere)
    for other, own in elsewhere.items():
        store_record(other, own)
    return kept


def _is_unused(block: Any, kind: Kind) -> bool:
    if kind == Kind.COLLECTION:
        return not (block.objects or block.children)
    return kind == Kind.DATA and block.users <= block.use_fake_user


def _staying(scene: Any, kinds: Record, agreed: set[Any]) -> set[Any]:
    blocks = {block for block, kind in kinds.items() if block not in agreed or kind == Kind.DATA}
    staying = {block for block in blocks if _is_worth_keeping(block, kinds[block], block in agreed)}
    users = users_of(scene, blocks - staying)
    while used := {each for each in blocks - staying if users[each] - (kinds.keys() - staying)}:
        staying |= used
    return staying


def _is_worth_keeping(block: Any, kind: Kind, is_agreed: bool) -> bool:
    if is_agreed:
        return "use_fake_user" in changes(block)
    return bool(changes(block) if kind == Kind.DATA else changed_with_data(block))


def with_data(block: Any) -> list[Any]:
    """A datablock, an object's data and materials, and the actions that those play."""
    blocks = [block]
    if isinstance(block, bpy.types.Object):
        blocks += filter(None, (block.data, *(slot.material for slot in block.material_slots)))
    animated = filter(None, (getattr(each, "animation_data", None) for each in blocks))
    return blocks + [each.action for each in animated if each.action]


def changed_with_data(block: Any) -> set[str]:
    return set().union(*map(changes, with_data(block)))


def _delete(blocks: set[Any], records: dict[Any, Record]) -> None:
    """Their children stay where they are."""
    for block in blocks:
        records.pop(block, None)
        for record in records.values():
            record.pop(block, None)
    if any(isinstance(block, bpy.types.Object) for block in blocks):
        for child in bpy.data.objects:
            if child.parent in blocks and child not in blocks and not child.library:
                matrix = child.matrix_world.copy()
                child.parent, child.matrix_world = None, matrix
    if blocks:
        bpy.data.batch_remove(blocks)
