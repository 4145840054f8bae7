"""What an object already has that would fight the motion that a bake gives it."""

from typing import Any

import numpy as np

from ...core.world.messages import Level, Message, OffbookError
from .. import actions, baked
from ..rigs import check_editable
from .roles import Roles, ancestors

MOVING_CONSTRAINTS = {"COPY_LOCATION", "COPY_TRANSFORMS", "FOLLOW_PATH", "CLAMP_TO", "CHILD_OF"}
TURNING_CONSTRAINTS = {"COPY_ROTATION", "TRACK_TO", "DAMPED_TRACK", "LOCKED_TRACK"}
SWAY = 0.35  # radians of its own turning that still read as facing the way it goes


def own_curves(root: Any) -> list[Any]:
    """The curves of the animator's own that play on an object."""
    animation = root.animation_data
    if animation is None:
        return []
    strips = [s for track in animation.nla_tracks if not track.mute for s in track.strips]
    return [
        curve
        for user in (animation, *strips)
        if user.action
        for curve in actions.fcurves(user.action, actions.slot_of(user))
        if not curve.mute and curve.data_path not in baked.baked_paths(user.action)
    ]


def keyed_range(root: Any, path: str, indices: tuple[int, ...]) -> float:
    """The most that the animator's own keys change any of a property's numbers."""
    curves = [c for c in own_curves(root) if c.data_path == path and c.array_index in indices]
    values = [[key.co.y for key in curve.keyframe_points] for curve in curves]
    return max((float(np.ptp(each)) for each in values if each), default=0.0)


def check_movable(roles: Roles, root: Any, keys_are_meant: bool) -> list[Message]:
    """Refuse what cannot be written to, and warn of what would not play as it was baked."""
    check_editable(root)
    name = root.name
    for parent in ancestors(root):
        if roles.role(parent) == "AGENT":
            raise OffbookError(
                f'{name} is a child of the agent "{parent.name}". Clear its parent, or set its '
                "role to Automatic so that it is carried along.",
                name,
            )
    if root.animation_data and root.animation_data.use_tweak_mode:
        raise OffbookError(f"A strip of {name} is being edited. Press Tab in the NLA editor.", name)
    ours = {"delta_location", baked.turning_channel(root)}
    if clash := next((c.data_path for c in own_curves(root) if c.data_path in ours), None):
        raise OffbookError(
            f"{name} has keys of its own on {root.bl_rna.properties[clash].name}, which Offbook "
            "needs. Parent it to an empty, and make the empty the agent.",
            name,
        )
    return [Message(Level.WARNING, text, name) for text in _interference(root, keys_are_meant)]


def _interference(root: Any, keys_are_meant: bool) -> list[str]:
    name, animation = root.name, root.animation_data
    texts = [
        f'The constraint "{constraint.name}" overrides how {name} moves. Switch it off.'
        for constraint in root.constraints
        if constraint.type in MOVING_CONSTRAINTS | TURNING_CONSTRAINTS
        and constraint.enabled
        and constraint.influence
    ]
    if is_moved_by_physics(root):
        texts.append(
            f"{name} is a rigid body, which ignores keys. Tick Animated in its Physics tab."
        )
    turns = (
        keyed_range(root, "rotation_euler", (2,)),
        2 * keyed_range(root, "rotation_quaternion", (3,)),
    )
    if max(turns) > SWAY and not keys_are_meant:
        texts.append(
            f"{name} has rotation keys of its own, which turn it off its way. Delete them."
        )
    # A rig's tracks are set aside for its clips. A plain object's stay as they are.
    if animation and root.type != "ARMATURE":
        if any(track.is_solo for track in animation.nla_tracks):
            texts.append(f"{name} has a soloed NLA track, which hides its bake. Turn the star off.")
        elif not animation.use_nla and own_curves(root):
            texts.append(
                f"{name}'s NLA is switched off, which hides its bake. Tick it in the NLA editor."
            )
    return texts


def is_moved_by_physics(obj: Any) -> bool:
    body = obj.rigid_body
    return bool(body and body.type == "ACTIVE" and not body.kinematic)
