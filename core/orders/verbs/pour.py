"""Pour from a prop into the target, or hold a prop level under the target to fill it."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import UP, Floats, direction_of, shifted
from ...world.clock import STEP
from ...world.interactions import Manner, Use, as_point
from ...world.take import Event, Happened
from ...world.work import Work
from ..interactions.approach import can_reach_seated, go_or_fail, spots_to_handle
from ..interactions.hands import begin_using, lacks_prop, prop_to_use
from ..interactions.interaction import Interaction, target_of
from ..verb import Gaze, Verb
from ..view import View
from .consume import stay_to_use

POURING = 2.6  # seconds
TIPPED = np.radians(50)
SPOUT, ABOVE = 0.9, 0.07  # of the pourer's radius back from what it fills; metres over that
HELD_AHEAD, HELD_AT = 0.22, 0.62  # of the holder's height


def _approach(view: View, row: int) -> Work[None]:
    index = target_of(view, row)
    if view.orders.prop[row] != NOTHING and lacks_prop(view, row, "pour from"):
        return
    if view.interactions.holder_of(index) == row:
        yield from stay_to_use(view, row)
        return
    view.interactions.aim[row] = brim = _brim(view, row)
    spots = spots_to_handle(view, row, brim)
    complaint = f"cannot reach {view.target_name(row)}. Clear the floor beside it."
    yield from go_or_fail(view, row, spots, complaint)


def _brim(view: View, row: int) -> Floats:
    """Over what is poured into, or to fill, before the tap or the machine."""
    index, bodies = target_of(view, row), view.bodies
    target, holder = view.stage.targets[index], view.interactions.holder_of(index)
    base = view.things.base_of(index)
    if holder != NOTHING:
        ahead = direction_of(bodies.heading[holder]) * HELD_AHEAD * bodies.height[holder]
        ground = view.interactions.whereabouts(view.bodies)[holder]
        base = shifted(ground, ahead) + UP * HELD_AT * bodies.height[holder]
    thing = view.stage.semantics.named.get(target.name)
    if view.orders.verb[row] == FILL.number and thing:
        front = direction_of(np.array(thing.front)) * (thing.half[0] + ABOVE)
        return shifted(base, front) + UP * min(thing.half[2], ABOVE)
    return base + UP * (target.height + ABOVE)


def _pour(view: View, row: int) -> None:
    prop, brim = int(view.orders.prop[row]), _brim(view, row)
    end = begin_using(view, row, POURING)
    if prop == NOTHING:
        view.log.add(Use(row, Manner.TOUCH, view.step, end, point=as_point(brim)))
    else:
        tips = view.orders.verb[row] == POUR.number
        back = SPOUT * view.stage.targets[prop].radius * tips
        over = shifted(brim, -direction_of(view.bodies.heading[row]) * back)
        use = Use(row, Manner.POUR, view.step, end, prop, as_point(over), TIPPED * tips)
        view.log.add(use)
    target = view.stage.targets[target_of(view, row)]
    view.log.add(Event(end * STEP, row, Happened.POURED, target.name))


def _pour_seated(view: View, row: int) -> bool:
    can = prop_to_use(view, row) != NOTHING and can_reach_seated(view, row, _brim(view, row)).all()
    if can:
        _pour(view, row)
    return bool(can)


_RUN = Interaction(_approach, _pour, _pour_seated)
POUR = Verb(25, "pour", _RUN, gaze=Gaze.WHEN_NEAR)
FILL = Verb(28, "fill", _RUN, gaze=Gaze.WHEN_NEAR)
