"""One step for everyone aloft: foresee, steer, and move as far as the set and the others allow."""

import numpy as np

from ...nav.air.skies import Skies
from ...world.arrays import TINY, Floats, Ints, Mask, dot, length, limit_length
from ...world.clock import STEP
from ..bodies import NOBODY, Bodies, Preferred
from ..limits import HARD_BRAKING, SINGLES_STALLING
from . import attitude
from .faces import Faces
from .fliers import NEAREST, Airborne, Fliers, forward_of, middles, vectors, velocities
from .limits import FLOOR, sight_of
from .lookout import LOOK_EVERY, Lookout
from .others import PRESSED, Encounters
from .walls import Walls, keep_out, sense_walls

FLOCK_SIZES, STRIDES = (1000, 5000), (1, 4, 6)  # steps: below, between and above those sizes
SWERVE_SECONDS = 0.3  # in which a dodge builds or fades
FADED_SWERVE = 0.005  # of its speed: what is left of a dodge is dropped, so that it comes to rest
SPREAD_RATE = 3.0  # a second: it is in full flight a third of a second after taking off
FLARE = 2.5  # girths above the ground, from which it levels out
FLARE_SECONDS = 0.2  # its height over this is how much faster than a run it may come in
STALLED_ALOFT = 0.2  # the headway below which it is getting nowhere
STALL_RECOVERY = 3.0  # times as fast as it stalled, so that a brief hold-up is soon forgotten


class Flight:
    """Fliers who steer together, once in a stride of steps, and keep to that in between."""

    def __init__(self, members: Mask, stride: int) -> None:
        self._members, self._stride, self._lookout = members, stride, Lookout()
        self._changes = np.zeros((6, len(members)))
        """In the next step: of position, heading, pitch and bank."""
        self._bend = np.zeros((3, len(members)))
        """How the change of position itself changes from step to step."""
        self._swerves = np.zeros((3, len(members)))

    @classmethod
    def all_of(cls, bodies: Bodies, fliers: Fliers) -> list["Flight"]:
        """The members of large flocks steer less often than the rest."""
        in_crowd = fliers.able & (bodies.crowd != NOBODY)
        sizes = np.bincount(bodies.crowd[in_crowd], minlength=1)
        kind = np.digitize(sizes[np.where(in_crowd, bodies.crowd, 0)] * in_crowd, FLOCK_SIZES)
        kinds = [(fliers.able & (kind == number), stride) for number, stride in enumerate(STRIDES)]
        return [cls(members, stride) for members, stride in kinds if members.any()]

    def advance(
        self, bodies: Bodies, fliers: Fliers, skies: Skies, preferred: Preferred, step: int
    ) -> None:
        """From a step to the next."""
        flying = self._members & fliers.flying(bodies)
        if step % self._stride == 0:
            self._changes[:] = self._bend[:] = 0
            if flying.any():
                air = _gather(
                    bodies, fliers, preferred, np.flatnonzero(flying), self._stride * STEP
                )
                self._steer(air, bodies, fliers, skies, preferred, step)
        columns = *bodies.position.T, bodies.heading, bodies.pitch, bodies.bank
        changes = self._changes if flying.all() else self._changes * flying
        for column, change in zip(columns, changes, strict=True):
            column += change
        self._changes[:3] += self._bend

    def _steer(
        self,
        air: Airborne,
        bodies: Bodies,
        fliers: Fliers,
        skies: Skies,
        preferred: Preferred,
        step: int,
    ) -> None:
        looks = self._stride >= LOOK_EVERY or step % LOOK_EVERY == 0
        preferred_speed, sight = length(air.preferred), sight_of(air)
        room, near = sense_walls(air, fliers, skies, sight, looks)
        faces, all_room = _faces_of_volumes(air, skies, sight, room)
        walls = [Walls(air, fliers, near)] if len(near) else []
        limits: list[Walls | Faces] = [*walls, *faces]
        _spread(air, fliers, walls)
        attitude.ease_climb(air, all_room)
        if looks:
            self._lookout.look(bodies, fliers, air)
        pairs = self._lookout.pairs
        others = Encounters(bodies, fliers, air, pairs) if pairs.size else None
        self._swerve(air, others.dodge(air, preferred) if others else np.zeros_like(air.preferred))
        if others:  # before it turns too, so that it faces the way that it is pressed to go
            others.hold_back(air.preferred, within=PRESSED)
        for bounds in limits:
            bounds.steer(air)

        heading, wanted = attitude.turn(air, bodies, preferred, all_room)
        pitch = attitude.pitch(air, bodies, fliers, preferred, wanted)
        if others:
            share = others.room_to_swing(air, forward_of(heading, pitch))
            attitude.cut_swing(air, bodies, fliers, heading, pitch, share)
            others.hold_back(wanted)
        for bounds in limits:
            bounds.slide(air, wanted)
        along = forward_of(heading, fliers.slope.take(air.rows))
        velocity = attitude.accelerate(air, attitude.without_skidding(air, wanted, along), along)

        # Over a stride, the path bends from the old velocity to the new.
        bend = (velocity - air.velocity) * (STEP / self._stride)
        free = velocity * air.seconds - bend * (self._stride * (self._stride - 1) / 2)
        moves, forward = free.copy(order="K"), forward_of(heading, pitch)
        if others:
            others.part(air, moves, forward)
        for each in faces:
            each.keep_in(air, moves, forward)
        wedged = keep_out(air, skies, room, moves, forward)
        heading[wedged] = bodies.heading[air.rows[wedged]]
        pitch[wedged] = bodies.pitch[air.rows[wedged]]
        # What stopped a body takes its speed away, but a shove gives it none.
        made_good = (dot(moves, free) + TINY**2) / (dot(free, free) + TINY**2)
        velocity *= np.clip(made_good, 0, 1)[:, None]
        bend *= (all_room > air.reach + 2 * length(moves))[:, None]

        angles = heading, pitch, attitude.bank(air, bodies, fliers, velocity)
        self._share_out(air.rows, bodies, moves, bend, angles)
        for column, values in zip((*bodies.velocity.T, bodies.climb), velocity.T, strict=True):
            column[air.rows] = values
        _note_headway(air, bodies, preferred_speed, length(velocity))

    def _share_out(
        self, rows: Ints, bodies: Bodies, moves: Floats, bend: Floats, angles: tuple[Floats, ...]
    ) -> None:
        """Divide a stride's moves and turns among its steps."""
        first = moves / self._stride - bend * ((self._stride - 1) / 2)
        for axis, now in enumerate((bodies.heading, bodies.pitch, bodies.bank)):
            self._changes[axis][rows] = first[:, axis]
            self._bend[axis][rows] = bend[:, axis]
            self._changes[3 + axis][rows] = (angles[axis] - now.take(rows)) / self._stride

    def _swerve(self, air: Airborne, dodge: Floats) -> None:
        """A dodge builds and fades, so that a school does not twitch."""
        swerve = self._swerves.take(air.rows, axis=1).T
        swerve += (dodge - swerve) * (1 - np.exp(-air.seconds / SWERVE_SECONDS))
        swerve *= (length(swerve) > FADED_SWERVE * air.cruise)[:, None] | (dodge != 0)
        self._swerves[:, air.rows] = swerve.T
        air.preferred += swerve


