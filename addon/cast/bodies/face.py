"""The full head: a grid with openings, in which loops close in to make the lids and the lips.

Regions say what a vertex is part of, for `expressions` to move it by. `flesh` is all that slides
over the bone, which the eyes and the teeth do not.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ....core.world.arrays import Floats, Ints, unit
from ..surface import Surface
from .expressions import shape_keys
from .skull import BROW_INNER, BROW_OUTER, BROW_Z, EYE_X, EYE_Z, MOUTH_Z, Sketch, ramp

# Columns of the grid, as shares of the head's width: across the face, and then round the back.
_LEFT_HALF = (0.12, 0.29, 0.46, 0.63, 0.8, 0.93, 1.0)
_FRONT = (*(-share for share in reversed(_LEFT_HALF)), 0, *_LEFT_HALF)
_BACK = (0.9, 0.55, 0, -0.55, -0.9)
_MIDDLE = len(_LEFT_HALF)
# Openings in the grid: the first and last row, and the first and last column.
_MOUTH = (2, 6, _MIDDLE - 4, _MIDDLE + 4)
_EYES = {1: (7, 11, _MIDDLE + 1, _MIDDLE + 5), -1: (7, 11, _MIDDLE - 5, _MIDDLE - 1)}
# For each column out from the middle, the row that a beard grows up to.
_BEARD_LINE = (6, 6, 6, 6, 6, 6, 8)
_BEARD_CURVE = ((0.012, 0.05, 0.066, 0.082), (0, -0.009, -0.006, 0.009))  # its rise, by x
_BEARD_DEPTH = (0.007, 0.008, 0.02)

_EYE_WIDTH, _EYE_HEIGHT, _IRIS = 0.0195, 0.0115, 0.0113
_MOUTH_WIDTH = 0.027
_JAW_STEPS = 8  # in which a vertex's weight passes from the head to the jaw
_SMOOTH = ("skin", "white", "iris")
# Lines that open with an expression, on the left. Age leaves a share of each open for good.
_CREASES = {
    "furrow": ((0.0045, 1.644), (0.004, 1.654), (0.006, 1.666)),
    "worry": ((0, 1.6855), (0.014, 1.685), (0.032, 1.681)),
    "wrinkle": ((0.004, 1.635), (0.01, 1.63), (0.015, 1.621)),
    "fold": ((0.017, 1.597), (0.029, 1.588), (0.038, 1.573)),
    "bag": ((0.025, 1.613), (0.039, 1.609), (0.054, 1.613)),
}
_AGED = ("worry", "fold", "bag")
_CREASE_WIDTH, _HAIRLINE = 0.0013, 0.01


@dataclass(frozen=True)
class Face:
    """Sizes, as multiples of the usual. `age` runs from 0 for the young to 1 for the old."""

    jaw: float = 1.0
    nose: float = 1.0
    eyes: float = 1.0
    brows: float = 1.0
    lashes: float = 1.0
    lips: float = 1.0
    age: float = 0.0
    beard: bool = False

    def surface(self) -> Surface:
        sketch = Sketch(self.jaw)
        grid = _add_grid(sketch, self)
        _add_mouth(sketch, self, _edge_of(grid, *_MOUTH))
        _add_teeth(sketch)
        _add_nose(sketch, self)
        for side, opening in _EYES.items():
            _add_lids(sketch, self, side, _edge_of(grid, *opening))
            _add_eyeball(sketch, self, side)
            _add_brow(sketch, self, side)
            _add_creases(sketch, self, side)
        used, corners = np.unique(np.concatenate(sketch.faces), return_inverse=True)
        steps = np.rint(sketch.regions()["jaw"][used] * _JAW_STEPS).astype(int).tolist()
        return Surface(
            sketch.points()[used],
            [" ".join(["Jaw"] * step + ["Head"] * (_JAW_STEPS - step)) for step in steps],
            corners,
            np.array([len(face) for face in sketch.faces]),
            ["skin" if paint == "nose" else paint for paint in sketch.paints],
            np.isin(sketch.paints, _SMOOTH),
            {name: moves[used] for name, moves in shape_keys(sketch, _MOUTH_WIDTH).items()},
        )


def _jaw_share(x: Floats, z: Floats) -> Floats:
    """The cheeks stretch over more of their height than the lips do."""
    stretch = 0.004 + 0.6 * np.abs(x)
    return ramp((MOUTH_Z - 0.003 - z) / stretch, -1, 1)


def _add_grid(sketch: Sketch, face: Face) -> Ints:
    facing = np.array([1.0] * len(_FRONT) + [-1.0] * len(_BACK))
    points = sketch.rows(np.array([*_FRONT, *_BACK]), facing)
    rows, columns = points.shape[:2]
    x, y, z = points.reshape(-1, 3).T.copy()
    in_front = ramp(y, 0.04, -0.03)
    row, column = np.indices((rows - 1, columns))
    is_hair = np.zeros(row.shape, dtype=bool)
    if face.beard:
        from_middle = np.abs(column + 0.5 - _MIDDLE).astype(int)
        is_hair = row < np.array([*_BEARD_LINE, 0]).take(from_middle, mode="clip")
        is_within = np.vstack([is_hair & np.roll(is_hair, 1, axis=1), np.zeros(columns, bool)])
        outward = unit(points - (0, 0, 1.57))
        points = points + is_within[..., None] * outward * _BEARD_DEPTH
        edge = points[_BEARD_LINE[0]]
        edge[:, 2] += np.interp(np.abs(edge[:, 0]), *_BEARD_CURVE)
    grid = sketch.add(points.reshape(-1, 3), flesh=in_front, jaw=_jaw_share(x, z) * in_front)
    grid = grid.reshape(rows, columns)

    is_kept = np.ones(row.shape, dtype=bool)
    for low, high, first, last in (_MOUTH, *_EYES.values()):
        is_kept[low:high, first:last] = False
    beside = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], beside[:-1], beside[1:], grid[1:]], axis=-1)
    sketch.faces += quads[is_kept].tolist()
    sketch.paints += np.where(is_hair, "hair", "skin")[is_kept].tolist()
    sketch.face(grid[0, ::-1], "hair" if face.beard else "skin")
    sketch.face(grid[-1], "skin")
    return grid


def _edge_of(grid: Ints, low: int, high: int, first: int, last: int) -> Ints:
    """Anticlockwise round an opening, from the middle of the side that is towards +X."""
    sides = (
        grid[low:high, last],
        grid[high, last:first:-1],
        grid[high:low:-1, first],
        grid[low, first:last],
    )
    return np.roll(np.concatenate(sides), (low - high) // 2)


def _circle(count: int) -> tuple[Floats, Floats]:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.cos(angles), np.sin(angles).round(9)


def _add_lids(sketch: Sketch, face: Face, side: int, outer: Ints) -> None:
    across, up = _circle(len(outer))
    is_upper = np.arange(len(outer)) < len(outer) // 2
    opening = _EYE_HEIGHT * face.eyes * up
    lash = np.where(up >= 0, 0.0024 * face.lashes, 0.0008)
    # How far each loop is from the opening, its lift, its share of a lid's move, and its paint.
    loops = (
        (0.005, 0.0006, 0.4, "skin"),
        (lash, 0.001, 1, "skin"),
        (0, 0.0008, 1, np.where(is_upper, "pupil", "creases").tolist()),
        (0, -0.005, 1, "creases"),
    )
    for margin, lift, share, paint in loops:
        x, z = side * EYE_X + (_EYE_WIDTH + margin) * across, EYE_Z + opening + margin * up
        upper, lower = share * np.maximum(opening, 0), share * np.maximum(-opening, 0)
        inner = sketch.draw(x, z, lift, upper_lid=upper, lower_lid=lower)
        sketch.bridge(outer, inner, paint)
        outer = inner


def _add_eyeball(sketch: Sketch, face: Face, side: int) -> None:
    """Layers just under the skin, so that the lids hide whatever part of the iris they should."""
    iris = _IRIS * face.eyes
    for paint, offset, width, height, lift, sides in (
        ("white", 0, _EYE_WIDTH + 0.004, 0.025, -0.0042, 12),
        ("iris", 0, iris, iris, -0.0032, 12),
        ("pupil", 0, 0.62 * iris, 0.62 * iris, -0.0026, 10),
        ("white", 0.36 * iris, 0.2 * iris, 0.2 * iris, -0.002, 6),
    ):
        across, up = _circle(sides)
        x = side * EYE_X + offset + width * np.append(across, 0)
        z = EYE_Z + offset + height * np.append(up, 0)
        disc = sketch.draw(x, z, lift, iris=float(width <= iris))
        sketch.fan(disc[:-1], disc[-1:], paint)


def _add_brow(sketch: Sketch, face: Face, side: int) -> None:
    x = side * np.linspace(BROW_INNER, BROW_OUTER, 5)
    arch = BROW_Z + np.array([-0.001, 0.0015, 0.0028, 0.002, -0.002])
    half = face.brows * np.array([0.004, 0.0046, 0.0044, 0.0035, 0.0014])
    ridge = np.array([0.002, 0.0045, 0.0045, 0.004, 0.002])
    lines = [
        sketch.draw(x, arch + edge * half, lift, brow=1)[::side]
        for edge, lift in ((-1, 0.0018), (0, ridge), (1, 0.0018))
    ]
    for lower, upper in pairwise(lines):
        sketch.strip(lower, upper, "brows")


def _add_creases(sketch: Sketch, face: Face, side: int) -> None:
    for name, line in _CREASES.items():
        if not (face.beard and name == "fold"):
            x, z = (np.array(line) * (side, 1))[::side].T
            taper = np.where(x == 0, 1, (0.2, 1, 0.2))
            normal = unit(np.column_stack([-np.gradient(z), np.gradient(x)]))
            shown = max(face.age * (name in _AGED) * 0.7, _HAIRLINE)
            edges = []
            for edge in (-1, 1):
                wide, high = edge * _CREASE_WIDTH * taper * normal.T
                regions = {name: 1 - shown, "crease_x": wide, "crease_z": high, "flesh": 1}
                regions["jaw"] = _jaw_share(x, z)
                edges.append(sketch.draw(x + shown * wide, z + shown * high, 0.0008, **regions))
            sketch.strip(edges[0], edges[1], "creases")


def _add_nose(sketch: Sketch, face: Face) -> None:
    across, profile = np.array([-1, -0.45, 0.45, 1]), np.array([0, 1, 1, 0])
    # Height above the tip, half width, and how far it stands out.
    rows = (
        (-0.009, 0.009, 0.001),
        (-0.005, 0.015, 0.015),
        (0.003, 0.013, 0.019),
        (0.03, 0.006, 0.0),
    )
    lines = []
    for height, width, reach in rows:
        lift = reach * face.nose * profile - 0.0008
        lines.append(
            sketch.draw(across * width * face.nose, 1.595 + height * face.nose, lift, flesh=1)
        )
    for lower, upper in pairwise(lines):
        sketch.strip(lower, upper, "nose")


def _add_mouth(sketch: Sketch, face: Face, outer: Ints) -> None:
    across, up = _circle(len(outer))
    line = MOUTH_Z + 0.0022 * across**2
    parting = np.sign(up) * np.abs(up) ** 0.7
    jaw = np.where(up > 0, 0.375 * (1 - parting) ** 1.5, 0.375 - 0.625 * parting)
    lip = face.lips * np.where(up > 0, 0.0053, 0.007)
    # Each loop's margin at the corners, its half height, its lift, its share of a lip's move,
    # and the paint outside it.
    loops = (
        (0.007, lip + 0.005, 0.0003, 0.75, "hair" if face.beard else "skin"),
        (0.0022, lip, 0.0008, 1, "skin"),
        (0.0012, 0.0018, 0.001 + 0.003 * np.abs(up), 1, "lips"),
        (0, -0.0002, 0.0005, 1, "mouth"),  # overlapping, so that no chink shows
        (0.002, 0.002, -0.003, 1, "mouth"),
        (0.007, 0.018, -0.012, 0.5, "mouth"),
    )
    for margin, height, lift, share, paint in loops:
        inner = sketch.draw(
            (_MOUTH_WIDTH + margin) * across,
            line + height * up,
            lift,
            flesh=1,
            jaw=jaw,
            lips=share,
            parting=share * parting,
            fullness=np.minimum(height, lip) * up * (np.mean(lift) > 0),
        )
        sketch.bridge(outer, inner, paint)
        outer = inner
    sketch.fan(outer, sketch.draw([0], MOUTH_Z, -0.05, jaw=0.5), "mouth")


def _add_teeth(sketch: Sketch) -> None:
    across = np.linspace(-1, 1, 7)
    for paint, width, low, high, lift, jaw in (
        ("white", 0.028, -0.003, 0.014, -0.0048, 0),
        ("white", 0.023, -0.014, -0.0035, -0.006, 1),
        ("tongue", 0.016, -0.008, 0.003 - 0.005 * across**2, -0.011, 1),
    ):
        x, sunk = width * across, lift - 0.003 * across**2
        lower, upper = (sketch.draw(x, MOUTH_Z + edge, sunk, jaw=jaw) for edge in (low, high))
        sketch.strip(lower, upper, paint)
