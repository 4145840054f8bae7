"""Named groups. Each is one band, or two once it has split, and a band does one thing at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ...motion.crowd import LOOK_SECONDS
from ...navigation.keep_out import KeepOut
from ...orders.arbitration import Rank
from ...orders.order import Order, Status
from ...orders.view import View
from ...vocabulary.query_router import QueryRouter
from ...world.arrays import Floats, Ints, Mask, flat_distance, shifted, unit
from ...world.groups import NO_TARGET, Group, Nature
from ...world.messages import Level
from ...world.stage import Shape
from .parties import GAP, Parties
from .words import following, visiting, watching

SPREAD = 1.9  # times the usual gaps
MOSTLY = 0.7  # of a band, for it to have arrived
MEETING = 3.0  # metres between two heads
BEHIND = 1.5  # metres between a band and what it follows, beyond the size of that
JUMP = 8.0  # metres a second, above which what it follows is not walking
ATTRACTION = "attraction"


@dataclass(eq=False)
class Band:
    crowd: int
    number: int
    """Of its group, in the crowd's plan."""
    rows: Ints
    stop: int = 0
    leaves_at: float = np.inf
    """When it has stayed long enough where it is."""
    borrowed: tuple[int, ...] = ()
    """The stops that it has taken over from a group that it met."""
    done: set[str] = field(default_factory=set)
    last_seen: Floats | None = None

    def group(self, view: View) -> Group:
        return view.stage.crowds[self.crowd].plan.groups[self.number]


