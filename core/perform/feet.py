"""Holds planted feet still and sets them on the ground, whatever the body does above them."""

from collections.abc import Callable
from dataclasses import dataclass, fields

import numpy as np

from ..world.arrays import (
    TINY,
    Floats,
    Mask,
    approach,
    direction_of,
    dot,
    length,
    limit_length,
    smoothstep,
)
from ..world.clips import ANKLE, HIP, KNEE, SOLE
from .clip_tables import ClipTables, look_up
from .footholds import LEVEL_FOOTHOLD, PROBES, choose_footholds
from .gait import SHUFFLE_LEVEL, Gait
from .rotations import body_axes

Ground = Callable[[Floats], Floats]

# Lengths are shares of the leg's length.
MOST_HELD = 0.65  # a foot held further than this from the clip's place for it is dragged along
FOOT_SETTLED = (
    0.08  # a character that stops keeps stepping until its feet are this near their places
)
FOOT_ASTRAY = 0.2  # and steps again if, by creeping or turning, it leaves them this far behind
HEEL, TOE = -0.2, 0.1  # from the sole's joint
HIGHEST_STEP = 0.75  # ground further above or below than this is another storey, or a drop
FLAT_UNDERFOOT = (
    0.01  # ground that bends less than this under a foot is a slope, and not a stair's edge
)
DEEPEST_CROUCH = 0.4
DEEPEST_ON_ALL_FOURS = 0.15  # any lower, and an animal seems to crawl
SKIM_HEIGHT = 0.07  # the most that a foot is raised for the sake of its speed over the ground
RISE_RATE = 0.6  # a second, out of a crouch

SKIM_TIME = 0.03  # seconds: a moving foot is at least as high as it travels in this time
FLATTEST = 0.7  # along the ground for each unit up or down, as a foot leaves it or lands
SHORT_STEP = 0.5  # of the clip's stride: shorter steps land nearer to the idle's stance
PEEL_OFF = 0.25  # of a swing
STRAIGHTEST = 0.995
CLIMB_BY = 0.65  # of its swing, a foot has risen to the step that it will land on
MOST_TILT = 0.7  # radians, for a foot or a body
PITCH_RATE = 1.5  # radians a second


@dataclass
class Feet:
    """Arrays of (characters, legs). Places are in the world; `shift` is in the body's space."""

    place: Floats  # (..., 2): where each sole is
    held: Floats  # (..., 2): how far that is from where the gait would put it
    foothold: Floats  # (..., 2): how far from there it means to be, to stand on a stair's tread
    floor: Floats  # the height that each foot treats as the ground
    slope: Floats  # radians, toes up
    swing_done: Floats
    clearance: Floats  # of each sole, above where it would be if planted
    shift: Floats  # (..., 3): from the clip's sole to the real one
    crouch: Floats  # (characters,): how far the hips sink so that every foot can reach
    pitch: Floats  # (characters,): of a body on more than two legs, nose up

    @classmethod
    def unplaced(cls, clip_tables: ClipTables) -> "Feet":
        shape = clip_tables.has_leg.shape
        return cls(
            place=np.full((*shape, 2), np.nan),
            held=np.zeros((*shape, 2)),
            foothold=np.zeros((*shape, 2)),
            floor=np.full(shape, np.nan),
            slope=np.zeros(shape),
            swing_done=np.ones(shape),
            clearance=np.zeros(shape),
            shift=np.zeros((*shape, 3)),
            crouch=np.zeros(len(clip_tables)),
            pitch=np.zeros(len(clip_tables)),
        )


@dataclass(frozen=True)
class Bodies:
    """Where the characters are at this step."""

    position: Floats
    heading: Floats
    velocity: Floats


def unsettled(clip_tables: ClipTables, feet: Feet, gait: Gait) -> Mask:
    allowed = (
        np.where(gait.level >= SHUFFLE_LEVEL, FOOT_SETTLED, FOOT_ASTRAY) * clip_tables.leg_length
    )
    astray = length(feet.held - feet.foothold) > allowed[:, None]
    return np.asarray((astray & clip_tables.has_leg).any(axis=1))


