"""Eat or drink what is in the hand. An order to eat that says for how long takes only a bite."""

from collections.abc import Callable
from functools import partial

from ...vocabulary.things import NOTHING
from ...world.arrays import direction_of, shifted
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.interactions import Manner, Use
from ...world.take import Event, Happened
from ...world.work import Work
from ..interactions.approach import stay
from ..interactions.hands import begin_using, lacks_prop, prop_to_use
from ..interactions.interaction import Interaction
from ..verb import Verb
from ..view import View

EATING, DRINKING = 3.0, 2.4  # seconds


def stay_to_use(view: View, row: int) -> Work[None]:
    if not lacks_prop(view, row, "use"):
        stay(view, row, shifted(view.bodies.position[row], direction_of(view.bodies.heading[row])))
    yield None


def _eat(view: View, row: int) -> None:
    if view.orders[row].seconds:
        _consume(view, row, Manner.EAT, EATING, Happened.BIT)
        return
    prop, end = _consume(view, row, Manner.EAT, EATING, Happened.ATE)
    view.interactions.holds[row] = NOTHING
    view.things.destroy(view.things.first_target + prop, (end - STEPS_PER_SECOND // 2) * STEP)


def _drink(view: View, row: int) -> None:
    _consume(view, row, Manner.DRINK, DRINKING, Happened.DRANK)


def _consume(
    view: View, row: int, manner: Manner, usual: float, event: Happened
) -> tuple[int, int]:
    """Returns the prop, and the step at which it will have finished."""
    prop, asked = prop_to_use(view, row), view.orders[row].seconds
    end = begin_using(view, row, asked or usual)
    view.log.add(Use(row, manner, view.step, end, prop, amount=float(asked > 0)))
    view.log.add(Event(end * STEP, row, event, view.stage.targets[prop].name))
    return prop, end


def _seated(perform: Callable[[View, int], None], view: View, row: int) -> bool:
    if has_it := prop_to_use(view, row) != NOTHING:
        perform(view, row)
    return has_it


EAT = Verb(23, "eat", Interaction(stay_to_use, _eat, partial(_seated, _eat)))
DRINK = Verb(24, "drink", Interaction(stay_to_use, _drink, partial(_seated, _drink)))
