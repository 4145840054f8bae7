"""How well each candidate shows those who have to be seen."""

import numpy as np

from ..world.arrays import Floats, Ints, Mask, spread
from ..world.stretches import as_slice
from .beats import Duty
from .candidates import Candidate
from .footage import Footage
from .optics import Views, joined_views
from .sight import Sight
from .vocabulary import Rule, Size

DUTY = 2.0
"""What it is worth to see someone for the whole of a duty."""
WELL_FRAMED = 0.9  # of the frame
IN_THE_BACKGROUND = 0.5  # of a duty's worth
TOO_SMALL, A_SPECK = 3.5, 1.2  # extreme long shots
SPECKS_COUNT = 0.3  # of being seen


def can_be_seen(footage: Footage, sight: Sight, row: int, views: Views, frames: Ints) -> Mask:
    """By frame: whether a character's head is in the picture, unhidden, and large enough."""
    head = footage.figure(row).head[frames]
    across, up, _ = views.project(head, footage.gate)
    seen = np.maximum(np.abs(across), np.abs(up)) < WELL_FRAMED
    seen &= (_smallness(footage, row, views, frames) < TOO_SMALL) & footage.figure(row).present[
        frames
    ]
    if footage.is_thing(row):
        head = footage.surface(row, head, views)
    if seen.any():
        seen[seen] = ~sight.is_hidden(views.position[seen], head[seen], frames[seen], [row])
    return seen


def _smallness(footage: Footage, row: int, views: Views, frames: Ints) -> Floats:
    """The frame's shorter side, in extreme long shots of a character."""
    field = views.field_at(footage.figure(row).head[frames], footage.gate)
    return field * min(footage.gate.aspect, 1) / footage.bearing(row).fields[Size.EXTREME_LONG_SHOT]


def spoken(footage: Footage, duties: list[Duty]) -> Mask:
    """By frame: whether anyone is speaking."""
    speaks = np.zeros(footage.count, dtype=bool)
    for duty in duties:
        speaks[as_slice(duty.frames)] |= duty.rule == Rule.SPEAKER_SEEN
    return speaks


def shares(points: Ints, frames: range) -> Floats:
    """How much of each interval lies within some frames."""
    within = np.minimum(np.maximum(points, frames.start), max(frames.stop, frames.start))
    return (within[1:] - within[:-1]) / (points[1:] - points[:-1])


class Duties:
    def __init__(self, footage: Footage, sight: Sight, points: Ints, duties: list[Duty]) -> None:
        self._footage, self._sight, self._points = footage, sight, points
        self.urgency = dict.fromkeys(duties, DUTY)
        self._is_due: dict[int, Mask] = {}
        """By row and cut point: whether it has a duty in an interval on either side."""
        self._things: dict[int, list[int]] = {}
        """By row: what it handles, an insert of which shows its hand."""
        for duty in self.urgency:
            if duty.partner is not None and footage.is_thing(duty.partner):
                self._things.setdefault(duty.row, []).append(duty.partner)
            is_due = self._is_due.setdefault(duty.row, np.zeros(len(points), dtype=bool))
            is_due[self._points_of(duty)] = True

    def look(self, candidates: list[Candidate]) -> None:
        """Note on each whom it sees. All are asked about one character at once."""
        if not candidates:
            return
        footage = self._footage
        starts, counts = np.array([(each.start, len(each.breaches)) for each in candidates]).T
        (owner, local), ends = spread(counts), np.cumsum(counts)
        point = starts[owner] + local
        frames = np.minimum(self._points[point], footage.count - 1)
        views = joined_views([each.views for each in candidates])
        subjects = np.array([each.setup.subject for each in candidates])
        for row, is_due in self._is_due.items():
            due, seen = np.flatnonzero(is_due[point]), np.zeros(len(point))
            asked = views[due], frames[due]
            is_speck = _smallness(footage, row, *asked) > A_SPECK
            seen[due] = can_be_seen(footage, self._sight, row, *asked)
            seen[due[is_speck]] *= SPECKS_COUNT
            seen[due[np.isin(subjects[owner[due]], self._things.get(row, []))]] = 1
            for index in np.unique(owner[seen > 0]).tolist():
                own = seen[ends[index] - counts[index] : ends[index]]
                candidates[index].seen[row] = np.minimum(own[1:], own[:-1])

    def worths(self) -> dict[int, Floats]:
        """By row and interval: of seeing it in the background, and of having it as the subject."""
        worths: dict[int, Floats] = {
            row: np.zeros((2, len(self._points) - 1)) for row in self._is_due
        }
        for duty, urgency in self.urgency.items():
            own = self._points_of(duty)
            points = self._points[own]
            worth = urgency * shares(points, duty.frames) * np.diff(points) / len(duty.frames)
            behind = 1.0 if duty.rule in (None, Rule.THING_SEEN) else IN_THE_BACKGROUND
            worths[duty.row][:, own.start : own.stop - 1] += np.outer((behind, 1.0), worth)
        return worths

    def _points_of(self, duty: Duty) -> slice:
        first = int(np.searchsorted(self._points, duty.frames.start, side="right")) - 1
        return slice(first, int(np.searchsorted(self._points, duty.frames.stop)) + 1)
