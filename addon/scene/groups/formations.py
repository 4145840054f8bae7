"""A formation, from a crowd's settings or a reaction's, and the terms of a fight."""

from typing import Any

import numpy as np

from ....core.world.arrays import transform
from ....core.world.clock import Clock
from ....core.world.groups import Formation, Outcome, Pattern, Terms
from ....core.world.messages import OffbookError
from ....core.world.pairs import close_pairs
from ...spatial.geometry import evaluated_mesh, in_metres, world_matrix
from .audiences import PERCENT

NEAREST_VERTICES = 0.5  # metres, seen from above
MOST_VERTICES = 100_000


def formation_of(settings: Any, own: Any, owner: str, depsgraph: Any, scale: float) -> Formation:
    """`own` is the mesh to use if none is picked, and `owner` is what messages call it."""
    pattern, vertices = Pattern[settings.formation], ()
    if pattern == Pattern.NONE:
        return Formation()
    if pattern == Pattern.MESH:
        vertices = _vertices(settings.formation_mesh or own, owner, depsgraph, scale)
    spacing = settings.formation_spacing * scale * (pattern != Pattern.MESH)
    return Formation(pattern, settings.files, settings.ranks, spacing, vertices)


def terms_of(goal: Any, clock: Clock) -> Terms:
    by = clock.seconds(goal.decided_frame) if goal.decided_frame else None
    losses = goal.winners_fall / PERCENT, goal.losers_fall / PERCENT
    return Terms(Outcome[goal.outcome], by, losses)


def _vertices(obj: Any, owner: str, depsgraph: Any, scale: float) -> Any:
    """Less each that is too near an earlier one for both to be stood on."""
    has_some = obj is not None and obj.type in {"MESH", "CURVE", "FONT", "SURFACE"}
    points = evaluated_mesh(obj.evaluated_get(depsgraph)).points if has_some else np.zeros((0, 3))
    if not 0 < len(points) <= MOST_VERTICES:
        raise OffbookError(
            f"The formation of {owner} has {len(points):,} vertices to stand on. As its Mesh, pick "
            f"one with from 1 to {MOST_VERTICES:,}.",
            obj.name if obj else "",
        )
    flat = transform(in_metres(world_matrix(obj), scale), points)[:, :2]
    # One from each small square first, so that a dense mesh does not make too many pairs.
    squares = np.floor(flat / (NEAREST_VERTICES / 2))
    flat = flat[np.sort(np.unique(squares, axis=0, return_index=True)[1])]
    earlier, later = np.sort(close_pairs(flat, NEAREST_VERTICES), axis=0)
    kept, order = np.ones(len(flat), dtype=bool), np.argsort(later, kind="stable")
    for one, other in zip(earlier[order].tolist(), later[order].tolist(), strict=True):
        kept[other] &= not kept[one]
    return tuple(map(tuple, flat[kept].tolist()))
