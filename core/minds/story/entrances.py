"""Entrances and exits, and what becomes of a line for someone who is offstage."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ...acting import ACTIONS
from ...orders import verbs
from ...vocabulary.referents import Surroundings
from ...vocabulary.referents.geography import OUTDOORS, Opening, PlayingArea, StageWay
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.things import NOTHING
from ...world.arrays import shifted
from ...world.messages import Level
from ...world.semantics import Sort
from . import lexicon, openings
from .marks import join_the_company, on_stage_with
from .moves import RUN
from .plan import Plan
from .syntax import Clause, Script
from .ways import BEYOND_A_DOOR, about, storey_meant

ENTER, EXIT = "enter", "exit"
HEARD_FROM_OFF = {"say", "wait", "feel", "laugh", "cry", "cough", "sneeze", "sing", "knock", "sigh"}
"""The verbs of a plan or a clause that bring nobody on."""
_GOING = {"go", "run", "approach", "return", "leave"}
_INWARDS = {"in", "inside", "indoors", "onstage"}
_OUTWARDS = {"out", "outside", "outdoors", "off", "offstage"}
_BY = {"", "by", "through", "from", "at", "out of", "via", "by way of"}


def plan_on_stage(plan: Plan, meaning: Callable[[Plan], None]) -> None:
    """Plan a clause, with whoever it needs brought on first."""
    world, actor = plan.world, plan.actor
    if actor == NOTHING or world.sort[actor] != Sort.CHARACTER:
        meaning(plan)
    elif _is_an_entrance(plan):
        _cross_the_threshold(plan, _enter)
    elif plan.verb not in ACTIONS and _is_an_exit(plan):
        _cross_the_threshold(plan, _exit)
    elif not world.offstage[actor] or HEARD_FROM_OFF & {plan.verb, plan.clause.verb}:
        meaning(plan)
        _bring_on_partners(plan)
    elif _closes_the_door_behind(plan):
        _act_from_the_wings(plan, meaning)
    elif not _speaks_only_of_those_on_stage(plan):
        _come_on_first(plan, meaning)


def first_to_enter(script: Script, world: Surroundings) -> set[int]:
    """Those who are inside already, though the first that any line says of them is `enters`."""
    first: dict[int, Clause] = {}
    sentences = (sentence for story in script.stories for sentence in story.sentences)
    for clause in (clause for each in sentences for clause in each.clauses if clause.subject):
        assert clause.subject is not None
        for phrase in (clause.subject, *clause.subject.also) if clause.quote is None else ():
            first = dict.fromkeys(world.names.named(phrase), clause) | first
    entering = (who for who, clause in first.items() if who in world.cast and _says_enter(clause))
    return {
        who
        for who in entering
        if all(part.phrase.words[-1:] in {("door",), ("doorway",)} for part in first[who].parts)
        and not world.things[who].fixed
        and (world.things[who].is_stand_in or _is_indoors(world, who))
    }


def _says_enter(clause: Clause) -> bool:
    is_inwards = clause.verb in _GOING and bool(_INWARDS & set(clause.particles))
    return clause.lemma == "enter" or (is_inwards and clause.lemma != "go")


def _is_indoors(world: Surroundings, who: int) -> bool:
    area = PlayingArea.round(world, who)
    is_outdoors = len(world.rooms) > 1 and world.names.is_a(area.place, *OUTDOORS)
    return bool(area.holds(np.array([who]))[0]) and not is_outdoors


def _goes_indoors(plan: Plan) -> bool:
    """In a script, one who is on and `heads back inside` goes where the audience cannot see."""
    clause, world = plan.clause, plan.world
    is_inwards = not {"inside", "indoors"}.isdisjoint(clause.particles) and not clause.parts
    is_on = world.is_scripted and not world.offstage[plan.actor]
    return is_inwards and is_on and clause.lemma != "come"


def _is_an_entrance(plan: Plan) -> bool:
    clause, world = plan.clause, plan.world
    if not world.offstage[plan.actor]:
        has_rooms_to_enter = len(world.rooms) > 1 and not world.is_scripted
        enters = _says_enter(clause) and not _goes_indoors(plan)
        return enters and not has_rooms_to_enter and _are_ways(plan, clause.parts)
    comes = clause.verb in {"return", "arrive"} or clause.lemma == "come"
    comes |= clause.verb in _GOING and bool(_INWARDS & set(clause.particles))
    return (comes or clause.lemma == "enter") and _are_ways(plan, clause.parts)


def _is_an_exit(plan: Plan) -> bool:
    clause, world, particles = plan.clause, plan.world, set(plan.clause.particles)
    if clause.verb == "follow":
        return bool(_OUTWARDS & particles)
    if clause.verb not in _GOING or clause.metres or not _are_ways(plan, clause.parts):
        return False
    if _goes_indoors(plan):
        return True
    if clause.lemma == "leave" and any(_is_a_door_left(plan, part) for part in clause.parts[:1]):
        return False
    if any(_is_unseen_room(plan, part) and part.relation != "from" for part in clause.parts):
        return True
    if openings.STOREYS & particles:
        return storey_meant(plan) == NOTHING
    is_out_of = any(part.written.lower() == "out of" for part in clause.parts)
    if not (clause.verb == "leave" or _OUTWARDS & particles or is_out_of):
        return False
    is_a_direction = clause.lemma == "exit" or "offstage" in particles or StageWay.of(particles)
    is_named = any(
        part.phrase.words[-1:] != ("room",) and _is_the_room(plan, part) for part in clause.parts
    )
    return world.is_scripted or not world.rooms or (bool(is_a_direction) and not is_named)


def _is_a_door_left(plan: Plan, part: Qualifier) -> bool:
    """`Leaves the door` comes away from it."""
    found = _found(plan, part)
    return not part.relation and found != NOTHING and plan.world.names.is_a(found, "door")


def _found(plan: Plan, part: Qualifier) -> int:
    fits = plan.resolver.fits(part.phrase)
    return int(plan.resolver.matcher.matches(part.phrase)[0][0]) if fits else NOTHING


def _is_the_room(plan: Plan, part: Qualifier) -> bool:
    is_any = part.phrase.words in {("room",), ("stage",), ("scene",)} and not _is_another(part)
    found = _found(plan, part)
    return is_any or (found != NOTHING and found == PlayingArea.round(plan.world, plan.actor).place)


def _is_another(part: Qualifier) -> bool:
    is_next = part.phrase.words[:1] in {("next",), ("adjoining",), ("inner",)}
    return is_next or part.phrase.determiner in {"other", "different"}


def _is_unseen_room(plan: Plan, part: Qualifier) -> bool:
    """Elsewhere, a room that the set lacks is a slip, and is reported."""
    if not openings.names_a_room(part.phrase):
        return False
    if _is_another(part):
        return len(plan.world.rooms) < 2
    return plan.world.is_scripted and _found(plan, part) == NOTHING and not _is_the_room(plan, part)


def _are_ways(plan: Plan, parts: Sequence[Qualifier]) -> bool:
    """Whether they say no more than by which way, with whom, and into or out of where."""

    def is_one(part: Qualifier) -> bool:
        if StageWay.of(part.phrase.words) or _is_unseen_room(plan, part):
            return True
        found = _found(plan, part)
        if part.relation == "with":
            return found != NOTHING
        is_a_door = part.phrase.words[-1:] in {("door",), ("doorway",)}
        is_a_door |= found != NOTHING and openings.is_a_way(plan, found)
        return _is_the_room(plan, part) or (is_a_door and part.written.lower() in _BY)

    return all(map(is_one, parts))


def _cross_the_threshold(plan: Plan, cross: Callable[[Plan, PlayingArea, Opening], None]) -> None:
    clause, world = plan.clause, plan.world
    plan.verb = ENTER if cross is _enter else EXIT
    plan.pace = RUN if clause.verb == "run" else plan.pace
    area, parts = PlayingArea.round(world, plan.actor), list(clause.parts)
    leaders = (
        plan.resolver.resolve(parts.pop(0).phrase) if clause.verb == "follow" and parts else []
    )
    along = [
        k for part in parts if part.relation == "with" for k in plan.resolver.resolve(part.phrase)
    ]
    parts = [part for part in parts if part.relation != "with"]
    opening = _opening_meant(plan, area, parts, leaders)
    props = [each for each in along if not plan.is_cast(each)]
    for prop in props if cross is _exit else ():
        plan.fetch(prop)
    for other in filter(plan.is_cast, [*leaders, *along]):
        if other not in world.gone or cross is _enter:
            cross(theirs := _plan_for(plan, other), area, opening)
            plan.moves += theirs.moves
    is_first = world.offstage[plan.actor] and plan.actor not in world.last_opening
    walk = len(plan.moves)
    cross(plan, area, opening)
    for prop in props if cross is _enter else ():
        if is_first and _is_untouched(plan, prop):
            plan.moves[walk] = replace(plan.moves[walk], brings=(*plan.moves[walk].brings, prop))
            plan.note_loads(prop)
            world.holder[prop], world.centre[prop] = plan.actor, world.centre[plan.actor]
        elif world.holder[prop] not in plan.resolver.memory.subjects:
            plan.fetch(prop)
    if clause.by_frame is not None and plan.moves:
        plan.moves[-1] = replace(plan.moves[-1], by_frame=clause.by_frame)
    plan.target = opening.thing


def _is_untouched(plan: Plan, prop: int) -> bool:
    """So that it may have been offstage all along."""
    world = plan.world
    return plan.is_portable(prop) and world.holder[prop] == NOTHING and not world.has_moved()[prop]


def _opening_meant(
    plan: Plan, area: PlayingArea, parts: list[Qualifier], leaders: list[int]
) -> Opening:
    particles, said = set(plan.clause.particles), list[str]()
    for number, part in enumerate(parts):
        if StageWay.of(part.phrase.words):
            said += part.phrase.words
        elif _is_unseen_room(plan, part):
            return openings.opening_to(plan, area, part.phrase.words)
        elif not _is_the_room(plan, part):
            sides = [each for each in parts[number + 1 :] if StageWay.of(each.phrase.words)]
            if not (part.phrase.words == ("door",) and (sides or particles & lexicon.STAGE_WAYS)):
                return openings.opening_named(plan, area, part.phrase.qualified(sides))
    if storeys := openings.STOREYS & particles:
        return openings.opening_to(plan, area, tuple(storeys))
    if way := StageWay.of([*said, *(particles & lexicon.STAGE_WAYS)]):
        return openings.opening_towards(area, way)
    # Those who go together go the same way.
    party = [*leaders, *plan.resolver.memory.subjects[:1]]
    shared = [plan.world.last_opening[who] for who in party if who in plan.world.last_opening]
    return Opening(*shared[0]) if shared else openings.usual_opening(plan, area)


def _enter(plan: Plan, area: PlayingArea, opening: Opening) -> None:
    _walk_on(plan, area, opening)
    party = plan.resolver.memory.subjects
    company = [each for each in on_stage_with(plan.world, area, plan.actor) if each not in party]
    if plan.moves and company:
        plan.add(verbs.FACE, company[0])


def _walk_on(plan: Plan, area: PlayingArea, opening: Opening) -> None:
    world, actor = plan.world, plan.actor
    if not world.offstage[actor] and area.holds(np.array([actor]))[0]:
        if len(plan.resolver.memory.subjects) < 2:
            plan.note(Level.INFO, f"{plan.who} is here already.")
        return
    wings = openings.wings_beyond(plan, area, opening) if world.offstage[actor] else None
    is_on_its_mark = not (world.things[actor].is_stand_in or actor in world.last_opening)
    if wings and is_on_its_mark and not area.holds(np.array([actor]))[0]:
        wings = wings._replace(choices=(about(world.base(actor)), *wings.choices))
    join_the_company(plan, area, opening.sill)
    plan.moves[-1] = replace(plan.moves[-1], enters_from=wings)
    world.offstage[actor], world.last_opening[actor] = False, opening
    world.gone.discard(actor)


def _exit(plan: Plan, area: PlayingArea, opening: Opening) -> None:
    world, actor = plan.world, plan.actor
    if world.offstage[actor]:
        if len(plan.resolver.memory.subjects) < 2:
            plan.note(Level.INFO, f"{plan.who} is offstage already.")
        return
    wings = openings.wings_beyond(plan, area, opening)
    plan.add(verbs.GO_TO, exits_to=wings, place="the way out", passing=True)
    plan.stand_at(shifted(opening.sill, opening.outward * BEYOND_A_DOOR))
    world.offstage[actor], world.last_opening[actor] = True, opening
    world.gone.add(actor)


def _plan_for(plan: Plan, other: int) -> Plan:
    return Plan(plan.clause, plan.world, plan.resolver.memory, other, plan.verb)


def _speaks_only_of_those_on_stage(plan: Plan) -> bool:
    """`They all sit down` does not fetch in one who has left."""
    world, subject, party = plan.world, plan.clause.subject, plan.resolver.memory.subjects
    is_listed = subject is not None and bool(subject.also)
    return not is_listed and len(party) > 1 and not world.offstage[party].all()


def _closes_the_door_behind(plan: Plan) -> bool:
    world, parts = plan.world, plan.clause.parts
    if plan.clause.verb != "close" or not parts or plan.actor not in world.last_opening:
        return False
    door, phrase = Opening(*world.last_opening[plan.actor]).thing, parts[0].phrase
    is_plain = phrase.words == ("door",) or bool(phrase.pronoun)
    return door != NOTHING and (is_plain or _found(plan, parts[0]) == door)


def _act_from_the_wings(plan: Plan, meaning: Callable[[Plan], None]) -> None:
    """It comes back only as far as it must, and goes off again."""
    world, area = plan.world, PlayingArea.round(plan.world, plan.actor)
    opening = Opening(*world.last_opening[plan.actor])
    wings = openings.wings_beyond(plan, area, opening)
    meaning(plan)
    if plan.moves:
        plan.moves[0] = replace(plan.moves[0], enters_from=wings)
        world.offstage[plan.actor] = False
        _exit(plan, area, opening)


def _come_on_first(plan: Plan, meaning: Callable[[Plan], None]) -> None:
    area = PlayingArea.round(plan.world, plan.actor)
    _walk_on(plan, area, openings.usual_opening(plan, area))
    meaning(plan)
    _bring_on_partners(plan)
    if plan.moves[1:] and plan.moves[1].travels:
        plan.moves[0] = replace(plan.moves[0], passing=True)


def _bring_on_partners(plan: Plan) -> None:
    """One who is to be given something, or touched, must be there for it."""
    world = plan.world
    needed = [who for move in plan.moves if move.travels for who in (move.actor, move.target)]
    for who in dict.fromkeys(needed):
        if who not in (NOTHING, plan.actor) and world.offstage[who]:
            theirs, area = _plan_for(plan, who), PlayingArea.round(world, who)
            _walk_on(theirs, area, openings.usual_opening(theirs, area))
            plan.moves[:0] = theirs.moves
