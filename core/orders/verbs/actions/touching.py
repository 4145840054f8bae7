"""Actions that put a hand on a thing, on another's body, or on one's own."""

from functools import partial

import numpy as np

from ....acting.action import Action
from ....motion.bodies import NOBODY
from ....vocabulary.things import NOTHING
from ....world.arrays import UP, Floats, Ints, Mask, cross, direction_of, dot, unit
from ....world.interactions import as_point
from ....world.work import Work
from ...interactions.acts import cannot_act, is_humanoid, part_ordered
from ...interactions.approach import (
    LEAST_LEEWAY,
    Spots,
    can_reach_seated,
    go_or_fail,
    length_ahead,
    reaching_height,
    spots_round,
    spots_to_handle,
)
from ...interactions.interaction import Interaction, occupy, partner_of, target_of
from ...interactions.partners import hail
from ...interactions.surfaces import place_for_a_hand
from ...verb import Gaze, Needs, Verb
from ...view import View
from .alone import carry_through, ordered_act, stay_to_act
from .pairs import ARM, spots_before

OFF_THE_SURFACE = 0.05  # metres, at which it is looked at
SIDE_ON = 6.0  # metres of walking that it is worth, to face a side and not look along it
FROM_BEHIND = 0.1  # the cosine from the way that a partner faces away, for its back


def go_to_surface(action: Action, view: View, row: int) -> Work[None]:
    point, normal = place_for_a_hand(view, row, int(view.orders.about[row]))
    view.interactions.aim[row], view.interactions.normal[row] = point, normal
    seen, best = (
        point + normal * OFF_THE_SURFACE,
        action.keys.stand_off * ARM * reaching_height(view, row),
    )
    if best > length_ahead(view, row):
        spots = spots_round(view, row, seen, best, best + LEAST_LEEWAY * view.bodies.height[row])
    else:
        spots = spots_to_handle(view, row, seen)
    askew = np.abs(cross(unit((spots.points - point)[:, :2]), normal[:2]))
    spots = Spots(spots.points, spots.costs + SIDE_ON * askew)
    complaint = (
        f"cannot reach {view.target_name(row)} to {action.name} it. Clear the floor beside it."
    )
    yield from go_or_fail(view, row, spots, complaint)


def _partner(view: View, row: int) -> int:
    """Whose body it is to touch. A creature, or one of a crowd, is touched as a thing is."""
    other = partner_of(view, row)
    is_single = 0 <= other < len(view.stage.characters) and row < len(view.stage.characters)
    return other if is_single and is_humanoid(view, other) else NOBODY


def _is_at_hand(view: View, row: int) -> bool:
    """Its own body, what it holds, or nothing."""
    about, index = view.orders.about[row], target_of(view, row)
    return about in (NOTHING, row) or (index >= 0 and view.interactions.holder_of(index) == row)


def _approach(action: Action, view: View, row: int) -> Work[None]:
    other = _partner(view, row)
    if _is_at_hand(view, row):
        yield from stay_to_act(action, view, row)
    elif cannot_act(view, row, action):
        return
    elif other == NOBODY:
        yield from go_to_surface(action, view, row)
    else:
        view.interactions.aim[row] = there = view.interactions.whereabouts(view.bodies)[other]
        spots = spots_before(action, view, row, other, there)
        ahead = dot(unit((spots.points - there)[:, :2]), direction_of(view.bodies.heading[other]))
        if part_ordered(view, row) == "back" and (behind := ahead < -FROM_BEHIND).any():
            spots = Spots(spots.points[behind], spots.costs[behind])
        complaint = (
            f"has no room to stand by {view.target_name(row)}. Have them meet on open floor."
        )
        yield from go_or_fail(view, row, spots, complaint)


def _is_awaited(view: View, rows: Ints) -> Mask:
    is_ready = np.ones(len(rows), dtype=bool)
    for place, row in enumerate(rows.tolist()):
        if _partner(view, row) not in (NOBODY, row):
            turns = part_ordered(view, row) != "back"
            is_ready[place] = hail(view, rows[[place]], np.ones(1, dtype=bool), turns)[0]
    return is_ready


def _touch(action: Action, view: View, row: int) -> None:
    act, other, interactions = (
        ordered_act(action, view, row),
        _partner(view, row),
        view.interactions,
    )
    if _is_at_hand(view, row):
        act = act._replace(part=part_ordered(view, row))
    elif other == NOBODY:
        act = act._replace(
            point=as_point(interactions.aim[row]), direction=as_point(interactions.normal[row])
        )
    else:
        act = act._replace(partner=other, part=part_ordered(view, row) or action.part)
        if not view.bodies.tracked[other]:
            occupy(view, other, act.end - act.start)
    carry_through(view, act)


def _touch_settled(action: Action, view: View, row: int) -> bool:
    interactions, other = view.interactions, _partner(view, row)
    if cannot_act(view, row, action):
        return True
    if not _is_at_hand(view, row):
        point: Floats = (
            interactions.whereabouts(view.bodies)[other] + UP * view.bodies.height[other] / 2
        )
        if other == NOBODY:
            point, interactions.normal[row] = place_for_a_hand(
                view, row, int(view.orders.about[row])
            )
        if not can_reach_seated(view, row, point).all():
            return False
        interactions.aim[row] = point
    _touch(action, view, row)
    return True


def verb_for(action: Action) -> Verb:
    run = Interaction(
        partial(_approach, action),
        partial(_touch, action),
        partial(_touch_settled, action),
        _is_awaited,
        is_done_in_place=True,
    )
    return Verb(action.number, action.name, run, needs=Needs.TARGET_OR_NOT, gaze=Gaze.ALWAYS)
