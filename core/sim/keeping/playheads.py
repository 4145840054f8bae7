"""Who follows the record, and how far behind it. This puts their bodies where it has them."""

import numpy as np

from ...motion.bodies import STILL_SPEED, Control
from ...orders.view import View
from ...world.arrays import Floats, Ints, Mask, approach, length, shortest_turn, unit_and_length
from ...world.clock import STEP, STEPS_PER_SECOND
from .record import STOPS, Record

SAME_SPOT = 0.06  # metres
SAME_HEADING = np.radians(8)
SAME_VELOCITY = 0.3  # metres a second
MADE_UP_IN = 0.05  # metres of difference for each metre that it walks
TURN_MADE_UP = np.radians(20)  # a second, while it walks or turns


class Playheads:
    def __init__(self, view: View, record: Record) -> None:
        count, steps = len(view.bodies), view.stage.clock.steps
        self._record = record
        self.follows = record.is_followed_at_first & ~view.bodies.tracked
        self.lag = np.zeros(count, dtype=int)
        """Steps by which each is later than the record."""
        self.kept_until = np.where(self.follows, steps, 0)
        """The step after which each first left the record, or was out of step with it."""
        self._offset = np.zeros((count, 3))
        self._turn, self._whole_turns = np.zeros((2, count))
        rows = np.flatnonzero(self.follows)
        view.bodies.take_control(rows, Control.RECORD)
        view.bodies.impose(rows, model=record.take.model[rows])

    def then(self, view: View, rows: Ints) -> Ints:
        """The step of the record that each is at."""
        return view.step - self.lag[rows]

    def is_in_step(self, one: Ints, other: Ints) -> Mask:
        return self.follows[one] & self.follows[other] & (self.lag[one] == self.lag[other])

    def fits(self, view: View, row: int, then: int) -> bool:
        """Whether a single character is as the record has it at a step, to go on from there."""
        record, bodies, take = self._record, view.bodies, self._record.take
        if not (record.holds_for[row] and 0 <= then < record.last) or record.invalid[then, row]:
            return False
        if (then != view.step and record.is_time_dependent[then, row]) or bodies.tracked[row]:
            return False
        sittings = (each for each in take.sittings if each.character == row and each.sits < then)
        seat = next((s.seat for s in sittings if s.rises is None or s.rises >= then), None)
        if view.interactions.seated[row] or seat is not None:
            is_seated = seat is not None and view.interactions.seated[row]
            return bool(is_seated and length(view.interactions.hips[row] - seat) < SAME_SPOT)
        return bool(
            length(bodies.position[row] - take.position[then, row]) < SAME_SPOT
            and abs(shortest_turn(bodies.heading[row] - take.heading[then, row])) < SAME_HEADING
            and length(bodies.velocity[row] - record.velocity(then, row)[:2]) < SAME_VELOCITY
            and record.was_present[then, row] == bodies.present[row]
        )

    def follow(self, view: View, row: int, then: int) -> None:
        """From a step that `fits`. What little is amiss is made up once it moves."""
        bodies, take = view.bodies, self._record.take
        self.kept_until[row] = min(self.kept_until[row], view.step)
        self.follows[row], self.lag[row] = True, view.step - then
        self._offset[row] = bodies.position[row] - take.position[then, row]
        turn = bodies.heading[row] - take.heading[then, row]
        self._turn[row] = shortest_turn(turn)
        self._whole_turns[row] = turn - self._turn[row]
        self._offset[row] *= not view.interactions.seated[row]
        bodies.take_control(row, Control.RECORD)
        self.reserve_spot(view, row)

    def reserve_spot(self, view: View, row: int) -> None:
        record = self._record
        stop = record.next_step(row, view.step - self.lag[row], STOPS)
        view.navigation.expect_at(row, record.take.position[stop, row].astype(float))

    def release(self, view: View, rows: Ints) -> None:
        rows = rows[self.follows[rows]]
        if not len(rows):
            return
        self.follows[rows], self.lag[rows] = False, 0
        self.kept_until[rows] = np.minimum(self.kept_until[rows], view.step)
        view.bodies.release_control(rows, Control.RECORD)
        view.bodies.impose(rows, choice=view.bodies.velocity[rows], stalled=0)
        view.navigation.take_over(rows)

    def move(self, view: View) -> None:
        """Call once the step has been counted."""
        bodies, take = view.bodies, self._record.take
        rows = np.flatnonzero(self.follows)
        then = self.then(view, rows)
        is_free = bodies.control[rows] & Control.INTERACTION.value == 0
        bodies.impose(rows, present=self._record.was_present[then, rows])
        rows, then = rows[is_free], then[is_free]
        velocity, heading = self._record.velocity(then, rows), take.heading[then, rows]
        turning = (heading - take.heading[np.maximum(then - 1, 0), rows]) * STEPS_PER_SECOND
        if self._offset.any() or self._turn.any():
            self._make_up(rows, length(velocity), turning)
        bodies.impose(
            rows,
            position=take.position[then, rows] + self._offset[rows],
            heading=heading + self._turn[rows] + self._whole_turns[rows],
            velocity=velocity[:, :2],
            turning=turning,
        )
        if (air := view.navigation.air) and take.aloft is not None and take.tilt is not None:
            aloft, (pitch, bank) = take.aloft[then, rows], take.tilt[then, rows].T
            changed = rows[aloft != bodies.aloft[rows]]
            bodies.impose(rows, aloft=aloft, climb=velocity[:, 2] * aloft, pitch=pitch, bank=bank)
            if len(changed):
                air.fliers.take_over(bodies, changed)

    def _make_up(self, rows: Ints, speed: Floats, turning: Floats) -> None:
        direction, gap = unit_and_length(self._offset[rows])
        self._offset[rows] = direction * np.maximum(gap - MADE_UP_IN * speed * STEP, 0)[:, None]
        moves = (speed > STILL_SPEED) | (np.abs(turning) > TURN_MADE_UP)
        self._turn[rows] = approach(self._turn[rows], 0 * speed, TURN_MADE_UP * STEP * moves)
