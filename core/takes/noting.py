"""Applies a director's notes to a Take, and takes them off again."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..nav.router import Router
from ..nav.solids import Solids
from ..world.arrays import (
    TINY,
    Floats,
    Ints,
    angle_of,
    distances_along,
    interpolated,
    length,
    resample,
)
from ..world.clock import STEPS_PER_SECOND
from ..world.dealings import HAS_A_SEAT, dealings_in
from ..world.interactions import Manner
from ..world.naming import message_about
from ..world.notes import Note, NoteKind
from ..world.stage import Stage
from ..world.take import COLUMNS, RECORDS, Happened, OrderLog, Take
from .detours import clear_of_the_set
from .records import ROWS, renumbered, retimed

CHORD = 0.3  # metres either way, over which the direction of a route is taken
FLOOR_REACH = 0.6  # metres above and below
LINE_SPACING = 0.05  # metres
NO_WAY = "was left as it was, since its note would take it through the set. Move the route clear."
LEFT_BEHIND = (
    "is removed by a note, but not the props or others that it deals with, so they may no longer "
    "meet. Check them, or delete it and Bake instead."
)


def editable(take: Take, stage: Stage) -> Take:
    """A copy to be written in, with the heroes where they now are and the stand-ins off stage."""
    arrays: dict[str, Any] = {
        name: array.copy()
        for name in (*COLUMNS, "attention", "model", "orders")
        if (array := getattr(take, name)) is not None
    }
    take = replace(take, **arrays)
    for row, track in stage.tracks.items():
        take.position[:, row], take.heading[:, row] = track.position, track.heading
        _present(take)[:, row] = True
    waiting = [
        row for row, each in enumerate(stage.characters) if each.stands_in and not each.track
    ]
    _present(take)[:, waiting] = False
    return take


def apply_note(
    take: Take, note: Note, stage: Stage, router: Router, sized_as: int | None = None
) -> Take:
    """It writes in the Take's arrays. `sized_as` is the Stage's row, if the Take's is another."""
    row = note.row
    if note.stand_in is not None:
        return _stand_in(take, row, note.stand_in, note.stand_in in stage.tracks)
    if note.kind == NoteKind.LOOK:
        take.model[row] = note.model
        return take
    tie = dealings_in(take).get(row)
    if note.kind == NoteKind.REMOVE:
        _present(take)[:, row] = False
        take = _warned(take, stage, row, LEFT_BEHIND) if _is_missed(take, row) else take
        return renumbered(take, ROWS, lambda each: None if each == row else each)
    if tie and not (note.kind == NoteKind.DELAY and tie == HAS_A_SEAT):
        return _warned(take, stage, row, f"takes no such note, since {tie}. Change its goals.")
    if note.kind == NoteKind.DELAY:
        return _delay(take, row, round(note.seconds * STEPS_PER_SECOND))
    return _moved(take, note, stage, router, row if sized_as is None else sized_as)


def with_original(noted: Take, original: Take, rows: Ints) -> Take:
    """The noted Take, holding what some rows were before, so that notes can be taken off."""
    columns: dict[str, Any] = {
        name: array[:, rows] for name in COLUMNS if (array := getattr(original, name)) is not None
    }
    columns |= {"model": original.model[rows], "attention": original.attention}
    return replace(noted, unnoted=replace(original, identities=tuple(rows.tolist()), **columns))


def without_notes(take: Take) -> Take:
    if (original := take.unnoted) is None:
        return take
    rows, restored = list(original.identities), dict[str, Any]()
    for name in COLUMNS:
        if (array := getattr(take, name)) is not None:
            restored[name] = array.copy()
            restored[name][:, rows] = getattr(original, name)
    restored["model"] = take.model.copy()
    restored["model"][rows] = original.model
    whole = {
        name: getattr(original, name) for name in (*RECORDS, "messages", "attention", "orders")
    }
    return replace(take, unnoted=None, **restored, **whole)


def route_of(take: Take, row: int) -> Floats:
    """By step. Before it enters and after it leaves, it is where it does so."""
    if take.present is None or not take.present[:, row].any():
        return take.position[:, row].astype(float)
    there = np.flatnonzero(take.present[:, row])
    latest = np.searchsorted(there, np.arange(take.clock.steps), side="right") - 1
    return take.position[there[np.maximum(latest, 0)], row].astype(float)


