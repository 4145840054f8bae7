"""What is worth working out only once while a scene is read."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from .. import actions

Value = TypeVar("Value")


class RigCache:
    """Lets copies of a rig share one measurement. Make a new one whenever the file may differ."""

    def __init__(self) -> None:
        self._values: dict[Hashable, Any] = {}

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

        def digest() -> str:
            curves = actions.fcurves(action, slot)
            return actions.digest_curves(curves) + actions.digest_easing(curves)

        key = "keys", action, actions.slot_handle(slot)
        return self.get(key, lambda: digest() + str(action.frame_range[:]))

    def shape_digest(self, part: Any) -> Hashable:
        """The same for parts whose mesh or skeleton is the same, shared or not."""
        if part.type == "ARMATURE":
            return self.get(part.data, lambda: _skeleton_digest(part.data.bones))
        if part.type == "MESH":
            return self.get(part.data, lambda: hash(actions.raw(part.data.vertices, "co", 3)))
        shape = part.data or part.instance_collection
        return int(shape.session_uid) if shape else None


def _skeleton_digest(bones: Any) -> Hashable:
    links = tuple((bone.name, bone.parent and bone.parent.name, bone.use_deform) for bone in bones)
    return hash(
        (links, actions.raw(bones, "matrix_local", 16), actions.raw(bones, "tail_local", 3))
    )
