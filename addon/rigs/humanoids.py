"""A humanoid's skeleton and controls, as found on its stand-in, which can play any motion."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...core.perform.acting.joints import Build, Joints
from ...core.perform.acting.landmarks import Landmark, find_landmarks
from ...core.perform.library.reference import (
    Recording,
    ReferenceMotion,
    humanoid_skeleton,
    retarget,
)
from ...core.perform.rotations import (
    LEFT,
    about,
    compose,
    from_axes,
    level_axes,
    rotate,
    shortest,
    to_axes,
)
from ...core.perform.skeleton.calibration import calibrate
from ...core.perform.skeleton.mapping import Slots, is_at_ease
from ...core.perform.skeleton.slots import BODY, DIGITS, sided
from ...core.perform.skeleton.tree import NO_BONE, Bones, Tree
from ...core.world.arrays import FLAT, UP, Floats, Ints, angle_of, length, shortest_turn
from ...core.world.clips import ANKLE, HIP, Skeleton
from .anatomy import Foot, rotations
from .controls import Controls, find_controls
from .driving import pose_values
from .motion import BaseValue, Motion, Pose
from .parts import Channel
from .probing import Prober
from .skeleton_map import Found, bones_of, find_map, with_picks
from .stand_in import Node, StandIn

LOOKED_AT = np.linspace(0, 1, 24, endpoint=False)  # phases of its own clip
SAME_FACING = np.radians(25)  # its own clip and its rest pose are then taken to agree
SAME_PLACE, SAME_FLOOR = 0.3, 0.06  # likewise, in legs
FLAT_FOOTED = 25  # per cent of a gait, at least
MOST_SIBLINGS = 1  # to bend one toe of five would look worse than to bend none


@dataclass(frozen=True, eq=False)
class Humanoid:
    part: int
    bones: dict[str, str]
    """Their names, by slot."""
    skeleton: Skeleton
    """In the space in which it stands at the origin and faces +X."""
    facing: float
    origin: Floats
    controls: Controls
    watched: list[tuple[int, str]]
    """The part and the bone, if any, of each node that the controls watch."""
    at_rest: Pose
    """The bones that no control sets, where they have to be put back."""
    in_the_hands: frozenset[Channel]
    skin: Floats
    """Its triangles at rest, in the skeleton's space."""

    @cached_property
    def landmarks(self) -> dict[str, Landmark]:
        return find_landmarks(self.skeleton, self.skin)

    @cached_property
    def stiff(self) -> frozenset[str]:
        """The slots of the trunk that cannot be turned."""
        slots = self.skeleton.slots
        own = (slot for slot in ("Spine", "Chest", "Neck", *sided("Shoulder")) if slot in slots)
        return frozenset(slot for slot in own if not self.controls.turns(slots.index(slot)))

    def joints(
        self, watched: Floats, ground: Floats, heading: Floats, metres: float = 1, scale: float = 1
    ) -> Joints:
        """From the watched nodes' matrices. One of its own units, and one of theirs, is so long."""
        landmarks = {name: each.scaled(metres) for name, each in self.landmarks.items()}
        build, own = (
            Build(self.skeleton.scaled(metres), landmarks, self.stiff),
            self.controls.joints,
        )
        neutral = to_axes(compose(about(UP, np.array(self.facing)), build.neutral))
        from_reference = rotations(self.controls.rest[own]).swapaxes(1, 2) @ neutral
        turns = shortest(compose(from_axes(rotations(watched))[:, own], from_axes(from_reference)))
        return Joints(build, watched[..., 3][:, own] * scale, turns, ground, heading)

    @property
    def feet(self) -> list[Foot]:
        nodes = self.controls.nodes[self.controls.joints[self.skeleton.legs[:, ANKLE:]]]
        return [Foot(*each) for each in nodes.tolist()]

    def nodes_of(self, slots: Collection[str]) -> list[Node]:
        """Of the controls of some slots."""
        return [c.node for c in self.controls.controls if self.skeleton.slots[c.joint] in slots]

    def body(self, facing: float, ground: Floats) -> Skeleton:
        """Without its face and its fingers, in another space."""
        skeleton, count = self.skeleton, sum(slot in BODY for slot in self.skeleton.slots)
        assert skeleton.neutral is not None
        rest = (self.controls.rest[self.controls.joints[:count], :, 3] - ground) @ level_axes(
            facing
        )
        neutral = compose(about(UP, np.array(self.facing - facing)), skeleton.neutral[:count])
        own = skeleton.slots[:count], skeleton.parents[:count], rest, skeleton.legs, neutral
        return Skeleton(*own, skeleton.ankle_height - float(ground[2]))

    def play(self, motion: ReferenceMotion, fps: float) -> Motion:
        """Fingers that the motion says nothing of are left as its other clips have them."""
        has_fingers = any(slot.startswith("Index") for slot in motion.slots)
        posture = retarget(self._as_controlled(motion), self.skeleton)
        in_the_world = posture.in_axes(level_axes(self.facing), 1)
        values = {channel: value[None] for channel, value in self.at_rest.items()}
        values |= pose_values(self.controls, self.skeleton, in_the_world)
        kept = {c: rows for c, rows in values.items() if has_fingers or c not in self.in_the_hands}
        return Motion(motion.seconds * fps, kept)

    def body_at_rest(self) -> dict[Channel, Floats]:
        return {c: value[None] for c, value in self.at_rest.items() if c not in self.in_the_hands}

    def _as_controlled(self, motion: ReferenceMotion) -> ReferenceMotion:
        """A joint of the trunk that cannot be turned goes with its parent, and so must hands."""
        kept = [column for column, slot in enumerate(motion.slots) if slot not in self.stiff]
        return replace(
            motion, slots=tuple(motion.slots[k] for k in kept), turns=motion.turns[:, kept]
        )