def _present(take: Take) -> Any:
    assert take.present is not None
    return take.present


def _stand_in(take: Take, row: int, stand_in: int, is_polished: bool) -> Take:
    for name in () if is_polished else COLUMNS:
        if (array := getattr(take, name)) is not None:
            array[:, stand_in] = array[:, row]
    if take.attention is not None and row < len(take.identities):
        take.attention[:, stand_in] = take.attention[:, row]
    _present(take)[:, row] = False
    take.orders[take.orders[:, OrderLog.ROW] == row, OrderLog.ROW] = stand_in
    return renumbered(take, ROWS, lambda each: stand_in if each == row else each)


def _delay(take: Take, row: int, steps: int) -> Take:
    source = np.clip(np.arange(take.clock.steps) - steps, 0, take.clock.steps - 1)
    for name in (*COLUMNS, "attention"):
        if (array := getattr(take, name)) is not None and row < array.shape[1]:
            array[:, row] = array[source, row]
    take.orders[take.orders[:, OrderLog.ROW] == row, OrderLog.STEP] += steps
    return retimed(take, row, steps)


def _moved(take: Take, note: Note, stage: Stage, router: Router, sized_as: int) -> Take:
    row, before = note.row, take.position[:, note.row].copy()
    line = route_of(take, row) + note.offset if note.line is None else note.line
    flies = take.aloft is not None and bool(take.aloft[:, row].any())
    way = clear_of_the_set(line, stage, router, sized_as, flies)
    if way is None:
        return _warned(take, stage, sized_as, NO_WAY)
    if note.line is None and way is line:
        take.position[:, row] += note.offset
    else:
        _reroute(take, row, way)
    _settle(take, row, before, router.surface.solids)
    return take


def _reroute(take: Take, row: int, line: Floats) -> None:
    """It keeps its timing: at each step it is the same share of the way along."""
    old, line = route_of(take, row), resample(line, LINE_SPACING)
    walked, along = distances_along(old), distances_along(line)
    stations = walked / max(walked[-1], TINY) * along[-1]
    take.position[:, row] = interpolated(line, along, stations)
    turn = _direction(stations, along, line) - _direction(walked, walked, old)
    take.heading[:, row] += np.unwrap(turn)


def _direction(stations: Floats, along: Floats, line: Floats) -> Floats:
    ahead = interpolated(line, along, stations + CHORD)
    behind = interpolated(line, along, stations - CHORD)
    return angle_of(ahead - behind)


def _settle(take: Take, row: int, before: Floats, solids: Solids) -> None:
    """Keep a walker as near the ground as it was, which on stairs is not quite on it."""
    position = take.position[:, row]
    floor = solids.floor_near(position.astype(float), FLOOR_REACH, FLOOR_REACH)
    walks = ~np.isnan(floor) & (True if take.aloft is None else ~take.aloft[:, row])
    if not walks.any() or not length(position - before).any():
        return
    # A running mean over a stride turns a stair's steps into its slope.
    walked = distances_along(position)
    samples = np.interp(
        walked[:, None] + np.linspace(-CHORD, CHORD, 7) / 2, walked[walks], floor[walks]
    )
    position[walks, 2] = samples.mean(axis=1)[walks]


def _is_missed(take: Take, row: int) -> bool:
    """Whether someone or something is left waiting for one who is taken out."""
    pairs = [(each.giver, each.taker) for each in take.handovers]
    pairs += [(act.character, act.partner) for act in take.acts]
    throws = [u.character for u in take.uses if u.manner == Manner.THROW and u.amount > 0]
    takes = [e.character for e in take.events if e.kind in (Happened.CAUGHT, Happened.CONSUMED)]
    others = {*throws, *takes, *(each.entity for each in take.destroyed)}
    return row in others or any(row in pair and None not in pair for pair in pairs)


def _warned(take: Take, stage: Stage, row: int, words: str) -> Take:
    return replace(take, messages=(*take.messages, message_about(stage, row, 0, words)))
