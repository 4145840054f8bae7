"""Divides a scene that is too long for one bake, where someone comes in or goes out."""

import math
from itertools import pairwise

from .mentions import Role
from .moments import Moment, Said

LONGEST_SCENE = 20 * 60  # seconds
MOST_PEOPLE = 100
MOST_CHARACTERS = 80_000  # of the script's text, which leaves room for a story's names and escapes
WORDS_A_SECOND = 2.6
BETWEEN_SPEECHES, A_DIRECTION = 0.6, 2.0  # seconds
LEEWAY = 0.25  # of a part's length, that a division moves to meet an entrance


def seconds_of(moment: Moment) -> float:
    """A guess, which a bake puts right."""
    return sum(
        len(step.words.split()) / WORDS_A_SECOND + BETWEEN_SPEECHES
        if isinstance(step, Said)
        else A_DIRECTION
        for step in moment.steps
    )


def divided(moments: list[Moment]) -> list[slice]:
    """As few as will do, of about one length."""
    loads, met = [0.0], frozenset[Role]()
    for moment in moments:
        loads.append(loads[-1] + max(_load(moment), len(moment.involved - met) / MOST_PEOPLE))
        met |= moment.involved
    count = 1 if loads[-1] <= 1 else math.ceil(loads[-1] * (1 + LEEWAY))
    share, cuts = loads[-1] / count, [0]
    for number in range(1, count):
        free = range(cuts[-1] + 1, len(moments))
        off = {k: abs(loads[k] - number * share) for k in free}
        near = [k for k in free if off[k] <= LEEWAY * share / 2 and _is_a_turn(moments, k)]
        cuts += [min(near or free, key=off.__getitem__)] if free else []
    return [slice(*ends) for ends in pairwise([*cuts, len(moments)])]


def _load(moment: Moment) -> float:
    """Its share of what one part may hold."""
    size = sum(len(step.words if isinstance(step, Said) else str(step[0])) for step in moment.steps)
    return max(seconds_of(moment) / LONGEST_SCENE, size / MOST_CHARACTERS)


def _is_a_turn(moments: list[Moment], place: int) -> bool:
    """Someone has just left, or is about to come in."""
    before, now = moments[place - 1].on, moments[place].on
    after = moments[place + 1].on if place + 1 < len(moments) else now
    return bool(before - now or after - now)
