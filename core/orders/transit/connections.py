"""Decides who needs a connection, and whose turn it is."""

from typing import NamedTuple

import numpy as np

from ...motion.aboard import Aboard
from ...motion.bodies import NOBODY, Control
from ...nav.decks import Boards
from ...nav.transit.ladders import Ladder
from ...nav.transit.timetable import Journey, Timetable
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, length
from ...world.berths import ASHORE
from ...world.clips import NO_CLIP
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.riding import Ride
from ...world.tracks import Locomotion
from ...world.work import Work
from ..finishing import fail
from ..traits import where
from ..verb import Ends, Needs
from ..verbs import VERBS
from ..verbs.follow import FOLLOW
from ..verbs.ride import RIDE
from ..view import View
from .connection import Connection
from .journeys import journey_of
from .passages import Passage, climb, ride

LOOK_EVERY, THINK_AGAIN = 4, 2 * STEPS_PER_SECOND  # steps
OVER_A_DECK = 2.0  # metres within which a goal is on it
HEADWAY = {True: 2.1, False: 0.9}  # metres behind the last: on a ladder, and on an escalator
CALLED = {True: 1, False: 2}  # at a time, likewise
_TRAVELS = where(
    lambda verb: (
        (verb.ends in (Ends.ON_ARRIVAL, Ends.ON_A_CATCH) and verb.needs != Needs.CURVE)
        or verb is FOLLOW
        or bool(verb.interaction and not verb.interaction.is_done_in_place)
    )
)


class Services(NamedTuple):
    timetable: Timetable
    boards: list[Boards]


class Transit:
    def __init__(self, services: Services, count: int) -> None:
        self.services = services
        self._own: dict[int, Connection] = {}
        self._passages: dict[int, Passage] = {}
        self._is_due = np.zeros(count, dtype=bool)
        self._decks, self._docks = np.full(count, ASHORE), np.zeros(0, dtype=int)

    def guide(self, view: View, aboard: Aboard) -> Work[None]:
        """Call once orders are settled, and before they are carried out."""
        bodies, riders = view.bodies, view.riders
        is_new = view.navigation.aims.is_fresh | ~view.orders.is_running | ~bodies.present
        for row in np.flatnonzero(is_new & riders.in_transit).tolist():
            self._own.pop(row, None)
        riders.in_transit &= ~is_new
        riders.sits_tight &= ~is_new
        self._note_changes(view)
        is_free = (bodies.control == 0) | (view.interactions.seated & (bodies.deck != ASHORE))
        for row in np.flatnonzero(self._is_due & is_free).tolist():
            self._is_due[row] = False
            yield from self._plan(view, aboard, row)
        for row, own in list(self._own.items()):
            if not bodies.kinematic[row] and (view.step % LOOK_EVERY == 0 or not own.is_sent):
                self._attend(view, aboard, own)

    def move(self, view: View) -> None:
        """Call once the step has been counted."""
        bodies = view.bodies
        for row, passage in list(self._passages.items()):
            now = view.step - passage.start
            move = np.diff(passage.position[now - 1 : now + 1, :2], axis=0)[0]
            pose = {"position": passage.position[now], "heading": passage.heading[now]}
            bodies.impose(row, **pose, velocity=move / STEP)
            plays = passage.purpose and view.step in passage.carried
            view.interactions.posture[row] = view.log.purpose(passage.purpose) if plays else NO_CLIP
            if now == len(passage.position) - 1:
                del self._passages[row]
                bodies.release_control(row, Control.CARRIED)
                view.navigation.take_over(np.array([row]))
                self._resume(view, row)

    def _note_changes(self, view: View) -> None:
        bodies, orders, berths = view.bodies, view.orders, view.berths
        self._is_due |= view.navigation.aims.is_fresh | (bodies.deck != self._decks)
        self._decks = bodies.deck.copy()
        if berths and view.step % LOOK_EVERY == 0:
            docks = berths.dock_numbers[:, berths.clamped(view.step)]
            self._is_due |= not np.array_equal(docks, self._docks)
            self._docks = docks
        if view.step % THINK_AGAIN == 0:
            self._is_due |= (orders.about >= 0) & (orders.about < view.things.first_target)
        self._is_due &= orders.is_running & _TRAVELS[orders.verb] & bodies.present
        self._is_due &= (bodies.locomotion == Locomotion.WALK) & ~bodies.is_vehicle
        self._is_due &= view.riders.mount == NOBODY

    def _plan(self, view: View, aboard: Aboard, row: int) -> Work[None]:
        (goal, reach, deck), own = self._goal_of(view, aboard, row), self._own.get(row)
        is_boarding = own and own.is_called and not own.is_standing
        if is_boarding and deck == view.bodies.deck[row] and view.orders.verb[row] == RIDE.number:
            self._is_due[row] = True  # once it is out of the gangway
            return
        timetable, has_a_way, leg, missed = self.services.timetable, True, None, None
        if deck == ASHORE or deck != view.bodies.deck[row]:
            journey = yield from journey_of(view, timetable, row, goal, reach, deck)
            has_a_way, leg = timetable.plan(journey, view.step)
            if not has_a_way:
                missed = own.stop.way if own else _missed(view, timetable, journey)
        if leg is None:
            if own:
                self._resume(view, row)
            if isinstance(missed, int):
                _miss(view, row, self.services.boards[missed].deck.name)
            elif not has_a_way:
                _give_up_if_adrift(view, row, deck)
        elif own and own.is_called and leg.is_aboard:
            own.leg, own.stop = leg, timetable.stops[leg.stop]
        elif not own or own.leg != leg:
            self._own[row] = Connection(row, leg, timetable.stops[leg.stop])
        view.riders.in_transit[row] |= leg is not None
        view.riders.sits_tight[row] = bool(leg and leg.is_aboard)

    def _goal_of(self, view: View, aboard: Aboard, row: int) -> tuple[Floats, float, int]:
        """Its place, its size, and the deck that it is on."""
        about, things, berths = int(view.orders.about[row]), view.things, view.berths
        target, is_known = things.target(about), about != NOTHING
        point = things.position[about] if is_known else view.orders.point[row]
        reach = target.radius if target else 0.0
        if berths is None:
            return point, reach, ASHORE
        if is_known and about < len(view.bodies):
            return point, reach, int(view.bodies.deck[about])
        for number, boards in enumerate(self.services.boards):
            if target and boards.deck.is_all_of(target):
                return (
                    point,
                    reach,
                    number if view.orders.verb[row] == RIDE.number else int(view.bodies.deck[row]),
                )
            if boards.bear(aboard.poses[number][0], point[None], view.surface.solids, OVER_A_DECK)[
                0
            ]:
                return point, reach, number
        return point, reach, int(berths.deck_at(point))

    def _resume(self, view: View, row: int) -> None:
        """Its order is taken up afresh at the next step."""
        self._own.pop(row, None)
        view.orders.fresh[row] = view.orders.is_running[row]

    def _attend(self, view: View, aboard: Aboard, own: Connection) -> None:
        sent = (row for row, each in self._own.items() if each.is_sent and each is not own)
        others = np.fromiter(sent, dtype=int)
        if isinstance(deck := own.stop.way, int):
            own.board(view, aboard, self.services.boards[deck], others)
        elif (
            self._has_its_turn(view, own) and own.is_ready(view, aboard) and self._get_on(view, own)
        ):
            return
        own.keep_its_place(view, aboard, others)

    def _has_its_turn(self, view: View, own: Connection) -> bool:
        """The nearest is called up first. A ladder is for one way at a time."""
        number, is_ladder = own.leg.stop, isinstance(own.stop.way, Ladder)
        rivals = {number, own.stop.leads_to} if is_ladder else {number}
        ahead = [each for each in self._passages.values() if each.stop in rivals]
        if any(each.stop != number for each in ahead):
            return False
        if own.is_called:
            return all(each.gone_at(view.step) > HEADWAY[is_ladder] for each in ahead)
        queue = [each for each in self._own.values() if each.leg.stop in rivals]
        waiting = [each for each in queue if not each.is_called]
        first = min(
            waiting, key=lambda c: float(length(view.bodies.position[c.row] - c.stop.point))
        )
        if first is own and len(queue) - len(waiting) < CALLED[is_ladder]:
            own.call(view, own.stop.point)
        return False

    def _get_on(self, view: View, own: Connection) -> bool:
        bodies, row, (_, _, way, leads_to) = view.bodies, own.row, own.stop
        assert not isinstance(way, int) and leads_to is not None
        track: tuple[Floats, Floats, str] | None
        if isinstance(way, Ladder):
            track = climb(bodies, row, way, goes_up=leads_to > own.leg.stop)
        else:
            track = ride(bodies, row, way, self.services.timetable.stops[leads_to].point, view.step)
        if track is None:
            return False
        self._passages[row] = passage = Passage(own.leg.stop, view.step, *track)
        end = min(passage.carried.stop, view.stage.clock.steps)
        view.log.add(Ride(row, min(passage.carried.start, end), end))
        bodies.take_control(row, Control.CARRIED)
        del self._own[row]
        return True


