"""Filming a scene."""

from dataclasses import replace
from math import inf
from typing import Any

import bpy

from ...core.camera import Pin, Shot, ShotList, film
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.stretches import middle
from ...core.world.take import Take
from ...core.world.work import Work, share
from ..baked.crowds import crowds_in, whole_take
from ..baked.store import store_messages
from ..ownership import Transaction, changed_with_data, users_of
from ..scene.filming.cameras import WatchedCamera
from ..scene.filming.reading import read_for_filming
from ..scene.roles import Roles
from ..sequences import all_strips
from .filming.changes import Change
from .filming.clearing import retire
from .filming.equipment import Equipment, rename, retime
from .filming.listing import (
    LAMPS,
    Entry,
    Fate,
    adopt_marker_changes,
    equipment_in,
    marked_by_the_animator,
    our_markers,
    shot_name,
    store_entries,
    stored_entries,
)
from .readying import ready

READ_UNTIL = 0.3
MOST_TURNED_DOWN = 5  # angles, after which the first comes round again
STAYING = {Fate.KEEP, Fate.HOLD}


def film_scene(scene: Any, change: Change | None = None) -> Work[list[Message]]:
    """Film the last bake again. With a change to make to the list, all else in it is kept."""
    ready(scene)
    take = whole_take(scene)
    roles = Roles(scene)
    if take is None and not any(roles.role(root) == "HERO" for root in roles.characters):
        raise OffbookError("There is nothing to film yet. Bake first, or make a character a Hero.")
    with Transaction(scene) as undo:
        filming = Filming(scene, change)
        yield from filming.shoot(take, crowds_in(scene, take) if take else [], undo)
        undo.keep()
        filming.finish(undo)
        filming.messages += undo.commit()
    store_messages(scene, [*(take.messages if take else ()), *filming.messages])
    return filming.messages


