"""The story mind: begins each line when its turn and its cue have come, and plays it."""

from functools import lru_cache

from ...orders.view import View
from ...vocabulary.nouns import Nouns
from ...vocabulary.referents import Note, Refusal, Surroundings
from ...vocabulary.things import NOTHING
from ...world.clips import NO_CLIP
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.messages import Level
from ...world.semantics import Semantics
from ...world.spans import CAMERA, Span
from ...world.stage import THINK_EVERY, Stage
from ...world.take import Decision
from .beat_sheet import entry_for
from .beats import Beat, BeatState, Thread
from .binding import SceneBinding
from .conditions import awaited
from .dispatch import Dispatch
from .header import header_problems
from .idle_moves import IdleMoves
from .lookahead import Lookahead
from .meanings import Channel, Part, Planner
from .moves import Move, pause
from .player import Player
from .reading import ASIDE_VERB, UNREAD, Owned, aside_note, read_script, spoken_clauses
from .rehearsal import Rehearsal, rehearse
from .syntax import Length
from .turns import Turn, Unfinished, awaited_by, due_at, is_queued, may_come, unfinished
from .wings import hand_out_props

DEADLOCK = 2 * STEPS_PER_SECOND  # steps for which everyone may wait for everyone else
REFERS_TO = "refers to"
"""Among a Decision's reasons."""
LATE = 0.25  # seconds
ASIDE_PAUSE = Length(2.0)


def texts_of(stage: Stage) -> list[Owned]:
    """The scene's story, and then each character's own, by name."""
    own = [Owned(each.story, each.name) for each in stage.directed if each.story]
    return [*([Owned(stage.story)] if stage.story else []), *sorted(own, key=lambda o: o.owner)]


def rehearsal_of(stage: Stage) -> Rehearsal:
    """A bake asks several times. What it is given is shared, and must not be changed."""
    return _rehearsed(tuple(texts_of(stage)), stage.semantics)


@lru_cache(1)
def _rehearsed(texts: tuple[Owned, ...], semantics: Semantics) -> Rehearsal:
    return rehearse(read_script(texts, semantics.things), semantics)


