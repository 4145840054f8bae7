"""Fits a capsule to a character's surface."""

from dataclasses import dataclass

import numpy as np

from ...core.world.arrays import Floats, length
from ...core.world.riding import Seat

# Shares of the body's height.
TORSO = np.linspace(0.4, 0.95, 12)  # where it is sliced: the striding legs are lower
GAP = 0.015  # what is further than this from the trunk is a limb held out
LEAST_RADIUS = 0.12  # a slim body still needs room to swing its arms
THINNEST = 0.05  # and a bare chain of bones has no width at all
CENTRED, GROUNDED = 0.06, 0.01  # nearer than this to the origin, across and up, the origin is meant

WITHOUT_LIMBS = 0.82  # of a walker's width: arms at its sides give way, and its torso does not
ENCLOSED = 70  # per cent of the slices, which leaves out those through the arms of a T-pose


@dataclass(frozen=True)
class Body:
    radius: float
    height: float
    ground: Floats  # the point on the floor beneath the torso
    length: float = 0.0  # from nose to tail
    seats: tuple[Seat, ...] = ()


def fit_body(
    poses: list[Floats], standing: list[Floats], forward: Floats, limbed: bool = False
) -> Body:
    """Fit triangles (n, 3, 3): the width to some poses, and the floor and height to others."""
    floor = float(np.median([pose[..., 2].min() for pose in standing]))
    height = float(np.median([pose[..., 2].max() for pose in standing])) - floor
    axes = np.array([forward, (-forward[1], forward[0])])
    spans = [(pose[..., 2].min(axis=1), pose[..., 2].max(axis=1)) for pose in poses]
    slices = [
        pose[(bottoms <= level) & (level <= tops)]
        for pose, (bottoms, tops) in zip(poses, spans, strict=True)
        for level in floor + TORSO * height
    ]
    outlines = [each[..., :2] @ axes.T for each in slices if len(each)]
    outlines = outlines or [pose[..., :2] @ axes.T for pose in poses]
    centre = np.median(
        [(each.min(axis=(0, 1)) + each.max(axis=(0, 1))) / 2 for each in outlines], 0
    )
    if length(centre) < CENTRED * height:
        centre = np.zeros(2)
    if abs(floor) < GROUNDED * height:
        floor = 0.0

    reaches = [
        [_trunk_reach(outline[..., axis] - centre[axis], GAP * height) for axis in range(2)]
        for outline in outlines
    ]
    along, across = np.percentile(reaches, ENCLOSED, axis=0)
    # A long body gets a radius between its width and its length.
    radius = max(across, np.sqrt(across * along), THINNEST * height)
    if limbed:
        radius = max(WITHOUT_LIMBS * radius, LEAST_RADIUS * height)
    nose_to_tail = float(np.median([np.ptp(pose[..., :2] @ forward) for pose in standing]))
    return Body(float(radius), height, np.append(centre @ axes, floor), nose_to_tail)


def fit_hull(poses: list[Floats], forward: Floats) -> Body:
    """For one that never stands: a capsule that lies along its way. Fins and wings stick out."""
    axes = np.array([(*forward, 0), (-forward[1], forward[0], 0), (0, 0, 1)])
    shapes = [pose.reshape(-1, 3) @ axes.T for pose in poses]
    low = np.median([shape.min(axis=0) for shape in shapes], axis=0)
    high = np.median([shape.max(axis=0) for shape in shapes], axis=0)
    middle, (nose_to_tail, width, height) = (low + high) / 2, high - low
    height = max(height, THINNEST * nose_to_tail)
    if abs(middle[1]) < CENTRED * nose_to_tail:
        middle[1] = 0
    radius = max(min(width, height) / 2, THINNEST * height)
    ground = (middle - np.array([0, 0, height / 2])) @ axes
    return Body(float(radius), float(height), ground, float(nose_to_tail))


def _trunk_reach(corners: Floats, gap: float) -> float:
    """How far triangles extend from the middle, along one axis, before the first gap."""
    straddles = corners.min(axis=1) * corners.max(axis=1) < 0
    starts = np.where(straddles, 0, np.abs(corners).min(axis=1))
    order = np.argsort(starts)
    reached = np.maximum.accumulate(np.abs(corners).max(axis=1)[order])
    gaps = np.flatnonzero(starts[order][1:] > reached[:-1] + gap)
    return float(reached[gaps[0] if len(gaps) else -1])
