"""The ShotList as the scene stores it, and its markers on the timeline."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any

from ....core.camera import Shot, ShotList
from ....core.camera.shots import Tie
from ....core.camera.vocabulary import Fragment, Placement, Rule, Size
from ....core.world.messages import OffbookError
from ...ownership import Kind, changed_with_data, owned
from ...scene.timeline import clock_of, rendered_shot, shot_clock

LAMPS = ("key", "fill", "rim")


class Fate(Enum):
    """What the next filming does with a shot."""

    FREE = 0
    KEEP = 1
    REFRAME = 2
    """Its frames have changed, so it is shot again from the same side, unless it still serves."""
    ANOTHER_ANGLE = 3
    HOLD = 4
    """It follows the action, and is kept unless it now breaks a rule."""
    RESIZE = 5


@dataclass(eq=False)
class Entry:
    shot: Shot
    camera: Any
    lamps: list[Any] = field(default_factory=list)
    locked: bool = False
    by_marker: bool = False
    """One of the animator's own markers asks for it."""
    turned_down: tuple[float, ...] = ()
    is_sized: bool = False
    """It was locked for the sake of its size or its cut, so its camera may be replaced."""
    fate: Fate = Fate.FREE
    lit: range = range(0)
    """The frames on which its lamps are keyed to be on."""
    label: str = ""
    """What the animator has called its marker."""
    ours: Collection[Any] = ()
    """All the cameras and lamps that Offbook owns in its scene."""

    @property
    def equipment(self) -> list[Any]:
        """What Offbook made for it."""
        return [obj for obj in (self.camera, *self.lamps) if obj in self.ours]

    @cached_property
    def is_edited(self) -> bool:
        return any(map(changed_with_data, self.equipment))

    @property
    def is_the_directors(self) -> bool:
        """Whether its camera is just as the director made it."""
        return self.camera in self.ours and not self.is_edited


def shot_name(index: int) -> str:
    return f"Shot {index + 1:02d}"


def equipment_in(scene: Any) -> set[Any]:
    return set(owned(scene, Kind.CAMERA, Kind.LAMP))


def stored_entries(scene: Any, dormant: bool = False) -> list[Entry]:
    """The film's shots, or the locked ones that it has no room for, less what was deleted."""
    ours, present = equipment_in(scene), set(scene.objects)
    return [
        Entry(
            shot_of(item),
            item.camera if _is_camera(present, item.camera) else None,
            [lamp for name in LAMPS if (lamp := getattr(item, name)) in present],
            item.locked,
            item.by_marker,
            tuple(json.loads(item.turned_down or "[]")),
            item.is_sized and item.locked,
            lit=range(item.first, item.last + 1),
            label=item.name,
            ours=ours,
        )
        for item in (scene.offbook.dormant_shots if dormant else scene.offbook.shots)
    ]


def stored_shots(scene: Any) -> ShotList:
    """The cut list of the last filming. `scene.offbook.shots` has each one's camera."""
    return ShotList(tuple(map(shot_of, scene.offbook.shots)), clock_of(scene).fps)


def entries_to_show(scene: Any) -> list[Entry]:
    """As they render, with whatever the animator has done to their markers."""
    entries = stored_entries(scene)
    if not entries:
        raise OffbookError(
            f'There are no shots yet in "{scene.name}". Press Film, or tick Film and press Bake.'
        )
    adopt_marker_changes(scene, entries)
    return [replace(entry, shot=rendered_shot(scene, entry.shot)) for entry in entries]


def our_markers(scene: Any) -> dict[int, Any]:
    """By the shot's place in the list.

    A marker cannot be tagged in Blender 5, so each is known by two of its name, its camera and its
    frame. The animator may have changed the third.
    """
    markers = list(scene.timeline_markers)
    alike: dict[tuple[str, Any], set[int]] = defaultdict(set)
    for place, marker in enumerate(markers):
        for sign in _signs(marker.name, marker.camera, marker.frame):
            alike[sign].add(place)
    found: dict[int, Any] = {}
    taken: set[int] = set()
    for index, item in enumerate(scene.offbook.shots):
        signs = _signs(item.name or shot_name(index), item.camera, item.first)
        likeness = Counter(place for sign in signs for place in alike[sign] - taken)
        best = min(likeness, key=lambda place: (-likeness[place], place), default=-1)
        if not item.by_marker and likeness[best] >= 2:
            found[index] = markers[best]
            taken.add(best)
    return found


