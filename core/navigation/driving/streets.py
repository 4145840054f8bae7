"""What vehicles know of the set: its lanes, its junctions and its crossings."""

import numpy as np

from ...motion.bodies import Bodies
from ...motion.driving.giving_way import Crossings
from ...motion.driving.steering import SPACING, Of
from ...nav.roads import Roads
from ...world.arrays import Floats, Ints, Mask, direction_of, length, shifted
from ...world.clock import STEPS_PER_SECOND
from ...world.ground import Going
from ...world.pairs import pairs_between
from ...world.smoothing import dilated
from ...world.stage import Stage
from ...world.triangles import TriangleTree
from ...world.vehicles import Chassis

JUNCTION = 4.2  # metres round where two lanes meet, which those who turn there may sweep
AMBER, LONG_AMBER = 2 * STEPS_PER_SECOND, 6 * STEPS_PER_SECOND
STEPPING_OUT, COMING_UP = 2.5, 7.5  # metres ahead of a walker
SAME_LEVEL = 2.0  # metres


class Streets:
    def __init__(self, stage: Stage) -> None:
        lanes = [lane.line for lane in stage.lanes]
        self.roads = Roads(lanes) if lanes else None
        paths = [stage.targets[index].line for index in stage.driven_curves]
        paths = [path for path in paths if not any(_is_same(path, lane) for lane in lanes)]
        network = Roads([*lanes, *paths]) if paths else self.roads
        self._junctions = network.junctions if network else np.zeros((0, 3))
        self._crossings = [zone for zone in stage.ground if zone.is_crossing]
        self._trees = [TriangleTree(zone.triangles) for zone in self._crossings]

    def __deepcopy__(self, memo: dict[int, object]) -> "Streets":
        return self

    def mark(self, way: Floats, chassis: Chassis) -> None:
        """Fill in where a way is not to be stood on."""
        nose = shifted(way[:, :3], direction_of(way[:, Of.HEADING]) * chassis.length / 2)
        way[:, Of.CROSSING] = self._crossing_under(nose)
        # It is in one from when its nose enters until its tail leaves.
        half = int(np.ceil(chassis.length / SPACING / 2))
        is_in = np.pad(np.where(self.keep_clear(nose), 1.0, 0.0), (half, 0))
        way[:, Of.KEEP_CLEAR] = dilated(is_in, half)[:-half]

    def keep_clear(self, points: Floats) -> Mask:
        """Which are in a junction or on a crossing."""
        near, junction = pairs_between(points, self._junctions, JUNCTION)
        is_in = self._crossing_under(points) > 0
        is_in[near[length(points[near] - self._junctions[junction]) < JUNCTION]] = True
        return is_in

    def crossings(self, bodies: Bodies, walkers: Ints, step: int) -> Crossings:
        return Crossings(
            self._closed(bodies, walkers, step, STEPPING_OUT, AMBER),
            self._closed(bodies, walkers, step, COMING_UP, LONG_AMBER),
        )

    def _closed(self, bodies: Bodies, walkers: Ints, step: int, metres: float, amber: int) -> Mask:
        """By number. A keyed one goes by its keys, and any is closed by one who is crossing it."""
        is_closed = np.zeros(len(self._crossings) + 1, dtype=bool)
        here, forward = bodies.position[walkers], direction_of(bodies.heading[walkers])
        is_closed[self._crossing_under(here)] = True
        ahead = [shifted(here, forward * each) for each in np.arange(metres, 0, -STEPPING_OUT)]
        wanted = self._crossing_under(np.vstack(ahead))
        for number, zone in enumerate(self._crossings, start=1):
            is_open = zone.going != Going.FORBIDDEN
            opens = is_open[min(step, len(is_open) - 1) :][:amber].any()
            is_closed[number] |= opens and (number in wanted or not is_open.all())
        is_closed[0] = False
        return is_closed

    def _crossing_under(self, points: Floats) -> Ints:
        found = np.zeros(len(points), dtype=int)
        for number, tree in enumerate(self._trees, start=1):
            low, high = tree.triangles.min(axis=(0, 1)), tree.triangles.max(axis=(0, 1))
            near = ((points > low - SAME_LEVEL) & (points < high + SAME_LEVEL)).all(axis=1)
            if near.any():
                found[np.flatnonzero(near)[tree.covers(points[near])]] = number
        return found


def _is_same(line: Floats, other: Floats) -> bool:
    return line.shape == other.shape and bool(np.allclose(line, other))
