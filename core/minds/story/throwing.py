"""Throwing a prop, and catching it."""

from collections.abc import Sequence

import numpy as np

from ...orders import verbs
from ...orders.verb import Verb
from ...vocabulary.referents import Refusal
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.things import NOTHING
from ...world.arrays import UP, Floats, direction_of, shifted
from ...world.semantics import Sort
from . import going, ways
from .handling import taker_of, what_and_whom
from .lexicon import FLOORS
from .plan import Plan
from .putting import UPRIGHT, set_down

AIMS = {"to", "at", "on", "onto", "in", "into"}
SOME_WAY = 3.0  # metres


def throw(plan: Plan) -> None:
    what, where = what_and_whom(plan, AIMS)
    particles = set(plan.clause.particles)
    if not where and particles & {"back", "over"}:
        raise plan.lacks(f"{plan.clause.written} the ball to Tom")
    if not where and any(part.relation not in {"", "of", "from"} for part in what):
        raise plan.other_sense("Say what it is thrown to, at, onto or into.")
    things = plan.props(what, held_first=True)
    for thing in things:
        plan.fetch(thing)
    for thing in things:
        plan.fetch(thing)
        if where and plan.phrase(where, AIMS).words not in FLOORS:
            _throw_there(plan, thing, where)
        else:
            ahead = direction_of(np.array(plan.world.front[plan.actor])) * SOME_WAY
            deed = verbs.THROW_AT if where or "down" in particles else verbs.THROW
            _let_fly(plan, thing, deed, NOTHING, shifted(plan.world.base(plan.actor), ahead))
    plan.resolver.memory.mention(things)


def _throw_there(plan: Plan, thing: int, where: Sequence[Qualifier]) -> None:
    world, relation, phrase = plan.world, where[0].relation, plan.phrase(where, AIMS)
    if region := ways.region_spots(plan, phrase):
        points, amiss = region[0]
        plan.add(verbs.THROW, thing=thing, point=points[amiss.argmin()])
        plan.release(thing, points[amiss.argmin()])
        return
    aim, is_a = plan.resolver.one(phrase, lambda each: each != thing), world.names.is_a
    if (
        aim in (thing, plan.actor)
        or world.sort[aim] > Sort.CHARACTER
        or world.holder[aim] != NOTHING
    ):
        raise Refusal(
            f"{plan.who} cannot throw {world.name(thing)} {relation} {world.name(aim)}. Name "
            "another character, or something that is standing still."
        )
    is_inside = relation in {"in", "into"} or (relation == "to" and is_a(aim, "container"))
    if plan.is_cast(aim) and relation == "to":
        plan.free_hands(taker_of(plan, phrase), thing)
        plan.add(verbs.THROW, aim, thing=thing)
        world.holder[thing] = world.thrown_to[thing] = aim
        world.centre[thing] = world.centre[aim]
    elif relation == "at" or plan.is_cast(aim) or is_a(aim, *UPRIGHT):
        _let_fly(plan, thing, verbs.THROW_AT, aim, world.base(aim))
    elif is_inside and plan.doors_of(aim) and world.sort[aim] == Sort.SOLID:
        set_down(plan, thing, verbs.PUT_IN, aim)
    elif is_inside and is_a(aim, "container"):
        _let_fly(plan, thing, verbs.THROW_IN, aim, world.base(aim) + UP * world.half[aim, 2])
    else:
        top = UP * 2 * world.half[aim, 2] * (world.sort[aim] == Sort.SOLID)
        _let_fly(plan, thing, verbs.THROW, aim, world.base(aim) + top)


def _let_fly(plan: Plan, thing: int, deed: Verb, aim: int, end: Floats) -> None:
    plan.add(deed, aim, thing=thing)
    plan.release(thing, end)


def catch(plan: Plan) -> None:
    """What is thrown to someone is caught as part of the throw. A character is chased."""
    thrown_to, parts = plan.world.thrown_to, plan.clause.parts
    coming = [thing for thing, taker in thrown_to.items() if taker == plan.actor]
    if plan.clause.lemma == "catch" and coming:
        thing = plan.resolver.one(plan.phrase(parts), coming.__contains__) if parts else coming[-1]
        if thing in coming:
            del thrown_to[thing]
            plan.verb, plan.target = "catch", thing
            return
    going.follow(plan)
