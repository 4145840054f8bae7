"""The copies that emitters scatter: each is keyed to appear, fall and, if eaten, vanish."""

from collections import Counter
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.world.clock import STEP, Clock
from ...core.world.emitters import Drop
from ...core.world.stage import GRAVITY
from ...core.world.take import Take
from ...core.world.work import Work
from .. import actions
from ..ownership import Kind, Transaction, keys_changed, owned
from ..scene.emitters import Scattered
from ..scene.read import Reading
from .motion import GROUP
from .vanishing import CUT, SIZE

COLLECTION = "Offbook Scattered"
_WHOLE, _GONE = 1.0, 0.0


def write_scattered(reading: Reading, take: Take, undo: Transaction) -> Work[None]:
    last = take.clock.seconds(take.clock.last_frame)
    due = {index: each for index, each in reading.scattered.items() if each.drop.leaves <= last}
    eaten = {entity - len(reading.stage.casting): step * STEP for entity, step in take.destroyed}
    copies, counts = [], Counter[int]()
    for index, each in due.items():
        counts[each.identity] += 1
        key = f"{each.identity} {each.pattern.obj.type} {counts[each.identity]}"
        copy = undo.find(Kind.SCATTERED, key) or _new_copy(each, key, undo)
        _place(copy, each, reading.scale, undo)
        copies.append(copy)
        if action := _empty_action(copy, undo):
            _key_size(action, each.drop, eaten.get(index), take.clock)
            if each.drop.lands > each.drop.leaves:
                _key_flight(action, each.drop, take.clock, reading.scale)
        yield None
    undo.discard_others(Kind.SCATTERED, copies)


def scattered_in(scene: Any) -> list[Any]:
    return owned(scene, Kind.SCATTERED)


def _new_copy(scattered: Scattered, key: str, undo: Transaction) -> Any:
    pattern = scattered.pattern.obj
    copy = bpy.data.objects.new(f"Scattered {pattern.name}", pattern.data)
    undo.add(copy, Kind.SCATTERED, key).offbook.role = "IGNORE"
    undo.name(copy, f"Scattered {pattern.name}")
    undo.collection(COLLECTION).objects.link(copy)
    return copy


def _place(copy: Any, scattered: Scattered, scale: float, undo: Transaction) -> None:
    pattern, drop = scattered.pattern.obj, scattered.drop
    turn = Matrix.Rotation(drop.turn, 3, "Z")
    _, rotation, size = (turn @ scattered.pattern.axes).to_4x4().decompose()
    values = {
        "location": (Vector(drop.spot) + turn @ Vector(scattered.pattern.origin)) / scale,
        "rotation_euler": rotation.to_euler(),
        "scale": size,
        "color": pattern.color,
        "delta_location": (0, 0, 0),
    }
    if pattern.data:
        values["data"] = pattern.data
    elif pattern.instance_type == "COLLECTION":
        values |= {
            name: getattr(pattern, name) for name in ("instance_type", "instance_collection")
        }
    for path, value in values.items():
        undo.update(copy, path, value)
    for index, slot in enumerate(pattern.material_slots[: len(copy.material_slots)]):
        if slot.link == "OBJECT":
            undo.update(copy, f"material_slots[{index}].link", "OBJECT")
            undo.update(copy, f"material_slots[{index}].material", slot.material)


def _empty_action(copy: Any, undo: Transaction) -> Any:
    """None where the animator has keyed the copy themselves."""
    animation = copy.animation_data_create()
    earlier = animation.action
    if earlier and (not undo.owns(earlier) or keys_changed(undo.amend(earlier), or_added=True)):
        return None
    action = undo.action(f"{copy.name} (Offbook)", earlier)
    undo.callback(actions.assign, animation, earlier)
    actions.assign(animation, action)
    return action


def _key_size(action: Any, drop: Drop, eaten: float | None, clock: Clock) -> None:
    sizes = {drop.leaves - CUT: _GONE, drop.leaves: _WHOLE}
    if eaten is not None:
        gone = max(eaten, drop.leaves + STEP)
        sizes |= {gone - CUT: _WHOLE, gone: _GONE}
    frames = np.array([clock.frame(seconds) for seconds in sizes])
    for axis in range(3):
        curve = actions.new_fcurve(action, SIZE, axis, GROUP)
        actions.set_keys(curve, frames, np.array([*sizes.values()]))


def _key_flight(action: Any, drop: Drop, clock: Clock, scale: float) -> None:
    """Two keys with the right slopes make an exact parabola."""
    seconds, offset = drop.lands - drop.leaves, drop.source - drop.spot
    frames = np.array([clock.frame(drop.leaves), clock.frame(drop.lands)])
    velocities = -offset / seconds + np.outer([1, -1], [0, 0, GRAVITY * seconds / 2])
    for axis in range(3):
        curve = actions.new_fcurve(action, "delta_location", axis, GROUP)
        slopes = velocities[:, axis] / clock.fps / scale
        actions.set_keys(curve, frames, np.array([offset[axis] / scale, 0]), slopes)
