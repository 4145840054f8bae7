"""Where to stand in the playing area: at a place that a line names, or somewhere natural."""

import numpy as np

from ...orders import verbs
from ...vocabulary.referents.geography import PlayingArea, StageWay
from ...vocabulary.referents.surroundings import Surroundings
from ...vocabulary.things import NOTHING
from ...world.arrays import (
    Floats,
    Ints,
    cross,
    direction_of,
    dot,
    flat_distance,
    left_of,
    length,
    ramp,
    shifted,
    unit,
)
from ...world.semantics import Sort
from .moves import Spots
from .plan import Plan

TALKING_DISTANCE, PERSONAL_SPACE = 1.5, 1.1  # metres between two people's middles
CLEAR_OF_FURNITURE, CLEAR_OF_A_DOOR, WELL_IN = 0.75, 1.7, 2.8  # metres
CROWDED, CRAMPED, IN_THE_DOORWAY = 4.0, 1.2, 2.0  # metres that it would rather go
LESS_WEIGHTY = 0.35
INSISTENCE = 5.0  # so that a mark is not given up for one that is merely less far to walk
BY_A_DOOR = 0.9  # metres in, and to one side
KNEE_HIGH = 0.25  # metres
FALLBACKS = (40, 200)  # of the best points, after which the next are tried if none can be reached
MOST_OBSTACLES = 60
PACING, A_LONG_WAY = 2.2, 2.5  # metres


def on_stage_with(world: Surroundings, area: PlayingArea, who: int) -> Ints:
    """The others who are in the playing area, the nearest first."""
    cast = np.array([each for each in world.cast if each != who], dtype=int)
    cast = cast[world.present[cast] & ~world.offstage[cast]]
    return world.nearest_first(cast[area.holds(cast)], who)


def discomfort(world: Surroundings, area: PlayingArea, others: Floats) -> Floats:
    """By point of the area, in metres: too near to someone, to the furniture, or to a door."""
    points = area.points
    solids = np.flatnonzero((world.sort == Sort.SOLID) & (2 * world.half[:, 2] > KNEE_HIGH))
    solids = solids[area.holds(solids) & (world.holder[solids] == NOTHING)]
    solids = solids[world.half[solids, :2].min(axis=1) < area.half.min() / 2]  # not a whole room
    solids = solids[np.argsort(-world.half[solids].sum(axis=1), kind="stable")[:MOST_OBSTACLES]]
    apart, ahead = (
        (points[:, None] - world.centre[solids])[..., :2],
        direction_of(world.front[solids]),
    )
    offsets = np.abs(np.stack([dot(apart, ahead), cross(ahead, apart)], axis=-1))
    clear = length(np.maximum(offsets - world.half[solids, :2], 0)).min(axis=1, initial=np.inf)
    clear = np.minimum(clear, (area.half - np.abs(area.own(points))).min(axis=1))
    return (
        CRAMPED * _within(clear, CLEAR_OF_FURNITURE)
        + CROWDED * _within(_nearest(points, others), PERSONAL_SPACE)
        + IN_THE_DOORWAY * _within(_nearest(points, world.centre[area.doors]), CLEAR_OF_A_DOOR)
    )


