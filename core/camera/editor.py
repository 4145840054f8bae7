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
from .cut_costs import CutCosts
from .cuts import NOBODY
from .footage import Footage
from .setups import Setup
from .tension import Tension
from .variety import NONE, Variety
from .vocabulary import Size

SHORTEST_SHOT = 1.0  # seconds
TOO_SHORT, MID_DEED = 200.0, 1.5
OFF_PACE = 1.1  # for a shot e times too long or too short
BRIEF, BRIEF_UNDER = 1.0, np.log(0.45)  # a cost, and of the length that suits a shot
NEVER_BRIEF = np.log(1.45)  # seconds, as they feel
SHOT_LENGTH_SPREAD = 0.35  # between candidates, so that the cuts do not tick like a clock
CALM_TO_TENSE = (1.2, 0.6)  # of the usual length
A_GLANCE = 0.5  # likewise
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
        self, footage: Footage, points: Ints, talks: Ints, mid_deed: Mask, tension: Tension
    ) -> None:
        """By cut point: who speaks to whom, and whether something is just then being done."""
        self._mid_deed, self._tension = mid_deed, tension
        self._footage, self._points, self._talks = footage, points, talks
        self._cuts = CutCosts(footage, points, talks)

    def edit(self, pool: list[Candidate], costs: list[Floats]) -> Work[list[Cutting]]:
        """Each candidate has a cost for each of its intervals. More may come between calls."""
        starts, stops = np.array([(candidate.start, candidate.stop) for candidate in pool]).T
        shape = len(pool), int((stops - starts).max())
        spent, entering = np.zeros(shape), np.full(shape, np.inf)
        for index, own in enumerate(costs):
            spent[index, 1 : len(own) + 1] = np.cumsum(own)
        began, since = np.zeros((2, *shape), dtype=int)
        came_from, variety = (
            np.full(shape, NONE),
            Variety(self._footage, pool, self._points, self._tension),
        )
        entering[starts == 0, 0] = 0
        paces, last = self._paces(pool), len(self._points) - 1
        keeps_pace, log_paces = ~np.isnan(paces), np.log(np.nan_to_num(paces, nan=1))
        log_lengths, length_costs = self._lengths(shape[1])
        yield from self._cuts.update(pool)
        for point in range(1, last + 1):
            yield None
            on = self._cuts.on[point]
            local = point - starts[on]
            width = local.max() + 1
            back = np.maximum(local[:, None] - np.arange(width), 0)
            off_pace = log_lengths[point][back] - log_paces[on, None]
            totals = entering[on, :width] - spent[on, :width] + length_costs[point][back]
            is_brief = (off_pace < BRIEF_UNDER) & (log_lengths[point][back] < NEVER_BRIEF)
            totals += keeps_pace[on, None] * (OFF_PACE * off_pace * off_pace + BRIEF * is_brief)
            began[on, local] = totals.argmin(axis=1)
            ending = totals.min(axis=1) + spent[on, local]
            if point < last:
                onward = ending[:, None] + self._cuts.at[point]
                onward += MID_DEED * self._mid_deed[point]
                opened, frame = (on, began[on, local]), self._points[point]
                if self._talks[point, 0] == NOBODY:  # a dialogue goes back and forth by design
                    seen_for = (frame - since[opened]) / self._footage.fps
                    onward += variety.costs(came_from[opened], on, seen_for, point)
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
        paces *= np.where([_is_a_glance(footage, each.setup) for each in pool], A_GLANCE, 1)
        return np.where([candidate.pin is None for candidate in pool], paces, np.nan)

    def _lengths(self, most: int) -> tuple[Floats, Floats]:
        """By the point that a shot ends on, and its intervals: its length's logarithm, and cost.

        The first is as it feels, which is longer when things are tense.
        """
        began = np.maximum(np.arange(len(self._points))[:, None] - np.arange(most), 0)
        seconds = (self._points[:, None] - self._points[began]) / self._footage.fps
        costs = TOO_SHORT * (seconds < SHORTEST_SHOT - 1e-6)
        level = self._tension.level[np.maximum(self._points - 1, 0)]
        pace = self._footage.brief.handling.pace * np.interp(level, (0, 1), CALM_TO_TENSE)
        return np.log(np.maximum(seconds, 1e-3) / pace[:, None]), np.where(
            seconds > 0, costs, np.inf
        )


def _is_a_glance(footage: Footage, setup: Setup) -> bool:
    """A thing, or someone who looks at one, is taken in at once."""
    looks = setup.other is not None and footage.is_thing(setup.other) and not setup.company
    return looks or footage.is_thing(setup.subject)


def _joined(shots: list[Cutting]) -> list[Cutting]:
    """A cut from a candidate to itself is no cut."""
    joined = shots[:1]
    for shot in shots[1:]:
        if shot.candidate is joined[-1].candidate:
            joined[-1] = joined[-1]._replace(stop=shot.stop)
        else:
            joined.append(shot)
    return joined
