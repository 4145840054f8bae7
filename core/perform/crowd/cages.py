"""A model's snapshots as the nodes read them: four points for each handle.

They are where it takes the origin and the tips of the three axes. So mixing, turning or bending
those points does the same to the surface, and costs far less.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, angle_of, ramp, unit
from ...world.clips import Skeleton
from .skinning import Posed, Skin

CORNERS = 4
NECK_PIVOT, WAIST_PIVOT = 0, 1
"""Among the first handle's points. No vertex follows that one."""
FINEST = 2.0**-13  # metres. What is rounded to a power of two compresses well.
FINEST_CORRECTION = 2.0**-11
CHESTS_SHARE = 0.36  # of a look aside
NECK, WAIST = ("Neck", "Head"), ("Spine", "Chest")
BENDING = ("Hips", "Spine", "Head", "UpperArm", "Forearm", "Thigh", "Shin", "Foot")
"""The joints that a close-up turns. The rest go with their parents."""
UPRIGHT = (0.5, 0.8)  # the rise of the trunk, between which the head becomes free to look about


class Cages(NamedTuple):
    points: Floats
    """By snapshot."""
    traits: Floats
    """By point: its shares of a look about the neck and about the waist, and its segment."""
    handles: Ints
    """Where each of the skin's is among them. Those that always move alike are one."""
    joints: Floats
    """By snapshot."""
    corrections: Floats
    """By snapshot and slot. The first slot has none."""
    slots: Ints
    """By vertex."""


def can_look(skeleton: Skeleton | None) -> bool:
    return skeleton is not None and "Head" in skeleton.slots


def segments_of(skeleton: Skeleton) -> Ints:
    """The joints that bend."""
    return np.flatnonzero([slot.startswith(BENDING) for slot in skeleton.slots])


def cages_of(skin: Skin, skeleton: Skeleton | None, snapshots: list[Posed], within: float) -> Cages:
    """A vertex that is never further off than `within` gets no corrections."""
    bones = np.array([each.bones for each in snapshots])
    handles, joints = skin.handles(bones), skin.joints(bones)
    tips = np.insert(handles[..., :3].swapaxes(2, 3), 0, 0, axis=2)
    points = _rounded(handles[..., 3][:, :, None] + tips, FINEST)
    by_joint = _traits(skeleton)
    by_bone, (blended, shares) = by_joint[skin.joint_of], skin.blends
    of_blends = (by_bone[blended] * shares[..., None]).sum(axis=1)
    of_blends[:, 2] = by_bone[blended[:, 0], 2]
    traits = np.concatenate([by_bone, of_blends])

    whole = np.column_stack([points.swapaxes(0, 1).reshape(len(traits), -1), traits])
    numbers: dict[bytes, int] = {}
    merged = np.array([numbers.setdefault(each.tobytes(), len(numbers)) for each in whole])
    kept = np.unique(merged, return_index=True)[1]
    pivots, pivot_traits = np.zeros((len(bones), CORNERS, 3)), np.zeros((CORNERS, 3))
    for pivot, slots in ((NECK_PIVOT, NECK), (WAIST_PIVOT, WAIST)):
        for joint in _among(skeleton, slots)[:1]:
            pivots[:, pivot], pivot_traits[pivot] = joints[:, joint], by_joint[joint]
    return Cages(
        np.concatenate([_rounded(pivots, FINEST), points[:, kept].reshape(len(bones), -1, 3)], 1),
        np.concatenate([pivot_traits, traits[kept].repeat(CORNERS, axis=0)]),
        1 + merged,
        joints,
        *_corrections(snapshots, len(skin.points), within),
    )


def glances(skin: Skin, skeleton: Skeleton | None, rest: Posed, snapshots: list[Posed]) -> Floats:
    """By snapshot: how far to the left its head is turned, from where it is at rest."""
    if skeleton is None or not can_look(skeleton):
        return np.zeros(len(snapshots))
    head = skin.joint_bones[skeleton.slots.index("Head")]
    nose = np.linalg.pinv(rest.bones[head, :, :3])[:, 0]
    return angle_of(np.array([each.bones[head, :, :3] @ nose for each in snapshots]))


def heads(skeleton: Skeleton | None, joints: Floats) -> Floats:
    """By pose: the height of the head, and how free it is to look about."""
    if skeleton is None or not can_look(skeleton):
        return np.zeros((len(joints), 2))
    head = joints[:, skeleton.slots.index("Head")]
    rise = unit(head - joints[:, 0])[:, 2] if skeleton.neutral is not None else np.ones(len(head))
    return np.column_stack([head[:, 2], ramp(rise, *UPRIGHT)])


def _traits(skeleton: Skeleton | None) -> Floats:
    """By joint, and last for what goes with none."""
    if skeleton is None:
        return np.zeros((1, 3))
    neck, waist = (_among(skeleton, slots) for slots in (NECK, WAIST))
    traits, of_chest = np.zeros((len(skeleton.slots) + 1, 3)), CHESTS_SHARE * bool(waist)
    for column, (chain, share) in enumerate(((neck, 1 - of_chest), (waist, of_chest))):
        traits[:-1, column] = share * skeleton.lineage[:, chain].sum(axis=1) / max(len(chain), 1)
    segments = segments_of(skeleton)
    # Parents come first, so the last that carries a joint is the nearest.
    traits[:-1, 2] = (skeleton.lineage[:, segments] * np.arange(len(segments))).max(axis=1)
    return traits


def _among(skeleton: Skeleton | None, slots: Collection[str]) -> list[int]:
    return [joint for joint, slot in enumerate(skeleton.slots if skeleton else ()) if slot in slots]


def _corrections(snapshots: list[Posed], vertices: int, within: float) -> tuple[Floats, Ints]:
    is_off = np.zeros(vertices, dtype=bool)
    for _, own in snapshots:
        is_off |= False if own is None else np.abs(own).max(axis=1) > within
    corrections = np.zeros((len(snapshots), 1 + is_off.sum(), 3), dtype=np.float32)
    for row, (_, own) in zip(corrections, snapshots, strict=True):
        row[1:] = 0 if own is None else _rounded(own[is_off], min(FINEST_CORRECTION, within / 4))
    return corrections, np.cumsum(is_off) * is_off


def _rounded(values: Floats, finest: float) -> Floats:
    """It leaves no negative zeros, so that equal values have equal bytes."""
    grid = 2.0 ** np.floor(np.log2(finest))
    return np.asarray(np.rint(values / grid) * grid + 0.0)
