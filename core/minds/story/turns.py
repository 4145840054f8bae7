"""A beat whose turn has come: what it waits for, and what is left when the shot ends."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...vocabulary.referents import Memory
from ...vocabulary.things import NOTHING
from ...world.spans import CAMERA
from .beats import Beat, Thread
from .conditions import Awaited
from .dispatch import Dispatch
from .player import Player
from .reading import UNREAD
from .syntax import Line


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
    delayed_until: float | None = None
    """The second for which a note's delay has it wait, once all else is ready."""
    is_delayed: bool = False


def due_at(dispatch: Dispatch, beat: Beat) -> float:
    cue, clock = beat.clause.cue, dispatch.view.stage.clock
    if beat.timing:
        return beat.timing.start
    if cue.frame is not None:
        return clock.seconds(cue.frame)
    return cue.time.at(clock.fps) if cue.time else -np.inf


def is_queued(turn: Turn) -> bool:
    return turn.is_cast and not turn.players and turn.delayed_until is None


def awaited_by(turn: Turn) -> Awaited | None:
    moves = [player.awaits for player, _ in turn.players]
    return turn.cue or (moves[0].until if moves and moves[0] and all(moves) else None)


def may_come(dispatch: Dispatch, wait: Awaited) -> bool:
    """Whether something other than a story might yet make a condition hold."""
    stage, binding = dispatch.view.stage, dispatch.binding
    if any(each.table or each.program for each in stage.directed) and wait.is_open_to_others:
        return True
    cast = [stage.character_at(binding.row(k)) for k in wait.about if binding.row(k) != NOTHING]
    targets = [stage.targets[k] for k in binding.target[list(wait.about)] if k >= 0]
    is_driven = any(each.track or each.goals or each.table or each.program for each in cast)
    return is_driven or any(target.track is not None for target in targets)


class Unfinished(NamedTuple):
    """What is left of one text."""

    line: Line
    owner: str
    awaits: str
    """The condition that it is held up by, if any."""
    done: int
    left: int
    """Both count beats."""


def unfinished(threads: Iterable[Thread], turns: dict[Beat, Turn]) -> list[Unfinished]:
    found = []
    for thread in threads:
        if left := [
            beat for beat in thread.unfinished() if beat.clause.verb not in {UNREAD, CAMERA}
        ]:
            wait = awaited_by(turns[left[0]]) if left[0] in turns else None
            counts = len(thread.beats) - len(left), len(left)
            found.append(Unfinished(left[0].line, thread.owner, wait.text if wait else "", *counts))
    return found
