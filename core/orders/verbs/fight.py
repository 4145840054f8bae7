"""Close with an enemy, pair off at the front, and wait behind those who have."""

import numpy as np

from ...motion.bodies import NOBODY
from ...navigation.aims import Aim, Course
from ...world.arrays import Floats, Ints, Mask, angle_of, dot, flat_distance, length, unit
from ..battles.ground import within
from ..battles.pairing import ON_ITS_MARK, STEADY
from ..battles.sides import enlist
from ..verb import Gaze, GoalItem, Verb, ordered_speed
from ..view import View

KEEPS_BACK = 1.5  # heights from the nearest enemy, until it has a partner
BEHIND_A_FRIEND, AHEAD = 0.85, 0.6  # heights, and the cosine within which one is in its way


def _run(view: View, rows: Ints) -> Aim:
    bodies, battles = view.bodies, view.interactions.battles
    enlist(view, rows[view.navigation.aims.is_fresh[rows] & ~battles.has_closed[rows]])
    here, partner, foe = bodies.position[rows], battles.partner[rows], battles.foe[rows]
    is_paired, has_closed = partner != NOBODY, battles.has_closed[rows]
    point = np.where(is_paired[:, None], battles.mark[rows], bodies.position[foe])
    facing = np.where(is_paired[:, None], battles.mark[partner], point) - here
    gap = flat_distance(point, here)
    waits = (foe == NOBODY) | (gap < KEEPS_BACK * bodies.height[rows])
    waits |= has_closed & _is_behind_a_friend(view, rows, unit(facing[:, :2]))
    stands = np.where(is_paired, gap < ON_ITS_MARK * 2 / 3, waits)
    speed = np.where(has_closed, ordered_speed(view, rows), ordered_speed(view, rows, True))
    return Aim(
        np.where(stands, Course.STAND, Course.TO_POINT),
        point,
        np.zeros(len(rows)),
        speed=speed,
        brakes=True,
        heading=np.where(foe == NOBODY, np.nan, angle_of(facing)),
        quarry=np.where(is_paired, partner, foe),
        in_ranks=~has_closed,
    )


def _is_behind_a_friend(view: View, rows: Ints, way: Floats) -> Mask:
    bodies, battles = view.bodies, view.interactions.battles
    still = np.flatnonzero(
        (battles.side >= 0) & ~battles.is_beaten & (length(bodies.velocity) < STEADY)
    )
    here, there = bodies.position[rows], bodies.position[still]
    one, other = within(here, there, BEHIND_A_FRIEND * float(bodies.height[rows].mean()))
    is_ahead = dot(unit((there[other] - here[one])[:, :2]), way[one]) > AHEAD
    return np.bincount(one[is_ahead], minlength=len(rows)) > 0


_GOAL = GoalItem(
    31,
    "Fight a crowd or an agent, who fights back",
    "MOD_PHYSICS",
    ("target", "start_frame", "outcome", "decided_frame", "losers_fall", "winners_fall", "speed"),
)
FIGHT = Verb(161, "fight", _run, gaze=Gaze.WHEN_NEAR, goal=_GOAL)
