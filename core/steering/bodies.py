"""Every character's body, as rows of shared arrays, and what each would like to do this step."""

from dataclasses import dataclass

import numpy as np

from ..world.arrays import Floats, Ints, Mask
from ..world.stage import Character

ACCELERATION_PER_ROOT_SPEED = 2.2  # gives a walking adult 2.5 m/s² and a sprinter 6
TURN_RATE = 4.0  # radians a second
NIMBLE_RADIUS = 0.5  # anything wider turns more slowly
NOBODY = -1


@dataclass(eq=False)
class Bodies:
    identity: Ints
    position: Floats
    velocity: Floats
    """Flat."""
    heading: Floats
    turning: Floats
    """Radians a second."""
    radius: Floats
    height: Floats
    speed: Floats
    top_speed: Floats
    acceleration: Floats
    turn_rate: Floats
    given: Mask
    """Moved by a track. The others make way for these."""
    profile: Ints
    route_radius: Floats
    choice: Floats
    """The velocity that it has lately been choosing."""
    pick: Floats
    """What it last took from the fan instead of its wish, or NaN."""
    veer: Floats
    """How much it is bearing right for a throng ahead."""
    headway: Floats
    """Of late, the share of its wished speed that it has made good."""
    stalled: Floats
    """For how many seconds it has been getting nowhere."""

    @classmethod
    def of(cls, characters: tuple[Character, ...]) -> "Bodies":
        def column(name: str) -> Floats:
            return np.array([getattr(character, name) for character in characters], dtype=float)

        count, radius, speed = len(characters), column("radius"), column("speed")
        fastest = [max(c.speed, 0.0, *(goal.speed for goal in c.goals)) for c in characters]
        return cls(
            identity=np.array([character.identity for character in characters]),
            position=column("position"),
            velocity=np.zeros((count, 2)),
            heading=column("heading"),
            turning=np.zeros(count),
            radius=radius,
            height=column("height"),
            speed=speed,
            top_speed=np.maximum(column("top_speed"), speed),
            acceleration=ACCELERATION_PER_ROOT_SPEED * np.sqrt(fastest),
            turn_rate=TURN_RATE * np.sqrt(np.minimum(1, NIMBLE_RADIUS / radius)),
            given=np.array([character.track is not None for character in characters]),
            profile=np.zeros(count, dtype=int),
            route_radius=radius.copy(),
            choice=np.zeros((count, 2)),
            pick=np.full((count, 2), np.nan),
            veer=np.zeros(count),
            headway=np.ones(count),
            stalled=np.zeros(count),
        )

    def __len__(self) -> int:
        return len(self.identity)


@dataclass(eq=False)
class Wishes:
    velocity: Floats
    heading: Floats
    """Which way to face while not going anywhere. NaN for no preference."""
    remaining: Floats
    """How far it means to go. It need not avoid anything beyond that."""
    quarry: Ints
    """Someone whom it is not to avoid, or NOBODY."""

    @classmethod
    def none(cls, count: int) -> "Wishes":
        return cls(
            np.zeros((count, 2)), np.full(count, np.nan), np.zeros(count), np.full(count, NOBODY)
        )