def strain(clip_tables: ClipTables, feet: Feet) -> Floats:
    """How far each character's feet are from where its gait would have them, in legs."""
    furthest = (length(feet.held - feet.foothold) * clip_tables.has_leg).max(axis=1, initial=0)
    return furthest / np.maximum(clip_tables.leg_length, TINY)


def place_feet(
    clip_tables: ClipTables,
    feet: Feet,
    gait: Gait,
    bodies: Bodies,
    ground: Ground | None,
    dt: float,
) -> None:
    """Move every foot on by one step."""
    if ground is not None:
        _pitch_bodies(clip_tables, feet, bodies, ground, dt)
    axes = body_axes(bodies.heading, feet.pitch)
    joints = look_up(clip_tables.joints, clip_tables.kind, gait.level, gait.phase)
    soles = joints[:, :, SOLE]
    swing_done, swing_left = clip_tables.swing_at(gait.level, gait.phase)

    paced = soles.copy()
    paced[..., 0] -= (soles - clip_tables.stance)[..., 0] * (1 - gait.reach[:, None])
    on_the_spot = np.maximum(1 - np.abs(gait.reach) / SHORT_STEP, 0)
    paced[..., 1] -= (soles - clip_tables.stance)[..., 1] * on_the_spot[:, None]
    free = bodies.position[:, None, :2] + (paced @ axes.transpose(0, 2, 1))[..., :2]
    was_at = feet.place
    _hold(clip_tables, feet, gait, free, swing_done)
    lands = (swing_done == 0) & (feet.swing_done > 0)
    foot_speed = np.nan_to_num(length(feet.place - was_at)) / dt * ~lands

    step_down = np.zeros_like(swing_done)
    if ground is None:
        feet.floor = np.broadcast_to(bodies.position[:, 2:], feet.floor.shape)
    else:
        landing = _landing_places(clip_tables, feet, gait, bodies, swing_left)
        _find_footholds(clip_tables, feet, bodies, ground, landing, swing_done > 0)
        landing += feet.foothold * (swing_done > 0)[..., None]
        goal = _meet_ground(clip_tables, feet, bodies, ground, landing, swing_done)
        # The hips sink through the whole of a step down, and not all at once as the foot lands.
        body_height = bodies.position[:, 2:] + _seconds(gait, swing_left) * bodies.velocity[:, 2:]
        step_down = (body_height - goal) * smoothstep(swing_done)
    feet.swing_done = swing_done

    height = feet.floor + soles[..., 2] + _lift(clip_tables, feet, gait, foot_speed)
    wanted = np.dstack([feet.place, height]) - bodies.position[:, None]
    feet.shift = (wanted @ axes - soles) * clip_tables.has_leg[..., None]
    _crouch(clip_tables, feet, joints, step_down, dt)


def lift_off(clip_tables: ClipTables, feet: Feet, aloft: Mask) -> None:
    """Feet in the air are where the clips put them, and forget where they stood."""
    if aloft.any():
        unplaced = Feet.unplaced(clip_tables)
        for field in fields(Feet):
            values = np.array(getattr(feet, field.name))
            values[aloft] = getattr(unplaced, field.name)[aloft]
            setattr(feet, field.name, values)


def _hold(
    clip_tables: ClipTables, feet: Feet, gait: Gait, free: Floats, swing_done: Floats
) -> None:
    """Keep planted feet where they are, and let swinging ones catch up."""
    # In the short steps of a start or a stop, a foot rises before it sets off.
    peeling = (1 - smoothstep(swing_done / PEEL_OFF)) * (gait.level < 1)[:, None]
    stays = np.where(swing_done == 0, feet.swing_done == 0, peeling)[..., None]
    catching_up = _share_of_the_rest(feet.swing_done, swing_done) * (swing_done > 0)
    held = feet.held + (feet.foothold - feet.held) * catching_up[..., None]
    held += np.nan_to_num(feet.place - free - held) * stays
    held -= _overshoot(clip_tables, feet, gait, np.nan_to_num(free + held - feet.place), swing_done)
    most = MOST_HELD * clip_tables.leg_length[:, None]
    feet.held = limit_length(held, most)
    feet.place = free + feet.held


