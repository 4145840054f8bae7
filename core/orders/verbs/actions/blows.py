"""What comes of a blow: it is parried, it fells its victim, or the victim reels.

A story tells the outcome after the blow, so the blow's acts are rewritten once that is known.
"""

import numpy as np

from ....acting import ACTIONS
from ....motion.bodies import NOBODY
from ....world.arrays import Floats
from ....world.clock import STEPS_PER_SECOND
from ....world.interactions import Act, as_point
from ...finishing import finish
from ...interactions.acts import keep_posture
from ...interactions.interaction import occupy
from ...interactions.surfaces import hips_if_lying
from ...order import Status
from ...view import View

STRAIGHT_AFTER = STEPS_PER_SECOND // 2  # steps since a blow was over
PARRY = next(action for action in ACTIONS.values() if action.parries)
FELLING = next(action for action in ACTIONS.values() if action.fells)
_BLOWS = [action.number for action in ACTIONS.values() if action.is_a_blow]


def striker_of(view: View, row: int) -> int:
    """Who is on the way to strike it, or NOBODY."""
    orders = view.orders
    coming = orders.is_running & np.isin(orders.verb, _BLOWS) & (orders.about == row)
    coming &= np.isinf(view.interactions.done_at)
    return int(coming.argmax()) if coming.any() else NOBODY


def parries_the_latest_blow(view: View, row: int) -> bool:
    """One that it has just taken, which then never landed."""
    acts = _latest_blow(view, row)
    for place, act in acts.items():
        view.log.amend(
            place, act._replace(action=PARRY.name, part="", is_reaction=not act.is_reaction)
        )
    if acts:
        finish(view, row, Status.DONE)
    return bool(acts)


def falls_from_a_blow(view: View, row: int, way: Floats) -> bool:
    """A fall that comes straight after a blow began with it."""
    own = [(place, act) for place, act in _latest_blow(view, row).items() if act.is_reaction]
    for place, act in own:
        occupy(view, row, 1)
        felled = act._replace(action=FELLING.name, direction=as_point(way), room=1.0)
        keep_posture(view, felled, place, hips_if_lying(view, row, way))
        finish(view, row, Status.DONE)
    return bool(own)


def _latest_blow(view: View, row: int) -> dict[int, Act]:
    """Of one that a row has just taken: both acts, by their places in the log."""
    own = next((act for act in reversed(view.log.acts) if act.character == row), None)
    is_a_blow = own is not None and own.is_reaction and ACTIONS[own.action].is_a_blow
    if own is None or not is_a_blow or not 0 <= view.step - own.end <= STRAIGHT_AFTER:
        return {}
    return {
        place: act
        for place, act in enumerate(view.log.acts)
        if act.start == own.start and {act.character, act.partner} == {row, own.partner}
    }
