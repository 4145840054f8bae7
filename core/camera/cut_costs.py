"""What it costs to cut from each candidate to each other, at each of the editor's cut points."""

import numpy as np

from ..world.arrays import Floats, Ints, spread
from ..world.work import Work
from .candidates import Candidate
from .cuts import NOBODY, STRICTER, Cameras, cut_breaches
from .footage import Footage
from .optics import joined_views
from .vocabulary import Placement

BROKEN_CUT, RUNS_ON = 25.0, 40.0
ANY_CUT, NEW_FACES, SAME_SIZE, MATCHING_REVERSE = 0.25, 0.5, 0.2, -0.3
ESTABLISHED_TWICE = 5.0
UNMOTIVATED = 2.0  # for what someone sees or handles, if it does not follow a shot of them
POINTS_AT_ONCE = 12


def parties_of(candidates: list[Candidate]) -> Ints:
    """The subjects, and the others."""
    setups = (candidate.setup for candidate in candidates)
    return np.array([(s.subject, NOBODY if s.other is None else s.other) for s in setups]).T


class CutCosts:
    def __init__(self, footage: Footage, points: Ints, talks: Ints) -> None:
        self._footage, self._points, self._talks = footage, points, talks
        self.on: list[Ints] = []
        """By cut point: the candidates that cover it."""
        self.at: dict[int, Floats] = {}
        """By cut point, and then by those of them that are left and cut to."""

    def update(self, pool: list[Candidate]) -> Work[None]:
        """The pool only grows, so a point that has as many candidates as before has the same."""
        starts, counts = np.array([(each.start, len(each.breaches)) for each in pool]).T
        owner, local = spread(counts)
        point_of = starts[owner] + local
        order = np.argsort(point_of, kind="stable")
        entries = np.split(order, np.cumsum(np.bincount(point_of))[:-1])
        self.on = [owner[own] for own in entries]
        due = []
        for point in range(1, len(self._points) - 1):
            if len(self.at.get(point, ())) == len(self.on[point]):
                continue
            if len(self.on[point]) == 2 and all(pool[index].pin for index in self.on[point]):
                self.at[point] = np.zeros((2, 2))  # there is no choice
            else:
                due.append(point)
        views, parties = joined_views([each.views for each in pool]), parties_of(pool)
        framings = np.array([(each.setup.size, each.setup.placement) for each in pool]).T
        for first in range(0, len(due), POINTS_AT_ONCE):
            yield None
            batch = due[first : first + POINTS_AT_ONCE]
            most = max(len(entries[point]) for point in batch)
            padded = np.array([np.resize(entries[point], most) for point in batch])
            cameras = Cameras(views[padded], *parties[:, owner[padded]])
            frames, talks = self._points[batch], self._talks[batch]
            breaches = cut_breaches(self._footage, frames, cameras, talks, STRICTER)
            costs = _of_framing(cameras, len(self._footage.radius), *framings[:, owner[padded]])
            costs += BROKEN_CUT * np.sum(list(breaches.values()), axis=0, dtype=np.uint8)
            costs[:, np.arange(most), np.arange(most)] = RUNS_ON
            for point, own in zip(batch, costs, strict=True):
                self.at[point] = own[: len(entries[point]), : len(entries[point])]


def _of_framing(cameras: Cameras, first_thing: int, size: Ints, placement: Ints) -> Floats:
    same_subject, same_size, same_placement = (
        each[:, :, None] == each[:, None] for each in (cameras.subject, size, placement)
    )
    answers = cameras.subject[:, :, None] == cameras.other[:, None]
    is_answered = answers.swapaxes(1, 2)
    costs: Floats = ANY_CUT + NEW_FACES * ~(same_subject | answers | is_answered)
    costs += SAME_SIZE * (same_subject & same_size)
    costs += MATCHING_REVERSE * (answers & is_answered & same_size & same_placement)
    is_theirs = (placement == Placement.POINT_OF_VIEW) | (cameras.subject >= first_thing)
    costs += UNMOTIVATED * (is_theirs[:, None] & ~answers & (cameras.other != NOBODY)[:, None])
    establishes = (placement == Placement.ESTABLISHING)[..., None]
    return costs + ESTABLISHED_TWICE * (establishes & same_placement & same_subject)
