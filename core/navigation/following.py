"""Path following by pure pursuit (Coulter 1992): steer for a point some way along the line."""

from collections.abc import Sequence

import numpy as np

from ..world.arrays import TINY, Floats, Ints, Mask, dot, length, spread, stations_of, unit

SPARE_POINTS = 20_000  # of lines that nobody is on any more, before they are dropped


class Follower:
    """All lines lie end to end in one array, so that one search finds everybody's place.

    `axes` is 2 to measure as seen from above, or 3 in space. A point has a fourth column for
    whatever its navigator needs to know there.
    """

    def __init__(self, count: int, axes: int) -> None:
        self._axes = axes
        self.begin, self.length, self.progress, self.end = np.zeros((4, count))
        """Where its line begins in the array, and how far along that it has got and will go."""
        self._points, self._along = np.zeros((1, 4)), np.zeros(1)

    @property
    def left(self) -> Floats:
        return self.end - self.progress

    def follow(self, parties: Sequence[Ints | int], lines: Sequence[Floats], busy: Mask) -> None:
        """Start each row or party on its line. `busy` is who is still on an earlier one."""
        self._drop_unused(busy)
        points, alongs = [self._points], [self._along]
        for rows, line in zip(parties, lines, strict=True):
            along = stations_of(line[:, : self._axes])
            # Whole metres apart, so that where a line is stored barely alters its sums.
            self.begin[rows] = begin = np.ceil(alongs[-1][-1]) + 1
            self.progress[rows], self.end[rows], self.length[rows] = 0, along[-1], along[-1]
            points.append(np.pad(line, ((0, 0), (0, 4 - line.shape[1]))))
            alongs.append(begin + along)
        self._points, self._along = np.concatenate(points), np.concatenate(alongs)

    def resume(self, rows: Ints, progress: Floats, end: Floats) -> None:
        """Put some part of the way along. An end beyond the line's own takes them round again."""
        self.progress[rows], self.end[rows] = np.minimum(progress, end), end

    def point(self, rows: Ints, further: Floats | float = 0.0) -> Floats:
        """So far on from where each has got to. One who goes round a loop passes its seam."""
        station = np.minimum(self.progress[rows] + further, self.end[rows])
        whole = np.maximum(self.length[rows], TINY)
        station = np.where(self.end[rows] > whole, station % whole, np.maximum(station, 0))
        station += self.begin[rows]
        after = np.clip(np.searchsorted(self._along, station), 1, len(self._along) - 1)
        begin, end = self._along[after - 1], self._along[after]
        fraction = (station - begin) / np.maximum(end - begin, TINY)
        start = self._points[after - 1, :3]
        return start + (self._points[after, :3] - start) * fraction[:, None]

    def advance(self, rows: Ints, here: Floats, look: Floats, to_go: Floats | None = None) -> None:
        """Note how far some have got. `to_go` is the way to the point ahead, if not straight."""
        own = slice(None), slice(self._axes)
        level, ahead, here = self.point(rows)[own], self.point(rows, look)[own], here[own]
        gained = dot(here - level, unit(ahead - level))
        # At a hairpin nothing is gained that way, so the point is also kept from coming too close.
        gained = np.maximum(gained, look / 2 - (length(ahead - here) if to_go is None else to_go))
        progress = self.progress[rows] + np.clip(gained, 0, look)
        self.progress[rows] = np.minimum(progress, self.end[rows])

    def lead(self, rows: Ints, here: Floats, look: Floats) -> tuple[Floats, Floats]:
        """The point for each to steer for, and the length of its way by that to the end."""
        ahead = self.point(rows, look)
        beyond = np.maximum(self.end[rows] - self.progress[rows] - look, 0)
        return ahead, length((ahead - here)[:, : self._axes]) + beyond

    def next_corner(self, rows: Ints) -> tuple[Floats, Floats]:
        """How far each is from the next point of its line, and that point's fourth column."""
        station = self.begin[rows] + self.progress[rows]
        corner = np.minimum(np.searchsorted(self._along, station), len(self._along) - 1)
        return self._along[corner] - station, self._points[corner, 3]

    def will_pass(self, low: Floats, high: Floats) -> Mask:
        """Whose line has yet to go through a box."""
        inside = ((self._points[:, :3] >= low) & (self._points[:, :3] <= high)).all(axis=1)
        along = np.append(self._along[inside], np.inf)
        return along[np.searchsorted(along, self.begin + self.progress)] <= self.begin + self.end

    def _drop_unused(self, busy: Mask) -> None:
        if len(self._along) < SPARE_POINTS:
            return
        begins, users = np.unique(self.begin[busy], return_index=True)
        first = np.searchsorted(self._along, begins)
        last = np.searchsorted(self._along, begins + self.length[busy][users], "right")
        line, rank = spread(last - first)
        kept = np.union1d(first[line] + rank, [0, len(self._along) - 1])
        self._points, self._along = self._points[kept], self._along[kept]
