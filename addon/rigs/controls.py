"""Finds the controls of a skeleton's joints: the bones themselves, or a control rig's handles."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...core.world.arrays import Floats, Ints, length
from ...core.world.clips import Skeleton
from .parts import Channel
from .probing import TOLERANCE, Prober, Response
from .stand_in import Node

NEAR = 0.25  # of the body's height: how far a control may be from its joint
TOPS, ENDS = ("UpperArm", "Thigh"), ("Hand", "Foot")
ROOT = -1
"""As a carrier: the character's root object, which is the last node that is watched."""


@dataclass(frozen=True, eq=False)
class Control:
    node: Node
    watched: int
    """Its place among the nodes that are watched."""
    joint: int
    """The one that it goes with."""
    shares: Floats
    """By joint: how much of that one's turn reaches it without being keyed."""
    carrier: int
    """The joint that takes it along, or ROOT."""
    own_turn: Floats
    """As it was probed."""
    turns: bool = True
    only_twists: bool = False
    """It swivels an IK limb about its own length."""
    to_location: Floats | None = None
    """If it is moved: from a shift in its carrier's space."""


@dataclass(frozen=True, eq=False)
class Controls:
    controls: tuple[Control, ...]
    nodes: Ints
    """Those that are watched: the joints', then any other controls', then the root."""
    joints: Ints
    """The place of each among those."""
    rest: Floats  # (watched, 3, 4)

    def within(self, skeleton: Skeleton) -> list[Control]:
        return [each for each in self.controls if each.joint < len(skeleton.slots)]

    def channels(self, skeleton: Skeleton) -> list[Channel]:
        own = self.within(skeleton)
        moved = [each.node.channel("location") for each in own if each.to_location is not None]
        return [*(each.node.rotation for each in own if each.turns), *moved]

    def turns(self, joint: int) -> bool:
        return any(c.joint == joint and c.turns and not c.only_twists for c in self.controls)

    def moves(self, joint: int) -> bool:
        return any(c.joint == joint and c.to_location is not None for c in self.controls)

    def bends(self, limb: Ints) -> bool:
        """Whether a limb of three joints can be made to reach."""
        return self.moves(limb[2]) or (self.turns(limb[0]) and self.turns(limb[1]))


def find_controls(
    prober: Prober,
    skeleton: Skeleton,
    nodes: list[int],
    fixed: Collection[int] = (),
    adrift: dict[int, int] | None = None,
) -> Controls:
    """`nodes` are the joints'. Those that are `fixed` get no control.

    `adrift` are other nodes that should go with a joint, though they do not hang from it.
    """
    search = _Search(prober, skeleton, nodes)
    for joint in range(len(nodes)):
        if joint not in fixed:
            search.find(joint)
    for node, joint in sorted((adrift or {}).items()):
        search.bring_along(node, joint)
    watched = list(dict.fromkeys([*nodes, *(each.watched for each in search.found)]))
    controls = tuple(replace(c, watched=watched.index(c.watched)) for c in search.found)
    joints, watched = np.array([watched.index(node) for node in nodes]), [*watched, 0]
    return Controls(controls, np.array(watched), joints, prober.rest[watched, :3])


