"""How a body aloft answers its wish: it turns, pitches and banks within its limits, and moves."""

import numpy as np

from ...nav.air.skies import Skies
from ...world.arrays import TINY, Floats, dot, length, limit_length, unit_and_length
from ...world.stage import STEP
from ..bodies import Bodies, Wishes
from .fliers import BRAKING, NEAREST, STEEPEST, Airborne, Fliers, forward_of, middles, vectors
from .others import Encounters
from .walls import FLOOR, Walls, keep_out, sense_walls

SIDESLIP = 0.12  # of its speed: how fast it can go any way but forwards
HOVER_CLIMB = 0.2  # of its speed: how fast it can rise or sink without going forwards
CARRIES_ON = 0.35  # of its wished speed, through the tightest turn
RESPONSE = 0.6  # how much of a change of velocity it makes in one step
CORNERING = 0.8  # of its braking, which leaves some to slow down with
TURN_GAIN, TURN_RESPONSE = 6.0, 0.18  # a second, and seconds to reach the full rate
PITCH_GAIN, PITCH_RATE = 6.0, 0.45  # a second, and as a share of its rate of turn
BANK_GAIN, BANK_RATE = 7.0, 3.0  # a second, and radians a second
SETTLED_ANGLE = 0.004
LAST_STEP = 0.8  # girths from its spot, within which a body no longer turns towards it
GRAVITY, WATER_GRAVITY = 9.81, 4.0  # a swimmer is buoyed, so it leans more than its speed needs
MOST_BANK, MOST_WATER_BANK = np.radians(55), np.radians(25)
SPREAD_RATE = 3.0  # a second
FLARE = 2.5  # girths above the ground, from which it levels out
FLARE_SECONDS = 0.2
HEADWAY_MEMORY, STALLED_BELOW = 0.5, 0.2
AT_REST = 1e-5


def fly(bodies: Bodies, fliers: Fliers, skies: Skies, wishes: Wishes, step: int) -> None:
    """Advance everyone who is aloft from a step to the next."""
    air = _gather(bodies, fliers, wishes)
    if not len(air.rows):
        return
    asked = air.wish.copy(order="K")
    room, near = sense_walls(air, fliers, skies, step)
    walls, encounters = Walls(air, fliers, near), Encounters(bodies, fliers, air, step)
    _flare(air, fliers, walls)
    _ease_climb(air, room)
    encounters.dodge(air, wishes)
    walls.steer(air)

    before = bodies.heading.take(air.rows), bodies.pitch.take(air.rows)
    heading, wanted = _turn(air, bodies, wishes, room)
    pitch = _pitch(air, bodies, fliers, wishes, wanted)
    encounters.hold_back(wanted)
    walls.slide(wanted)
    change = RESPONSE * (wanted - air.velocity)
    velocity = air.velocity + limit_length(change, _most_change(air, wanted))
    velocity *= (length(velocity) > AT_REST)[:, None]

    moves = velocity * STEP
    encounters.part(air, moves)
    middle, wedged = keep_out(air, skies, room, moves, forward_of(heading, pitch))
    heading[wedged], pitch[wedged] = before[0][wedged], before[1][wedged]
    # What stopped a body takes its speed away, but a shove gives it none.
    made_good = dot(middle - air.middle, velocity) / (STEP * dot(velocity, velocity) + TINY**2)
    velocity *= np.clip(made_good, 0, 1)[:, None]
    _scatter(air, bodies, middle, velocity, heading, pitch)
    _bank(air, bodies, fliers, velocity)
    _note_headway(air, bodies, asked, velocity)


