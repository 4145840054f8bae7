"""Actions for two. One goes up to the other, who stops, turns, and takes the other part."""

from functools import partial

import numpy as np

from ....acting import ACTIONS
from ....acting.action import Action, Support
from ....motion.bodies import NOBODY
from ....world.arrays import UP, Floats, Ints, Mask, direction_of, dot, flat_distance, shifted, unit
from ....world.clock import STEPS_PER_SECOND
from ....world.interactions import Act, as_point
from ....world.work import Work
from ...finishing import complain, fail
from ...interactions.acts import (
    is_lying,
    lacks_a_partner,
    leave_posture,
    note,
    part_ordered,
    play,
    take_up_posture,
)
from ...interactions.approach import (
    LEAST_LEEWAY,
    Spots,
    go_or_fail,
    reaching_height,
    spots_round,
    stay,
)
from ...interactions.interaction import Interaction, is_at_rest, partner_of
from ...interactions.partners import hail
from ...interactions.surfaces import SAME_FLOOR, hips_if_lying, room_to_reel, way_to_lie
from ...verb import Gaze, Needs, Verb
from ...view import View
from ..sit import stand_up
from .alone import carry_through, ordered_act
from .blows import PARRY, parries_the_latest_blow, striker_of

NO_ROOM_TO_LIE = "has no room to lie on the floor. Have it stand in the open first."
# Shares of a height.
ARM, DEPTH, WAIST = 0.35, 0.07, 0.6
A_STEP = 0.32
HIPS_TO_CHEST, HIPS_TO_FACE = 0.15, 0.36
WITHIN_A_LEAN, WITHIN_A_STEP = 0.55, 0.8  # between one who stays down and its partner
ROOMY = 1.2  # times the two radii, at least
ON_THE_WRONG_SIDE = 6.0  # metres of walking, for standing opposite the best side
BEHIND, FACES = -0.35, 0.5  # cosines


def spots_before(action: Action, view: View, row: int, other: int, there: Floats) -> Spots:
    """About where the action wants it. The performance takes the last step."""
    bodies, pair = view.bodies, [row, other]
    best = max(_wanted_apart(action, view, pair), ROOMY * bodies.radius[pair].sum())
    waist = np.append(there[:2], bodies.position[other, 2]) + UP * WAIST * bodies.height[pair].min()
    return spots_round(view, row, waist, best, best + LEAST_LEEWAY * bodies.height[row])


def _wanted_apart(action: Action, view: View, pair: list[int]) -> float:
    gap = ARM * action.meeting.gap if action.meeting else 0.0
    reach = min(reaching_height(view, each) for each in pair)
    return float(gap * reach + DEPTH * view.bodies.height[pair].sum())


def _is_a_step_away(action: Action, view: View, row: int, other: int) -> bool:
    """Over open floor. Two who are talking need not first walk to their marks."""
    bodies, pair = view.bodies, [row, other]
    amiss = flat_distance(*bodies.position[pair]) - _wanted_apart(action, view, pair)
    _, clearance = view.surface.settle(
        bodies.profile[[row]], bodies.position[pair].mean(axis=0)[None]
    )
    is_level = abs(bodies.position[row, 2] - bodies.position[other, 2]) < SAME_FLOOR
    is_near = -A_STEP / 2 < amiss / bodies.height[pair].min() < A_STEP
    return bool(is_near and is_level and clearance[0] > bodies.radius[row] / 2)


def _may_stay_down(action: Action, view: View, row: int) -> bool:
    """Blows are traded standing, and nobody is embraced while lying."""
    is_an_embrace = action.meeting is not None and bool(action.meeting.slack)
    return not (action.is_a_blow or action.parries or (is_an_embrace and is_lying(view, row)))


def _approach(action: Action, view: View, row: int) -> Work[None]:
    other, bodies, interactions = partner_of(view, row), view.bodies, view.interactions
    if action.parries and (striker := striker_of(view, row)) != NOBODY:
        stay(view, row, bodies.position[striker])
        return
    if (action.parries and parries_the_latest_blow(view, row)) or lacks_a_partner(
        view, row, action
    ):
        return
    if action.support == Support.FLOOR and not interactions.is_down[other]:
        name = view.name(other)
        fail(view, row, f"cannot help {name} up, who is not down. Have that come first.")
        return
    if not (bodies.tracked[other] or _may_stay_down(action, view, other)):
        leave_posture(view, other)
        if interactions.seated[other]:
            stand_up(view, other)
    interactions.aim[row] = interactions.whereabouts(bodies)[other]
    if interactions.is_settled(other):
        spots = _spots_by_one_down(action, view, row, other)
    elif _is_a_step_away(action, view, row, other):
        stay(view, row, interactions.aim[row])
        return
    else:
        spots = spots_before(action, view, row, other, bodies.position[other])
    complaint = f"has no room to stand by {view.target_name(row)}. Have them meet on open floor."
    yield from go_or_fail(view, row, spots, complaint)


