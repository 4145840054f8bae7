"""The slots of the reference skeleton.

It stands upright facing +X, with its left to +Y, and its arms hang straight with the palms inward.
"""

from collections.abc import Collection

from ..names import words

SIDES = ("L", "R")
ARM = ("UpperArm", "Forearm", "Hand")
LEG = ("Thigh", "Shin", "Foot")
DIGITS = ("Thumb", "Index", "Middle", "Ring", "Little")
KNUCKLES = 3
TRUNK = ("Hips", "Spine", "Chest", "Neck", "Head")


def sided(*parts: str) -> tuple[str, ...]:
    return tuple(f"{part}.{side}" for side in SIDES for part in parts)


def finger(digit: str, side: str) -> tuple[str, ...]:
    return tuple(f"{digit}{knuckle + 1}.{side}" for knuckle in range(KNUCKLES))


def _chain(base: str, slots: tuple[str, ...]) -> dict[str, str]:
    return dict(zip(slots, (base, *slots), strict=False))


def _parents() -> dict[str, str]:
    parents = _chain("", TRUNK)
    for side in SIDES:
        parents |= _chain("Chest", tuple(f"{part}.{side}" for part in ("Shoulder", *ARM)))
        parents |= _chain("Hips", tuple(f"{part}.{side}" for part in (*LEG, "Toe")))
    parents |= dict.fromkeys(("Jaw", *sided("Eye")), "Head")
    for side in SIDES:
        for digit in DIGITS:
            parents |= _chain(f"Hand.{side}", finger(digit, side))
    return parents


PARENTS = _parents()
"""Parents come first, and the body before the face and the fingers."""
BODY = tuple(PARENTS)[: tuple(PARENTS).index("Jaw")]
REQUIRED = ("Hips", "Head", *sided(*ARM, *LEG))


def label_of(slot: str) -> str:
    """As the animator reads it: "Left Upper Arm" for "UpperArm.L"."""
    part, _, side = slot.partition(".")
    sides = {"L": ["left"], "R": ["right"], "": []}
    return " ".join([*sides[side], *words(part)]).title()


def nearest(slot: str, present: Collection[str]) -> str:
    """A slot, or else the first one above it that a rig has."""
    while slot and slot not in present:
        slot = PARENTS[slot]
    return slot
