"""Emitters: where and when each of the props that one scatters comes to rest."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .arrays import Floats, direction_of, length, shifted
from .chance import draw
from .clock import STEP
from .stage import GRAVITY, Shape, Target
from .triangles import TriangleTree, normals

TOSS = 0.25  # seconds in the air for each metre across, up to the longest
LONGEST_TOSS = 0.6
ABOVE_SOURCE = 0.1  # metres, so that an emitter that lies on the floor finds it
LONGEST_FALL = 100.0
SHORT_OF_WALL = 0.9


@dataclass(frozen=True, eq=False)
class Emitter:
    identity: int
    track: Floats
    """Its position at each step."""
    count: int
    start: float
    end: float
    """Both are seconds."""
    spread: float = 1.0
    falls: bool = True
    area: Floats | None = None
    """Triangles to scatter over, instead of tossing things from its own position."""


class Drop(NamedTuple):
    """One scattered thing. Its points are the middle of its underside."""

    source: Floats
    leaves: float
    spot: Floats
    lands: float
    turn: float = 0.0

    def as_target(self, name: str, noun: str, triangles: Floats) -> Target:
        """`triangles` are its shape, about the middle of its underside."""
        shape, placed = Shape.SOLID if len(triangles) else Shape.POINT, triangles + self.spot
        return Target(
            name, shape, self.spot, placed, noun=noun, appears=self.lands, is_scattered=True
        )


def scatter(emitter: Emitter, ground: TriangleTree, seed: int) -> list[Drop]:
    """At an even rate. More of them leaves the earlier ones' spots as they were."""
    identities = emitter.identity + np.arange(emitter.count, dtype=np.int64)
    across, round_, turn, pick = draw(seed, identities, f"scatter {emitter.identity}", 4).T
    leaves = np.linspace(emitter.start, emitter.end, emitter.count)
    steps = np.clip(np.rint(leaves / STEP).astype(int), 0, len(emitter.track) - 1)
    sources = emitter.track[steps]
    if emitter.area is None:
        offsets = direction_of(2 * np.pi * round_) * (emitter.spread * np.sqrt(across))[:, None]
        spots = _short_of_walls(ground, sources, shifted(sources, offsets))
    else:
        spots = _points_on(emitter.area, pick, across, round_) + sources - emitter.track[0]
        sources = spots.copy()
    tossed = np.minimum(TOSS * length(spots - sources), LONGEST_TOSS)
    if emitter.falls:
        spots = _dropped(ground, spots)
    fall = np.sqrt(2 * np.maximum(sources - spots, 0)[:, 2] / GRAVITY)
    lands = leaves + np.maximum(tossed, fall)
    each = sources, leaves.tolist(), spots, lands.tolist(), (2 * np.pi * turn).tolist()
    return [Drop(*values) for values in zip(*each, strict=True)]


def _points_on(triangles: Floats, pick: Floats, u: Floats, v: Floats) -> Floats:
    running = np.cumsum(normals(triangles)[1])
    a, b, c = triangles[np.searchsorted(running, pick * running[-1])].transpose(1, 0, 2)
    out = np.sqrt(u)[:, None]
    return a + out * (b - a + v[:, None] * (c - b))


def _short_of_walls(ground: TriangleTree, sources: Floats, spots: Floats) -> Floats:
    """Nothing is tossed through a wall."""
    lift = np.array([0, 0, ABOVE_SOURCE])
    triangle, fraction = ground.first_hits(sources + lift, spots + lift)
    share = np.where(triangle >= 0, SHORT_OF_WALL * fraction, 1)
    return sources + (spots - sources) * share[:, None]


def _dropped(ground: TriangleTree, spots: Floats) -> Floats:
    """With nothing under it, a thing stays where it is."""
    starts = spots + np.array([0, 0, ABOVE_SOURCE])
    fall = np.array([0, 0, -LONGEST_FALL])
    triangle, fraction = ground.first_hits(starts, starts + fall)
    return np.where((triangle >= 0)[:, None], starts + fall * fraction[:, None], spots)
