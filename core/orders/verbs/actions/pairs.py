"""Actions for two. One goes up to the other, who stops, turns, and takes the other part."""

from functools import partial

import numpy as np

from ....acting import ACTIONS
from ....acting.action import Action, Support
from ....motion.bodies import NOBODY
from ....navigation.aims import Aim, Course
from ....vocabulary.things import NOTHING
from ....world.arrays import (
    UP,
    Floats,
    Ints,
    Mask,
    cross,
    direction_of,
    dot,
    flat_distance,
    left_of,
    length,
    shifted,
    unit,
)
from ....world.clock import STEPS_PER_SECOND
from ....world.interactions import Act, as_point
from ....world.work import Work
from ...finishing import complain, fail, finish
from ...interactions.acts import (
    is_humanoid,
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
from ...interactions.interaction import Interaction, partner_of
from ...interactions.partners import hail
from ...interactions.surfaces import LYING, SAME_FLOOR, way_to_lie
from ...order import Status
from ...verb import Ends, Gaze, Needs, Verb
from ...view import View
from ..sit import stand_up
from .alone import carry_through, ordered_act

NO_ROOM_TO_LIE = "has no room to lie on the floor. Have it stand in the open first."
# Shares of a height.
ARM, DEPTH, WAIST = 0.35, 0.07, 0.6
A_STEP = 0.32
ROOMY = 1.2  # times the two radii, at least
FACING_THE_FEET = 0.8  # cosine, of where a helper stands
STRAIGHT_AFTER = STEPS_PER_SECOND // 2  # steps since a blow was over
BESIDE = 1.25  # times the two radii
CATCHES_UP_IN, LOOKS_AHEAD = 0.5, 0.6  # seconds
IN_PLACE = 0.12  # metres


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
    return bool(action.meeting and is_near and is_level and clearance[0] > bodies.radius[row] / 2)


def latest_blow(view: View, row: int) -> tuple[int, int] | None:
    """The places in the log of one that a row has just taken: the striker's act, and its own."""
    acts = view.log.acts
    place = next((k for k in reversed(range(len(acts))) if acts[k].character == row), None)
    if place is None or not (acts[place].is_reaction and ACTIONS[acts[place].action].is_a_blow):
        return None
    return (place - 1, place) if 0 <= view.step - acts[place].end <= STRAIGHT_AFTER else None


def _is_refused(action: Action, view: View, row: int) -> bool:
    """If so, the order fails."""
    other, cannot = partner_of(view, row), f'cannot act "{action.name}"'
    if view.orders.about[row] == NOTHING:
        fail(view, row, f"{cannot} alone. Name its partner.")
    elif other == NOBODY or not is_humanoid(view, other):
        fail(
            view,
            row,
            f"{cannot} with {view.target_name(row)}, which is not a humanoid. Pick one that is.",
        )
    elif not is_humanoid(view, row):
        fail(view, row, f"{cannot}, since it is not a humanoid. Give that to one that is.")
    elif max(row, other) >= len(view.stage.characters):
        fail(
            view, row, f"{cannot}: a crowd's members cannot take partners. Promote one to an agent."
        )
    return bool(view.orders.status[row] == Status.FAILED)


def _approach(action: Action, view: View, row: int) -> Work[None]:
    other, bodies, interactions = partner_of(view, row), view.bodies, view.interactions
    if (action.parries and _parries_the_latest_blow(action, view, row)) or _is_refused(
        action, view, row
    ):
        return
    if action.support == Support.FLOOR and not interactions.is_down[other]:
        fail(
            view, row, f"cannot help {view.name(other)} up, who is not down. Have that come first."
        )
        return
    if (
        action.support != Support.FLOOR
        and interactions.is_settled(other)
        and not bodies.tracked[other]
    ):
        is_seated = interactions.seated[other]
        leave_posture(view, other)
        if is_seated:
            stand_up(view, other)
    interactions.aim[row] = interactions.whereabouts(bodies)[other]
    if _is_a_step_away(action, view, row, other):
        stay(view, row, interactions.aim[row])
        return
    spots = spots_before(action, view, row, other, bodies.position[other])
    if action.support == Support.FLOOR:
        to_the_feet = unit((bodies.position[other] - interactions.aim[row])[:2])
        to_the_feet = to_the_feet if to_the_feet.any() else direction_of(bodies.heading[other])
        amiss = (
            dot(unit((spots.points - bodies.position[other])[:, :2]), to_the_feet) < FACING_THE_FEET
        )
        spots = spots if amiss.all() else Spots(spots.points[~amiss], spots.costs[~amiss])
    complaint = f"has no room to stand by {view.target_name(row)}. Have them meet on open floor."
    yield from go_or_fail(view, row, spots, complaint)


def _parries_the_latest_blow(action: Action, view: View, row: int) -> bool:
    """A parry that comes straight after a blow was of that blow, which then never landed."""
    if (places := latest_blow(view, row)) is None:
        return False
    for place in places:
        act = view.log.acts[place]
        view.log.amend(
            place, act._replace(action=action.name, part="", is_reaction=not act.is_reaction)
        )
    finish(view, row, Status.DONE)
    return True


def _is_awaited(view: View, rows: Ints) -> Mask:
    return hail(view, rows, np.ones(len(rows), dtype=bool))


def _meet(action: Action, view: View, row: int) -> None:
    other = partner_of(view, row)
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
    elif part and any(each[:3] == reaction[:3] for each in part.recorded.take.acts):
        note(view, reaction)
    else:
        words = (
            f'acts "{action.name}" with {view.name(other)}, whose keys do not answer it. '
            "Key that by hand, or let Offbook move both."
        )
        complain(view, row, ("unanswered", act.start), words)


def react(view: View, act: Act) -> None:
    action, row, bodies = ACTIONS[act.action], act.character, view.bodies
    if action.fells and (way := way_to_lie(view, row)) is not None:
        hips = bodies.position[row] - way * LYING[0] * bodies.height[row]
        take_up_posture(view, act._replace(direction=as_point(way)), hips)
        return
    if action.support == Support.FLOOR:
        leave_posture(view, row)
    play(view, act)


def verb_for(action: Action) -> Verb:
    run = Interaction(partial(_approach, action), partial(_meet, action), is_awaited=_is_awaited)
    needs = Needs.TARGET_OR_NOT if action.parries else Needs.TARGET
    return Verb(action.number, action.name, run, needs=needs, gaze=Gaze.ALWAYS)


def _walk_beside(action: Action, view: View, rows: Ints) -> Aim:
    """Offset pursuit (Reynolds 1999), on whichever side it is."""
    bodies = view.bodies
    is_paired = np.array([not _is_refused(action, view, row) for row in rows.tolist()])
    leaders = np.where(is_paired, view.orders.about[rows], rows)
    ahead, apart = (
        direction_of(bodies.heading[leaders]),
        bodies.position[rows] - bodies.position[leaders],
    )
    gap = (
        BESIDE
        * (bodies.radius[rows] + bodies.radius[leaders])
        * np.where(cross(ahead, apart) > 0, 1, -1)
    )
    place = shifted(bodies.position[leaders], left_of(ahead) * gap[:, None])
    pace, behind = length(bodies.velocity[leaders]), (place - bodies.position[rows])[:, :2]
    amiss = flat_distance(place, bodies.position[rows])
    to_go = np.where(
        pace > 0, dot(behind, ahead) + np.abs(cross(ahead, behind)) / 2, amiss * (amiss > IN_PLACE)
    )
    speed = np.clip(pace + to_go / CATCHES_UP_IN, 0, bodies.top_speed[rows])
    for row, leader in zip(rows[is_paired].tolist(), leaders[is_paired].tolist(), strict=True):
        _go_on_holding(action, view, row, leader)
    point = shifted(place, bodies.velocity[leaders] * LOOKS_AHEAD)
    return Aim(
        Course.TO_POINT, point, 0 * gap, 0 * point, speed, False, bodies.heading[leaders], leaders
    )


def _go_on_holding(action: Action, view: View, row: int, leader: int) -> None:
    """The two acts are kept just ahead of the present, so that they end when the order does."""
    acts, end = view.log.acts, view.step + action.keys.exit_steps
    own = (k for k in reversed(range(len(acts))) if acts[k][:2] == (row, action.name))
    if (place := next(own, None)) is not None and acts[place].end >= view.step:
        for each in (place, place + 1):
            view.log.amend(each, acts[each]._replace(end=end))
    else:
        note(view, Act(row, action.name, view.step, end, leader), view.name(leader))
        note(view, Act(leader, action.name, view.step, end, row, is_reaction=True))


def verb_to_walk(action: Action) -> Verb:
    return Verb(action.number, action.name, partial(_walk_beside, action), Ends.NEVER)
