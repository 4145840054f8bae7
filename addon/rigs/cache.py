"""What is worth working out only once while a scene is read."""

import hashlib
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from .. import actions

Value = TypeVar("Value")


class RigCache:
    """Lets copies of a rig share one measurement. Make a new one whenever the file may differ."""

    def __init__(self, studies: dict[Hashable, Any] | None = None) -> None:
        self._values: dict[Hashable, Any] = {}
        self.studies = {} if studies is None else studies
        """By what a rig and its clips contain, so their sizes and speeds outlast any edit."""

    def get(self, key: Hashable, work_out: Callable[[], Value]) -> Value:
        if key not in self._values:
            self._values[key] = work_out()
        value: Value = self._values[key]
        return value

    def paths(self, action: Any, slot: Any) -> frozenset[str]:
        """The properties that an action animates."""
        return self.get(
            ("paths", action, actions.slot_handle(slot)),
            lambda: frozenset(curve.data_path for curve in actions.fcurves(action, slot)),
        )

    def action_digest(self, action: Any, slot: Any) -> str:
        return self.get(
            ("keys", action, actions.slot_handle(slot)),
            lambda: digest_curves(actions.fcurves(action, slot)),
        )

    def shape_digest(self, part: Any) -> Hashable:
        """The same for parts whose mesh or skeleton is the same, shared or not."""
        if part.type == "ARMATURE":
            bones = part.data.bones
            return self.get(part.data, lambda: (tuple(bones.keys()), _raw(bones, "head_local", 3)))
        if part.type == "MESH":
            return self.get(part.data, lambda: hash(_raw(part.data.vertices, "co", 3)))
        shape: Hashable = part.data or part.instance_collection
        return shape


def digest_curves(curves: Any) -> str:
    digest = hashlib.sha256()
    for curve in curves:
        digest.update(f"{curve.data_path}{curve.array_index}{curve.mute}".encode())
        digest.update(bytes(len(curve.modifiers)) + _raw(curve.keyframe_points, "co", 2))
    return digest.hexdigest()


def _raw(collection: Any, name: str, width: int) -> bytes:
    values = np.empty(len(collection) * width, dtype=np.float32)
    collection.foreach_get(name, values)
    return values.tobytes()
