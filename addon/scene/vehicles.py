"""Vehicles, and the lanes that they keep to."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ...core.minds.goals.kinds import GOAL_KINDS
from ...core.world.arrays import Floats, angle_of, distances_along, transform, turned
from ...core.world.messages import Level, Message
from ...core.world.riding import Seat
from ...core.world.stage import Crowd, Goal, Stage
from ...core.world.vehicles import Chassis, Lane, road_of
from ..rigs.wheels import wheels_of
from ..spatial.curves import local_lines
from ..spatial.geometry import in_metres, world_matrix
from ..spatial.stance import turn_of
from .roles import Roles

SHORTEST_LANE = 1.0  # metres
AXLES = 0.3  # of its length, either side of its middle, where it has no wheels to go by
ONE_AXLE = 0.25  # of its length: wheels that lie within this are no wheelbase
DRIVERS_SEAT = (0.0, 0.2, 0.3)  # of its length, width and height


def drives(settings: Any) -> bool:
    return "DRIVE" in settings.locomotion


def facing_of(root: Any, matrix: Any, points: Floats) -> float:
    """Towards the wheels that are called front, or else -Y, unless it is longer along X."""
    wheels, turn = wheels_of(root), turn_of(matrix)
    front, rest = ([w.hub for w in wheels if w.is_front == each] for each in (True, False))
    if front and rest:
        onward = np.array(matrix.to_3x3()) @ (np.mean(front, axis=0) - np.mean(rest, axis=0))
        return turn + round(float(angle_of(onward) - turn) / (math.pi / 2)) * math.pi / 2
    size = np.ptp(turned(points, -turn), axis=0)
    return turn - math.pi / 2 * bool(size[1] >= size[0])


def hubs_of(root: Any, matrix: Any, feet: Floats, heading: float, scale: float) -> Floats:
    """Of its wheels, in metres ahead of, to the left of and above the point that it stands on."""
    hubs = np.reshape([wheel.hub for wheel in wheels_of(root)], (-1, 3))
    return turned(transform(in_metres(matrix, scale), hubs) - feet, -heading)


def chassis_of(length: float, width: float, hubs: Floats, circle: float) -> Chassis:
    axles = -AXLES * length, AXLES * length
    if len(hubs) and np.ptp(hubs[:, 0]) > ONE_AXLE * length:
        behind = hubs[:, 0] < (hubs[:, 0].min() + hubs[:, 0].max()) / 2
        axles = round(float(hubs[behind, 0].mean()), 3), round(float(hubs[:, 0].max()), 3)
    return Chassis.of(length, width, axles, circle)


def drivers_seat(chassis: Chassis, height: float) -> Seat:
    ahead, left, up = np.array(DRIVERS_SEAT) * (chassis.length, chassis.width, height)
    return Seat((float(ahead), float(left), float(up)), is_astride=False)


def read_lanes(
    roles: Roles, depsgraph: Any, scale: float, messages: list[Message]
) -> tuple[Lane, ...]:
    """Each spline is one."""
    lanes = []
    for obj in sorted((o for o in roles.objects if roles.role(o) == "LANE"), key=lambda o: o.name):
        matrix = in_metres(world_matrix(obj), scale)
        lines = local_lines(obj, depsgraph) if obj.type == "CURVE" else []
        lines = [transform(matrix, line) for line in lines if len(line) > 1]
        own = [Lane(obj.name, line) for line in lines if distances_along(line)[-1] > SHORTEST_LANE]
        if not own and obj.offbook.role == "LANE" and not obj.children:
            text = f'"{obj.name}" is no use as a Lane. Give that Role to a curve along the road.'
            messages.append(Message(Level.WARNING, text, obj.name))
        lanes += own
    return tuple(lanes)


def with_lanes(stage: Stage, lanes: tuple[Lane, ...]) -> Stage:
    """Walkers keep off them, and a crowd of vehicles that has been told nothing drives about."""
    if not lanes:
        return stage
    ground = (*stage.ground, road_of(lanes, stage.clock.steps))
    return replace(stage, lanes=lanes, ground=ground, crowds=tuple(map(_roaming, stage.crowds)))


def _roaming(crowd: Crowd) -> Crowd:
    own = crowd.character
    if not own.chassis or own.goals or own.table or own.story:
        return crowd
    return replace(crowd, character=replace(own, goals=(Goal(GOAL_KINDS["WANDER"].item.number),)))
