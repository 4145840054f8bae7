"""Fits a decision list: rules in order, of which the first that holds chooses the action.

It begins with one action for all times, and goes on putting in whichever rule, at whichever place,
gains most. A rule is one percept, or two that must both hold.
"""

from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, Mask
from ...world.work import Work

MOST_RULES = 8
FIRST_GUESSES = 4  # of the best actions, each of which is tried as the one that is left
LEAST_GAIN = 0.015  # of all the moments, for which a rule is worth an animator's reading
SECOND_PERCEPT = 0.0075  # the same, for making a rule longer


class Rule(NamedTuple):
    percepts: tuple[int, ...]
    """With none, it always holds."""
    action: int


def fit_rules(held: Mask, merit: Floats) -> Work[list[Rule]]:
    """`held` is by moment and percept, and `merit` by moment and action."""
    lists = []
    for usual in np.argsort(-merit.sum(axis=0), kind="stable")[:FIRST_GUESSES].tolist():
        lists.append((yield from _grown([Rule((), usual)], held, merit)))
    return max(lists, key=lambda rules: _worth(rules, held, merit))


def _worth(rules: list[Rule], held: Mask, merit: Floats) -> float:
    seconds = sum(len(rule.percepts[1:]) for rule in rules)
    earned = float(_earned(rules, held, merit).mean())
    return earned - LEAST_GAIN * len(rules) - SECOND_PERCEPT * seconds


def _grown(rules: list[Rule], held: Mask, merit: Floats) -> Work[list[Rule]]:
    while len(rules) < MOST_RULES:
        gain, place, rule = yield from _best_addition(rules, held, merit)
        if gain < LEAST_GAIN:
            break
        rules.insert(place, rule)
    return _pruned(rules, held, merit)


def holding(rules: list[Rule], held: Mask) -> Mask:
    """By moment and rule."""
    return np.column_stack([held[:, list(rule.percepts)].all(axis=1) for rule in rules])


def weights_of(rules: list[Rule]) -> Ints:
    """The least whole weights with which each rule outweighs all that come after it."""
    weights, totals = np.zeros(len(rules), dtype=int), dict[int, int]()
    for index, (_, action) in reversed(list(enumerate(rules))):
        rivals = [total for other, total in totals.items() if other != action]
        weights[index] = 1 + max(rivals, default=0)
        totals[action] = totals.get(action, 0) + int(weights[index])
    return weights


def _earned(rules: list[Rule], held: Mask, merit: Floats) -> Floats:
    actions = np.array([rule.action for rule in rules])[holding(rules, held).argmax(axis=1)]
    return merit[np.arange(len(merit)), actions]


def _best_addition(rules: list[Rule], held: Mask, merit: Floats) -> Work[tuple[float, int, Rule]]:
    """Its gain, its place, and the rule."""
    best = (0.0, 0, rules[-1])
    if not held.size:
        return best
    deciding = holding(rules, held).argmax(axis=1)
    change = (merit - _earned(rules, held, merit)[:, None]) / len(merit)
    longer = SECOND_PERCEPT * (1 - np.eye(held.shape[1]))
    for action in range(merit.shape[1]):
        gains = -longer  # by pair of percepts; one with itself is that one alone
        for place in reversed(range(len(rules))):
            mine = deciding == place
            own = held[mine].astype(float)
            gains = gains + own.T @ (own * change[mine, action, None])
            pair = np.unravel_index(gains.argmax(), gains.shape)
            if gains[pair] > best[0]:
                best = float(gains[pair]), place, Rule(tuple(sorted({*map(int, pair)})), action)
        yield None
    return best


def _pruned(rules: list[Rule], held: Mask, merit: Floats) -> list[Rule]:
    """Without those that later ones have made needless."""
    for rule in rules[:-1]:
        rest = [each for each in rules if each is not rule]
        if (_earned(rules, held, merit) - _earned(rest, held, merit)).mean() < LEAST_GAIN:
            rules = rest
    return rules
