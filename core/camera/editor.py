"""Chooses the cuts over the whole Take at once, by dynamic programming.

The cheapest film up to a cut point that ends on a given candidate depends only on where that last
shot began, so the work grows with the film's length and no faster. Variety looks further back, and
is judged along the cheapest film to each point only.
"""

import math
from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, Ints, Mask
from ..world.chance import draw
from ..world.work import Work
from .candidates import Candidate
from .cuts import NOBODY, STRICTER, Cameras, cut_breaches
from .footage import Footage
from .optics import Views
from .variety import NONE, Variety
from .vocabulary import Placement, Size

SHORTEST_SHOT = 1.0  # seconds
TOO_SHORT, BROKEN_CUT, RUNS_ON = 200.0, 25.0, 40.0
ANY_CUT, NEW_FACES, SAME_SIZE, MATCHING_REVERSE = 0.15, 0.5, 0.2, -0.15
ESTABLISHED_TWICE, MID_DEED = 5.0, 1.5
OFF_PACE = 1.1  # for a shot e times too long or too short
BRIEF, BRIEF_UNDER = 0.7, 1.45  # a cost, and seconds
SHOT_LENGTH_SPREAD = 0.35  # between candidates, so that the cuts do not tick like a clock
WIDER_IS_LONGER = 1.06  # for each size


def shortest_shot(footage: Footage) -> int:
    """In frames."""
    return math.ceil(SHORTEST_SHOT * footage.fps - 1e-6)


class Cutting(NamedTuple):
    """One shot: a candidate between two cut points."""

    candidate: Candidate
    start: int
    stop: int


class Editor:
    def __init__(
        self, footage: Footage, points: Ints, talks: list[tuple[int, int] | None], mid_deed: Mask
    ) -> None:
        """By cut point: who speaks to whom, and whether something is just then being done."""
        self._mid_deed = mid_deed
        self._footage, self._points, self._talks = footage, points, talks
        self._cut_costs: dict[int, Floats] = {}

    def edit(self, pool: list[Candidate], costs: list[Floats]) -> Work[list[Cutting]]:
        """Each candidate has a cost for each of its intervals. More may come between calls."""
        starts, stops = np.array([(candidate.start, candidate.stop) for candidate in pool]).T
        shape = len(pool), int((stops - starts).max())
        spent, entering = np.zeros(shape), np.full(shape, np.inf)
        for index, own in enumerate(costs):
            spent[index, 1 : len(own) + 1] = np.cumsum(own)
        began, since = np.zeros((2, *shape), dtype=int)
        came_from, variety = np.full(shape, NONE), Variety(self._footage, pool, self._points)
        entering[starts == 0, 0] = 0
        paces, last = self._paces(pool), len(self._points) - 1
        for point in range(1, last + 1):
            yield None
            on = np.flatnonzero((starts <= point) & (point < stops))
            local = point - starts[on]
            earlier = np.minimum(starts[on, None] + np.arange(shape[1]), point)
            seconds = (self._points[point] - self._points[earlier]) / self._footage.fps
            totals = entering[on] - spent[on] + _length_costs(seconds, paces[on])
            began[on, local] = totals.argmin(axis=1)
            ending = totals.min(axis=1) + spent[on, local]
            if point < last:
                onward = ending[:, None] + self._cuts_at(point, [pool[i] for i in on])
                onward += MID_DEED * self._mid_deed[point]
                opened, frame = (on, began[on, local]), self._points[point]
                if self._talks[point] is None:  # a dialogue goes back and forth by design
                    seen_for = (frame - since[opened]) / self._footage.fps
                    onward += variety.costs(came_from[opened], on, seen_for)
                best = onward.argmin(axis=0)
                stays = variety.same_subject(on[best], on)
                since[on, local] = np.where(stays, since[opened][best], frame)
                came_from[on, local], entering[on, local] = on[best], onward.min(axis=0)

        index, stop, shots = int(on[ending.argmin()]), last, list[Cutting]()
        while stop > 0:
            start = int(starts[index] + began[index, stop - starts[index]])
            shots.append(Cutting(pool[index], start, stop))
            index, stop = int(came_from[index, start - starts[index]]), start
        return _joined(shots[::-1])

    def _paces(self, pool: list[Candidate]) -> Floats:
        """The length that suits each candidate, or NaN for one whose length is settled."""
        footage = self._footage
        sizes = np.array([candidate.setup.size - Size.MEDIUM_SHOT for candidate in pool])
        keys = np.array(
            [candidate.setup.core.start * len(Size) + candidate.setup.size for candidate in pool]
        )
        whims = np.exp(SHOT_LENGTH_SPREAD * (2 * draw(footage.stage.seed, keys, "pace")[:, 0] - 1))
        paces = footage.brief.taste.shot_length * WIDER_IS_LONGER**sizes * whims
        return np.where([candidate.pin is None for candidate in pool], paces, np.nan)

    def _cuts_at(self, point: int, pool: list[Candidate]) -> Floats:
        known = self._cut_costs.get(point)
        if known is None or len(known) != len(pool):
            views = [candidate.views[point - candidate.start] for candidate in pool]
            frame = int(self._points[point])
            known = cut_costs(self._footage, frame, pool, views, self._talks[point])
            self._cut_costs[point] = known
        return known


