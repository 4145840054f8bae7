"""Props: the things that characters can pick up."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...core.vocabulary.nouns import words_of
from ...core.world.arrays import Floats, transform, underside
from ...core.world.messages import Level, Message
from ...core.world.stage import Shape, Target
from .. import baked
from ..spatial.geometry import Piece, in_metres, joined, world_matrix
from ..spatial.stance import parent_space, stance_of
from .bodies import Body
from .characters import Member
from .conflicts import is_moved_by_physics, own_curves
from .roles import Roles, ancestors

CARRIERS = "offbook_carriers"
"""On a prop's baked action: the identities of those who hold it."""


def is_kept(obj: Any, members: list[Member]) -> bool:
    """Whether a prop's baked motion must outlast a bake that has given it none."""
    action = baked.motion_of(obj)
    if action is None:
        return False
    kept = {member.identity for member in members if member.is_kept}
    return not kept.isdisjoint(action.get(CARRIERS, ())) or _is_polished(obj)


def edited_props(props: Iterable[Member]) -> list[Message]:
    names = [prop.root.name for prop in props if prop.is_kept and baked.is_edited(prop.root)]
    text = '"{}" was edited by hand, so its keys were kept. Clear it to let Offbook move it again.'
    return [Message(Level.WARNING, text.format(name), name) for name in names]


def why_immovable(roles: Roles, obj: Any) -> str | None:
    """What stops an object from being picked up, with the remedy."""
    name = f'"{obj.name}"'
    if obj in roles.root_of:
        return f"{name} is a character, or part of one. Clear its parent, or pick another Target."
    if obj.library is not None:
        return f"{name} is linked from another file. Choose Object > Library Override > Make."
    for each in (obj, *ancestors(obj)):
        if each != obj and each in roles.picked_up:
            return f'{name} is a child of the prop "{each.name}". Clear its parent.'
        if _moves_by_itself(each):
            return (
                f'"{each.name}" has keys, a constraint or physics of its own, which would fight '
                "the hand. Remove them, or pick another Target."
            )
    return None


def prop_target(roles: Roles, obj: Any, pieces: dict[Any, list[Piece]], scale: float) -> Target:
    """Where the animator put it, wherever an earlier bake has it now."""
    matrix = stance_of(obj).matrix
    back = in_metres(matrix, scale) @ np.linalg.pinv(in_metres(world_matrix(obj), scale))

    def shape_of(parts: list[Any]) -> Floats:
        return transform(back, joined([piece for each in parts for piece in pieces.get(each, [])]))

    family = roles.family(obj)
    triangles = shape_of(family)
    if not len(triangles):
        return Target(obj.name, Shape.POINT, np.array(matrix.translation) * scale, is_prop=True)
    marked = [each for each in family[1:] if "handle" in words_of(each.name)]
    handle: Floats | None = shape_of(marked)
    if not any(each in pieces for each in marked):  # an empty marks the spot
        spots = [np.array(world_matrix(each).translation) * scale for each in marked]
        handle = transform(back, np.tile(spots[0], (1, 3, 1))) if spots else None
    base = underside(triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1)))
    return Target(obj.name, Shape.SOLID, base, triangles, is_prop=True, handle_part=handle)


def read_prop(
    roles: Roles, obj: Any, pieces: dict[Any, list[Piece]], steps: int, scale: float
) -> tuple[Target, Member]:
    """With what writing it needs."""
    stance, target = stance_of(obj), prop_target(roles, obj, pieces, scale)
    body = Body(target.position, 0.0, target.radius, target.height)
    spaces = np.broadcast_to(np.array(parent_space(obj)), (steps, 4, 4))
    return target, Member(obj, obj, 0, stance, body, None, spaces, None, is_kept=_is_polished(obj))


def _is_polished(obj: Any) -> bool:
    return baked.motion_of(obj) is not None and (obj.offbook.lock_motion or baked.is_edited(obj))


def _moves_by_itself(obj: Any) -> bool:
    if any(each.enabled and each.influence for each in obj.constraints):
        return True
    if is_moved_by_physics(obj):
        return True
    travel = ("location", "rotation_", "delta_")
    return any(curve.data_path.startswith(travel) for curve in own_curves(obj))
