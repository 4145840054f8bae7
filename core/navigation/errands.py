"""What each character remembers about its present order."""

from dataclasses import dataclass, field

import numpy as np

from ..motion.bodies import NOBODY, Bodies
from ..world.arrays import Floats, Ints, Mask


@dataclass(eq=False)
class Errands:
    """Its arrays are by row."""

    home: Floats
    reaches: Mask
    """Whether its way leads all the way there."""
    held_up: Mask
    """It is waiting for a mover to clear its way."""
    claimed: Mask
    """Its spot is its own: others will stand elsewhere."""
    under_way: Mask
    last_going: Floats
    """When it last meant to move or had to."""
    rest_heading: Floats
    yields_to: Ints
    yields_until: Floats
    yields_at: Floats
    """The point of the other's way that it has stepped aside from."""
    yields_along: Floats
    """The direction of that way."""
    mark: Floats
    """Where it stands when it has nowhere to go."""
    among_others: Mask
    """Its goal's own spot was taken, so it is one of a group."""
    content: Mask
    """It has got as near to a moving target, now at rest, as others let it."""
    target_moving: Mask
    last_seen: Floats
    """Where a moving target was when the route to it was found."""
    path_left: Floats
    """How much of its route along a path is left."""
    paths: dict[int, tuple[Floats, Floats]] = field(default_factory=dict)
    """The points of a path being followed, and how far from the route's end each is."""

    @classmethod
    def at_start(cls, bodies: Bodies) -> "Errands":
        count = len(bodies)
        return cls(
            home=bodies.position.copy(),
            reaches=np.ones(count, dtype=bool),
            held_up=np.zeros(count, dtype=bool),
            claimed=np.zeros(count, dtype=bool),
            under_way=np.zeros(count, dtype=bool),
            last_going=np.zeros(count),
            rest_heading=bodies.heading.copy(),
            yields_to=np.full(count, NOBODY),
            yields_until=np.zeros(count),
            yields_at=np.zeros((count, 3)),
            yields_along=np.zeros((count, 2)),
            mark=bodies.position.copy(),
            among_others=np.zeros(count, dtype=bool),
            content=np.zeros(count, dtype=bool),
            target_moving=np.zeros(count, dtype=bool),
            last_seen=np.zeros((count, 3)),
            path_left=np.zeros(count),
        )