def _missed(view: View, timetable: Timetable, journey: Journey) -> int | None:
    """For one ashore with no way: the deck that it would have taken, had it been there in time."""
    if journey.deck != ASHORE or journey.goals_deck != ASHORE or not view.berths:
        return None
    at_once = np.where(np.isfinite(journey.to_stops), 0, np.inf)
    _, leg = timetable.plan(journey._replace(to_stops=at_once), 0)
    if leg is None or not isinstance(deck := timetable.stops[leg.stop].way, int):
        return None
    # One that is there to the end of the shot has not been missed.
    has_left = view.berths.docks[deck][leg.dock].steps.stop < view.stage.clock.steps
    return deck if has_left else None


def _miss(view: View, row: int, deck: str) -> None:
    reason = (
        f'cannot reach {view.target_name(row)}: it missed "{deck}", which was full or gone, and '
        "does not call again. Key that to stay longer, or to come back."
    )
    fail(view, row, reason)


def _give_up_if_adrift(view: View, row: int, goals_deck: int) -> None:
    """With no way that is known. While a deck is docked, it may yet be walked on or off."""
    verb, berths = VERBS[view.orders.verb[row]], view.berths
    for deck, deed in ((int(view.bodies.deck[row]), "get off"), (goals_deck, "get on")):
        is_adrift = berths and deck != ASHORE and berths.dock_at(deck, view.step) is None
        if berths and is_adrift and verb is not FOLLOW and verb.ends != Ends.ON_A_CATCH:
            reason = (
                f'cannot reach {view.target_name(row)}: "{berths.decks[deck].name}" does not stop '
                f"where it could {deed}. Key that to stand level with a floor for a few seconds."
            )
            fail(view, row, reason)
            return
