"""The verbs of eating, drinking and pouring."""

from collections.abc import Sequence

import numpy as np

from ...orders import verbs
from ...vocabulary.referents import Phrase, Refusal
from ...vocabulary.referents.naming import DRINKS
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.referents.relations import support_of
from ...vocabulary.things import NOTHING
from ...world.messages import Level
from ...world.semantics import Sort
from .plan import Plan
from .putting import set_down
from .syntax import Length

POURERS = ("teapot", "jug", "kettle", "bottle", "pot", "can")
WATERERS = ("can", "jug", "bottle")
A_BITE = Length(1.6)


def eat(plan: Plan) -> None:
    world, parts = plan.world, _without(plan.clause.parts, {"of", "from", "into"})
    if not parts and not world.held_by(plan.actor):
        raise plan.lacks("eats the apple")
    food = world.names.of_kind("food")
    phrase = plan.phrase(parts) if parts else Phrase("it", pronoun="it")
    for thing in plan.resolver.resolve(phrase, lambda k: bool(food[k])):
        if not food[thing] and plan.is_portable(thing):
            noun = (world.names.labels[thing] or ("thing",))[-1]
            text = (
                f"{world.name(thing)} is not known to be food. If it is, add 'A {noun} is a food.'"
            )
            plan.note(Level.WARNING, text)
        plan.fetch_to_seat(thing)
        is_a_bite = plan.clause.verb == "bite"
        plan.add(verbs.EAT, thing, thing=thing, lasts=A_BITE if is_a_bite else None)
        if not is_a_bite:
            world.present[thing], world.holder[thing] = False, NOTHING


def drink(plan: Plan) -> None:
    world = plan.world
    parts: Sequence[Qualifier] = plan.clause.parts
    if len(parts) > 1 and _is_liquid(parts[0]) and parts[1].relation in {"from", "in"}:
        parts = parts[1:]
    parts, vessels = _without(parts, {"of", "from", "in"}), world.names.of_kind("vessel")
    held = [thing for thing in world.held_by(plan.actor) if vessels[thing]]
    if held and (not parts or (len(parts) == 1 and _is_liquid(parts[0]))):
        things = held[:1]
    elif parts:
        things = plan.resolver.resolve(plan.phrase(parts), lambda k: bool(vessels[k]))
    else:
        raise Refusal(f"{plan.who} is holding nothing to drink from. Say 'drinks from the cup'.")
    for thing in things:
        plan.fetch_to_seat(thing)
        if not vessels[thing] and not DRINKS & set(world.names.labels[thing]):
            noun = world.names.noun_of(thing)
            text = f"{world.name(thing)} is not known to hold a drink."
            plan.note(Level.WARNING, f"{text} If it does, add 'A {noun} is a vessel.'")
        for _ in range(plan.clause.times):
            plan.add(verbs.DRINK, thing, thing=thing, lasts=plan.clause.lasts)


def water(plan: Plan) -> None:
    what, tool = plan.split({"with", "from"})
    if not what:
        raise plan.lacks("waters the plant")
    plants = plan.resolver.resolve(plan.phrase(what))
    if any(map(plan.is_cast, plants)):
        raise plan.other_sense("Name a plant.")
    can = (
        plan.resolver.one(plan.phrase(tool, ["with", "from"])) if tool else _any_of(plan, WATERERS)
    )
    if can == NOTHING:
        plan.note(Level.WARNING, f"there is no can or jug, so {plan.who} mimes. Add one.")
    for plant in plants:
        _pour(plan, can, plant)
    plan.resolver.memory.mention(plants)