def best_first(points: Floats, amiss: Floats) -> list[Spots]:
    groups = np.split(np.argsort(amiss, kind="stable"), FALLBACKS)
    sparse = [group[:: max(len(group) // FALLBACKS[0], 1)] for group in groups if len(group)]
    return [(points[group], amiss[group]) for group in sparse]


def take_mark(plan: Plan, area: PlayingArea, amiss: Floats, place: str) -> None:
    """`amiss` is by point of the area. Those who go together leave each other room."""
    world = plan.world
    party = plan.resolver.memory.subjects
    ahead = party[: party.index(plan.actor)] if plan.actor in party else []
    staying = [each for each in on_stage_with(world, area, plan.actor) if each not in party]
    coming = [k for k in world.last_opening if world.offstage[k] and k not in world.gone]
    ahead += [k for k in (*coming, *np.flatnonzero(world.is_under_way)) if k != plan.actor]
    others = np.vstack(
        [world.centre[np.setdiff1d(staying, ahead).astype(int)], world.bound_for[ahead]]
    )
    amiss = amiss + discomfort(world, area, others[~np.isnan(others[:, 0])])
    plan.add(verbs.GO_TO, spots=tuple(best_first(area.points, INSISTENCE * amiss)), place=place)
    world.bound_for[plan.actor] = area.points[amiss.argmin()]
    plan.stand_at(world.bound_for[plan.actor])


def go_near(plan: Plan, point: Floats, place: str) -> None:
    area = PlayingArea.round(plan.world, plan.actor)
    take_mark(plan, area, flat_distance(area.points, point), place)


def join_the_company(plan: Plan, area: PlayingArea, sill: Floats) -> None:
    """A few steps in from where it comes in, and as far as it takes to be able to talk."""
    world, party = plan.world, plan.resolver.memory.subjects
    company = [each for each in on_stage_with(world, area, plan.actor) if each not in party]
    company = [each for each in company if not world.is_under_way[each]]
    # The first of a party goes furthest, and so is in nobody's way.
    followers = len(party) - 1 - party.index(plan.actor) if plan.actor in party else 0
    way_in = WELL_IN + np.sqrt(followers) * PERSONAL_SPACE
    off_its_stride = np.abs(flat_distance(area.points, sill) - way_in)
    if company:
        amiss = np.abs(_nearest(area.points, world.centre[company]) - TALKING_DISTANCE)
        amiss += LESS_WEIGHTY * off_its_stride
    else:
        amiss = off_its_stride + LESS_WEIGHTY * flat_distance(area.points, area.middle)
    take_mark(plan, area, amiss, "a few steps in")


def stand_by_a_door(plan: Plan, door: int) -> None:
    """Inside it, on the side of its handle, where it can open and others can pass."""
    area = PlayingArea.round(plan.world, plan.actor)
    opening, hinge = area.opening(door), plan.world.things[door].hinge
    to_the_handle = left_of(opening.outward) if hinge is None else unit((opening.sill - hinge)[:2])
    point = shifted(opening.sill, (to_the_handle - opening.outward) * BY_A_DOOR)
    take_mark(plan, area, IN_THE_DOORWAY * flat_distance(area.points, point), plan.world.name(door))


def go_on_stage(plan: Plan, way: StageWay) -> None:
    area = PlayingArea.round(plan.world, plan.actor)
    go_near(plan, area.point_for(way, plan.world.base(plan.actor)), "that part of the stage")


def cross_the_room(plan: Plan) -> None:
    """To the other side of it. From the middle, that is the side that it faces."""
    world, area = plan.world, PlayingArea.round(plan.world, plan.actor)
    ahead = area.axes @ direction_of(np.array(world.front[plan.actor]))
    left, up = ahead * TALKING_DISTANCE / 10 - area.own(world.base(plan.actor))
    is_lengthwise = abs(up) / area.half[1] > 2 * abs(left) / area.half[0]
    way = StageWay(up=int(np.sign(up))) if is_lengthwise else StageWay(1 if left >= 0 else -1)
    go_on_stage(plan, way)


def go_some_way(plan: Plan, metres: float, wanted: Floats, place: str) -> None:
    """About so far, and as nearly as there is room for in one of some flat directions."""
    area, here = PlayingArea.round(plan.world, plan.actor), plan.world.base(plan.actor)
    goals = here[:2] + wanted.reshape(-1, 2) * metres
    too_short = CROWDED * _within(flat_distance(area.points, here), metres / 2)
    take_mark(plan, area, _nearest(area.points, goals) + too_short, place)


def pace(plan: Plan) -> None:
    """Across the stage and back."""
    world, start = plan.world, plan.world.base(plan.actor)
    left = PlayingArea.round(world, plan.actor).axes[0]
    for _ in range(plan.clause.times):
        go_some_way(plan, PACING, np.array([left, -left]), "a few steps off")
        go_near(plan, start, "its starting point")


def _nearest(points: Floats, others: Floats) -> Floats:
    return np.asarray(flat_distance(points[:, None], others).min(axis=1, initial=np.inf))


def _within(gaps: Floats, wanted: float) -> Floats:
    """1 where a gap is half of what is wanted or less, and 0 where it is all of it."""
    return 1 - ramp(np.minimum(gaps, wanted), wanted / 2, wanted)
