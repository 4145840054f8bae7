"""A rig's skeleton map: found once, kept on its armature, and corrected there by hand."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.perform.library.cleaning import humanoid_in
from ...core.perform.library.reference import Recording
from ...core.perform.skeleton.mapping import Slots, find_slots, is_symmetrical, stands_upright
from ...core.perform.skeleton.slots import (
    BODY,
    DIGITS,
    PARENTS,
    REQUIRED,
    SIDES,
    finger,
    label_of,
    sided,
)
from ...core.perform.skeleton.tree import NO_BONE, Bones
from ...core.world.arrays import Floats, length, transform
from ...core.world.messages import OffbookError

PICKABLE = (*BODY, "Jaw", *sided("Eye"), *(finger(d, side)[0] for side in SIDES for d in DIGITS))
"""A finger is picked by its first bone."""
DECIMALS = 4
MOST_VERTICES = 30_000  # of a mesh, whose weights are read


@dataclass(frozen=True)
class Found:
    """What was found for a skeleton, before any bone was picked by hand."""

    digest: str
    bones: dict[str, str]


def setting_of(slot: str) -> str:
    return slot.lower().replace(".", "_")


def main_armature(parts: list[Any]) -> Any:
    armatures = [part for part in parts if part.type == "ARMATURE" and part.data.bones]
    return max(armatures, key=lambda part: len(part.data.bones), default=None)


def bones_of(armature: Any, parts: list[Any]) -> Bones:
    """At rest, in the world."""
    bones = [bone.bone for bone in armature.pose.bones]
    places = {bone.name: place for place, bone in enumerate(bones)}
    matrix = np.array(armature.matrix_world, dtype=float)
    return Bones(
        tuple(places),
        np.array([places[bone.parent.name] if bone.parent else NO_BONE for bone in bones]),
        transform(matrix, np.array([bone.head_local for bone in bones])),
        transform(matrix, np.array([bone.tail_local for bone in bones])),
        np.array([bone.use_deform for bone in bones]),
        _skin(armature, parts, places),
        armature.matrix_world.is_negative,
    )


def find_map(armature: Any, bones: Bones, played: Callable[[], Recording | None]) -> Found:
    """The stored one, while the skeleton is the same. A jumbled rest pose needs to be `played`."""
    joints = [bone.head_local.to_tuple(DECIMALS) for bone in armature.data.bones]
    about = (
        bones.names,
        bones.parents.tolist(),
        joints,
        (bones.skin > 0).tolist(),
        bones.is_mirrored,
    )
    digest = hashlib.sha256(repr(about).encode()).hexdigest()
    if (stored := stored_map(armature)).digest == digest and stored.bones:
        return stored
    slots, _ = find_slots(bones) or ({}, None)
    if not (slots and is_symmetrical(slots, bones.heads)) and (recording := played()):
        slots = humanoid_in(recording) or {}
    elif slots and not stands_upright(slots, bones.heads):
        slots = {}
    return Found(digest, {slot: bones.names[bone] for slot, bone in slots.items()})


def stored_map(armature: Any) -> Found:
    text = armature.offbook.skeleton.found
    return Found(**json.loads(text)) if text else Found("", {})


def picked_bones(armature: Any) -> dict[str, str]:
    """The slots that differ from what was found. An emptied one has no name."""
    settings, found = armature.offbook.skeleton, stored_map(armature).bones
    shown = {slot: getattr(settings, setting_of(slot)) for slot in PICKABLE}
    return {slot: name for slot, name in shown.items() if name != found.get(slot, "")}


def store_map(armature: Any, found: Found, keeps_picks: bool = True) -> None:
    if armature.library or (keeps_picks and found == stored_map(armature)):
        return
    shown = found.bones | (picked_bones(armature) if keeps_picks else {})
    settings = armature.offbook.skeleton
    settings.found = json.dumps(vars(found))
    for slot in PICKABLE:
        if getattr(settings, setting_of(slot)) != shown.get(slot, ""):
            setattr(settings, setting_of(slot), shown.get(slot, ""))


def with_picks(found: Found, armature: Any, bones: Bones) -> Slots:
    """Nothing for a rig that is no humanoid. `armature` is the animator's own."""
    picks, names = picked_bones(armature), dict(found.bones)
    if not (picks or names):
        return {}
    for slot, name in picks.items():
        if name and name not in bones.names:
            raise _refusal(armature, f'its {label_of(slot)} is "{name}", and it has no such bone')
        names[slot] = name
        if slot not in BODY:
            names |= _further_knuckles(armature, slot, name)
    slots = {slot: bones.names.index(names[slot]) for slot in PARENTS if names.get(slot)}
    if missing := [label_of(slot) for slot in REQUIRED if slot not in slots]:
        raise _refusal(armature, f"it has no bone for its {', '.join(missing)}")
    for slot in (slot for slot in slots if slot in picks):
        if other := next((s for s in slots if s != slot and slots[s] == slots[slot]), None):
            both = f"{label_of(slot)} and its {label_of(other)}"
            raise _refusal(armature, f'"{names[slot]}" is both its {both}')
    for slot in sided("Forearm", "Hand", "Shin", "Foot"):
        if not length(bones.heads[slots[slot]] - bones.heads[slots[PARENTS[slot]]]):
            raise _refusal(armature, f"its {label_of(PARENTS[slot])} has no length")
    return slots


def _further_knuckles(armature: Any, slot: str, name: str) -> dict[str, str]:
    knuckles, bone = {}, armature.data.bones.get(name)
    while slot := next((child for child, parent in PARENTS.items() if parent == slot), ""):
        bone = bone and next(iter(bone.children), None)
        knuckles[slot] = bone.name if bone else ""
    return knuckles


def _refusal(armature: Any, reason: str) -> OffbookError:
    return OffbookError(
        f'"{armature.name}" cannot be animated: {reason}. Pick another under Cast > Skeleton, or '
        "press Find Bones there.",
        armature.name,
    )


def _skin(armature: Any, parts: list[Any], places: dict[str, int]) -> Floats:
    skin = np.zeros(len(places) + 1)  # the last is for groups that are no bone's
    for part in (part for part in parts if part.type == "MESH"):
        vertices = part.data.vertices
        if part.parent == armature and part.parent_type == "BONE":
            skin[places.get(part.parent_bone, -1)] += len(vertices)
        bones = {group.index: places.get(group.name, -1) for group in part.vertex_groups}
        every = len(vertices) // MOST_VERTICES + 1
        for index in range(0, len(vertices), every) if bones else ():
            for group in vertices[index].groups:
                skin[bones.get(group.group, -1)] += group.weight * every
    return skin[:-1]