def _gather(
    bodies: Bodies, fliers: Fliers, preferred: Preferred, rows: Ints, seconds: float
) -> Airborne:
    spread, standing = fliers.spread.take(rows), bodies.height.take(rows) / 2
    hull = standing + (fliers.girth.take(rows) - standing) * spread
    spine, (x, y) = fliers.spine.take(rows) * spread, preferred.velocity.take(rows, axis=0).T
    remaining = preferred.remaining.take(rows)
    return Airborne(
        rows=rows,
        seconds=seconds,
        middle=middles(bodies, rows),
        velocity=velocities(bodies, rows),
        forward=forward_of(bodies.heading.take(rows), bodies.pitch.take(rows)),
        preferred=vectors(x, y, preferred.climb.take(rows)),
        remaining=remaining,
        is_led=np.isfinite(remaining) & (remaining > 0),
        lands=preferred.lands.take(rows) & fliers.walks.take(rows),
        hull=hull,
        spine=spine,
        reach=hull + spine,
        cruise=bodies.speed.take(rows),
        braking=HARD_BRAKING * bodies.acceleration.take(rows),
    )


def _faces_of_volumes(
    air: Airborne, skies: Skies, sight: Floats, room: Floats
) -> tuple[list[Faces], Floats]:
    """The faces that some are near, and the room that each has with those counted too."""
    found, room = [], room.copy()
    for planes, some in skies.convex_volumes(air.rows):
        faces = Faces(air, some, planes, sight)
        room[some] = np.minimum(room.take(some), faces.room)
        found += [faces] if (faces.room < sight.take(some)).any() else []
    return found, room


def _spread(air: Airborne, fliers: Fliers, walls: list[Walls]) -> None:
    """One that walks too is level near the ground, and slows to a run if it means to land."""
    spread = np.minimum(fliers.spread.take(air.rows) + SPREAD_RATE * air.seconds, 1)
    for each in walls:
        on_floor = fliers.walks[air.rows[each.near]] & (each.normal[NEAREST, :, 2] > FLOOR)
        if on_floor.any():
            low, height = each.near[on_floor], np.maximum(each.true_gap[NEAREST, on_floor], 0)
            rows = air.rows[low]
            spread[low] = np.minimum(spread[low], height / (FLARE * fliers.girth[rows]))
            most = fliers.running_speed(rows) + height / FLARE_SECONDS
            air.preferred[low, :2] = limit_length(
                air.preferred[low, :2], np.where(air.lands[low], most, np.inf)
            )
    fliers.spread[air.rows] = spread


def _note_headway(air: Airborne, bodies: Bodies, preferred_speed: Floats, speed: Floats) -> None:
    share = np.minimum((speed + TINY) / (np.minimum(preferred_speed, air.cruise / 2) + TINY), 1)
    headway, stalled = bodies.headway.take(air.rows), bodies.stalled.take(air.rows)
    headway += (share - headway) * (air.seconds / SINGLES_STALLING.memory)
    stalled += np.where(headway < STALLED_ALOFT, air.seconds, -STALL_RECOVERY * air.seconds)
    bodies.headway[air.rows] = headway
    bodies.stalled[air.rows] = np.maximum(stalled, 0) * (
        preferred_speed > FADED_SWERVE * air.cruise
    )