def _gather(bodies: Bodies, fliers: Fliers, wishes: Wishes) -> Airborne:
    rows = np.flatnonzero(fliers.flying(bodies))
    spread, standing = fliers.spread.take(rows), bodies.height.take(rows) / 2
    flat, wish = bodies.velocity.take(rows, axis=0), wishes.velocity.take(rows, axis=0)
    return Airborne(
        rows=rows,
        middle=np.asfortranarray(middles(bodies, rows)),
        velocity=vectors(flat[:, 0], flat[:, 1], bodies.climb.take(rows)),
        forward=forward_of(bodies.heading.take(rows), bodies.pitch.take(rows)),
        wish=vectors(wish[:, 0], wish[:, 1], wishes.climb.take(rows)),
        remaining=wishes.remaining.take(rows),
        lands=wishes.lands.take(rows) & fliers.walks.take(rows),
        hull=standing + (fliers.girth.take(rows) - standing) * spread,
        spine=fliers.spine.take(rows) * spread,
        cruise=bodies.speed.take(rows),
        braking=BRAKING * bodies.acceleration.take(rows),
    )


def _flare(air: Airborne, fliers: Fliers, walls: Walls) -> None:
    """One that is landing levels out, and slows to a run, as the ground comes up."""
    spread = np.minimum(fliers.spread.take(air.rows) + SPREAD_RATE * STEP, 1)
    on_floor = fliers.walks[air.rows[walls.near]] & (walls.normal[NEAREST, :, 2] > FLOOR)
    low, height = walls.near[on_floor], np.maximum(walls.gap[NEAREST, on_floor], 0)
    rows = air.rows[low]
    spread[low] = np.minimum(spread[low], height / (FLARE * fliers.girth[rows]))
    fliers.spread[air.rows] = spread
    most = np.where(air.lands[low], fliers.running_speed(rows) + height / FLARE_SECONDS, np.inf)
    air.wish[low, :2] = limit_length(air.wish[low, :2], most)


def _ease_climb(air: Airborne, room: Floats) -> None:
    """A wish that is too steep becomes a spiral, where there is room for one."""
    needed = (np.abs(air.wish[:, 2]) - HOVER_CLIMB * air.cruise) / np.tan(STEEPEST)
    lack = needed - length(air.wish[:, :2])
    some = np.flatnonzero(lack > 0)
    reach = air.hull[some] + air.spine[some]
    some = some[(room[some] > 2 * reach) & (air.remaining[some] > 4 * reach)]
    speed = length(air.wish[some])
    air.wish[some, :2] += unit_and_length(air.forward[some, :2])[0] * lack[some, None]
    air.wish[some] = limit_length(air.wish[some], speed)


def _turn(air: Airborne, bodies: Bodies, wishes: Wishes, room: Floats) -> tuple[Floats, Floats]:
    """The new heading, and the part of the wish that a body facing that way can make."""
    rows, (x, y, z) = air.rows, air.wish.T
    heading, turning = bodies.heading.take(rows), bodies.turning.take(rows)
    flat, slip = np.sqrt(x * x + y * y), SIDESLIP * air.cruise
    going = (flat > slip / 2) & ((air.remaining > LAST_STEP * air.hull) | (air.remaining == 0))
    way = np.arctan2(y.astype(np.float32), x.astype(np.float32))
    error = np.where(going, way, wishes.heading.take(rows)) - heading
    error -= 2 * np.pi * np.rint(error / (2 * np.pi))
    error = np.where(np.abs(error) > SETTLED_ANGLE, error, 0)
    # At speed, the body can turn no faster than its path can bend.
    most = bodies.turn_rate.take(rows)
    fastest = np.minimum(most, CORNERING * air.braking / (length(air.velocity) + TINY))
    change = _within(TURN_GAIN * error, fastest) - turning
    turning += _within(change, most * (STEP / TURN_RESPONSE))
    heading += turning * STEP
    bodies.turning[rows] = turning

    cos, sin = np.cos(heading.astype(np.float32)), np.sin(heading.astype(np.float32))
    ahead, aside = x * cos + y * sin, y * cos - x * sin
    reach = air.hull + air.spine
    has_room = (air.remaining > 4 * reach) & (room > 1.5 * reach)
    least = np.where(has_room & going, CARRIES_ON * flat, -slip / 2)
    ahead, aside = np.maximum(ahead * np.abs(ahead) / (flat + TINY), least), _within(aside, slip)
    return heading, vectors(cos * ahead - sin * aside, sin * ahead + cos * aside, z)


