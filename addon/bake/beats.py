"""Gives a note on a beat, and bakes it. If that is stopped or fails, the note is taken back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ...core.takes.legs import Leg, legs_of, nearest_leg, place_among
from ...core.takes.retiming import SAME_LENGTH, Retiming, nearest_timing, tail_of
from ...core.world.arrays import Floats
from ...core.world.beats import Beat, quoted
from ...core.world.clock import STEP, STEPS_PER_SECOND, Clock
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.take import Take
from ...core.world.work import Work
from ..baked.store import show_first, stored_take, tell
from ..scene.settings import values_of
from ..spatial.geometry import metres_per_unit
from .job import bake_scene


def retime_beat(scene: Any, index: int, first: int, last: int) -> Work[list[Message]]:
    take, beat, holder = beat_to_pin(scene, index)
    if last < first:
        raise OffbookError(
            f"{quoted(beat.label)} must end after it begins. Give a later last frame."
        )
    clock = take.clock
    if first >= clock.last_frame:
        raise OffbookError(f"Frame {first} is past the shot's end. Extend the frame range first.")
    timing = nearest_timing(take.beats, beat, step_at(clock, first), step_at(clock, last))
    text = why_not_met(scene, take, beat, timing)
    with _changing_notes(scene):
        note = _note_on(scene, holder, beat, "RETIME")
        is_stretched = abs(timing.end - timing.start - beat.end + beat.start) > SAME_LENGTH
        note.first, note.overlaps = frame_at(clock, timing.start), "\n".join(timing.overlaps)
        if is_stretched or (beat.is_timed and not note.length):
            note.length = frame_at(clock, timing.end) - note.first
            note.leg, note.tail = beat.leg, tail_of(beat) * STEP
        messages = yield from bake_scene(scene)
    limits = [Message(Level.INFO, text, holder.name, frame_at(clock, timing.start))] * bool(text)
    tell(scene, limits)
    show_first(scene, limits)
    return [*limits, *messages]


def add_waypoint(scene: Any, index: int, location: Floats, moved: int = -1) -> Work[list[Message]]:
    """With the place of a note in the list, that waypoint is `moved` there instead."""
    take, beat, holder = beat_to_pin(scene, index)
    scale, notes = metres_per_unit(scene), scene.offbook.notes
    leg = nearest_leg(_travel_of(take, beat, holder), location * scale)
    with _changing_notes(scene):
        if moved < 0:
            others = waypoint_notes(scene, holder, beat, leg.number)
            points = np.array([notes[k].location[:] for k in others]).reshape(-1, 3)
            place = place_among(leg, points * scale, location * scale)
            _new_note(scene, holder, beat, "WAYPOINT").leg = leg.number
            moved = [*others, len(notes) - 1][place]
            notes.move(len(notes) - 1, moved)
        notes[moved].location, scene.offbook.active_note = location, moved
        return (yield from bake_scene(scene))


def move_mark(
    scene: Any, index: int, location: Floats, heading: float | None
) -> Work[list[Message]]:
    take, beat, holder = beat_to_pin(scene, index)
    leg = _travel_of(take, beat, holder)[-1]
    with _changing_notes(scene):
        note = _note_on(scene, holder, beat, "MARK")
        note.leg, note.location = leg.number, location
        if heading is not None:
            note.is_turned, note.heading = True, heading
        return (yield from bake_scene(scene))


def beat_to_pin(scene: Any, index: int) -> tuple[Take, Beat, Any]:
    """With the last bake's Take, and the object that plays it. It refuses one that is fixed."""
    take, listed = stored_take(scene), scene.offbook.beats
    if take is None or not 0 <= index < min(len(listed), len(take.beats)):
        raise OffbookError(f"There is no beat {index}. Bake, and pick one in the Timeline.")
    beat, holder = take.beats[index], listed[index].character
    if reason := why_fixed(scene, beat, holder):
        raise OffbookError(reason, holder.name if holder else "")
    return take, beat, holder


