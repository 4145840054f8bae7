"""Finds feet and legs by watching a walk, whatever the bones are called.

`walk` is matrices (phases, nodes, 4, 4), and lengths here are shares of the body's height.
"""

from dataclasses import dataclass

import numpy as np

from ...core.perform.rotations import determinant
from ...core.world.arrays import Floats, length
from .stand_in import StandIn

ANKLE_HEIGHT = 0.11  # a foot's joints come at least this near the floor,
LEAST_STRIDE = 0.04  # and travel at least this far
SAME_PLACE = 0.02
SHORTEST_STANCE = 25  # per cent of a cycle for which a sole is on the floor
SHORTEST_SHIN = 0.08
LOOSEST_ANKLE = 0.06  # how far a foot that is no child of its shin may stray from it
LEAST_SWING = 0.05  # radians: a bone that turns less than this in a walk is part of the pelvis


@dataclass(frozen=True)
class Foot:
    ankle: int
    sole: int
    at_tip: bool = False  # a leg of one piece, whose foot is merely its far end


def find_feet(rig: StandIn, walk: Floats, floor: float, height: float) -> list[Foot]:
    for at_tip in (False, True):
        points = _tips(rig, walk) if at_tip else walk[..., :3, 3]
        lowest = np.percentile(points[..., 2], 5, axis=0)
        stepping = length(np.ptp(points[..., :2], axis=0)) > LEAST_STRIDE * height
        stepping &= lowest < floor + ANKLE_HEIGHT * height
        joints = [int(node) for node in np.flatnonzero(stepping) if rig.nodes[node].deforms]
        feet = []
        for ankle in _ankles(rig, joints, points, height):
            foot = [node for node in joints if node == ankle or ankle in rig.ancestors(node)]
            # A bone past the toe dips through the floor as the foot swings, and bears nothing.
            resting = np.maximum(np.percentile(points[..., 2], SHORTEST_STANCE, axis=0), floor)
            ground = resting[foot].min() + SAME_PLACE * height
            soles = [node for node in foot if resting[node] < ground]
            feet.append(Foot(ankle, min(soles, key=lambda node: len(rig.ancestors(node))), at_tip))
        if len(feet) >= 2:
            return feet
    return []


def foot_tracks(rig: StandIn, matrices: Floats, feet: list[Foot]) -> Floats:
    """Each foot's ankle and sole: (phases, feet, 2, 3)."""
    points = _tips(rig, matrices) if feet[0].at_tip else matrices[..., :3, 3]
    return points[:, np.array([[foot.ankle, foot.sole] for foot in feet])]


def find_hip_and_knee(
    rig: StandIn, walk: Floats, foot: Foot, feet: list[Foot], height: float
) -> tuple[int, int] | None:
    """The nodes at which a foot's leg starts and bends, if it has such."""
    if foot.at_tip:
        return None
    shared = {node for other in feet if other != foot for node in rig.ancestors(other.ankle)}
    chain = [node for node in rig.ancestors(foot.ankle) if node not in shared]
    chain = [node for node in chain if rig.nodes[node].deforms]
    if len(chain) < 2:
        chain = _loose_leg(rig, walk, foot, height)
    while len(chain) > 2 and not _swings(rig, walk, chain[-1]):
        chain.pop()
    if len(chain) < 2:
        return None
    points = walk[0, :, :3, 3]
    hip, *joints = reversed(chain)
    from_ends = [length(points[joints] - points[end]) for end in (hip, foot.ankle)]
    return hip, joints[int(np.minimum(*from_ends).argmax())]


def nodes_at(matrices: Floats, node: int, distance: float) -> list[int]:
    """The nodes that stay within a distance of one, nearest first."""
    points = matrices[..., :3, 3]
    furthest = length(points - points[:, node, None]).max(axis=0)
    return [int(other) for other in np.argsort(furthest) if furthest[other] < distance]


def _ankles(rig: StandIn, joints: list[int], points: Floats, height: float) -> list[int]:
    """The first joint of each foot, leaving out helper bones that only follow a foot."""
    tops = [node for node in joints if not set(joints).intersection(rig.ancestors(node))]
    ankles: list[int] = []
    for node in sorted(tops, key=lambda node: -len(rig.ancestors(node))):
        apart = length(points[:, ankles] - points[:, node, None]).max(axis=0)
        if (apart > 2 * SAME_PLACE * height).all():
            ankles.append(node)
    return ankles


def _loose_leg(rig: StandIn, walk: Floats, foot: Foot, height: float) -> list[int]:
    """The shin and thigh of a foot that was an IK target before the rig was exported."""
    bones = [index for index, node in enumerate(rig.nodes) if node.is_bone and node.deforms]
    if not bones:
        return []
    points = walk[..., :3, 3]
    offsets = points[:, foot.ankle, None] - points[:, bones]
    seen_from_bone = np.einsum("pnij,pni->pnj", rotations(walk[:, bones]), offsets)
    stray = length(seen_from_bone.std(axis=0))
    stray[length(offsets).min(axis=0) < SHORTEST_SHIN * height] = np.inf
    shin = bones[int(stray.argmin())]
    thigh = rig.nodes[shin].parent
    return [shin, thigh] if stray.min() < LOOSEST_ANKLE * height and thigh in bones else []


def rotations(matrices: Floats) -> Floats:
    """Each matrix's axes, at unit length and right-handed."""
    axes = matrices[..., :3, :3]
    sizes = np.maximum(length(axes.swapaxes(-1, -2)), np.finfo(axes.dtype).tiny)
    return np.asarray(axes * (np.sign(determinant(axes))[..., None] / sizes)[..., None, :])


def _swings(rig: StandIn, walk: Floats, node: int) -> bool:
    parent = rotations(walk[:, rig.nodes[node].parent])
    relative = parent.transpose(0, 2, 1) @ rotations(walk[:, node])
    return bool(np.ptp(relative, axis=0).max() > LEAST_SWING)


def _tips(rig: StandIn, matrices: Floats) -> Floats:
    tips = np.array([(*node.tip, 1) for node in rig.nodes])
    return np.einsum("pnij,nj->pni", matrices[..., :3, :], tips)
