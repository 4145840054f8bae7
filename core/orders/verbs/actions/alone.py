"""Actions that are done on the spot, and need nothing."""

from functools import partial

from ....acting.action import Action, Kind
from ....vocabulary.things import NOTHING
from ....world.arrays import direction_of, shifted
from ....world.interactions import Act
from ....world.work import Work
from ...interactions.acts import cannot_act, play, steps_for
from ...interactions.approach import stay
from ...interactions.interaction import Interaction
from ...verb import Gaze, Needs, Verb
from ...view import View


def stay_to_act(action: Action, view: View, row: int) -> Work[None]:
    """Facing its order's target, if that has one."""
    bodies, about = view.bodies, view.orders.about[row]
    ahead = shifted(bodies.position[row], direction_of(bodies.heading[row]))
    if not cannot_act(view, row, action):
        stay(view, row, ahead if about == NOTHING else view.things.position[about])
    yield None


def ordered_act(action: Action, view: View, row: int) -> Act:
    """From now, for as long as its order says."""
    steps = steps_for(view, row, action, view.orders[row].seconds)
    return Act(row, action.name, view.step, view.step + steps)


def carry_through(view: View, act: Act) -> None:
    """The order is done when the act ends."""
    play(view, act, ordered_about(view, act.character))
    view.interactions.done_at[act.character] = act.end


def ordered_about(view: View, row: int) -> str:
    about = int(view.orders.about[row])
    return "" if about == NOTHING else view.things.name(about)


def _act(action: Action, view: View, row: int) -> None:
    carry_through(view, ordered_act(action, view, row))


def _settled(action: Action, view: View, row: int) -> bool:
    if action.kind == Kind.GESTURE and not cannot_act(view, row, action):
        _act(action, view, row)
    return action.kind == Kind.GESTURE


def verb_for(action: Action) -> Verb:
    run = Interaction(
        partial(stay_to_act, action),
        partial(_act, action),
        partial(_settled, action),
        is_for_one=False,
        is_done_in_place=True,
    )
    return Verb(action.number, action.name, run, needs=Needs.TARGET_OR_NOT, gaze=Gaze.ALWAYS)