def why_fixed(scene: Any, beat: Beat, holder: Any) -> str:
    if holder is None or holder.name not in scene.objects:
        return f"Whoever played {quoted(beat.label)} is no longer in the scene. Bake again."
    if holder.offbook.lock_motion or holder.offbook.role == "HERO":
        return f"{holder.name} is locked or keyed by hand, so its beats stay. Unlock or Clear it."
    if any(note.stand_in == holder for note in scene.offbook.notes):
        return f"{holder.name} plays another's part. Give it a Delay, Shift or Redraw note instead."
    if not beat.key:
        return (
            f"{holder.name} chose {quoted(beat.label)} for itself, by a table, a program or an "
            "event. Change that, or give it a Delay, Shift or Redraw note."
        )
    return ""


def why_not_met(scene: Any, take: Take, beat: Beat, timing: Retiming) -> str:
    """Why a beat stops short of the time that was asked, if it does."""
    if before := timing.held_by:
        who = scene.offbook.beats[take.beats.index(before)].character
        whose = f"{who.name}'s {quoted(before.label)}" if who else quoted(before.label)
        when = f"{whose} {'ends' if before.end <= timing.start else 'begins'}"
        frame = frame_at(take.clock, timing.start)
        return f"{quoted(beat.label)} cannot begin before frame {frame}, when {when}."
    if timing.is_shortest:
        frames = frame_at(take.clock, timing.end) - frame_at(take.clock, timing.start)
        return f"{quoted(beat.label)} cannot be played in less than {frames} frames."
    return ""


def waypoint_notes(scene: Any, holder: Any, beat: Beat, leg: int | None = None) -> list[int]:
    """The places of those that are in use, in the order in which they are passed."""
    own = _notes_on(scene, holder, beat, "WAYPOINT")
    notes = scene.offbook.notes
    return [k for k in own if notes[k].enabled and leg in (None, notes[k].leg)]


def step_at(clock: Clock, frame: float) -> int:
    return round(clock.seconds(frame) * STEPS_PER_SECOND)


def frame_at(clock: Clock, step: int) -> int:
    return round(clock.frame(step * STEP))


def _travel_of(take: Take, beat: Beat, holder: Any) -> list[Leg]:
    if not (legs := legs_of(take, beat)):
        raise OffbookError(
            f"{holder.name} walks to nothing in {quoted(beat.label)}. Pick a beat in which a "
            "single character walks somewhere, or give it a Redraw note.",
            holder.name,
        )
    return legs


def _notes_on(scene: Any, holder: Any, beat: Beat, kind: str) -> list[int]:
    """A clause is timed as a whole, whichever of its subjects was dragged."""
    return [
        place
        for place, note in enumerate(scene.offbook.notes)
        if (note.kind, note.beat) == (kind, beat.key)
        and (kind == "RETIME" or note.object == holder)
    ]


def _note_on(scene: Any, holder: Any, beat: Beat, kind: str) -> Any:
    """The beat's one note of a kind, in use. One that was switched off begins anew."""
    settings = scene.offbook
    for place in _notes_on(scene, holder, beat, kind):
        if settings.notes[place].enabled:
            settings.active_note = place
            return settings.notes[place]
        settings.notes.remove(place)
        break
    return _new_note(scene, holder, beat, kind)


def _new_note(scene: Any, holder: Any, beat: Beat, kind: str) -> Any:
    settings = scene.offbook
    note, settings.active_note = settings.notes.add(), len(settings.notes) - 1
    note.kind, note.object, note.beat, note.label = kind, holder, beat.key, beat.label
    return note


@contextmanager
def _changing_notes(scene: Any) -> Iterator[None]:
    notes = scene.offbook.notes
    before = [values_of(note) for note in notes]
    try:
        yield
    except BaseException:
        notes.clear()
        for values in before:
            note = notes.add()
            for name, value in values.items():
                setattr(note, name, value)
        raise
