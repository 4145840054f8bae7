"""The frame ranges in which an agent follows the animator's own keys."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ...core.world.arrays import Floats, transform
from ...core.world.by_hand import HandRange
from ...core.world.clock import STEP, STEPS_PER_SECOND, Clock
from ...core.world.messages import OffbookError
from .. import actions, baked
from ..rigs.parts import hips_of, parts_of, read_property
from ..rigs.record import record_of
from ..rigs.stand_in import stand_in
from ..spatial.stance import Stance, parent_space, turn_of
from .bodies import Body

TRANSFORM = ("location", "rotation_euler", "rotation_quaternion")


class Frames(NamedTuple):
    start: int
    end: int
    blend: int


@dataclass(frozen=True, eq=False)
class ByHand:
    frames: list[Frames]
    ranges: tuple[HandRange, ...]
    curves: list[Any]
    """Of the root's own action."""

    def nearest(self, frames: Floats) -> tuple[Floats, Floats]:
        """For each frame, the nearest that is in a range, and how much the keys count there."""
        held = np.array([np.clip(frames, each.start, each.end) for each in self.frames])
        blends = np.array([[max(each.blend, 1)] for each in self.frames])
        shares = np.clip(1 - np.abs(held - frames) / blends, 0, 1)
        best = np.abs(held - frames).argmin(axis=0), np.arange(len(frames))
        return held[best], shares[best] ** 2 * (3 - 2 * shares[best])


def own_action(part: Any) -> tuple[Any, Any]:
    """The animator's active action and its slot, even while a bake has set it aside."""
    record = record_of(part)
    if record and record.held_action:
        return record.held_action, actions.slot_by_handle(record.held_action, record.held_slot)
    animation = part.animation_data
    if animation is None or animation.action is None or baked.is_motion(animation.action):
        return None, None
    return animation.action, actions.slot_of(animation)


def own_pose(obj: Any, curves: list[Any], frame: float) -> tuple[Any, Any]:
    """The location and the rotation that some curves give an object."""
    values = {name: list(getattr(obj, name)) for name in TRANSFORM}
    for curve in curves:
        if curve.data_path in values and not curve.mute:
            values[curve.data_path][curve.array_index] = curve.evaluate(frame)
    if obj.rotation_mode == "QUATERNION":
        return values["location"], Quaternion(values["rotation_quaternion"]).normalized()
    return values["location"], Euler(values["rotation_euler"], obj.rotation_mode).to_quaternion()


def own_matrix(obj: Any, curves: list[Any], frame: float) -> Any:
    return parent_space(obj) @ Matrix.LocRotScale(*own_pose(obj, curves, frame), obj.scale)


def read_by_hand(
    root: Any, holder: Any, stance: Stance, body: Body, clock: Clock, scale: float
) -> ByHand | None:
    if not holder.offbook.hand_ranges:
        return None
    frames = _checked_frames(root, holder, clock)
    action, slot = own_action(root)
    curves = actions.fcurves(action, slot) if action else []
    feet = stance.matrix.inverted_safe() @ Matrix.Translation((body.feet / scale).tolist())
    ranges = []
    for each in frames:
        first, last = (round(clock.seconds(frame) / STEP) for frame in (each.start, each.end))
        moments = [clock.frame(step * STEP) for step in range(max(first, 0), last + 1)]
        matrices = [own_matrix(root, curves, frame) for frame in moments]
        travel = _travel_of_hips(root, moments)
        position = np.array(
            [
                transform(np.array(matrix), np.array(feet.translation) + offset)
                for matrix, offset in zip(matrices, travel, strict=True)
            ]
        )
        position[:, 2] = [(matrix @ feet.translation).z for matrix in matrices]
        heading = body.heading - turn_of(stance.matrix) + np.unwrap([*map(turn_of, matrices)])
        blend = max(math.ceil(each.blend / clock.fps * STEPS_PER_SECOND), 1)
        ranges.append(HandRange(max(first, 0), blend, position * scale, heading))
    return ByHand(frames, tuple(ranges), curves) if frames else None


def _checked_frames(root: Any, holder: Any, clock: Clock) -> list[Frames]:
    name, listed = holder.name, holder.offbook.hand_ranges
    frames = sorted(Frames(each.start_frame, each.end_frame, each.blend) for each in listed)
    problem = ""
    if root.rotation_mode == "AXIS_ANGLE":
        problem = "it turns by Axis Angle. Choose an Euler or the Quaternion rotation mode"
    elif not any(own_action(part)[0] for part in parts_of(root)):
        problem = "it has no keys of its own. Clear it, key it, and Bake again"
    elif any(each.end <= each.start for each in frames):
        problem = "one does not end after it starts. Raise its End Frame"
    elif any(a.end + a.blend > b.start - b.blend for a, b in pairwise(frames)):
        problem = "two of them, or their blends, overlap. Join them, or move them apart"
    if problem:
        raise OffbookError(f"{name} has By Hand ranges, but {problem}.", name)
    return [
        each for each in frames if clock.first_frame < each.end and each.start < clock.last_frame
    ]


def _travel_of_hips(root: Any, moments: list[float]) -> Floats:
    """How far the keys take the hips from their rest, in the root's own space."""
    hips, parts = hips_of(root), parts_of(root)
    action, slot = own_action(hips[0]) if hips else (None, None)
    curves = actions.fcurves(action, slot) if action else []
    curves = [curve for curve in curves if curve.data_path.startswith("pose.")]
    if hips is None or not curves:
        return np.zeros((len(moments), 3))
    index = parts.index(hips[0])
    with stand_in(parts, Matrix()) as rig:
        node = next(
            k
            for k, each in enumerate(rig.nodes)
            if (each.part, each.name, each.is_bone) == (index, hips[1], True)
        )
        armature, places = rig.parts[index], []
        for frame in moments:
            for curve in curves:
                _apply(armature, curve, frame)
            places.append(rig.matrices()[node, :3, 3])
        rest = np.array(armature.matrix_world @ armature.data.bones[hips[1]].head_local)
    return np.array(places) - rest


def _apply(armature: Any, curve: Any, frame: float) -> None:
    if (
        curve.data_path.endswith((*TRANSFORM, "scale"))
        and read_property(armature, curve.data_path) is not None
    ):
        armature.path_resolve(curve.data_path)[curve.array_index] = curve.evaluate(frame)
