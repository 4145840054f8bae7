"""Members file along the rows between their seats and the aisles, each keeping behind the next.

Whoever comes in takes the furthest free seat, so nobody has to climb over anybody.
"""

import numpy as np

from ...motion.bodies import Control
from ...motion.limits import SIDEWAYS_SPEED, accelerated, next_turning, stride
from ...navigation.pacing import stopping_speed
from ...world.arrays import (
    Floats,
    Ints,
    Mask,
    angle_of,
    direction_of,
    dot,
    flat_distance,
    length,
    shifted,
    shortest_turn,
    unit,
    unit_and_length,
)
from ...world.clock import STEP
from ...world.pairs import close_pairs, pairs_between
from ..finishing import finish
from ..order import Status
from ..seat_rows import NO_FILE, Files
from ..seat_state import Phase
from ..view import View
from .interaction import FACING
from .own_seats import sit_down

ROW_PACE = 0.7  # of its speed
LOOK_AHEAD = 0.3  # metres
CLOSEST, TIME_GAP = 2.1, 0.5  # radii, and seconds, behind the one in front
THERE, ALL_BUT_THERE = 0.03, 0.12  # metres from where it is to stand
PATIENCE = 2.5  # seconds behind someone who is staying
AT_THE_MOUTH = 0.5  # metres
NO_WAY_OUT = (
    "cannot all leave their seats: a row has no aisle at either end. Leave 0.6 m of floor beside "
    "the last seat, within a step of the row's own."
)


def files_of(view: View) -> Files:
    seats = view.interactions.own_seats
    return seats.files(view.surface, view.walker(int(seats.seat.argmax())))


def file_of(view: View, rows: Ints) -> Ints:
    return files_of(view).of_seat[view.interactions.own_seats.seat[rows]]


def without_the_shut_in(view: View, rows: Ints) -> Ints:
    """The orders of the rest fail."""
    if not len(rows):
        return rows
    is_shut_in = file_of(view, rows) == NO_FILE
    finish(view, rows[is_shut_in], Status.FAILED, NO_WAY_OUT)
    return rows[~is_shut_in]


def being_left(view: View) -> Mask:
    """By file: whether someone is on the way out of it."""
    seats = view.interactions.own_seats
    leaving = np.flatnonzero(seats.are(Phase.LEAVING) | seats.makes_way)
    return np.bincount(file_of(view, leaving), minlength=len(files_of(view).seats)) > 0


def leave(view: View, rows: Ints) -> None:
    """For those who stand in their rows."""
    seats = view.interactions.own_seats
    if len(standing := rows[seats.are(Phase.STANDING)[rows]]):
        seats.station[standing] = files_of(view).station[seats.seat[standing]]
    seats.phase[rows], seats.kept_waiting[rows] = Phase.LEAVING, 0


def admit(view: View, rows: Ints) -> None:
    """Of some who make for their files, let in the nearest who is at each mouth."""
    bodies, seats, files = view.bodies, view.interactions.own_seats, files_of(view)
    own = file_of(view, rows)
    gaps = length(bodies.position[rows] - files.mouth[own])
    near = np.flatnonzero(gaps < AT_THE_MOUTH)
    near = near[np.argsort(gaps[near], kind="stable")]
    near = near[np.unique(own[near], return_index=True)[1]]
    inside = np.flatnonzero(seats.is_in & bodies.present)
    homes, stations = file_of(view, inside), _stations(view, inside)
    for row, file in zip(rows[near].tolist(), own[near].tolist(), strict=True):
        last = stations[homes == file].min(initial=np.inf)
        first_taken = files.station[seats.seat[inside[homes == file]]].min(initial=np.inf)
        free = files.seats[file][files.station[files.seats[file]] < first_taken]
        free = free[seats.is_reserved[free]] if seats.is_reserved[free].any() else free
        is_next = last > files.start[file] + CLOSEST * bodies.radius[row] or last == first_taken
        if len(free) and is_next:
            seats.seat[row], seats.station[row] = free[-1], files.start[file]
            seats.phase[row], velocity = Phase.ENTERING, bodies.velocity[row].copy()
            view.interactions.is_begun = True
            bodies.take_control(row, Control.INTERACTION)
            bodies.impose(row, velocity=velocity)
            view.navigation.end(np.array([row]))


def walk_the_rows(view: View) -> None:
    bodies, seats = view.bodies, view.interactions.own_seats
    rows = np.flatnonzero((seats.phase >= Phase.ENTERING.value) & bodies.present)
    if not len(rows):
        return
    files, station, enters = files_of(view), seats.station[rows], seats.are(Phase.ENTERING)[rows]
    start, home = files.start[file_of(view, rows)], files.station[seats.seat[rows]]
    end, onward = np.where(enters, home, start), np.where(enters, 1, -1)
    ahead = np.clip(station + onward * LOOK_AHEAD, start, np.maximum(home, station))
    aim = files.point(ahead)
    way, gap = unit_and_length((aim - bodies.position[rows])[:, :2])
    left = gap + np.abs(end - ahead)
    room = np.minimum(_room_in_the_row(view, rows, onward), _room_in_the_aisle(view, rows, left))
    speed = np.minimum(ROW_PACE * bodies.speed[rows] * bodies.hurry[rows], room / TIME_GAP)
    speed = np.where(enters, np.minimum(speed, stopping_speed(bodies, rows, left - THERE)), speed)
    seat_heading = seats.places.heading[seats.seat[rows]]
    heading = np.where(enters & (left < ALL_BUT_THERE), seat_heading, angle_of(way))
    moved = _advance(view, rows, way * speed[:, None], heading, aim[:, 2], gap)

    level = files.point(station)
    gained = np.clip(dot((moved - level)[:, :2], unit((aim - level)[:, :2])), 0, LOOK_AHEAD)
    seats.station[rows] = np.clip(station + onward * gained, start, np.maximum(home, station))
    faces = np.abs(shortest_turn(seat_heading - bodies.heading[rows])) < FACING
    if len(there := rows[enters & (left < 2 * THERE) & faces]):
        bodies.impose(there, velocity=0, turning=0)
        sit_down(view, there)
    _let_go(view, rows[~enters & (left < ALL_BUT_THERE / 2)])