class Stories:
    """It takes up a Stage that is swapped in between steps, with whatever lines were added."""

    def __init__(self) -> None:
        self._stage: Stage | None = None
        self._dispatch: Dispatch | None = None
        self._threads: dict[tuple[str, str], Thread] = {}
        self._turns: dict[Beat, Turn] = {}
        self._busy: dict[tuple[int, Channel], Beat] = {}
        self._uses: list[tuple[int, str, int]] = []
        self._idle = 0
        self._idle_moves = IdleMoves()
        self._ahead: Lookahead | None = None
        """None, unless people are restless."""

    @property
    def is_over(self) -> bool:
        """Whether every line so far has been acted or given up."""
        return all(thread.is_over for thread in self._threads.values())

    def decide(self, view: View) -> None:
        if view.stage is not self._stage:
            self._read(view)
        if (dispatch := self._dispatch) is None:
            return
        dispatch.layer.gesture[:], dispatch.layer.gaze[:] = NO_CLIP, NOTHING
        if view.thinks:
            dispatch.binding.watch_doorways()
        if self._ahead:
            self._idle_moves.keep_up(dispatch, self._ahead)
        for turn in [turn for turn in self._turns.values() if turn.players]:
            self._play(dispatch, turn)
        for thread in self._threads.values():
            for beat in thread.reached():
                self._try_to_begin(dispatch, thread, beat)
        self._break_deadlock(dispatch)
        dispatch.settle()

    def unfinished(self) -> list[Unfinished]:
        return unfinished(self._threads.values(), self._turns)

    def _read(self, view: View) -> None:
        stage = self._stage = view.stage
        if not texts_of(stage):
            return
        rehearsal = rehearsal_of(stage)
        script = rehearsal.script
        world = Surroundings(stage.semantics, Nouns(script.kinds))
        binding = SceneBinding(view, world)
        if self._dispatch is None:
            self._dispatch = Dispatch(view, binding)
        else:
            world.came_in, self._dispatch.binding = self._dispatch.binding.world.came_in, binding
        for _, move in rehearsal.moves if not self._threads else ():
            hand_out_props(self._dispatch, move)
        self._planner = Planner(world, script.definitions)
        problems = header_problems(script, world)
        timings = {pin.beat: pin.timing for pin in stage.pins if pin.timing}
        for story in script.stories:
            key = story.source, story.owner
            self._threads.setdefault(key, Thread(story, self._uses)).rewrite(story)
            problems += story.problems
            for beat in self._threads[key].beats:
                beat.timing = timings.get(beat.key)
        for message in problems:
            view.log.say(message.text, message)
        self._turns = {beat: turn for beat, turn in self._turns.items() if turn.players}
        self._spoken = list(spoken_clauses(script))
        if stage.semantics.restlessness:
            self._ahead = Lookahead(self._threads.values(), self._planner, rehearsal.found)

    def _try_to_begin(self, dispatch: Dispatch, thread: Thread, beat: Beat) -> None:
        try:
            turn = self._turns.get(beat) or self._reach(dispatch, thread, beat)
            is_ready = self._is_cued(dispatch, turn) and self._is_free(dispatch, turn)
            if is_ready and not self._is_delayed(dispatch, turn):
                self._begin(dispatch, turn)
                self._play(dispatch, turn)
                if self._ahead and beat.clause.quote and turn.players:
                    self._idle_moves.stir(
                        dispatch, self._ahead, beat, turn.players[0][0].part.target
                    )
        except Refusal as refusal:
            dispatch.say(beat.line, Level.WARNING, str(refusal), thread.owner)
            self._abandon(thread, beat)

    def _reach(self, dispatch: Dispatch, thread: Thread, beat: Beat) -> Turn:
        turn = Turn(thread, beat, thread.memory_for(beat), dispatch.view.step)
        if state := beat.clause.cue.when:
            dispatch.binding.catch_up()
            asker = (turn.memory.subjects or [NOTHING])[0]
            turn.cue = awaited(state, self._planner.world, turn.memory, asker)
        self._turns[beat] = turn
        return turn

    def _is_cued(self, dispatch: Dispatch, turn: Turn) -> bool:
        view, cue = dispatch.view, turn.beat.clause.cue
        if turn.cue:
            if not (view.thinks and dispatch.holds(turn.cue)):
                return False
            turn.cue, turn.reached_at = None, view.step
        delay = cue.delay.at(view.stage.clock.fps) if cue.delay and not turn.beat.timing else 0.0
        due = max(due_at(dispatch, turn.beat), turn.reached_at * STEP) + delay
        return view.now + STEP / 2 >= due

    def _is_free(self, dispatch: Dispatch, turn: Turn) -> bool:
        """Whether its subjects have finished whatever else needs the same part of them."""
        beat, clause = turn.beat, turn.beat.clause
        if clause.verb in {CAMERA, UNREAD, ASIDE_VERB}:
            return True
        if not turn.is_cast:
            dispatch.binding.catch_up()
            actors, notes = self._planner.subjects(clause, turn.memory, turn.thread.owner)
            beat.subjects, turn.is_cast = [actor for actor in actors if actor != NOTHING], True
            self._tell(dispatch, turn, notes)
        recorded = (dispatch.recorded_span(actor, clause.text) for actor in beat.subjects)
        if any(span and span.start > dispatch.view.step for span in recorded):
            return False
        channel = self._planner.channel_of(clause)
        return not any((actor, channel) in self._busy for actor in beat.subjects)

    def _is_delayed(self, dispatch: Dispatch, turn: Turn) -> bool:
        """A note's delay holds back a character's first beat, and those with times of their own."""
        view, beat = dispatch.view, turn.beat
        if turn.delayed_until is None:
            rows = [dispatch.binding.row(actor) for actor in beat.subjects]
            begun = set() if beat.clause.cue.is_timed else {s.character for s in view.log.spans}
            delays = [view.stage.character_at(row).delay for row in rows if row not in begun]
            turn.delayed_until = view.now + (0.0 if beat.timing else max(delays, default=0.0))
            turn.is_delayed = turn.delayed_until > view.now
        return view.now + STEP / 2 < turn.delayed_until

    def _begin(self, dispatch: Dispatch, turn: Turn) -> None:
        view, beat, clause = dispatch.view, turn.beat, turn.beat.clause
        if clause.verb == UNREAD:
            self._abandon(turn.thread, beat)
            return
        parts = self._parts(dispatch, turn)
        beat.stands_by = False
        beat.state, beat.mentions = BeatState.PLAYING, turn.memory.since_start()
        for actor in beat.subjects:
            self._busy[actor, self._planner.channel_of(clause)] = beat
        is_late = clause.cue.is_timed and view.now > max(due_at(dispatch, beat), 0) + LATE
        if is_late and not (beat.timing or turn.is_delayed):
            text = (
                f"'{clause.text}' begins late, as what comes before it had not ended. Cue it later."
            )
            dispatch.say(beat.line, Level.WARNING, text)
        last, things = view.stage.clock.steps - 1, self._planner.world.things
        recording = next((k for k, each in enumerate(self._spoken) if each is clause), None)
        for part in parts:
            self._tell(dispatch, turn, part.notes)
            row = dispatch.binding.row(part.actor)
            target = "" if part.target == NOTHING else things[part.target].name
            where = beat.line.source, beat.line.number, row
            span = Span(*where, part.verb, target, view.step, last, clause.text, False)
            recorded = dispatch.recorded_span(part.actor, clause.text)
            channel = self._planner.channel_of(clause)
            entry = entry_for(dispatch, turn, part, channel) if row >= 0 else None
            player = Player(dispatch, beat, part, recording, recorded, entry)
            turn.players.append((player, view.log.add(span)))
            if 0 <= row < len(view.stage.characters):
                reasons = {"line": beat.line.number, "plan": [self._told(m) for m in part.moves]}
                reasons |= {
                    "text": beat.line.source,
                    REFERS_TO: [things[k].name for k in part.found],
                }
                view.log.add(Decision(view.step, row, "story", clause.text, reasons))

    def _parts(self, dispatch: Dispatch, turn: Turn) -> list[Part]:
        clause, world = turn.beat.clause, self._planner.world
        if clause.verb == CAMERA:
            return [Part(NOTHING, CAMERA)]
        if clause.verb == ASIDE_VERB:
            return [Part(NOTHING, "wait", moves=[pause(ASIDE_PAUSE)], notes=[aside_note(clause)])]
        dispatch.binding.catch_up()
        came_in, claims, parts = dict(world.came_in), world.claimed_by.copy(), []
        try:
            for actor in turn.beat.subjects or [NOTHING]:
                parts.append(self._planner.part(clause, turn.memory, actor))
                dispatch.binding.catch_up()
        except Refusal:
            world.claimed_by[:] = claims
            raise
        finally:
            world.came_in = came_in
        return parts

    def _told(self, move: Move) -> str:
        about = "" if move.target == NOTHING else self._planner.world.things[move.target].name
        return f"{move.deed.name.lower().replace('_', ' ')} {about or move.place}".strip()

    def _tell(self, dispatch: Dispatch, turn: Turn, notes: list[Note]) -> None:
        for note in notes:
            dispatch.say(turn.beat.line, note.level, note.text, turn.thread.owner)

    def _play(self, dispatch: Dispatch, turn: Turn) -> None:
        view, claims = dispatch.view, self._planner.world.claimed_by
        for player, place in list(turn.players):
            if not player.play():
                span = view.log.spans[place]
                view.log.amend(place, span._replace(end=view.step, done=not player.failed))
                turn.players.remove((player, place))
                turn.beat.ended_at = view.step
                claims[claims == player.part.actor] = NOTHING
                turn.has_failed |= player.failed
        if not turn.players and turn.beat in self._turns:
            self._finish(turn.beat)
            if turn.has_failed:
                turn.thread.abandon(turn.beat)

    def _abandon(self, thread: Thread, beat: Beat) -> None:
        self._finish(beat)
        thread.abandon(beat)

    def _finish(self, beat: Beat) -> None:
        beat.state = BeatState.OVER
        self._turns.pop(beat, None)
        self._busy = {key: other for key, other in self._busy.items() if other is not beat}

    def _break_deadlock(self, dispatch: Dispatch) -> None:
        """When every line waits for something that only another could bring about, drop one."""
        waits = [awaited_by(turn) for turn in self._turns.values() if not is_queued(turn)]
        is_hopeless = bool(waits) and all(
            wait and not (may_come(dispatch, wait) or any(map(dispatch.is_followed, wait.about)))
            for wait in waits
        )
        self._idle = self._idle + 1 if is_hopeless else 0
        if self._idle > THINK_EVERY and self._let_later_lines_by():
            self._idle = 0
        if self._idle < DEADLOCK:
            return
        self._idle = 0
        turn, *others = (turn for turn in self._turns.values() if awaited_by(turn))
        rest = " and ".join(f"line {other.beat.line.number} waits too" for other in others[:2])
        wait = awaited_by(turn)
        assert wait is not None
        text = (
            f"it waits for '{wait.text}', which nothing is left to bring about"
            f"{f', while {rest}' if rest else ''}. Have an earlier line do that."
        )
        if turn.cue:
            dispatch.say(turn.beat.line, Level.WARNING, text, turn.thread.owner)
            self._abandon(turn.thread, turn.beat)
        for player, _ in turn.players:
            player.stop(text)

    def _let_later_lines_by(self) -> bool:
        """`When Mia arrives, Ana waves.` may come before the line that brings Mia."""
        for turn in self._turns.values():
            beat, has_more = turn.beat, turn.thread.beats[-1].opens > turn.beat.opens
            if turn.cue and has_more and beat.number == beat.opens and not beat.stands_by:
                beat.stands_by = True
                return True
        return False
