"""The shape keys that some recorded surfaces need, beyond what their bones or matrices do."""

from collections.abc import Iterable

import numpy as np

from ...core.world.arrays import Floats, Ints, transform
from .fitting import Morphs, morphs_for, unsheared, unskinned
from .recording import Surface

WITHIN = 0.004  # metres
MOST_SHAPES = 600  # of members who share their shape keys; the cost grows with its cube
DECIMALS = 5


def batches_of(surfaces: Iterable[Surface]) -> list[list[Surface]]:
    """Members with one outfit go together, and any other surface by itself."""
    batches, latest = list[list[Surface]](), dict[object, tuple[list[Surface], set[int]]]()
    for surface in surfaces:
        kind = surface.model if surface.model and surface.skin else surface
        if kind not in latest or len(latest[kind][1]) > MOST_SHAPES:
            latest[kind] = [], set()
            batches.append(latest[kind][0])
        latest[kind][0].append(surface)
        latest[kind][1].update(map(id, surface.shapes.values()))
    return batches


def morphs_of(surfaces: list[Surface]) -> tuple[Morphs, list[Ints]]:
    """For a batch. With them, for each surface and each frame that it shows on, a row of values."""
    rows: dict[object, int] = {}
    shapes, poses, samples, largest = list[Floats](), list[Floats](), [], 0.0
    for surface in surfaces:
        rig = surface.skin[0] if surface.skin else None
        spaces = unsheared(
            np.array([(rig or surface).matrices[frame] for frame in surface.matrices])
        )
        into = np.linalg.inv(spaces) @ np.array(list(surface.matrices.values()))
        largest = max(largest, np.linalg.norm(spaces[:, :3, :3], axis=1).max())
        rounded, sample = into.round(DECIMALS) + 0.0, []
        for (frame, shape), matrix, like in zip(surface.shapes.items(), into, rounded, strict=True):
            key = id(shape), rig and id(rig.poses[frame]), like.tobytes()
            if key not in rows:
                rows[key] = len(shapes)
                shapes.append(transform(matrix.astype(np.float32), shape))
                poses += [rig.poses[frame]] if rig else []
            sample.append(rows[key])
        samples.append(np.array(sample))
    local = np.array(shapes)
    if skin := surfaces[0].skin:
        local = unskinned(local, skin[1], skin[0].skeleton, np.array(poses))
    return morphs_for(local, WITHIN / largest), samples