class Groups:
    def __init__(self, view: View, parties: Parties, queries: QueryRouter) -> None:
        self._parties, self._queries = parties, queries
        self._given: set[int] = set()
        """The numbers of its orders."""
        self._guided = np.zeros(len(parties.head), dtype=bool)
        self.bands: list[Band] = []
        for index, crowd in enumerate(view.stage.crowds):
            for number in range(len(crowd.plan.groups)):
                rows = np.flatnonzero((view.bodies.crowd == index) & (parties.group == number))
                self.bands += [Band(index, number, rows)] * bool(len(rows))

    def decide(self, view: View) -> Mask:
        """Returns who has been given something to do."""
        engaged, guided = np.zeros((2, len(self._guided)), dtype=bool)
        for band in list(self.bands):
            group, present = band.group(view), band.rows[view.bodies.present[band.rows]]
            if len(present) < len(band.rows):
                band.rows = present
                if not len(present):
                    self.bands.remove(band)
                    continue
                self._parties.form(present)
            if view.now >= group.splits_at and "split" not in band.done:
                self._split(band)
            self._parties.looseness[band.rows] = group.together * (SPREAD if group.spreads else 1)
            guided[band.rows] = group.nature == Nature.GUIDED and group.leader != NO_TARGET
            engaged[band.rows] = self._direct(view, band, group)
        if (self._guided & ~guided).any():
            view.layer(Rank.GROUP_GUIDE).release(np.flatnonzero(self._guided & ~guided))
        self._guided, layer = guided, view.layer(Rank.CROWD)
        layer.release(np.flatnonzero(~engaged & np.isin(layer.index, [*self._given])))
        return engaged

    def repulsions(self, view: View) -> Iterator[KeepOut]:
        things = view.things
        for band in self.bands:
            if (group := band.group(view)).repulsion != NO_TARGET:
                entity = things.of_targets(np.array([group.repulsion] * 2))
                ends, velocities = things.position[entity, :2], things.velocity[entity, :2]
                yield KeepOut(
                    band.rows[view.bodies.walking[band.rows]], ends, velocities, group.berth
                )

    def _direct(self, view: View, band: Band, group: Group) -> bool:
        has_left = "parted" in band.done
        if group.leader != NO_TARGET and not has_left:
            rank = Rank.GROUP_GUIDE if group.nature == Nature.GUIDED else Rank.CROWD
            self._give(view, band.rows, following(group.leader), rank)
            return True
        if self._is_attracted(view, band, group):
            if self._visit(view, band, group, group.attraction):
                band.done.add(ATTRACTION)
            return True
        if group.follows and not has_left and self._follow(view, band, group):
            return True
        if group.changes_goal and not band.borrowed:
            self._meet(view, band)
        stops = self._stops(view, band)
        if not stops:
            return False
        is_round = not (group.stops or band.borrowed)
        target = stops[band.stop % len(stops) if is_round else min(band.stop, len(stops) - 1)]
        band.stop += self._visit(view, band, group, target)
        return True

    def _stops(self, view: View, band: Band) -> tuple[int, ...]:
        """Its own, or else the crowd's places, at which each group begins with a different one."""
        plan, own = view.stage.crowds[band.crowd].plan, band.group(view).stops
        if band.borrowed or own or not plan.places:
            return band.borrowed or (own[::-1] if "parted" in band.done else own)
        sharers = sum(not group.stops for group in plan.groups[: band.number])
        first = (sharers + ("parted" in band.done)) % len(plan.places)
        return plan.places[first:] + plan.places[:first]

    def _visit(self, view: View, band: Band, group: Group, index: int) -> bool:
        """Go there and stay a while. True once that is over."""
        rows, layer, shape = band.rows, view.layer(Rank.CROWD), view.stage.targets[index].shape
        order, facing = visiting(view.stage, index), watching(index)
        numbers = [view.orders.number(each) for each in (order, facing)]
        has_ended = (layer.status[rows] != Status.RUNNING) | (layer.index[rows] == numbers[1])
        there = layer.wants[rows] & np.isin(layer.index[rows], numbers) & has_ended
        huddles = group.together and not group.spreads and index != group.attraction
        if shape == Shape.PLACE and there[0] and huddles:
            head = np.tile(view.bodies.position[rows[0]], (len(rows) - 1, 1))
            self._parties.trail(view, rows[1:], head, np.zeros((len(head), 2)))
            there[:] = True
        self._give(view, rows[~there], order)
        if shape in (Shape.SOLID, Shape.CHARACTER) or index == group.attraction:
            self._give(view, rows[there], facing)
        if there.mean() < MOSTLY:
            band.leaves_at = np.inf
            return False
        band.leaves_at = min(band.leaves_at, view.now + group.stay)
        return view.now >= band.leaves_at

    def _is_attracted(self, view: View, band: Band, group: Group) -> bool:
        if group.attraction == NO_TARGET or ATTRACTION in band.done:
            return False
        things = view.things
        entity = things.of_targets(np.array(group.attraction))
        nearest = flat_distance(things.position[band.rows], things.position[entity]).min()
        if things.present[entity] and nearest - things.radius[entity] < group.reach:
            band.done.add("noticed")
        return "noticed" in band.done

    def _follow(self, view: View, band: Band, group: Group) -> bool:
        answer, rows, bodies = self._queries.locate(group.follows), band.rows, view.bodies
        if answer is None:
            text = (
                f'The group "{group.name}" follows "{group.follows}", but nothing of that name is '
                "there. Name another group, a character or an object."
            )
            view.say(("follows", band.number), Level.WARNING, rows[0], text)
            return False
        there = np.array(answer, dtype=float)
        velocity = (there - (there if band.last_seen is None else band.last_seen))[
            :2
        ] / LOOK_SECONDS
        band.last_seen, velocity = there, velocity * (np.hypot(*velocity) < JUMP)
        others = len(view.stage.group_rows(group.follows))
        back = unit((bodies.position[rows[0]] - there)[:2])
        anchor = shifted(
            there, back * (BEHIND + GAP * bodies.radius[rows[0]] * np.sqrt(others) / 2)
        )
        self._parties.trail(view, rows, *(np.tile(v, (len(rows), 1)) for v in (anchor, velocity)))
        return True

    def _meet(self, view: View, band: Band) -> None:
        """Take over where the first other group that it meets is going."""
        position = view.bodies.position
        for other in self.bands:
            apart = flat_distance(position[band.rows], position[other.rows[0]]).min()
            is_other = (other.crowd, other.number) != (band.crowd, band.number)
            if is_other and apart < MEETING and (stops := self._stops(view, other)):
                band.borrowed, band.stop = stops[min(other.stop, len(stops) - 1) :], 0
                return

    def _split(self, band: Band) -> None:
        """The rear half parts from the rest, and takes their stops from the other end."""
        band.done.add("split")
        if half := len(band.rows) // 2:
            band.rows, rear = band.rows[:-half], band.rows[-half:]
            self.bands.append(Band(band.crowd, band.number, rear, done={*band.done, "parted"}))
            self._parties.form(band.rows)
            self._parties.form(rear)

    def _give(self, view: View, rows: Ints, order: Order, rank: Rank = Rank.CROWD) -> None:
        layer = view.layer(rank)
        layer.give(rows[~layer.has_given(rows, order)], order)
        self._given.add(view.orders.number(order))
