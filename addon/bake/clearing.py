"""Clear: takes away what bakes wrote, and asks first where that would lose anything."""

from typing import Any

import bpy

from ...core.world.messages import Level, Message, OffbookError
from .. import baked, ownership
from ..ownership import Kind, Transaction
from ..rigs import RigCache
from ..rigs.record import our_tracks
from ..scene.props import CARRIERS
from ..scene.roles import Roles, ancestors
from .changes import forget_scene
from .crowds import records as crowds
from .duplicates import adopt_duplicates, is_duplicate
from .filming.clearing import clear_shots, kept_shots
from .motion import remove_motion
from .performance import clear_performance, performance_edited
from .readying import ready
from .sounds import restore_doppler, speakers_of
from .store import store_messages, store_take
from .stories import clear_stories
from .stories.mouths import mouth_edited, mouths_of, remove_mouths
from .stories.subtitles import subtitles_in

_MADE = (Kind.MEMBERS, Kind.CAMERA, Kind.LAMP, Kind.SPEAKER, Kind.SCATTERED, Kind.STAND_IN)
_LEFT_TO_USERS = {"CAMERA", "LIGHT"}


class Clearing:
    """What clearing some objects takes in. With none given, it is the whole scene."""

    def __init__(self, scene: Any, chosen: list[Any] | None = None) -> None:
        ready(scene)
        self._scene, self._is_whole = scene, chosen is None
        objects = _baked_by_offbook(scene) if chosen is None else _with_props(scene, chosen)
        self._objects, cleared = objects, set(objects)
        everyone = crowds.baked_crowds(scene)
        self._members = [each for each in everyone if cleared & {each, crowds.crowd_of(each)}]
        moved = (obj for obj in _baked_by_offbook(scene) if baked.motion_of(obj))
        self._is_all = self._members == everyone and cleared.issuperset(moved)
        ours = set(ownership.owned(scene, Kind.DATA))
        originals = (
            obj for obj in objects if baked.motion_of(obj) in ours or not is_duplicate(obj)
        )
        identities = [obj.offbook.identity for obj in originals]
        self._made = [*self._members, *speakers_of(scene, identities)]
        if self._is_all:
            kinds = set(_MADE) - (set() if self._is_whole else {Kind.CAMERA, Kind.LAMP})
            self._made = [*ownership.owned(scene, *kinds), *subtitles_in(scene)]

    def losses(self) -> list[Message]:
        """What the animator should agree to first, the gravest at the top."""
        scene = self._scene
        moved = [obj for obj in self._objects if baked.motion_of(obj)]
        edited = [*with_edited_keys(self._objects), *filter(mouth_edited, moved)]
        found = [(obj, "has baked keys that were edited by hand") for obj in edited]
        changed = [*filter(ownership.changed_with_data, self._made)]
        changed += filter(crowds.is_edited, self._members)
        found += [(block, "was changed by hand") for block in dict.fromkeys(changed)]
        found += self._in_use()
        areas = filter(None, map(crowds.crowd_of, self._members))
        found += [(obj, "is locked") for obj in (*moved, *areas) if obj.offbook.lock_motion]
        for obj, other in ownership.shared_with(scene, [*moved, *self._members]).items():
            found.append((obj, f'is also in the scene "{other.name}", which would lose its bake'))
        losses = [Message(Level.WARNING, f'"{b.name}" {text}.', b.name) for b, text in found]
        texts = kept_shots(scene) if self._is_whole else []
        if scene.offbook.approved and (moved or self._members):
            texts.append("This take is approved.")
        return losses + [Message(Level.WARNING, text) for text in texts]

    def carry_out(self, discard_edits: bool) -> None:
        scene = self._scene
        if not discard_edits and (losses := self.losses()):
            raise OffbookError(
                f"{losses[0].text} To clear it anyway, confirm in the panel or pass "
                "discard_edits=True.",
                losses[0].subject,
            )
        with Transaction(scene) as undo:
            for stand_in in ownership.owned(scene, Kind.STAND_IN):
                undo.amend(stand_in)
            adopt_duplicates(self._objects, undo, even_if_changed=True)
            unbake(self._objects, undo)
            for obj in self._objects:
                crowds.show_area(obj)
            crowds.remove_members(self._members, undo)
            cameras = clear_shots(scene, undo) if self._is_whole else set()
            undo.discard(set(self._made) - cameras)
            if self._is_all:
                clear_stories(scene, undo)
                _forget_bake(scene)
            undo.commit(discard_edits)
        if self._is_all and not scene.offbook.shots and not scene.offbook.dormant_shots:
            ownership.release_all(scene)

    def _in_use(self) -> list[tuple[Any, str]]:
        """An edit's cameras are left to it, and what another scene has is told of apart."""
        made = [block for block in self._made if getattr(block, "type", "") not in _LEFT_TO_USERS]
        made = list(set(made).difference(ownership.shared_with(self._scene, made)))
        ours = {*self._made, *ownership.owned(self._scene, Kind.DATA)}
        return [
            (block, f'is used by "{min(user.name for user in users - ours)}"')
            for block, users in ownership.users_of(self._scene, made).items()
            if users - ours
        ]


