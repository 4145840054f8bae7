"""Who wears which team's colour."""

import numpy as np

from ...world.arrays import Floats
from ...world.chance import draw
from ...world.stage import Crowd


def team_colours(crowd: Crowd, seed: int) -> Floats | None:
    """By member: linear RGBA, whose alpha is 1 if it wears a team's colour. None if nobody does."""
    plan, colours = crowd.plan, np.zeros((crowd.rows, 4))
    if plan.colour:
        colours[:] = *plan.colour, 1
    first = 0
    for group in plan.groups:
        if group.colour:
            colours[first : first + group.size] = *group.colour, 1
        first += group.size
    colours[draw(seed, crowd.identities, "team colour")[:, 0] >= plan.wearing] = 0
    return colours if colours.any() else None
