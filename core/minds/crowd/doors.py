"""The doors of a crowd, or the two ends of its curve: where one may appear, and how to go there."""

from dataclasses import dataclass

import numpy as np

from ...nav.destination import on_ground
from ...orders.view import View
from ...world.arrays import (
    Floats,
    direction_of,
    is_loop,
    left_of,
    resample,
    shifted,
    unit,
)
from ...world.chance import draw
from ...world.groups import NO_TARGET, Plan
from ...world.stage import Shape, Target
from ...world.triangles import normals, random_points
from .words import visiting

SPOTS = 256  # tried in each door
ABOUT_A_POINT = 1.0  # metres
THRESHOLD = 1.5  # metres of a curve, at either end
ENDLESS_LAPS = 10_000


@dataclass(frozen=True, eq=False)
class Door:
    name: str
    spots: Floats
    """Where a body may stand in it."""
    order: int
    """That takes a member there."""
    lets_in: bool
    lets_out: bool


def doors_of(view: View, plan: Plan, row: int) -> list[Door]:
    """For the crowd that a row belongs to."""
    if plan.curve != NO_TARGET:
        return _ends(view, plan, row)
    doors = []
    for index in dict.fromkeys((*plan.entrances, *plan.exits)):
        target, spots = view.stage.targets[index], spots_at(view, index, row)
        order = view.orders.number(visiting(view.stage, index))
        doors.append(Door(target.name, spots, order, index in plan.entrances, index in plan.exits))
    return doors


def spots_at(view: View, index: int, row: int) -> Floats:
    """Where one of a row's kind may stand in a place, or about any other target."""
    points = _points_in(view.stage.targets[index], _chance(view))
    return _standing_room(view, row, points)


def _ends(view: View, plan: Plan, row: int) -> list[Door]:
    """Its start, and then its end. Nobody enters or leaves a closed curve."""
    curve, chance = view.stage.targets[plan.curve], _chance(view)
    is_open = not is_loop(curve.line)
    line, doors = resample(curve.line, THRESHOLD), []
    for laps, (end, inner) in ((-1, line[:2]), (1, line[:-3:-1])):
        across = left_of(unit((inner - end)[:2])) * plan.width
        points = shifted(end + (inner - end) * chance[:, :1], across * (chance[:, 1:2] - 0.5))
        order = visiting(view.stage, plan.curve)._replace(distance=plan.width / 2)
        order = order._replace(laps=laps if is_open else laps * ENDLESS_LAPS)
        index = view.orders.number(order)
        doors.append(Door(curve.name, _standing_room(view, row, points), index, is_open, True))
    return doors


def _chance(view: View) -> Floats:
    return draw(view.stage.seed, np.arange(SPOTS), "doorway", 3)


def _points_in(target: Target, chance: Floats) -> Floats:
    if target.shape != Shape.PLACE or not len(target.triangles):
        reach = (target.radius + ABOUT_A_POINT) * np.sqrt(chance[:, :1])
        return shifted(target.position, direction_of(2 * np.pi * chance[:, 1]) * reach)
    direction, area = normals(target.triangles)
    areas = np.cumsum(area * np.abs(direction[:, 2]))
    points, _, _ = random_points(target.triangles, areas, chance)
    points[:, 2] = target.position[2]
    return points


def _standing_room(view: View, row: int, points: Floats) -> Floats:
    bodies, surface = view.bodies, view.surface
    if bodies.aloft[row]:
        return points
    profile, widest = (
        int(bodies.profile[row]),
        bodies.radius[bodies.crowd == bodies.crowd[row]].max(),
    )
    points = on_ground(surface, profile, points)
    settled, clearance = surface.settle(np.full(len(points), profile), points)
    return settled[clearance >= widest]
