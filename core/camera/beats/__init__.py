"""Finds what is going on in a Take, and how much each thing matters."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...world.chance import draw
from ...world.messages import Message
from ...world.stretches import middle, overlap, runs
from ..brief import Watch
from ..footage import Footage
from ..idioms import FACE_TO_FACE, TALKS, Occasion
from ..naming import Names
from ..places import Places
from ..sight import Sight
from .acting import acting_beats
from .beat import Beat, Duty
from .cognitive import Rig, run_program
from .crowds import crowd_beats
from .events import event_beats
from .intentions import intention_beats
from .interactions import interaction_beats
from .notes import note_beats
from .pursuit import pursuit_beats
from .reactions import reaction_beats
from .talk import conversations, lines_of, talk_beats
from .travel import travel_beats

__all__ = ["Action", "Beat", "Duty", "find_action"]

WHIM = 0.1  # of a weight, so that of two who do the same, one is followed through
BACKGROUND = 0.45  # of a weight
AMBIENT = set(Occasion) - TALKS - {Occasion.EVENT, Occasion.CROWD_REACTION}
STILL_TALKING = 6.0  # seconds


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
        *acting_beats(footage),
        *reaction_beats(footage),
        *intention_beats(footage),
        *crowd_beats(footage),
        *event_beats(footage, names, watches, messages),
    ]
    beats = [each for each in found if isinstance(each, Beat) and each.frames]
    leads = {span.character for span in footage.take.spans}
    beats = [_weighed(footage, each, leads) for each in _with_partners(footage, beats)]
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


def _with_partners(footage: Footage, beats: list[Beat]) -> Iterator[Beat]:
    """One who gestures by itself in the midst of a talk is still playing to someone."""
    talks = [beat for beat in beats if beat.occasion in FACE_TO_FACE and beat.other is not None]
    for beat in beats:
        if beat.other is not None or not (beat.is_reaction or beat.occasion == Occasion.ACTING):
            yield beat
            continue
        lately = footage.around(beat.frames, STILL_TALKING, STILL_TALKING)
        own = (
            t for t in talks if beat.subject in (t.subject, t.other) and overlap(t.frames, lately)
        )
        at = middle(beat.frames)
        talk = min(own, key=lambda t: max(t.frames.start - at, at - t.frames.stop), default=None)
        other = talk and (talk.other if talk.subject == beat.subject else talk.subject)
        is_there = other is not None and footage.figure(other).present[at]
        yield beat._replace(other=other if is_there else None)


def _weighed(footage: Footage, beat: Beat, leads: set[int]) -> Beat:
    """Where there is a story, those who are not in it are the background."""
    parties = [r for r in (beat.subject, beat.other) if r is not None and not footage.is_thing(r)]
    identity = np.array([footage.stage.character_at(parties[0]).identity])
    whim = WHIM * float(
        draw(footage.stage.seed, identity, "director", turn=beat.frames.start)[0, 0]
    )
    matters = max(map(footage.importance, parties))
    if leads and leads.isdisjoint(parties) and matters == 1 and beat.occasion in AMBIENT:
        return beat._replace(weight=beat.weight * (1 + whim) * BACKGROUND, tension=0.0)
    return beat._replace(weight=beat.weight * (1 + whim) * (matters or 1))
