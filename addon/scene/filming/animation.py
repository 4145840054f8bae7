"""Digests of all that places an object on each frame, read from its keys without playing them.

Where a frame's digest is as it was, so is the pose. Whatever might depend on more than the keys,
such as a constraint or a driver, has no digest, and so is always played.
"""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ....core.world.arrays import Floats, Ints
from ... import actions
from ...ownership.snapshot import snapshot
from ..roles import ancestors

Digests = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF, _SPARE_BITS = np.uint64(32), np.uint64(28)  # what is left sums exactly in a float
_KEY_COLUMNS = ("co", "handle_left", "handle_right")
_BEZIER = bpy.types.Keyframe.bl_rna.properties["interpolation"].enum_items["BEZIER"].value  # type: ignore[attr-defined]
_CHANNELS = {
    "location": 3,
    "rotation_quaternion": 4,
    "rotation_euler": 3,
    "rotation_axis_angle": 4,
    "scale": 3,
}
_DELTAS = ("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale")
_INHERITING = ("use_connect", "use_inherit_rotation", "inherit_scale", "use_local_location")
_UNSTRETCHED = 1e-3  # frames


class _UnknowableError(Exception):
    """Only playing will tell."""


class AnimationDigests:
    """Ask on the first of the frames, since what is not keyed is read as it stands."""

    def __init__(self, frames: Ints) -> None:
        self._frames = frames.astype(float)
        self._objects: dict[Any, Digests] = {}
        self._actions: dict[tuple[Any, int], _Keys] = {}
        self._in_place: dict[_Keys, Digests] = {}

    def of(self, objects: Iterable[Any]) -> Digests | None:
        """By frame, for some objects and their bones."""
        carried = dict.fromkeys(each for obj in objects for each in (obj, *ancestors(obj)))
        digests = np.zeros(len(self._frames), dtype=np.uint64)
        try:
            for obj in carried:
                if obj not in self._objects:
                    self._objects[obj] = self._of_object(obj)
                digests = _mixed(digests, self._objects[obj])
        except _UnknowableError:
            return None
        return digests

    def _of_object(self, obj: Any) -> Digests:
        digests = np.full(len(self._frames), _number(_unkeyed(obj)))
        animation = obj.animation_data
        if animation is None:
            return digests
        if animation.drivers or animation.use_tweak_mode:
            raise _UnknowableError
        tracks = list(animation.nla_tracks) if animation.use_nla else []
        is_solo = [track.name for track in tracks if track.is_solo]
        for track in (track for track in tracks if track.is_solo or not track.mute):
            for strip in (strip for strip in track.strips if strip.action or strip.type != "CLIP"):
                within = self._reach_of(strip)
                shows, own = self._of_strip(strip, within, (track.mute, track.is_solo))
                digests[within] = np.where(shows, _mixed(digests[within], own), digests[within])
        how = [is_solo, animation.use_nla, animation.action_blend_type, animation.action_influence]
        if animation.action:
            digests = _mixed(digests, self._keys_of(animation).at(self._frames))
            if animation.action_extrapolation != "HOLD":
                how += [animation.action_extrapolation, animation.action.frame_range[:]]
        return _mixed(digests, _number(how))

    def _reach_of(self, strip: Any) -> slice:
        """The frames on which it may show. A long scene has thousands of strips."""
        first = np.searchsorted(self._frames, strip.frame_start) * (strip.extrapolation != "HOLD")
        if strip.extrapolation != "NOTHING":
            return slice(first, None)
        return slice(first, np.searchsorted(self._frames, strip.frame_end, "right"))

    def _of_strip(
        self, strip: Any, within: slice, track: object
    ) -> tuple[NDArray[np.bool_], Digests]:
        """On which of some frames it shows, and what it gives there."""
        if strip.type != "CLIP" or strip.modifiers:
            raise _UnknowableError
        frames, start, end = self._frames[within], strip.frame_start, strip.frame_end
        held, keys = np.clip(frames, start, end), self._keys_of(strip)
        shows = np.ones(len(frames), dtype=bool)
        how: list[object] = [track, strip.mute, strip.blend_type, strip.extrapolation]
        digests = _mixed(_bits(np.sign(frames - start)), _bits(np.sign(frames - end)))
        if strip.use_animated_influence:
            influence = _evaluated(strip, "influence", held, shows)
            shows &= influence > 0
            digests = _mixed(digests, _bits(influence))
        elif strip.blend_in or strip.blend_out:
            how += [start, end, strip.blend_in, strip.blend_out]
        first, last = strip.action_frame_start, strip.action_frame_end
        is_unstretched = abs(end - start - last + first) < _UNSTRETCHED and strip.repeat == 1
        if strip.use_animated_time:
            digests = _mixed(digests, _bits(_evaluated(strip, "strip_time", held, shows)))
            how += [first, last, strip.use_animated_time_cyclic, keys.whole]
        elif is_unstretched and not strip.use_reverse:
            times = held - start + first
            is_in_place = start == first and np.array_equal(held, frames)
            keyed = self._on_the_frames(keys)[within] if is_in_place else keys.at(times)
            digests = _mixed(_mixed(digests, _bits(times)), keyed)
        else:
            how += [
                start,
                end,
                first,
                last,
                strip.repeat,
                strip.scale,
                strip.use_reverse,
                keys.whole,
            ]
        return shows, _mixed(digests, _number(how))

    def _on_the_frames(self, keys: "_Keys") -> Digests:
        if keys not in self._in_place:
            self._in_place[keys] = keys.at(self._frames)
        return self._in_place[keys]

    def _keys_of(self, user: Any) -> "_Keys":
        slot = actions.slot_of(user)
        which = user.action, actions.slot_handle(slot)
        if which not in self._actions:
            is_unassigned = actions.HAS_SLOTS and slot is None
            self._actions[which] = _Keys(
                [] if is_unassigned else actions.fcurves(user.action, slot)
            )
        return self._actions[which]


