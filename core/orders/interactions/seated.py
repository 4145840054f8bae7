"""What is within reach is done without getting up."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, Mask, direction_of, dot, unit, unit_and_length
from ..order import Verb
from ..view import Situation
from . import handling, using
from .hands import named_prop, prop_to_use
from .places import places_for
from .state import Interactions, target_of

REACH = 0.6  # of the height, from the hips
LOWEST = 0.2  # of the height, above the floor
BEFORE = 0.15  # the cosine of the widest angle from straight ahead
HANDS_MEET = 1.5  # times the reach


def do_seated(situation: Situation, interactions: Interactions, row: int) -> bool:
    """Whether the order could be carried out, or can wait to be, from where it sits."""
    verb, index = Verb(situation.orders.verb[row]), target_of(situation, row)
    if named_prop(situation, row) == NOTHING:
        return False
    if verb == Verb.PICK_UP:
        interactions.aim[row] = situation.base_of(index)
        if not _in_reach(situation, interactions, row, interactions.aim[row]).all():
            return False
        handling.pick_up(situation, interactions, row)
    elif prop_to_use(situation, interactions, row) == NOTHING:
        return False
    elif verb in {Verb.EAT, Verb.DRINK}:
        using.consume(situation, interactions, row)
    elif verb == Verb.POUR:
        if not _in_reach(
            situation, interactions, row, using.brim_of(situation, interactions, row)
        ).all():
            return False
        using.pour(situation, interactions, row)
    elif verb == Verb.PUT_DOWN and index >= 0:
        places = places_for(situation, interactions, row)
        places = places[_in_reach(situation, interactions, row, places)]
        if not len(places):
            return False
        interactions.aim[row] = places[0]
        handling.put_down(situation, interactions, row)
    else:
        return verb == Verb.GIVE and _give(situation, interactions, row)
    return True


def _give(situation: Situation, interactions: Interactions, row: int) -> bool:
    bodies, other = situation.bodies, situation.stage.targets[target_of(situation, row)].character
    if interactions.followed[row] or (other >= 0 and interactions.followed[other]):
        return True  # it waits for the meeting
    there = interactions.whereabouts(situation)[other] + np.array([0, 0, bodies.height[other] / 2])
    if other < 0 or not _in_reach(situation, interactions, row, there, HANDS_MEET).all():
        return False
    towards = unit((interactions.whereabouts(situation)[row] - there)[:2])
    if dot(towards, direction_of(bodies.heading[other])) < BEFORE:
        return False
    if np.isinf(interactions.busy_until[other]):
        handling.give(situation, interactions, row)
    return True


def _in_reach(
    situation: Situation, interactions: Interactions, row: int, points: Floats, stretch: float = 1.0
) -> Mask:
    bodies, points = situation.bodies, points.reshape(-1, 3)
    way, distance = unit_and_length((points - interactions.hips[row])[:, :2])
    before = dot(way, direction_of(bodies.heading[row])) > BEFORE
    high_enough = points[:, 2] - bodies.position[row, 2] > LOWEST * bodies.height[row]
    return before & high_enough & (distance < stretch * REACH * bodies.height[row])
