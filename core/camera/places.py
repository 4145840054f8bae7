"""Where characters are, and whether the audience has been shown that place yet."""

from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Mask, fraction_along, left_of, length, unit_and_length
from ..world.smoothing import smoothed
from ..world.stage import ADULT_HEIGHT, Shape
from ..world.stretches import as_slice, middle, runs
from .footage import LOOKS_A_SECOND, Footage
from .optics import Views
from .sight import Sight

SAME_STOREY = 1.0  # metres
ELSEWHERE = 14.0  # heights of the subject, or of an adult if that is more
STAYS = 1.25  # seconds in a place, to be more than passing a pillar
ASLANT = 0.13  # seconds
DOORWAY = 0.6  # heights from the head to the jambs and the lintel, at most


class Overview(NamedTuple):
    """A shot, as the audience remembers it."""

    subject: int
    frames: range
    view: Views
    establishes: bool = True
    """Otherwise it has only followed someone to there, from somewhere that was known."""


class Visit(NamedTuple):
    new_from: int | None
    """The frame from which a character stays somewhere that has not been shown."""
    last_known: int
    """The last frame on which it is somewhere that has been, or -1."""


class Places:
    def __init__(self, footage: Footage, sight: Sight) -> None:
        self._footage, self._sight = footage, sight
        self._named = [each for each in footage.stage.targets if each.shape == Shape.PLACE]
        self._occupied: dict[int, dict[str, Mask]] = {}
        self._doorways: dict[int, list[int]] = {}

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

    def visit(self, row: int, frames: range, shown: list[Overview]) -> Visit:
        """A place is new until it is shown: a named one, one far off, or one beyond a door."""
        footage = self._footage
        probes = np.array(frames[:: footage.frames(1 / LOOKS_A_SECOND)])
        figure, is_new = footage.figure(row), np.ones(len(probes), dtype=bool)
        heads, far = figure.head[probes], ELSEWHERE * max(figure.build.height, ADULT_HEIGHT)
        named = {name: inside[probes] for name, inside in self.occupied_by(row).items()}
        nameless = ~np.any([~is_new, *named.values()], axis=0)
        for each in reversed(shown):
            if not (each.establishes or (is_new & nameless).any()):
                continue
            then = footage.figure(each.subject).head[middle(each.frames)]
            near = length(heads - then) < np.maximum(far, length(each.view.position - then))
            spots = np.array([then, each.view.position])[:, None]
            clear = (self._sight.reach(spots, heads, probes) == 1) & near
            clear &= ~self._parted(row, then, heads)
            is_new &= ~(nameless & clear.any(axis=0))
            across, up, _ = each.view.project(heads, footage.gate)
            on_screen = clear[1] & (np.maximum(np.abs(across), np.abs(up)) < 1)
            for name, inside in named.items() if each.establishes else ():
                if self.name_at(each.subject, each.frames) == name or on_screen[inside].all():
                    is_new &= ~inside
            if not is_new.any():
                break
        if not (
            is_new[0] or self._sight.indoors(row)[probes].any() or self._goes_through(row, frames)
        ):
            is_new &= ~nameless  # the audience has come along with it, through open country
        stays, known = runs(is_new, min(STAYS * LOOKS_A_SECOND, len(probes))), probes[~is_new]
        return Visit(int(probes[stays[0].start]) if stays else None, int(known.max(initial=-1)))

    def doorways(self, row: int) -> list[int]:
        """The frames on which it goes under a lintel, with a jamb close by on either side."""
        if row not in self._doorways:
            footage = self._footage
            figure, bearing = footage.figure(row), footage.bearing(row)
            reach = DOORWAY * max(figure.build.height, ADULT_HEIGHT)
            left = np.pad(left_of(unit_and_length(bearing.velocity[:, :2])[0]), ((0, 0), (0, 1)))
            is_blocked = bearing.moving & figure.present
            for way in (np.tile([0, 0, 1.0], (footage.count, 1)), left, -left):
                at, hits = np.flatnonzero(is_blocked), np.zeros(footage.count)
                hits[at] = (
                    self._sight.reach(figure.head[at], figure.head[at] + reach * way[at], at) < 1
                )
                # One who goes through aslant passes each jamb at a different moment.
                is_blocked &= np.abs(smoothed(hits, ASLANT * footage.fps)) > 0
            passages = runs(is_blocked, bridge=footage.frames(STAYS))
            self._doorways[row] = [
                middle(run) for run in passages if len(run) < footage.frames(STAYS)
            ]
        return self._doorways[row]

    def _goes_through(self, row: int, frames: range) -> bool:
        return any(frame in frames for frame in self.doorways(row))

    def _parted(self, row: int, start: Floats, ends: Floats) -> Mask:
        """Whether each line goes through one of the doorways that a character uses."""
        figure = self._footage.figure(row)
        reach = DOORWAY * max(figure.build.height, ADULT_HEIGHT)
        doors = figure.head[self.doorways(row)][:, None]
        along = fraction_along(doors, start, ends - start)
        gap = length(start + (ends - start) * along[..., None] - doors)
        return np.asarray(((along > 0) & (along < 1) & (gap < reach)).any(axis=0))
