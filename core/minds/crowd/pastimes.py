"""Those who stay put in a street: chatting in circles, on the phone, or on benches."""

from typing import NamedTuple

import numpy as np

from ...nav.surface import Surface
from ...orders.interactions.furniture import seats_on
from ...orders.order import Order, Verb
from ...orders.view import Situation
from ...world.arrays import Floats, Ints, angle_of, flat_distance, shifted
from ...world.chance import draw
from ...world.clips import NO_CLIP
from ...world.crowds import Crowd
from ...world.interactions import SIT, STAND_UP, steps_to
from ...world.messages import Level
from ...world.pairs import close_across
from ...world.stage import Stage
from .parties import OWN, Parties
from .roster import Pastime

TURN = (3.0, 7.0)  # seconds for which one has the floor
OFF_THE_EDGE = 0.03  # metres between a sitter's legs and its seat
LEG_ROOM = 0.7  # metres
ON_ITS_SEAT = 0.05
EARSHOT = 10.0  # radii
LOWEST_SEAT, HIGHEST_SEAT = 0.25, 0.7


class SeatPlaces(NamedTuple):
    feet: Floats
    heading: Floats


def seats_of(stage: Stage, crowd: Crowd, surface: Surface) -> SeatPlaces:
    """Where sitters' feet go, in a random order, less the seats that face a wall."""
    radius = crowd.radius or max(model.radius for model in crowd.models)
    feet, fronts = [np.zeros((0, 3))], [np.zeros((0, 2))]
    for bench in (stage.targets[index] for index in crowd.plan.seats):
        if (seats := seats_on(bench)) is not None:
            rise = seats.hips[:, 2] - bench.position[2]
            usable = (rise > LOWEST_SEAT) & (rise < HIGHEST_SEAT)
            knees = shifted(seats.edges, seats.fronts * OFF_THE_EDGE)
            usable[surface.solids.tree.hits(knees, shifted(knees, seats.fronts * LEG_ROOM))[0]] = 0
            before = shifted(knees, seats.fronts * radius)
            before[:, 2] = bench.position[2]
            feet.append(before[usable])
            fronts.append(seats.fronts[usable])
    places, heading = np.vstack(feet), angle_of(np.vstack(fronts))
    order = np.argsort(draw(stage.seed, np.arange(len(places)), "seat")[:, 0], kind="stable")
    return SeatPlaces(places[order], heading[order])


class Pastimes:
    def __init__(self, situation: Situation, parties: Parties) -> None:
        self._parties = parties
        self._up_at = np.full(len(situation.bodies), np.inf)
        parties.pastime[~situation.bodies.present] = Pastime.WALK
        for number, crowd in enumerate(situation.stage.crowds):
            if crowd.plan.sitting and crowd.kept is None:
                self._seat(situation, number)
        self._form_circles(situation)
        staying = np.flatnonzero(parties.pastime != Pastime.WALK)
        situation.slates[OWN].give(staying, situation.orders.define_one(Order(Verb.WAIT)))
        self.decide(situation)
        situation.slates.gesture[staying] = situation.slates[OWN].gesture[staying]

    def decide(self, situation: Situation) -> None:
        """One whom a higher mind calls away gives its pastime up for good."""
        parties, slate, bodies = self._parties, situation.slates[OWN], situation.bodies
        rows = np.flatnonzero(parties.pastime != Pastime.WALK)
        if not len(rows):
            return
        holder, orders = situation.slates.holder[rows], situation.orders
        is_seated = parties.pastime[rows] == Pastime.SIT
        stays = is_seated & np.isin(orders.verb[rows], (Verb.FACE, Verb.WAIT))
        called = (holder > OWN) & ~stays
        self._rise(situation, rows[called & is_seated & np.isinf(self._up_at[rows])])
        slate.gesture[rows] = self._clips(situation, rows)
        over = rows[np.where(is_seated, self._up_at[rows] <= situation.step, called)]
        parties.pastime[over], slate.gesture[over], bodies.kinematic[over] = (
            Pastime.WALK,
            NO_CLIP,
            False,
        )
        slate.release(over)

    def _clips(self, situation: Situation, rows: Ints) -> Ints:
        parties, pastime = self._parties, self._parties.pastime[rows]
        chance = draw(
            situation.stage.seed, situation.bodies.identity[parties.head[rows]], "turn", 2
        )
        turn = (situation.now / np.interp(chance[:, 0], (0, 1), TURN) + chance[:, 1]).astype(int)
        speaks = turn % parties.size[rows] == parties.rank[rows]
        cases = {
            STAND_UP: np.isfinite(self._up_at[rows]),
            SIT: pastime == Pastime.SIT,
            "phone": pastime == Pastime.PHONE,
            "talk": (pastime == Pastime.CHAT) & speaks,
            "listen": pastime == Pastime.CHAT,
        }
        cases = {name: mask for name, mask in cases.items() if mask.any()}
        return np.select([*cases.values()], [situation.purpose(name) for name in cases])

    def _rise(self, situation: Situation, rows: Ints) -> None:
        stage = situation.stage
        for number in np.unique(stage.casting[rows]).tolist():
            steps = steps_to(stage.directed[number].clip_set, STAND_UP)
            self._up_at[rows[stage.casting[rows] == number]] = situation.step + steps

    def _seat(self, situation: Situation, number: int) -> None:
        """Populating has put them before their seats. Those who found none walk instead."""
        bodies, pastime, crowd = (
            situation.bodies,
            self._parties.pastime,
            situation.stage.crowds[number],
        )
        rows = np.flatnonzero((bodies.crowd == number) & (pastime == Pastime.SIT))
        seats = seats_of(situation.stage, crowd, situation.surface)
        sitter, seat = close_across(bodies.position[rows], seats.feet, ON_ITS_SEAT)
        seated = rows[sitter]
        can_sit = [bool(each.clip_set and each.clip_set.clip(SIT)) for each in crowd.models]
        bodies.heading[seated] = seats.heading[seat]
        seated = seated[np.array(can_sit)[bodies.model[seated]]]
        pastime[np.setdiff1d(rows, seated)], bodies.kinematic[seated] = Pastime.WALK, True
        if len(seated) < len(rows):
            text = (
                f'"{crowd.character.name}" seats {len(seated)} of its {len(rows)} sitters, and the '
                "rest walk. Each needs a Sit clip and a seat: add to its Seats, or lower Sitting."
            )
            situation.say("seats", Level.INFO, rows[0], text)

    def _form_circles(self, situation: Situation) -> None:
        parties, bodies = self._parties, situation.bodies
        rows = np.flatnonzero(parties.pastime == Pastime.CHAT)
        apart = flat_distance(bodies.position[rows], bodies.position[parties.head[rows]])
        is_near = apart < EARSHOT * bodies.radius[rows]
        is_near &= np.bincount(parties.head[rows], is_near)[parties.head[rows]] > 1
        parties.pastime[rows[~is_near]], rows = Pastime.WALK, rows[is_near]
        head = parties.head[rows]
        sums = [np.bincount(head, axis)[head] for axis in bodies.position[rows].T]
        middle = np.column_stack(sums) / np.bincount(head)[head, None]
        bodies.heading[rows] = angle_of(middle - bodies.position[rows])
        situation.errands.rest_heading[:] = bodies.heading