def cameras_of(pool: list[Candidate], views: list[Views]) -> Cameras:
    columns = zip(*((v.position, v.yaw, v.pitch, v.lens) for v in views), strict=True)
    return Cameras(
        Views(*map(np.array, columns)),
        np.array([candidate.setup.subject for candidate in pool]),
        np.array(
            [
                NOBODY if candidate.setup.other is None else candidate.setup.other
                for candidate in pool
            ]
        ),
    )


def cut_costs(
    footage: Footage,
    frame: int,
    pool: list[Candidate],
    views: list[Views],
    talk: tuple[int, int] | None,
) -> Floats:
    """By the candidate that is left, and the one cut to."""
    cameras = cameras_of(pool, views)
    breaches = cut_breaches(footage, frame, cameras, talk, STRICTER)
    subject, other = cameras.subject, cameras.other
    size, placement = np.array(
        [(candidate.setup.size, candidate.setup.placement) for candidate in pool]
    ).T
    same_subject, same_size = subject[:, None] == subject, size[:, None] == size
    answers = subject[:, None] == other
    costs = ANY_CUT + BROKEN_CUT * np.sum(list(breaches.values()), axis=0)
    costs += NEW_FACES * ~(same_subject | answers | answers.T)
    costs += SAME_SIZE * (same_subject & same_size)
    costs += MATCHING_REVERSE * (
        answers & answers.T & same_size & (placement[:, None] == placement)
    )
    establishes = placement == Placement.ESTABLISHING
    costs += ESTABLISHED_TWICE * (establishes[:, None] & establishes & same_subject)
    np.fill_diagonal(costs, RUNS_ON)
    return costs


def _length_costs(seconds: Floats, paces: Floats) -> Floats:
    off_pace = np.log(np.maximum(seconds, 1e-3) / paces[:, None]) ** 2
    costs = np.nan_to_num(OFF_PACE * off_pace) + TOO_SHORT * (seconds < SHORTEST_SHOT - 1e-6)
    costs += BRIEF * (seconds < BRIEF_UNDER)
    return np.where(seconds > 0, costs, np.inf)


def _joined(shots: list[Cutting]) -> list[Cutting]:
    """A cut from a candidate to itself is no cut."""
    joined = shots[:1]
    for shot in shots[1:]:
        if shot.candidate is joined[-1].candidate:
            joined[-1] = joined[-1]._replace(stop=shot.stop)
        else:
            joined.append(shot)
    return joined
