"""Where one stretch of a journey leads: to, past, through or out of something."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...orders import verbs
from ...vocabulary.referents import Phrase, Refusal
from ...vocabulary.referents.geography import OUTDOORS, PlayingArea
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.referents.relations import SIDES, path_by, spots_by, spots_within
from ...vocabulary.referents.rooms import Region
from ...vocabulary.things import NOTHING
from ...world.arrays import FLAT, Floats, direction_of, dot, length, unit
from ...world.messages import Level
from ...world.semantics import Sort
from .marks import cross_the_room, join_the_company, stand_by_a_door
from .moves import Spots
from .plan import Plan
from .syntax import Length

AT = {"", "to", "into", "onto", "on", "in", "at", "near", "under", "nearest", "for"}
FEW_STEPS, BEYOND_A_DOOR = 1.4, 1.2  # metres
SPOTS_ROUND = 48
SPREAD = np.array([(x, y, 0) for x in (0, -0.3, 0.3) for y in (0, -0.3, 0.3)])
_WITHIN = {"on": "on", "onto": "on", "in": "in", "into": "in", "under": "under"}
_ONLY_A_DIRECTION = {"towards", "toward", "from", "away from"}
FLEEING = Length(3.0)


def go_by(plan: Plan, leg: Sequence[Qualifier], is_last: bool) -> None:
    relation, lemma = leg[0].relation, plan.clause.lemma
    takes_an_object = plan.clause.verb == "approach" or lemma == "cross"
    if not (relation or takes_an_object) or (relation == "for" and lemma != "head"):
        raise plan.stray(leg[0].text)
    if not relation and {"up", "down"} & set(plan.clause.particles):
        raise Refusal(f"'{plan.clause.text}' does not say where to stop. Add 'to' and a place.")
    phrase = plan.phrase(leg, [relation])
    is_across = relation == "across" or (lemma == "cross" and not relation)
    if is_across and phrase.words in {("room",), ("stage",)} and not phrase.qualifiers:
        cross_the_room(plan)
        return
    if phrase.words == ("next", "room") and not plan.resolver.fits(phrase):
        phrase = replace(phrase, words=("room",), determiner="other")
    if relation in AT and (region := region_spots(plan, phrase)):
        go_among(plan, region, f"'{phrase.whole_text}'")
        return
    if leg[0].written.lower() == "out of":
        if is_last:
            leave(plan, phrase)
        return
    if relation == "between":
        _go_between(plan, phrase)
        return
    if phrase.also and relation == "to":  # `goes to the door and the window`
        landmarks = plan.resolver.resolve(phrase)
    else:
        landmarks = [plan.resolver.one(phrase)]
    for landmark in landmarks:
        _go_by_landmark(plan, leg[0], landmark, is_last)
        plan.target = landmark


def leave(plan: Plan, phrase: Phrase | None = None) -> None:
    """Into the open air if there is any, or else into the nearest other room."""
    world = plan.world
    here = int(world.room_of(np.array([plan.actor]))[0])
    room = plan.resolver.one(phrase) if phrase else here
    if room != NOTHING and world.sort[room] != Sort.ROOM:
        if plan.clause.lemma == "exit" and plan.is_cast(room):
            raise plan.other_sense(f"Write it as '{world.name(room)} exits'.")
        if plan.is_small(room) or (phrase and phrase.qualifiers and plan.is_cast(room)):
            raise plan.other_sense("Name the room to go out of.")
        _go_away(plan, room)
        return
    if here == NOTHING or not world.room(room).holds(world.footing(np.array([plan.actor])))[0]:
        where = "in no room" if room == NOTHING else f"not in {world.name(room)}"
        raise Refusal(f"{plan.who} is {where}, and so cannot leave it. Say where to go.")
    others = np.array([each for each in world.rooms if each != room], dtype=int)
    others = others[world.room_of(others) != room] if len(others) else others
    if len(others):
        nearest = world.nearest_first(others, room).tolist()
        go_into(plan, min(nearest, key=lambda each: not world.names.is_a(each, *OUTDOORS)))
        return
    compass = direction_of(np.arange(SPOTS_ROUND) * 2 * np.pi / SPOTS_ROUND)
    reach = length(world.half[room, :2]) + BEYOND_A_DOOR
    ring = world.base(room) + np.column_stack([compass * reach, np.zeros(SPOTS_ROUND)])
    go_among(plan, [(ring, np.zeros(SPOTS_ROUND))], f"the outside of {world.name(room)}")


def go_into(plan: Plan, room: int) -> None:
    """A few steps, or as far as its company. One who is in it already stays put."""
    world = plan.world
    if not plan.is_cast(plan.actor) or not world.names.is_a(plan.actor, "person"):
        plan.go_to(room)
    elif world.room_of(np.array([plan.actor]))[0] == room:
        plan.note(Level.INFO, f"{plan.who} is in {world.name(room)} already.")
    else:
        sill = world.find_entrance(plan.actor, world.room(room))
        join_the_company(plan, PlayingArea(world, room), sill)
        plan.moves[-1] = replace(plan.moves[-1], target=room, place=world.name(room))
    plan.target = room


def storey_meant(plan: Plan) -> int:
    """By `upstairs` or `downstairs`: the nearest Place above or below, if the set has one."""
    world, way = plan.world, 1 if "upstairs" in plan.clause.particles else -1
    rooms = np.array(world.rooms, dtype=int)
    rise = way * (world.base(rooms)[:, 2] - world.base(plan.actor)[2])
    rooms = rooms[rise > 2 * world.half[plan.actor, 2]]
    return int(next(iter(world.nearest_first(rooms, plan.actor)), NOTHING))


def region_spots(plan: Plan, phrase: Phrase) -> list[Spots]:
    """Nothing, if the phrase is not a part of a room."""
    region = Region.of(phrase.words)
    if region is None or plan.world.names.named(phrase):
        return []
    plan.target = room = plan.resolver.matcher.rooms_of(phrase)[0]
    plan.resolver.found.append(room)
    return plan.world.room(room).spots(region, plan.world.ahead_in(plan.actor, room))


def go_among(plan: Plan, spots: list[Spots], place: str, passing: bool = False) -> None:
    plan.add(verbs.GO_TO, spots=tuple(spots), place=place, passing=passing)
    points, amiss = spots[0]
    plan.stand_at(points[(amiss + length(points - plan.world.base(plan.actor))).argmin()])


def about(point: Floats) -> Spots:
    return point + SPREAD, length(SPREAD)


def _go_by_landmark(plan: Plan, way: Qualifier, landmark: int, is_last: bool) -> None:
    world, clause, relation = plan.world, plan.clause, _relation_meant(plan, way, landmark)
    is_room = world.sort[landmark] == Sort.ROOM
    if clause.metres or (clause.lemma == "step" and way.written.lower() in _ONLY_A_DIRECTION):
        _step_by(plan, way, landmark)
    elif relation in SIDES:
        go_among(plan, [spots_by(world, relation, landmark)], f"'{way.text}'")
    elif relation in {"along", "around"}:
        walk_by(plan, relation, landmark)
    elif relation == "past":
        _go_past(plan, landmark, is_last)
    elif relation == "from" and is_last:
        if clause.lemma == "come" and way.written.lower() == "from":
            raise plan.lacks(f"{clause.written} {way.text} to the table")
        _go_away(plan, landmark)
    elif relation == "through" or (relation == "across" and is_room):
        if is_last or not is_room:
            _go_beyond(plan, landmark, is_last)
    elif relation in _WITHIN and world.sort[landmark] not in {Sort.ROOM, Sort.MARK}:
        _go_within(plan, way, _WITHIN[relation], landmark)
    elif relation in AT and is_room:
        go_into(plan, landmark)
    elif relation in AT and _is_a_stage_door(plan, landmark):
        stand_by_a_door(plan, landmark)
    elif relation in {*AT, "from"}:
        plan.go_to(landmark)
        if relation in {"on", "onto", "at"} and world.sort[landmark] == Sort.MARK:
            plan.add(verbs.FACE, heading=float(world.front[landmark]))
    else:
        raise plan.stray(way.text)


def _is_a_stage_door(plan: Plan, thing: int) -> bool:
    is_on_a_stage = plan.world.is_scripted and plan.is_cast(plan.actor)
    return is_on_a_stage and thing in PlayingArea.round(plan.world, plan.actor).doors


def _relation_meant(plan: Plan, way: Qualifier, landmark: int) -> str:
    clause, is_door = plan.clause, plan.world.names.is_a(landmark, "door", "doorway")
    if way.written.lower().startswith("from "):  # `comes out from behind the counter`
        return "in front of" if way.relation == "behind" else "from"
    goes_through = clause.verb == "leave" or clause.lemma == "enter"
    goes_through |= bool({"out", "in"} & set(clause.particles))
    if is_door and goes_through and way.written.lower() in {"", "by", "at"}:
        return "through"
    if clause.lemma == "enter" and plan.is_cast(landmark):  # `Enter Tom.`
        raise plan.other_sense(f"Write it as '{plan.world.name(landmark)} enters the kitchen'.")
    if not way.relation and clause.lemma in {"join", "meet"} and plan.is_small(landmark):
        raise plan.other_sense("Name someone to go to.")
    return way.relation or {"cross": "across", "enter": "into"}.get(clause.lemma, "")


def _step_by(plan: Plan, way: Qualifier, landmark: int) -> None:
    """Only some way towards something, or away from it."""
    if way.relation not in {"to", "from"}:
        raise plan.stray("a distance")
    here, metres = plan.world.base(plan.actor), plan.clause.metres or FEW_STEPS
    towards = (plan.world.base(landmark) - here) * FLAT
    if way.relation == "to" and metres >= length(towards) - length(plan.world.half[landmark, :2]):
        plan.go_to(landmark)
        return
    step = unit(towards) * (metres if way.relation == "to" else -metres)
    go_among(plan, [about(here + step)], "that far")


def _go_within(plan: Plan, way: Qualifier, relation: str, landmark: int) -> None:
    """Onto a rug or a stage, into a hut, under an arch. A bake finds whether there is a way."""
    world = plan.world
    if world.sort[landmark] == Sort.CURVE:
        plan.add(verbs.FOLLOW_PATH, landmark)
    elif world.sort[landmark] == Sort.CROWD:
        plan.go_to(landmark)
    elif _has_floor(plan, landmark):
        go_among(plan, [spots_within(world, relation, landmark)], f"'{way.text}'")
    elif plan.clause.lemma in {"fly", "swim"} and relation == "on":
        plan.go_to(landmark)
    else:
        name = world.name(landmark)
        raise plan.other_sense(f"{plan.who} cannot walk {relation} {name}. Write 'to' or 'near'.")


def _has_floor(plan: Plan, thing: int) -> bool:
    """Whether someone might walk on it, in it or through it."""
    is_a = plan.world.names.is_a
    if plan.is_cast(thing) or plan.is_small(thing):
        return False
    return not is_a(thing, "furniture", "container", "machine", "window")


def walk_by(plan: Plan, relation: str, landmark: int) -> None:
    world = plan.world
    if world.sort[landmark] == Sort.CURVE:
        plan.add(verbs.FOLLOW_PATH, landmark)
        return
    once = path_by(world, relation, landmark, world.base(plan.actor))
    path = np.vstack([once, *[once[1:]] * (plan.clause.times - 1)])
    for number, point in enumerate(path, start=1):
        go_among(
            plan, [about(point)], f"the way {relation} {world.name(landmark)}", number < len(path)
        )


def _go_between(plan: Plan, phrase: Phrase) -> None:
    pair = plan.resolver.resolve(phrase)
    if len(pair) != 2:
        raise Refusal(f"'between' needs two things, and '{phrase.whole_text}' is {len(pair)}.")
    middle = plan.world.base(np.array(pair)).mean(axis=0)
    wider = middle + 2 * SPREAD, length(SPREAD)
    go_among(plan, [about(middle), wider], f"'between {phrase.whole_text}'")


def _go_past(plan: Plan, landmark: int, is_last: bool) -> None:
    """By its side, and if that is all, on to beyond it."""
    world = plan.world
    ring = path_by(world, "around", landmark, world.base(plan.actor))
    for quarters in (1, 2) if is_last else (1,):
        sides = [about(ring[way * quarters * (len(ring) // 4) - (way < 0)]) for way in (1, -1)]
        go_among(plan, sides, f"the way past {world.name(landmark)}", quarters == 1)


def _go_away(plan: Plan, landmark: int) -> None:
    plan.add(verbs.FLEE, landmark, lasts=plan.clause.lasts or FLEEING)


def _go_beyond(plan: Plan, landmark: int, is_last: bool) -> None:
    """To the other side of a room, or through a door."""
    world, place = plan.world, f"the other side of {plan.world.name(landmark)}"
    here = world.base(plan.actor)
    if world.sort[landmark] == Sort.ROOM:
        room = world.room(landmark)
        go_among(plan, room.spots(Region("side", ways=("far",)), room.way_in(here)), place)
        return
    if not _has_floor(plan, landmark):
        raise plan.other_sense("Name a door or a room to go through.")
    thinnest = int(world.half[landmark, :2].argmin())
    across = np.append(direction_of(np.array(world.front[landmark] + thinnest * np.pi / 2)), 0)
    across *= BEYOND_A_DOOR * np.sign(dot(across, world.base(landmark) - here))
    go_among(plan, [about(world.base(landmark) + across)], place, not is_last)