class _Search:
    """From the hips outwards. Until it is over, a control is `watched` by its node's own number."""

    def __init__(self, prober: Prober, skeleton: Skeleton, nodes: list[int]) -> None:
        self.found: list[Control] = []
        self._prober, self._skeleton, self._nodes = prober, skeleton, nodes
        self._turners: dict[int, int] = {}
        self._joint_of = {node: joint for joint, node in reversed(list(enumerate(nodes)))}
        bones = {k: node for k, node in enumerate(prober.rig.nodes) if node.is_bone}
        shaped = [k for k, node in bones.items() if node.has_shape]
        self._free = shaped or [k for k, node in bones.items() if not node.constrained]
        self._deforms = np.array([node.deforms for node in prober.rig.nodes])

    def find(self, joint: int) -> None:
        node, parent = self._nodes[joint], self._skeleton.parents[joint]
        if joint == 0:
            self._find_hips()
            return
        is_end = self._skeleton.slots[joint].startswith(ENDS)
        mover = self._ik_target(joint) if is_end and parent not in self._turners else None
        if (turner := self._turner(joint, mover)) is not None:
            self._turners[joint] = turner
            is_loose = mover is None and not self._is_carried(turner, joint)
            self._add(turner, joint, moves=turner == mover or (is_loose and turner == node))
        if mover is not None:
            if mover != turner:
                self._add(mover, joint, moves=True, turns=False)
            self._find_swivel(joint)

    def bring_along(self, node: int, joint: int) -> None:
        above = [self._turners[j] for j in self._turners if self._skeleton.lineage[joint, j]]
        is_left_behind = above and length(self._prober.turned(above[-1]).turn[node]) < TOLERANCE
        if is_left_behind and self._hangs_from(node) != joint and self._prober.turns(node, node):
            self._add(node, joint, moves=True)
            self._joint_of[node] = joint

    def _find_hips(self) -> None:
        """They carry the trunk and the tops of the legs, and as few of the feet as may be."""
        prober, slots, nodes = self._prober, self._skeleton.slots, self._nodes
        trunk = [n for n, s in zip(nodes, slots, strict=True) if s.startswith(("Thigh", "Head"))]
        feet = [n for n, slot in zip(nodes, slots, strict=True) if slot.startswith("Foot")]
        if prober.moves(nodes[0], nodes[0]) and self._skeleton.neutral is not None:
            movers = [nodes[0]]
        else:
            above = [each for each in prober.rig.ancestors(nodes[0]) if each in self._free]
            candidates = (*self._candidates(nodes[0]), *above)
            movers = [c for c in candidates if c and all(prober.moves(c, n) for n in trunk)]
        if movers:
            hips = min(movers, key=lambda mover: sum(prober.moves(mover, foot) for foot in feet))
            if turns := prober.turns(hips, nodes[0]):
                self._turners[0] = hips
            self._add(hips, 0, moves=True, turns=turns)

    def _candidates(self, node: int, favourite: int | None = None) -> Iterator[int]:
        """The node itself, and then the free bones near it, those that move the most first."""
        yield from (each for each in (favourite, node) if each is not None)
        prober, taken = self._prober, {each.watched for each in self.found}
        gaps = length(prober.places - prober.places[node])
        near = [c for c in self._free if gaps[c] < NEAR * prober.height and c not in taken]
        yield from sorted(near, key=lambda control: (-self._reach(control), gaps[control]))

    def _reach(self, control: int) -> int:
        turned = length(self._prober.turned(control).turn) > TOLERANCE
        return int(np.count_nonzero(turned & self._deforms))

    def _turner(self, joint: int, favourite: int | None) -> int | None:
        """The first that also carries the joints below, or else the first at all."""
        below = [self._nodes[each] for each in np.flatnonzero(self._skeleton.parents == joint)]
        first = None
        for control in self._candidates(self._nodes[joint], favourite):
            if self._turns_only(control, joint):
                if all(self._prober.carries(control, node) for node in below):
                    return control
                first = control if first is None else first
        return first

    def _turns_only(self, control: int, joint: int) -> bool:
        """It turns a joint, and leaves much as they were all that the joint does not carry."""
        if control == self._nodes[joint]:
            return self._prober.turns(control, control)
        others = np.array(self._nodes)[self._skeleton.lineage[:, joint] == 0]
        others = others[others != self._nodes[joint]]
        is_alone = length(self._prober.turned(control).turn[others]).max() < 1 - TOLERANCE
        if not is_alone or self._prober.turns(control, self._nodes[joint]):
            return bool(is_alone)
        # The top of a limb may be kept from twisting, and then the next bone tells.
        below = [self._nodes[each] for each in np.flatnonzero(self._skeleton.parents == joint)]
        is_top = self._skeleton.slots[joint].startswith(TOPS)
        is_top = is_top and self._prober.is_at(control, self._nodes[joint])
        return is_top and any(self._prober.turns(control, node) for node in below)

    def _ik_target(self, joint: int) -> int | None:
        """What moves the end of a limb, and so bends it."""
        prober, end = self._prober, self._nodes[joint]
        lower = self._skeleton.parents[joint]
        limb = [self._nodes[each] for each in (self._skeleton.parents[lower], lower)]

        def bends(control: int) -> bool:
            is_own = prober.moves(control, end) and not prober.moves(control, self._nodes[0])
            return is_own and length(prober.moved(control).turn[limb]).min() > TOLERANCE

        targets = [
            c for c in self._candidates(end) if not prober.rig.nodes[c].is_pinned and bends(c)
        ]
        # A foot's pivots hang from its main control.
        return next((c for c in targets if set(targets).isdisjoint(prober.rig.ancestors(c))), None)

    def _find_swivel(self, end: int) -> None:
        """What points an IK limb's knee or elbow: the limb's own first bone, or a pole target."""
        prober, lower = self._prober, self._skeleton.parents[end]
        upper = self._skeleton.parents[lower]
        top, middle, tip = (self._nodes[each] for each in (upper, lower, end))
        aside = length(prober.places - prober.places[middle]) > NEAR * prober.height / 2

        def swivels(response: Response) -> bool:
            shifts = length(response.shift[[top, middle, tip]])
            return bool(
                length(response.turn[middle]) > TOLERANCE and shifts[::2].max() < shifts[1] / 4
            )

        twisters = (c for c in self._candidates(top) if aside[c] and swivels(prober.turned(c)))
        poles = (c for c in self._free if aside[c] and swivels(prober.moved(c)))
        if (twister := next((c for c in twisters if prober.carries(c, top)), None)) is not None:
            self._add(twister, upper, only_twists=True)
        elif (pole := next(poles, None)) is not None:
            self._add(pole, upper, moves=True, turns=False)

    def _is_carried(self, node: int, joint: int) -> bool:
        lineage = self._skeleton.lineage[self._skeleton.parents[joint]]
        above = [each for each in np.flatnonzero(lineage).tolist() if each in self._turners]
        hangs_from = self._hangs_from(node)
        if hangs_from is not None and not lineage[hangs_from]:
            return False
        return not above or self._prober.carries(self._turners[above[-1]], node)

    def _hangs_from(self, node: int) -> int | None:
        joints = (self._joint_of.get(each) for each in self._prober.rig.ancestors(node))
        return next((joint for joint in joints if joint is not None), None)

    def _add(
        self,
        node: int,
        joint: int,
        moves: bool = False,
        turns: bool = True,
        only_twists: bool = False,
    ) -> None:
        prober = self._prober
        shares: Floats = np.zeros(len(self._nodes))
        carrier = self._skeleton.parents[joint] if only_twists else self._hangs_from(node)
        if carrier is None:
            carrier, shares = self._follows(node)
        else:
            shares[carrier] = 1
        space = 0 if carrier == ROOT else self._nodes[carrier]
        control = Control(
            prober.rig.nodes[node],
            watched=node,
            joint=joint,
            shares=shares,
            carrier=carrier,
            own_turn=prober.own_turn(node),
            turns=turns,
            only_twists=only_twists,
            to_location=prober.to_location(node, space) if moves else None,
        )
        self.found.append(control)

    def _follows(self, node: int) -> tuple[int, Floats]:
        """The carrier and the shares of one that only constraints tie to the rest."""
        prober, shares, carrier = self._prober, np.zeros(len(self._nodes)), ROOT
        earlier = {joint: each for joint, each in self._turners.items() if each != node}
        for joint, control in reversed(earlier.items()):
            turn = prober.turned(control).turn
            passed_on = shares[list(earlier)] @ turn[list(earlier.values())]
            shares[joint] = round(float((turn[node] - passed_on) @ turn[control]), 1)
            if carrier == ROOT and (shares[joint] or prober.carries(control, node)):
                carrier = joint
        return carrier, shares
