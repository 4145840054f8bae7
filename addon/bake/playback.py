"""Plays back a few frames of a bake, and names whatever keeps it from playing as it was baked."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Matrix

from ...core.world.arrays import Floats, length, shortest_turn
from ...core.world.messages import Level, Message
from ...core.world.take import Take
from .. import actions, baked
from ..scene.characters import Member, baked_feet
from ..scene.conflicts import is_moved_by_physics, keyed_range, own_curves
from ..scene.read import Reading
from ..scene.roles import ancestors
from ..scene.slips import view_layer_of
from ..scene.timeline import playing
from ..scene.undeformed import undeformed
from ..spatial.geometry import world_matrix
from ..spatial.stance import parent_space, turn_of

EVEN_STEPS, MOST_STEPS_CHECKED = 5, 24
OFF_ITS_BAKE = 0.15  # metres
OWN_TURNING = 0.35  # radians of its own turning that still read as facing the way it goes
MOST_TILT_CHECKED = 0.2  # radians of a flier's tilt, beyond which its heading cannot be read off
UNMOVED = 1e-3
PLACING = ("location", "rotation_", "delta_location", "delta_rotation_")


@dataclass(eq=False)
class Mark:
    """Where a character or a prop should be at one step."""

    member: Member
    step: int
    position: Floats
    heading: float
    """NaN if it does not matter."""
    played: Callable[[], Any]
    scale: float
    bounces: bool = False
    """Whether keys of its own lift it, which takes it off no way."""

    def miss(self) -> float:
        """At the present frame. Above 1, it shows."""
        member, matrix = self.member, self.played()
        offset = np.array(matrix.translation) * self.scale - self.position
        offset[2] *= not self.bounces
        heading = member.body.heading + turn_of(matrix) - turn_of(member.stance.matrix)
        turn = np.nan_to_num(abs(shortest_turn(np.array(heading - self.heading))))
        return float(
            max(length(offset) / max(OFF_ITS_BAKE, member.body.radius), turn / OWN_TURNING)
        )


def overridden(scene: Any, reading: Reading, take: Take) -> list[Message]:
    """A warning for each character and prop that does not play as a Take has it."""
    marks = [*_characters_marks(reading, take), *_props_marks(reading, take)]
    frames, messages = take.clock.step_frames, dict[Any, Message]()
    if not marks:
        return []
    skins = [obj for obj in scene.objects if any(m.type == "ARMATURE" for m in obj.modifiers)]
    with playing(scene), undeformed(scene, skins):
        for step in sorted({mark.step for mark in marks}):
            frame = round(float(frames[step]), 5)
            scene.frame_set(math.floor(frame), subframe=frame % 1)
            for mark in (mark for mark in marks if mark.step == step):
                root = mark.member.root
                if root not in messages and mark.miss() > 1:
                    text = _culprit(scene, mark, frame)
                    messages[root] = Message(Level.WARNING, text, root.name, round(frame))
    return list(messages.values())


def _is_plain(obj: Any) -> bool:
    """Whether nothing but its bake has any hold on it."""
    animation = obj.animation_data
    if obj.parent or obj.constraints or obj.rigid_body or not animation or animation.drivers:
        return False
    is_whole = animation.action_influence == 1 and animation.action_blend_type == "REPLACE"
    is_soloed = any(track.is_solo for track in animation.nla_tracks)
    is_active = baked.motion_of(obj) is not None and animation.action == baked.motion_of(obj)
    is_keyed = any(curve.data_path.startswith(PLACING) for curve in own_curves(obj))
    return is_active and is_whole and not is_soloed and not is_keyed


def _characters_marks(reading: Reading, take: Take) -> Iterator[Mark]:
    members = {
        row: member
        for row, member in enumerate(reading.members)
        if member.is_simulated
        and not _is_plain(member.root)
        # Physics cannot be played out of order.
        and not any(map(is_moved_by_physics, ancestors(member.root)))
    }
    last = int(np.searchsorted(take.clock.step_frames, take.clock.last_frame, side="right")) - 1
    steps = np.linspace(0, last, EVEN_STEPS).astype(int).tolist()
    for row in members:  # a limit shows where it goes furthest, or turns most
        poses = np.column_stack([take.position[: last + 1, row], take.heading[: last + 1, row]])
        steps += [*poses.argmin(axis=0).tolist(), *poses.argmax(axis=0).tolist()]
    steps = [*dict.fromkeys(steps)][:MOST_STEPS_CHECKED]
    for row, member in members.items():
        played = baked_feet(member.root, member.stance, member.body, reading.scale)
        ranges = member.by_hand.ranges if member.by_hand else ()
        bounces = keyed_range(member.root, "location", (2,)) > 0
        mounted = [r for r in take.rides if r.character == row and r.mount is not None]
        # A back takes its rider off the Take's marks, as it should.
        for step in (k for k in steps if not any(r.start <= k <= r.end for r in mounted)):
            is_there = take.present is None or take.present[max(step - 1, 0) : step + 2, row].all()
            if is_there and not any(r.first - r.blend <= step <= r.last + r.blend for r in ranges):
                heading = float(take.heading[step, row])
                if take.tilt is not None and np.abs(take.tilt[step, row]).max() > MOST_TILT_CHECKED:
                    heading = math.nan
                position = take.position[step, row]
                yield Mark(member, step, position, heading, played, reading.scale, bounces)


def _props_marks(reading: Reading, take: Take) -> Iterator[Mark]:
    """As each changes hands. One that is pinned up is tipped off its base by then."""
    for each in take.handovers:
        prop = reading.props.get(each.prop)
        is_seen = each.turn is None and each.step < take.clock.steps - 1
        if prop and is_seen and (prop.is_kept or not _is_plain(prop.root)):
            played = baked_feet(prop.root, prop.stance, prop.body, reading.scale)
            yield Mark(prop, each.step, np.array(each.base), math.nan, played, reading.scale)


def _culprit(scene: Any, mark: Mark, frame: float) -> str:
    """It works back from the world to the keys: physics, constraints, parents, and channels."""
    root, name = mark.member.root, mark.member.root.name
    if not _alike(world_matrix(root), parent_space(root) @ root.matrix_basis):
        if is_moved_by_physics(root):
            return f"{name} is a rigid body, which ignores keys. Tick Animated in its Physics tab."
        if constraint := _harmful_constraint(scene, root, mark):
            return f'The constraint "{constraint.name}" overrides how {name} moves. Switch it off.'
    if not _alike(parent_space(root), Matrix(mark.member.parent_spaces[mark.step].tolist())):
        return _parents_fault(scene, mark)
    if mark.member.is_kept:
        return (
            f'"{name}" is locked or was edited by hand, and is not where it changes hands on '
            f"frame {frame:.0f}. Move its keys there, or unlock or Clear it and Bake again."
        )
    return _channels_fault(mark.member, frame)


def _alike(one: Any, other: Any) -> bool:
    return bool(np.allclose(np.array(one), np.array(other), atol=UNMOVED))


def _harmful_constraint(scene: Any, obj: Any, mark: Mark) -> Any:
    """The one without which the mark is missed least, or else the last that does anything."""
    misses, now, before = {}, mark.miss(), mark.played()
    for constraint in [each for each in obj.constraints if each.enabled]:
        constraint.enabled = False
        try:
            view_layer_of(scene).update()
            if not _alike(before, mark.played()):
                misses[constraint] = mark.miss()
        finally:
            constraint.enabled = True
    view_layer_of(scene).update()
    best = min(misses, key=misses.__getitem__, default=None)
    if best is not None and (misses[best] < now or len(misses) > 1):
        return best
    # Two that do the same hide each other.
    working = [each for each in obj.constraints if each.enabled and each.influence]
    return working[-1] if len(working) > 1 and not misses else None


def _parents_fault(scene: Any, mark: Mark) -> str:
    """Keyed parents were allowed for. This one moves otherwise now that the bake is written."""
    name = mark.member.root.name
    for parent in ancestors(mark.member.root):
        if constraint := _harmful_constraint(scene, parent, mark):
            return (
                f'The constraint "{constraint.name}" on "{parent.name}" overrides how its child '
                f"{name} moves. Switch it off, or clear {name}'s parent."
            )
        if driven := _driven(parent):
            return (
                f'The driver on the {driven} of "{parent.name}" overrides how its child {name} '
                f"moves. Delete it, or clear {name}'s parent."
            )
    parent = mark.member.root.parent.name
    return f'"{parent}" carries its child {name} off its way. Clear {name}\'s parent.'


def _channels_fault(member: Member, frame: float) -> str:
    root, name, animation = member.root, member.root.name, member.root.animation_data
    changed = _changed_channels(member, frame)
    if driven := _driven(root, changed):
        return f"The driver on its {driven} overrides how {name} moves. Delete the driver."
    if changed & baked.baked_paths(baked.motion_of(root)):
        if any(track.is_solo for track in animation.nla_tracks):
            return f"{name} has a soloed NLA track, which hides its bake. Turn the star off."
        if not animation.use_nla:
            return f"{name}'s NLA is switched off, which hides its bake. Tick it in the NLA editor."
        return (
            f"{name}'s bake is weakened or covered in the NLA. In the NLA editor, set its "
            "action's Influence to 1 and its Blending to Replace, and mute what lies over it."
        )
    if any(path.startswith("rotation_") for path in changed):
        return f"{name} has rotation keys of its own, which turn it off its way. Delete them."
    if "location" in changed:
        return f"{name} has location keys of its own, which take it off its way. Delete them."
    return f"{name} does not play as it was baked. Look for keys or drivers on its scale."


def _changed_channels(member: Member, frame: float) -> set[str]:
    """The root's properties that do not have the values that the bake counted on."""
    root, stance = member.root, member.stance
    changed = {
        curve.data_path
        for curve in actions.fcurves(baked.motion_of(root))
        if curve.data_path.startswith(PLACING)
        and abs(getattr(root, curve.data_path)[curve.array_index] - curve.evaluate(frame)) > UNMOVED
    }
    if not _alike(root.location, stance.location):
        changed.add("location")
    turning = "rotation_quaternion" if root.rotation_mode == "QUATERNION" else "rotation_euler"
    own = getattr(root, turning)
    own = own.normalized() if root.rotation_mode == "QUATERNION" else own.to_quaternion()
    if root.rotation_mode != "AXIS_ANGLE" and not _alike(
        own.to_matrix(), stance.rotation.to_matrix()
    ):
        changed.add(turning)
    return changed


def _driven(obj: Any, among: set[str] | None = None) -> str:
    """The label of a property that places an object and has a driver, or nothing."""
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    paths = (each.data_path for each in drivers if not each.mute)
    path = next((p for p in paths if (p.startswith(PLACING) if among is None else p in among)), "")
    return obj.bl_rna.properties[path].name if path else ""
