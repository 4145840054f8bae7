"""Delay, Shift and Redraw on a character who deals with others, who must follow it.

Such notes are simulated. On anyone else they alter the Take afterwards, which keeps it exact.
"""

from dataclasses import replace

from ..world.dealings import dealings_in
from ..world.notes import MOVING, Note, NoteKind
from ..world.stage import Character, Stage
from ..world.take import Take


def acted_rows(stage: Stage, take: Take) -> set[int]:
    """None in the take of an earlier release, which cannot be played again in part."""
    if take.basis is None:
        return set()
    tied = {*dealings_in(take), *(pin.row for pin in stage.pins)}
    # A note can itself put a dealing past the end of the shot.
    tied |= {row for row, each in enumerate(take.identities) if each in take.basis["acted"]}
    tied |= {span.character for span in take.spans}
    rows = {note.row for note in stage.notes if note.kind in MOVING} & tied
    singles = enumerate(stage.characters)
    return rows & {row for row, each in singles if not (each.track or each.stands_in)}


def with_acted_notes(stage: Stage, take: Take) -> Stage:
    """The very same Stage, if there are none."""
    if not (rows := acted_rows(stage, take)):
        return stage
    characters = list(stage.characters)
    for note in (note for note in stage.notes if note.row in rows):
        characters[note.row] = _noted(characters[note.row], note)
    return replace(stage, characters=tuple(characters))


def _noted(character: Character, note: Note) -> Character:
    if note.kind == NoteKind.DELAY:
        return replace(character, delay=character.delay + note.seconds)
    if note.kind == NoteKind.SHIFT and any(note.offset):
        return replace(character, shift=note.offset)
    return replace(character, route=note.line) if note.kind == NoteKind.ROUTE else character
