"""Speech, looks and gestures, which go on over whatever else a character is doing."""

import numpy as np

from ...vocabulary.things import NOTHING
from ...world.arrays import angle_of, shortest_turn
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.interactions import Manner, Use, as_point
from ...world.speech import loudness_of
from ...world.take import Event, Happened, Speech
from .dispatch import Dispatch
from .moves import WAITING, Aside, Move, facing
from .syntax import Line

SECONDS = {Aside.LOOK: 2.0, Aside.POINT: 2.0, Aside.NOD: 1.2, Aside.SHAKE: 1.4, Aside.GLANCE: 3.0}
USUAL_CLIP = 2.0  # seconds
BREATH_BEFORE, BREATH_AFTER = 5, 7  # steps
OVER_THE_SHOULDER = np.radians(55)
"""For anything further round, it turns its body."""


class Asides:
    """One player's."""

    def __init__(self, dispatch: Dispatch, line: Line, recording: int | None) -> None:
        self._dispatch, self._line, self._recording = dispatch, line, recording
        self._turning: set[int] = set()
        self._use: int | None = None
        """Its place among the log's uses."""

    def begin(self, move: Move, seconds: float) -> float:
        """Returns the step at which it ends. `seconds` is infinite if the line gives none."""
        view, binding = self._dispatch.view, self._dispatch.binding
        row, now = binding.row(move.actor), view.step
        self._turning, self._use = set(), None
        if move.deed == Aside.SAY:
            return self._speak(move, seconds)
        if np.isinf(seconds) and not move.until:
            clip_set = view.stage.character_at(row).clip_set
            clip = clip_set.clip(move.words) if clip_set else None
            seconds = SECONDS.get(Aside(move.deed), clip.duration if clip else USUAL_CLIP)
        end = now + seconds * STEPS_PER_SECOND
        if move.deed == Aside.LOOK:
            return end
        view.log.add(Event(view.now, row, move.words or Aside(move.deed).value, ""))
        if move.deed != Aside.CLIP or self._is_occupied(move.actor):
            point = np.zeros(3) if move.target == NOTHING else binding.point_of(move.target)
            last = round(min(end, view.stage.clock.steps))
            use = Use(row, Manner[move.deed.name], now, last, -1, as_point(point), clip=move.words)
            self._use = view.log.add(use)
        return end

    def keep_up(self, move: Move) -> None:
        """Call at every step."""
        dispatch, binding = self._dispatch, self._dispatch.binding
        rows = binding.rows[move.actor]
        if move.deed == Aside.CLIP and self._use is None:
            if len(rows) == 1 and move.actor in dispatch.ordered:  # it has set off meanwhile
                self._layer_the_rest(move)
            else:
                dispatch.layer.gesture[rows] = dispatch.view.log.purpose(move.words)
                dispatch.hold(move.actor, WAITING)
        if move.target != NOTHING:
            self._attend(move.actor, move.target, squarely=move.deed != Aside.LOOK)
        for listener in move.listeners:
            if listener in binding.rows:
                self._attend(listener, move.actor, squarely=True)

    def end(self, move: Move) -> None:
        view, binding = self._dispatch.view, self._dispatch.binding
        if self._use is not None:
            view.log.amend(self._use, view.log.uses[self._use]._replace(end=view.step))
        if move.deed == Aside.SAY:
            view.log.add(Event(view.now, binding.row(move.actor), Happened.SPOKE, ""))

    def _layer_the_rest(self, move: Move) -> None:
        view = self._dispatch.view
        row, last = self._dispatch.binding.row(move.actor), view.stage.clock.steps
        self._use = view.log.add(Use(row, Manner.CLIP, view.step, last, clip=move.words))

    def _speak(self, move: Move, seconds: float) -> float:
        view, binding = self._dispatch.view, self._dispatch.binding
        recordings, sound = view.stage.semantics.recordings, ""
        steps = round(seconds / STEP) if np.isfinite(seconds) else len(loudness_of(move.words))
        if move.words and self._recording is not None and self._recording < len(recordings):
            sound, steps = (
                recordings[self._recording].name,
                len(recordings[self._recording].loudness),
            )
        start, listener = view.step + BREATH_BEFORE, binding.row(move.target)
        speaker, (source, number, _) = binding.row(move.actor), self._line
        heard_by = None if listener == NOTHING else listener
        speech = Speech(speaker, heard_by, start, start + steps, move.words, source, number, sound)
        view.log.add(speech)
        return speech.end + BREATH_AFTER

    def _is_occupied(self, actor: int) -> bool:
        """Whether its legs are needed for something else."""
        dispatch, rows = self._dispatch, self._dispatch.binding.rows[actor]
        return len(rows) == 1 and (
            actor in dispatch.ordered or dispatch.binding.is_seated(int(rows[0]))
        )

    def _attend(self, actor: int, thing: int, squarely: bool) -> None:
        """Look at something, and turn to it if standing idle."""
        dispatch, binding = self._dispatch, self._dispatch.binding
        bodies, row = dispatch.view.bodies, binding.row(actor)
        if binding.world.things[actor].fixed or len(binding.rows[actor]) != 1:
            return
        is_held = binding.world.holder[thing] == actor
        dispatch.layer.gaze[row] = NOTHING if is_held else binding.entity(thing)
        if is_held or self._is_occupied(actor) or binding.target[thing] < 0:
            return
        turn = angle_of(binding.point_of(thing) - bodies.position[row]) - bodies.heading[row]
        if squarely or abs(shortest_turn(turn)) > OVER_THE_SHOULDER:
            self._turning.add(actor)
        dispatch.hold(
            actor, facing(int(binding.target[thing])) if actor in self._turning else WAITING
        )
