"""Finds a scene's baked crowds, reads their motion back, and takes them away."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...core.perform.pose_cache import ABSENT
from ...core.world.arrays import Floats, Ints
from ...core.world.clock import Clock
from ...core.world.messages import OffbookError
from ...core.world.take import Take
from ..ownership import Kind, Transaction, adopt, changes, is_sealed, owned
from .crowd_data import data_under, read_column
from .store import stored_take, take_fingerprint

RECORD = "offbook_members"
"""On the object that shows a crowd's members: their crowd, and where their points are."""
MODIFIER = "Offbook Crowd"
HIDDEN_AREA = {"hide_render": True, "display_type": "WIRE"}
_SHOWN_AREA = "offbook_shown_area"
"""On a crowd's own object, so that it follows a duplicate: how it looked before it was hidden."""
_PER_ROW = {
    "position": np.float32(0),
    "heading": np.float32(0),
    "tilt": np.float32(0),
    "aloft": np.False_,
    "present": np.True_,
    "walk": np.int8(0),
}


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
    tables = [record["members"], *record["spools"].values()] if "spools" in record else []
    blocks = [*tables, *([modifier.node_group] if modifier else [])]
    return list(dict.fromkeys(each for block in blocks for each in data_under(block)))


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
    takes = [take, *(kept_motion(each, take.clock) for each in crowds_in(scene, take))]
    if len(takes) == 1:
        return take
    purposes = tuple(dict.fromkeys(purpose for each in takes for purpose in each.purposes))
    arrays: dict[str, Any] = {
        name: np.concatenate([_filled(each, name, usual) for each in takes], axis=1)
        for name, usual in _PER_ROW.items()
        if any(getattr(each, name) is not None for each in takes)
    }
    clip = np.concatenate([_clips_among(purposes, each) for each in takes], axis=1)
    models = [np.zeros(len(take.identities), dtype=int), *(each.model for each in takes[1:])]
    return replace(take, clip=clip, purposes=purposes, model=np.concatenate(models), **arrays)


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
    record = members[RECORD]
    own = Clock(**record["clock"])
    take = _stored_motion(record, own)
    if own == clock:
        return take
    steps = own.nearest_steps(clock.step_frames)
    arrays = {name: getattr(take, name) for name in (*_PER_ROW, "clip")}
    retimed: dict[str, Any] = {name: a[steps] for name, a in arrays.items() if a is not None}
    return replace(take, clock=clock, **retimed)


def looks_in(table: Any) -> dict[int, int]:
    """By spawn number, from a table of members. In older bakes, each model has one look."""
    column = "look" if "look" in table.data.attributes else "model"
    spawns, looks = (read_column(table, name).tolist() for name in ("id", column))
    return dict(zip(spawns, looks, strict=True))


def _stored_motion(record: Any, clock: Clock) -> Take:
    shape = clock.steps, record["rows"]
    position, heading = np.zeros((*shape, 3), dtype=np.float32), np.zeros(shape, dtype=np.float32)
    tilt = np.zeros((*shape, 2), dtype=np.float32) if record["tilts"] else None
    present, doing = np.zeros(shape, dtype=bool), np.zeros(shape, dtype=np.int16)
    models = np.zeros(record["rows"], dtype=int)
    if "members" in record:
        rows = read_column(record["members"], "id")
        models[rows] = read_column(record["members"], "model")
    for first, chunk in record.get("spools", {}).items():
        count = len(chunk.data.vertices) // len(rows)
        at = slice(int(first), int(first) + count), rows
        position[at] = read_column(chunk, "position").reshape(count, -1, 3) * record["scale"]
        heading[at] = read_column(chunk, "heading").reshape(count, -1)
        present[at] = read_column(chunk, "reel").reshape(count, -1) != ABSENT
        if "doing" in chunk.data.attributes:
            doing[at] = read_column(chunk, "doing").reshape(count, -1)
        if tilt is not None:
            angles = [read_column(chunk, name).reshape(count, -1) for name in ("pitch", "bank")]
            tilt[at] = np.stack(angles, axis=-1)
    return Take(
        clock,
        (),
        position,
        heading,
        tilt=tilt,
        aloft=None if tilt is None else doing % 2 == 1,
        present=present,
        clip=doing // 2 - 1,
        purposes=tuple(record["purposes"].split("\n")) if record["purposes"] else (),
        model=models,
    )


def _filled(take: Take, name: str, usual: Any) -> Any:
    if (array := getattr(take, name)) is not None:
        return array
    shape = (*take.heading.shape, 2) if name == "tilt" else take.heading.shape
    return np.full(shape, usual)


def _clips_among(purposes: tuple[str, ...], take: Take) -> Ints:
    numbers = np.array([*map(purposes.index, take.purposes), -1], dtype=np.int16)
    return numbers[np.full(take.heading.shape, -1) if take.clip is None else take.clip]
