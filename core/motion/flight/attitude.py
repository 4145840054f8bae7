"""How a body aloft answers its preferred velocity: it turns, pitches and banks within limits."""

import math

import numpy as np

from ...world.arrays import TINY, Floats, Mask, dot, length, limit_length, unit
from ...world.stage import GRAVITY
from ..bodies import Bodies, Preferred
from ..limits import HARD_BRAKING, HEADING_TOLERANCE, TURN_ONSET, clamped
from .fliers import Airborne, Fliers, vectors

STEEPEST = np.radians(40)  # of a climb or a dive; anything steeper becomes a spiral
SIDESLIP = 0.12  # of its speed: how fast it can go any way but forwards
SKID = 0.25  # of its forward speed: how much faster walls and others may press it aside
HOVER_CLIMB = 0.2  # of its speed: how fast it can rise or sink without going forwards
CARRIES_ON = 0.35  # of its preferred speed, through the tightest turn
CORNERING = 0.8  # of its braking, which leaves some to slow down with
# Each is a second, and makes up two thirds of a difference in the inverse of that time.
VELOCITY_GAIN, ATTITUDE_GAIN, BANK_GAIN = 22.0, 7.0, 8.0
PITCH_RATE = 0.45  # of its rate of turn, since a body pitches less readily than it turns
BANK_RATE = 3.0  # radians a second: from level to the full bank in a third of a second
LAST_GLIDE = 0.8  # girths from its spot, within which a body no longer turns towards it
TURNING_ROOM, ROOM_AHEAD = 1.5, 4.0  # times its reach, for an arc or a spiral
WATER_GRAVITY = 4.0  # m/s²; a swimmer is buoyed, so it leans more than its speed needs
MOST_BANK, MOST_WATER_BANK = np.radians(55), np.radians(25)
STRAIGHT_ON = 0.99  # the cosine within which a gain of speed is not cornering
NEGLIGIBLE_SPEED = 1e-5  # m/s, which is taken for none so that a body comes to rest


def ease_climb(air: Airborne, room: Floats) -> None:
    """A climb that is too steep becomes a spiral, where there is room for one."""
    needed = (np.abs(air.preferred[:, 2]) - HOVER_CLIMB * air.cruise) / np.tan(STEEPEST)
    lack = needed - length(air.preferred[:, :2])
    some = np.flatnonzero((lack > 0) & _has_room(air, room))
    if len(some):
        speed = length(air.preferred[some])
        air.preferred[some, :2] += unit(air.forward[some, :2]) * lack[some, None]
        air.preferred[some] = limit_length(air.preferred[some], speed)


def turn(
    air: Airborne, bodies: Bodies, preferred: Preferred, room: Floats
) -> tuple[Floats, Floats]:
    """The new heading, and as much of the preferred velocity as goes with it."""
    rows, (x, y, z) = air.rows, air.preferred.T
    heading, turning = bodies.heading.take(rows), bodies.turning.take(rows)
    flat, slip = np.sqrt(x * x + y * y), SIDESLIP * air.cruise
    going = (flat > slip / 2) & ((air.remaining > LAST_GLIDE * air.hull) | (air.remaining == 0))
    way = np.arctan2(y.astype(np.float32), x.astype(np.float32))
    error = np.where(going, way, preferred.heading.take(rows)) - heading
    error -= 2 * np.pi * np.rint(error / (2 * np.pi))
    error = np.where(np.abs(error) > HEADING_TOLERANCE, error, 0)
    # At speed, the body can turn no faster than its path can bend.
    most = bodies.turn_rate.take(rows)
    fastest = np.minimum(most, CORNERING * air.braking / (length(air.velocity) + TINY))
    change = clamped(error * (_share(air, ATTITUDE_GAIN) / air.seconds), fastest) - turning
    turning += clamped(change, most * (air.seconds / TURN_ONSET))
    heading += turning * air.seconds
    bodies.turning[rows] = turning

    cos, sin = np.cos(heading.astype(np.float32)), np.sin(heading.astype(np.float32))
    ahead, aside = x * cos + y * sin, y * cos - x * sin
    least = np.where(_has_room(air, room) & going, CARRIES_ON * flat, -slip / 2)
    ahead, aside = np.maximum(ahead * np.abs(ahead) / (flat + TINY), least), clamped(aside, slip)
    return heading, vectors(cos * ahead - sin * aside, sin * ahead + cos * aside, z)