def find_humanoid(
    rig: StandIn, armature: Any, part: int, own: Motion | None, base: BaseValue
) -> tuple[Found, Humanoid | None]:
    """`armature` is the animator's own, and `own` is one of its gaits."""
    nodes = np.array([k for k, node in enumerate(rig.nodes) if node.part == part and node.is_bone])
    based = _based(rig, base)
    rig.pose(based)
    rig.matrices()
    bones = bones_of(rig.parts[part], rig.parts)
    poses = own.at(LOOKED_AT) if own else {}
    played = rig.sample(poses) if poses else None
    found = find_map(armature, bones, lambda: record(rig, part, bones, poses, 1) if poses else None)
    slots = with_picks(found, armature, bones)
    if not slots:
        rig.pose(based)
        return found, None
    above = {int(nodes[each]) for each in bones.ancestors(slots["Hips"])}
    cleared = {
        channel: np.asarray(channel.identity())
        for node in nodes.tolist()
        for channel in (rig.nodes[node].rotation, rig.nodes[node].channel("location"))
        if node not in above
    }
    rig.pose(based | cleared)
    humanoid = _measured(rig, part, bones, slots, nodes, played)
    rig.pose(based)
    if humanoid is None:
        return found, None
    keyed = own.values if own else {}
    at_rest = {c: rest for c, rest in cleared.items() if c in keyed or (based[c] != rest).any()}
    return found, replace(humanoid, at_rest=at_rest)


def record(
    rig: StandIn, part: int, bones: Bones, poses: dict[Channel, Floats], seconds: float
) -> Recording:
    """`bones` is the rest pose of the stand-in's armature, as that now stands."""
    nodes = [k for k, node in enumerate(rig.nodes) if node.part == part and node.is_bone]
    rest = np.array([bone.bone.matrix_local for bone in rig.parts[part].pose.bones])
    axes = rotations(np.array(rig.parts[part].matrix_world) @ rest)
    matrices = rig.sample(poses)[:, nodes]
    matrices = matrices if len(matrices) > 1 else np.repeat(matrices, 2, axis=0)
    turns = from_axes(rotations(matrices) @ axes.swapaxes(1, 2))
    return Recording(bones, matrices[..., :3, 3], turns, seconds)


def _based(rig: StandIn, base: BaseValue) -> Pose:
    """As it is in a clip that keys nothing, whichever frame the timeline shows."""
    names = ("location", "scale")
    channels = [c for n in rig.nodes[1:] for c in (n.rotation, *map(n.channel, names))]
    return {channel: np.asarray(base(channel)) for channel in channels}


