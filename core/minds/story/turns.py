"""A beat whose turn has come: what it waits for, and what is left when the shot ends."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from ...vocabulary.referents import Memory
from ...vocabulary.things import NOTHING
from ...world.messages import Fix, Level, Remedy
from ...world.spans import CAMERA
from ...world.speech import loudness_of
from ...world.stage import STEP
from .beats import Beat, Thread
from .conditions import Awaited
from .dispatch import Dispatch
from .player import Player
from .reading import UNREAD
from .syntax import Clause

SECONDS_A_BEAT = 8.0  # a generous guess, besides speech, at how long each that is left would take


@dataclass(eq=False)
class Turn:
    """A beat that has been reached and is not over."""

    thread: Thread
    beat: Beat
    memory: Memory
    reached_at: int
    cue: Awaited | None = None
    is_cast: bool = False
    has_failed: bool = False
    players: list[tuple[Player, int]] = field(default_factory=list)
    """Each with the place of its span."""


def due_at(dispatch: Dispatch, beat: Beat) -> float:
    cue, clock = beat.clause.cue, dispatch.situation.stage.clock
    if cue.frame is not None:
        return clock.seconds(cue.frame)
    return cue.time.at(clock.fps) if cue.time else -np.inf


def is_queued(turn: Turn) -> bool:
    return turn.is_cast and not turn.players


def awaited_by(turn: Turn) -> Awaited | None:
    moves = [player.awaits for player, _ in turn.players]
    return turn.cue or (moves[0].until if moves and moves[0] and all(moves) else None)


def may_come(dispatch: Dispatch, wait: Awaited) -> bool:
    """Whether something other than a story might yet make a condition hold."""
    stage, binding = dispatch.situation.stage, dispatch.binding
    if any(each.table or each.program for each in stage.directed) and wait.is_open_to_others:
        return True
    cast = [stage.character_at(binding.row(k)) for k in wait.about if binding.row(k) != NOTHING]
    targets = [stage.targets[k] for k in binding.target[list(wait.about)] if k >= 0]
    is_driven = any(each.track or each.goals or each.table or each.program for each in cast)
    return is_driven or any(target.track is not None for target in targets)


def _guess(dispatch: Dispatch, clause: Clause, recordings: dict[int, int]) -> float:
    """Seconds."""
    stage, number = dispatch.situation.stage, recordings.get(id(clause))
    asked = sum(each.at(stage.clock.fps) for each in (clause.lasts, clause.cue.delay) if each)
    if number is None:
        return asked + SECONDS_A_BEAT
    recorded = [each.loudness for each in stage.semantics.recordings[number : number + 1]]
    return asked + 1 + STEP * len(next(iter(recorded), loudness_of(clause.quote or "")))


def report_unfinished(
    dispatch: Dispatch,
    threads: Iterable[Thread],
    turns: dict[Beat, Turn],
    recordings: dict[int, int],
) -> None:
    clock = dispatch.situation.stage.clock
    for thread in threads:
        left = [beat for beat in thread.unfinished() if beat.clause.verb not in {UNREAD, CAMERA}]
        if not left:
            continue
        wait = awaited_by(turns[left[0]]) if left[0] in turns else None
        if wait:
            text = f"the shot ends while it still waits for '{wait.text}'. Check that it can."
            dispatch.say(left[0].line, Level.WARNING, text, thread.owner)
            continue
        start = max(dispatch.situation.now, *(due_at(dispatch, beat) for beat in left))
        frame = clock.frame_by(
            start + sum(_guess(dispatch, beat.clause, recordings) for beat in left)
        )
        text = (
            f"the shot ends on frame {clock.last_frame}, before this line does. The story "
            f"needs until about frame {frame}. Extend the frame range."
        )
        message = left[0].line.message(Level.WARNING, text, thread.owner)
        dispatch.post(replace(message, fix=Fix(Remedy.EXTEND_RANGE, (frame,))))
