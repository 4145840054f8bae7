"""Plays one character's moves for one clause, a step at a time."""

from dataclasses import replace

import numpy as np

from ...acting.action import BODY_PARTS
from ...motion.bodies import STILL_SPEED
from ...orders.arbitration import Rank
from ...orders.order import HOME, Order, Origin, Status
from ...orders.verb import Ends, Verb
from ...vocabulary.things import NOTHING
from ...world import beats
from ...world.arrays import Floats, Ints, angle_of, direction_of, flat_distance, length, shifted
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.feelings import HELD
from ...world.messages import Level
from ...world.spans import Span
from .asides import Asides
from .beats import Beat
from .dispatch import Dispatch
from .feeling import pace_as_felt, stir
from .meanings import Part
from .moves import RUN, TIMED, WAITING, Aside, Move
from .pinning import Pinning
from .syntax import Length
from .wings import leave_the_scene, waits_in_the_wings

PASSING = 0.55  # metres short of a point, from where it heads for the next
PATIENCE = 12 * STEPS_PER_SECOND  # steps for which it may get nowhere
PROGRESS = 0.1  # metres
CAUGHT_UP = STEPS_PER_SECOND // 2
FAR_OFF = 100.0  # metres to a point that only gives a direction
MOST_OF_A_CROWD = 0.9
TALKING_OVER = STEPS_PER_SECOND // 2


