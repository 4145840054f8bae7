"""Props changing hands. An order that names its prop juggles the rest, to free the right hand."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import Floats
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.interactions import Handover, Manner, Use, as_point
from ...world.take import Event, Happened
from ..finishing import fail
from ..view import View
from .interaction import occupy

REACH_TIME, STOOP_TIME = 0.7, 1.1  # seconds, at hand height and at the floor
HAND_HEIGHT = 0.6  # of the height
JUGGLE = 12  # steps, which end as the reach begins


def prop_to_use(view: View, row: int) -> int:
    """The one that the order names, if it has that, or else whatever is in its right hand."""
    named = int(view.orders.prop[row])
    if named == NOTHING:
        return int(view.interactions.holds[row])
    return named if view.interactions.holder_of(named) == row else NOTHING


def lacks_prop(view: View, row: int, verb: str) -> bool:
    """If so, the order fails."""
    if prop_to_use(view, row) != NOTHING:
        return False
    if (named := int(view.orders.prop[row])) == NOTHING:
        fail(view, row, f"has nothing to {verb}. Put a Pick Up goal before this one.")
    else:
        name = view.stage.targets[named].name
        fail(view, row, f'no longer has "{name}" to {verb}. Let one line end before the next.')
    return True


def stow(view: View, row: int) -> None:
    """Empty the right hand onto the left arm."""
    interactions = view.interactions
    if interactions.holds[row] != NOTHING:
        interactions.stowed.setdefault(row, []).append(int(interactions.holds[row]))
        interactions.holds[row] = NOTHING
        _restack(view, row)


def unstow(view: View, row: int, prop: int) -> None:
    """Bring something that it carries to its right hand."""
    interactions = view.interactions
    if prop not in (NOTHING, interactions.holds[row]):
        interactions.stowed[row].remove(prop)
        view.log.add(_juggle(view, row, Manner.DRAW, prop))
        stow(view, row)
        _restack(view, row)
        interactions.holds[row] = prop


def _restack(view: View, row: int) -> None:
    height = 0.0
    for prop in view.interactions.stowed[row]:
        view.log.add(_juggle(view, row, Manner.STOW, prop)._replace(amount=height))
        height += view.stage.targets[prop].height


def _juggle(view: View, row: int, manner: Manner, prop: int) -> Use:
    return Use(row, manner, view.step - JUGGLE // 2, view.step + JUGGLE // 2, prop)


def hand_over(
    view: View,
    index: int,
    giver: int | None,
    taker: int | None,
    base: Floats,
    turn: float | None = None,
) -> int:
    """Settled from the moment that hands reach out, so that nothing can leave it half done.

    Returns the step at which the prop changes hands.
    """
    interactions = view.interactions
    bodies, prop = view.bodies, view.stage.targets[index]
    rows = [row for row in (giver, taker) if row is not None]
    actor = rows[0]
    level = (base[2] - bodies.position[actor, 2]) / bodies.height[actor]
    reach = round(np.interp(level, [0, HAND_HEIGHT], [STOOP_TIME, REACH_TIME]) * STEPS_PER_SECOND)
    if giver is not None:
        unstow(view, giver, index)
    if taker is not None:
        stow(view, taker)
    for row in rows:
        occupy(view, row, 2 * reach)
        interactions.holds[row] = index if row == taker else NOTHING
    interactions.done_at[actor] = interactions.busy_until[actor]
    step = view.step + reach
    view.log.add(Handover(index, giver, taker, step, reach, as_point(base), turn))
    view.things.move(index, base)
    kind = (
        Happened.PICKED_UP
        if giver is None
        else Happened.PUT_DOWN
        if taker is None
        else Happened.GAVE
    )
    view.log.add(Event(step * STEP, actor, kind, prop.name))
    if giver is not None and taker is not None:
        view.log.add(Event(step * STEP, taker, Happened.WAS_GIVEN, prop.name))
    return step


def begin_using(view: View, row: int, seconds: float) -> int:
    """Returns the step at which it will end."""
    interactions = view.interactions
    unstow(view, row, int(view.orders.prop[row]))
    occupy(view, row, round(seconds * STEPS_PER_SECOND))
    interactions.done_at[row] = interactions.busy_until[row]
    return int(interactions.done_at[row])