def _advance(
    view: View, rows: Ints, wanted: Floats, heading: Floats, level: Floats, to_level: Floats
) -> Floats:
    """Within a walker's limits. It comes to the level in so many metres. Returns where it is."""
    bodies = view.bodies
    velocity, acceleration = bodies.velocity[rows], bodies.acceleration[rows]
    error = shortest_turn(heading - bodies.heading[rows])
    turning = next_turning(
        error, bodies.turning[rows], length(velocity), acceleration, bodies.turn_rate[rows]
    )
    heading, shuffle = bodies.heading[rows] + turning * STEP, SIDEWAYS_SPEED * bodies.speed[rows]
    wanted = wanted * np.maximum(dot(unit(wanted), direction_of(heading)), 1 / 2)[:, None]
    x, y = stride(heading, wanted[:, 0], wanted[:, 1], shuffle, shuffle)
    velocity = np.column_stack(accelerated(velocity[:, 0], velocity[:, 1], x, y, acceleration))
    moved = shifted(bodies.position[rows], velocity * STEP)
    share = length(velocity) * STEP / np.maximum(to_level, length(velocity) * STEP + THERE / 2)
    moved[:, 2] += (level - moved[:, 2]) * share
    bodies.impose(rows, position=moved, velocity=velocity, heading=heading, turning=turning)
    return moved


def _stations(view: View, rows: Ints) -> Floats:
    seats = view.interactions.own_seats
    walks = seats.phase[rows] >= Phase.ENTERING.value
    return np.where(walks, seats.station[rows], files_of(view).station[seats.seat[rows]])


def _room_in_the_row(view: View, rows: Ints, onward: Ints) -> Floats:
    """Metres that each can go. One who has waited long has whoever blocks it step out too."""
    bodies, seats = view.bodies, view.interactions.own_seats
    inside = np.flatnonzero(seats.is_in & bodies.present)
    inside = inside[np.isin(file_of(view, inside), file_of(view, rows), kind="table")]
    stations = _stations(view, inside)
    order = np.argsort(stations, kind="stable")
    place = np.argsort(order)[np.searchsorted(inside, rows)]
    beyond = order[np.clip(place + onward, 0, len(order) - 1)]
    other = inside[beyond]
    is_ahead = (other != rows) & (file_of(view, other) == file_of(view, rows))
    room = np.abs(stations[beyond] - seats.station[rows]) - CLOSEST * bodies.radius[rows]
    # Seats may be closer together than walkers are.
    is_ahead &= (onward < 0) | (seats.phase[other] >= Phase.ENTERING.value)
    is_kept = is_ahead & (onward < 0) & (room < LOOK_AHEAD) & ~seats.are(Phase.LEAVING)[other]
    seats.kept_waiting[rows] = (seats.kept_waiting[rows] + STEP) * is_kept
    is_waved_on = seats.makes_way[rows] & is_kept
    seats.makes_way[other[(seats.kept_waiting[rows] > PATIENCE) | is_waved_on]] = True
    return np.where(is_ahead, np.maximum(room, 0), np.inf)


def _room_in_the_aisle(view: View, rows: Ints, left: Floats) -> Floats:
    """One who leaves waits by the last seat until there is a gap to step into."""
    bodies, seats, files = view.bodies, view.interactions.own_seats, files_of(view)
    room, berth = np.full(len(rows), np.inf), CLOSEST * float(bodies.radius[rows].max())
    near = np.flatnonzero(seats.are(Phase.LEAVING)[rows] & (left < berth + 2 * LOOK_AHEAD))
    near = near[np.argsort(left[near], kind="stable")]
    mouths, walkers = files.mouth[file_of(view, rows[near])], bodies.position[bodies.walking]
    mouth, walker = pairs_between(mouths, walkers, berth)
    is_taken = np.zeros(len(near), dtype=bool)
    is_taken[mouth[length(mouths[mouth] - walkers[walker]) < berth]] = True
    one, other = np.sort(close_pairs(mouths, berth), axis=0)
    is_taken[other[flat_distance(mouths[one], mouths[other]) > 0]] = True
    waits = near[is_taken & (left[near] > berth - LOOK_AHEAD / 2)]
    room[waits] = np.maximum(left[waits] - berth, 0)
    return room


def _let_go(view: View, rows: Ints) -> None:
    if len(rows):
        seats = view.interactions.own_seats
        seats.phase[rows], seats.makes_way[rows] = Phase.AWAY, False
        view.bodies.release_control(rows, Control.INTERACTION)
        view.navigation.take_over(rows)
