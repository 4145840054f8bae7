"""Finds the bones that really move a leg, the hips and the head, by nudging them.

A bone that deforms the mesh may obey constraints, and then it is some other bone that has to be
keyed. Trying each is the one test that works for any rig.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from mathutils import Quaternion

from ...core.perform.rotations import compose
from ...core.world.arrays import Floats, length
from .anatomy import SAME_PLACE, Foot, find_hip_and_knee, nodes_at, rotations
from .motion import QUATERNION
from .names import body_part
from .parts import Channel, read_property
from .stand_in import Node, StandIn

NUDGE_ANGLE = 0.2  # radians
NUDGE_DISTANCE = 0.005  # of the body's height
TOLERANCE = 0.2  # of a nudge
NEAR_THE_FOOT = 0.15  # of the body's height
NEAR_THE_HIPS = 0.25


@dataclass(frozen=True, eq=False)
class Mover:
    """A bone to move. Its matrix turns a shift in the stand-in's world into a location."""

    node: int
    to_location: Floats


@dataclass(frozen=True, eq=False)
class Leg:
    joints: tuple[int, int, int, int]  # hip, knee, ankle and sole
    thigh: int | None  # the nodes to turn, where turning them works
    shin: int | None
    foot: int | None
    mover: Mover | None  # for a foot that the shin does not carry


@dataclass(frozen=True, eq=False)
class Controls:
    nodes: list[Node]
    legs: dict[Foot, Leg]
    hips: Mover | None
    neck: list[int]  # from the body outwards

    def channels(self) -> list[Channel]:
        legs = self.legs.values()
        turned = [*self.neck, *(node for leg in legs for node in (leg.thigh, leg.shin, leg.foot))]
        movers = [self.hips, *(leg.mover for leg in legs)]
        return [
            *(self.nodes[node].rotation for node in turned if node is not None),
            *(self.nodes[mover.node].channel("location") for mover in movers if mover),
        ]


def find_controls(
    rig: StandIn, walk: Floats, feet: list[Foot], keyed: Iterable[Channel], height: float
) -> Controls:
    prober = _Prober(rig, walk, set(keyed), height)
    legs = {foot: leg for foot in feet if (leg := _find_leg(prober, foot, feet))}
    if len(legs) < len(feet):
        legs = {}
    neck = _find_neck(prober)
    return Controls(rig.nodes, legs, _find_hips(prober, list(legs.values()), neck), neck)


class _Prober:
    def __init__(self, rig: StandIn, walk: Floats, keyed: set[Channel], height: float) -> None:
        self.rig, self.walk, self.keyed, self.height = rig, walk, keyed, height
        self.before = rig.matrices()

    def near(self, node: int, distance: float) -> list[int]:
        """The bones that stay near a node. Those that the clips animate come first."""
        nodes = self.rig.nodes

        def rank(other: int) -> tuple[bool, bool, bool]:
            channels = (nodes[other].rotation, nodes[other].channel("location"))
            return self.keyed.isdisjoint(channels), nodes[other].constrained, other != node

        found = nodes_at(self.walk, node, distance * self.height)
        return sorted((other for other in found if nodes[other].is_bone), key=rank)

    def turner(self, node: int) -> int | None:
        return next((each for each in self.near(node, SAME_PLACE) if self.turns(each, node)), None)

    def turns(self, control: int, node: int) -> bool:
        """Whether a node turns just as a control does."""
        if self.rig.nodes[control].rotation_mode == "AXIS_ANGLE":
            return False
        pair = [control, node]
        after = rotations(self.turned(control)[pair])
        own, followed = after @ rotations(self.before[pair]).transpose(0, 2, 1)
        amount = np.linalg.norm(own - np.eye(3))
        return bool(
            amount > NUDGE_ANGLE / 2 and np.linalg.norm(followed - own) < TOLERANCE * amount
        )

    def turned(self, control: int) -> Floats:
        channel = self.rig.nodes[control].rotation
        value = self._value(channel)
        if channel.property == QUATERNION:
            return self._with(channel, compose(value, np.array(Quaternion((1, 1, 1), NUDGE_ANGLE))))
        return self._with(channel, value + NUDGE_ANGLE / np.sqrt(3))

    def mover(self, control: int, moved: list[int], still: list[int]) -> Mover | None:
        """The control as a mover, if it carries some nodes and leaves others where they are."""
        channel = self.rig.nodes[control].channel("location")
        distance = NUDGE_DISTANCE * self.height
        amount = distance / length(self.before[control, :3, 0])
        columns = []
        for nudge in np.eye(3) * amount:
            shifts = (self._with(channel, self._value(channel) + nudge) - self.before)[:, :3, 3]
            errors = np.concatenate([shifts[moved] - shifts[control], shifts[still]])
            if length(shifts[control]) < distance / 2 or length(errors).max() > distance / 2:
                return None
            columns.append(shifts[control] / amount)
        return Mover(control, np.linalg.pinv(np.column_stack(columns)))

    def _value(self, channel: Channel) -> Floats:
        return np.asarray(read_property(self.rig.parts[channel.part], channel.path))

    def _with(self, channel: Channel, value: Floats) -> Floats:
        original = self._value(channel)
        self.rig.pose({channel: value})
        matrices = self.rig.matrices()
        self.rig.pose({channel: original})
        return matrices


def _find_leg(prober: _Prober, foot: Foot, feet: list[Foot]) -> Leg | None:
    found = find_hip_and_knee(prober.rig, prober.walk, foot, feet, prober.height)
    if found is None:
        return None
    joints = (*found, foot.ankle, foot.sole)
    thigh, shin = map(prober.turner, found)
    if thigh is None or shin is None:
        thigh = shin = None
    else:
        carried = length((prober.turned(thigh) - prober.before)[foot.ankle, :3, 3])
        if carried > NUDGE_DISTANCE * prober.height:
            return Leg(joints, thigh, shin, prober.turner(foot.ankle), None)
    others = [other.ankle for other in feet if other != foot]
    for control in prober.near(foot.ankle, NEAR_THE_FOOT):
        if mover := prober.mover(control, [foot.ankle, foot.sole], others):
            turner = control if prober.turns(control, foot.ankle) else None
            return Leg(joints, thigh, shin, turner, mover)
    return None


def _find_hips(prober: _Prober, legs: list[Leg], neck: list[int]) -> Mover | None:
    if not legs:
        return None
    hips = [leg.joints[0] for leg in legs]
    free_feet = [leg.mover.node for leg in legs if leg.mover]
    carriers = [node for node in prober.rig.ancestors(hips[0]) if prober.rig.nodes[node].is_bone]
    carriers = [node for node in carriers if not prober.rig.nodes[node].constrained]
    candidates = dict.fromkeys([*carriers, *prober.near(hips[0], NEAR_THE_HIPS)])
    movers = (prober.mover(control, hips + neck, free_feet) for control in candidates)
    return next(filter(None, movers), None)


def _find_neck(prober: _Prober) -> list[int]:
    nodes = prober.rig.nodes

    def named(word: str) -> list[int]:
        found = [index for index, node in enumerate(nodes) if body_part(node.name) == (word, "")]
        found = [index for index in found if index > 0 and not nodes[index].constrained]
        return sorted(found, key=lambda index: not nodes[index].is_bone)

    head = next((node for node in named("head") if prober.turns(node, node)), None)
    if head is None:
        return []
    neck = next((node for node in named("neck") if prober.turns(node, head)), None)
    return [head] if neck is None else [neck, head]
