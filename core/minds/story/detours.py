"""The way that a clause is to take: `round the left of the table`, `by way of the kitchen`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...vocabulary.referents import Refusal
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.referents.relations import WIDE_BERTH
from ...world.arrays import Floats, cross, direction_of, left_of, shifted, unit
from ...world.interactions import as_point
from ...world.semantics import Sort
from .plan import Plan
from .ways import about, go_among

SIDES = {"around left", "around right", "around other", "around back", "around front"}
DETOURS = {"via", *SIDES}
_DESCRIBING = {"of", "in", "on", "near", "nearest", "behind", "in front of", "left of", "right of"}


def take_out_detours(plan: Plan) -> list[tuple[str, int]]:
    """Each with its landmark. What is left of the clause is planned as if they were not there."""
    rest: list[Qualifier] = []
    found: list[list[Qualifier]] = []
    is_open = False
    for part in plan.clause.parts:
        is_open = part.relation in DETOURS or (
            is_open and (part.binds or part.relation in _DESCRIBING)
        )
        if part.relation in DETOURS:
            found.append([])
        (found[-1] if is_open else rest).append(part)
    if found:
        plan.clause = replace(plan.clause, parts=tuple(rest))
    return [(way[0].relation, plan.resolver.one(plan.phrase(way, DETOURS))) for way in found]


def go_on_beyond(plan: Plan, landmark: int) -> None:
    """For `walks round the left of the table`, with nowhere named to go."""
    world = plan.world
    way = unit((world.base(landmark) - world.base(plan.actor))[:2])
    go_among(plan, [about(_beside(plan, landmark, way))], f"the far side of {world.name(landmark)}")


def add_detours(plan: Plan, detours: Sequence[tuple[str, int]]) -> None:
    """To the last of its moves that goes anywhere."""
    places = [k for k, move in enumerate(plan.moves) if move.travels and move.actor == plan.actor]
    if not places:
        name = plan.world.name(detours[0][1])
        raise Refusal(f"'{plan.clause.text}' goes nowhere by way of {name}. Say where to.")
    move, end = plan.moves[places[-1]], plan.world.base(plan.actor)
    assert move.start is not None
    points = [move.start]
    for relation, landmark in detours:
        points.append(_waypoint(plan, relation, landmark, points[-1], end))
    if plan.world.sort[plan.actor] == Sort.CHARACTER and not move.flies:
        plan.moves[places[-1]] = replace(move, waypoints=tuple(map(as_point, points[1:])))
        return
    # Only a single walker has a route of its own to bend.
    later, plan.moves[places[-1] :] = plan.moves[places[-1] :], []
    for point, (_, landmark) in zip(points[1:], detours, strict=True):
        go_among(plan, [about(point)], f"the way by {plan.world.name(landmark)}", passing=True)
    plan.moves += later
    plan.stand_at(end)


def _waypoint(plan: Plan, relation: str, landmark: int, start: Floats, end: Floats) -> Floats:
    """Left and right are the walker's own, as it comes up to the landmark."""
    world, middle = plan.world, plan.world.base(landmark)
    if world.sort[landmark] == Sort.ROOM:
        return world.room(landmark).middle
    if world.sort[landmark] == Sort.MARK or world.names.is_a(landmark, "door", "doorway"):
        return middle
    left, front = left_of(unit((end - start)[:2])), direction_of(np.array(world.front[landmark]))
    if not left.any():
        left = left_of(unit((middle - start)[:2]))
    nearer = left if cross(end - start, middle - start) < 0 else -left
    ways = {"left": left, "right": -left, "other": -nearer, "back": -front, "front": front}
    return _beside(plan, landmark, ways.get(relation.removeprefix("around "), nearer))


def _beside(plan: Plan, landmark: int, way: Floats) -> Floats:
    """Clear of a landmark's box, in a direction from its middle."""
    world = plan.world
    front = direction_of(np.array(world.front[landmark]))
    reach = np.abs([way @ front, way @ left_of(front)]) @ world.half[landmark, :2]
    point = shifted(world.base(landmark), way * (reach + WIDE_BERTH))
    return np.append(point[:2], world.base(plan.actor)[2])
