"""Props changing hands. An order that names its prop juggles the rest, to free the right hand."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, direction_of, left_of, shifted, turned
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.interactions import Handover, Manner, Use, as_point
from ...world.stacks import Placing, loads_of
from ...world.stage import Target
from ...world.take import Event, Happened
from ..finishing import fail
from ..view import View
from .approach import length_ahead
from .interaction import occupy

REACH_TIME, STOOP_TIME = 0.7, 1.1  # seconds, at hand height and at the floor
HAND_HEIGHT = 0.6  # of the height
JUGGLE = 12  # steps, which end as the reach begins
CATCHING = 14  # steps
TWO_HANDS = 0.13  # metres in radius, beyond which a prop is thrown with both
RIGHT_HAND = 0.09  # of the height, from the middle
OFF_THE_FLOOR = 0.05  # metres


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
    """Returns the step at which the prop changes hands."""
    bodies, actor = view.bodies, taker if giver is None else giver
    level = (base[2] - bodies.position[actor, 2]) / bodies.height[actor]
    reach = round(np.interp(level, [0, HAND_HEIGHT], [STOOP_TIME, REACH_TIME]) * STEPS_PER_SECOND)
    if turn is None and giver is not None and view.interactions.loads.get(index):
        turn = turn_in_hand(view, giver, index)  # so that its loads are just where they are sought
    change_hands(
        view, Handover(index, giver, taker, view.step + reach, reach, as_point(base), turn)
    )
    return view.step + reach


def change_hands(view: View, handover: Handover, kind: Happened | None = None) -> None:
    """Settled from the moment that hands reach out, so that nothing can leave it half done."""
    index, giver, taker, step, reach, base, turn = handover
    interactions, prop = view.interactions, view.stage.targets[index]
    rows = [row for row in (giver, taker) if row is not None]
    if giver is not None:
        unstow(view, giver, index)
        turn = turn_in_hand(view, giver, index) if turn is None else turn
    if taker is not None:
        stow(view, taker)
    for row in rows:
        occupy(view, row, step + reach - view.step)
        interactions.holds[row] = index if row == taker else NOTHING
    if kind != Happened.CAUGHT:  # a catcher's own order only waits
        interactions.done_at[rows[0]] = interactions.busy_until[rows[0]]
    view.log.add(handover)
    loads = move_prop(view, index, np.array(base), step + reach, turn)
    interactions.dropped_from.pop(index, None)
    if taker is None:
        interactions.bearing.pop(index, None)
        interactions.loads.pop(index, None)
    else:
        kept = view.things.turned[index] - view.bodies.heading[taker]
        interactions.bearing[index] = prop.handle.carried_turn if prop.handle else kept
        interactions.loads[index] = loads
    usual = Happened.PUT_DOWN if taker is None else Happened.GAVE
    kind = kind or (Happened.PICKED_UP if giver is None else usual)
    view.log.add(Event(step * STEP, rows[0], kind, prop.name))
    if giver is not None and taker is not None:
        view.log.add(Event(step * STEP, taker, Happened.WAS_GIVEN, prop.name))


def catch(view: View, row: int, index: int, step: int) -> None:
    """Take a prop out of the air at the end of its flight."""
    base = as_point(view.things.base_of(index))
    change_hands(view, Handover(index, None, row, step, CATCHING, base), Happened.CAUGHT)


def move_prop(
    view: View, index: int, base: Floats, until: int, turn: float | None = None
) -> list[int]:
    """Have it be somewhere by a step, with all that stands on it, which is returned."""
    things, interactions = view.things, view.interactions
    was = things.placing_of(index)
    turn = was.turn if turn is None else turn
    loads = interactions.loads.get(index)
    if loads is None:
        loads = loads_of(index, was, interactions.loose_props(things), view.stage.targets)
    for load in loads:
        own = things.placing_of(load)
        offset = turned(own.base - was.base, turn - was.turn)
        things.move(load, Placing(base + offset, own.turn + turn - was.turn))
    things.move(index, Placing(base, turn))
    for each in (index, *loads):
        interactions.at_rest_from[each] = max(until, interactions.at_rest_from.get(each, 0))
    return loads


def turn_in_hand(view: View, row: int, index: int) -> float:
    """Of a prop that a row holds, from how the prop stood at first."""
    return float(view.bodies.heading[row] + view.interactions.bearing[index])


def is_for_two_hands(prop: Target) -> bool:
    return prop.radius > TWO_HANDS and not prop.handle


def held_out(
    view: View, row: int, prop: Target, heading: float, ahead: float, level: float, aside: float = 1
) -> tuple[Floats, Floats]:
    """A prop's base at a row's middle, and held out from there. Both measures are in heights."""
    bodies, interactions = view.bodies, view.interactions
    height, way = bodies.height[row], direction_of(np.array(heading))
    start = interactions.whereabouts(bodies)[row]
    start[2] = interactions.hips[row, 2] - height / 2 if interactions.seated[row] else start[2]
    start[2] += level * height - prop.height / 2
    start[2] = max(start[2], bodies.position[row, 2] + OFF_THE_FLOOR)
    forward = max(ahead * height, length_ahead(view, row) + prop.radius)
    right = 0 if is_for_two_hands(prop) else aside * RIGHT_HAND * height
    return start, shifted(start, way * forward - left_of(way) * right)


def begin_using(view: View, row: int, seconds: float) -> int:
    """Returns the step at which it will end."""
    interactions = view.interactions
    unstow(view, row, int(view.orders.prop[row]))
    occupy(view, row, round(seconds * STEPS_PER_SECOND))
    interactions.done_at[row] = interactions.busy_until[row]
    return int(interactions.done_at[row])
