"""Doors that characters swing: when told to, and whenever one is shut across their way."""

import numpy as np

from ...motion.bodies import STILL_SPEED
from ...nav.sight import in_sight_of_one
from ...navigation.routes.ahead import way_ahead
from ...world.arrays import (
    UP,
    Floats,
    cross,
    dot,
    flat_distance,
    left_of,
    length,
    shifted,
    smoothstep,
    unit,
)
from ...world.clock import STEP
from ...world.interactions import GRIPPING, Manner, Use, as_point
from ...world.journal import Entry
from ...world.take import Event, Happened
from ..interaction_state import Door, Glide
from ..view import View
from .approach import EASY_REACH, LONGEST_REACH, reaching_height
from .interaction import occupy

REACH, SWING = GRIPPING, 22  # steps
IN_HAND = 0.1  # metres further off than where it was taken, to which a handle can be followed
PULLING = 64  # steps, to back through a doorway
PULLED_FROM = 0.88  # of the way from the hinge to the edge
STAND_BACK = 0.62  # metres from a door that it must open
BRAKING = 3.5  # metres a second, each second
NOTICED_FROM = 3.0  # metres


def open_doors_in_the_way(view: View) -> None:
    """Whoever is about to walk through a shut door stops and opens it. Its order waits."""
    bodies = view.bodies
    if not view.interactions.doors or not (going := bodies.walking & ~view.paths.is_still).any():
        return
    for index, door in view.interactions.doors.items():
        if not door.is_a_way or (door.angle != 0 and view.step >= door.still_from):
            continue
        near = flat_distance(bodies.position, shifted(door.hinge, door.leaf / 2)) < NOTICED_FROM
        near &= np.abs(bodies.position[:, 2] - door.hinge[2]) < door.height / 2
        near &= going & bodies.walking
        for row in np.flatnonzero(near).tolist():
            if not _is_about_to_cross(view, row, door):
                continue
            view.navigation.pause(np.array([row]))
            is_free = door.angle == 0 and view.step >= door.still_from
            if is_free and length(bodies.velocity[row]) < STILL_SPEED:
                open_in_passing(view, row, index)


def open_in_passing(view: View, row: int, index: int) -> None:
    view.log.journal.add(row, Entry.OPENED, about=view.things.first_target + index)
    swing_door(view, row, index, True)
    if row < len(view.stage.characters):
        take_handle(view, row, index, 0.0, view.interactions.doors[index].grips[0])


def _is_about_to_cross(view: View, row: int, door: Door) -> bool:
    bodies = view.bodies
    speed = float(length(bodies.velocity[row]))
    stopping = max(STAND_BACK, 2 * bodies.radius[row]) + speed**2 / (2 * BRAKING)
    gap = abs(cross(door.leaf, (bodies.position[row] - door.hinge)[:2])) / length(door.leaf)
    if gap > stopping + (STAND_BACK / 2 if speed < bodies.speed[row] / 2 else 0):
        return False
    way = way_ahead(view.navigation, row, 2 * stopping)
    offsets = (np.vstack([bodies.position[row], way]) - door.hinge)[:, :2]
    sides, along = cross(door.leaf, offsets), dot(offsets, door.leaf) / dot(door.leaf, door.leaf)
    return bool(((sides[1:] * sides[:-1] <= 0) & (along[1:] > 0) & (along[1:] < 1)).any())


def swing_door(view: View, row: int, index: int, opens: bool, steps: int = SWING) -> None:
    door, now = view.interactions.doors[index], view.step
    door.angle = door.opening_for(view.bodies.position[row]) if opens else 0.0
    door.still_from = now + REACH + steps * 2 // 3
    hinge, end = as_point(door.hinge), now + REACH + steps
    view.log.add(Use(row, Manner.SWING, now + REACH, end, index, hinge, door.angle))
    record_door(view, row, index, opens)


def take_handle(view: View, row: int, index: int, was: float, grip: float) -> None:
    """A hand goes with a door that is about to swing from an angle, for as long as it can reach."""
    door, here, now = view.interactions.doors[index], view.bodies.position[row], view.step
    edges = door.edge(was + (door.angle - was) * smoothstep(np.arange(SWING + 1) / SWING))
    side = np.sign(cross(edges[0], (here - door.hinge)[:2]))
    way = shifted(door.hinge, edges * grip + left_of(unit(edges)) * side * door.proud)
    gaps = flat_distance(way, here)
    in_reach = gaps <= max(LONGEST_REACH * reaching_height(view, row), gaps[0] + IN_HAND)
    held_for = int(np.append(in_reach, False).argmin()) - 1
    occupy(view, row, 2 * REACH)
    point = as_point(way[0] + UP * door.knob[1])
    view.log.add(Use(row, Manner.GRIP, now, now + 2 * REACH + held_for, index, point))


def way_to_pull_shut(view: View, row: int, door: Door) -> Floats | None:
    """Two points: before an open door's handle, and back through the doorway. None with no room."""
    (profile, radius), edges = view.walker(row), door.edge(np.array([door.angle, 0.0]))
    back = -np.sign(door.angle) * EASY_REACH * view.bodies.height[row]
    points = shifted(door.hinge, edges * PULLED_FROM + left_of(unit(edges)) * back)
    points, clearance = view.surface.settle(np.full(2, profile), points)
    is_clear = in_sight_of_one(view.surface, profile, radius, points[:1], points[1:])[0]
    return points if is_clear and (clearance >= radius).all() else None


def pull_shut(view: View, row: int, index: int, end: Floats) -> int:
    """Back away to a point with the handle in hand. Returns the step at which that is over."""
    door, bodies, start = view.interactions.doors[index], view.bodies, view.step + REACH
    here, edge, turn = bodies.position[row].copy(), door.edge(door.angle), -door.angle
    knob = shifted(door.handle(door.grips[0]), left_of(unit(edge)) * np.sign(turn) * door.proud)
    occupy(view, row, 2 * REACH + PULLING)
    swing_door(view, row, index, False, PULLING)
    over = start + PULLING + REACH
    view.log.add(Use(row, Manner.GRIP, view.step, over, index, as_point(knob)))
    glide = Glide(start, start + PULLING, here, end - here, bodies.heading[row], turn)
    view.interactions.glides[row] = glide
    return over


def touch_door(view: View, row: int, point: Floats) -> None:
    now = view.step
    occupy(view, row, 2 * REACH)
    view.log.add(Use(row, Manner.TOUCH, now, now + 2 * REACH, point=as_point(point)))


def record_door(view: View, row: int, index: int, opens: bool) -> None:
    seconds, name = (view.step + REACH) * STEP, view.stage.targets[index].name
    view.log.add(Event(seconds, row, Happened.OPENED if opens else Happened.CLOSED, name))
