"""The places of a formation. Each is metres behind its front, and to the left of its middle."""

import math
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, direction_of, left_of, spread
from ...world.groups import Formation, Pattern
from ...world.stage import Crowd

FILE_GAP, RANK_GAP, CLOSE_ORDER, TOUCHING = 4.0, 4.6, 2.9, 2.3  # radii
COLUMN_FILES = (2.5, 4)  # a column has a file for so much of the root of its number, up to so many


class Gaps(NamedTuple):
    """In metres."""

    behind: float
    aside: float
    closest: float
    """To which files close up, in a narrow place."""

    @classmethod
    def of(cls, crowd: Crowd, formation: Formation) -> "Gaps":
        largest = 1 + crowd.size_variation
        radius = crowd.radius or largest * max(each.radius for each in crowd.models)
        longer = max(largest * max(each.length for each in crowd.models) - 2 * radius, 0)
        asked = formation.spacing and max(formation.spacing, TOUCHING * radius)
        aside = asked or FILE_GAP * radius
        return cls((asked or RANK_GAP * radius) + longer, aside, min(CLOSE_ORDER * radius, aside))


def places_in(formation: Formation, count: int, gaps: Gaps, facing: float) -> Floats:
    """A mesh lies as it does in the world, for a formation that faces that way."""
    root = math.sqrt(count)
    match formation.pattern:
        case Pattern.GRID:
            places = block(count, formation.files or math.ceil(root), gaps)
        case Pattern.COLUMN:
            files = min(max(round(root / COLUMN_FILES[0]), 1), COLUMN_FILES[1])
            places = block(count, formation.files or files, gaps)
        case Pattern.LINE:
            places = block(count, math.ceil(count / formation.ranks), gaps)
        case Pattern.WEDGE:
            places = _wedge(count, gaps)
        case Pattern.CIRCLE:
            places = _rings(count, formation.ranks, gaps)
        case _:
            places = _on_vertices(np.array(formation.vertices), count, gaps, facing)
    return places - np.array([places[:, 0].min(), places[:, 1].mean()])


def narrowed(places: Floats, half_width: float, gaps: Gaps) -> tuple[Floats, bool]:
    """The same closed up, or else a column. With whether it is a column."""
    share = half_width / np.abs(places[:, 1]).max()
    if share * gaps.aside >= gaps.closest:
        return places * np.array([1, share]), False
    files = int(2 * max(half_width, 0) / gaps.closest) + 1
    return block(len(places), files, gaps._replace(aside=gaps.closest)), True


def block(count: int, files: int, gaps: Gaps) -> Floats:
    """A last rank that is short takes the middle files."""
    files = min(files, count)
    rank, file = np.divmod(np.arange(count), files)
    file[rank == rank[-1]] += -count % files // 2
    return np.column_stack([rank * gaps.behind, ((files - 1) / 2 - file) * gaps.aside])


def in_the_world(places: Floats, facing: float) -> Floats:
    """Flat offsets from the middle of the front."""
    ahead = direction_of(np.array(facing))
    return places[:, 1:] * left_of(ahead) - places[:, :1] * ahead


def as_places(points: Floats, facing: float) -> Floats:
    """The reverse."""
    ahead = direction_of(np.array(facing))
    return points[:, :2] @ np.column_stack([-ahead, left_of(ahead)])


def _wedge(count: int, gaps: Gaps) -> Floats:
    ranks = math.ceil((math.sqrt(8 * count + 1) - 1) / 2)
    sizes = np.diff(np.minimum(np.cumsum(np.arange(ranks + 1)), count))
    rank, file = spread(sizes)
    file += ((rank + 1 - sizes[rank]) // 2).astype(file.dtype)
    return np.column_stack([rank * gaps.behind, (rank / 2 - file) * gaps.aside])


def _rings(count: int, ranks: int, gaps: Gaps) -> Floats:
    gap = max(gaps.aside, gaps.behind)
    ranks = max(min(ranks, int(math.sqrt(count / math.pi))), 1)
    middle = max(count * gap / (2 * math.pi * ranks), gap * 2 / 3)
    radii = middle + (np.arange(ranks) - (ranks - 1) / 2) * gap
    sizes = np.diff(np.rint(np.cumsum(radii) / radii.sum() * count).astype(int), prepend=0)
    ring, place = spread(sizes)
    return -direction_of(2 * np.pi * place / sizes[ring]) * radii[ring, None]


def _on_vertices(vertices: Floats, count: int, gaps: Gaps, facing: float) -> Floats:
    """Too few take vertices evenly. Those who are left over form ranks behind."""
    places = as_places(vertices, facing)
    if count <= len(places):
        return places[np.arange(count) * len(places) // count]
    low, high = places.min(axis=0), places.max(axis=0)
    rest = block(count - len(places), int((high - low)[1] / gaps.aside) + 1, gaps)
    return np.vstack([places, rest + np.array([high[0] + 2 * gaps.behind, (low + high)[1] / 2])])
