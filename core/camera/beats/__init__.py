"""Finds what is going on in a Take, and how much each thing matters."""

from typing import NamedTuple

import numpy as np

from ...world.chance import draw
from ...world.messages import Message
from ...world.stretches import runs
from ..brief import Watch
from ..footage import Footage
from ..idioms import Occasion
from ..naming import Names
from ..places import Places
from ..sight import Sight
from .beat import Beat, Duty
from .cognitive import Rig, run_program
from .crowds import crowd_beats
from .events import event_beats
from .interactions import interaction_beats
from .notes import note_beats
from .pursuit import pursuit_beats
from .talk import conversations, lines_of, talk_beats
from .travel import travel_beats

__all__ = ["Action", "Beat", "Duty", "find_action"]

WHIM = 0.1  # of a weight, so that of two who do the same, one is followed through


class Action(NamedTuple):
    beats: list[Beat]
    duties: list[Duty]
    notes: list[Beat]
    """Those of the beats for which the user has named the shot."""
    messages: list[Message]
    rig: Rig
    """What the camera's program has placed for itself."""


def find_action(footage: Footage, sight: Sight, places: Places, watches: list[Watch]) -> Action:
    names, lines, messages = Names(footage), lines_of(footage), list[Message]()
    found = [
        *talk_beats(footage, lines),
        *travel_beats(footage, sight, places),
        *pursuit_beats(footage, sight),
        *interaction_beats(footage),
        *crowd_beats(footage),
        *event_beats(footage, names, watches, messages),
    ]
    beats = [_weighed(footage, each) for each in found if isinstance(each, Beat) and each.frames]
    rig = Rig()
    if program := footage.brief.program:
        programmed, rig = run_program(footage, program, conversations(footage, lines))
        beats += programmed
    notes = list(note_beats(footage, names, lines, beats, messages))
    duties = [each for each in found if isinstance(each, Duty) and each.frames]
    beats += notes
    return Action(beats + _for_the_gaps(footage, beats), duties, notes, messages, rig)


def _for_the_gaps(footage: Footage, beats: list[Beat]) -> list[Beat]:
    """Every frame needs a camera, even when nobody who matters is there."""
    idle = np.ones(footage.count, dtype=bool)
    for beat in beats:
        idle[beat.frames.start : beat.frames.stop] = False
    fillers = []
    for frames in runs(idle):
        there = footage.present(
            np.array(frames[:: len(frames) // 4 + 1]), np.arange(len(footage.radius))
        )
        row = int(there.sum(axis=0).argmax())
        fillers.append(Beat(Occasion.WAITING, frames, 0.1, "Nothing else is going on", row))
    return fillers


def _weighed(footage: Footage, beat: Beat) -> Beat:
    identity = np.array([footage.stage.character_at(beat.subject).identity])
    whim = WHIM * float(
        draw(footage.stage.seed, identity, "director", turn=beat.frames.start)[0, 0]
    )
    parties = [row for row in (beat.subject, beat.other) if row is not None]
    matters = max(footage.importance(row) for row in parties if not footage.is_thing(row))
    return beat._replace(weight=beat.weight * (1 + whim) * (matters or 1))
