"""Which way someone comes on or goes off by, and where beyond it nobody can be seen."""

import numpy as np

from ...vocabulary.nouns import Nouns
from ...vocabulary.referents import Phrase, Refusal
from ...vocabulary.referents.geography import Opening, PlayingArea, StageWay
from ...vocabulary.referents.relations import SIDES, spots_by, spots_within
from ...vocabulary.things import NOTHING
from ...world.arrays import UP, Floats, Ints, dot, flat_distance, left_of, shifted
from ...world.stage import ADULT_HEIGHT
from .marks import best_first
from .moves import Spots, Wings
from .plan import Plan

MAIN = ("outer", "front", "main", "street", "outside", "entrance", "hall")
"""In the name of the door that is used when none is named."""
STOREYS = {"upstairs", "downstairs"}
BEHIND_A_DOOR, BESIDE_A_DOOR = np.array([0.6, 0.9, 1.3]), np.linspace(-2.1, 2.1, 15)  # metres
OUT_OF_LINE = 1.5  # metres from a doorway's middle, along the wall
ROUND_THE_LEAF = 1.0  # metres, for one who would have to go round an open door
BEYOND_THE_AREA = np.array([1.0, 2.0, 3.0])  # metres
ALONG_A_SIDE = np.linspace(-1.2, 1.2, 13)  # of half its length
_NOUNS = Nouns()


def is_a_way(plan: Plan, thing: int) -> bool:
    return plan.world.names.is_a(thing, "door", "doorway", "stairs")


def names_a_room(phrase: Phrase) -> bool:
    """Whether or not the set has it."""
    noun = _NOUNS.known(phrase.words[-1]) if phrase.words else None
    return noun is not None and "room" in _NOUNS.kinds_of(noun)


def usual_opening(plan: Plan, area: PlayingArea) -> Opening:
    """The one that it last used, or else the main door."""
    world = plan.world
    if (last := world.last_opening.get(plan.actor)) is not None:
        return Opening(*last)
    if not len(area.doors):
        left = area.own(world.base(plan.actor))[0]
        return area.side(StageWay(1 if left >= 0 else -1))
    if world.things[plan.actor].is_stand_in or area.holds(np.array([plan.actor]))[0]:
        return area.opening(main_first(area)[0])
    return area.opening(int(world.nearest_first(area.doors, plan.actor)[0]))


def opening_towards(area: PlayingArea, way: StageWay) -> Opening:
    """A door in the wall on that side, or else the side itself."""
    side = area.side(way if way.vector.any() else StageWay(up=1))
    found = [area.opening(door) for door in area.lying(area.doors, way).tolist()]
    return max(found, key=lambda each: round(float(each.outward @ side.outward)), default=side)


def opening_to(plan: Plan, area: PlayingArea, words: tuple[str, ...]) -> Opening:
    """To somewhere that the set does not show, such as `the kitchen` or `upstairs`."""
    world, doors = plan.world, main_first(area)
    if STOREYS & set(words):
        words = (*words, "stair", "stairs")
        stairs = np.flatnonzero(world.names.of_kind("stairs"))
        doors += world.nearest_first(stairs, plan.actor).tolist()
    named = [door for door in doors if set(words) & set(world.names.labels[door])]
    named += [door for door in doors if world.names.is_a(door, "stairs")]
    is_outdoors = {*MAIN, "exterior"} & {*words, *_NOUNS.kinds_of(words[-1])}
    found = named or (doors if is_outdoors else doors[1:] + doors[:1])
    return area.opening(found[0]) if found else usual_opening(plan, area)


def opening_named(plan: Plan, area: PlayingArea, phrase: Phrase) -> Opening:
    if phrase.words in {("door",), ("doorway",)} and not phrase.qualifiers:
        spoken_of = next(iter(plan.resolver.memory.latest_first()), [])
        doors = [thing for thing in spoken_of if thing in area.doors]
        return area.opening(doors[0]) if doors else usual_opening(plan, area)
    thing = plan.resolver.one(phrase, lambda each: is_a_way(plan, each))
    if not is_a_way(plan, thing):
        raise Refusal(f"{plan.world.name(thing)} is no way in or out. Name a door or a doorway.")
    return area.opening(thing)


def wings_beyond(plan: Plan, area: PlayingArea, opening: Opening) -> Wings:
    """Where there is no floor beyond, it goes as far as it can."""
    world, eyes = plan.world, area.middle + UP * ADULT_HEIGHT
    last_resort = best_first(area.points, flat_distance(area.points, opening.sill))
    if opening.thing == NOTHING:
        return Wings((*_outside(area, opening), *last_resort), eyes)
    if world.names.is_a(opening.thing, "stairs"):
        beside = (spots_by(world, side, opening.thing) for side in SIDES)
        return Wings((spots_within(world, "on", opening.thing), *beside), eyes)
    return Wings((_behind(opening, world.things[opening.thing].hinge), *last_resort), eyes)


def main_first(area: PlayingArea, doors: Ints | None = None) -> list[int]:
    """By default, of all its doors."""
    names = area.world.names

    def rank(door: int) -> tuple[int, bool, bool]:
        label = names.labels[door]
        named = next((k for k, word in enumerate(MAIN) if word in label), len(MAIN))
        return named, not names.is_a(door, "door"), label != ("door",)

    return sorted((area.doors if doors is None else doors).tolist(), key=rank)


def _behind(door: Opening, hinge: Floats | None) -> Spots:
    along = left_of(door.outward)
    out, aside = (each.reshape(-1, 1) for each in np.meshgrid(BEHIND_A_DOOR, BESIDE_A_DOOR))
    amiss = np.abs(np.abs(aside) - OUT_OF_LINE) + np.abs(out - BEHIND_A_DOOR[1])
    if hinge is not None:
        amiss += ROUND_THE_LEAF * (aside * dot((hinge - door.sill)[:2], along) > 0)
    return shifted(door.sill, out * door.outward + aside * along), amiss.ravel()


def _outside(area: PlayingArea, side: Opening) -> list[Spots]:
    """Beyond that side first. Routing finds whatever gap there is in the walls."""
    rings = []
    for way in (StageWay(1), StageWay(-1), StageWay(up=1), StageWay(up=-1)):
        outward, along = way.vector, np.abs(way.vector[::-1]) * area.half
        out, aside = (each.reshape(-1, 1) for each in np.meshgrid(BEYOND_THE_AREA, ALONG_A_SIDE))
        points = area.point_at(outward * (area.half + out) + aside * along)
        amiss = (BEYOND_THE_AREA[-1] - out + np.abs(aside)).ravel()
        rings.append((-dot(outward @ area.axes, side.outward), (points, amiss)))
    return [spots for _, spots in sorted(rings, key=lambda ring: ring[0])]
