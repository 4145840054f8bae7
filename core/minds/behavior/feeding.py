"""Drives, and consuming things."""

import numpy as np

from ...orders.arbitration import Rank
from ...orders.view import View
from ...vocabulary.percepts import Moment, Scope, nearest
from ...vocabulary.percepts.senses import REACH
from ...vocabulary.things import NOTHING
from ...world.arrays import Ints, Mask
from ...world.chance import draw
from ...world.clock import STEP
from ...world.stage import THINK_EVERY
from .habits import Habits
from .table import Table

THOUGHT = THINK_EVERY * STEP


def start_drives(view: View, table: Table, rows: Ints, habits: Habits) -> None:
    """Give a first level to those who have not had the drive before."""
    for drive in table.drives:
        felt = habits.felt.setdefault(drive.name, np.zeros(len(view.bodies), dtype=bool))
        new = rows[~felt[rows]]
        chance = draw(view.stage.seed, view.bodies.identity[new], drive.name)[:, 0]
        view.drives.level(drive.name)[new] = np.interp(chance, (0, 1), drive.starts)
        felt[new] = True


def feel(view: View, table: Table, rows: Ints, acting: Ints) -> None:
    """Move the drives on by one thought. `acting` is the column that has its effect, or -1."""
    for drive in table.drives if view.step else ():
        rates = np.array([drive.rises if own is None else own for own in (*drive.effects, None)])
        levels = view.drives.level(drive.name)
        levels[rows] = np.clip(levels[rows] + rates[acting] * THOUGHT, 0, 1)


def feed(
    view: View, moment: Moment, table: Table, rows: Ints, acting: Ints, habits: Habits
) -> Mask:
    """Consume what has been within reach for long enough. Returns who had food within reach.

    An action that goes after its food takes it on arrival. Any other takes its least duration.
    """
    fed = np.zeros(len(rows), dtype=bool)
    for column, action in enumerate(table.actions):
        mine = np.flatnonzero(acting == column)
        if not (action.consumes and len(mine)):
            continue
        eaters = rows[mine]
        reach = REACH * moment.rounding[eaters]
        wanted = moment.called(action.consumes) & moment.present & edible(view)
        food, gap = nearest(moment, eaters, wanted, Scope(float(reach.max())))
        food[gap > reach] = NOTHING
        fed[mine] = food != NOTHING
        bite = 0.0 if action.travel.approaches else action.least_duration - THOUGHT
        due = np.minimum(habits.bite_at[eaters], view.now + bite)
        swallows = fed[mine] & (due <= view.now + STEP / 2)
        habits.bite_at[eaters] = np.where(fed[mine] & ~swallows, due, np.inf)
        view.layer(Rank.TABLE).consume(eaters[swallows], food[swallows])
    return fed


def edible(view: View) -> Mask:
    """Props, what emitters scatter, and characters who are not animated by hand."""
    loose = [each.is_prop or each.is_scattered for each in view.stage.targets]
    return np.append(~view.bodies.is_held, np.array(loose, dtype=bool))
