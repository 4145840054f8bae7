"""Divides a scene that is too long for one bake, where someone comes in or goes out."""

import math
from itertools import pairwise

from ..world.phones import seconds_to_say
from .mentions import Role
from .passages import Passage, Said

LONGEST_SCENE = 20 * 60  # seconds
MOST_PEOPLE = 100
MOST_CHARACTERS = 80_000  # of the script's text, which leaves room for a story's names and escapes
BETWEEN_SPEECHES, A_DIRECTION = 0.6, 2.0  # seconds
LEEWAY = 0.25  # of a part's length, that a division moves to meet an entrance


def seconds_of(passage: Passage) -> float:
    """A guess, which a bake puts right."""
    return sum(
        seconds_to_say(step.words) + BETWEEN_SPEECHES if isinstance(step, Said) else A_DIRECTION
        for step in passage.steps
    )


def divided(passages: list[Passage]) -> list[slice]:
    """As few as will do, of about one length."""
    loads, met = [0.0], frozenset[Role]()
    for passage in passages:
        loads.append(loads[-1] + max(_load(passage), len(passage.involved - met) / MOST_PEOPLE))
        met |= passage.involved
    count = 1 if loads[-1] <= 1 else math.ceil(loads[-1] * (1 + LEEWAY))
    share, cuts = loads[-1] / count, [0]
    for number in range(1, count):
        free = range(cuts[-1] + 1, len(passages))
        off = {k: abs(loads[k] - number * share) for k in free}
        near = [k for k in free if off[k] <= LEEWAY * share / 2 and _is_a_turn(passages, k)]
        cuts += [min(near or free, key=off.__getitem__)] if free else []
    return [slice(*ends) for ends in pairwise([*cuts, len(passages)])]


def _load(passage: Passage) -> float:
    """Its share of what one part may hold."""
    size = sum(
        len(step.words if isinstance(step, Said) else str(step[0])) for step in passage.steps
    )
    return max(seconds_of(passage) / LONGEST_SCENE, size / MOST_CHARACTERS)


def _is_a_turn(passages: list[Passage], place: int) -> bool:
    """Someone has just left, or is about to come in."""
    before, now = passages[place - 1].on, passages[place].on
    after = passages[place + 1].on if place + 1 < len(passages) else now
    return bool(before - now or after - now)
