"""Answers a condition for many observers at once."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from ...world.arrays import Floats, Ints, Mask
from ...world.messages import OffbookError
from ...world.spelling import nearest_spelling
from ..things import NOTHING
from .conditions import And, Ask, Compare, Condition, Not, Of, Or
from .moment import Moment
from .registry import PERCEPTS, Noticed

SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": np.isclose,
    "!=": lambda left, right: ~np.isclose(left, right),
}


def evaluate(condition: Condition, moment: Moment, rows: Ints) -> tuple[Mask, Ints]:
    """For each of some entities: whether the condition holds, and what it noticed or NOTHING.

    Of the parts of an `and` or an `or`, the first that notices something gives the entity.
    """
    holds, entity = _answer(condition, moment, rows)
    return holds, np.where(holds, entity, NOTHING)


def measure(ask: Ask, moment: Moment, rows: Ints) -> tuple[Floats, Ints]:
    """One percept's own answer, as numbers, and what each noticed."""
    if ask.percept not in PERCEPTS:
        hint = nearest_spelling(ask.percept, PERCEPTS)
        raise OffbookError(f'There is no percept "{ask.percept}".{hint}')
    percept = PERCEPTS[ask.percept]
    answer = percept.sense(moment, rows, ask.word, ask.scope.over(percept.scope))
    value, entity = answer if isinstance(answer, Noticed | tuple) else (answer, _nothing(rows))
    if np.shape(value) != rows.shape or np.shape(entity) != rows.shape:
        raise OffbookError(
            f'The percept "{ask.percept}" must give one answer for each of the rows that it is '
            "given. Mend the script that registers it."
        )
    return np.asarray(value, dtype=float), np.asarray(entity)


def _answer(condition: Condition, moment: Moment, rows: Ints) -> tuple[Mask, Ints]:
    match condition:
        case Ask():
            value, entity = measure(condition, moment, rows)
            return value != 0, entity
        case Compare(left, sign, right):
            (first, one), (second, other) = _side(left, moment, rows), _side(right, moment, rows)
            return SIGNS[sign](first, second), np.where(one == NOTHING, other, one)
        case Not(part):
            return ~_answer(part, moment, rows)[0], _nothing(rows)
        case Of(word, part, every):
            subjects = np.flatnonzero(moment.called(word) & moment.present)
            holds = _answer(part, moment, subjects)[0]
            verdict = holds.any() and (holds.all() or not every)
            witness = subjects[holds.argmax()] if verdict else NOTHING
            return np.full(len(rows), verdict), np.full(len(rows), witness)
        case _:
            return _joined(condition, moment, rows)


def _joined(condition: And | Or, moment: Moment, rows: Ints) -> tuple[Mask, Ints]:
    """Each part is asked only of those for whom the answer is still open."""
    needs_all = isinstance(condition, And)
    holds, entity = np.full(len(rows), needs_all), _nothing(rows)
    for part in condition.parts:
        open_ = np.flatnonzero(holds == needs_all)
        if len(open_):
            holds[open_], noticed = evaluate(part, moment, rows[open_])
            entity[open_] = np.where(entity[open_] == NOTHING, noticed, entity[open_])
    return holds, entity


def _side(side: Ask | float, moment: Moment, rows: Ints) -> tuple[Floats, Ints]:
    if isinstance(side, Ask):
        return measure(side, moment, rows)
    return np.full(len(rows), side), _nothing(rows)


def _nothing(rows: Ints) -> Ints:
    return np.full(len(rows), NOTHING)
