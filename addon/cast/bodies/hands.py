"""The human hand, which hangs relaxed with its palm inward: with fingers, or light for crowds."""

import math
from itertools import pairwise

from ..shapes import BACK, Ring, Shape, Tube
from ..skeleton import Bone, Skeleton, Triple, symmetric_skeleton

# For each finger: its knuckle, its length, and the degrees by which each joint is curled.
_FINGERS = {
    "Index": ((0.3, -0.05, 0.796), 0.078, (2, 14, 10)),
    "Middle": ((0.302, -0.03, 0.792), 0.085, (5, 18, 12)),
    "Ring": ((0.301, -0.01, 0.794), 0.079, (8, 21, 13)),
    "Little": ((0.298, 0.009, 0.8), 0.063, (11, 23, 14)),
}
_PHALANGES = (0.44, 0.3, 0.26)  # of a finger's length
_THUMB = (
    (0.286, -0.028, 0.862),
    (0.279, -0.056, 0.831),
    (0.273, -0.07, 0.803),
    (0.268, -0.075, 0.776),
)
_THUMB_HINGE = (0.83, 0.41, -0.43)
# Half thicknesses at the three joints, and near the tip.
_FINGER_GIRTH = (0.0102, 0.0098, 0.009, 0.0078)
_THUMB_GIRTH = (0.015, 0.0128, 0.0104, 0.0088)
_BLUNT_END = 0.8  # of the last bone: where the tip begins to round off


def _joints(knuckle: Triple, length: float, curls: Triple) -> tuple[Triple, ...]:
    joints, angle = [knuckle], 0.0
    for share, curl in zip(_PHALANGES, curls, strict=True):
        angle += math.radians(curl)
        (x, y, z), reach = joints[-1], share * length
        joints.append((x - reach * math.sin(angle), y, z - reach * math.cos(angle)))
    return tuple(joints)


def _chain(digit: str, joints: tuple[Triple, ...], hinge: Triple) -> list[Bone]:
    bones: list[Bone] = []
    for number, (head, tail) in enumerate(pairwise(joints), start=1):
        parent = bones[-1].name if bones else "Hand.L"
        bones.append(Bone(f"{digit}{number}.L", parent, head, tail, hinge))
    return bones


def _along(bone: Bone, share: float) -> Triple:
    x, y, z = (
        head + share * (tail - head) for head, tail in zip(bone.head, bone.tail, strict=True)
    )
    return (x, y, z)


def _digit(bones: list[Bone], girths: tuple[float, ...]) -> Tube:
    """It begins inside the palm, so that no gap opens at the knuckle."""
    first, last = bones[0], bones[-1]
    places = [
        (_along(first, -0.4), girths[0] * 0.8, "Hand.L"),
        *((b.head, girth, f"{b.parent} {b.name}") for b, girth in zip(bones, girths, strict=False)),
        (_along(last, _BLUNT_END), girths[-1], last.name),
        (last.tail, girths[-1] / 2, last.name),
    ]
    rings = [Ring(centre, girth, girth, owners, "skin") for centre, girth, owners in places]
    return Tube(rings, sides=5, across=first.hinge)


_THUMB_BONES = _chain("Thumb", _THUMB, _THUMB_HINGE)
_FINGER_BONES = [_chain(digit, _joints(*plan), BACK) for digit, plan in _FINGERS.items()]
FINGERS: Skeleton = symmetric_skeleton(b for chain in (_THUMB_BONES, *_FINGER_BONES) for b in chain)

_PALM = Tube(
    (
        Ring((0.3, -0.021, 0.789), 0.009, 0.037, "Hand.L", "skin"),
        Ring((0.299, -0.021, 0.806), 0.015, 0.042, "Hand.L", "skin"),
        Ring((0.294, -0.017, 0.848), 0.018, 0.037, "Hand.L", "skin"),
        Ring((0.29, -0.011, 0.876), 0.017, 0.025, "Hand.L Forearm.L", "skin"),
        Ring((0.287, -0.008, 0.9), 0.02, 0.024, "Forearm.L", "skin"),
    )
)
HAND: tuple[Shape, ...] = (
    _PALM,
    _digit(_THUMB_BONES, _THUMB_GIRTH),
    *(_digit(bones, _FINGER_GIRTH) for bones in _FINGER_BONES),
)
MITTEN: tuple[Shape, ...] = (
    Tube(
        (
            Ring((0.287, -0.028, 0.725), 0.009, 0.024, "Hand.L", "skin"),
            Ring((0.301, -0.024, 0.775), 0.015, 0.039, "Hand.L", "skin"),
            Ring((0.298, -0.018, 0.83), 0.02, 0.039, "Hand.L", "skin"),
            Ring((0.288, -0.01, 0.895), 0.02, 0.023, "Forearm.L", "skin"),
        ),
        sides=6,
    ),
    Tube(
        (
            Ring((0.28, -0.078, 0.785), 0.008, 0.008, "Hand.L", "skin"),
            Ring((0.29, -0.035, 0.855), 0.014, 0.015, "Hand.L", "skin"),
        ),
        sides=4,
    ),
)
