"""Filming a scene."""

from dataclasses import replace
from math import inf
from typing import Any

import bpy

from ...core.camera import Brief, Continuity, Shot, ShotList, film, first_difference, style_of
from ...core.camera.continuity import Kind
from ...core.camera.optics import Views
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.take import Take
from ...core.world.work import Work, share
from ..baked.crowds import crowds_in, whole_take
from ..baked.store import store_messages, stored_take
from ..ownership import Transaction, changed_with_data, users_of
from ..scene.filming.cameras import keyed_views
from ..scene.filming.reading import Subject, read_for_filming
from ..scene.roles import Roles
from ..sequences import all_strips
from .crowds.refilming import follow_the_cut
from .filming.changes import Change, check_resized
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
from .filming.pinning import pin_for, what_changed
from .readying import ready

READ_UNTIL = 0.3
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
        if take:
            yield from follow_the_cut(scene, take, filming.cut, undo)
        undo.keep()
        filming.finish(undo)
        filming.messages += undo.commit()
    store_messages(scene, [*(take.messages if take else ()), *filming.messages])
    return filming.messages


class Filming:
    """All that `shoot` does can be undone. `finish` then replaces the last film."""

    def __init__(self, scene: Any, change: Change | None = None, held_until: float = -inf) -> None:
        """Shots that begin before `held_until` follow the action, and stay while they serve.

        Held without end, they are all given up if the director's settings or the seed have changed.
        """
        self.messages: list[Message] = []
        self._scene, self._entries = scene, list[Entry]()
        self._held_until, self._is_a_change = held_until, change is not None
        self._continuity = Continuity.from_text(scene.offbook.continuity)
        earlier = stored_entries(scene)
        dormant = stored_entries(scene, dormant=True)
        self._old = [obj for each in (*earlier, *dormant) for obj in each.equipment]
        self._users = users_of(scene, equipment_in(scene))
        adopt_marker_changes(scene, earlier)
        for index, entry in enumerate(earlier):
            self._decide(index, entry)
        if change:
            change(earlier)
        theirs = marked_by_the_animator(scene) + [replace(e, fate=Fate.KEEP) for e in dormant]
        self._pinned = [e for e in earlier if e.fate != Fate.FREE and not e.by_marker] + theirs
        self._model = scene.offbook.own_camera if earlier else scene.camera

    def shoot(self, take: Take | None, crowds: list[Any], undo: Transaction) -> Work[None]:
        scene = self._scene
        cameras = [e.camera for e in self._pinned if e.camera and not e.is_the_directors]
        reading = read_for_filming(scene, take, crowds, self._model, cameras)
        subject = yield from share(reading, 0, READ_UNTIL)
        brief = self._brief(subject, take)
        shots: ShotList = yield from share(film(subject.stage, subject.take, brief), READ_UNTIL, 1)
        self._entries = [self._entry_for(n, shot, brief) for n, shot in enumerate(shots.shots)]
        self._note_continuity(shots)
        unshot = [
            each for each in self._entries if each.shot.shift is None or each.fate not in STAYING
        ]
        unlit = [entry for entry in self._entries if not self._keeps_lamps(entry, brief)]
        self.messages += [*subject.stage.messages, *shots.messages]
        if self._is_a_change or any(pin.is_loose for pin in brief.pins):
            self.messages += what_changed(shots.shots, brief.pins)
        equipment = Equipment(scene, self._model, self._spare(unshot, unlit), undo)
        for entry in sorted(unshot, key=lambda entry: entry.camera is None):  # each keeps its own
            yield None
            entry.camera = equipment.camera(entry.shot, entry.camera)
        for entry in unlit:
            entry.lamps = [equipment.lamp(entry.shot, lamp) for lamp in entry.shot.lamps]
            entry.lit = entry.shot.frames
            yield None
        self._kept = [entry for entry in self._entries if entry not in unshot]

    @property
    def cut(self) -> list[tuple[Shot, Any]]:
        """Once it has shot: each shot, with its camera."""
        return [(entry.shot, entry.camera) for entry in self._entries]

    def finish(self, undo: Transaction) -> None:
        scene, entries, dormant = self._scene, self._entries, self._dormant()
        retimed: set[Any] = set()
        for entry in self._kept:
            if entry.shot.pin is not None and entry.camera in set(self._old) - retimed:
                was = self._pinned[entry.shot.pin].shot.frames
                later = entry.shot.shift or 0
                shifted = range(was.start + later, was.stop + later)
                now = shifted if entry.fate == Fate.HOLD else entry.shot.frames
                retime(entry.camera, was, now, undo)
                retimed.add(entry.camera)
        for entry in entries:
            for lamp in entry.lamps:
                retime(lamp, entry.lit, entry.shot.frames, undo)
        scene.offbook.own_camera = self._model
        scene.offbook.continuity = self._continuity.to_text() if self._continuity else ""
        store_entries(scene, entries, dormant)
        names = {obj: "Resting Shot" for entry in dormant for obj in entry.equipment}
        for index, entry in enumerate(entries):
            for part, obj in zip(("", *LAMPS), (entry.camera, *entry.lamps), strict=False):
                names[obj] = f"{shot_name(index)} {part.title()}".strip()
        for obj in filter(undo.owns, names):
            rename(obj, names[obj], undo)
        retire(scene, equipment_in(scene) - names.keys(), undo)
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)

    def _brief(self, subject: Subject, take: Take | None) -> Brief:
        """With the shots that are to stay, and what is known of the film that they are from."""
        scene, brief, earlier = self._scene, subject.brief, self._continuity
        is_restyled = earlier and not earlier.style.matches(style_of(subject.stage, brief))
        if is_restyled and self._held_until == inf:
            self._pinned = [
                replace(entry, fate=Fate.KEEP) if entry.fate == Fate.HOLD else entry
                for entry in self._pinned
                if entry.locked or entry.fate != Fate.HOLD
            ]
        pins = tuple(pin_for(entry, self._views_of(entry, subject)) for entry in self._pinned)
        brief = replace(brief, pins=pins)
        if earlier and self._is_a_change:
            return replace(brief, key_side=earlier.key_side)
        if not (earlier and any(pin.is_loose for pin in pins)):
            return brief
        last_take = stored_take(scene)
        moved_from = first_difference(last_take, take) if last_take and take else -inf
        return replace(brief, earlier=earlier, moved_from=moved_from, key_side=earlier.key_side)

    def _views_of(self, entry: Entry, subject: Subject) -> Views | None:
        if entry.camera in subject.cameras:
            return subject.cameras[entry.camera].views(entry.shot.frames)
        if entry.camera is None:
            return None
        return keyed_views(entry.camera, entry.shot.frames, subject.brief.gate, self._scene)

    def _entry_for(self, index: int, shot: Shot, brief: Brief) -> Entry:
        if shot.pin is None:
            return Entry(shot, None)
        was = self._pinned[shot.pin]
        if was.fate == Fate.RESIZE:
            check_resized(shot_name(index), was.shot, shot)
        return replace(was, shot=shot, turned_down=brief.pins[shot.pin].avoid or was.turned_down)

    def _note_continuity(self, shots: ShotList) -> None:
        """A change to one shot heeds no new setting or `Camera:` line, so those are still to do."""
        earlier, now = self._continuity, shots.continuity
        if earlier and now and self._is_a_change:
            acted = (cue for cue in now.cues if cue.kind != Kind.CAMERA)
            asked = (cue for cue in earlier.cues if cue.kind == Kind.CAMERA)
            now = now._replace(style=earlier.style, cues=(*acted, *asked))
        self._continuity = now

    def _keeps_lamps(self, entry: Entry, brief: Brief) -> bool:
        shot = entry.shot
        if not (shot.lamps and entry.lamps):
            return False
        is_as_lit = len(entry.lit) == len(shot.frames) and len(entry.lamps) == len(shot.lamps)
        stays = shot.shift is not None and entry.fate in STAYING and brief.key_side is not None
        return (stays and is_as_lit) or self._is_theirs(entry)

    def _dormant(self) -> list[Entry]:
        listed = {entry.shot.pin for entry in self._entries}
        left_out = (entry for pin, entry in enumerate(self._pinned) if pin not in listed)
        locked = (entry for entry in left_out if entry.locked and not entry.by_marker)
        # A resized shot goes with the action that it showed, unless the film now ends too soon.
        end = self._entries[-1].shot.last
        return [entry for entry in locked if entry.fate != Fate.HOLD or entry.shot.last >= end]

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

    def _decide(self, index: int, entry: Entry) -> None:
        if self._is_theirs(entry):
            if not entry.locked:
                text = f"{shot_name(index)} was changed by hand, so it is now locked and was kept."
                self.messages.append(Message(Level.INFO, text, frame=entry.shot.first))
            entry.locked, entry.is_sized = True, False
        if entry.fate != Fate.FREE:
            return
        is_held = entry.is_the_directors and entry.shot.first < self._held_until
        if is_held and (entry.is_sized or not entry.locked):
            entry.fate = Fate.HOLD
        elif entry.locked or self._is_a_change:
            entry.fate = Fate.KEEP
