"""Whether a step can be skipped, because nobody who is simulated would move in it."""

import numpy as np

from ..motion.bodies import NOBODY
from ..motion.limits import HEADING_TOLERANCE
from ..world.arrays import length, shortest_turn
from .aims import Course
from .state import Navigation

STILL = 1e-6  # metres or radians a second
UNDISTURBED = 8.0  # metres from anyone whose motion is given


def all_stand_still(nav: Navigation) -> bool:
    """If so, it notes that they have. Each still looks round whenever it thinks."""
    bodies, aims, paths = nav.bodies, nav.aims, nav.paths
    is_simulated = bodies.present & ~bodies.kinematic
    if not is_simulated.any():
        return True
    has_members = is_simulated[len(nav.stage.characters) :].any()
    if has_members or nav.thinks or nav.pauses or nav.stage.scenery.movers or nav.wayfinders.ground:
        return False
    is_restless = (np.abs(bodies.velocity).max(axis=1) > STILL) | (np.abs(bodies.turning) > STILL)
    is_busy = is_restless | ~paths.is_still | aims.is_fresh | ~aims.are(Course.STAND)
    is_busy |= bodies.aloft | (paths.yields_to != NOBODY)
    if (is_busy & is_simulated).any():
        return False
    rows = np.flatnonzero(is_simulated)
    heading = np.where(np.isnan(aims.heading[rows]), paths.rest_heading[rows], aims.heading[rows])
    if not (np.abs(shortest_turn(heading - bodies.heading[rows])) < HEADING_TOLERANCE).all():
        return False
    passing = bodies.position[bodies.present & is_restless]
    if (length(passing[:, None] - bodies.position[rows]) < UNDISTURBED).any():
        return False
    paths.rest_heading[rows], aims.heading[rows] = heading, np.nan
    paths.at_rest_until[rows] = nav.now
    return True