def _measured(
    rig: StandIn, part: int, bones: Bones, slots: Slots, nodes: Ints, played: Floats | None
) -> Humanoid | None:
    matrices = rig.matrices()
    heads, turns = matrices[nodes, :3, 3], None
    if played is not None and not is_at_ease(slots, heads):
        turns = from_axes(rotations(played[:, nodes]) @ rotations(matrices[nodes]).swapaxes(1, 2))
    neutral = calibrate(slots, heads, turns)
    rest = {slot: heads[bone] for slot, bone in slots.items()}
    skeleton = humanoid_skeleton(rest, neutral, 0)
    joints = nodes[[slots[slot] for slot in skeleton.slots]]
    own_legs = None if played is None else played[..., :3, 3][:, joints[skeleton.legs]]
    facing, origin, floor = _stance(skeleton, own_legs)
    to_own = about(UP, np.array(-facing))
    skeleton = replace(
        skeleton,
        rest=rotate(to_own, skeleton.rest - origin),
        neutral=compose(to_own, np.asarray(skeleton.neutral)),
        ankle_height=floor,
    )
    rig.matrices()
    skin = ((rig.triangles() - origin) @ level_axes(facing)).astype(np.float32)
    tree = Tree.skinned(bones) if bones.skin.any() else Tree.bare(bones)
    fixed = [k for k, slot in enumerate(skeleton.slots) if _is_fixed(slot, slots, tree)]
    adrift = {int(nodes[b]): skeleton.slots.index(s) for b, s in _adrift(tree, slots).items()}
    prober = Prober(rig, float(np.ptp(heads[list(slots.values())], axis=0).max()))
    controls = find_controls(prober, skeleton, joints.tolist(), fixed, adrift)
    if not (controls.moves(0) and all(map(controls.bends, skeleton.legs))):
        return None
    hands = [slots[slot] for slot in sided("Hand")]
    fingers = [int(nodes[b]) for b in range(len(nodes)) if set(hands) & set(bones.ancestors(b))]
    outer = [c.node for c in controls.controls if skeleton.slots[c.joint].startswith(DIGITS)]
    in_the_hands = frozenset(
        channel
        for node in (*(rig.nodes[each] for each in fingers), *outer)
        for channel in (node.rotation, node.channel("location"))
        if node not in [each.node for each in controls.controls if each.to_location is not None]
    )
    names = {slot: bones.names[bone] for slot, bone in slots.items()}
    watched = [
        (n.part, n.name if n.is_bone else "") for n in (rig.nodes[k] for k in controls.nodes)
    ]
    return Humanoid(
        part, names, skeleton, facing, origin, controls, watched, {}, in_the_hands, skin
    )


def _stance(skeleton: Skeleton, own_legs: Floats | None) -> tuple[float, Floats, float]:
    """Its facing, its place and the height of its ankles: at rest, unless its own clip differs."""
    assert skeleton.neutral is not None
    legs, leg = skeleton.rest[skeleton.legs], skeleton.leg_length
    facing = float(angle_of(rotate(skeleton.neutral[0], LEFT))) - np.pi / 2
    origin, floor = legs[:, HIP].mean(axis=0) * FLAT, float(legs[:, ANKLE, 2].min())
    if own_legs is None:
        return facing, origin, floor
    hips = own_legs[:, :, HIP].mean(axis=0)
    own_facing, own_origin = (
        float(angle_of(hips[0] - hips[1])) - np.pi / 2,
        hips.mean(axis=0) * FLAT,
    )
    own_floor = float(np.percentile(own_legs[:, :, ANKLE, 2].min(axis=1), FLAT_FOOTED))
    return (
        own_facing if abs(shortest_turn(np.array(own_facing - facing))) > SAME_FACING else facing,
        own_origin if length(own_origin - origin) > SAME_PLACE * leg else origin,
        own_floor if abs(own_floor - floor) > SAME_FLOOR * leg else floor,
    )


def _is_fixed(slot: str, slots: Slots, tree: Tree) -> bool:
    """Nothing moves the eyes, and a toe or a palm that is one of several stays as it is."""
    siblings = tree.children[tree.parents.get(slots[slot], NO_BONE)]
    if slot.startswith("Hand"):
        return sum(bool(tree.children[each]) for each in siblings) > 2 + MOST_SIBLINGS
    return slot.startswith("Eye") or (slot.startswith("Toe") and len(siblings) > 1 + MOST_SIBLINGS)


def _adrift(tree: Tree, slots: Slots) -> dict[int, str]:
    """Bones that shape the body and hang from none that does, each with the slot above it."""
    slot_of = {bone: slot for slot, bone in slots.items()}
    adrift = {}
    for bone, parent in tree.parents.items():
        above = [slot_of[each] for each in tree.lineage(bone) if each in slot_of]
        if above and bone not in slot_of and parent != tree.bones.parents[bone]:
            adrift[bone] = above[-1]
    return adrift
