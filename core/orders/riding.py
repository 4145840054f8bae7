"""Getting on and off a mount, and staying on it in between."""

from dataclasses import replace

import numpy as np

from ..motion.aboard import Aboard
from ..motion.bodies import NOBODY, STILL_SPEED, Control
from ..world import riding
from ..world.arrays import UP, Floats, length, shortest_turn, smoothstep, turned
from ..world.clips import NO_CLIP, ClipSet
from ..world.riding import MOUNTING, Ride, Seat, seat_height
from ..world.take import Event, Happened
from .view import View

STIRRUP_GAP = 0.06  # metres between a rider and its mount's side
UP_BY, OVER_FROM = 0.6, 0.35  # of getting on: by when it is level, and from when it moves across
ABOVE_THE_HIPS = 0.53  # of a rider's height


def seats_of(view: View, row: int) -> list[Seat]:
    _, seats, size = _model_of(view, row)
    return [seat.scaled(size) for seat in seats]


def free_seat(view: View, mount: int, rider: int) -> int | None:
    riders = view.riders
    is_taken = (riders.mount == mount) | (riders.bound_for == mount)
    is_taken[rider] = False
    free = set(range(len(_model_of(view, mount)[1]))) - set(riders.seat[is_taken].tolist())
    return min(free, default=None)


def sides_of(view: View, row: int, mount: int) -> Floats:
    """Where a rider could stand beside its seat, the seat's own side first. There may be none."""
    bodies, (ahead, left, _) = view.bodies, seats_of(view, mount)[view.riders.seat[row]].point
    out = (bodies.radius[mount] + bodies.radius[row] + STIRRUP_GAP) * (-1 if left < 0 else 1)
    offsets = turned(np.array([(ahead, out, 0), (ahead, -out, 0)]), bodies.heading[mount])
    profile = np.full(2, bodies.profile[row])
    spots, room = view.surface.settle(
        profile, bodies.position[mount] + offsets, bodies.height[row] / 2
    )
    return spots[room >= bodies.radius[row]]


def get_on(view: View, row: int, mount: int, at_once: bool = False) -> None:
    """Into the seat that it has been given. `at_once` is for those who begin there."""
    bodies, riders = view.bodies, view.riders
    seat, (clip_set, _, size) = seats_of(view, mount)[riders.seat[row]], _model_of(view, row)
    start = view.step - MOUNTING * at_once
    riders.set_mount(row, mount)
    riders.saddle[row] = np.array(seat.point) - UP * seat_height(clip_set) * size
    riders.beside[row] = _seen_by(view, mount, bodies.position[row])
    riders.is_astride[row], riders.has_travelled[row] = seat.is_astride, False
    riders.up_at[row], riders.down_at[row], riders.leaves_at[row] = start + MOUNTING, np.inf, np.inf
    lasting = Ride(row, start, view.stage.clock.steps, mount=mount, seat=int(riders.seat[row]))
    riders.entry[row] = view.log.add(lasting)
    bodies.take_control(row, Control.CARRIED)
    if not at_once:
        view.log.add(Event(view.now, row, Happened.MOUNTED, view.name(mount)))
    if seat.is_astride:
        _make_headroom(view, mount, seat.point[2] + ABOVE_THE_HIPS * bodies.height[row])
    bodies.impose(mount, acceleration=max(bodies.acceleration[[row, mount]]))


def get_off(view: View, row: int, spot: Floats) -> None:
    riders, log = view.riders, view.log
    mount, end = int(riders.mount[row]), view.step + MOUNTING
    riders.beside[row], riders.down_at[row] = _seen_by(view, mount, spot), end
    log.amend(riders.entry[row], log.rides[riders.entry[row]]._replace(end=end, is_left=True))
    log.add(Event(view.now, row, Happened.DISMOUNTED, view.name(mount)))


def seat_riders(view: View, aboard: Aboard) -> None:
    """Call once the mounts have moved."""
    bodies, riders, rows = view.bodies, view.riders, view.riders.rows
    if not len(rows):
        return
    mounts, since, until = (
        riders.mount[rows],
        view.step - riders.up_at[rows],
        riders.down_at[rows] - view.step,
    )
    share = np.clip(np.minimum(1 + since / MOUNTING, until / MOUNTING), 0, 1)
    across, up = smoothstep((share - OVER_FROM) / (1 - OVER_FROM)), smoothstep(share / UP_BY)
    shares = np.where(riders.is_astride[rows], [across, across, up], smoothstep(share)).T
    offset = riders.beside[rows] + (riders.saddle[rows] - riders.beside[rows]) * shares
    turn = shortest_turn(bodies.heading[mounts] - bodies.heading[rows])
    bodies.impose(
        rows,
        position=bodies.position[mounts] + turned(offset, bodies.heading[mounts]),
        heading=bodies.heading[rows] + turn * np.where(since < 0, smoothstep(2 * share), 1),
        velocity=bodies.velocity[mounts],
    )
    riders.has_travelled[rows] |= length(bodies.velocity[mounts]) > STILL_SPEED
    if aboard.berths:
        aboard.put(bodies, rows, bodies.deck[mounts], view.step)
    poses = riding.DRIVE, riding.GET_ON, riding.GET_OFF, riding.ASTRIDE
    phase = np.select([~riders.is_astride[rows], since < 0, np.isfinite(until)], [0, 1, 2], 3)
    view.interactions.posture[rows] = np.array([*map(view.log.purpose, poses)])[phase]
    for row in rows[(until <= 0) | ~bodies.present[mounts]].tolist():
        _set_down(view, row)


def _set_down(view: View, row: int) -> None:
    """One whose mount has left the scene goes with it."""
    bodies, riders, log = view.bodies, view.riders, view.log
    mount, rows = riders.mount[row], np.array([row])
    log.amend(riders.entry[row], log.rides[riders.entry[row]]._replace(end=view.step))
    riders.set_mount(row, NOBODY)
    bodies.release_control(row, Control.CARRIED)
    bodies.impose(row, velocity=0, present=bool(bodies.present[row] & bodies.present[mount]))
    view.interactions.posture[row] = NO_CLIP
    view.navigation.take_over(rows)


def _seen_by(view: View, row: int, point: Floats) -> Floats:
    return turned(point - view.bodies.position[row], -view.bodies.heading[row])


def _make_headroom(view: View, mount: int, height: float) -> None:
    bodies, surface = view.bodies, view.surface
    if bodies.walking[mount] and height > surface.height[bodies.profile[mount]]:
        taller = replace(surface.profiles[bodies.profile[mount]], height=round(float(height), 1))
        bodies.impose(mount, profile=surface.number_of(taller))


def _model_of(view: View, row: int) -> tuple[ClipSet | None, tuple[Seat, ...], float]:
    """Its clips, its seats, and what those are scaled by."""
    bodies, stage = view.bodies, view.stage
    if bodies.crowd[row] == NOBODY:
        return stage.characters[row].clip_set, stage.characters[row].seats, 1.0
    model = stage.crowds[bodies.crowd[row]].models[bodies.model[row]]
    return model.clip_set, model.seats, float(bodies.height[row] / model.height)
