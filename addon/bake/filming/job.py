"""Filming a scene."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from math import inf
from typing import Any

from ....core.camera import Pin, ShotList, film
from ....core.camera.stretches import middle
from ....core.world.messages import Level, Message, OffbookError
from ....core.world.take import Take
from ....core.world.work import Work, share
from ...scene.filming.cameras import WatchedCamera
from ...scene.filming.reading import read_for_filming
from ...scene.roles import Roles
from ..crowds.records import crowds_in, whole_take
from ..store import store_messages
from .clearing import listed_elsewhere, retire
from .equipment import Equipment, rename, retime
from .listing import (
    LAMPS,
    Entry,
    Fate,
    adopt_marker_changes,
    marked_by_the_animator,
    shot_name,
    store_entries,
    stored_entries,
)
from .sealing import TAG, is_ours

READ_UNTIL = 0.3
MOST_TURNED_DOWN = 5  # angles, after which the first comes round again

Change = Callable[[list[Entry]], None]


def film_scene(scene: Any, change: Change | None = None) -> Work[list[Message]]:
    """Film the last bake again. With a change to make to the list, all else in it is kept."""
    take = whole_take(scene)
    roles = Roles(scene)
    if take is None and not any(roles.role(root) == "HERO" for root in roles.characters):
        raise OffbookError("There is nothing to film yet. Bake first, or make a character a Hero.")
    with ExitStack() as undo:
        filming = Filming(scene, change)
        yield from filming.shoot(take, crowds_in(scene, take) if take else [], undo)
        undo.pop_all()
    filming.finish()
    store_messages(scene, [*(take.messages if take else ()), *filming.messages])
    return filming.messages


class Filming:
    """`shoot` only adds, and says how to undo that. `finish` then replaces the last film."""

    def __init__(self, scene: Any, change: Change | None = None, held_until: float = -inf) -> None:
        """Shots that begin before `held_until` stay, if they still show their subjects."""
        self.messages: list[Message] = []
        self._scene, self._entries = scene, list[Entry]()
        earlier = stored_entries(scene)
        dormant = stored_entries(scene, dormant=True)
        self._old = [obj for each in (*earlier, *dormant) for obj in each.equipment]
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

    def shoot(self, take: Take | None, crowds: list[Any], undo: ExitStack) -> Work[None]:
        scene, cameras = self._scene, [entry.camera for entry in self._pinned if entry.camera]
        reading = read_for_filming(scene, take, crowds, self._model, cameras)
        stage, played, brief, watched = yield from share(reading, 0, READ_UNTIL)
        self._pins = tuple(_pin(entry, watched.get(entry.camera)) for entry in self._pinned)
        filming = film(stage, played, replace(brief, pins=self._pins))
        shots: ShotList = yield from share(filming, READ_UNTIL, 1)
        self.messages += [*stage.messages, *shots.messages]
        equipment = Equipment(scene, self._model, listed_elsewhere(scene), undo)
        for shot in shots.shots:
            yield None
            entry = Entry(shot, None)
            if shot.pin is not None:
                was = self._pinned[shot.pin]
                entry = replace(
                    was, shot=shot, turned_down=self._pins[shot.pin].avoid or was.turned_down
                )
            if entry.fate not in {Fate.KEEP, Fate.HOLD} or entry.camera is None:
                entry.camera = equipment.camera(shot)
            if not (shot.lamps and entry.lamps and entry.is_edited):
                entry.lamps = [equipment.lamp(shot, lamp) for lamp in shot.lamps]
                entry.lit = shot.frames
            self._entries.append(entry)

    def finish(self) -> None:
        scene, entries = self._scene, self._entries
        used = {obj for entry in entries for obj in (entry.camera, *entry.lamps)}
        listed = {entry.shot.pin for entry in entries}
        left_out = (entry for pin, entry in enumerate(self._pinned) if pin not in listed)
        dormant = [entry for entry in left_out if entry.locked and not entry.by_marker]
        for entry in self._pinned:
            if is_ours(entry.camera) and entry.camera not in self._old:
                del entry.camera[TAG]  # a copy of one of ours is the animator's own
        retimed: set[Any] = set()
        for entry in entries:
            pin = None if entry.shot.pin is None else self._pinned[entry.shot.pin]
            if pin and pin.camera == entry.camera and entry.camera in set(self._old) - retimed:
                retime(entry.camera, pin.shot.frames, entry.shot.frames)
                retimed.add(entry.camera)
            for lamp in entry.lamps:
                retime(lamp, entry.lit, entry.shot.frames)
        scene.offbook.own_camera = self._model
        store_entries(scene, entries, dormant)
        for obj in {obj for entry in dormant for obj in entry.equipment} - used:
            rename(obj, "Resting Shot")
        retire(scene, set(self._old) - used - {obj for e in dormant for obj in e.equipment})
        _number(entries)
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)

    def _decide(self, index: int, entry: Entry, keeps_all: bool) -> None:
        if entry.is_edited and not entry.locked:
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


def _number(entries: list[Entry]) -> None:
    """In two passes, since a kept camera may have the name that another now needs."""
    named = {
        obj: f"{shot_name(index)} {part.title()}".strip()
        for index, entry in enumerate(entries)
        for part, obj in zip(("", *LAMPS), (entry.camera, *entry.lamps), strict=False)
        if is_ours(obj)
    }
    for obj, name in named.items():
        rename(obj, f"~{name}")
    for obj, name in named.items():
        rename(obj, name)
