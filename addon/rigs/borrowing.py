"""The built-in person's clips on the reference skeleton, for any humanoid to borrow."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from ...core.perform.library.reference import Recording, ReferenceMotion, to_reference
from ...core.perform.posture import Posture
from ...core.perform.rotations import NO_TURN, compose
from ...core.perform.skeleton.tree import NO_BONE, Bones
from ...core.world.clips import Clip, Skeleton
from ..cast.bodies.person import SKELETON
from ..cast.motions import rider
from ..cast.motions.person import CLIPS
from ..cast.posing import solve

FACING = -np.pi / 2


class Loan(NamedTuple):
    clip: Clip
    motion: Callable[[], ReferenceMotion]


@cache
def built_in_loans() -> dict[str, Loan]:
    """By purpose."""
    loans = (
        Loan(
            Clip(clip.name.lower(), clip.seconds, _loops(clip), is_stock=True),
            cache(partial(_recorded, clip)),
        )
        for clip in (*CLIPS, *rider.CLIPS)
    )
    return {loan.clip.purpose: loan for loan in loans}


def _recorded(clip: Any) -> ReferenceMotion:
    """Its bones have the slots' own names."""
    names, postures = tuple(SKELETON.bones), solve(clip, SKELETON)
    rest = SKELETON.bones.values()
    parents = np.array([names.index(bone.parent) if bone.parent else NO_BONE for bone in rest])
    heads, tails = np.array([bone.head for bone in rest]), np.array([bone.tail for bone in rest])
    turns = np.array([[each.turns.get(name, NO_TURN) for name in names] for each in postures])
    for bone, parent in enumerate(parents[1:], 1):
        turns[:, bone] = compose(turns[:, parent], turns[:, bone])
    shift = np.array([each.moves.get(names[0], (0, 0, 0)) for each in postures], dtype=float)
    moves = Posture(shift, turns).moves(
        Skeleton(names, parents, heads, np.zeros((0, 4), int)), heads
    )
    bones = Bones(names, parents, heads, tails, np.ones(len(names), bool), np.ones(len(names)))
    slots = {name: bone for bone, name in enumerate(names)}
    motion = to_reference(Recording(bones, heads + moves, turns, clip.seconds), slots)
    motion = replace(motion, is_seated=clip in rider.CLIPS)
    return motion.seen_from(np.zeros(3), np.array(FACING))


def _loops(clip: Any) -> bool:
    return not clip.keys or bool(clip.keys[min(clip.keys)] == clip.keys[max(clip.keys)])
