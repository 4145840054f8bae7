"""Finds a scene's baked crowds, reads their motion back, and takes them away."""

from typing import Any

import bpy
import numpy as np

from ...core.world.arrays import Floats
from ...core.world.clock import Clock
from ...core.world.messages import OffbookError
from ...core.world.take import Take
from ..ownership import Kind, Transaction, adopt, changes, is_sealed, owned
from .crowd_data import data_under, read_column
from .crowd_motion import with_members
from .store import stored_take, take_fingerprint

RECORD = "offbook_members"
"""On the object that shows a crowd's members: their crowd, and where their points are."""
MODIFIER = "Offbook Crowd"
HIDDEN_AREA = {"hide_render": True, "display_type": "WIRE"}
_SHOWN_AREA = "offbook_shown_area"
"""On a crowd's own object, so that it follows a duplicate: how it looked before it was hidden."""


def baked_crowds(scene: Any) -> list[Any]:
    """The objects that show members, in the order of the last bake's rows."""
    found = (obj for obj in owned(scene, Kind.MEMBERS) if RECORD in obj)
    return sorted(found, key=lambda obj: obj[RECORD]["identity"])


def crowd_of(members: Any) -> Any:
    return members[RECORD].get("crowd")


def members_of(scene: Any, crowd: Any) -> Any:
    return next((each for each in baked_crowds(scene) if crowd_of(each) == crowd), None)


def sort_out_copies(scene: Any) -> None:
    """Members that were duplicated or appended along with their crowd are that crowd's.

    Any other copy is the animator's, and forgets the crowd, so that it is never taken for those.
    """
    copies = {obj for obj in scene.objects if RECORD in obj and not obj.library}
    recorded = {block for each in bpy.data.scenes for block in owned(each, Kind.MEMBERS)}
    for obj in sorted(filter(crowd_of, copies - recorded), key=lambda obj: obj.name):
        crowd = crowd_of(obj)
        is_new = crowd.offbook.identity_name != crowd.name or not take_fingerprint(scene)
        if not is_new or members_of(scene, crowd):
            del obj[RECORD]["crowd"]
            continue
        adopt(scene, obj, Kind.MEMBERS)
        for block in set(played_data(obj)).difference(owned(scene, Kind.DATA), [None]):
            if is_sealed(block):
                adopt(scene, block)


def modifier_of(members: Any) -> Any:
    """The one that plays the crowd, under whatever name."""
    trees = [each for each in members.modifiers if each.type == "NODES"]
    ours = (each for each in trees if each.node_group and is_sealed(each.node_group))
    return next(ours, next((each for each in trees if each.name == MODIFIER), None))


def played_data(members: Any) -> list[Any]:
    """All the hidden data that holds the members' motion. None stands for what was deleted."""
    record, modifier = members[RECORD], modifier_of(members)
    tables = [record[name] for name in ("members", "doings") if name in record]
    tables += [each for name in ("spools", "indexes") for each in record.get(name, {}).values()]
    return data_under([*tables, *([modifier.node_group] if modifier else [])])


def is_intact(members: Any) -> bool:
    return None not in played_data(members)


def is_edited(members: Any) -> bool:
    """Whether the animator has changed its nodes or its points, which a bake would replace."""
    found = (changes(block) for block in played_data(members) if block)
    return any(changed - {"name", "use_fake_user"} for changed in found)


def hide_area(area: Any) -> None:
    if area.library is None and _SHOWN_AREA not in area:
        area[_SHOWN_AREA] = {name: getattr(area, name) for name in HIDDEN_AREA}
        for name, value in HIDDEN_AREA.items():
            setattr(area, name, value)


def show_area(area: Any) -> None:
    """What the animator has set since it was hidden stays."""
    if area is not None and area.library is None and _SHOWN_AREA in area:
        for name, value in area.pop(_SHOWN_AREA).items():
            if getattr(area, name) == HIDDEN_AREA[name]:
                setattr(area, name, value)


def remove_members(objects: list[Any], undo: Transaction) -> None:
    """Call when nothing more can fail. Their areas are shown as they were."""
    for members in objects:
        show_area(crowd_of(members))
    undo.discard(objects)


def crowds_in(scene: Any, take: Take) -> list[Any]:
    """Those that show a Take's members, and none appended from another bake."""
    found = {each[RECORD]["identity"]: each for each in baked_crowds(scene) if is_intact(each)}
    return [found[identity] for identity, _ in take.crowds if identity in found]


def check_whole(take: Take) -> None:
    if take.heading.shape[1] != len(take.identities) + sum(rows for _, rows in take.crowds):
        raise OffbookError(
            "A crowd's members were deleted after the last bake. Bake again, with Approved off."
        )


def whole_take(scene: Any) -> Take | None:
    """The last bake's Take with a row for every crowd member too, after the single characters."""
    take = stored_take(scene)
    if take is None:
        return None
    records = [each[RECORD] for each in crowds_in(scene, take)]
    return with_members(take, records) if records else take


def member_sizes(members: Any) -> Floats:
    """By spawn number: radius and height, in metres. Zero for one who never appears."""
    record = members[RECORD]
    sizes = np.zeros((record["rows"], 2))
    if table := record.get("members"):
        columns = [read_column(table, name) for name in ("radius", "height")]
        sizes[read_column(table, "id")] = np.column_stack(columns) * record["scale"]
    return sizes


def kept_motion(members: Any, clock: Clock) -> Take:
    """One crowd's stored motion as it now plays, at each step of a clock."""
    nobody = Take(clock, (), np.zeros((clock.steps, 0, 3)), np.zeros((clock.steps, 0)))
    return with_members(nobody, [members[RECORD]])


def looks_in(table: Any, column: str = "look") -> dict[int, int]:
    """By spawn number, from a table of members: each one's `look`, or its `outfit`.

    In older bakes, a look has one outfit and a model one look.
    """
    column = next(name for name in (column, "look", "model") if name in table.data.attributes)
    spawns, looks = (read_column(table, name).tolist() for name in ("id", column))
    return dict(zip(spawns, looks, strict=True))