class Filming:
    """All that `shoot` does can be undone. `finish` then replaces the last film."""

    def __init__(self, scene: Any, change: Change | None = None, held_until: float = -inf) -> None:
        """Shots that begin before `held_until` stay, if they still show their subjects."""
        self.messages: list[Message] = []
        self._scene, self._entries = scene, list[Entry]()
        earlier = stored_entries(scene)
        dormant = stored_entries(scene, dormant=True)
        self._old = [obj for each in (*earlier, *dormant) for obj in each.equipment]
        self._users = users_of(scene, equipment_in(scene))
        adopt_marker_changes(scene, earlier)
        for index, entry in enumerate(earlier):
            self._decide(index, entry, keeps_all=change is not None)
            if entry.fate == Fate.FREE and entry.camera and entry.shot.first < held_until:
                entry.fate = Fate.HOLD
        if change:
            change(earlier)
        theirs = marked_by_the_animator(scene) + [replace(e, fate=Fate.KEEP) for e in dormant]
        self._pinned = [e for e in earlier if e.fate != Fate.FREE and not e.by_marker] + theirs
        self._model = scene.offbook.own_camera if earlier else scene.camera

    def shoot(self, take: Take | None, crowds: list[Any], undo: Transaction) -> Work[None]:
        scene, cameras = self._scene, [entry.camera for entry in self._pinned if entry.camera]
        reading = read_for_filming(scene, take, crowds, self._model, cameras)
        stage, played, brief, watched = yield from share(reading, 0, READ_UNTIL)
        self._pins = tuple(_pin(entry, watched.get(entry.camera)) for entry in self._pinned)
        filming = film(stage, played, replace(brief, pins=self._pins))
        shots: ShotList = yield from share(filming, READ_UNTIL, 1)
        self.messages += [*stage.messages, *shots.messages]
        self._entries = [self._entry_for(shot) for shot in shots.shots]
        unshot = [each for each in self._entries if each.fate not in STAYING or not each.camera]
        unlit = [e for e in self._entries if not (e.shot.lamps and e.lamps and self._is_theirs(e))]
        equipment = Equipment(scene, self._model, self._spare(unshot, unlit), undo)
        for entry in unshot:
            yield None
            entry.camera = equipment.camera(entry.shot, entry.camera)
        for entry in unlit:
            entry.lamps = [equipment.lamp(entry.shot, lamp) for lamp in entry.shot.lamps]
            entry.lit = entry.shot.frames
            yield None
        self._kept = [entry for entry in self._entries if entry not in unshot]

    def finish(self, undo: Transaction) -> None:
        scene, entries, dormant = self._scene, self._entries, self._dormant()
        retimed: set[Any] = set()
        for entry in self._kept:
            if entry.shot.pin is not None and entry.camera in set(self._old) - retimed:
                was = self._pinned[entry.shot.pin].shot.frames
                retime(entry.camera, was, entry.shot.frames, undo)
                retimed.add(entry.camera)
        for entry in entries:
            for lamp in entry.lamps:
                retime(lamp, entry.lit, entry.shot.frames, undo)
        scene.offbook.own_camera = self._model
        store_entries(scene, entries, dormant)
        names = {obj: "Resting Shot" for entry in dormant for obj in entry.equipment}
        for index, entry in enumerate(entries):
            for part, obj in zip(("", *LAMPS), (entry.camera, *entry.lamps), strict=False):
                names[obj] = f"{shot_name(index)} {part.title()}".strip()
        for obj in filter(undo.owns, names):
            rename(obj, names[obj], undo)
        retire(scene, equipment_in(scene) - names.keys(), undo)
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)

    def _entry_for(self, shot: Shot) -> Entry:
        if shot.pin is None:
            return Entry(shot, None)
        was = self._pinned[shot.pin]
        return replace(was, shot=shot, turned_down=self._pins[shot.pin].avoid or was.turned_down)

    def _dormant(self) -> list[Entry]:
        listed = {entry.shot.pin for entry in self._entries}
        left_out = (entry for pin, entry in enumerate(self._pinned) if pin not in listed)
        return [entry for entry in left_out if entry.locked and not entry.by_marker]

    def _spare(self, unshot: list[Entry], unlit: list[Entry]) -> list[Any]:
        """What the last film had and this one does not keep, unless it matters to the animator."""
        scene, ours = self._scene, list(our_markers(self._scene).values())
        busy = {marker.camera for marker in scene.timeline_markers if marker not in ours}
        busy |= {getattr(strip, "scene_camera", None) for strip in all_strips(scene)}
        busy |= {obj for obj, users in self._users.items() if users - {scene}}
        for entry in (*self._entries, *self._dormant()):
            busy |= {entry.camera} if entry not in unshot else set()
            busy |= set(entry.lamps) if entry not in unlit else set()
        free = (obj for obj in dict.fromkeys(self._old) if obj not in busy)
        return [obj for obj in free if not changed_with_data(obj)]

    def _is_theirs(self, entry: Entry) -> bool:
        """Whether the animator has changed a shot, or built on its camera or its lamps."""
        users = (user for obj in entry.equipment for user in self._users[obj])
        is_built_on = any(not isinstance(user, bpy.types.Scene) for user in users)
        return bool(is_built_on or entry.label or entry.is_edited)

    def _decide(self, index: int, entry: Entry, keeps_all: bool) -> None:
        if not entry.locked and self._is_theirs(entry):
            entry.locked = True
            text = f"{shot_name(index)} was changed by hand, so it is now locked and was kept."
            self.messages.append(Message(Level.INFO, text, frame=entry.shot.first))
        if entry.fate == Fate.FREE and (entry.locked or keeps_all):
            entry.fate = Fate.KEEP


def _pin(entry: Entry, camera: WatchedCamera | None) -> Pin:
    if camera is None:
        return Pin(entry.shot)
    views = camera.views(entry.shot.frames)
    yaw = float(views.yaw[middle(range(len(views.yaw)))])
    if entry.fate == Fate.ANOTHER_ANGLE:
        return Pin(entry.shot, avoid=(*entry.turned_down, yaw)[-MOST_TURNED_DOWN:])
    if entry.fate == Fate.REFRAME:
        stands_still = not entry.shot.fragment.turns
        return Pin(replace(entry.shot, views=views if stands_still else None), like=yaw)
    return Pin(replace(entry.shot, views=views), is_loose=entry.fate == Fate.HOLD)
