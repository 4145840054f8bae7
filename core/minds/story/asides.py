"""Speech, looks and gestures, which go on over whatever else a character is doing."""

import numpy as np

from ...acting import ACTIONS
from ...orders.arbitration import NO_MIND
from ...orders.interactions.acts import is_humanoid, note, plays_as_a_clip, steps_for, why_not
from ...vocabulary.things import NOTHING
from ...world.arrays import angle_of, length, shortest_turn
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.feelings import speech_pace
from ...world.interactions import Act, Manner, Use, as_point
from ...world.messages import Level
from ...world.reaction import reaction_times
from ...world.speech import loudness_of
from ...world.take import Event, Happened, Speech, VoiceOver
from .dispatch import Dispatch
from .feeling import felt_by, stir, stirred_by_words
from .moves import WAITING, Aside, Move, facing
from .syntax import Line

SECONDS = {Aside.LOOK: 2.0, Aside.POINT: 2.0, Aside.NOD: 1.2, Aside.SHAKE: 1.4, Aside.GLANCE: 3.0}
USUAL_CLIP = 2.0  # seconds
BREATH_BEFORE, BREATH_AFTER = 5, 7  # steps
STRETCH = np.array([0.6, 1.6])  # of its usual length: the least and most that a speech can take
OVER_THE_SHOULDER = np.radians(55)
"""For anything further round, it turns its body."""
BEHIND, EARSHOT = np.radians(75), 4.0
"""The same for one who is not spoken to, and within how many metres."""


