"""Has a partner stop, and turn to whoever is coming up to it. Its own order waits meanwhile."""

import numpy as np

from ...world.arrays import Ints, Mask, angle_of, flat_distance, shortest_turn
from ...world.clock import STEPS_PER_SECOND
from ..view import View
from .interaction import FACING, is_at_rest

KEEP_UP = STEPS_PER_SECOND // 2  # steps between new ways to someone who is moving
HAIL_FROM = 1.5  # heights of the way still to go


def hail(view: View, comers: Ints, is_wanted: Mask, turns: bool = True) -> Mask:
    """Whose partner is ready. One who `is_wanted` is stopped once the comer is near."""
    bodies, interactions, partners = view.bodies, view.interactions, view.orders.about[comers]
    hails = view.paths.remaining[comers] < HAIL_FROM * bodies.height[comers]
    hails &= view.paths.reaches[comers] & is_wanted
    # Of two who are each coming to the other, the first goes on.
    hails &= ~np.isin(partners, comers) | (comers < partners)
    heading = angle_of(bodies.position[comers] - bodies.position[partners])
    view.navigation.pause(partners[hails], heading[hails] if turns else np.nan)

    gone = flat_distance(interactions.whereabouts(bodies)[partners], interactions.aim[comers])
    has_moved = (gone > bodies.radius[partners] / 2) & ~interactions.is_down[partners]
    is_due = view.step - interactions.planned_at[comers] >= KEEP_UP
    view.navigation.replan(comers[has_moved & is_due])

    faces = (np.abs(shortest_turn(heading - bodies.heading[partners])) < FACING) | (not turns)
    is_fixed = (
        interactions.seated[partners] | interactions.is_down[partners] | bodies.tracked[partners]
    )
    is_ready = (faces & is_at_rest(bodies, partners)) | ~is_wanted | is_fixed
    return is_ready & ~has_moved & np.isinf(interactions.busy_until[partners])
