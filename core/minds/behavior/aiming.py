"""What each creature's action is about."""

import numpy as np

from ...vocabulary.percepts import Moment, Scope, gaps, nearest
from ...vocabulary.things import NOTHING
from ...world.arrays import Ints
from .table import Table

MUCH_NEARER = 0.6  # of the way to its present target, at which another takes its place


def aim(moment: Moment, table: Table, rows: Ints, chosen: Ints, noticed: Ints, kept: Ints) -> Ints:
    """For each row, an entity or NOTHING. `noticed` is by row and percept.

    It is what was noticed by the percept that most favours the action. An action that names its
    target takes only such a thing, or else the nearest one. A target is `kept` until it has gone
    or another is much nearer.
    """
    focus = np.full(len(rows), NOTHING)
    for column in np.unique(chosen).tolist():
        action, mine = table.actions[column], np.flatnonzero(chosen == column)
        word = action.target or action.consumes
        if not (word or action.travel.takes_target):
            continue
        fits = moment.present & moment.called(word) if word else moment.present
        weights = table.weights[:, column]
        for percept in np.argsort(weights, kind="stable")[np.sort(weights) > 0]:
            entity = noticed[mine, percept]
            usable = (entity != NOTHING) & fits[entity] & (entity != rows[mine])
            focus[mine[usable]] = entity[usable]
        lacking = mine[focus[mine] == NOTHING]
        if action.target and len(lacking):
            focus[lacking], _ = nearest(moment, rows[lacking], fits, Scope())
    nearer = gaps(moment, rows, focus) < MUCH_NEARER * gaps(moment, rows, kept)
    stays = (kept != NOTHING) & moment.present[kept] & ~((focus != NOTHING) & nearer)
    return np.where(stays, kept, focus)