def _overshoot(
    clip_tables: ClipTables, feet: Feet, gait: Gait, move: Floats, swing_done: Floats
) -> Floats:
    """The part of a swing's first or last move that would be made along the floor."""
    clearance = look_up(clip_tables.clearance, clip_tables.kind, gait.level, gait.phase)
    rise = np.maximum(clearance, SKIM_HEIGHT * clip_tables.leg_length[:, None])
    height = np.where(swing_done > 0, rise, feet.clearance)
    changes = (swing_done > 0) != (feet.swing_done > 0)
    return (move - limit_length(move, FLATTEST * height)) * changes[..., None]


def _lift(clip_tables: ClipTables, feet: Feet, gait: Gait, foot_speed: Floats) -> Floats:
    """Above the clip's pose. A foot that is hurried, or pulled off its place, must not scuff."""
    needed = np.minimum(SKIM_TIME * foot_speed, SKIM_HEIGHT * clip_tables.leg_length[:, None])
    clearance = look_up(clip_tables.clearance, clip_tables.kind, gait.level, gait.phase)
    extra = np.clip(needed - clearance, 0, needed)
    feet.clearance = np.maximum(clearance, needed)
    return look_up(clip_tables.lift, clip_tables.kind, gait.level, gait.phase) + extra


def _share_of_the_rest(before: Floats, now: Floats) -> Floats:
    """How much of what remains to do at this step, so as to ease in by the end of a swing."""
    before, now = smoothstep(before), smoothstep(now)
    return np.where(before < 1, np.clip((now - before) / np.maximum(1 - before, TINY), 0, 1), 1)


def _landing_places(
    clip_tables: ClipTables, feet: Feet, gait: Gait, bodies: Bodies, swing_left: Floats
) -> Floats:
    """Where each swinging foot will come down if the body keeps going; planted ones stay."""
    ahead = np.empty_like(swing_left)
    for leg in range(ahead.shape[1]):
        forward = clip_tables.joints[:, :, :, leg, SOLE, 0]
        ahead[:, leg] = look_up(
            forward, clip_tables.kind, gait.level, gait.phase + swing_left[:, leg]
        )
        ahead[:, leg] -= look_up(forward, clip_tables.kind, gait.level, gait.phase)
    stride = (ahead * gait.reach[:, None])[..., None] * direction_of(bodies.heading)[:, None]
    travel = _seconds(gait, swing_left)[..., None] * bodies.velocity[:, None, :2]
    return feet.place + stride + travel - feet.held * (swing_left > 0)[..., None]


def _find_footholds(
    clip_tables: ClipTables,
    feet: Feet,
    bodies: Bodies,
    ground: Ground,
    landing: Floats,
    swinging: Mask,
) -> None:
    """Aim the swinging feet. Each keeps to the tread that it chose, for as long as it can."""
    size = np.maximum(clip_tables.leg_length, TINY)[:, None, None]
    along = size * direction_of(bodies.heading)[:, None]
    spots = landing[:, :, None] + PROBES[:, None] * along[:, :, None]
    ends = _heights(
        clip_tables, bodies, ground, spots[:, :, [0, -1]], swinging & clip_tables.has_leg
    )
    uneven = np.ptp(ends / size, axis=2) > LEVEL_FOOTHOLD
    shift = np.zeros(swinging.shape)
    if uneven.any():
        heights = _heights(clip_tables, bodies, ground, spots, uneven) / size
        chosen = dot(feet.foothold, along / size**2) * (feet.swing_done > 0)
        shift[uneven] = choose_footholds(heights[uneven], chosen[uneven])
    feet.foothold = np.where(swinging[..., None], shift[..., None] * along, feet.foothold)


