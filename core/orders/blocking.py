"""Has an order's travel go the way that notes or its line ask: through waypoints, and to a mark."""

import numpy as np

from ..vocabulary.things import NOTHING
from ..world.arrays import (
    Floats,
    Ints,
    angle_of,
    distances_along,
    flat_distance,
    interpolated,
    resample,
)
from ..world.stage import Shape
from .finishing import complain
from .verb import Ends
from .verbs import VERBS
from .view import View

WAYPOINT_SPACING = 0.9  # metres along a redrawn route
FINEST = 0.1  # metres
FREE_ENDS = 1.2  # metres from where it sets off and what it goes to, in which it finds its own way
SAME_PASS = 0.5  # metres further off than the nearest, for an earlier stretch of route to be meant
NO_WAY = "has no way to a point that it is sent by, and leaves that out. Move or clear it."


def block(view: View, rows: Ints) -> None:
    """For single characters who have just taken up their orders."""
    for row in rows.tolist():
        order, character = view.orders[row], view.stage.characters[row]
        verb = VERBS[order.verb]
        if view.bodies.aloft[row] or not (verb.interaction or verb.ends == Ends.ON_ARRIVAL):
            continue
        waypoints: Floats = np.zeros((0, 3))
        mark = None
        if character.route is not None:
            waypoints = _stretch_of(character.route, view.bodies.position[row], _goal(view, row))
        if character.shift and not verb.interaction and _goes_to_a_mark(view, row):
            mark = _goal(view, row) + character.shift
        if blocking := order.blocking:
            waypoints = np.array(blocking.waypoints) if blocking.waypoints else waypoints
            mark = np.array(blocking.mark) if blocking.mark else mark
        is_blocked = len(waypoints) or mark is not None
        if is_blocked and not view.navigation.block(row, waypoints, mark):
            complain(view, row, "waypoint", NO_WAY)


def face_as_blocked(view: View, arrived: Ints) -> None:
    """One whose mark was moved faces as the note says, or else what it was going to."""
    for row in arrived[arrived < len(view.stage.characters)].tolist():
        if not (blocking := view.orders[row].blocking):
            continue
        if blocking.heading is not None:
            view.navigation.turn_at_rest(row, blocking.heading)
        elif not _goes_to_a_mark(view, row):
            view.navigation.turn_at_rest(row, _heading_for_target(view, row))


def _heading_for_target(view: View, row: int) -> float:
    """Square to the nearest part of it, and not to the middle of a long counter."""
    here, target = view.bodies.position[row], view.things.target(int(view.orders.about[row]))
    points = _goal(view, row)[None]
    if target and len(target.triangles):
        low, high = target.triangles.min(axis=(0, 1)), target.triangles.max(axis=(0, 1))
        points = np.vstack([np.clip(here, low, high), points])
    is_apart = flat_distance(points, here) > FINEST
    return float(angle_of(points[is_apart.argmax()] - here))


def _goal(view: View, row: int) -> Floats:
    about = int(view.orders.about[row])
    return view.orders.point[row] if about == NOTHING else view.things.position[about]


def _goes_to_a_mark(view: View, row: int) -> bool:
    about = int(view.orders.about[row])
    target = view.things.target(about)
    return about == NOTHING or (target is not None and target.shape in (Shape.POINT, Shape.PLACE))


def _stretch_of(route: Floats, start: Floats, goal: Floats) -> Floats:
    """Waypoints along the part of a line that leads from near one point to near another."""
    line = resample(route, FINEST)
    along, first = distances_along(line), _first_pass(line, start)
    last = first + _first_pass(line[first:], goal)
    points = interpolated(line, along, np.arange(along[first], along[last], WAYPOINT_SPACING))
    return points[np.minimum(flat_distance(points, start), flat_distance(points, goal)) > FREE_ENDS]


def _first_pass(line: Floats, point: Floats) -> int:
    """Where a line first comes about as near to a point as it ever does."""
    gaps = flat_distance(line, point)
    is_turning_away = np.append(np.diff(gaps) >= 0, True)
    return int(((gaps < gaps.min() + SAME_PASS) & is_turning_away).argmax())