class Asides:
    """One player's."""

    def __init__(
        self, dispatch: Dispatch, line: Line, recording: int | None, is_directed: bool
    ) -> None:
        """A line that `is_directed` says with what feeling it is spoken."""
        self._is_directed = is_directed
        self._dispatch, self._line, self._recording = dispatch, line, recording
        self._turning: set[int] = set()
        self._bystanders: set[int] = set()
        self._begun = 0
        self._use: int | None = None
        """Its place among the log's uses."""
        self._act: int | None = None
        """Or among its acts."""

    def begin(self, move: Move, seconds: float) -> float:
        """Returns the step at which it ends. `seconds` is infinite if the line gives none."""
        view, binding = self._dispatch.view, self._dispatch.binding
        row, now = binding.row(move.actor), view.step
        self._turning, self._bystanders, self._begun = set(), set(), now
        self._use = self._act = None
        if move.deed == Aside.SAY:
            return self._speak(move, seconds)
        if move.deed == Aside.SAY_UNSEEN:
            return self._speak_unseen(move, seconds)
        # A look that names an action is only a look for those who cannot act it.
        if move.words in ACTIONS and (move.deed == Aside.CLIP or is_humanoid(view, row)):
            action = ACTIONS[move.words]
            if reason := why_not(view, row, action.name):
                self._dispatch.say(
                    self._line, Level.WARNING, f"{view.name(row)} {reason}", view.name(row)
                )
                return now
            if np.isfinite(seconds) or not move.until:
                seconds = steps_for(view, row, action, seconds if move.lasts else 0) * STEP
            if is_humanoid(view, row) and not plays_as_a_clip(view, row, action.name):
                last = round(
                    min(now + seconds / STEP, view.stage.clock.steps + action.keys.exit_steps)
                )
                self._act = note(view, Act(row, action.name, now, last))
                return now + seconds * STEPS_PER_SECOND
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

    def within_reason(self, move: Move, seconds: float) -> float:
        """The time to give a move that is to be over in so long. Speech has its limits."""
        if move.deed != Aside.SAY:
            return seconds
        spoken, usual = (
            seconds - (BREATH_BEFORE + BREATH_AFTER) * STEP,
            len(loudness_of(move.words)),
        )
        return (
            float(np.clip(spoken, *(usual * STEP * STRETCH))) if move.words else max(spoken, STEP)
        )

    def keep_up(self, move: Move) -> None:
        """Call at every step."""
        if move.deed == Aside.SAY_UNSEEN:
            return
        dispatch, binding = self._dispatch, self._dispatch.binding
        rows = binding.rows[move.actor]
        if self._act is not None:
            dispatch.hold(move.actor, WAITING)
        elif move.deed == Aside.CLIP and self._use is None:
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
        if move.deed == Aside.SAY:
            self._turn_bystanders(move)

    def end(self, move: Move) -> None:
        view, binding = self._dispatch.view, self._dispatch.binding
        if self._use is not None:
            view.log.amend(self._use, view.log.uses[self._use]._replace(end=view.step))
        if self._act is not None and move.until:
            act = view.log.acts[self._act]
            end = view.step + ACTIONS[act.action].keys.exit_steps
            view.log.amend(self._act, act._replace(end=min(act.end, end)))
        if move.deed == Aside.SAY:
            view.log.add(Event(view.now, binding.row(move.actor), Happened.SPOKE, ""))

    def _turn_bystanders(self, move: Move) -> None:
        """One who is near, with nothing to do, turns round if its head cannot."""
        dispatch, binding = self._dispatch, self._dispatch.binding
        view, speaker = dispatch.view, binding.row(move.actor)
        if view.thinks:
            rows, bodies = np.arange(len(view.stage.characters)), view.bodies
            apart = bodies.position[speaker] - bodies.position[rows]
            is_behind = np.abs(shortest_turn(angle_of(apart) - bodies.heading[rows])) > BEHIND
            is_idle = (
                (view.arbiter.holder[rows] == NO_MIND) & ~bodies.is_held[rows] & (rows != speaker)
            )
            spoken = self._begun + BREATH_BEFORE
            delays = reaction_times(view.stage.seed, bodies.identity[rows], spoken)
            has_heard = (length(apart) < EARSHOT) & (view.step >= spoken + delays)
            for row in rows[is_behind & is_idle & has_heard].tolist():
                spans = (span for span in reversed(view.log.spans) if span.character == row)
                has_turned_away = next((span.verb == "face" for span in spans), False)
                if is_humanoid(view, row) and not has_turned_away:
                    self._bystanders.add(binding.world.index[view.name(row)])
        for bystander in self._bystanders if binding.target[move.actor] >= 0 else ():
            dispatch.hold(bystander, facing(int(binding.target[move.actor])))

    def _layer_the_rest(self, move: Move) -> None:
        view = self._dispatch.view
        row, last = self._dispatch.binding.row(move.actor), view.stage.clock.steps
        self._use = view.log.add(Use(row, Manner.CLIP, view.step, last, clip=move.words))

    def _speak(self, move: Move, seconds: float) -> float:
        view, binding = self._dispatch.view, self._dispatch.binding
        speaker = binding.row(move.actor)
        mood = None if self._is_directed else stirred_by_words(view, speaker, move.words)
        stirred = mood and stir(view, speaker, mood, view.stage.clock.steps)
        name, pace = binding.world.things[move.actor].name, speech_pace(felt_by(view, speaker))
        steps, sound = self._as_recorded(name, move.words, seconds, pace)
        start, listener = view.step + BREATH_BEFORE, binding.row(move.target)
        source, number, _ = self._line
        heard_by = None if listener == NOTHING else listener
        speech = Speech(speaker, heard_by, start, start + steps, move.words, source, number, sound)
        view.log.add(speech)
        if isinstance(stirred, int):
            view.log.amend(stirred, view.log.feelings[stirred]._replace(end=speech.end))
        return speech.end + BREATH_AFTER

    def _speak_unseen(self, move: Move, seconds: float) -> float:
        view = self._dispatch.view
        steps, sound = self._as_recorded(move.place, move.words, seconds, pace=1)
        start = view.step + BREATH_BEFORE
        view.log.add(VoiceOver(move.place, start, start + steps, move.words, sound))
        return start + steps + BREATH_AFTER

    def _as_recorded(self, name: str, words: str, seconds: float, pace: float) -> tuple[int, str]:
        """How many steps a speech takes, and the name of its recording if it has one."""
        semantics = self._dispatch.view.stage.semantics
        if words and (recording := semantics.recording_for(name, words, self._recording)):
            return len(recording.loudness), recording.name
        return round(seconds / STEP if np.isfinite(seconds) else len(loudness_of(words)) / pace), ""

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
