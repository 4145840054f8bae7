"""Characters whose motion is given: heroes, and those who are locked or polished.

A hero's track is followed throughout. One with a recorded part is at first simulated like anyone
else, so that a scene in which nothing has changed comes out the same for everybody. From the moment
that the simulation or the polish leaves the record, its track is followed and its interactions are
replayed.
"""

from collections.abc import Iterator

import numpy as np

from ..motion.bodies import Control, Preferred
from ..orders.kept.keyed import KeyedOrders
from ..orders.kept.meetings import Meetings
from ..orders.kept.replay import Replay, cannot_meet
from ..orders.view import View
from ..world.arrays import Floats, length, shortest_turn
from ..world.clock import STEP, STEPS_PER_SECOND
from ..world.journal import Entry
from ..world.parts import parts_in, track_of
from ..world.polish import Part
from ..world.tracks import Track
from ..world.work import Work

STANDING_STILL = 0.02  # metres a second, below which a track's sway is not travel
ASTRAY, TURNED_ASIDE = 0.01, np.radians(3)
WARNING_OF_POLISH = 3 * STEPS_PER_SECOND  # steps that the others get to see it coming


class Following:
    def __init__(self, view: View) -> None:
        self._since = dict.fromkeys(view.stage.tracks, 0)
        """By row: the step from which its track is followed."""
        self._replays = {row: Replay(row, part) for row, part in parts_in(view.stage).items()}
        self._meetings, self._orders = Meetings(), KeyedOrders()
        view.log.journal.add(np.flatnonzero(view.bodies.tracked), Entry.KEYED)
        self._notice_departures(view)

    def sense(self, view: View) -> None:
        """Call before each step."""
        self._notice_departures(view)
        now = view.step
        for row, track in self._tracks(view):
            # Over a few steps, so that the sway of hand-keyed hips does not read as a swerve.
            soon = track.position[now : now + 6, :2]
            velocity = (soon[-1] - soon[0]) / (max(len(soon) - 1, 1) * STEP)
            view.bodies.impose(row, velocity=velocity * (length(velocity) > STANDING_STILL))

    def act(self, view: View) -> Work[None]:
        """Call once the others have got on with their interactions."""
        if self._since:
            self._meetings.keep(view)
        for row, replay in self._replays.items():
            if row not in self._since and replay.is_behind(view):
                self._begin_following(view, row)
                self._meetings.keep(view)
            if row in self._since:
                replay.play(view)
        if self._since:
            yield from self._orders.carry_out(view)

    def steer(self, view: View, preferred: Preferred) -> None:
        self._meetings.steady_guests(view, preferred)

    def move(self, view: View) -> None:
        """Call once the step has been counted."""
        bodies, now = view.bodies, view.step
        for row, track in self._tracks(view):
            turn, part = track.heading[now] - bodies.heading[row], view.stage.characters[row].part
            heading = bodies.heading[row] + (shortest_turn(turn) if part else turn)
            bodies.impose(row, position=track.position[now], heading=heading)
            if part and (present := part.recorded.take.present) is not None:
                _show(view, row, bool(present[part.step_in_record(now), 0]))

    def restore_tracks(self, view: View, position: Floats) -> None:
        """In an array by step and row. Keys already put those who have them on their seats."""
        sitters = {each.character for each in view.log.sittings}
        for row, track in self._tracks(view):
            if row in sitters:
                position[self._since[row] :, row] = track.position[self._since[row] : len(position)]

    def _tracks(self, view: View) -> Iterator[tuple[int, Track]]:
        for row in self._since:
            if track := track_of(view.stage.characters[row]):
                yield row, track

    def _notice_departures(self, view: View) -> None:
        for row in self._replays:
            part = view.stage.characters[row].part
            if part and row not in self._since and _has_left(view, part):
                self._begin_following(view, row)

    def _begin_following(self, view: View, row: int) -> None:
        self._since[row] = view.step
        view.log.journal.add(row, Entry.KEYED)
        view.bodies.take_control(row, Control.TRACK)
        view.interactions.leave_to_keys(row)
        self.move(view)
        view.navigation.end(np.array([row]))


def _show(view: View, row: int, is_present: bool) -> None:
    """Its keys say when it vanishes, whoever does or does not eat it."""
    if is_present == view.bodies.present[row]:
        return
    if not is_present:
        cannot_meet(view, row, view.step, "vanishes", "nothing takes it then")
    elif np.isfinite(view.things.destroyed_at[row]):
        cannot_meet(view, row, view.step, "plays on", "it is eaten then")
    view.bodies.impose(row, present=is_present)
    if is_present:
        view.things.restore(row)
    else:
        view.things.destroy(row, view.now)


def _has_left(view: View, part: Part) -> bool:
    """Whether it is no longer where the record has it, or nor is one that it has yet to meet."""
    bodies, now = view.bodies, view.step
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
        if each in awaited and not bodies.is_held[each]
    )
