"""The director's notes, as the Stage's."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...core.world.arrays import distances_along
from ...core.world.messages import Level, Message
from ...core.world.notes import PINNED, Note, NoteKind
from ...core.world.stage import Stage
from ..spatial.geometry import curve_line
from .characters import Member
from .pins import pins_of
from .targets import SHORTEST_CURVE, Unusable

STANDS_IN = {"LOOK", "PROMOTE"}


def with_notes(
    stage: Stage, scene: Any, members: list[Member], crowds: list[Any], scale: float
) -> tuple[Stage, tuple[Message, ...]]:
    """And a warning for each that is skipped.

    A stand-in keeps off the stage even while its note is switched off.
    """
    if not scene.offbook.notes:
        return stage, ()
    places = {obj: row for row, m in enumerate(members) for obj in (m.root, m.holder)}
    places |= {obj: place for place, obj in enumerate(crowds, start=len(members))}
    notes, pinned, stand_ins, messages = [], [], set(), []
    for number, settings in enumerate(scene.offbook.notes, start=1):
        if settings.kind in STANDS_IN:
            stand_ins.add(places.get(settings.stand_in))
        try:
            if settings.enabled and NoteKind[settings.kind] in PINNED:
                pinned.append((_pinned_row(stage, settings, places), settings))
            elif settings.enabled:
                notes.append(_note(stage, settings, places, members, scale))
        except Unusable as problem:
            subject = settings.object.name if settings.object else ""
            messages.append(
                Message(Level.WARNING, f"Note {number} was skipped: {problem}", subject)
            )
    characters = tuple(
        replace(each, stands_in=True, goals=()) if row in stand_ins else each
        for row, each in enumerate(stage.characters)
    )
    pins = pins_of(pinned, stage.clock, scale)
    return replace(stage, characters=characters, notes=tuple(notes), pins=pins), tuple(messages)


def _pinned_row(stage: Stage, settings: Any, places: dict[Any, int]) -> int:
    """One who is locked keeps the pins that it was baked with, so that its partners do too."""
    if (place := places.get(settings.object)) is None:
        raise Unusable("its character is no longer in the scene. Remove the note.")
    return int(np.searchsorted(stage.casting, place))


def _note(
    stage: Stage, settings: Any, places: dict[Any, int], members: list[Member], scale: float
) -> Note:
    place = places.get(settings.object)
    if place is None:
        raise Unusable("its character is no longer in the scene. Remove the note.")
    is_member = place >= len(stage.characters)
    has_a_part = not is_member and members[place].is_kept and not _stands_in(settings)
    note = Note(NoteKind[settings.kind], _row(stage, place, settings.member, has_a_part))
    if note.kind == NoteKind.DELAY:
        return replace(note, seconds=settings.frames / stage.clock.fps)
    if note.kind == NoteKind.SHIFT:
        x, y, z = (each * scale for each in settings.offset)
        return replace(note, offset=(x, y, z))
    if note.kind == NoteKind.ROUTE:
        curve = settings.curve  # a deleted one lives on while the note points at it
        is_curve = curve is not None and curve.type == "CURVE" and curve.users_scene
        line = curve_line(curve, scale) if is_curve else np.zeros((0, 3))
        if len(line) < 2 or distances_along(line)[-1] < SHORTEST_CURVE:
            raise Unusable("it has no Curve with any length. Pick one, or remove the note.")
        return replace(note, line=line)
    if note.kind == NoteKind.LOOK and is_member:
        models = stage.crowds[place - len(stage.characters)].models
        return replace(note, model=(settings.look - 1) % len(models))
    if note.kind == NoteKind.PROMOTE and settings.stand_in not in places:
        raise Unusable("it has no promoted character. Remove the note, and press Promote.")
    if settings.kind in STANDS_IN:
        stand_in = places.get(settings.stand_in, len(stage.characters))
        if stand_in >= len(stage.characters) or stand_in == place:
            raise Unusable("its Played By must be another agent. Pick one, or remove the note.")
        return replace(note, stand_in=stand_in)
    return note


def _stands_in(settings: Any) -> bool:
    notes = settings.id_data.offbook.notes
    return any(each.kind in STANDS_IN and each.stand_in == settings.object for each in notes)


def _row(stage: Stage, place: int, member: int, has_a_part: bool) -> int:
    """One with a part keeps the notes that it was baked with, which only its part can tell."""
    character, rows = stage.directed[place], np.flatnonzero(stage.casting == place)
    crowd = stage.crowds[place - len(stage.characters)] if place >= len(stage.characters) else None
    if (character.track and not has_a_part) or (crowd and crowd.kept):
        raise Unusable(f"{character.name} is locked or keyed by hand, so it stays as it is.")
    if crowd and member > len(rows):
        raise Unusable(f'"{character.name}" now has no member {member}. Raise its Count again.')
    return int(rows[member - 1 if crowd else 0])
