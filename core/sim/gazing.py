"""Writes down what crowds' members watch: each sight's track once, and who turns to it when."""

import numpy as np

from ..motion.bodies import EYE_LEVEL
from ..orders.view import View
from ..vocabulary.things import NOTHING
from ..world.arrays import Floats, Ints
from ..world.stage import Stage

MOST_SIGHTS = 256
LEAST_WATCHERS = 4  # of another member. To follow everyone's neighbour would double the file.


class GazeLog:
    def __init__(self, stage: Stage) -> None:
        self._first = len(stage.characters)
        self._entity = np.full(len(stage.casting) - self._first, NOTHING, dtype=np.int32)
        self._sight = self._entity.copy()
        self._watched: list[int] = []
        self._changes: list[Ints] = []
        self._points: dict[int, Floats] = {}

    def record(self, view: View) -> None:
        asked, things = view.arbiter.gaze[self._first :], view.things
        places = np.flatnonzero(asked != self._entity)
        if len(places):
            self._entity[places] = asked[places]
            sight = self._sights_for(asked[places], things.first_target)
            changes = np.column_stack([0 * places + view.step, self._first + places, sight])
            self._changes.append(changes[sight != self._sight[places]].astype(np.int32))
            self._sight[places] = sight
        if self._watched:
            points = self._points[view.step] = things.position[self._watched]
            points[:, 2] += EYE_LEVEL * things.height[self._watched]

    def changes(self) -> Ints | None:
        return np.concatenate(self._changes) if self._watched else None

    def sights(self, steps: int) -> Floats | None:
        """Until it is first watched, each is held where it then is."""
        if not self._watched:
            return None
        sights = np.zeros((steps, len(self._watched), 3), dtype=np.float32)
        known = 0
        for step, points in self._points.items():
            sights[:step, known : len(points)] = points[known:]
            sights[step : step + 1, : len(points)], known = points, len(points)
        return sights

    def _sights_for(self, entities: Ints, first_target: int) -> Ints:
        distinct, which, watchers = np.unique(entities, return_inverse=True, return_counts=True)
        is_member = (distinct >= self._first) & (distinct < first_target)
        is_worth_it = (distinct != NOTHING) & (~is_member | (watchers >= LEAST_WATCHERS))
        self._watched += np.setdiff1d(distinct[is_worth_it], self._watched).tolist()
        del self._watched[MOST_SIGHTS:]
        sights = np.full(len(distinct), NOTHING)
        _, among, sight = np.intersect1d(distinct, self._watched, return_indices=True)
        sights[among] = sight
        return sights[which]