def store_entries(scene: Any, entries: list[Entry], dormant: list[Entry]) -> None:
    """In place of the last list, and of its markers."""
    settings, markers = scene.offbook, scene.timeline_markers
    for marker in our_markers(scene).values():
        markers.remove(marker)
    settings.shots.clear()
    settings.dormant_shots.clear()
    for entry in dormant:
        _fill_in(settings.dormant_shots.add(), entry)
    for index, entry in enumerate(entries):
        _fill_in(settings.shots.add(), entry)
        if not entry.by_marker:
            marker = markers.new(entry.label or shot_name(index), frame=entry.shot.first)
            marker.camera, marker.select = entry.camera, False
    settings.active_shot = min(settings.active_shot, max(len(entries) - 1, 0))


def move_cut(entries: list[Entry], index: int, frame: int) -> None:
    """Begin a shot on another frame, and lock it and the one before."""
    before, after = entries[index - 1 : index + 1]
    before.shot = replace(before.shot, last=frame - 1, ties=(before.shot.ties[0], None))
    after.shot = replace(after.shot, first=frame, ties=(None, after.shot.ties[1]))
    for entry in (before, after):
        entry.is_sized |= entry.is_the_directors and not entry.locked
        entry.locked, entry.fate = True, Fate.REFRAME if entry.is_the_directors else Fate.KEEP


def adopt_marker_changes(scene: Any, entries: list[Entry]) -> None:
    """A marker that was dragged has moved a cut. One that was rebound has changed a camera."""
    for index, marker in our_markers(scene).items():
        entry = entries[index]
        entry.label = "" if marker.name == shot_name(index) else marker.name
        if marker.camera != entry.camera and _is_camera(set(scene.objects), marker.camera):
            put_in(entry, marker.camera)
        earliest = entries[index - 1].shot.first + 1
        if (
            index
            and marker.frame != entry.shot.first
            and earliest <= marker.frame <= entry.shot.last
        ):
            move_cut(entries, index, marker.frame)


def put_in(entry: Entry, camera: Any) -> None:
    entry.camera, entry.locked, entry.fate = camera, True, Fate.KEEP
    entry.is_sized = False
    framing: dict[str, Any] = {"placement": Placement.FIXED, "fragment": Fragment.STATIC}
    entry.shot = replace(entry.shot, **framing, reason="Your own camera", digest="")
    vars(entry).pop("is_edited", None)  # it was found for the other camera


def marked_by_the_animator(scene: Any) -> list[Entry]:
    """Each of their own camera markers begins a shot of the usual length."""
    shot = shot_clock(scene)
    lasts = round(scene.offbook.shot_length * shot.fps)
    ours = set(our_markers(scene).values())
    theirs = (each for each in scene.timeline_markers if each.camera and each not in ours)
    return [
        Entry(
            Shot(
                marker.frame,
                marker.frame + lasts - 1,
                subject="",
                other="",
                size=Size.FULL_SHOT,
                placement=Placement.FIXED,
                fragment=Fragment.STATIC,
                reason=f'Your marker "{marker.name}"',
            ),
            marker.camera,
            locked=True,
            by_marker=True,
            fate=Fate.KEEP,
        )
        for marker in theirs
        if shot.first_frame <= marker.frame <= shot.last_frame and marker.camera.type == "CAMERA"
    ]


def shot_of(item: Any) -> Shot:
    first, last = (tie and Tie(*tie) for tie in json.loads(item.ties or "[null, null]"))
    return Shot(
        item.first,
        item.last,
        item.subject,
        item.other,
        Size[item.size],
        Placement[item.placement],
        Fragment[item.fragment],
        item.reason,
        tuple(sorted(Rule[name] for name in item.broken)),
        (first, last),
        digest=item.digest,
        telling=item.telling,
    )


def _signs(name: str, camera: Any, frame: int) -> list[tuple[str, Any]]:
    return [("name", name), ("frame", frame), *([("camera", camera)] if camera else [])]


def _is_camera(present: set[Any], obj: Any) -> bool:
    """Blender lets a marker be bound to any object."""
    return obj in present and obj.type == "CAMERA"


def _fill_in(item: Any, entry: Entry) -> None:
    shot = entry.shot
    item.name = entry.label
    item.first, item.last, item.reason = shot.first, shot.last, shot.reason
    item.subject, item.other, item.size = shot.subject, shot.other, shot.size.name
    item.placement, item.fragment = shot.placement.name, shot.fragment.name
    item.broken = {rule.name for rule in shot.broken}
    item.ties, item.turned_down = json.dumps(shot.ties), json.dumps(entry.turned_down)
    item.camera, item.locked, item.by_marker = entry.camera, entry.locked, entry.by_marker
    item.is_sized, item.digest, item.telling = entry.is_sized, shot.digest, shot.telling
    for name, lamp in zip(LAMPS, entry.lamps, strict=False):
        setattr(item, name, lamp)
