"""Gives fliers their ways, and says why where there is none."""

from itertools import pairwise

import numpy as np

from ...motion.flight.fliers import middles
from ...nav.air.airspace import NO_PART, VOLUME
from ...nav.air.routes import SLACK, Barrier, find_ways, lined_up
from ...nav.air.skies import size_of
from ...orders.order import HOME
from ...orders.view import Situation
from ...world.arrays import UP, Floats, Ints, Mask, flat_distance, is_loop, length, unit_and_length
from ...world.messages import Level
from ...world.shape_track import with_shares
from ...world.work import Work
from ..routes.curves import relaid
from .courses import bend_speeds, evenly
from .slots import spots_for
from .state import Air

COMFORT_GIRTHS, COMFORT_SECONDS = 2.0, 0.12  # the room that it likes to have
APPROACH = 1.6  # girths above a perch, from which it drops onto it
RUN_UP = 2.0  # times its reach, before a narrow gap
ARCH = 0.16  # of the distance: how high a bird rises on its way to a perch
HIGHEST_ARCH = 25  # girths
ARCH_POINTS = 13
PATH_SPACING = 1.5  # girths
MOST_PATH_POINTS = 2000  # of one lap
SWERVE_POINTS = 4


def plan_to_targets(situation: Situation, air: Air, rows: Ints) -> Work[None]:
    """Find spots at targets that stand still, and ways to them."""
    targets, errands = situation.orders.target[rows], situation.errands
    homes = errands.home[rows] * (targets == HOME)[:, None]
    keys = np.column_stack([targets, situation.stage.casting[rows], homes])
    group = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    for number in range(group.max(initial=-1) + 1):
        mine = rows[group == number]
        air.courses.spot[mine], air.courses.perches[mine] = spots_for(situation, air, mine)
        errands.claimed[mine] = True
        yield None
    yield from plan_ways(situation, air, rows, air.courses.spot[rows])


def plan_ways(situation: Situation, air: Air, rows: Ints, spots: Floats) -> Work[None]:
    """Set each off to its spot: straight, round what is in the way, or as near as it can get."""
    fliers, courses, skies = air.fliers, air.courses, air.skies
    situation.errands.reaches[rows], situation.errands.held_up[rows] = True, False
    girth, here = fliers.girth[rows], middles(situation.bodies, rows)
    starts = _lifted(air, rows, here, fliers.spread[rows] < 1)
    ends = _lifted(air, rows, spots, courses.perches[rows])
    rooms = [skies.nearest(rows, each, _comfort(situation, air, rows)) for each in (starts, ends)]
    radius = np.minimum(rooms[0].distance, rooms[1].distance)
    direct = skies.is_clear(rows, starts, ends, SLACK * np.minimum(radius, APPROACH * girth))
    direct &= rooms[1].distance >= SLACK * girth
    plain = direct & ~courses.perches[rows] & (fliers.spread[rows] == 1)
    courses.go_straight(rows[plain], spots[plain])
    courses.remaining[rows[plain]] = length(spots - here)[plain]

    lines = {k: np.array([starts[k], ends[k]]) for k in np.flatnonzero(direct & ~plain).tolist()}
    waiting = np.flatnonzero(~direct)
    while len(waiting):
        alike = _sharing_a_way(air, rows[waiting], ends[waiting])
        some, waiting = waiting[alike], waiting[~alike]
        found = yield from _round_obstacles(situation, air, rows[some], starts[some], ends[some])
        lines |= dict(zip(some.tolist(), found, strict=True))
    for k, line in lines.items():
        row = int(rows[k])
        courses.perches[row] &= situation.errands.reaches[row]
        if courses.perches[row]:
            line = np.vstack([_arched(air, row, line), spots[k]])
        set_route(situation, air, row, np.vstack([here[k], line]))
        yield None