def _spots_by_one_down(action: Action, view: View, row: int, other: int) -> Spots:
    """Before one who sits or is to be helped up, and beside one who lies."""
    bodies, interactions = view.bodies, view.interactions
    way = interactions.postures[other][0].direction if is_lying(view, other) else None
    ahead = np.array(way)[:2] if way else direction_of(bodies.heading[other])
    there = bodies.position[other] if action.support == Support.FLOOR else interactions.aim[row]
    is_beside = is_lying(view, other) and action.support != Support.FLOOR
    if is_beside:
        is_a_kiss = action.meeting is not None and action.meeting.slack is not None
        up_the_body = (HIPS_TO_FACE if is_a_kiss else HIPS_TO_CHEST) * bodies.height[other]
        there = interactions.aim[row] = shifted(there, -ahead * up_the_body)
    spots = spots_before(action, view, row, other, there)
    in_front = dot(unit((spots.points - there)[:, :2]), ahead)
    amiss = np.abs(in_front) if is_beside else (1 - in_front) / 2
    return Spots(spots.points, spots.costs + ON_THE_WRONG_SIDE * amiss)


def _is_awaited(action: Action, view: View, rows: Ints) -> Mask:
    """One who is to parry a blow that is coming leaves the timing to the striker."""
    acts = np.array([not action.parries or striker_of(view, row) == NOBODY for row in rows], bool)
    acts[acts] = hail(view, rows[acts], np.ones(acts.sum(), dtype=bool))
    return acts


def _settled(action: Action, view: View, row: int) -> bool:
    """One who sits or kneels stays so, if its partner is at hand."""
    bodies, interactions, other = view.bodies, view.interactions, partner_of(view, row)
    if other == NOBODY or not action.meeting or not _may_stay_down(action, view, row):
        return False
    here, there = interactions.whereabouts(bodies)[[row, other]]
    way, (ahead, theirs) = unit((there - here)[:2]), direction_of(bodies.heading[[row, other]])
    if interactions.is_settled(other):
        reach, is_turned = WITHIN_A_LEAN, _may_stay_down(action, view, other)
    else:
        reach = WITHIN_A_STEP
        is_turned = bool(dot(-way, theirs) > FACES and is_at_rest(bodies, np.array([other]))[0])
    is_near = flat_distance(here, there) < reach * bodies.height[[row, other]].mean()
    if not (is_near and is_turned and dot(way, ahead) > BEHIND):
        return False
    if np.isinf(interactions.busy_until[other]) and not lacks_a_partner(view, row, action):
        _meet(action, view, row)
    return True


def _meet(action: Action, view: View, row: int) -> None:
    other, orders = partner_of(view, row), view.orders
    if action.is_a_blow and orders.is_running[other] and orders.verb[other] == PARRY.number:
        end = view.step + round(PARRY.keys.seconds * STEPS_PER_SECOND)
        carry_through(view, Act(other, PARRY.name, view.step, end, row))
        carry_through(view, Act(row, PARRY.name, view.step, end, other, is_reaction=True))
        return
    act = ordered_act(action, view, row)._replace(
        partner=other, part=part_ordered(view, row) or action.part
    )
    if not action.keys.hold:
        act = act._replace(end=act.start + round(action.keys.seconds * STEPS_PER_SECOND))
    if action.fells and way_to_lie(view, other) is None:
        fail(view, row, f"cannot {action.name} {view.name(other)}, who {NO_ROOM_TO_LIE}")
        return
    carry_through(view, act)
    reaction = Act(other, action.name, act.start, act.end, row, is_reaction=True)
    part = view.stage.characters[other].part
    if not view.bodies.tracked[other]:
        react(view, reaction)
    elif recorded := part and [a for a in part.recorded.take.acts if a[:3] == reaction[:3]]:
        note(view, recorded[0]._replace(partner=row))
    else:
        words = (
            f'acts "{action.name}" with {view.name(other)}, whose keys do not answer it. '
            "Key that by hand, or let Offbook move both."
        )
        complain(view, row, ("unanswered", act.start), words)


def react(view: View, act: Act) -> None:
    action, row = ACTIONS[act.action], act.character
    if action.fells and (way := way_to_lie(view, row)) is not None:
        take_up_posture(view, act._replace(direction=as_point(way)), hips_if_lying(view, row, way))
        return
    if action.support == Support.FLOOR:
        leave_posture(view, row)
    play(view, act._replace(room=room_to_reel(view, row)) if action.is_a_blow else act)


def verb_for(action: Action) -> Verb:
    run = Interaction(
        partial(_approach, action),
        partial(_meet, action),
        partial(_settled, action),
        partial(_is_awaited, action),
        is_done_in_place=True,
    )
    needs = Needs.TARGET_OR_NOT if action.parries else Needs.TARGET
    return Verb(action.number, action.name, run, needs=needs, gaze=Gaze.ALWAYS)
