"""From a Take as it was simulated to the Take that is written."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..nav.router import Router
from ..world.arrays import length
from ..world.notes import MOVING
from ..world.packing import round_members
from ..world.stage import Stage
from ..world.take import Take
from ..world.work import Work
from .acted_notes import acted_rows
from .dodging import dodge
from .noting import apply_note, editable, with_original
from .parts import REKEYED, as_played, notes_to_apply, polished_in, with_parts_stored


def revise(take: Take, stage: Stage, router: Router) -> Work[Take]:
    """Apply the notes that were not simulated, and have others make way for what has changed."""
    take = _as_stored(replace(take, parts=()))
    rekeyed = [
        row
        for row, track in stage.tracks.items()
        if length(track.position - take.position[:, row]).max() > REKEYED
    ]
    waiting = [row for row, character in enumerate(stage.characters) if character.stands_in]
    polished = polished_in(take, stage)
    if not (stage.notes or rekeyed or waiting or polished or take.revisions):
        return with_parts_stored(take, stage)
    acted = acted_rows(stage, take)
    notes = [note for note in stage.notes if not (note.row in acted and note.kind in MOVING)]
    notes, skipped = notes_to_apply(stage, notes, router)
    noted = editable(take, stage)
    # A stand-in plays the part as the part's notes leave it, and then takes notes of its own.
    for note in sorted(notes, key=lambda n: (n.row in waiting, n.stand_in is not None)):
        noted = apply_note(noted, note, stage, router)
    noted = replace(noted, messages=(*noted.messages, *skipped))
    rows = {*stage.tracks, *polished, *waiting, *(note.row for note in notes)}
    noted, displaced = as_played(noted, stage)
    moved = {note.row for note in notes if note.kind in MOVING}
    moved |= {note.stand_in for note in notes if note.row in moved and note.stand_in is not None}
    changed = np.array(sorted({*moved, *rekeyed, *displaced}), dtype=int)
    noted, dodgers = yield from dodge(noted, take, changed, stage, router.surface.solids)
    rows.update(dodgers.tolist())
    noted = with_original(_as_stored(noted), take, np.array(sorted(rows), dtype=int))
    return with_parts_stored(noted, stage)


def _as_stored(take: Take) -> Take:
    """Rounded as the file holds it, so that writing it again later gives the very same keys."""
    round_members(take)
    names = ("attention",) if take.crowds else ("position", "heading", "attention")
    arrays = {name: getattr(take, name) for name in names}
    rounded: dict[str, Any] = {
        name: array.astype(np.float32).astype(float)
        for name, array in arrays.items()
        if array is not None
    }
    return replace(take, **rounded)