def _pitch(air: Airborne, bodies: Bodies, fliers: Fliers, wishes: Wishes, wanted: Floats) -> Floats:
    """The new pitch. The wanted climb is cut to what goes with it."""
    rows, flat = air.rows, length(wanted[:, :2])
    hover, most = HOVER_CLIMB * air.cruise, bodies.turn_rate.take(rows) * (PITCH_RATE * STEP)
    aim = np.arctan((wanted[:, 2] / np.maximum(flat, hover)).astype(np.float32))
    slope = fliers.slope.take(rows)
    slope += _within(PITCH_GAIN * STEP * (_within(aim, STEEPEST) - slope), most)
    fliers.slope[rows] = slope
    along_slope = flat * np.tan(slope.astype(np.float32))
    wanted[:, 2] = along_slope + _within(wanted[:, 2] - along_slope, hover)

    asked, pitch = wishes.pitch.take(rows), bodies.pitch.take(rows)
    aim = np.where(np.isnan(asked), slope, asked)
    return pitch + _within(_within(aim, STEEPEST * fliers.spread.take(rows)) - pitch, 2 * most)


def _most_change(air: Airborne, wanted: Floats) -> Floats:
    """Braking and cornering are stronger than speeding up."""
    direction, speed = unit_and_length(wanted)
    speeding_up = dot(air.velocity, direction) > 0.99 * length(air.velocity)
    speeding_up &= speed > length(air.velocity)
    return air.braking * np.where(speeding_up, STEP / BRAKING, STEP)


def _scatter(
    air: Airborne, bodies: Bodies, middle: Floats, velocity: Floats, heading: Floats, pitch: Floats
) -> None:
    rows, moves = air.rows, middle - air.middle
    for axis in range(3):
        bodies.position[:, axis][rows] += moves[:, axis]
    for axis, column in enumerate((*bodies.velocity.T, bodies.climb)):
        column[rows] = velocity[:, axis]
    bodies.heading[rows], bodies.pitch[rows] = heading, pitch


def _bank(air: Airborne, bodies: Bodies, fliers: Fliers, velocity: Floats) -> None:
    """Lean so that lift balances weight and the turn."""
    rows = air.rows
    winged, bank = fliers.winged.take(rows), bodies.bank.take(rows)
    pull = length(velocity[:, :2]) * bodies.turning.take(rows)
    lean = np.arctan((pull / np.where(winged, GRAVITY, WATER_GRAVITY)).astype(np.float32))
    most = np.where(winged, MOST_BANK, MOST_WATER_BANK) * fliers.spread.take(rows)
    eased = _within(bank + BANK_GAIN * STEP * (_within(lean, most) - bank), most)
    bodies.bank[rows] = bank + _within(eased - bank, BANK_RATE * STEP)


def _note_headway(air: Airborne, bodies: Bodies, asked: Floats, velocity: Floats) -> None:
    wished = length(asked)
    share = np.minimum((length(velocity) + TINY) / (np.minimum(wished, air.cruise / 2) + TINY), 1)
    headway, stalled = bodies.headway.take(air.rows), bodies.stalled.take(air.rows)
    headway += (share - headway) * (STEP / HEADWAY_MEMORY)
    stalled = np.where(headway < STALLED_BELOW, stalled + STEP, np.maximum(stalled - 3 * STEP, 0))
    bodies.headway[air.rows], bodies.stalled[air.rows] = headway, stalled * (wished > 0)


def _within(values: Floats, most: Floats | float) -> Floats:
    return np.minimum(np.maximum(values, -most), most)
