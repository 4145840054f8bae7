"""Characters whose motion is given: heroes, and those who are locked or polished.

A hero's track is followed throughout. One with a recorded part is at first simulated like anyone
else, so that a scene in which nothing has changed comes out the same for everybody. From the moment
that the simulation or the polish leaves the record, its track is followed and its business is
replayed.
"""

from collections.abc import Iterator

import numpy as np

from ..motion.bodies import Preferred
from ..orders.arbitration import Rank
from ..orders.interactions import Interactions, KeyedOrders, Meetings, Replay, cannot_meet
from ..orders.view import Situation
from ..world.arrays import Floats, length, shortest_turn
from ..world.parts import Part, parts_in, track_of
from ..world.stage import STEP, STEPS_PER_SECOND, Track
from ..world.work import Work

STANDING_STILL = 0.02  # metres a second, below which a track's sway is not travel
ASTRAY, TURNED_ASIDE = 0.01, np.radians(3)
WARNING_OF_POLISH = 3 * STEPS_PER_SECOND  # steps that the others get to see it coming


class Following:
    def __init__(self, situation: Situation, interactions: Interactions) -> None:
        self._interactions = interactions
        self._since = dict.fromkeys(situation.stage.tracks, 0)
        """By row: the step from which its track is followed."""
        interactions.followed[list(self._since)] = True
        self._replays = {row: Replay(row, part) for row, part in parts_in(situation.stage).items()}
        self._meetings, self._orders = Meetings(), KeyedOrders()
        self._notice_departures(situation)

    def sense(self, situation: Situation) -> None:
        """Call before each step."""
        self._notice_departures(situation)
        now = situation.step
        for row, track in self._tracks(situation):
            # Over a few steps, so that the sway of hand-keyed hips does not read as a swerve.
            soon = track.position[now : now + 6, :2]
            velocity = (soon[-1] - soon[0]) / (max(len(soon) - 1, 1) * STEP)
            situation.bodies.velocity[row] = velocity * (np.linalg.norm(velocity) > STANDING_STILL)

    def drop_orders(self, situation: Situation) -> None:
        """Only a story has anything to tell one whose track is followed."""
        for rank, slate in situation.slates.items() if self._since else ():
            if rank != Rank.STORY:
                slate.release(np.array([*self._since]))

    def act(self, situation: Situation) -> Work[None]:
        """Call once the others have got on with their business."""
        interactions = self._interactions
        if self._since:
            self._meetings.keep(situation, interactions)
        for row, replay in self._replays.items():
            if row not in self._since and replay.is_behind(situation, interactions):
                self._begin_following(situation, row)
                self._meetings.keep(situation, interactions)
            if row in self._since:
                replay.play(situation, interactions)
        if self._since:
            yield from self._orders.carry_out(situation, interactions)

    def steer(self, situation: Situation, preferred: Preferred) -> None:
        self._meetings.steady_guests(situation, preferred)

    def move(self, situation: Situation) -> None:
        """Call once the step has been counted."""
        bodies, now = situation.bodies, situation.step
        for row, track in self._tracks(situation):
            bodies.position[row], bodies.kinematic[row] = track.position[now], True
            turn = track.heading[now] - bodies.heading[row]
            part = situation.stage.characters[row].part
            bodies.heading[row] += shortest_turn(turn) if part else turn
            if part and (present := part.recorded.take.present) is not None:
                _show(situation, row, bool(present[part.step_in_record(now), 0]))

    def restore_tracks(self, situation: Situation, position: Floats) -> None:
        """In an array by step and row. Keys already put those who have them on their seats."""
        sitters = {each.character for each in self._interactions.sittings}
        for row, track in self._tracks(situation):
            if row in sitters:
                position[self._since[row] :, row] = track.position[self._since[row] : len(position)]

    def _tracks(self, situation: Situation) -> Iterator[tuple[int, Track]]:
        for row in self._since:
            if track := track_of(situation.stage.characters[row]):
                yield row, track

    def _notice_departures(self, situation: Situation) -> None:
        for row in self._replays:
            part = situation.stage.characters[row].part
            if part and row not in self._since and _has_left(situation, part):
                self._begin_following(situation, row)

    def _begin_following(self, situation: Situation, row: int) -> None:
        self._since[row], interactions = situation.step, self._interactions
        interactions.followed[row], interactions.approaching[row] = True, False
        interactions.rises_at[row], situation.bodies.kinematic[row] = np.inf, True
        self.move(situation)
        situation.stand(np.array([row]))


def _show(situation: Situation, row: int, is_present: bool) -> None:
    """Its keys say when it vanishes, whoever does or does not eat it."""
    if is_present == situation.bodies.present[row]:
        return
    if not is_present:
        cannot_meet(situation, row, situation.step, "vanishes", "nothing takes it then")
    elif np.isfinite(situation.things.destroyed_at[row]):
        cannot_meet(situation, row, situation.step, "plays on", "it is eaten then")
    situation.bodies.present[row] = is_present
    situation.things.destroyed_at[row] = np.inf if is_present else situation.now


def _has_left(situation: Situation, part: Part) -> bool:
    """Whether it is no longer where the record has it, or nor is one that it has yet to meet."""
    bodies, now = situation.bodies, situation.step
    take, then, row = part.recorded.take, part.step_in_record(now), part.rows[0]
    if now + WARNING_OF_POLISH >= part.departs_at:
        return True
    if take.present is not None and take.present[then, 0] != bodies.present[row]:
        return True
    if abs(shortest_turn(bodies.heading[row] - take.heading[then, 0])) > TURNED_ASIDE:
        return True
    ahead = [each for each in take.handovers if each.step - each.reach >= now]
    awaited = {row, *(each.giver for each in ahead), *(each.taker for each in ahead)}
    # One who is held still may be on a seat, where the record has it and its body does not.
    return any(
        length(bodies.position[each] - take.position[then, column]) > ASTRAY
        for column, each in enumerate(part.rows)
        if each in awaited and not bodies.kinematic[each]
    )