def fill(plan: Plan) -> None:
    """`fills the cup from the pot`, `fills paper for the copier`, `pours tea into the cup`."""
    first, second = plan.split({"with", "from", "for", "into", "in", "to"})
    if not first:
        raise plan.lacks("fills the cup from the teapot")
    is_reversed = bool(second) and second[0].relation not in {"with", "from"}
    if second and second[0].relation == "in" and plan.clause.verb == "fill":
        first, second, is_reversed = plan.clause.parts, (), False
    vessel, supply = (second, first) if is_reversed else (first, second)
    if supply and _is_liquid(supply[0]):
        supply = supply[1:]
    if cut := next((k for k, part in enumerate(vessel) if k and part.relation == "from"), 0):
        vessel, supply = vessel[:cut], vessel[cut:]
    vessels = plan.resolver.resolve(plan.phrase(vessel, [vessel[0].relation]))
    for each in vessels:
        if plan.world.sort[each] > Sort.MARK:
            raise Refusal(f"{plan.world.name(each)} cannot be filled. Name a cup or a container.")
        if not supply:
            _check_filled(plan, each, is_named_as_filled=is_reversed or plan.clause.verb == "fill")
        named = plan.phrase(supply, [supply[0].relation]) if supply else None
        _fill(plan, each, plan.resolver.resolve(named) if named else [_any_of(plan, POURERS, each)])
    plan.resolver.memory.mention(vessels)


def _check_filled(plan: Plan, vessel: int, is_named_as_filled: bool) -> None:
    """Of what is to be filled from whatever pot is nearest."""
    is_a = plan.world.names.is_a
    if not is_named_as_filled and is_a(vessel, *POURERS):  # `pours the teapot`
        raise plan.lacks(f"{plan.clause.written} the teapot into the cup")
    if plan.clause.lemma == "load":
        raise plan.lacks(f"{plan.clause.written} the copier with the paper")
    if not is_a(vessel, "vessel", "bowl", "vase", "bucket"):
        raise plan.lacks("fills it from the teapot")


def _fill(plan: Plan, vessel: int, sources: list[int]) -> None:
    world, source = plan.world, sources[0]
    if source == NOTHING:
        raise Refusal(
            f"there is nothing to fill {world.name(vessel)} from. Add 'from' and a thing."
        )
    if not plan.is_portable(source):  # a tap, or a machine
        plan.fetch(vessel)
        plan.add(verbs.FILL, source, thing=vessel)
        plan.stand_by(source)
    elif world.names.is_a(source, "vessel"):
        _pour(plan, source, vessel)
    else:
        for each in sources:
            plan.fetch(each)
        for each in sources:
            set_down(plan, each, verbs.PUT_IN, vessel)
    plan.target = vessel


def _pour(plan: Plan, source: int, into: int) -> None:
    """What was fetched only to be poured from is put back."""
    world = plan.world
    was_held = source == NOTHING or world.holder[source] == plan.actor
    (_, support), point = support_of(world, source), world.base(source)
    if source != NOTHING:
        plan.fetch(source)
    plan.add(verbs.POUR, into, thing=source)
    plan.stand_by(into)
    if not was_held and plan.verb == "fill" and support != NOTHING:
        set_down(plan, source, verbs.PUT_DOWN, support, point)


def _any_of(plan: Plan, nouns: Sequence[str], but: int = NOTHING) -> int:
    """One in its hands, or else the nearest of the first kind that there is."""
    world = plan.world
    kinds = [np.flatnonzero(world.names.of_kind(noun) & world.present) for noun in nouns]
    found = [k for kind in kinds for k in world.nearest_first(kind, plan.actor).tolist()]
    found = [k for k in found if k != but and plan.is_portable(k)]
    found.sort(key=lambda k: (world.holder[k] != plan.actor, world.holder[k] != NOTHING))
    plan.resolver.found += found[:1]
    return int(found[0]) if found else NOTHING


def _is_liquid(part: Qualifier) -> bool:
    return bool(DRINKS & set(part.phrase.words[-1:]))


def _without(parts: Sequence[Qualifier], relations: set[str]) -> Sequence[Qualifier]:
    if parts and parts[0].relation in relations:
        return (parts[0]._replace(relation=""), *parts[1:])
    return parts