def clear_scene(scene: Any, discard_edits: bool = False) -> None:
    Clearing(scene).carry_out(discard_edits)


def unbake_copies(scene: Any, copies: list[Any]) -> None:
    with Transaction(scene) as undo:
        adopt_duplicates(copies, undo, even_if_changed=True)
        unbake(copies, undo)
        undo.commit(discard_edits=True)


def with_edited_keys(objects: list[Any]) -> list[Any]:
    performers, cache = set(_performers_among(objects)), RigCache()
    return [
        obj
        for obj in objects
        if baked.is_edited(obj) or (obj in performers and performance_edited(obj, cache))
    ]


def unbake(objects: list[Any], undo: Transaction) -> None:
    """Take the baked keys and strips off some objects. Call it when nothing more can fail."""
    moved = [obj for obj in objects if baked.motion_of(obj)]
    performers = _performers_among(objects)
    bare = [obj for obj in moved if not baked.had_animation(obj)]
    for obj in moved:
        remove_motion(obj, undo)
    for obj in performers:
        clear_performance(obj)
    remove_mouths(mouths_of(moved))
    for obj in bare:
        animation = obj.animation_data
        if animation and not (animation.action or animation.nla_tracks or animation.drivers):
            obj.animation_data_clear()


def _baked_by_offbook(scene: Any) -> list[Any]:
    """All of a scene's objects but the animator's copies that only play what they came with."""
    roles, ours = Roles(scene), set(ownership.owned(scene, Kind.DATA))
    copies = {
        part
        for obj in scene.objects
        if (action := baked.motion_of(obj)) and action not in ours
        if roles.role(obj) in {"HERO", "IGNORE"} and is_duplicate(obj)
        for part in roles.family(obj)
    }
    return [obj for obj in scene.objects if obj not in copies and not obj.library]


def _with_props(scene: Any, chosen: list[Any]) -> list[Any]:
    """What they carried would be left in mid-air."""
    ours = set(ownership.owned(scene, Kind.DATA))
    identities = {obj.offbook.identity for obj in chosen if baked.motion_of(obj) in ours}
    moved = ((obj, baked.motion_of(obj)) for obj in scene.objects)
    props = [obj for obj, action in moved if action and identities & set(action.get(CARRIERS, ()))]
    return list(dict.fromkeys([*chosen, *props]))


def _forget_bake(scene: Any) -> None:
    store_take(scene, None)
    store_messages(scene, [])
    store_messages(scene, [], scene.offbook.blemishes)
    forget_scene(scene)
    restore_doppler(scene)
    scene.offbook.approved = False


def _performers_among(objects: list[Any]) -> list[Any]:
    """Found from the parts upwards, since Blender searches the whole file for children."""
    parts = {obj for obj in bpy.data.objects if our_tracks(obj)}
    wholes = {each for part in parts for each in ancestors(part) if baked.motion_of(each)}
    return [obj for obj in objects if obj in parts or obj in wholes]
