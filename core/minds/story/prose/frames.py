"""Matches what follows a verb against the frame of one of its senses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ....vocabulary.nouns import singulars
from ....vocabulary.referents.geography import StageWay
from ....vocabulary.things import NOTHING
from ....world.semantics import Sort
from .. import lexicon
from ..action_words import PART_WORDS
from .chunking import STAGE, Complement, Nominal
from .referring import BODY, SELVES, Referent, Referrer
from .table import SLOT, Item, Sense, Wants

PART, PERSON, WAY, ANY_NOUN = "<part>", "<person>", "<way>", "<any>"
_EITHER = {"up", "down", "out", "off", "on", "over", "in", "through"}
"""Particles that are prepositions too."""
_DEPTHS = {StageWay.of([word]): word for word in ("upstage", "downstage")}
_SIDES = {StageWay.of([word]): word for word in ("left", "right", "centre")}


@dataclass
class Match:
    slots: dict[str, Referent] = field(default_factory=dict)
    rest: list[Complement] = field(default_factory=list)
    """What the frame has no place for."""
    fillers: dict[str, Complement] = field(default_factory=dict)
    """By slot."""
    has_a_goal: bool = False
    """A preposition was matched, which leaves a particle little to say."""


def arrangements(complements: Sequence[Complement]) -> Iterator[list[Complement]]:
    """`Off his gloves` may be a phrase, or a particle and an object, whichever the parser chose."""
    own = _with_ways(complements)
    yield own
    for place, first in enumerate(own[:2]):
        second = own[place + 1] if own[place + 1 :] else None
        if first.nominal and first.preposition in _EITHER:
            apart = [Complement(first.preposition), Complement("", first.nominal)]
            yield [*own[:place], *apart, *own[place + 1 :]]
        elif first.preposition == "away from":
            apart = [Complement("away"), Complement("from", first.nominal)]
            yield [*own[:place], *apart, *own[place + 1 :]]
        elif not first.nominal and second and not second.preposition and not _is_a_way(second):
            yield [*own[:place], Complement(first.preposition, second.nominal), *own[place + 2 :]]


def matched(sense: Sense, complements: list[Complement], referrer: Referrer) -> Match | None:
    match = Match(rest=list(complements))
    for item in sense.frame:
        fitting = ((each, _slots_filled(item, each, referrer)) for each in match.rest)
        complement, slots = next(((c, s) for c, s in fitting if s is not None), (None, {}))
        if complement is None and not item.is_optional:
            return None
        if complement:
            match.rest.remove(complement)
            match.slots |= slots
            match.has_a_goal |= bool(complement.preposition and complement.nominal)
            match.fillers |= {item.slot: complement} if item.slot else {}
    for slot, filler in match.fillers.items():
        after = complements[complements.index(filler) + 1 :][:1]
        if not (filler.nominal and after and after[0] in match.rest):
            continue
        if narrower := referrer.narrowed(match.slots[slot], filler.nominal, after[0]):
            match.slots[slot] = narrower
            match.rest.remove(after[0])
    return match


def understood(slot: str, referrer: Referrer) -> Referent | None:
    """What goes without saying: whom `kisses` kisses, or what `points` points at."""
    world, kind = referrer.world, SLOT.sub(r"\1", slot)
    held = [k for k in world.held_by(referrer.actor) if _is_a(kind, k, referrer)]
    fitting = np.array([_is_a(kind, thing, referrer) for thing in range(len(world))])
    if kind == "place":
        fitting &= world.holder != referrer.actor
    found = referrer.last_person() if kind == "person" else referrer.last(fitting & world.present)
    found = held[-1] if held and kind != "place" and found not in held else found
    return None if found == NOTHING else referrer.named([found])


def _slots_filled(
    item: Item, complement: Complement, referrer: Referrer
) -> dict[str, Referent] | None:
    """None if it does not fit."""
    nominal, written = complement.nominal, complement.preposition
    is_a_way = _is_a_way(complement)
    if item.wants == Wants.PARTICLE:
        word = nominal.head if nominal and is_a_way and not written else "" if nominal else written
        return {} if word in item.prepositions else None
    if nominal is None or item.prepositions.isdisjoint(
        {written, lexicon.PREPOSITIONS.get(written)}
    ):
        return None
    if item.slot == WAY or is_a_way:
        return {WAY: Referent(nominal.head)} if item.slot == WAY and is_a_way else None
    if item.wants == Wants.SELF:
        return {} if nominal.head in SELVES else None
    if item.wants == Wants.SLOT:
        found, kind = referrer.referent(nominal), SLOT.sub(r"\1", item.slot)
        is_anothers = nominal.head in BODY and not referrer.is_own(nominal)
        if written and kind == "place" and is_anothers and not found:  # `looks into her eyes`
            owner = referrer.other_owner(nominal)
            found = None if owner == NOTHING else referrer.named([owner])
        fits = found and (
            _is_a(kind, found.things[0], referrer) if found.things else kind == "place"
        )
        return {item.slot: found} if found and fits else None
    return _word_slots(item, nominal, referrer)


def _word_slots(item: Item, nominal: Nominal, referrer: Referrer) -> dict[str, Referent] | None:
    if nominal.of and nominal.of.head in BODY and nominal.head in {"back", "side", "top", "tip"}:
        nominal = nominal.of
    last = nominal.head.rpartition("-")[2]
    forms = [last, *singulars(last)]
    slots: dict[str, Referent] = {}
    if PART in item.nouns:
        part = next((form for form in forms if form in PART_WORDS), "")
        if not part:
            return None
        slots[PART] = Referent(part)
    elif item.nouns.isdisjoint([*forms, ANY_NOUN]):
        return None
    if item.wants == Wants.OWN:
        is_a_thing = nominal.head in BODY and nominal.of and not referrer.people(nominal.of)
        return slots if referrer.is_own(nominal) and not is_a_thing else None
    if item.wants == Wants.THEIRS:
        owner = referrer.other_owner(nominal)
        return None if owner == NOTHING else slots | {PERSON: referrer.named([owner])}
    return slots


def _is_a(kind: str, thing: int, referrer: Referrer) -> bool:
    world = referrer.world
    is_a_thing = world.sort[thing] <= Sort.MARK
    match kind:
        case "place":
            return thing != referrer.actor
        case "person":
            return bool(world.sort[thing] >= Sort.CHARACTER) and thing != referrer.actor
        case "thing":
            return bool(is_a_thing)
        case "prop":
            is_furniture = world.names.is_a(thing, "furniture", "door", "window")
            return bool(is_a_thing) and not (world.things[thing].fixed or is_furniture)
    return world.names.is_a(thing, kind)


def _is_a_way(complement: Complement) -> bool:
    return complement.nominal is not None and complement.nominal.determiner == STAGE


def _with_ways(complements: Sequence[Complement]) -> list[Complement]:
    """With `up left` or `to the right` as one nominal, in the words of stage geography."""
    own: list[Complement] = []
    run: list[Complement] = []
    for complement in (*complements, Complement("")):
        if _stage_words(complement) and not (run and complement.nominal and complement.preposition):
            run.append(complement)
            continue
        words = [word for each in run for word in _stage_words(each)]
        is_of_a_stage = any(k in _DEPTHS.values() or StageWay.of([k]) in _SIDES for k in words)
        if is_of_a_stage or any(each.nominal for each in run):
            words = [word for word in words if word != "back" or any(e.nominal for e in run)]
            ways = [StageWay.of([word]) for word in words]
            depth = [_DEPTHS[way] for way in ways if way in _DEPTHS][-1:]
            side = [_SIDES[way] for way in ways if way in _SIDES][:1]
            text = " ".join(each.text for each in run)
            run = [Complement("", Nominal(text, " ".join(depth + side), determiner=STAGE))]
        own += run
        run = [complement] if _stage_words(complement) else []
        own += [] if run else [complement]
    return own[:-1]


def _stage_words(complement: Complement) -> list[str]:
    nominal = complement.nominal
    if nominal is None:
        return [complement.preposition] * bool(StageWay.of([complement.preposition]))
    words = [word for word in (*nominal.modifiers, nominal.head) if word != "stage"]
    if nominal.head == "stage" and complement.preposition in {"up", "down"}:
        return [complement.preposition + "stage"]
    is_of_the_room = not nominal.of or nominal.of.head in {"room", "stage"}
    is_a_way = complement.preposition in {"", "to", "at", "towards", "toward", "on", "up", "down"}
    is_a_way &= all(StageWay.of([word]) for word in words)
    is_a_way &= not (nominal.owner and nominal.head in {"back", "front", "rear"})
    is_a_way &= complement.text != "on the back"
    lead = [complement.preposition] * (complement.preposition in {"up", "down"})
    return lead + words if words and is_a_way and is_of_the_room else []
