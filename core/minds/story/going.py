"""The verbs that take a character somewhere, or turn it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...acting.orders import Verb
from ...acting.referents import Phrase, Refusal
from ...acting.referents.phrases import Qualifier
from ...acting.referents.relations import SIDES, path_by, spots_by
from ...acting.referents.rooms import Region
from ...acting.things import NOTHING
from ...world.arrays import UP, Floats, direction_of, dot, length
from ...world.dressing import Sort
from .moves import RUN, Spots
from .plan import Plan
from .syntax import Length

LEGS = {"to", "into", "onto", "through", "along", "around", "across", "past", "facing", "with"}
"""Each of these begins a new stretch of a journey."""
AT = {"", "to", "into", "onto", "on", "in", "at", "near", "under", "nearest", "for"}
TURNS = {"around": np.pi, "round": np.pi, "left": np.pi / 2, "right": -np.pi / 2, "back": np.pi}
WAYS = TURNS | {"forward": 0.0, "forwards": 0.0}
OUTDOORS = ("street", "outside", "garden", "yard", "corridor", "hall", "hallway")
FEW_STEPS, BEYOND_A_DOOR = 1.4, 1.2  # metres
FLEEING, WANDERING = Length(3.0), Length(6.0)
SPOTS_ROUND = 48
SPREAD = np.array([(x, y, 0) for x in (0, -0.3, 0.3) for y in (0, -0.3, 0.3)])


def go(plan: Plan) -> None:
    clause = plan.clause
    if clause.verb == "run":
        plan.pace = RUN
    legs = _legs(clause.parts)
    for leg in legs:
        if leg[0].relation == "with":
            for thing in plan.props([leg[0]._replace(relation=""), *leg[1:]]):
                plan.fetch(thing)
    ways = [leg for leg in legs if leg[0].relation not in {"with", "facing"}]
    for leg in ways:
        go_by(plan, leg, is_last=leg is ways[-1])
    if not ways:
        _go_unaided(plan)
    if clause.by_frame is not None and plan.moves:
        plan.moves[-1] = replace(plan.moves[-1], by_frame=clause.by_frame)
    for leg in legs:
        if leg[0].relation == "facing":
            turn_to(plan, plan.phrase(leg, ["facing"]))


def stand(plan: Plan) -> None:
    if plan.clause.parts and plan.clause.parts[0].relation != "from":
        plan.verb = "go"
        go(plan)
    else:
        plan.add(Verb.STAND_UP)
        plan.world.seat[plan.actor] = NOTHING
    if plan.clause.lasts:
        plan.add(Verb.WAIT, lasts=plan.clause.lasts)


def circle(plan: Plan) -> None:
    if not plan.clause.parts:
        raise plan.lacks("circles the table")
    _walk_by(plan, "around", plan.resolver.one(plan.phrase(plan.clause.parts, ["", "around"])))


def leave(plan: Plan, phrase: Phrase | None = None) -> None:
    """Into the open air if there is any, or else into the nearest other room."""
    world = plan.world
    here = int(world.room_of(np.array([plan.actor]))[0])
    room = plan.resolver.one(phrase) if phrase else here
    if room != NOTHING and world.sort[room] != Sort.ROOM:
        _go_away(plan, room)
        return
    if here == NOTHING or not world.room(room).holds(world.footing(np.array([plan.actor])))[0]:
        where = "in no room" if room == NOTHING else f"not in {world.name(room)}"
        raise Refusal(f"{plan.who} is {where}, and so cannot leave it. Say where to go.")
    others = np.array([each for each in world.rooms if each != room], dtype=int)
    others = others[world.room_of(others) != room] if len(others) else others
    if len(others):
        nearest = world.nearest_first(others, room).tolist()
        plan.go_to(min(nearest, key=lambda each: not world.names.is_a(each, *OUTDOORS)))
        return
    compass = direction_of(np.arange(SPOTS_ROUND) * 2 * np.pi / SPOTS_ROUND)
    reach = length(world.half[room, :2]) + BEYOND_A_DOOR
    ring = world.base(room) + np.column_stack([compass * reach, np.zeros(SPOTS_ROUND)])
    _go_among(plan, [(ring, np.zeros(SPOTS_ROUND))], f"the outside of {world.name(room)}")


def follow(plan: Plan) -> None:
    whom, where = plan.split({"to", "into"})
    if not whom:
        raise plan.lacks("follows Mia")
    leader = plan.resolver.one(plan.phrase(whom, ["", "behind"]), plan.is_cast)
    if plan.world.sort[leader] == Sort.CURVE:
        plan.add(Verb.FOLLOW_PATH, leader)
    else:
        deed = Verb.CHASE if plan.clause.verb == "chase" else Verb.FOLLOW
        plan.add(deed, leader, lasts=plan.clause.lasts)
        plan.stand_by(leader)
    if where:
        go_by(plan, where, is_last=True)


def flee(plan: Plan) -> None:
    if not plan.clause.parts:
        raise plan.lacks("flees from the dog")
    threat = plan.resolver.one(plan.phrase(plan.clause.parts, ["", "from"]))
    plan.add(Verb.FLEE, threat, lasts=plan.clause.lasts or FLEEING)


def wander(plan: Plan) -> None:
    parts = plan.clause.parts
    if (parts and parts[0].relation in {"to", "into"}) or "back" in plan.clause.particles:
        go(plan)
        return
    where = (
        plan.resolver.one(plan.phrase(parts, ["", "in", "around", "near"])) if parts else NOTHING
    )
    plan.add(Verb.WANDER, where, lasts=plan.clause.lasts or WANDERING)


def face(plan: Plan) -> None:
    clause = plan.clause
    turns = [TURNS[word] for word in clause.particles if word in TURNS]
    if clause.parts and (clause.parts[0].relation == "from" or clause.verb == "shun"):
        landmark = plan.resolver.one(plan.phrase(clause.parts, ["", "from"]))
        plan.add(Verb.FACE, landmark, turn=np.pi)
    elif clause.parts and clause.parts[0].phrase.words[-1:] not in {("left",), ("right",)}:
        turn_to(plan, plan.phrase(clause.parts, ["", "to", "facing"]))
    elif clause.parts or turns or clause.leads_on:
        turn = TURNS[clause.parts[0].phrase.words[-1]] if clause.parts else (turns or [0.0])[0]
        plan.add(Verb.FACE, turn=turn)
    else:
        raise plan.lacks("turns to Tom' or 'turns around")
    if clause.lasts:
        plan.add(Verb.WAIT, lasts=clause.lasts)


def turn_to(plan: Plan, phrase: Phrase) -> None:
    if region := region_spots(plan, phrase):
        points, amiss = region[0]
        plan.add(Verb.FACE, point=points[amiss.argmin()])
    else:
        plan.add(Verb.FACE, plan.resolver.one(phrase))


def _legs(parts: Sequence[Qualifier]) -> list[list[Qualifier]]:
    legs: list[list[Qualifier]] = []
    for part in parts:
        if legs and (part.relation not in LEGS or part.binds):
            legs[-1].append(part)
        else:
            legs.append([part])
    return legs


def go_by(plan: Plan, leg: Sequence[Qualifier], is_last: bool) -> None:
    world, relation = plan.world, leg[0].relation
    written = plan.clause.written.lower()
    takes_an_object = plan.clause.verb == "approach" or written.startswith(("cross", "mov"))
    if not (relation or takes_an_object) or (relation == "for" and not written.startswith("head")):
        raise plan.stray(leg[0].text)
    if not relation and {"up", "down"} & set(plan.clause.particles):
        raise Refusal(f"'{plan.clause.text}' does not say where to stop. Add 'to' and a place.")
    phrase = plan.phrase(leg, [relation])
    if relation in AT and (region := region_spots(plan, phrase)):
        _go_among(plan, region, f"'{phrase.whole_text}'")
        return
    if leg[0].written.lower() == "out of":
        if is_last:
            leave(plan, phrase)
        return
    if relation == "between":
        _go_between(plan, phrase)
        return
    if leg[0].written.lower().startswith("from "):  # `comes out from behind the counter`
        relation = "in front of" if relation == "behind" else "from"
    landmark = plan.resolver.one(phrase)
    is_room = world.sort[landmark] == Sort.ROOM
    crosses = relation in {"across", "through"} or plan.clause.written.lower().startswith("cross")
    if relation in SIDES:
        _go_among(plan, [spots_by(world, relation, landmark)], f"'{leg[0].text}'")
    elif relation in {"along", "around"}:
        _walk_by(plan, relation, landmark)
    elif relation == "past":
        _go_past(plan, landmark, is_last)
    elif relation == "from" and is_last:
        _go_away(plan, landmark)
    elif crosses and relation not in AT - {""} and (is_room or relation == "through"):
        if is_last or not is_room:
            _go_beyond(plan, landmark, is_last)
    elif relation in {*AT, "from"}:
        plan.go_to(landmark)
        if relation in {"on", "onto", "at"} and world.sort[landmark] == Sort.MARK:
            plan.add(Verb.FACE, heading=float(world.front[landmark]))
    else:
        raise plan.stray(leg[0].text)
    plan.target = landmark


def _go_unaided(plan: Plan) -> None:
    """With no place named: `steps back`, `goes out`, `comes over and ...`."""
    clause, world = plan.clause, plan.world
    turns = [WAYS[word] for word in clause.particles if word in WAYS]
    is_stepping = clause.metres or clause.written.lower().startswith("step")
    if {"around", "round", "about"} & set(clause.particles) and not is_stepping:
        plan.add(Verb.WANDER, lasts=clause.lasts or WANDERING)
    elif clause.verb == "return" or ("back" in clause.particles and not is_stepping):
        start = world.first_centre[plan.actor] - world.half[plan.actor] * UP
        _go_among(plan, [_about(start)], "its starting point")
    elif turns or clause.metres:
        way = direction_of(np.array(world.front[plan.actor] + (turns or [0.0])[0]))
        there = world.base(plan.actor) + np.append(way, 0) * (clause.metres or FEW_STEPS)
        _go_among(plan, [_about(there)], "that far")
    elif {"out", "outside"} & set(clause.particles):
        leave(plan)
    elif {"over", "up"} & set(clause.particles):
        groups = plan.resolver.memory.latest_first()
        others = [k for group in groups for k in group if plan.is_cast(k) and k != plan.actor]
        if others:
            plan.go_to(others[0])
        elif not clause.leads_on:
            raise plan.lacks(f"{clause.written} over to Tom")
    elif not clause.leads_on:
        where = "the kitchen" if clause.verb == "approach" else "to the door"
        raise plan.lacks(f"{clause.written} {where}")


def region_spots(plan: Plan, phrase: Phrase) -> list[Spots]:
    """Nothing, if the phrase is not a part of a room."""
    region = Region.of(phrase.words)
    if region is None or plan.world.names.named(phrase):
        return []
    plan.target = room = plan.resolver.matcher.rooms_of(phrase)[0]
    plan.resolver.found.append(room)
    return plan.world.room(room).spots(region, plan.world.ahead_in(plan.actor, room))


def _go_among(plan: Plan, spots: list[Spots], place: str, passing: bool = False) -> None:
    plan.add(Verb.GO_TO, spots=tuple(spots), place=place, passing=passing)
    points, amiss = spots[0]
    plan.stand_at(points[(amiss + length(points - plan.world.base(plan.actor))).argmin()])


def _about(point: Floats) -> Spots:
    return point + SPREAD, length(SPREAD)


def _walk_by(plan: Plan, relation: str, landmark: int) -> None:
    world = plan.world
    if world.sort[landmark] == Sort.CURVE:
        plan.add(Verb.FOLLOW_PATH, landmark)
        return
    once = path_by(world, relation, landmark, world.base(plan.actor))
    path = np.vstack([once, *[once[1:]] * (plan.clause.times - 1)])
    for number, point in enumerate(path, start=1):
        _go_among(
            plan, [_about(point)], f"the way {relation} {world.name(landmark)}", number < len(path)
        )


def _go_between(plan: Plan, phrase: Phrase) -> None:
    pair = plan.resolver.resolve(phrase)
    if len(pair) != 2:
        raise Refusal(f"'between' needs two things, and '{phrase.whole_text}' is {len(pair)}.")
    middle = plan.world.base(np.array(pair)).mean(axis=0)
    wider = middle + 2 * SPREAD, length(SPREAD)
    _go_among(plan, [_about(middle), wider], f"'between {phrase.whole_text}'")


def _go_past(plan: Plan, landmark: int, is_last: bool) -> None:
    """By its side, and if that is all, on to beyond it."""
    world = plan.world
    ring = path_by(world, "around", landmark, world.base(plan.actor))
    for quarters in (1, 2) if is_last else (1,):
        sides = [_about(ring[way * quarters * (len(ring) // 4) - (way < 0)]) for way in (1, -1)]
        _go_among(plan, sides, f"the way past {world.name(landmark)}", quarters == 1)


def _go_away(plan: Plan, landmark: int) -> None:
    plan.add(Verb.FLEE, landmark, lasts=plan.clause.lasts or FLEEING)


def _go_beyond(plan: Plan, landmark: int, is_last: bool) -> None:
    """To the other side of a room, or through a door."""
    world, place = plan.world, f"the other side of {plan.world.name(landmark)}"
    here = world.base(plan.actor)
    if world.sort[landmark] == Sort.ROOM:
        room = world.room(landmark)
        _go_among(plan, room.spots(Region("side", ways=("far",)), room.way_in(here)), place)
        return
    thinnest = int(world.half[landmark, :2].argmin())
    across = np.append(direction_of(np.array(world.front[landmark] + thinnest * np.pi / 2)), 0)
    across *= BEYOND_A_DOOR * np.sign(dot(across, world.base(landmark) - here))
    _go_among(plan, [_about(world.base(landmark) + across)], place, not is_last)
