"""What an object already has that would fight the motion that a bake gives it."""

from typing import Any

import numpy as np

from ...core.world.messages import OffbookError
from .. import actions, baked
from ..actions import check_no_strip_is_open
from ..rigs import check_editable
from ..rigs.parts import is_rider
from .roles import ATTACHING, Roles, ancestors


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


def check_movable(roles: Roles, root: Any) -> None:
    """Refuse what cannot be written to."""
    check_editable(root)
    name = root.name
    _check_rider(roles, root)
    for parent in () if is_rider(root) else ancestors(root):
        if roles.role(parent) == "AGENT":
            raise OffbookError(
                f'{name} is a child of the agent "{parent.name}". Clear its parent, or set its '
                "role to Automatic so that it is carried along.",
                name,
            )
    check_no_strip_is_open([root])
    ours = {"delta_location", baked.turning_channel(root)}
    if clash := next((c.data_path for c in own_curves(root) if c.data_path in ours), None):
        raise OffbookError(
            f"{name} has keys of its own on {root.bl_rna.properties[clash].name}, which Offbook "
            "needs. Parent it to an empty, and make the empty the agent.",
            name,
        )


def _check_rider(roles: Roles, root: Any) -> None:
    """One that is parented to a character rides it. Any other tie would fight the bake."""
    ties = [each.target for each in root.constraints if each.type in ATTACHING and each.enabled]
    on_a_bone = [root.parent] * (is_rider(root) and root.parent_type != "OBJECT")
    for mount in (each for each in (*ties, *on_a_bone) if each in roles.root_of):
        how, remedy = "is held by a constraint to", "Remove the constraint"
        if on_a_bone:
            how, remedy = "is parented to a bone of", "Clear its parent"
        raise OffbookError(
            f'{root.name} {how} "{roles.holder(mount).name}". {remedy} and give it a Ride '
            "goal, which has it move with its mount's back.",
            root.name,
        )


def is_moved_by_physics(obj: Any) -> bool:
    body = obj.rigid_body
    return bool(body and body.type == "ACTIVE" and not body.kinematic)