def _meet_ground(
    clip_tables: ClipTables,
    feet: Feet,
    bodies: Bodies,
    ground: Ground,
    landing: Floats,
    swing_done: Floats,
) -> Floats:
    """Carry each foot from the height that it left to that of its landing, which is returned."""
    size = clip_tables.leg_length[:, None]
    along = (size * direction_of(bodies.heading))[:, None]
    spots = [landing + share * along for share in (HEEL, (HEEL + TOE) / 2, TOE)]
    spots += [feet.place + share * along for share in (HEEL, TOE)]
    heights = _heights(clip_tables, bodies, ground, np.stack(spots, axis=2), clip_tables.has_leg)
    heel, middle, toe, heel_now, toe_now = np.moveaxis(heights, 2, 0)

    even = np.abs(heel + toe - 2 * middle) < FLAT_UNDERFOOT * size
    gradient = np.where(even, (toe - heel) / np.maximum((TOE - HEEL) * size, TINY), 0)
    goal = np.where(even, toe - gradient * TOE * size, np.maximum(heel, toe))

    floor = np.where(np.isnan(feet.floor), goal, feet.floor)
    pace = np.where(goal > floor, 1 / CLIMB_BY, 1)
    share = _share_of_the_rest(feet.swing_done * pace, swing_done * pace)
    swinging = swing_done > 0
    share = np.where(swinging, share, feet.swing_done > 0)
    floor += (goal - floor) * share
    slope = np.clip(np.arctan(gradient), -MOST_TILT, MOST_TILT)
    feet.slope = feet.slope + (slope - feet.slope) * share

    lean = np.tan(feet.slope) * size
    clear = np.maximum(heel_now - HEEL * lean, toe_now - TOE * lean)
    feet.floor = np.where(swinging, np.maximum(floor, clear), floor)
    return goal


def _pitch_bodies(
    clip_tables: ClipTables, feet: Feet, bodies: Bodies, ground: Ground, dt: float
) -> None:
    many_legs = clip_tables.has_leg.sum(axis=1) > 2
    if not many_legs.any():
        return
    forward = clip_tables.stance[..., 0]
    ends = np.column_stack([forward.min(axis=1), forward.max(axis=1)])
    spots = bodies.position[:, None, :2] + ends[..., None] * direction_of(bodies.heading)[:, None]
    rear, front = _heights(clip_tables, bodies, ground, spots, many_legs).T
    pitch = np.clip(np.arctan2(front - rear, np.ptp(ends, axis=1)), -MOST_TILT, MOST_TILT)
    first_step = np.isnan(feet.floor[:, 0])
    # Easing as well as a limit, so that stairs read as one slope and not as a series of jolts.
    most = np.minimum(np.abs(pitch - feet.pitch) / 3, PITCH_RATE * dt)
    feet.pitch = np.where(first_step, pitch, approach(feet.pitch, pitch, most))


def _heights(
    clip_tables: ClipTables, bodies: Bodies, ground: Ground, spots: Floats, asked: Mask
) -> Floats:
    """The ground at spots (characters, ..., 2); where there is none in reach, the body's own."""
    shape = (-1,) + (1,) * (spots.ndim - 2)
    level = np.broadcast_to(bodies.position[:, 2].reshape(shape), spots.shape[:-1])
    points = np.concatenate([spots, level[..., None]], axis=-1)[asked]
    heights = level.copy()
    if points.size:
        heights[asked] = ground(points.reshape(-1, 3)).reshape(points.shape[:-1])
    distance = length(spots - bodies.position[:, :2].reshape(*shape, 2))
    reach = np.maximum(HIGHEST_STEP * clip_tables.leg_length.reshape(shape), distance)
    return np.where(np.abs(heights - level) <= reach, heights, level)


def _crouch(
    clip_tables: ClipTables, feet: Feet, joints: Floats, step_down: Floats, dt: float
) -> None:
    hip, knee, ankle = joints[:, :, HIP], joints[:, :, KNEE], joints[:, :, ANKLE]
    longest = STRAIGHTEST * (length(knee - hip) + length(ankle - knee))
    longest = np.maximum(longest, length(ankle - hip))
    leg = ankle + feet.shift - hip
    tallest = np.sqrt(np.maximum(longest**2 - length(leg[..., :2]) ** 2, 0))
    # A foot in mid-swing need not reach its place, so it does not pull the body down.
    bearing = smoothstep(np.abs(2 * feet.swing_done - 1))
    needed = np.maximum((-leg[..., 2] - tallest) * bearing, step_down).max(axis=1)
    deepest = np.where(clip_tables.has_leg.sum(axis=1) > 2, DEEPEST_ON_ALL_FOURS, DEEPEST_CROUCH)
    needed = np.clip(needed, 0, deepest * clip_tables.leg_length)
    feet.crouch = np.maximum(needed, feet.crouch - RISE_RATE * clip_tables.leg_length * dt)


def _seconds(gait: Gait, cycles: Floats) -> Floats:
    return cycles / np.maximum(gait.cadence, TINY)[:, None]
