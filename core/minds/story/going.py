"""The verbs that take a character somewhere, or turn it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...orders import verbs
from ...vocabulary.referents import Phrase, Refusal
from ...vocabulary.referents.geography import OUTDOORS, PlayingArea, StageWay
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.referents.rooms import Region
from ...vocabulary.things import NOTHING
from ...world.arrays import UP, angle_of, direction_of, left_of, unit
from ...world.semantics import Sort
from . import lexicon, marks
from .moves import RUN
from .plan import Plan
from .syntax import Length
from .ways import (
    FEW_STEPS,
    FLEEING,
    about,
    go_among,
    go_by,
    go_into,
    leave,
    region_spots,
    storey_meant,
    walk_by,
)

LEGS = {"to", "into", "onto", "through", "along", "around", "across", "past", "facing", "with"}
"""Each of these begins a new stretch of a journey."""
TURNS = {"around": np.pi, "round": np.pi, "left": np.pi / 2, "right": -np.pi / 2, "back": np.pi}
WAYS = TURNS | {"forward": 0.0, "forwards": 0.0}
A_STEP = 0.9  # metres
WANDERING = Length(6.0)


def go(plan: Plan) -> None:
    clause = plan.clause
    if clause.verb == "run":
        plan.pace = RUN
    _check_way_of_going(plan)
    if way := _stage_way(plan):
        marks.go_on_stage(plan, way)
        if clause.by_frame is not None:
            plan.moves[-1] = replace(plan.moves[-1], by_frame=clause.by_frame)
        return
    legs = _legs(clause.parts)
    for leg in legs:
        if leg[0].relation == "with":
            for thing in plan.props([leg[0]._replace(relation=""), *leg[1:]]):
                plan.fetch(thing)
    ways = [leg for leg in legs if leg[0].relation not in {"with", "facing"}]
    for leg in ways:
        go_by(plan, leg, is_last=leg is ways[-1])
    if not ways and clause.verb != "stand":
        _go_unaided(plan)
    elif not ways and clause.lemma in {"stand", "rise"}:  # `stands facing Tom`
        plan.add(verbs.STAND_UP)
        plan.world.seat[plan.actor] = NOTHING
    if clause.by_frame is not None and plan.moves:
        plan.moves[-1] = replace(plan.moves[-1], by_frame=clause.by_frame)
    for leg in legs:
        if leg[0].relation == "facing":
            turn_to(plan, plan.phrase(leg, ["facing"]))


def stand(plan: Plan) -> None:
    if plan.clause.parts and plan.clause.parts[0].relation != "from":
        plan.verb = "go"
        go(plan)
    elif plan.clause.particles in {("back",), ("aside",)}:
        plan.verb, plan.clause = "go", replace(plan.clause, verb="go", written="step")
        go(plan)
    else:
        plan.add(verbs.STAND_UP)
        plan.world.seat[plan.actor] = NOTHING
    if plan.clause.lasts:
        plan.add(verbs.WAIT, lasts=plan.clause.lasts)


def circle(plan: Plan) -> None:
    if not plan.clause.parts:
        raise plan.lacks("circles the table")
    landmark = plan.resolver.one(plan.phrase(plan.clause.parts, ["", "around"]))
    if plan.is_small(landmark):
        raise plan.other_sense("Name something to walk around.")
    walk_by(plan, "around", landmark)


def follow(plan: Plan) -> None:
    whom, where = plan.split({"to", "into"})
    if not whom:
        raise plan.lacks("follows Mia")
    leader = plan.resolver.one(plan.phrase(whom, ["", "behind"]), plan.is_cast)
    if plan.clause.lemma == "catch" and plan.world.sort[leader] < Sort.CHARACTER:
        name = plan.world.name(leader)
        raise Refusal(
            f"{name} is not in the air for {plan.who} to catch. Have someone throw it to "
            f"{plan.who} first, or write 'picks up'."
        )
    if plan.world.sort[leader] == Sort.CURVE:
        plan.add(verbs.FOLLOW_PATH, leader)
    else:
        deed = verbs.CHASE if plan.clause.verb == "chase" else verbs.FOLLOW
        plan.add(deed, leader, lasts=plan.clause.lasts)
        plan.stand_by(leader)
    if where:
        go_by(plan, where, is_last=True)


def ride(plan: Plan) -> None:
    what, where = plan.split({"to", "along", "through", "past"})
    if not (what or where):
        raise plan.lacks("rides the horse")
    if what:
        mount = plan.resolver.one(plan.phrase(what, ["", "on", "onto", "in", "into"]))
        plan.add(verbs.RIDE, mount)
        plan.stand_by(mount)
    if where:
        go_by(plan, where, is_last=True)


def dismount(plan: Plan) -> None:
    plan.add(verbs.DISMOUNT)


def flee(plan: Plan) -> None:
    if not plan.clause.parts:
        raise plan.lacks("flees from the dog")
    threat = plan.resolver.one(plan.phrase(plan.clause.parts, ["", "from"]))
    if plan.world.sort[threat] == Sort.ROOM:
        plan.pace = RUN
        leave(plan, Phrase(plan.world.things[threat].name, meant=(threat,)))
    else:
        plan.add(verbs.FLEE, threat, lasts=plan.clause.lasts or FLEEING)


def wander(plan: Plan) -> None:
    parts = plan.clause.parts
    if (parts and parts[0].relation in {"to", "into"}) or "back" in plan.clause.particles:
        go(plan)
        return
    is_timed = plan.clause.lasts or plan.clause.until
    is_here = all(part.phrase.words in {("room",), ("stage",), ("floor",)} for part in parts)
    if plan.clause.lemma == "pace" and is_here and not is_timed and plan.is_cast(plan.actor):
        marks.pace(plan)
        return
    if plan.clause.times > 1:
        raise plan.stray(f"{plan.clause.times} times")
    where = (
        plan.resolver.one(plan.phrase(parts, ["", "in", "around", "near"])) if parts else NOTHING
    )
    plan.add(verbs.WANDER, where, lasts=plan.clause.lasts or WANDERING)


def face(plan: Plan) -> None:
    clause = plan.clause
    turns = [TURNS[word] for word in clause.particles if word in TURNS]
    is_on_stage = set(clause.particles) & lexicon.STAGE_WAYS - set(TURNS)
    if is_on_stage and (way := StageWay.of(clause.particles)):
        area = PlayingArea.round(plan.world, plan.actor)
        plan.add(verbs.FACE, heading=float(angle_of(way.vector @ area.axes)))
    elif {"away", "aside"} & set(clause.particles) and not clause.parts:
        plan.add(
            verbs.FACE, _partner(plan), turn=np.pi if "away" in clause.particles else np.pi / 2
        )
    elif clause.parts and (clause.parts[0].relation == "from" or clause.verb == "shun"):
        landmark = plan.resolver.one(plan.phrase(clause.parts, ["", "from"]))
        plan.add(verbs.FACE, landmark, turn=np.pi)
    elif clause.parts and clause.parts[0].phrase.words[-1:] not in {("left",), ("right",)}:
        turn_to(plan, plan.phrase(clause.parts, ["", "to", "facing"]))
    elif clause.parts or turns or clause.leads_on:
        turn = TURNS[clause.parts[0].phrase.words[-1]] if clause.parts else (turns or [0.0])[0]
        plan.add(verbs.FACE, turn=turn)
    else:
        raise plan.lacks("turns to Tom' or 'turns around")
    if clause.lasts:
        plan.add(verbs.WAIT, lasts=clause.lasts)


def turn_to(plan: Plan, phrase: Phrase) -> None:
    if region := region_spots(plan, phrase):
        points, amiss = region[0]
        plan.add(verbs.FACE, point=points[amiss.argmin()])
    else:
        plan.add(verbs.FACE, plan.resolver.one(phrase))


def _stage_way(plan: Plan) -> StageWay | None:
    """Bare `left` and `right` are the walker's own, unless it is crossing a stage."""
    clause, world = plan.clause, plan.world
    if any(world.names.named(part.phrase) or part.phrase.qualifiers for part in clause.parts):
        return None
    if any(not part.phrase.words or part.relation not in {"", "to", "at"} for part in clause.parts):
        return None
    named = [word for part in clause.parts for word in part.phrase.words]
    words = {*named, *clause.particles} - {"over"}
    if Region.of(tuple(named)) and world.rooms and not clause.particles:
        return None
    is_plain = words <= {*WAYS, "up", "down", "front"}
    is_stepping = clause.metres or clause.lemma == "step"
    is_crossing = clause.lemma == "cross" or named or (world.is_scripted and not is_stepping)
    if is_plain and not (is_crossing and (named or words & {"left", "right"})):
        return None
    return StageWay.of(words)