def plan_path(situation: Situation, air: Air, row: int) -> Work[None]:
    """Route one flier along what is left of its order's curve, and round what stands on it."""
    situation.errands.reaches[row], situation.errands.held_up[row] = True, False
    volume, girth = int(air.skies.volume_of[row]), float(air.fliers.girth[row])
    airspace, rows = air.skies.airspace(volume), np.array([row])
    air.paths[row] = _points_left(situation, air, row)
    points = air.paths[row][:, :3]
    points, room = airspace.ease(points, APPROACH * girth)
    fits = (room >= girth) & air.skies.contains(volume, points)
    joined = airspace.is_clear(points[:-1], points[1:], SLACK * girth)
    gaps = ~fits | ~np.append(joined, True)
    kept = np.convolve(gaps, np.ones(2 * SWERVE_POINTS + 1))[SWERVE_POINTS:-SWERVE_POINTS] == 0
    kept[-1] = True
    # A curve drawn through a rock has a stretch inside it, which is left out.
    stretches = np.split(points[kept], np.flatnonzero(np.diff(np.flatnonzero(kept)) > 1) + 1)
    here = middles(situation.bodies, rows)
    legs = [here, _lifted(air, rows, here, air.fliers.spread[rows] < 1)]
    for stretch in stretches:
        start, end, is_last = legs[-1][-1:], stretch[:1], stretch is stretches[-1]
        if airspace.is_clear(start, end, SLACK * girth)[0]:
            legs.append(stretch)
            continue
        [line] = yield from _round_obstacles(situation, air, rows, start, end, complain=is_last)
        if np.array_equal(line[-1], end[0]):
            legs += [line, stretch]
        elif is_last:
            legs.append(line)
    set_route(situation, air, row, np.vstack(legs))


def set_route(situation: Situation, air: Air, row: int, line: Floats) -> None:
    girth, rows = float(air.fliers.girth[row]), np.array([row])
    kept = np.append(length(np.diff(line, axis=0)) > girth / 100, True)
    line = line[kept] if kept.sum() > 1 else line[[0, -1]]
    airspace = air.skies.airspace(int(air.skies.volume_of[row]))
    span = 2 * float(_comfort(situation, air, rows)[0])
    room = airspace.nearest(line, span).distance
    # A corner that leads into a gap must be taken as exactly as the gap.
    onward, size = unit_and_length(np.diff(line, axis=0))
    ends = line[:-1] + onward * np.minimum(size, span)[:, None]
    room[:-1] = airspace.sweep(line[:-1], ends, room[:-1]).distance
    spare = np.maximum(room - girth, girth / 10)
    speeds = bend_speeds(line, spare, girth, float(situation.bodies.acceleration[row]), span)
    air.courses.go_by_route(row, line, speeds)


def _comfort(situation: Situation, air: Air, rows: Ints) -> Floats:
    return COMFORT_GIRTHS * air.fliers.girth[rows] + COMFORT_SECONDS * situation.bodies.speed[rows]


def _lifted(air: Air, rows: Ints, points: Floats, on_ground: Mask) -> Floats:
    """Points on the ground, moved to where a body is clear of it."""
    points, low = points.copy(), np.flatnonzero(on_ground)
    for airspace, mine in air.skies.each(rows[low]):
        wanted = APPROACH * air.fliers.girth[rows[low[mine]]]
        points[low[mine]] = airspace.ease(points[low[mine]], wanted)[0]
    return points


def _sharing_a_way(air: Air, rows: Ints, ends: Floats) -> Mask:
    """Those who are like the first, and can go straight on from its end to their own."""
    sizes, volumes = size_of(air.fliers.girth[rows]), air.skies.volume_of[rows]
    alike = (sizes == sizes[0]) & (volumes == volumes[0])
    alike &= length(ends - ends[0]) < HIGHEST_ARCH * air.fliers.girth[rows]
    firsts, girth = np.tile(ends[0], (alike.sum(), 1)), air.fliers.girth[rows[alike]]
    alike[alike] = air.skies.is_clear(rows[alike], firsts, ends[alike], SLACK * girth)
    alike |= (sizes == sizes[0]) & (volumes == volumes[0]) & (ends == ends[0]).all(axis=1)
    return alike


