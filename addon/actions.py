"""Actions and F-curves. All that differs before and after Blender 4.4's slots is here."""

import hashlib
from collections.abc import Iterable
from functools import cache
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..core.world.messages import OffbookError

HAS_SLOTS = bpy.app.version >= (4, 4, 0)
HOLD_HANDLE = 1.0  # frames at most, so that a key does not depend on how long its hold lasts
_KEY_COLUMNS = {
    **dict.fromkeys(("interpolation", "handle_left_type", "handle_right_type"), (np.int32, 1)),
    **dict.fromkeys(("co", "handle_left", "handle_right"), (np.float32, 2)),
}


def new_action(name: str, id_type: str = "OBJECT") -> Any:
    """An empty action for one object, or for one block of another type."""
    action: Any = bpy.data.actions.new(name)
    if HAS_SLOTS:
        slot = action.slots.new(id_type, name)
        strip = action.layers.new("Layer").strips.new(type="KEYFRAME")
        strip.channelbag(slot, ensure=True)
    return action


def copied(action: Any, name: str) -> Any:
    """Of one that `new_action` made."""
    copy = action.copy()
    copy.name = name
    if HAS_SLOTS:
        copy.slots[0].name_display = name
    return copy


def slot_of(user: Any) -> Any:
    """The slot that animation data or an NLA strip plays, or None where there are no slots."""
    return user.action_slot if HAS_SLOTS else None


def assign(user: Any, action: Any, slot: Any = None) -> None:
    """Make animation data or an NLA strip play an action: the given slot, or else its first."""
    user.action = action
    if HAS_SLOTS and action is not None and action.slots:
        user.action_slot = slot or action.slots[0]


def stash(animation: Any, action: Any, slot: Any = None, below: Any = None) -> Any:
    """Keep an action on a new, muted NLA track, which is returned: on top, or over another."""
    track = animation.nla_tracks.new(prev=below)
    track.name, track.mute = action.name, True
    assign(track.strips.new(action.name, 0, action), action, slot)
    return track


def stashes_of(animation: Any, action: Any) -> list[Any]:
    """The muted tracks that hold nothing but an action."""
    muted = (track for track in animation.nla_tracks if track.mute)
    return [track for track in muted if [strip.action for strip in track.strips] == [action]]


def end_solo(animation: Any) -> None:
    """Let every track play. Blender stays in solo mode even when the starred track has gone."""
    for track in animation.nla_tracks:
        track.is_solo = False
    for track in animation.nla_tracks[:1]:
        track.is_solo = True
        track.is_solo = False


def fcurves(action: Any, slot: Any = None) -> list[Any]:
    """An action's F-curves: those of one slot, or else all."""
    if not HAS_SLOTS:
        return list(action.fcurves)
    return [
        curve
        for bag in _channelbags(action)
        if slot is None or bag.slot_handle == slot.handle
        for curve in bag.fcurves
    ]


def new_fcurve(action: Any, data_path: str, index: int, group: str) -> Any:
    """An empty F-curve in an action that `new_action` made."""
    return new_fcurves(action, [(data_path, index, group)])[0]


def new_fcurves(action: Any, places: list[tuple[str, int, str]]) -> list[Any]:
    """The same for several, each with its path, its index and its group."""
    if not HAS_SLOTS:
        return [action.fcurves.new(path, index=k, action_group=name) for path, k, name in places]
    bag, curves = _channelbags(action)[0], []
    for data_path, index, group in places:
        curves.append(bag.fcurves.new(data_path, index=index))
        curves[-1].group = bag.groups.get(group) or bag.groups.new(group)
    return curves


def set_keys(
    curve: Any,
    frames: NDArray[Any],
    values: NDArray[Any],
    slopes: NDArray[Any] | None = None,
    interpolation: str = "LINEAR",
) -> None:
    """Fill an empty F-curve. Given slopes, per frame, the keys are Bezier keys that have them."""
    points = curve.keyframe_points
    points.add(len(frames))
    keys = np.empty((len(frames), 2))
    keys[:, 0], keys[:, 1] = frames, values
    points.foreach_set("co", keys.astype(np.float32).ravel())
    _set_enum(points, "interpolation", interpolation if slopes is None else "BEZIER")
    if slopes is not None:
        # Handles a third of the way to the next key make Blender's Bezier a cubic in time.
        thirds = np.full(len(frames) + 1, HOLD_HANDLE)
        is_held = (values[1:] == values[:-1]) & (slopes[1:] == 0) & (slopes[:-1] == 0)
        thirds[1:-1] = np.minimum(np.diff(frames) / 3, np.where(is_held, HOLD_HANDLE, np.inf))
        tangents = np.column_stack([np.ones(len(frames)), slopes])
        for side, reach in (("left", -thirds[:-1]), ("right", thirds[1:])):
            _set_enum(points, f"handle_{side}_type", "ALIGNED")
            handles = keys + tangents * reach[:, None]
            points.foreach_set(f"handle_{side}", handles.astype(np.float32).ravel())
    curve.update()


