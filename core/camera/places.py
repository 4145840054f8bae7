"""Where characters are, and whether the audience has been shown that place yet."""

from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Mask, length
from ..world.stage import Shape
from .footage import Footage
from .optics import Views
from .sight import Sight
from .smoothing import as_slice, middle

SAME_STOREY = 1.0  # metres
ELSEWHERE = 14.0  # heights of the subject, or of an adult if that is more
ADULT = 1.75
PROBES = 5


class Overview(NamedTuple):
    """An establishing shot, as the audience remembers it."""

    subject: int
    frames: range
    view: Views


class Places:
    def __init__(self, footage: Footage, sight: Sight) -> None:
        self._footage, self._sight = footage, sight
        self._named = [each for each in footage.stage.targets if each.shape == Shape.PLACE]
        self._occupied: dict[int, dict[str, Mask]] = {}

    def occupied_by(self, row: int) -> dict[str, Mask]:
        """By frame, for each named place that it is ever in."""
        if row not in self._occupied:
            feet, found = self._footage.figure(row).feet, {}
            for place in self._named:
                rise = feet[:, 2] - place.position[2]
                inside = (rise > -SAME_STOREY) & (rise < max(place.height, SAME_STOREY))
                inside &= length(feet[:, :2] - place.position[:2]) <= place.radius
                inside[inside] = place.footprint.covers(feet[inside])
                if inside.any():
                    found[place.name] = inside
            self._occupied[row] = found
        return self._occupied[row]

    def name_at(self, row: int, frames: range) -> str:
        """The place that it spends most of some frames in, if it has a name."""
        places = self.occupied_by(row).items()
        return next((name for name, at in places if at[as_slice(frames)].mean() > 0.5), "")

    def is_new(self, row: int, frames: range, shown: list[Overview]) -> bool:
        """A named place is new until it is shown. So is anywhere far off, or round a corner."""
        name = self.name_at(row, frames)
        probes = np.linspace(frames.start, frames.stop - 1, PROBES).astype(int)
        figure = self._footage.figure(row)
        heads, far = figure.head[probes], ELSEWHERE * max(figure.build.height, ADULT)
        for each in shown:
            if name:
                own = heads[self.occupied_by(row)[name][probes]]
                if self.name_at(each.subject, each.frames) == name or self._shows(each, own):
                    return False
                continue
            then = self._footage.figure(each.subject).head[middle(each.frames)]
            near = length(heads - then) < max(far, length(each.view.position - then))
            spots = np.array([then, each.view.position])[:, None]
            if (near & (self._sight.reach(spots, heads, probes) == 1)).any():
                return False
        return True

    def _shows(self, overview: Overview, points: Floats) -> bool:
        across, up, _ = overview.view.project(points, self._footage.gate)
        frames = np.full(len(points), middle(overview.frames))
        clear = self._sight.reach(overview.view.position, points, frames) == 1
        return bool(len(points) and (clear & (np.maximum(np.abs(across), np.abs(up)) < 1)).all())