def _partner(plan: Plan) -> int:
    """The one last spoken of among those on stage, or else the nearest. NOTHING if it is alone."""
    others = marks.on_stage_with(plan.world, PlayingArea.round(plan.world, plan.actor), plan.actor)
    spoken_of = [k for group in plan.resolver.memory.latest_first() for k in group if k in others]
    return int(next(iter([*spoken_of, *others]), NOTHING))


def _step(plan: Plan, turns: list[float]) -> None:
    """One of some ways from how it stands, and then facing as before."""
    front = float(plan.world.front[plan.actor])
    marks.go_some_way(plan, A_STEP, direction_of(front + np.array(turns)), "a step away")
    if any(turns):
        plan.add(verbs.FACE, heading=front)


def _walk_away(plan: Plan) -> None:
    world, partner = plan.world, _partner(plan)
    way = -direction_of(np.array(world.front[plan.actor]))
    if partner != NOTHING:
        way = unit((world.centre[plan.actor] - world.centre[partner])[:2])
    metres = plan.clause.metres or (A_STEP if plan.clause.lemma == "step" else marks.A_LONG_WAY)
    ways = np.array([way, unit(way + left_of(way)), unit(way - left_of(way))])
    marks.go_some_way(plan, metres, ways, "a way off")


def _legs(parts: Sequence[Qualifier]) -> list[list[Qualifier]]:
    legs: list[list[Qualifier]] = []
    for part in parts:
        if legs and (part.relation not in LEGS or part.binds):
            legs[-1].append(part)
        else:
            legs.append([part])
    return legs


