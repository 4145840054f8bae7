"""The copies that emitters scatter: each is keyed to appear, fall and, if eaten, vanish."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...core.world.emitters import Drop
from ...core.world.stage import GRAVITY, STEP, Clock
from ...core.world.take import Take
from ...core.world.work import Work
from .. import actions
from ..scene.emitters import Scattered
from ..scene.read import Reading
from .motion import GROUP
from .vanishing import CUT, SIZE

COLLECTION = "Offbook Scattered"
_TAG = "offbook_scattered"
_WHOLE, _GONE = 1.0, 0.0


def write_scattered(scene: Any, reading: Reading, take: Take, undo: ExitStack) -> Work[None]:
    """Into a new collection. The last bake's stays until `remove_scattered`."""
    last = take.clock.seconds(take.clock.last_frame)
    due = {index: each for index, each in reading.scattered.items() if each.drop.leaves <= last}
    if not due:
        return
    collection: Any = bpy.data.collections.new(COLLECTION)
    collection[_TAG] = True
    undo.callback(remove_scattered, [collection])
    eaten = {entity - len(reading.stage.casting): step * STEP for entity, step in take.destroyed}
    for index, each in due.items():
        copy = _copy_of(each, collection, reading.scale)
        action = actions.new_action(f"{copy.name} (Offbook)")
        action[_TAG] = True
        _key_size(action, each.drop, eaten.get(index), take.clock)
        if each.drop.lands > each.drop.leaves:
            _key_flight(action, each.drop, take.clock, reading.scale)
        actions.assign(copy.animation_data_create(), action)
        yield None
    scene.collection.children.link(collection)


def scattered_in(scene: Any) -> list[Any]:
    """The collections that bakes have made."""
    collections = scene.collection.children_recursive
    return [each for each in collections if _TAG in each and not each.library]


def remove_scattered(collections: list[Any]) -> None:
    """What the animator has put in them stays, and they with it."""
    if not collections:
        return
    bpy.data.batch_remove([obj for each in collections for obj in each.objects if _TAG in obj])
    unused = [action for action in bpy.data.actions if action.get(_TAG) and not action.users]
    empty = [each for each in collections if not (each.objects or each.children)]
    bpy.data.batch_remove([*unused, *empty])


def name_scattered(scene: Any) -> None:
    """Call once the last bake's collection has gone, and freed its name."""
    for collection in scattered_in(scene):
        collection.name = COLLECTION


def _copy_of(scattered: Scattered, collection: Any, scale: float) -> Any:
    pattern, drop = scattered.pattern.obj, scattered.drop
    copy: Any = bpy.data.objects.new(f"Scattered {pattern.name}", pattern.data)
    copy[_TAG], copy.offbook.role = True, "IGNORE"
    collection.objects.link(copy)
    copy.color = pattern.color
    if pattern.instance_type == "COLLECTION":
        copy.instance_type, copy.instance_collection = "COLLECTION", pattern.instance_collection
    for own, slot in zip(copy.material_slots, pattern.material_slots, strict=False):
        if slot.link == "OBJECT":
            own.link, own.material = "OBJECT", slot.material
    turn = Matrix.Rotation(drop.turn, 3, "Z")
    place = (Vector(drop.spot) + turn @ Vector(scattered.pattern.origin)) / scale
    copy.matrix_basis = Matrix.Translation(place) @ (turn @ scattered.pattern.axes).to_4x4()
    return copy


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
