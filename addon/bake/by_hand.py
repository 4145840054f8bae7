"""Hands a character's root and bones over to the animator's keys, within their ranges."""

from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion

from ...core.world.arrays import Floats
from .. import actions
from ..ownership import Transaction
from ..rigs.keying import Curve, curves_of
from ..scene.by_hand import TRANSFORM, ByHand, own_action, own_matrix, own_pose
from ..scene.characters import Member
from ..scene.conflicts import own_curves


def handed_over(
    member: Member, hand: ByHand, frames: Floats, origin: Floats, turn: Floats
) -> tuple[Floats, Floats]:
    """The root's origin and its turn from its stance: the keys' in a range, easing out of it."""
    held, shares = hand.nearest(frames)
    joins = np.clip(np.searchsorted(frames, held), 0, len(frames) - 1)
    origins, turns = origin.copy(), turn.copy()
    from_stance = member.stance.matrix.to_quaternion().inverted()
    for k in np.flatnonzero(shares).tolist():
        keyed = own_matrix(member.root, hand.curves, held[k])
        origins[k] += shares[k] * (np.array(keyed.translation) - origin[joins[k]])
        simulated = Matrix(turn[joins[k]].tolist()).to_quaternion()
        rest = keyed.to_quaternion() @ from_stance @ simulated.inverted()
        turns[k] = np.array(Quaternion().slerp(rest, shares[k]).to_matrix()) @ turn[k]
    return origins, turns


def still_keyed(member: Member, frames: Floats) -> tuple[Floats, Floats]:
    """The root's own location at each frame, and what undoes its own turning since its stance."""
    curves = own_curves(member.root)
    poses = [own_pose(member.root, curves, frame) for frame in frames.tolist()]
    undoing = [(member.stance.rotation @ rotation.inverted()).to_matrix() for _, rotation in poses]
    return np.array([location for location, _ in poses]), np.array(undoing)


def hold_stance(member: Member, hand: ByHand, frame: float, undo: Transaction) -> None:
    """Once its action is set aside, it must stand where that has it at the start."""
    for curve in (each for each in hand.curves if each.data_path in TRANSFORM):
        values = getattr(member.root, curve.data_path)
        undo.callback(values.__setitem__, curve.array_index, values[curve.array_index])
        values[curve.array_index] = curve.evaluate(frame)


def bone_curves(part: Any) -> list[Curve]:
    """Those of the part's own action that move bones, as they are on each frame."""
    action, slot = own_action(part)
    own = actions.fcurves(action, slot) if action else []
    curves = []
    for curve in (each for each in own if each.data_path.startswith("pose.")):
        first, last = curve.range()
        frames = np.arange(np.floor(first), np.ceil(last) + 1)
        values = np.array([[curve.evaluate(frame)] for frame in frames.tolist()])
        (sampled,) = curves_of(curve.data_path, frames, values)
        curves.append(sampled._replace(column=curve.array_index))
    return curves
