"""Where passengers stand: beside a stop while they wait, and aboard."""

from itertools import product

import numpy as np

from ...nav.decks import Boards
from ...nav.sight import in_sight_of_one
from ...nav.transit.timetable import Stop
from ...world.arrays import Floats, flat_distance, left_of, length, shifted
from ..view import View

APART = 2.9  # radii between two
ELBOW_ROOM = 1.25  # radii from a wall or an edge
GANGWAY = 0.95  # metres either side of a stop's middle, which are left for those who get off
ROWS, FILES = 8, 5
DEEPEST = 3.0  # metres that a passenger likes to go aboard
ALOOFNESS = 1.5  # metres further that it will go, to be one further from the others
SPREAD = 7.0  # metres from the stop, within which it looks for room


def waiting_spot(view: View, row: int, stop: Stop, taken: Floats) -> Floats:
    apart = APART * view.bodies.radius[row]
    aside = np.append(GANGWAY + apart * np.arange(FILES), -GANGWAY - apart * np.arange(FILES))
    back = GANGWAY / 2 + apart * np.arange(ROWS)
    # Where it is too narrow to stand aside, they stand well back.
    offsets = np.array([*product(back, aside), *product(back + 2 * GANGWAY, [0])])
    spots = shifted(stop.point, offsets @ np.array([stop.outward, left_of(stop.outward)]))
    spots = _with_room(view, row, spots, taken)
    front, walker = shifted(stop.point, stop.outward * GANGWAY / 2), view.walker(row)
    spots = spots[
        in_sight_of_one(view.surface, walker.profile, 0.0, spots, np.tile(front, (len(spots), 1)))
    ]
    is_in_line = np.abs((spots - stop.point)[:, :2] @ left_of(stop.outward)) < GANGWAY / 2
    cost = flat_distance(spots, stop.point) + SPREAD * is_in_line
    cost += flat_distance(spots, view.bodies.position[row]) / SPREAD
    return spots[cost.argmin()] if len(spots) else shifted(stop.point, stop.outward * SPREAD / 2)


def spot_aboard(
    view: View, row: int, stop: Stop, boards: Boards, pose: Floats, taken: Floats
) -> Floats | None:
    """None if it is full."""
    steps = np.arange(-SPREAD, SPREAD, view.bodies.radius[row] / 1.5)
    offsets = np.array(list(product(steps[steps < 0], steps)))
    spots = shifted(stop.point, offsets @ np.array([stop.outward, left_of(stop.outward)]))
    spots = _with_room(view, row, spots[boards.bear(pose, spots, None)], taken)
    depth = (stop.point - spots)[:, :2] @ stop.outward
    spots, depth = spots[depth > GANGWAY], depth[depth > GANGWAY]
    cost = np.abs(depth - DEEPEST) + np.abs(flat_distance(spots, stop.point) - DEEPEST) / 2
    cost -= ALOOFNESS * length(spots[:, None] - taken).min(axis=1, initial=DEEPEST / 2)
    return spots[cost.argmin()] if len(spots) else None


def _with_room(view: View, row: int, spots: Floats, taken: Floats) -> Floats:
    radius, profile = view.bodies.radius[row], np.full(len(spots), view.bodies.profile[row])
    spots, room = view.surface.settle(profile, spots)
    spots = spots[room >= ELBOW_ROOM * radius]
    return spots[length(spots[:, None] - taken).min(axis=1, initial=np.inf) > 0.9 * APART * radius]
