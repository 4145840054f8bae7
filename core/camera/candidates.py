"""Searches a setup for clear views. Each is a candidate shot, which the editor may use."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..world.arrays import Floats, Ints
from ..world.smoothing import resampled
from .footage import Footage
from .judging import WITH_ROOM_TO_SPARE, Judge, cost_of
from .looks import company_hidden, semantics, staging
from .optics import Views
from .placing import Placed
from .setups import Setup, Stances
from .sight import Sight
from .solver import Solver

HANDLES = 2.0  # seconds beyond its core for which a candidate runs
IN_HANDLES = 0.1  # of what a fault in the core counts for
FIRST_TRIED, THEN_TRIED, SHORTLIST, FINALISTS = 6, 24, 4, 2  # on each side
DRESSED_EVERY = 6  # cut points


@dataclass(eq=False)
class Candidate:
    setup: Setup
    start: int
    """The first of the editor's cut points that it covers."""
    views: Views
    """At each cut point that it covers, as are the costs."""
    breaches: Floats
    blemishes: Floats
    shoot: Callable[[Floats], Views]
    """The camera at any frames."""
    pin: Placed | None = None
    is_given: bool = False
    """Its camera is the one that its pin came with, and is not to be altered."""
    seen: dict[int, Floats] = field(default_factory=dict)
    """By row and interval: how well it shows those who have to be seen, if at all."""

    @property
    def stop(self) -> int:
        return self.start + len(self.breaches)


def search(footage: Footage, sight: Sight, setup: Setup, points: Ints) -> list[Candidate]:
    """The best camera on each side. `points` are the frames on which the editor may cut."""
    reach = footage.around(setup.core, HANDLES, HANDLES)
    start = max(int(np.searchsorted(points, reach.start, side="right")) - 1, 0)
    covered = points[start : int(np.searchsorted(points, reach.stop)) + 1]
    frames = np.minimum(covered, footage.count - 1)
    solver, judge = Solver(footage, sight, setup), Judge(footage, sight, setup)
    stances = _finalists(footage, sight, solver, judge)

    views = solver.views(stances, frames)
    breaches = cost_of(judge.composition(views, frames, WITH_ROOM_TO_SPARE))
    blemishes = stances.cost[:, None] + staging(footage, solver, views, frames)
    few = slice(None, None, DRESSED_EVERY)
    if setup.company:
        hidden = company_hidden(footage, sight, setup, views[:, few], frames[few])
        blemishes += resampled(hidden.T, frames[few].astype(float), frames.astype(float)).T
    is_wanted = (covered >= setup.core.start) & (covered <= setup.core.stop)
    if setup.probes:
        is_wanted &= np.abs(covered[:, None] - solver.probes).min(axis=1) < HANDLES * footage.fps
    weights = np.where(is_wanted, 1.0, IN_HANDLES)

    def cast_rays(tried: Ints) -> Floats:
        found = cost_of(judge.surroundings(views[tried], frames, WITH_ROOM_TO_SPARE))
        breaches[tried] += found
        return found @ weights

    totals = _bounded(stances.side, (breaches + blemishes) @ weights, cast_rays, 1, 1)
    best = _best_on_each_side(stances.side, totals, 1)
    breaches[best] += judge.void_cost(views[best], frames)
    dressed = semantics(footage, sight, setup, views[best][:, few], frames[few])
    blemishes[best] += resampled(dressed.T, frames[few].astype(float), frames.astype(float)).T
    return [
        Candidate(setup, start, views[i], breaches[i], blemishes[i], _shooter(solver, stances[[i]]))
        for i in best.tolist()
    ]


def _finalists(footage: Footage, sight: Sight, solver: Solver, judge: Judge) -> Stances:
    """Many are tried at a few moments, and the better of those are looked at more closely."""
    stances, probes = solver.stances(), solver.probes
    views = solver.views(stances, probes)
    faults = cost_of(judge.composition(views, probes, WITH_ROOM_TO_SPARE))
    least = stances.cost + (faults + staging(footage, solver, views, probes)).mean(axis=1)

    def cast_rays(tried: Ints) -> Floats:
        return _obstruction(footage, sight, solver, judge, views[tried])

    costs = _bounded(stances.side, least, cast_rays, FIRST_TRIED, FINALISTS)
    kept = _best_on_each_side(stances.side, costs, SHORTLIST)
    stances, views, costs = stances[kept], views[kept][:, 2:3], costs[kept]
    costs += semantics(footage, sight, solver.setup, views, probes[2:3])[:, 0]
    return stances[_best_on_each_side(stances.side, costs, FINALISTS)]


def _obstruction(
    footage: Footage, sight: Sight, solver: Solver, judge: Judge, views: Views
) -> Floats:
    """By stance, from its views at the solver's probes."""
    setup, probes = solver.setup, solver.probes
    costs: Floats = cost_of(judge.obstructions(views, probes)).mean(axis=1)
    costs += judge.void_cost(views[:, 2:3], probes[2:3])[:, 0]
    costs += company_hidden(footage, sight, setup, views[:, 1::2], probes[1::2]).mean(axis=1)
    return costs


def _bounded(
    sides: Ints, least: Floats, extra: Callable[[Ints], Floats], first: int, wanted: int
) -> Floats:
    """Branch and bound: the whole costs of those that may be the best few on their sides.

    The `extra` cost is slow to find and never negative, so it is found for the likeliest `first`.
    """
    costs, tried = np.full(len(least), np.inf), _best_on_each_side(sides, least, first)
    costs[tried] = least[tried] + extra(tried)
    best = _best_on_each_side(sides, costs, wanted)
    bar = np.where(sides[:, None] == sides[best], costs[best], -np.inf).max(axis=1)
    rest = np.flatnonzero(np.isinf(costs) & (least < bar))
    if len(rest := rest[_best_on_each_side(sides[rest], least[rest], THEN_TRIED)]):
        costs[rest] = least[rest] + extra(rest)
    return costs


def _best_on_each_side(sides: Ints, costs: Floats, count: int) -> Ints:
    order = np.lexsort((costs, sides))
    ranks = np.arange(len(order)) - sides[order].searchsorted(sides[order])
    return order[ranks < count]


def _shooter(solver: Solver, stance: Stances) -> Callable[[Floats], Views]:
    return lambda frames: solver.views(stance, frames)[0]