def set_linear_keys_singly(curve: Any, frames: NDArray[Any], values: NDArray[Any]) -> None:
    """Fill an empty F-curve of a library override's strip, where `set_keys` silently fails."""
    points = curve.keyframe_points
    points.add(len(frames))
    for point, frame, value in zip(points, frames, values, strict=True):
        point.co, point.interpolation = (frame, value), "LINEAR"
    curve.update()


def copy_fcurves(source: Any, target: Any) -> None:
    """Copy curves that Offbook wrote into an action that `new_action` made."""
    for curve in fcurves(source):
        group = curve.group.name if curve.group else ""
        copy = new_fcurve(target, curve.data_path, curve.array_index, group)
        copy.keyframe_points.add(len(curve.keyframe_points))
        for name, (dtype, width) in _KEY_COLUMNS.items():
            values = np.empty(len(curve.keyframe_points) * width, dtype=dtype)
            curve.keyframe_points.foreach_get(name, values)
            copy.keyframe_points.foreach_set(name, values)


def _set_enum(points: Any, name: str, item: str) -> None:
    points.foreach_set(name, np.full(len(points), _number_of(name, item), dtype=np.int32))


@cache
def _number_of(name: str, item: str) -> int:
    choices: Any = bpy.types.Keyframe.bl_rna.properties[name]
    return int(choices.enum_items[item].value)


def _channelbags(action: Any) -> list[Any]:
    return [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]


def slots_for(action: Any, id_type: str = "OBJECT") -> list[Any]:
    """Those that a kind of block could play. Where there are no slots, the one answer is None."""
    if not HAS_SLOTS:
        return [None]
    return [slot for slot in action.slots if slot.target_id_type in {id_type, "UNSPECIFIED"}]


def has_several_slots(action: Any) -> bool:
    return HAS_SLOTS and len(action.slots) > 1


def slot_name(slot: Any) -> str:
    return "" if slot is None else str(slot.name_display)


def slot_handle(slot: Any) -> int:
    """A number by which to find a slot again, even after it is renamed."""
    return 0 if slot is None else int(slot.handle)


def slot_by_handle(action: Any, handle: int) -> Any:
    slots = action.slots if HAS_SLOTS else ()
    return next((slot for slot in slots if slot.handle == handle), None)


def remove_fcurves(action: Any, paths: set[str]) -> None:
    for owner in _channelbags(action) if HAS_SLOTS else [action]:
        for curve in [curve for curve in owner.fcurves if curve.data_path in paths]:
            owner.fcurves.remove(curve)


def check_no_strip_is_open(objects: Iterable[Any]) -> None:
    """In the NLA editor's tweak mode, tracks can be neither added nor removed."""
    for obj in objects:
        if obj.animation_data and obj.animation_data.use_tweak_mode:
            raise OffbookError(
                f'A strip of "{obj.name}" is being edited. Press Tab in the NLA editor to finish.',
                obj.name,
            )


def digest_curves(curves: Any) -> str:
    digest = hashlib.sha256()
    for curve in curves:
        digest.update(f"{curve.data_path}{curve.array_index}{curve.mute}".encode())
        digest.update(bytes(len(curve.modifiers)) + raw(curve.keyframe_points, "co", 2))
    return digest.hexdigest()


def digest_easing(curves: Any) -> str:
    """Of how they go between their keys, which `digest_curves` leaves out."""
    digest = hashlib.sha256()
    for points in (curve.keyframe_points for curve in curves):
        interpolations = _interpolations(points)
        digest.update(interpolations.tobytes())
        if (interpolations != _number_of("interpolation", "LINEAR")).any():
            digest.update(raw(points, "handle_left", 2) + raw(points, "handle_right", 2))
    return digest.hexdigest()


def sampled(curve: Any, frames: NDArray[Any]) -> Any:
    """A curve's values. Straight lines are worked out without asking Blender for each."""
    points = curve.keyframe_points
    is_plain = len(points) and not curve.modifiers and curve.extrapolation == "CONSTANT"
    if is_plain and (_interpolations(points) == _number_of("interpolation", "LINEAR")).all():
        keys = np.frombuffer(raw(points, "co", 2), dtype=np.float32)
        return np.interp(frames, keys[::2], keys[1::2])
    return [curve.evaluate(frame) for frame in frames.tolist()]


def _interpolations(points: Any) -> NDArray[Any]:
    numbers = np.empty(len(points), dtype=np.int32)
    points.foreach_get("interpolation", numbers)
    return numbers


def raw(collection: Any, name: str, width: int) -> bytes:
    values = np.empty(len(collection) * width, dtype=np.float32)
    collection.foreach_get(name, values)
    return values.tobytes()
