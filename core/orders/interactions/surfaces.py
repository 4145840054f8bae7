"""Where on a thing a hand goes, and where a body can lie."""

import numpy as np

from ...world.arrays import (
    FLAT,
    UP,
    Floats,
    Mask,
    direction_of,
    dot,
    flat_distance,
    left_of,
    shifted,
    unit,
)
from ...world.stage import Shape, Target
from ...world.triangles import normals
from ..view import View
from .approach import in_view
from .furniture import tops_for

# Shares of the character's height.
HIGHEST_TOP, HAND_LEVEL = 0.68, 0.72
LYING = np.array([0.25, 0.5, 0.8])  # behind its feet: its hips, its chest and its head
LEGS_AHEAD, HEAD_FROM_HIPS, FEET_FROM_HIPS = 0.2, 0.52, 0.54
REELING = np.linspace(0, 0.42, 8)[1:]  # behind it
# Metres.
INSET = 0.1  # from the edge of a top
AIMED_AT_THE_MIDDLE = 1.0  # the radius of the largest thing that is
ROOM_TO_LIE, ROOM_FOR_ARMS, SAME_FLOOR = 0.15, 0.3, 0.08
BED_EDGE = 0.3  # from the hips
LEAST_LEGROOM = 0.45  # with the knees drawn up
FAN = direction_of(np.linspace(0, 2 * np.pi, 48, endpoint=False))
WAYS_TO_LIE = np.radians([0, -30, 30, -60, 60, -90, 90, -135, 135, 180])


def place_for_a_hand(view: View, row: int, entity: int) -> tuple[Floats, Floats]:
    """A point and its normal: on the near edge of a top, or else on the near side."""
    things, here = view.things, view.interactions.whereabouts(view.bodies)[row]
    target, height = things.target(entity), view.bodies.height[row]
    if target is None:  # a creature
        return things.position[entity] + UP * min(things.height[entity], HAND_LEVEL * height), UP
    base = view.things.base_of(entity - things.first_target)
    if target.shape != Shape.SOLID:
        return base, unit((here - base) * FLAT)
    moved = base - target.position
    if base[2] + target.height - here[2] < HIGHEST_TOP * height:
        tops = tops_for(target, INSET) + moved
        return (
            tops[flat_distance(tops, here).argmin()] if len(tops) else base + UP * target.height
        ), UP
    corners = target.triangles[..., 2] + moved[2]
    margin = min(INSET, np.ptp(corners) / 2)
    level = np.clip(here[2] + HAND_LEVEL * height, corners.min() + margin, corners.max() - margin)
    point, normal = _near_side(target, np.append(here[:2], level) - moved)
    return point + moved, normal


def _near_side(target: Target, start: Floats) -> tuple[Floats, Floats]:
    middle = np.append(target.triangles[..., :2].mean(axis=(0, 1)), start[2])
    far = float(flat_distance(start, middle)) + 2 * target.radius
    ends = np.vstack([start + unit(middle - start) * far, shifted(start, FAN * far)])
    hit, share = target.footprint.first_hits(np.broadcast_to(start, ends.shape), ends)
    best = 0 if hit[0] >= 0 and target.radius < AIMED_AT_THE_MIDDLE else int(share.argmin())
    if hit[best] < 0:
        return middle, unit(start - middle)
    normal = normals(target.triangles[hit[[best]]])[0][0]
    return start + (ends[best] - start) * share[best], normal * np.sign(
        dot(normal, start - ends[best])
    )


def way_to_lie(view: View, row: int) -> Floats | None:
    """From its head to its feet: as near to how it faces as the floor behind it allows."""
    bodies = view.bodies
    ways = direction_of(bodies.heading[row] + WAYS_TO_LIE)
    fits = _is_free(view, row, -ways[:, None] * LYING[:, None], ROOM_FOR_ARMS).all(axis=1)
    fits &= _is_free(view, row, ways * LEGS_AHEAD, -np.inf)
    return np.append(ways[fits.argmax()], 0) if fits.any() else None


def hips_if_lying(view: View, row: int, way: Floats) -> Floats:
    return np.asarray(view.bodies.position[row] - way * LYING[0] * view.bodies.height[row])


def room_to_reel(view: View, row: int) -> float:
    """From 0 to 1."""
    back = -np.outer(REELING, direction_of(view.bodies.heading[row]))
    return float(np.logical_and.accumulate(_is_free(view, row, back, ROOM_TO_LIE)).mean())


def _is_free(view: View, row: int, offsets: Floats, from_others: float) -> Mask:
    """Whether there is open floor at each, which is in its own heights from it."""
    bodies, here = view.bodies, view.bodies.position[row]
    wanted = shifted(here, offsets.reshape(-1, 2) * bodies.height[row])
    places, clearance = view.surface.settle(np.full(len(wanted), bodies.profile[row]), wanted)
    is_free = (clearance > ROOM_TO_LIE) & (np.abs(places[:, 2] - here[2]) < SAME_FLOOR)
    is_free &= flat_distance(places, wanted) < SAME_FLOOR
    is_free &= in_view(view, row, np.broadcast_to(here, wanted.shape), wanted + UP * ROOM_TO_LIE)
    others = np.flatnonzero(bodies.present & (np.arange(len(bodies)) != row))
    gaps = flat_distance(wanted[:, None], view.interactions.whereabouts(bodies)[others])
    is_free &= (gaps > bodies.radius[others] + from_others).all(axis=1)
    return is_free.reshape(offsets.shape[:-1])


def legroom(view: View, row: int, index: int, hips: Floats, along: Floats) -> float:
    """How much of its legs' length a bed has beyond its hips."""
    tops = tops_for(view.stage.targets[index], INSET) + view.things.offset_of(index)
    beyond = dot(tops[np.abs(tops[:, 2] - hips[2]) < SAME_FLOOR] - hips, along).max(initial=0)
    needed = FEET_FROM_HIPS * view.bodies.height[row]
    return float(np.clip((beyond + INSET / 2) / needed, LEAST_LEGROOM, 1))


def places_on_a_bed(view: View, row: int, index: int) -> tuple[Floats, Floats, Floats] | None:
    """For each long side: where the hips go, and the way out; and the way from head to feet."""
    target, height = view.stage.targets[index], view.bodies.height[row]
    tops = tops_for(target, INSET) if target.shape == Shape.SOLID else np.zeros((0, 3))
    if len(tops) < 2:
        return None
    tops = tops[np.abs(tops[:, 2] - np.median(tops[:, 2])) < SAME_FLOOR]
    middle = tops.mean(axis=0)
    along = np.linalg.svd((tops - middle)[:, :2], full_matrices=False)[2][0]
    # A headboard or a pillow is the highest part.
    corners = target.triangles.reshape(-1, 3)
    highest = corners[corners[:, 2] > corners[:, 2].max() - SAME_FLOOR].mean(axis=0)
    along = along * (-1 if dot(along, (highest - middle)[:2]) > 0 else 1)
    offsets, across = (tops - middle)[:, :2], np.outer([1, -1], left_of(along))
    from_the_head = min(
        dot(offsets, along).min() - INSET + HEAD_FROM_HIPS * height, dot(offsets, along).max()
    )
    aside = np.maximum((offsets @ across.T).max(axis=0) + INSET - BED_EDGE, 0)
    hips = shifted(middle, along * from_the_head + across * aside[:, None])
    return hips + view.things.offset_of(index), across, np.append(along, 0)
