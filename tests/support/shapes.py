"""Sets made of boxes, as plain triangles."""

import numpy as np

from offbook.core.world.scenery import Part, Scenery

CUBE = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]) / 2
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
FACES = np.array([t for a, b, c, d in QUADS for t in ((a, b, c), (a, c, d))])


def turned(points, angle):
    cos, sin = np.cos(angle), np.sin(angle)
    return np.asarray(points, float) @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def box(centre, size, angle=0.0):
    return (turned(CUBE * size, angle) + centre)[FACES]


def block(x0, y0, x1, y1, z0=0.0, z1=2.5):
    low, high = np.array([x0, y0, z0], float), np.array([x1, y1, z1], float)
    return box((low + high) / 2, np.abs(high - low))


def floor(half=10.0):
    return block(-half, -half, half, half, -0.2, 0)


def scenery(*pieces):
    part_of = np.repeat(np.arange(len(pieces)), [len(piece) for piece in pieces])
    parts = tuple(Part(f"Part {k}") for k in range(len(pieces)))
    return Scenery(np.concatenate(pieces), part_of, parts)