def pitch(
    air: Airborne, bodies: Bodies, fliers: Fliers, preferred: Preferred, wanted: Floats
) -> Floats:
    """The new pitch. The wanted climb is cut to what goes with it."""
    rows, flat = air.rows, length(wanted[:, :2])
    hover, most = HOVER_CLIMB * air.cruise, bodies.turn_rate.take(rows) * (PITCH_RATE * air.seconds)
    aim = np.arctan((wanted[:, 2] / np.maximum(flat, hover)).astype(np.float32))
    slope = fliers.slope.take(rows)
    slope += clamped(_share(air, ATTITUDE_GAIN) * (clamped(aim, STEEPEST) - slope), most)
    fliers.slope[rows] = slope
    along_slope = flat * np.tan(slope.astype(np.float32))
    wanted[:, 2] = along_slope + clamped(wanted[:, 2] - along_slope, hover)

    asked, now = preferred.pitch.take(rows), bodies.pitch.take(rows)
    aim = np.where(np.isnan(asked), slope, asked)
    return now + clamped(clamped(aim, STEEPEST * fliers.spread.take(rows)) - now, 2 * most)


def cut_swing(
    air: Airborne, bodies: Bodies, fliers: Fliers, heading: Floats, pitch: Floats, share: Floats
) -> None:
    """Change new headings and pitches, so that each body makes only a share of its turn."""
    some = np.flatnonzero(share < 1)
    rows, cut = air.rows[some], 1 - share[some]
    heading[some] -= (heading[some] - bodies.heading[rows]) * cut
    bodies.turning[rows] *= share[some]
    unpitched = (pitch[some] - bodies.pitch[rows]) * cut
    pitch[some] -= unpitched
    fliers.slope[rows] -= unpitched


def without_skidding(air: Airborne, wanted: Floats, along: Floats) -> Floats:
    """Where walls or others have turned a velocity from the way that a body lies, it slows."""
    ahead = dot(wanted, along)
    skid = length(wanted - along * ahead[:, None]) - SKID * np.abs(ahead)
    return wanted * np.minimum(SIDESLIP * air.cruise / np.maximum(skid, TINY), 1)[:, None]


def accelerate(air: Airborne, wanted: Floats, along: Floats) -> Floats:
    """The new velocity. Braking and cornering are stronger than speeding up."""
    speed, wanted_speed = length(air.velocity), length(wanted)
    straight_on = dot(air.velocity, wanted) >= STRAIGHT_ON * speed * wanted_speed
    power = np.where(straight_on & (wanted_speed > speed), air.seconds / HARD_BRAKING, air.seconds)
    change, most = _share(air, VELOCITY_GAIN) * (wanted - air.velocity), air.braking * power
    # Keeping to the way that it lies comes first, and its speed takes what is left.
    ahead = dot(change, along)
    aside = limit_length(change - along * ahead[:, None], most)
    ahead = clamped(ahead, np.sqrt(np.maximum(most**2 - dot(aside, aside), 0)))
    change = aside + along * ahead[:, None]
    return (air.velocity + change) * (np.maximum(speed, wanted_speed) > NEGLIGIBLE_SPEED)[:, None]


def bank(air: Airborne, bodies: Bodies, fliers: Fliers, velocity: Floats) -> Floats:
    """The new bank: it leans so that lift balances weight and the turn."""
    rows = air.rows
    winged, now = fliers.winged.take(rows), bodies.bank.take(rows)
    pull = length(velocity[:, :2]) * bodies.turning.take(rows)
    lean = np.arctan((pull / np.where(winged, GRAVITY, WATER_GRAVITY)).astype(np.float32))
    most = fliers.spread.take(rows) * (MOST_WATER_BANK + winged * (MOST_BANK - MOST_WATER_BANK))
    eased = clamped(now + _share(air, BANK_GAIN) * (clamped(lean, most) - now), most)
    return now + clamped(eased - now, BANK_RATE * air.seconds)


def _has_room(air: Airborne, room: Floats) -> Mask:
    return (room > TURNING_ROOM * air.reach) & (air.remaining > ROOM_AHEAD * air.reach)


def _share(air: Airborne, gain: float) -> float:
    """How much of a difference is made up before it next steers."""
    return 1 - math.exp(-gain * air.seconds)
