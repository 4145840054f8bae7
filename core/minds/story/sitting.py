"""Chooses the seat that a line means."""

from collections.abc import Sequence

import numpy as np

from ...orders import verbs
from ...vocabulary.referents import Refusal
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.referents.relations import offsets_and_gaps
from ...vocabulary.referents.resolving import Suits
from ...vocabulary.referents.rooms import Region
from ...vocabulary.things import NOTHING
from ...world.arrays import Ints, Mask, direction_of, dot, flat_distance, unit_and_length
from ...world.semantics import Sort
from .moves import Aside
from .plan import Plan

PER_METRE_APART = 0.2  # against two seats facing squarely, which counts 2
FEET_BEFORE = 0.28  # metres from a seat
NEAR_ENOUGH = 3.0  # metres
SEATS_TWO = 1.1  # metres wide
_SEATED_BY = {"at", "near", "with", "opposite", "facing", "nearest"}


def sit(plan: Plan) -> None:
    world, parts = plan.world, plan.clause.parts
    is_an_animal = world.names.is_a(plan.actor, "animal")
    if is_an_animal and not parts and "sit" in world.things[plan.actor].clips:
        plan.add(Aside.CLIP, words="sit", lasts=plan.clause.lasts)  # where it is, on the ground
        return

    def is_free(seat: int) -> bool:
        taken = np.delete(world.seat, plan.actor)
        is_spoken_for = seat in taken or world.claimed_by[seat] not in (NOTHING, plan.actor)
        width = 2 * world.half[seat, :2].max()
        has_room = width > SEATS_TWO and (taken == seat).sum() + 1 <= width / (SEATS_TWO / 2)
        return world.sort[seat] == Sort.SOLID and (has_room or not is_spoken_for)

    if (
        parts
        and parts[0].relation in {"", "on", "onto", "in", "into"}
        and not _is_area(plan, parts)
    ):
        phrase = plan.phrase(parts, [parts[0].relation])
        seat = plan.resolver.one(phrase, is_free)
        is_a_way = world.names.is_a(seat, "door", "doorway")
        if world.sort[seat] > Sort.MARK or plan.is_small(seat) or is_a_way:
            raise Refusal(f"{plan.who} cannot sit on {world.name(seat)}. Name a seat.")
    else:
        seat = _seat_by(plan, parts, is_free)
    if world.seat[plan.actor] != seat:
        plan.add(verbs.SIT, seat)
    plan.stand_at(np.append(world.centre[seat, :2], world.base(seat)[2]))
    world.seat[plan.actor], world.claimed_by[seat], plan.target = seat, plan.actor, seat
    if plan.clause.lasts:
        plan.add(verbs.WAIT, lasts=plan.clause.lasts)


def _is_area(plan: Plan, parts: Sequence[Qualifier]) -> bool:
    phrase = parts[0].phrase
    if Region.of(phrase.words):
        return True
    return bool(plan.world.sort[plan.resolver.matcher.matches(phrase)[0][0]] == Sort.ROOM)


def _seat_by(plan: Plan, parts: Sequence[Qualifier], is_free: Suits) -> int:
    """The free seat that is nearest to the sitter, or to what it is to sit at or by."""
    world = plan.world
    seats: Ints = np.flatnonzero(world.names.of_kind("seat"))
    if parts:  # `next to Ana`, who may be on a bed
        seats = np.union1d(seats, world.seat[world.seat != NOTHING])
    seats = seats[np.array([is_free(seat) for seat in seats.tolist()], dtype=bool)]
    if not len(seats):
        seats = np.flatnonzero(world.names.of_kind("bed"))
    if not len(seats):
        raise Refusal(f"there is no free seat for {plan.who}. Add one, or name what to sit on.")
    seats = world.nearest_first(seats, plan.actor)
    is_elsewhere = world.room_of(seats) != world.room_of(np.array([plan.actor]))
    seats = seats[np.argsort(is_elsewhere, kind="stable")]
    if parts and parts[0].relation in {"opposite", "facing"}:
        seats = _facing_first(plan, seats, plan.resolver.one(plan.phrase(parts, _SEATED_BY)))
    elif parts:
        relation = parts[0].relation
        first = parts[0]._replace(relation="near" if relation in _SEATED_BY else relation)
        seats = _seats_near(plan, seats, (first, *parts[1:]))
        if relation in _SEATED_BY and not Region.of(first.phrase.words):
            company = plan.resolver.resolve(plan.phrase(parts, _SEATED_BY))
            if relation == "with" and world.sort[company[0]] < Sort.CHARACTER:
                raise plan.other_sense("Have it picked up first, and then write 'sits down'.")
    if world.seat[plan.actor] != seats[0]:
        seats = seats[np.argsort(_is_stood_before(plan, seats), kind="stable")]
    plan.resolver.found.append(int(seats[0]))
    return int(seats[0])


def _is_stood_before(plan: Plan, seats: Ints) -> Mask:
    """Whether someone is standing where a sitter would have to. A wide seat has other places."""
    world = plan.world
    standing = [k for k in world.cast if k != plan.actor and world.seat[k] == NOTHING]
    reach = world.half[seats, :1] + FEET_BEFORE
    feet = world.centre[seats, :2] + direction_of(world.front[seats]) * reach
    gaps = flat_distance(feet[:, None], world.centre[standing])[:, ~world.offstage[standing]]
    return (gaps < 2 * FEET_BEFORE).any(axis=1) & (2 * world.half[seats, 1] < SEATS_TWO)


def _seats_near(plan: Plan, seats: Ints, parts: tuple[Qualifier, ...]) -> Ints:
    """With none quite by something, the nearest will do, unless that is across the room."""
    world, matcher = plan.world, plan.resolver.matcher
    try:
        return matcher.narrowed(seats, parts, "a free seat")
    except Refusal:
        if parts[0].relation != "near" or Region.of(parts[0].phrase.words):
            raise
        landmark = matcher.matches(parts[0].phrase.qualified(parts[1:]))[0][:1]
        gaps = offsets_and_gaps(world, seats, landmark)[1][:, 0]
        if gaps.min() > NEAR_ENOUGH:
            raise
        return seats[np.argsort(gaps, kind="stable")]


def _facing_first(plan: Plan, seats: Ints, other: int) -> Ints:
    world = plan.world
    other = other if world.seat[other] == NOTHING else int(world.seat[other])
    way, distance = unit_and_length((world.centre[other] - world.centre[seats])[:, :2])
    facing = dot(direction_of(world.front[seats]) - direction_of(world.front[[other]]), way)
    return seats[np.argsort(PER_METRE_APART * distance - facing, kind="stable")]
