"""Clear: takes away what bakes wrote, and asks first where that would lose anything."""

from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import bpy

from ...core.world.messages import OffbookError
from .. import baked, ownership
from ..actions import check_no_strip_is_open
from ..baked import crowds
from ..baked.store import store_messages, store_take
from ..ownership import Kind, Transaction
from ..rigs import RigCache
from ..rigs.parts import animated
from ..rigs.record import our_tracks, performance_edited
from ..rigs.shelf import SHELF
from ..scene.props import CARRIERS
from ..scene.roles import Roles, ancestors
from .changes import forget_scene
from .duplicates import adopt_duplicates, is_duplicate
from .faces import face_strips, remove_face_strips
from .filming.clearing import clear_shots, kept_shots
from .motion import remove_motion
from .performance import clear_performance, performed_actions
from .readying import ready
from .sounds import restore_doppler, speakers_of
from .stories import clear_stories
from .stories.subtitles import subtitles_in

_MADE = (Kind.MEMBERS, Kind.CAMERA, Kind.LAMP, Kind.SPEAKER, Kind.SCATTERED, Kind.STAND_IN)
_LEFT_TO_USERS = {"CAMERA", "LIGHT"}


class Loss(NamedTuple):
    text: str
    blocks: Collection[Any] = ()
    """What the animator gives up by agreeing."""


class Clearing:
    """What clearing some objects takes in. With none given, it is the whole scene."""

    def __init__(self, scene: Any, chosen: list[Any] | None = None) -> None:
        ready(scene)
        self._scene, self._is_whole, self._roles = scene, chosen is None, Roles(scene)
        self._ours = set(ownership.owned(scene, Kind.DATA))
        baked_here = self._without_copies()
        self._objects = baked_here if chosen is None else self._with_props(chosen)
        cleared, everyone = set(self._objects), crowds.baked_crowds(scene)
        self._members = [each for each in everyone if cleared & {each, crowds.crowd_of(each)}]
        moved = filter(baked.motion_of, baked_here)
        self._is_all = self._members == everyone and cleared.issuperset(moved)
        self._made = [*self._members, *speakers_of(scene, self._identities(self._objects))]
        if self._is_all:
            kinds = set(_MADE) - (set() if self._is_whole else {Kind.CAMERA, Kind.LAMP})
            self._made = [*ownership.owned(scene, *kinds), *subtitles_in(scene)]

    def losses(self) -> list[Loss]:
        """What the animator should agree to first, the gravest at the top."""
        scene = self._scene
        moved = [obj for obj in self._objects if baked.motion_of(obj)]
        losses = [*self._edits(moved), *self._uses()]
        areas = filter(None, map(crowds.crowd_of, self._members))
        locked = (obj for obj in (*moved, *areas) if self._roles.holder(obj).offbook.lock_motion)
        losses += [Loss(f'"{obj.name}" is locked.') for obj in locked]
        for obj, other in ownership.shared_with(scene, [*moved, *self._made]).items():
            if obj.type not in _LEFT_TO_USERS:
                text = (
                    f'"{obj.name}" is also in the scene "{other.name}", which would lose its bake.'
                )
                losses.append(Loss(text, [obj]))
        losses += map(Loss, kept_shots(scene) if self._is_whole else ())
        if scene.offbook.approved and (moved or self._members):
            losses.append(Loss("This take is approved."))
        return losses

    def carry_out(self, discard_edits: bool) -> None:
        scene, losses = self._scene, self.losses()
        check_no_strip_is_open(part for obj in self._objects for part in self._roles.family(obj))
        if losses and not discard_edits:
            raise OffbookError(
                f"{losses[0].text} To clear it anyway, confirm in the panel or pass "
                "discard_edits=True."
            )
        with Transaction(scene) as undo:
            undo.amend_all(Kind.STAND_IN)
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
            undo.commit([block for loss in losses for block in loss.blocks])
        if self._is_all and not scene.offbook.shots and not scene.offbook.dormant_shots:
            ownership.release_all(scene)

    def _edits(self, moved: list[Any]) -> Iterator[Loss]:
        for obj in with_edited_keys(self._objects):
            text = f'"{obj.name}" has baked keys that were edited by hand.'
            yield Loss(text, {baked.motion_of(obj), *performed_actions(obj)})
        for face in (each for each in face_strips(moved) if each.is_edited):
            action = face.strip.action
            yield Loss(f'"{action.name}" was edited by hand.', [action])
        for block in self._made:
            is_members = block in self._members
            if ownership.changed_with_data(block) or (is_members and crowds.is_edited(block)):
                hidden = crowds.played_data(block) if is_members else []
                blocks = [*ownership.with_data(block), *hidden]
                yield Loss(f'"{block.name}" was changed by hand.', blocks)

    def _uses(self) -> Iterator[Loss]:
        """An edit's cameras are left to it, and what another scene has is told of apart."""
        made = {block for block in self._made if getattr(block, "type", "") not in _LEFT_TO_USERS}
        made.difference_update(ownership.shared_with(self._scene, made))
        ours = self._ours.union(self._made)
        for block, users in ownership.users_of(self._scene, made).items():
            if names := [user.name for user in users - ours]:
                yield Loss(f'"{block.name}" is used by "{min(names)}".', [block])

    def _without_copies(self) -> list[Any]:
        """The scene's objects, but for the animator's copies that play what they came with."""
        roles, objects = self._roles, self._scene.objects
        playing = (obj for obj in objects if (a := baked.motion_of(obj)) and a not in self._ours)
        apart = (obj for obj in playing if roles.role(obj) in {"HERO", "IGNORE"})
        copies = {part for obj in apart for part in roles.family(obj)}
        return [obj for obj in objects if obj not in copies and not obj.library]

    def _with_props(self, chosen: list[Any]) -> list[Any]:
        """What they carried would be left in mid-air."""
        carriers = set(self._identities(chosen))
        moved = ((obj, baked.motion_of(obj)) for obj in self._scene.objects)
        props = [
            obj for obj, action in moved if action and carriers & set(action.get(CARRIERS, ()))
        ]
        return list(dict.fromkeys([*chosen, *props]))

    def _identities(self, objects: list[Any]) -> list[int]:
        """A duplicate that was never baked has its original's."""
        holders = ((obj, self._roles.holder(obj)) for obj in objects)
        return [
            holder.offbook.identity
            for obj, holder in holders
            if baked.motion_of(obj) in self._ours or not is_duplicate(holder)
        ]


