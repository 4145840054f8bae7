"""Works out where in the world each keyed hand is, from the body or the thing that it is at."""

import numpy as np

from ...acting import ACTIONS
from ...acting.action import Kind
from ...acting.keyframes import CLASP, FLOOR, SHOULDER, TARGET, Hand, Triple
from ...world.arrays import FLAT, UP, Floats, dot, length, smoothstep, unit
from ...world.smoothing import smoothed
from ..rotations import LEFT, level_axes, rotate, to_axes
from ..skeleton.slots import SIDES
from .arms import Effector
from .joints import OUTWARD, Joints
from .playing import HANDS, Playing

# Lengths are arms.
MIMED = np.array([0.5, 0, -0.5])  # where a top would be, from between the shoulders
ON_A_BODY = np.array([0.35, 0.2, 1])  # of a sway, since skin curves away under the hand
HIGHEST_BLOW = 0.65  # above the shoulder
CLASPED_STRETCH, WALKING_STRETCH = 0.86, 0.95
LETS_GO = (0.85, 1.0)  # of both arms, between the two shoulders
LETTING_GO = 4  # steps
TOWARDS_THE_OUTSIDE = 0.6  # against the near side, of a limb that is taken hold of
OUT_OF_OWN_REACH = {"shoulder", "arm", "forearm", "hand"}
"""On its own side."""


def effectors_of(
    playing: Playing, side: int, own: Joints, other: Joints | None, level: Floats
) -> dict[Hand, Effector]:
    """The joints, and the level of what it rests on, are those of the playing's steps."""
    site = _Site(playing, side, own, other, level)
    hands = playing.hands[side].items()
    return {
        hand: site.effector(hand, weight) for hand, weight in hands if other or not hand.is_theirs
    }


def part_within_reach(part: str, own: Joints, other: Joints) -> str:
    """A small character strikes as high as it can."""
    highest = own.shoulders[0, 0, 2] + HIGHEST_BLOW * own.build.arm_length
    heights = {
        each: other.landmark(sided(each, 0, other))[0][0, 2] for each in (part, "chest", "belly")
    }
    return next((each for each, height in heights.items() if height < highest), "belly")


def sided(name: str, side: int, joints: Joints) -> str:
    return name if name in joints.build.landmarks else f"{name}.{SIDES[side]}"


class _Site:
    def __init__(
        self, playing: Playing, side: int, own: Joints, other: Joints | None, level: Floats
    ) -> None:
        self._playing, self._side, self._own, self._other = playing, side, own, other
        self._level = level
        self._mirror = np.array([1, OUTWARD[side], 1])
        self._facing, self._chest = level_axes(own.heading), to_axes(own.turn("Chest"))

    def effector(self, hand: Hand, weight: Floats) -> Effector:
        point, normal, axes = self._anchor(hand)
        arm = self._own.build.arm_length
        if self._other and (hand.is_theirs or hand.at == CLASP):
            arm = min(arm, self._other.build.arm_length)
            weight = weight * self._holds_on(self._other)

        def in_world(vector: Triple | Floats) -> Floats:
            return np.asarray((axes @ (self._mirror * vector)[..., None])[..., 0])

        sway = self._playing.numbers[HANDS[self._side]]
        if hand.at == TARGET and self._playing.act.part:
            sway = sway * ON_A_BODY
        point = point + in_world(hand.offset + sway) * arm
        palm = -normal if hand.palm is None else unit(in_world(hand.palm))
        fingers = None if hand.fingers is None else unit(in_world(hand.fingers))
        point = point - palm * self._own.build.palm_depth * (hand.shape.tip == 1)
        return Effector(weight, point, palm, hand.shape, fingers, hand.elbow)

    def _anchor(self, hand: Hand) -> tuple[Floats, Floats, Floats]:
        """A point, the normal there, and the axes of the hand's vectors."""
        own, up = self._own, np.broadcast_to(UP, self._own.ground.shape)
        if hand.at == SHOULDER:
            return own.shoulders[:, self._side], up, self._chest
        if hand.at == FLOOR:
            under = own.places[:, 0] * FLAT + UP * (own.ground[:, 2] + self._level)[:, None]
            return under, up, level_axes(self._lie(own))
        if hand.at == CLASP:
            return self._clasp(), up, self._facing
        if hand.at != TARGET:
            whose = self._other if hand.is_theirs else None
            return *self._on_body(hand.at, whose), self._facing if whose else self._chest
        point, normal = self._target()
        along = self._facing[..., 0] + UP
        along = unit(along - normal * dot(along, normal)[:, None])
        return point, normal, np.stack([along, np.cross(normal, along), normal], axis=-1)

    def _lie(self, own: Joints) -> Floats:
        """The heading of a body that may be lying down."""
        left = rotate(own.turn("Hips"), LEFT)
        return np.arctan2(-left[:, 0], left[:, 1])

    def _target(self) -> tuple[Floats, Floats]:
        act, own = self._playing.act, self._own
        if act.point is not None:
            point, normal = (
                np.broadcast_to(each, own.ground.shape) for each in (act.point, act.direction or UP)
            )
            return point, normal
        if act.part:
            return self._on_body(act.part, self._other)
        before = self._facing @ (MIMED * own.build.arm_length + (own.build.depth, 0, 0))
        return own.shoulders.mean(axis=1) + before, np.broadcast_to(UP, own.ground.shape)

    def _on_body(self, name: str, other: Joints | None) -> tuple[Floats, Floats]:
        whose, is_across = other or self._own, bool(other) or name in OUT_OF_OWN_REACH
        name = sided(name, 1 - self._side if is_across else self._side, whose)
        (point, normal), (joint, _, _, radius) = whose.landmark(name), whose.build.landmarks[name]
        if radius:
            limb = rotate(whose.turns[:, joint], UP)
            normal = TOWARDS_THE_OUTSIDE * normal + unit(self._own.shoulders[:, self._side] - point)
            normal = unit(normal - limb * dot(normal, limb)[:, None])
        return point + normal * radius, normal

    def _their_shoulder(self, other: Joints) -> Floats:
        return other.shoulders[:, 1 - self._side if self._is_beside else self._side]

    @property
    def _is_beside(self) -> bool:
        return ACTIONS[self._playing.act.action].kind == Kind.BESIDE

    def _clasp(self) -> Floats:
        """Between the two shoulders, and as low as both arms easily reach."""
        mine, arm, other = (
            self._own.shoulders[:, self._side],
            self._own.build.arm_length,
            self._other,
        )
        if other is None:
            return mine + self._facing @ (MIMED * arm)
        both, apart = arm + other.build.arm_length, self._their_shoulder(other) - mine
        stretch = WALKING_STRETCH if self._is_beside else CLASPED_STRETCH
        slack = np.sqrt(np.maximum((stretch * both) ** 2 - dot(apart, apart), 0))
        share, line = arm / both, unit(apart)
        # Where one shoulder is far higher, the hands hang less, or that arm would fall short.
        down = UP * slack[:, None] * min(share, 1 - share) * (1 - np.abs(line[:, 2:]))
        return mine + apart * share - down

    def _holds_on(self, other: Joints) -> Floats | float:
        """Two who walk let go where the way parts them."""
        if not self._is_beside:
            return 1.0
        apart = length(self._their_shoulder(other) - self._own.shoulders[:, self._side])
        share, (near, far) = apart / (self._own.build.arm_length + other.build.arm_length), LETS_GO
        return 1 - smoothstep((smoothed(share, LETTING_GO) - near) / (far - near))