def _check_way_of_going(plan: Plan) -> None:
    clause, world = plan.clause, plan.world
    is_beyond_it = clause.lemma in {"fly", "swim"} - {*world.things[plan.actor].clips}
    if is_beyond_it and world.names.is_a(plan.actor, "person", "dog"):
        raise Refusal(f"{plan.who} cannot {clause.lemma}. Write 'walks' or 'runs'.")
    if clause.times > 1 and not any(part.relation in {"around", "along"} for part in clause.parts):
        raise plan.stray(f"{clause.times} times")


def _go_unaided(plan: Plan) -> None:
    """With no place named: `steps back`, `goes out`, `comes over and ...`."""
    clause, world = plan.clause, plan.world
    turns = [WAYS[word] for word in clause.particles if word in WAYS]
    is_stepping = clause.metres or clause.lemma == "step"
    if {"around", "round", "about"} & set(clause.particles) and not is_stepping:
        plan.add(verbs.WANDER, lasts=clause.lasts or WANDERING)
    elif "aside" in clause.particles:
        _step(plan, [np.pi / 2, -np.pi / 2])
    elif "away" in clause.particles:
        _walk_away(plan)
    elif {"upstairs", "downstairs"} & set(clause.particles) and (
        storey := storey_meant(plan)
    ) != NOTHING:
        go_into(plan, storey)
    elif clause.lemma == "step" and turns and not clause.metres and world.is_scripted:
        _step(plan, turns[:1])
    elif {"in", "inside", "indoors"} & set(clause.particles) or clause.lemma == "enter":
        _go_indoors(plan)
    elif clause.verb == "return" or ("back" in clause.particles and not is_stepping):
        start = world.first_centre[plan.actor] - world.half[plan.actor] * UP
        go_among(plan, [about(start)], "its starting point")
    elif turns or clause.metres:
        way = direction_of(np.array(world.front[plan.actor] + (turns or [0.0])[0]))
        there = world.base(plan.actor) + np.append(way, 0) * (clause.metres or FEW_STEPS)
        shorter = (there + world.base(plan.actor)) / 2
        go_among(plan, [about(there), *[about(shorter)] * (not clause.metres)], "that far")
    elif {"out", "outside", "outdoors"} & set(clause.particles):
        leave(plan)
    elif "over" in clause.particles or (clause.particles == ("up",) and clause.lemma != "go"):
        groups = plan.resolver.memory.latest_first()
        others = [k for group in groups for k in group if plan.is_cast(k) and k != plan.actor]
        if others:
            plan.go_to(others[0])
        elif not clause.leads_on:
            raise plan.lacks(f"{clause.written} over to Tom")
    elif clause.particles or not clause.leads_on:
        where = "the kitchen" if clause.verb == "approach" else "to the door"
        raise plan.lacks(f"{clause.written} {where}")


def _go_indoors(plan: Plan) -> None:
    world, written = plan.world, plan.clause.written
    rooms = np.array([k for k in world.rooms if not world.names.is_a(k, *OUTDOORS)], dtype=int)
    if not len(rooms) or world.room_of(np.array([plan.actor]))[0] in rooms:
        raise plan.lacks(f"{written} {'' if plan.clause.lemma == 'enter' else 'into '}the kitchen")
    go_into(plan, int(world.nearest_first(rooms, plan.actor)[0]))
