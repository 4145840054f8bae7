"""From a line to the way that a vehicle takes along it, by pure pursuit (Coulter 1992)."""

import math
from enum import IntEnum

import numpy as np

from ...nav.solids import Solids
from ...world.arrays import (
    UP,
    Floats,
    direction_of,
    interpolated,
    left_of,
    resample,
    shifted,
    unit,
)
from ...world.vehicles import Chassis

SPACING = 0.5  # metres that the rear axle goes between two rows of a way
LOOK_AHEAD = 1.15  # turning radii
LOCK_TO_LOCK = 0.9  # turning radii of travel
NEAR_ENOUGH = 0.3  # turning radii to one side of its goal
SOUNDING_EVERY = 3  # rows
FLOOR_WITHIN = 2.5  # metres above or below the line
ON_TOP = 1.0  # metres above the line from which it looks, or it would find a ramp's underside
STRAIGHT = 1e-6  # a curvature
BUMPER = 0.6  # metres above the road
CORNERING, BRAKING = 3.2, 2.5  # metres a second, each second, that are comfortable


class Of(IntEnum):
    """The columns of a way. The first three are the vehicle's position."""

    HEADING = 3
    PITCH = 4
    BANK = 5
    CURVATURE = 6
    SPEED_LIMIT = 7
    KEEP_CLEAR = 8
    """Above zero where it would be standing in a junction or on a crossing."""
    CROSSING = 9
    """The one that its nose is over, counted from one."""


def way_along(
    line: Floats, position: Floats, heading: float, curvature: float, chassis: Chassis
) -> Floats:
    """From a vehicle's pose until its middle is at the end of a line."""
    axle = shifted(position, direction_of(np.array(heading)) * chassis.rear_axle)
    poses = np.array(_pursue(resample(line, SPACING), axle, heading, curvature, chassis))
    way = np.zeros((len(poses), len(Of) + 3))
    way[:, Of.HEADING], way[:, Of.CURVATURE] = poses[:, 3], poses[:, 4]
    way[:, :3] = shifted(poses[:, :3], direction_of(poses[:, 3]) * -chassis.rear_axle)
    # Slow enough for each bend, and for all that are still to come.
    swing = np.abs(poses[:, 4]) + np.abs(np.gradient(poses[:, 4], SPACING) * chassis.rear_axle)
    squared = CORNERING / np.maximum(swing, STRAIGHT)
    gained = 2 * BRAKING * SPACING * np.arange(len(way))
    way[:, Of.SPEED_LIMIT] = np.sqrt(np.minimum.accumulate((squared + gained)[::-1])[::-1] - gained)
    return way


def _pursue(
    line: Floats, axle: Floats, heading: float, curvature: float, chassis: Chassis
) -> list[tuple[float, ...]]:
    """The rear axle's position, heading and curvature, row by row."""
    radius, (x, y, z) = chassis.turning_radius, axle.tolist()
    points, onward = line.tolist(), unit(np.gradient(line[:, :2], axis=0)).tolist()
    look, most_change = LOOK_AHEAD * radius, 2 * SPACING / (LOCK_TO_LOCK * radius**2)
    poses: list[tuple[float, ...]] = [(x, y, z, heading, curvature)]
    aim, last = 0, len(points) - 1
    detours = math.dist(points[0][:2], (x, y)) + 6 * math.tau * radius
    for _ in range(2 * last + int(detours / SPACING)):
        while True:
            dx, dy = points[aim][0] - x, points[aim][1] - y
            gap = math.hypot(dx, dy)
            is_passed = dx * onward[aim][0] + dy * onward[aim][1] < 0 and gap < 3 * radius
            if aim == last or not (gap < look or is_passed):
                break
            aim += 1
        cos, sin = math.cos(heading), math.sin(heading)
        ahead, left = dx * cos + dy * sin, dy * cos - dx * sin
        is_lined_up = aim == last and abs(left) < NEAR_ENOUGH * radius and ahead > -radius
        if is_lined_up and ahead + chassis.rear_axle < SPACING / 2:
            break
        if is_lined_up and gap < look and cos * onward[aim][0] + sin * onward[aim][1] > 0:
            # It looks past the end, so as to pull up straight.
            dx, dy = (
                each + way * (look - gap) for each, way in zip((dx, dy), onward[aim], strict=True)
            )
            left, gap = dy * cos - dx * sin, math.hypot(dx, dy)
        wanted = 2 * left / gap**2 if ahead > 0 else math.copysign(1 / radius, left)
        if (
            aim == last
            and not is_lined_up
            and math.hypot(ahead, radius - abs(left)) < 0.85 * radius
        ):
            wanted = 0.0  # it would only circle its goal
        wanted = min(max(wanted, -1 / radius), 1 / radius)
        curvature += min(max(wanted - curvature, -most_change), most_change)
        midway = heading + curvature * SPACING / 2
        x, y = x + SPACING * math.cos(midway), y + SPACING * math.sin(midway)
        z += (points[aim][2] - z) * min(SPACING / gap, 1)
        heading += curvature * SPACING
        poses.append((x, y, z, heading, curvature))
    return poses if len(poses) > 1 else poses * 2


def lay_on_the_ground(way: Floats, chassis: Chassis, solids: Solids) -> None:
    """Give a way the heights and the tilts of the floor under its wheels, where there is any."""
    rows = np.arange(len(way), dtype=float)
    sounded = np.union1d(rows[::SOUNDING_EVERY], rows[-1:])
    some = way[sounded.astype(int)]
    forward = direction_of(some[:, Of.HEADING])
    axles = chassis.rear_axle, chassis.rear_axle + chassis.wheelbase
    sides = left_of(forward) * chassis.width / 2
    feet = [forward * axles[0] + sides, forward * axles[0] - sides, forward * axles[1]]
    points = np.concatenate([shifted(some[:, :3], each) for each in feet])
    floor = solids.floor_near(points + UP * ON_TOP, FLOOR_WITHIN, FLOOR_WITHIN)
    left, right, front = np.where(np.isnan(floor), points[:, 2], floor).reshape(3, -1)
    rise = (front - (left + right) / 2) / chassis.wheelbase
    level = (left + right) / 2 - rise * chassis.rear_axle
    found = np.column_stack([level, np.arctan(rise), np.arctan((right - left) / chassis.width)])
    way[:, [2, Of.PITCH, Of.BANK]] = interpolated(found, sounded, rows)


def first_collision(way: Floats, chassis: Chassis, solids: Solids) -> tuple[int, int] | None:
    """The row by which its bumper would have met the set, and the part that it would meet."""
    some = way[::SOUNDING_EVERY]
    forward, half = direction_of(some[:, Of.HEADING]), chassis.length / 2
    nose = shifted(some[:, :3], forward * half)
    nose[:, 2] += BUMPER + half * np.tan(some[:, Of.PITCH])
    side = left_of(forward) * chassis.width / 2
    left, right = shifted(nose, side), shifted(nose, -side)
    starts, ends = (
        np.stack(each, axis=1).reshape(-1, 3)
        for each in ((left[:-1], nose[:-1], right[:-1]), (left[1:], nose[1:], right[1:]))
    )
    hit, _ = solids.tree.first_hits(starts, ends)
    if not len(rays := np.flatnonzero(hit >= 0)):
        return None
    return int(rays[0]) // 3 * SOUNDING_EVERY, int(solids.part_of[hit[rays[0]]])
