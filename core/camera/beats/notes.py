"""Shots that were asked for by name: `Camera: close-up on Mia.`"""

from collections.abc import Iterator

import numpy as np

from ...world.clock import STEP
from ...world.messages import Level, Message, OffbookError
from ...world.spans import CAMERA
from ...world.stretches import middle, overlap
from ..brief import Note
from ..footage import Footage
from ..language import KNOWN_WORDS, parse_shot
from ..naming import Names
from ..setups import PAST_THE_OTHER
from ..vocabulary import Placement
from .beat import Beat
from .crowds import party_of
from .talk import Line

REASON = "Camera: "
ASKED_FOR = 12.0
SHORTEST_NOTE, USUAL = 1.5, 3.0  # seconds
FOLLOWS_WITHIN = 0.5  # seconds from a note to the line that it is for


def note_beats(
    footage: Footage, names: Names, lines: list[Line], others: list[Beat], messages: list[Message]
) -> Iterator[Beat]:
    """A note holds through the line that follows it, and never beyond the next note."""
    notes = sorted([*footage.brief.notes, *_story_notes(footage)], key=lambda note: note.seconds)
    starts = [max(footage.frame_at(note.seconds), 0) for note in notes]
    actions = [footage.during(span.start, span.end) for span in footage.take.spans]
    actions += [line.frames for line in lines]
    for note, start, limit in zip(notes, starts, [*starts, footage.count][1:], strict=True):
        soon = footage.around(range(start, start), FOLLOWS_WITHIN / 4, FOLLOWS_WITHIN)
        ends = [each.stop for each in actions if each and each.start in soon]
        stop = max(
            min(ends, default=start + footage.frames(USUAL)), start + footage.frames(SHORTEST_NOTE)
        )
        frames = range(start, min(stop, limit, footage.count))
        try:
            beat = _beat(footage, names, note, frames or footage.whole[-1:], others)
        except OffbookError as error:
            text = f"{error} That shot was left to the director. {KNOWN_WORDS}"
            messages.append(Message(Level.WARNING, text, frame=footage.first + start))
            continue
        if frames and beat:
            yield beat


def _story_notes(footage: Footage) -> list[Note]:
    return [
        Note(span.words, span.start * STEP, f'"{span.source}", line {span.line}')
        for span in footage.take.spans
        if span.verb == CAMERA
    ]


def _beat(
    footage: Footage, names: Names, note: Note, frames: range, others: list[Beat]
) -> Beat | None:
    stage = footage.stage
    named = [each.name for each in stage.directed] + [each.name for each in stage.targets]
    try:
        framing, on, past = parse_shot(note.words, named)
    except OffbookError as error:
        raise OffbookError(f"{note.where}: {error}") from None
    going_on = sorted(others, key=lambda beat: -beat.weight * len(overlap(beat.frames, frames)))
    rows = [row for word in on for row in _rows_called(footage, names, word, note, frames)]
    other = _rows_called(footage, names, past, note, frames)[0] if past else None
    if not rows:
        parties = (row for beat in going_on for row in (beat.subject, beat.other))
        rows = [row for row in parties if row not in (None, other) and row is not None][:1]
        if going_on and framing.placement not in PAST_THE_OTHER:
            rows += going_on[0].group
    if not rows:
        return None
    subject, *company = dict.fromkeys(rows)
    if other is None and company:
        other = company[0] if len(company) == 1 else None
    elif other is None:
        pairs = (
            b for b in going_on if middle(frames) in b.frames and subject in (b.subject, b.other)
        )
        other = next((b.other if b.subject == subject else b.subject for b in pairs), None)
        if other is not None and framing.placement == Placement.FIXED and not framing.fragment:
            framing = framing._replace(placement=Placement.INTERNAL)
    reason = REASON + note.words.strip()
    other = None if other == subject else other
    return Beat(framing, frames, ASKED_FOR, reason, subject, other, tuple(company))


def _rows_called(footage: Footage, names: Names, word: str, note: Note, frames: range) -> list[int]:
    found = np.flatnonzero(names.mask(word, note.where))
    bodies = found[found < len(footage.radius)]
    party = party_of(footage, bodies, frames) if len(bodies) > 1 else ()
    return list(party) or [int(found[0])]