def _round_obstacles(
    situation: Situation, air: Air, rows: Ints, starts: Floats, ends: Floats, complain: bool = True
) -> Work[list[Floats]]:
    volume, size = int(air.skies.volume_of[rows[0]]), int(size_of(air.fliers.girth[rows[:1]])[0])
    comfort = float(_comfort(situation, air, rows).max())
    ways = yield from find_ways(air.skies.roadmap(volume, size), starts, ends[0], comfort)
    for row, way, end in zip(rows.tolist(), ways, ends, strict=True):
        if way.barrier and complain:
            inside = air.skies.contains(volume, end[None])[0]
            _fall_short(situation, air, row, way.barrier if inside else Barrier(VOLUME, 0.0))
    girth, run_up = air.fliers.girth[rows].max(), RUN_UP * air.fliers.reach[rows].max()
    lines = [lined_up(air.skies.airspace(volume), way.corners, girth, run_up) for way in ways]
    return [
        line if way.barrier else np.vstack([line, end])
        for way, line, end in zip(ways, lines, ends, strict=True)
    ]


def _fall_short(situation: Situation, air: Air, row: int, barrier: Barrier) -> None:
    situation.errands.reaches[row] = False
    scenery = situation.stage.scenery
    movers = [mover for mover in scenery.movers if mover.part == barrier.part]
    if any(np.ptp(mover.rest_began[situation.step :]) for mover in movers):
        situation.errands.held_up[row] = True
        return
    if situation.is_only_trying(row):
        return
    width = 2 * air.fliers.girth[row]
    part = f'"{scenery.parts[barrier.part].name}"' if barrier.part >= 0 else "its volume's edge"
    if movers:
        reason = f"{part} blocks the way and never moves again. Key it to open."
    elif barrier.gap:
        reason = (
            f"the gap near {part} is about {min(barrier.gap, width):.2f} m wide and it needs "
            f"{1.05 * width:.2f} m. Widen the gap, or lower its Radius and Height."
        )
    elif barrier.part == VOLUME:
        reason = (
            "that is outside the volume that it stays in. Move the goal, or enlarge the volume."
        )
    elif barrier.part == NO_PART:
        reason = "there is no room for it there. Move the goal into the open."
    else:
        reason = f"{part} closes off every way there. If it is glass or a shut window that "
        reason += "should let it through, put a Passage over it."
    target = situation.target_name(row)
    text = f"{situation.name(row)} cannot reach {target}: {reason}"
    situation.say(("unreachable", target), Level.WARNING, row, text)


def _arched(air: Air, row: int, line: Floats) -> Floats:
    """A line with each long leg bowed upwards, as far as there is room: nobody skims the ground."""
    airspace, girth = air.skies.airspace(int(air.skies.volume_of[row])), air.fliers.girth[row]
    share = np.linspace(0, 1, ARCH_POINTS)[:, None]
    legs = [line[:1]]
    for start, end in pairwise(line):
        span = float(flat_distance(start, end))
        rise = min(ARCH * span, HIGHEST_ARCH * girth)
        legs.append(end[None])
        while rise > girth:
            arch = start + (end - start) * share + UP * rise * np.sin(np.pi * share)
            if airspace.is_clear(arch[:-1], arch[1:], 0.9 * APPROACH * girth).all():
                legs[-1] = arch[1:]
                break
            rise /= 2
    return np.vstack(legs)


def _points_left(situation: Situation, air: Air, row: int) -> Floats:
    here = middles(situation.bodies, np.array([row]))
    if row in air.paths:
        points = air.paths[row]
        backwards = points[::-1, :3]
        from_end = np.cumsum(length(np.diff(backwards, axis=0, prepend=backwards[:1])))[::-1]
        points = points[min(int((from_end > air.courses.remaining[row]).sum()), len(points) - 1) :]
        return relaid(situation, row, points, here, RUN_UP * air.fliers.reach[row])
    laps = int(situation.orders.book["laps"][situation.orders.index[row]])
    line = situation.stage.targets[situation.orders.target[row]].line_at(situation.step)
    spacing = length(np.diff(line, axis=0)).sum() / MOST_PATH_POINTS
    closed = is_loop(line)
    line = evenly(line, max(PATH_SPACING * air.fliers.girth[row], spacing))
    line = with_shares(line)[:: np.sign(laps)]
    if not closed:
        return line
    lap = np.roll(line[:-1], -int(length(line[:-1, :3] - here).argmin()), axis=0)
    return np.vstack([np.tile(lap, (abs(laps), 1)), lap[0]])
