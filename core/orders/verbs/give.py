"""Hand a prop to another character, who stops and turns for it. Its own order waits meanwhile."""

import numpy as np

from ...motion.bodies import NOBODY
from ...vocabulary.things import NOTHING
from ...world.arrays import (
    UP,
    Floats,
    Ints,
    Mask,
    direction_of,
    dot,
    length,
    unit,
    unit_and_length,
)
from ...world.stage import Target
from ...world.work import Work
from ..finishing import fail
from ..interactions.approach import (
    BEFORE,
    LEAST_LEEWAY,
    STANDING_CLEARANCE,
    Spots,
    can_reach_seated,
    go_or_fail,
    length_ahead,
    reaching_height,
    spots_round,
    stay,
)
from ..interactions.hands import HAND_HEIGHT, hand_over, lacks_prop, prop_to_use
from ..interactions.interaction import Interaction, partner_of
from ..interactions.partners import hail
from ..verb import Gaze, GoalItem, Verb
from ..view import View

CHIN = 0.8  # of the height
MEETING_DISTANCE = 0.25  # of the two heights together
FACING_A_SEAT = 0.5  # cosine
HANDS_MEET = 1.5  # times a sitter's reach


def _approach(view: View, row: int) -> Work[None]:
    interactions = view.interactions
    bodies, targets = view.bodies, view.stage.targets
    other = partner_of(view, row)
    if lacks_prop(view, row, "give"):
        return
    prop = targets[prop_to_use(view, row)]
    cannot = f'cannot give "{prop.name}" to {view.target_name(row)}'
    if other < 0:
        fail(view, row, f"{cannot}, which is not a character. Use Put Down instead.")
        return
    if bodies.tracked[other]:
        stay(view, row, bodies.position[other])
        return
    interactions.aim[row] = there = interactions.whereabouts(view.bodies)[other]
    spots = spots_to_meet(view, row, other, there, prop)
    if interactions.seated[other]:
        offsets = (spots.points - there)[:, :2]
        before = dot(offsets, direction_of(bodies.heading[other])) > FACING_A_SEAT * length(offsets)
        spots = Spots(spots.points[before], spots.costs[before])
    complaint = f"{cannot}: there is no room to stand there. Have them meet on open floor."
    yield from go_or_fail(view, row, spots, complaint)


def meeting_distance(view: View, pair: list[int], prop: Target) -> float:
    return float(
        max(
            MEETING_DISTANCE * sum(reaching_height(view, each) for each in pair),
            STANDING_CLEARANCE * sum(length_ahead(view, each) for each in pair) + 2 * prop.radius,
        )
    )


def spots_to_meet(view: View, row: int, other: int, there: Floats, prop: Target) -> Spots:
    """Where a row can stand to pass a prop to or from another, who is at a point."""
    heights, best = view.bodies.height, meeting_distance(view, [row, other], prop)
    above = HAND_HEIGHT * min(heights[row], heights[other])
    furthest = best + LEAST_LEEWAY * heights[row]
    return spots_round(view, row, there + np.array([0, 0, above]), best, furthest)


def _give(view: View, row: int) -> None:
    targets, index = view.stage.targets, prop_to_use(view, row)
    other = partner_of(view, row)
    if not has_full_hands(view, row, other):
        base = meeting_point(view, [row, other], targets[index])
        hand_over(view, index, row, other, base)


def has_full_hands(view: View, row: int, other: int, deed: str = "give") -> bool:
    """Whether the other cannot take what a row is told to give. If so, the order fails."""
    targets, index = view.stage.targets, prop_to_use(view, row)
    is_full = bool(view.interactions.holds[other] != NOTHING and view.orders.prop[row] == NOTHING)
    if is_full:
        name = view.name(other)
        reason = (
            f'cannot {deed} "{targets[index].name}" to {name}, whose hands are full with '
            f'"{targets[view.interactions.holds[other]].name}". Have {name} put that down first.'
        )
        fail(view, row, reason)
    return is_full


def meeting_point(view: View, pair: list[int], prop: Target) -> Floats:
    """In the gap between two, and nearer the shorter, whose arms are shorter too."""
    heights = np.array([reaching_height(view, each) for each in pair])
    start, end = view.interactions.whereabouts(view.bodies)[pair]
    direction, distance = unit_and_length(end - start)
    fronts = [length_ahead(view, row) + prop.radius for row in pair]
    gap = distance - sum(fronts)
    base: Floats = start + direction * (fronts[0] + gap * heights[0] / heights.sum())
    level = min(HAND_HEIGHT * heights.mean(), CHIN * heights.min())
    base[2] += max(level - prop.height / 2, 0)
    return base


def _hail(view: View, givers: Ints) -> Mask:
    """Stop the takers whom their givers are near, and return whose taker is ready.

    One whose hands are full refuses at once. One who follows its keys is met as `kept` arranges.
    """
    bodies, interactions, takers = view.bodies, view.interactions, view.orders.about[givers]
    # An order that names its prop has the taker make room for it.
    can_take = (interactions.holds[takers] == NOTHING) | (view.orders.prop[givers] != NOTHING)
    return hail(view, givers, can_take) & ~bodies.tracked[takers]


def _give_seated(view: View, row: int) -> bool:
    bodies, other = view.bodies, partner_of(view, row)
    if other == NOBODY or prop_to_use(view, row) == NOTHING:
        return False
    if bodies.tracked[[row, other]].any():
        return True  # it waits for the meeting
    here, there = view.interactions.whereabouts(bodies)[[row, other]]
    is_faced = dot(unit((here - there)[:2]), direction_of(bodies.heading[other])) >= BEFORE
    if not (
        is_faced
        and can_reach_seated(view, row, there + UP * bodies.height[other] / 2, HANDS_MEET).all()
    ):
        return False
    if np.isinf(view.interactions.busy_until[other]):
        _give(view, row)
    return True


_RUN = Interaction(_approach, _give, _give_seated, _hail)
_GOAL = GoalItem(
    12, "Hand what it carries to another agent", "VIEW_PAN", ("target", "start_frame", "speed")
)
GIVE = Verb(10, "give", _RUN, gaze=Gaze.ALWAYS, goal=_GOAL)