class Player:
    def __init__(
        self,
        dispatch: Dispatch,
        beat: Beat,
        part: Part,
        recording: int | None,
        recorded: Span | None,
        entry: beats.Beat | None,
    ) -> None:
        """`recorded` is when a locked or polished actor's keys show it playing this."""
        self.dispatch, self.line, self.part, self._recorded = dispatch, beat.line, part, recorded
        self._pinning = entry and Pinning(dispatch.view, entry)
        self.moves = list(part.moves)
        self.failed = False
        self._asides = Asides(dispatch, beat.line, recording, part.mood is not None)
        view, row = dispatch.view, dispatch.binding.row(part.actor)
        self._feeling = part.mood and stir(view, row, part.mood, view.stage.clock.steps)
        """Its place in the log. It is held for as long as the clause lasts."""
        self._ends: float | None = None
        """The step at which the present move is over at the latest. None until it begins."""
        self._resting = 0
        self._last_moved = dispatch.view.step
        self._last_place = np.zeros(3)

    @property
    def awaits(self) -> Move | None:
        """Its move, if only a condition can end that."""
        return (
            self.moves[0] if self.moves and self.moves[0].until and self._ends == np.inf else None
        )

    def play(self) -> bool:
        """Whether it has more to do."""
        goes_on, pinning = self._act(), self._pinning
        if pinning is None or goes_on:
            return goes_on
        if pinning.is_held and not self.failed:
            self.dispatch.hold(self.part.actor, WAITING)
            return True
        pinning.end(not self.failed)
        return False

    def _act(self) -> bool:
        while self.moves and self._is_over(move := self.moves[0]):
            self._end(move)
        if not self.moves and isinstance(self._feeling, int):
            log, now = self.dispatch.view.log, self.dispatch.view.step
            end = max(now, log.feelings[self._feeling].start + HELD)
            log.amend(self._feeling, log.feelings[self._feeling]._replace(end=end))
        if self.moves and self.part.actor != NOTHING and isinstance(self.moves[0].deed, Verb):
            self.dispatch.hold(self.part.actor, WAITING)
        if self._recorded and self._is_replayed(self.part.actor):
            return bool(self.moves) or self.dispatch.view.step < self._recorded.end
        return bool(self.moves)

    def give_up(self, reason: str) -> None:
        name = self.dispatch.binding.world.things[self.part.actor].name
        if reason:
            self.dispatch.say(self.line, Level.WARNING, reason, name)
        self.failed, self.moves = True, self.moves[:1]

    def stop(self, reason: str) -> None:
        self.give_up(reason)
        self._end(self.moves[0])

    def _is_replayed(self, actor: int) -> bool:
        """Whether its keys and its recorded business do all that its orders would."""
        return (
            bool(self._recorded) and actor == self.part.actor and self.dispatch.is_followed(actor)
        )

    def _is_over(self, move: Move) -> bool:
        dispatch, now = self.dispatch, self.dispatch.view.step
        if isinstance(move.deed, Verb) and self._is_replayed(move.actor):
            return True
        if move.sits and self._ends is None and self._sits_there(move):
            return True
        if self._ends is None:
            if move.is_order and move.actor in dispatch.ordered:
                return self._is_stuck(move)
            if waits_in_the_wings(dispatch, move, now - self._last_moved):
                return False
            self._begin(move)
            if self.failed or move.is_order:
                return self.failed
        if isinstance(move.deed, Aside):
            self._asides.keep_up(move)
        if now >= (self._ends or 0) or (
            move.until and dispatch.view.thinks and dispatch.holds(move.until)
        ):
            return True
        return move.is_order and self._is_carried_out(move)

    def _sits_there(self, move: Move) -> bool:
        view, binding = self.dispatch.view, self.dispatch.binding
        rows = binding.rows[move.actor]
        is_on_it = view.interactions.seat[rows] == binding.target[move.target]
        return bool((view.interactions.seated[rows] & is_on_it).all())

    def _begin(self, move: Move) -> None:
        view = self.dispatch.view
        seconds = move.lasts.at(view.stage.clock.fps) if move.lasts else np.inf
        pinned = self._pinning and self._pinning.seconds_for(move, len(self.moves) == 1)
        if pinned:
            self.moves[0] = move = replace(move, lasts=Length(pinned), until=None)
            seconds = self._asides.within_reason(move, pinned)
        self._last_moved, self._resting = view.step, 0
        if isinstance(move.deed, Aside):
            self._ends = self._asides.begin(move, seconds)
            if move.deed == Aside.SAY:
                self._ends += self._time_to_keys()
            return
        self._ends = view.step + seconds * STEPS_PER_SECOND if move.deed in TIMED else np.inf
        if move.is_order:
            self._order(move, move.deed, seconds)

    def _time_to_keys(self) -> int:
        """Move the speech just begun to where a locked mouth says it. Returns by how many steps."""
        view = self.dispatch.view
        speech = view.log.speeches[-1]
        speaker, recorded = view.stage.character_at(speech.speaker), None
        if speaker.part and not (recorded := self.dispatch.recorded_speech(speech)):
            text = f"{speaker.name} is locked or edited by hand, so its mouth stays as it is keyed."
            self.dispatch.say(self.line, Level.INFO, text, speaker.name)
        shift = recorded.start - speech.start if recorded else 0
        view.log.amend(-1, speech._replace(start=speech.start + shift, end=speech.end + shift))
        if shift < -TALKING_OVER:
            frame = view.stage.clock.frame_by((speech.start + shift) * STEP)
            text = (
                f"{speaker.name} is locked or edited by hand, and says this on frame {frame}, "
                f"before what comes first has ended. Shorten that, or unlock or Clear it."
            )
            self.dispatch.say(self.line, Level.WARNING, text, speaker.name)
        return shift

    def _order(self, move: Move, verb: Verb, seconds: float) -> None:
        dispatch, view, binding = self.dispatch, self.dispatch.view, self.dispatch.binding
        rows, bodies = binding.rows[move.actor], view.bodies
        row, point = binding.row(move.actor), move.point
        line = self.line
        origin = Origin(-1, line.source, line.number, line.citation, move.place or "that point")
        order = Order(
            verb.number, int(binding.target[move.target]), flies=move.flies, origin=origin
        )
        if move.turns and binding.is_seated(row):
            self.moves[0] = replace(move, deed=Aside.LOOK)
            self._begin(self.moves[0])
            return
        if move.spots or move.exits_to:
            point, order = binding.point_for(row, move), order._replace(target=HOME)
            if point is None:
                who = binding.world.name(move.actor)
                self.give_up(f"{who} finds no free floor to walk to at {move.place}. Clear some.")
                return
        elif move.turns and (move.target == NOTHING or move.turn):
            point, order = self._direction(move, row), order._replace(target=HOME)
        elif move.target != NOTHING and order.target == HOME:  # a crowd, or something ignored
            point = binding.point_of(move.target)
        order = order._replace(walk=move.walk, part=BODY_PARTS.index(move.part))
        pace = pace_as_felt(view, row) if move.pace == 1 else move.pace
        if pace != 1:
            fastest, usual = bodies.top_speed[rows].mean(), bodies.speed[rows].mean()
            speed = fastest if pace == RUN else min(pace * usual, fastest)
            order = order._replace(speed=float(speed))
        if move.by_frame is not None:
            delay = view.stage.character_at(row).delay
            order = order._replace(arrive=view.stage.clock.seconds(move.by_frame) + delay)
        if verb.interaction:
            order = order._replace(seconds=seconds if np.isfinite(seconds) else 0.0)
            order = order._replace(by_point=point is not None)
        if move.waypoints:
            order = order._replace(blocking=beats.Blocking(move.waypoints))
        if self._pinning and move.actor == self.part.actor:
            order = self._pinning.directed(order)
        prop = int(binding.target[move.thing])
        dispatch.layer.give(rows, order, prop=prop, point=np.nan if point is None else point)
        dispatch.ordered[move.actor] = self

    def _direction(self, move: Move, row: int) -> Floats:
        """A point to face."""
        bodies, binding = self.dispatch.view.bodies, self.dispatch.binding
        heading = bodies.heading[row] if move.heading is None else move.heading
        towards = move.point if move.target == NOTHING else binding.point_of(move.target)
        if towards is not None:
            heading = angle_of(towards - bodies.position[row])
        return shifted(bodies.position[row], direction_of(np.array(heading + move.turn)) * FAR_OFF)

    def _is_carried_out(self, move: Move) -> bool:
        view, rows = self.dispatch.view, self.dispatch.binding.rows[move.actor]
        rows = rows[view.bodies.present[rows]]
        if not len(rows):
            self.give_up(
                f"{self.dispatch.binding.world.name(move.actor)} is no longer in the scene."
            )
            return True
        status = self.dispatch.layer.status[rows]
        if (status == Status.FAILED).all():
            self.give_up(self._complaint(move, rows))
            return True
        is_travel = isinstance(move.deed, Verb) and not move.deed.interaction
        if (status != Status.RUNNING).mean() >= (MOST_OF_A_CROWD if is_travel else 1):
            return True
        if move.passing and not self.dispatch.layer.fresh[rows[0]]:
            return bool(view.paths.remaining[rows[0]] < PASSING)
        if move.trails and self._ends == np.inf and not move.until:
            return self._has_caught_up(move)
        is_endless = isinstance(move.deed, Verb) and move.deed.ends == Ends.NEVER
        return not is_endless and self._is_stuck(move)

    def _has_caught_up(self, move: Move) -> bool:
        """With no time given, it follows until both have come to rest."""
        view, binding = self.dispatch.view, self.dispatch.binding
        leader, rows = binding.entity(move.target), binding.rows[move.actor]
        speeds = length(view.things.velocity[[*rows, leader]])
        is_still = (
            speeds < STILL_SPEED
        ).mean() >= MOST_OF_A_CROWD and move.target not in self.dispatch.ordered
        self._resting = self._resting + 1 if is_still else 0
        return self._resting > CAUGHT_UP

    def _is_stuck(self, move: Move) -> bool:
        view, binding = self.dispatch.view, self.dispatch.binding
        here = view.bodies.position[binding.rows[move.actor]].mean(axis=0)
        row = binding.row(move.actor)
        is_held_up = view.paths.held_up[row] or view.arbiter.holder[row] > Rank.STORY
        is_held_up |= self.dispatch.is_followed(move.actor)
        is_held_up |= not np.isnan(view.navigation.aims.deadline[row])
        if flat_distance(here, self._last_place) > PROGRESS or is_held_up:
            self._last_place, self._last_moved = here, view.step
        if view.step - self._last_moved < PATIENCE:
            return False
        self.give_up(
            f"{binding.world.name(move.actor)} got no further for {PATIENCE // STEPS_PER_SECOND} "
            "seconds, and gave up. Clear the way, or let the others finish first."
        )
        return True

    def _complaint(self, move: Move, rows: Ints) -> str:
        """Nothing, if the order has said what was wrong."""
        if self.dispatch.view.orders.is_explained[rows].any():
            return ""
        who = self.dispatch.binding.world.name(move.actor)
        return f"{who} could not {self.part.verb}. Clear the way."

    def _end(self, move: Move) -> None:
        if self.dispatch.ordered.get(move.actor) is self:
            del self.dispatch.ordered[move.actor]
            self.dispatch.layer.release(self.dispatch.binding.rows[move.actor])
        if move.exits_to and not self.failed:
            leave_the_scene(self.dispatch, move)
        if isinstance(move.deed, Aside) and self._ends is not None:
            self._asides.end(move)
        self.moves, self._ends = self.moves[1:], None
        if self._pinning and not self.moves:
            self._pinning.note_played(move.is_elastic)
        self._last_moved = self.dispatch.view.step
