"""The agent arrays: members and those whom they must mind, as columns in single precision."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ...world.arrays import Floats, Ints, Mask
from ...world.pairs import Grid
from ..bodies import Bodies, Preferred
from ..limits import SLOWEST

ADULT_RADII = (0.2, 0.25)  # metres; speeds and distances scale for anyone outside these
NEIGHBOURS_SEEN = 7.0  # how many its sight is sized to hold, about as many as people mind
WATCHED = (1.1, 3.0)  # metres: the radius of the circle that an adult watches, in a crush and alone
SIGHT_SECONDS = 0.45  # of its pace, at least
SIGHT_AT_REST = 0.7  # metres
GRID_STRIP = 0.9  # of the usual sight: the width that makes the neighbour search quickest
SWAY_IGNORED = 0.8  # the share of someone's sideways velocity that others do not expect to last

# Weidmann's curve, which was fitted to measured crowds.
JAM_DENSITY = 5.4  # people a square metre
WEIDMANN_GAMMA = 1.913  # people a square metre
CRAWL = 0.12  # of its speed: nobody stands for mere numbers, with a free step ahead

Value = TypeVar("Value", bound=np.generic)


@dataclass(frozen=True, eq=False)
class AgentArrays:
    """Members come first, in the grid's order, and then everyone else who is on the ground."""

    grid: Grid
    rows: Ints
    members: int
    x: Floats
    y: Floats
    """From near the first member, so that they stay exact far out in the world."""
    z: Floats
    velocity_x: Floats
    velocity_y: Floats
    expected_x: Floats
    expected_y: Floats
    """How others take it to move: more as it means to, or two would mirror each other's sway."""
    way_x: Floats
    way_y: Floats
    """The direction that it prefers, or zero."""
    preferred_speed: Floats
    pace: Floats
    """The speed that it prefers, as far as the density round it allows."""
    remaining: Floats
    radius: Floats
    height: Floats
    size: Floats
    """One, for any adult."""
    space: Floats
    stalled: Floats
    sight: Floats
    kinematic: Mask
    quarry: Ints
    in_lane: Mask
    rank: Ints

    @classmethod
    def of(
        cls, bodies: Bodies, preferred: Preferred, members: Ints, others: Ints, density: Floats
    ) -> "AgentArrays":
        """`density` is what each body last saw, in people a square metre were it an adult."""
        origin = bodies.position[members[0], :2].round()
        flat = bodies.position.take(members, axis=0).T
        usual = _size(bodies.radius[members[:1]])[0] * _sight(density[0].take(members).mean())
        grid = Grid((flat[0] - origin[0], flat[1] - origin[1]), GRID_STRIP * float(usual))
        rows = np.concatenate([members.take(grid.order), others])

        def column(values: Floats) -> Floats:
            return values.take(rows, axis=0).T.astype(np.float32, order="C")

        x, y, z = bodies.position.take(rows, axis=0).T
        x, y, z = (axis.astype(np.float32) for axis in (x - origin[0], y - origin[1], z))
        wanted_x, wanted_y = column(preferred.velocity)
        preferred_speed = np.sqrt(wanted_x * wanted_x + wanted_y * wanted_y)
        way = (
            wanted_x / np.maximum(preferred_speed, SLOWEST),
            wanted_y / np.maximum(preferred_speed, SLOWEST),
        )
        radius, space = column(bodies.radius), column(bodies.space)
        seen, slowing = density.take(rows, axis=1)
        size = _size(radius)
        pace = np.minimum(
            preferred_speed,
            np.maximum(preferred_speed, column(bodies.speed)) * ease(slowing * space),
        )
        sight = np.where(preferred_speed > 0, _sight(seen), np.float32(SIGHT_AT_REST)) * size
        sight = np.maximum(sight, SIGHT_SECONDS * pace + radius + radius[: len(members)].max())
        velocity = column(bodies.velocity)
        sway = SWAY_IGNORED * (velocity[1] * way[0] - velocity[0] * way[1])
        expected = velocity[0] + sway * way[1], velocity[1] - sway * way[0]
        return cls(
            grid=grid,
            rows=rows,
            members=len(members),
            x=x,
            y=y,
            z=z,
            velocity_x=velocity[0],
            velocity_y=velocity[1],
            expected_x=expected[0],
            expected_y=expected[1],
            way_x=way[0],
            way_y=way[1],
            preferred_speed=preferred_speed,
            pace=pace,
            remaining=column(preferred.remaining),
            radius=radius,
            height=column(bodies.height),
            size=size,
            space=space,
            stalled=column(bodies.stalled),
            sight=sight,
            kinematic=bodies.kinematic.take(rows),
            in_lane=bodies.in_lane.take(rows),
            rank=bodies.rank.take(rows),
            quarry=preferred.quarry.take(rows),
        )


def at(values: NDArray[Value], index: Ints) -> NDArray[Value]:
    """The same as `values[index]`, and twice as quick."""
    return values.take(index, mode="wrap")


def ease(density: Floats) -> Floats:
    """The share of their free speed at which people walk."""
    room = 1 / np.maximum(density, SLOWEST) - 1 / JAM_DENSITY
    return np.maximum(1 - np.exp(-WEIDMANN_GAMMA * room), CRAWL)


def _size(radius: Floats) -> Floats:
    return radius / np.clip(radius, *ADULT_RADII)


def _sight(density: Floats) -> Floats:
    return np.clip(np.sqrt(NEIGHBOURS_SEEN / np.pi / (density + SLOWEST)), *WATCHED)