def clear_scene(scene: Any, discard_edits: bool = False) -> None:
    Clearing(scene).carry_out(discard_edits)


def unbake_copies(scene: Any, copies: list[Any]) -> None:
    with Transaction(scene) as undo:
        adopt_duplicates(copies, undo, even_if_changed=True)
        brought = [
            each for obj in copies for each in (baked.motion_of(obj), *performed_actions(obj))
        ]
        unbake(copies, undo)
        undo.commit(agreed=brought)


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
    remove_face_strips(face_strips(moved))
    for obj in bare:
        animation = obj.animation_data
        if animation and not (animation.action or animation.nla_tracks or animation.drivers):
            obj.animation_data_clear()


def _forget_bake(scene: Any) -> None:
    store_take(scene, None)
    store_messages(scene, [])
    store_messages(scene, [], scene.offbook.blemishes)
    forget_scene(scene)
    restore_doppler(scene)
    scene.offbook.approved = False


def _performers_among(objects: list[Any]) -> list[Any]:
    """Found from the parts upwards, since Blender searches the whole file for children."""
    parts = {obj for obj in bpy.data.objects if _has_performed(obj)}
    wholes = {each for part in parts for each in ancestors(part) if baked.motion_of(each)}
    return [obj for obj in objects if obj in parts or obj in wholes]


def _has_performed(obj: Any) -> bool:
    return any(map(our_tracks, animated([obj]))) or (SHELF in obj and not obj.library)
