"""The closest points of points, segments and triangles, many pairs at once."""

import numpy as np

from ...world.arrays import Floats, dot, fraction_along

DEGENERATE = 1e-24
PARALLEL = 1e-10  # the square of a sine


def cross_product(a: Floats, b: Floats) -> Floats:
    """Several times faster than NumPy's own on the short arrays of one step."""
    product = np.empty(np.broadcast_shapes(a.shape, b.shape))
    for axis, (i, j) in enumerate(((1, 2), (2, 0), (0, 1))):
        product[..., axis] = a[..., i] * b[..., j] - a[..., j] * b[..., i]
    return product


def on_triangles(points: Floats, triangles: Floats) -> Floats:
    """The point of each triangle that is closest to its point."""
    sides = triangles[:, [1, 2, 0]] - triangles
    from_corners = points[:, None] - triangles
    on_sides = triangles + sides * fraction_along(points[:, None], triangles, sides)[..., None]
    gaps = on_sides - points[:, None]
    on_rim = on_sides[np.arange(len(points)), dot(gaps, gaps).argmin(axis=1)]

    normal = cross_product(sides[:, 0], sides[:, 1])
    turns = dot(cross_product(sides, from_corners), normal[:, None])
    over_face = (turns[:, 0] > 0) & (turns[:, 1] > 0) & (turns[:, 2] > 0)
    size = dot(normal, normal)
    height = dot(from_corners[:, 0], normal) / np.maximum(size, DEGENERATE)
    on_face = points - normal * height[:, None]
    return np.where((over_face & (size > DEGENERATE))[:, None], on_face, on_rim)


def between_segments(
    start: Floats, span: Floats, other_start: Floats, other_span: Floats
) -> tuple[Floats, Floats]:
    """How far along each of two segments, from 0 to 1, they come closest to each other."""
    offset = start - other_start
    mine = np.maximum(dot(span, span), DEGENERATE)
    theirs = np.maximum(dot(other_span, other_span), DEGENERATE)
    shared, along_mine = dot(span, other_span), dot(span, offset)
    along_theirs = dot(other_span, offset)
    skew = np.maximum(mine * theirs - shared**2, PARALLEL * mine * theirs)
    first = np.clip((shared * along_theirs - along_mine * theirs) / skew, 0, 1)
    second = np.clip((shared * first + along_theirs) / theirs, 0, 1)
    return np.clip((shared * second - along_mine) / mine, 0, 1), second


def between_segments_and_triangles(
    starts: Floats, spans: Floats, triangles: Floats
) -> tuple[Floats, Floats]:
    """How far along each segment it comes closest to its triangle, and the triangle's point."""
    sides = triangles[:, [1, 2, 0]] - triangles
    by_sides, along_sides = between_segments(starts[:, None], spans[:, None], triangles, sides)
    on_sides = triangles + sides * along_sides[..., None]

    # If not at a side, it is at the segment's point that is closest to the triangle's plane.
    normal = cross_product(sides[:, 0], sides[:, 1])
    descent = dot(spans, normal)
    descent[np.abs(descent) < DEGENERATE] = DEGENERATE
    by_plane = np.clip(dot(triangles[:, 0] - starts, normal) / descent, 0, 1)
    on_face = on_triangles(starts + spans * by_plane[:, None], triangles)

    fractions = np.column_stack([by_plane, by_sides])
    points = np.concatenate([on_face[:, None], on_sides], axis=1)
    gaps = starts[:, None] + spans[:, None] * fractions[..., None] - points
    best = np.arange(len(starts)), dot(gaps, gaps).argmin(axis=1)
    return fractions[best], points[best]
