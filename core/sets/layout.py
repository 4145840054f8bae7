"""Lays out a set greedily: each piece in turn takes the best of the places where it fits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..vocabulary.referents.geography import OFF_CENTRE
from ..vocabulary.things import NOTHING
from ..world.arrays import Floats, angle_of, direction_of, flat_distance, length, shifted
from . import offers
from .floor_plan import FloorPlan, Offers, box_of, boxes_of, overlaps, ways_before, ways_round
from .offers import DOWNSTAGE, LEG_ROOM
from .pieces import Piece, Site, Spot

SMALLEST, GROWTH = np.array([7.0, 5.5]), np.array([0.75, 0.5])  # metres
UPSTAGE = np.array([0.0, 1.0, 0.0])
MOST_GROWTH = 40
ACTING_HALF, ACTING_PER_PERSON = np.array([1.0, 0.7]), 0.32  # metres; times the root of the cast
BEFORE_A_DOOR, BEFORE_FURNITURE, GANGWAY = 1.6, 0.8, 0.6  # metres
BESIDE_A_DOOR, BESIDE_A_PICTURE, BETWEEN_PROPS = 0.35, 0.15, 0.06  # metres
CHAIRS_TO_A_TABLE = 6
CHAIR_DEPTH = 0.45  # metres
APART, ROOMIEST = 1.4, 0.6  # metres: between people, and from a piece to what is next to it
WIDEST_RING, ELBOWS = 1.6, 0.2  # metres
PER_METRE_FROM_A_HINT, IN_A_CORNER = 3.0, 0.5


class Layout(NamedTuple):
    size: Floats
    spots: list[Spot]
    """By piece."""
    is_crowded: bool


class Existing(NamedTuple):
    """What is there already, and stays."""

    piece: Piece
    spot: Spot


def lay_out_a_room(
    pieces: Sequence[Piece], existing: Sequence[Existing] = (), is_exterior: bool = False
) -> Layout:
    """In the smallest room that holds it all."""
    for growth in range(MOST_GROWTH):
        is_last = growth == MOST_GROWTH - 1
        designer = _Designer(pieces, existing, SMALLEST + growth * GROWTH, is_exterior)
        if layout := designer.lay_out(gives_up=not is_last):
            break
    assert layout is not None
    return layout


def lay_out_in(size: Floats, pieces: Sequence[Piece], existing: Sequence[Existing]) -> Layout:
    """What there is no room for goes where it overlaps least."""
    layout = _Designer(pieces, existing, size, is_exterior=False).lay_out(gives_up=False)
    assert layout is not None
    return layout


class _Designer:
    def __init__(
        self, pieces: Sequence[Piece], existing: Sequence[Existing], size: Floats, is_exterior: bool
    ) -> None:
        self._count, self._is_exterior = len(pieces), is_exterior
        self._pieces = [*pieces, *(each.piece for each in existing)]
        self._spots = {k: each.spot for k, each in enumerate(existing, start=len(pieces))}
        self._plan = FloorPlan(size / 2, np.array([box_of(*each) for each in existing]))
        self._stands: list[Floats] = []
        """Before each thing that is against a wall."""
        self._people = [k for k, each in enumerate(pieces) if each.site == Site.PERSON]
        half = np.minimum(ACTING_HALF + ACTING_PER_PERSON * np.sqrt(len(self._people)), size / 4)
        has_a_table = any(each.site == Site.TABLE for each in pieces)
        self._middle = np.array([-size[0] / 8 * has_a_table, -size[1] / 6, 0])
        self._acting = self._middle + np.pad([-half, half], ((0, 0), (0, 1)))
        self._plan.keep_clear(ways_round(self._acting, 0))
        for piece, spot in (each for each in existing if each.piece.site == Site.DOOR):
            self._plan.keep_clear(ways_round(box_of(piece, spot), BEFORE_FURNITURE))

    def lay_out(self, gives_up: bool) -> Layout | None:
        finders = {
            Site.DOOR: self._door,
            Site.WINDOW: self._hung,
            Site.HUNG: self._hung,
            Site.TABLE: self._table,
            Site.WALL: self._by_a_wall,
            Site.CHAIR: self._chair,
            Site.EASY_CHAIR: self._easy_chair,
            Site.RUG: self._rug,
            Site.TABLEWARE: self._small,
            Site.SMALL: self._small,
            Site.PERSON: self._person,
        }
        for number in sorted(range(self._count), key=self._turn_of):
            piece = self._pieces[number]
            self._spots[number] = spot = finders[piece.site](number, piece)
            if piece.site not in (Site.RUG, Site.PERSON):
                self._plan.take(box_of(piece, spot))
            if gives_up and self._plan.is_crowded:
                return None
        if gives_up and self._stands and not self._plan.are_joined(np.array(self._stands)):
            return None
        spots = [self._spots[number] for number in range(self._count)]
        return Layout(2 * self._plan.half, spots, self._plan.is_crowded)

    def _turn_of(self, number: int) -> tuple[Site, bool, bool, float]:
        """What is to be on some side has first choice, and then what is hardest to fit."""
        piece = self._pieces[number]
        precedence = -piece.width - piece.is_a_seat if piece.site == Site.WALL else 0.0
        return piece.site, piece.near != NOTHING, piece.way is None, precedence

    def _door(self, _: int, piece: Piece) -> Spot:
        """Each takes a wall of its own if it can, and the first takes the rear."""
        found = offers.on_walls(self._plan.half, piece, self._is_exterior, BEFORE_A_DOOR / 2)
        used = [
            spot.heading for k, spot in self._spots.items() if self._pieces[k].site == Site.DOOR
        ]
        shares = np.isclose(found.headings[:, None], used).sum(axis=1)
        costs = found.costs + self._plan.half.sum() * shares
        is_rear = found.headings == DOWNSTAGE
        costs += np.abs(
            np.where(
                is_rear,
                found.points[:, 0] + self._plan.half[0] / 3,
                found.points[:, 1] + self._plan.half[1],
            )
        )
        wide = piece._replace(width=piece.width + 2 * BESIDE_A_DOOR)
        return self._with_a_way_to_it(wide, found._replace(costs=costs), BEFORE_A_DOOR)

    def _hung(self, _: int, piece: Piece) -> Spot:
        found = offers.on_walls(self._plan.half, piece, self._is_exterior, BESIDE_A_PICTURE)
        wide = piece._replace(width=piece.width + 2 * BESIDE_A_PICTURE)
        found = self._spread(found)
        if piece.site == Site.WINDOW:
            return self._with_a_way_to_it(wide, found, BEFORE_FURNITURE)
        return self._choose(piece, found, self._plan.misfit(boxes_of(wide, *found[:2])))[1]

    def _by_a_wall(self, _: int, piece: Piece) -> Spot:
        found = offers.on_walls(self._plan.half, piece._replace(lift=0), False, 0)
        corners = np.abs(np.abs(found.points[:, :2]) - self._plan.half).max(axis=1)
        costs = found.costs + (corners < piece.width / 2 + GANGWAY) * IN_A_CORNER
        costs += piece.is_a_seat * flat_distance(found.points, self._middle)
        return self._with_a_way_to_it(
            piece, self._spread(found._replace(costs=costs)), BEFORE_FURNITURE
        )

    def _table(self, number: int, piece: Piece) -> Spot:
        """With room round it for chairs and a way past those. A spare one goes by a wall."""
        free = sum(self._pieces[k].site == Site.TABLE for k in self._spots if k < self._count)
        if piece.is_a_top and free and free * CHAIRS_TO_A_TABLE >= self._count_of(Site.CHAIR):
            self._pieces[number] = piece._replace(site=Site.WALL)
            return self._by_a_wall(number, piece)
        chairs = LEG_ROOM + CHAIR_DEPTH if self._count_of(Site.CHAIR) and piece.is_a_top else 0
        found = offers.on_the_floor(self._plan.half)
        wanted = np.array([self._acting[1, 0] + piece.width, self._middle[1] + APART / 2])
        found = found._replace(costs=flat_distance(found.points, wanted))
        group = piece._replace(width=piece.width + 2 * chairs, depth=piece.depth + chairs)
        boxes = boxes_of(group, found.points + UPSTAGE * chairs / 2, found.headings)
        ways = ways_round(boxes, GANGWAY)
        misfit = self._plan.misfit(boxes, ways) + self._plan.outside(ways)
        chosen, spot = self._choose(piece, found, misfit)
        self._plan.keep_clear(ways[chosen])
        return spot

    def _chair(self, number: int, piece: Piece) -> Spot:
        """At a table, where it faces the audience or sits sideways to it."""
        tables = [k for k in self._spots if self._pieces[k].site == Site.TABLE]
        tables = [k for k in tables if self._pieces[k].is_a_top and piece.near in (NOTHING, k)]
        # Whoever is on a sofa needs someone to talk to.
        is_company = self._sofas() and not self._count_of(Site.EASY_CHAIR) and piece.near == NOTHING
        is_company = is_company and self._count_of(Site.CHAIR) > 1
        for table in () if piece.way or is_company else sorted(tables, key=self._chairs_at):
            found = offers.at_a_table(self._pieces[table], self._spots[table], piece)
            boxes = boxes_of(piece, *found[:2])
            ways = ways_before(piece, *found[:2], LEG_ROOM - BETWEEN_PROPS)
            misfit = sum(overlaps(each, self._plan.taken) for each in (boxes, ways))
            misfit = misfit + self._plan.outside(boxes)
            if not misfit.all():
                self._pieces[number] = piece._replace(near=table)
                return self._choose(piece, found, misfit)[1]
        if piece.near == NOTHING and piece.way is None and self._count_of(Site.EASY_CHAIR) > 1:
            return self._by_a_wall(number, piece)
        self._pieces[number] = piece._replace(site=Site.EASY_CHAIR)
        return self._easy_chair(number, piece)

    def _easy_chair(self, _: int, piece: Piece) -> Spot:
        """Round the acting area or by the sofa, and turned to it."""
        found = offers.on_the_floor(self._plan.half)
        focus = self._middle - UPSTAGE * APART / 2
        if sofas := self._sofas():
            focus = shifted(
                np.array(sofas[0][:3]), direction_of(np.array(sofas[0].heading)) * APART
            )
        towards = focus - found.points
        headings = angle_of(towards)
        costs = length(towards) + np.sin(headings).clip(min=-1 / 2)
        found = self._spread(Offers(found.points, headings, costs))
        boxes = boxes_of(piece, *found[:2])
        ways = ways_round(boxes, GANGWAY)
        misfit = self._plan.misfit(boxes, ways) + self._plan.outside(ways)
        chosen, spot = self._choose(piece, found, misfit)
        self._plan.keep_clear(ways[chosen])
        return spot

    def _rug(self, number: int, piece: Piece) -> Spot:
        found = offers.on_the_floor(self._plan.half)
        rugs = [
            box_of(piece, spot)
            for k, spot in self._spots.items()
            if self._pieces[k].site == Site.RUG
        ]
        boxes = boxes_of(piece._replace(height=1.0), *found[:2])
        shared = overlaps(boxes, ways_round(np.reshape(rugs, (-1, 2, 3)), 0))
        found = found._replace(costs=flat_distance(found.points, self._middle))
        return self._choose(piece, found, shared + self._plan.outside(boxes))[1]

    def _small(self, number: int, piece: Piece) -> Spot:
        """Within reach on a top, or failing that, on the floor."""
        tops = [(self._pieces[k], spot) for k, spot in self._spots.items()]
        each = [offers.on_a_top(top, spot, piece) for top, spot in tops if top.is_a_top]
        if not each or not len((found := Offers.joined(each)).points):
            return self._by_a_wall(number, piece)
        roomy = piece._replace(width=piece.width + BETWEEN_PROPS, depth=piece.depth + BETWEEN_PROPS)
        misfit = overlaps(boxes_of(roomy, *found[:2]), self._plan.taken)
        if misfit.all():
            return self._by_a_wall(number, piece)
        others = [spot[:3] for spot in self._spots.values() if spot.z > 0]
        gaps = flat_distance(found.points[:, None], np.reshape(others, (-1, 3)))
        found = found._replace(costs=found.costs - gaps.min(axis=1, initial=GANGWAY))
        return self._choose(piece, found, misfit)[1]

    def _person(self, number: int, piece: Piece) -> Spot:
        """In a ring that is open to the audience."""
        ring = [k for k in self._people if self._pieces[k].way is None]
        step = 2 * np.pi / (len(ring) + 1)
        radius = min(APART / 2 / np.sin(step / 2), WIDEST_RING) * (len(ring) > 1)
        turn = DOWNSTAGE - step * (ring.index(number) + 1 if number in ring else 0)
        wanted = self._middle[:2] + radius * direction_of(np.array(turn))
        found = offers.on_the_floor(self._plan.half)
        is_alone = length(found.points - self._middle) < APART / 4
        headings = np.where(is_alone, DOWNSTAGE, angle_of(self._middle - found.points))
        found = Offers(
            found.points, headings, flat_distance(found.points, wanted) * (number in ring)
        )
        ways = ways_round(boxes_of(piece, found.points, 0 * headings), ELBOWS)
        others = [box_of(self._pieces[k], self._spots[k]) for k in self._people if k in self._spots]
        taken = np.concatenate([self._plan.taken, np.reshape(others, (-1, 2, 3))])
        return self._choose(piece, found, overlaps(ways, taken) + self._plan.outside(ways))[1]

    def _with_a_way_to_it(self, piece: Piece, found: Offers, depth: float) -> Spot:
        ways = ways_before(piece, *found[:2], depth)
        misfit = self._plan.misfit(boxes_of(piece, *found[:2]), ways) + self._plan.outside(ways)
        chosen, spot = self._choose(piece, found, misfit)
        self._plan.keep_clear(ways[chosen])
        self._stands.append(ways[chosen].mean(axis=0))
        return spot

    def _spread(self, found: Offers) -> Offers:
        elbow_room = np.minimum(self._plan.elbow_room(found.points), ROOMIEST)
        return found._replace(costs=found.costs - elbow_room)

    def _choose(self, piece: Piece, found: Offers, misfit: Floats) -> tuple[int, Spot]:
        amiss = np.zeros(len(found.points))
        if piece.near in self._spots:
            amiss += flat_distance(found.points, np.array(self._spots[piece.near][:3]))
        if piece.way:
            reach = OFF_CENTRE if piece.site == Site.PERSON else 1
            offsets = found.points[:, :2] - piece.way.vector * self._plan.half * reach
            amiss += length(offsets * [each is not None for each in piece.way])
        chosen = self._plan.best(
            found._replace(costs=found.costs + PER_METRE_FROM_A_HINT * amiss), misfit
        )
        x, y, z = found.points[chosen].tolist()
        return chosen, Spot(x, y, z, float(found.headings[chosen]))

    def _chairs_at(self, table: int) -> int:
        return sum(
            self._pieces[k].site == Site.CHAIR and self._pieces[k].near == table
            for k in self._spots
        )

    def _sofas(self) -> list[Spot]:
        own = [(self._pieces[k], spot) for k, spot in self._spots.items()]
        return [spot for piece, spot in own if piece.is_a_seat and piece.site == Site.WALL]

    def _count_of(self, site: Site) -> int:
        return sum(each.site == site for each in self._pieces[: self._count])
