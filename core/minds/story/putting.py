"""Where a prop ends up: in someone's hands, on a top, in a container or on the floor."""

from collections.abc import Sequence

import numpy as np

from ...orders import verbs
from ...orders.verb import Verb
from ...vocabulary.referents import Refusal, Surroundings
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.referents.relations import SIDES, related, spots_by, support_of
from ...vocabulary.things import NOTHING
from ...world.arrays import FLAT, Floats, length, unit
from ...world.semantics import Sort
from . import ways
from .lexicon import FLOORS
from .plan import Plan

BESIDE = 0.08  # metres between two props
UPRIGHT = ("door", "wall")


def hand_to(plan: Plan, things: list[int], taker: int) -> None:
    world = plan.world
    if taker == plan.actor:
        raise Refusal(f"{plan.who} is both the giver and the taker. Name someone else.")
    for thing in things:
        plan.fetch(thing)
    for thing in things:
        plan.fetch(thing)
        plan.free_hands(taker, thing)
        plan.add(verbs.GIVE, taker, thing=thing)
        plan.stand_by(taker)
        world.holder[thing] = world.claimed_by[thing] = taker


def place(plan: Plan, things: list[int], where: Sequence[Qualifier]) -> None:
    """Gathers them all first, and so makes one trip."""
    for thing in things:
        plan.fetch(thing)
    deed, support, point = _destination(plan, things, where)
    if deed == verbs.PUT_DOWN and plan.clause.lemma == "drop" and where[0].relation != "under":
        deed = verbs.DROP_ON
    for thing in things:
        plan.fetch(thing)
        set_down(plan, thing, deed, support, point)
    plan.resolver.memory.mention(things)


def set_down(plan: Plan, thing: int, deed: Verb, support: int, point: Floats | None = None) -> None:
    """With no support, on the floor. With no point, wherever is handy."""
    world = plan.world
    if deed == verbs.PUT_IN and plan.doors_of(support):
        plan.open(support, True)
    plan.add(deed, support, thing=thing, point=point)
    if support == NOTHING:
        plan.release(thing, world.base(plan.actor) if point is None else point)
        return
    plan.stand_by(support)
    height = world.half[support, 2] * (1 if deed == verbs.PUT_IN else 2)
    inside = world.base(support) + np.array([0, 0, height])
    plan.release(thing, inside if point is None else point)


def top_at_hand(world: Surroundings, who: int) -> int:
    """A table that someone is by, to put something down on."""
    tables = np.flatnonzero(world.names.of_kind("table"))
    tables = tables[related(world, np.array([who]), "near", tables)[0]]
    return int(world.nearest_first(tables, who)[0]) if len(tables) else NOTHING


def _destination(
    plan: Plan, things: list[int], where: Sequence[Qualifier]
) -> tuple[Verb, int, Floats | None]:
    world, relation = plan.world, where[0].relation
    phrase = plan.phrase(where, [relation])
    if phrase.words in FLOORS:
        return (
            _destination(plan, things, where[1:]) if where[1:] else (verbs.PUT_DOWN, NOTHING, None)
        )
    if ways.region_spots(plan, phrase):
        ways.go_by(plan, [where[0]._replace(relation="to"), *where[1:]], is_last=True)
        return verbs.PUT_DOWN, NOTHING, None
    landmark = plan.resolver.one(phrase, lambda each: each not in things)
    if landmark in things:
        raise Refusal(f"{world.name(landmark)} cannot go {relation} itself. Name something else.")
    if world.sort[landmark] == Sort.ROOM:
        plan.go_to(landmark)
        return verbs.PUT_DOWN, NOTHING, None
    if relation == "under":
        return verbs.PUT_DOWN, NOTHING, _beside(plan, things[0], landmark, inwards=True)
    if relation in {*SIDES, "near"}:
        return _by(plan, things[0], relation, landmark)
    if world.sort[landmark] > Sort.MARK or world.holder[landmark] != NOTHING:
        raise Refusal(
            f"nothing can be put {relation} {world.name(landmark)} just then. Say 'gives', or name "
            "something that is standing still."
        )
    is_a = world.names.is_a
    if relation in {"on", "onto"} and is_a(landmark, "wall", "board"):
        return verbs.PIN_UP, landmark, None
    is_container = is_a(landmark, "container")
    has_a_top = not (plan.is_small(landmark) or is_a(landmark, *UPRIGHT))
    if relation in {"to", "at"} and not (is_container or has_a_top or is_a(landmark, "dish")):
        if plan.clause.verb != "deliver" and where[0].written.lower() == "to":
            raise plan.other_sense("Say what it is put on, in or next to.")
        return _by(plan, things[0], "near", landmark)
    if is_a(landmark, *UPRIGHT):
        raise plan.other_sense("Name a top or a container to put it on or in.")
    inside = relation in {"in", "into"} or (relation in {"to", "at"} and is_container)
    return verbs.PUT_IN if inside else verbs.PUT_DOWN, landmark, None


def _by(plan: Plan, thing: int, relation: str, landmark: int) -> tuple[Verb, int, Floats]:
    """On whatever the landmark stands on. Before someone at a table, that is the table."""
    world = plan.world
    support = support_of(world, landmark)[1]
    if plan.is_cast(landmark):
        support = top_at_hand(world, landmark)
    if support != NOTHING and world.names.is_a(support, "floor", "rug"):
        support = NOTHING
    if relation == "near":
        return verbs.PUT_DOWN, support, _beside(plan, thing, landmark)
    points, amiss = spots_by(world, relation, landmark)
    return verbs.PUT_DOWN, support, points[(amiss + length(points - world.base(landmark))).argmin()]


def _beside(plan: Plan, thing: int, landmark: int, inwards: bool = False) -> Floats:
    """At the landmark's side that is towards the character, or just under that."""
    world = plan.world
    way = unit((world.base(plan.actor) - world.base(landmark)) * FLAT)
    turn = np.arctan2(way[1], way[0]) - world.front[landmark]
    edge = (world.half[landmark, :2] / np.maximum(np.abs([np.cos(turn), np.sin(turn)]), 1e-6)).min()
    clear = world.half[thing, :2].max() + BESIDE
    return world.base(landmark) + way * (max(edge - clear, 0) if inwards else edge + clear)