class _Keys:
    """A number for each key of some curves. It counts from the key before to the key after."""

    def __init__(self, curves: list[Any]) -> None:
        curves = [curve for curve in curves if len(curve.keyframe_points) or not curve.is_empty]
        ends = np.cumsum([len(curve.keyframe_points) for curve in curves], dtype=int)
        counts = np.diff(ends, prepend=0)
        columns = np.empty((len(_KEY_COLUMNS), 2 * counts.sum()), dtype=np.float32)
        interpolation = np.empty(counts.sum(), dtype=np.int32)
        names, is_far_reaching = [], []
        for curve, start, end in zip(curves, (ends - counts).tolist(), ends.tolist(), strict=True):
            points, modifiers, group = curve.keyframe_points, curve.modifiers[:], curve.group
            for name, column in zip(_KEY_COLUMNS, columns, strict=True):
                points.foreach_get(name, column[2 * start : 2 * end])
            points.foreach_get("interpolation", interpolation[start:end])
            how = curve.mute, group and group.mute, curve.extrapolation
            own = curve.data_path, curve.array_index, how, modifiers and snapshot(modifiers)
            names.append(_number(own))
            is_far_reaching.append(bool(modifiers) or curve.extrapolation != "CONSTANT")
        if not counts.all() or (interpolation > _BEZIER).any():  # samples, or easing
            raise _UnknowableError
        numbers = np.repeat(np.array(names, dtype=np.uint64), counts)
        for column in (*columns.view(np.uint64), interpolation.astype(np.uint64)):
            numbers = _mixed(numbers, column)
        self._numbers = (numbers >> _SPARE_BITS).astype(float)
        self.whole = int(numbers.sum())
        frames, everywhere = columns[0, ::2], np.repeat(np.array(is_far_reaching, bool), counts)
        self._after = np.where(everywhere, -np.inf, np.roll(frames, 1))
        self._before = np.where(everywhere, np.inf, np.roll(frames, -1))
        self._after[ends - counts], self._before[ends - 1] = -np.inf, np.inf

    def at(self, times: Floats) -> Digests:
        """For times that are in order."""
        begins, ends = times.searchsorted(self._after), times.searchsorted(self._before, "right")
        gained, lost = (np.bincount(at, self._numbers, len(times) + 1) for at in (begins, ends))
        return np.cumsum((gained - lost).astype(np.int64))[:-1].astype(np.uint64)


def _unkeyed(obj: Any) -> list[object]:
    parent = obj.parent
    follows_a_shape = parent and (
        obj.parent_type not in {"OBJECT", "BONE"} or parent.type == "CURVE"
    )
    if obj.constraints or obj.rigid_body or follows_a_shape:
        raise _UnknowableError
    found: list[object] = [obj.rotation_mode, obj.parent_type, obj.parent_bone, obj.hide_render]
    found += [obj.hide_viewport, obj.visible_get()]
    found += [getattr(obj, name)[:] for name in (*_CHANNELS, *_DELTAS)]
    found += [np.array([obj.matrix_world, obj.matrix_parent_inverse]).tobytes()]
    if obj.pose is None:
        return found
    posed, armature = obj.pose.bones, obj.data
    if armature.animation_data or any(bone.constraints for bone in posed):
        raise _UnknowableError
    found += [armature.pose_position, [bone.rotation_mode for bone in posed]]
    found += [actions.raw(posed, name, width) for name, width in _CHANNELS.items()]
    found += [
        actions.raw(armature.bones, "matrix_local", 16),
        actions.raw(armature.bones, "length", 1),
    ]
    for bone in armature.bones:
        found += [bone.name, bone.parent and bone.parent.name, bone.use_relative_parent]
        found += [getattr(bone, name) for name in _INHERITING]
    return found


def _evaluated(strip: Any, path: str, frames: Floats, wanted: NDArray[np.bool_]) -> Floats:
    curve = strip.fcurves.find(path)
    if curve is None or curve.mute or curve.is_empty:
        raise _UnknowableError
    values = np.zeros(len(frames))
    values[wanted] = list(map(curve.evaluate, frames[wanted].tolist()))
    return values


def _number(value: object) -> np.uint64:
    return np.uint64(hash(repr(value)) % 2**64)


def _bits(values: Floats) -> Digests:
    return values.astype(np.float64).view(np.uint64)


def _mixed(digests: Digests, more: Digests | np.uint64) -> Digests:
    mixed = (digests * _ODD ^ more ^ (more >> _HALF)) * _ODD
    return np.asarray(mixed ^ (mixed >> _HALF))
