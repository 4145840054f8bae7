"""Postures, which last until an order needs the legs."""

from functools import partial

import numpy as np

from ....acting.action import Action, Support
from ....world.arrays import direction_of, flat_distance, shifted
from ....world.interactions import Act, as_point
from ....world.work import Work
from ...finishing import fail, finish
from ...interactions.acts import cannot_act, take_up_posture
from ...interactions.approach import STANDING_CLEARANCE, Spots, crowding, go_or_fail, stay
from ...interactions.interaction import Interaction, target_of
from ...interactions.surfaces import BED_EDGE, hips_if_lying, legroom, places_on_a_bed, way_to_lie
from ...order import HOME, Status
from ...verb import Needs, Verb
from ...view import View
from .alone import ordered_about, stay_to_act
from .blows import falls_from_a_blow
from .pairs import NO_ROOM_TO_LIE
from .touching import go_to_surface

LOWEST_BED, HIGHEST_BED = 0.1, 0.9  # metres
STEPS_BACK = np.array([0.08, 0.16, 0.26, 0.38])  # metres from a bed
BACK_TO_HIPS = 0.085  # of the height
_THINGS = (Support.THING, Support.WALL, Support.BED)


def _approach(action: Action, view: View, row: int) -> Work[None]:
    if cannot_act(view, row, action):
        return
    if action.support == Support.SEAT:
        fail(view, row, f"cannot {action.name}, since it is not sitting. Have it sit down first.")
    elif action.support in (Support.THING, Support.WALL):
        yield from go_to_surface(action, view, row)
    elif action.support == Support.BED:
        yield from _go_to_bed(view, row)
    elif action.support == Support.NONE:
        yield from stay_to_act(action, view, row)
    elif (way := way_to_lie(view, row)) is None:
        fail(view, row, NO_ROOM_TO_LIE)
    elif not (action.name == "fall" and falls_from_a_blow(view, row, way)):
        stay(view, row, view.bodies.position[row] + way)


def _go_to_bed(view: View, row: int) -> Work[None]:
    index, cannot = target_of(view, row), f"cannot lie on {view.target_name(row)}"
    if index == HOME or (found := places_on_a_bed(view, row, index)) is None:
        fail(view, row, f"{cannot}: it has no level top. Pick a bed, a sofa or a bench.")
        return
    (hips, outward, along), (profile, radius) = found, view.walker(row)
    side = np.repeat(np.arange(len(hips)), len(STEPS_BACK))
    back = BED_EDGE + radius + np.tile(STEPS_BACK, len(hips))
    feet = shifted(hips[side], outward[side] * back[:, None])
    feet[:, 2] = view.things.base_of(index)[2]
    feet, clearance = view.surface.settle(np.full(len(feet), profile), feet, HIGHEST_BED)
    rise = hips[side, 2] - feet[:, 2]
    free = np.flatnonzero(
        (clearance >= STANDING_CLEARANCE * radius) & (rise > LOWEST_BED) & (rise < HIGHEST_BED)
    )
    free = free[np.unique(side[free], return_index=True)[1]]
    complaint = f"{cannot}: it is too high, or there is no room beside it. Clear one long side."
    spots = Spots(feet[free], crowding(view, row, feet[free]))
    if (spot := (yield from go_or_fail(view, row, spots, complaint))) is not None:
        view.interactions.aim[row] = hips[flat_distance(hips, spot).argmin()]
        view.interactions.normal[row] = along


def _take_up(action: Action, view: View, row: int) -> None:
    bodies, interactions = view.bodies, view.interactions
    act, hips = (
        Act(row, action.name, view.step, view.step + action.keys.entry_steps),
        bodies.position[row],
    )
    point, direction = interactions.aim[row], interactions.normal[row]
    if action.support == Support.WALL:
        off_the_wall = direction[:2] * BACK_TO_HIPS * bodies.height[row]
        point = np.append(point[:2] + off_the_wall, hips[2])
    if action.support in _THINGS:
        act = act._replace(point=as_point(point), direction=as_point(direction))
    if action.support == Support.BED:
        act = act._replace(room=legroom(view, row, target_of(view, row), point, direction))
        hips = point
    elif action.support == Support.FLOOR:
        hips = hips_if_lying(view, row, np.append(direction_of(bodies.heading[row]), 0))
    take_up_posture(view, act, hips, ordered_about(view, row))


def _settled(action: Action, view: View, row: int) -> bool:
    if (held := view.interactions.postures.get(row)) and held[0].action == action.name:
        finish(view, row, Status.DONE)
        return True
    if fits := bool(action.support == Support.SEAT and view.interactions.seated[row]):
        _take_up(action, view, row)
    return fits


def verb_for(action: Action) -> Verb:
    has_a_thing = action.support in _THINGS
    run = Interaction(
        partial(_approach, action),
        partial(_take_up, action),
        partial(_settled, action),
        backs_in=action.support in (Support.BED, Support.WALL),
        is_for_one=has_a_thing,
        is_done_in_place=True,
    )
    return Verb(
        action.number, action.name, run, needs=Needs.TARGET if has_a_thing else Needs.TARGET_OR_NOT
    )
