"""What it costs to walk on each node of the surface, and where that is forbidden."""

import numpy as np

from ..world.arrays import Floats, Ints, Mask, flat_distance, run_starts, spread
from ..world.ground import Going, Zone
from ..world.shape_track import REPLAN_EVERY
from ..world.triangles import normals
from .coverage import in_place, on_faces
from .surface import Surface

COSTS = {Going.ORDINARY: 1.0, Going.PREFERRED: 0.3, Going.AVOIDED: 6.0, Going.FORBIDDEN: 300.0}
"""How many metres of ordinary ground a walker would go to save one of each."""
CLOSED_FOR_NOW = 2.0  # times what it will cost once it opens
JAYWALKING = 5.0  # times what a road costs, once there is a crossing
SHORT_CUT = 3.0  # metres, over which it is not worth looking for better ground
COST_LEEWAY = 1.05  # times the least cost, up to which ground still suits
FORESEEN = np.arange(0, 6 * REPLAN_EVERY + 1, 3)
"""Steps ahead. Ground that moves counts wherever it is about to be."""


class Ground:
    """Zones are numbered from one, and zero is all the rest."""

    def __init__(self, surface: Surface, zones: tuple[Zone, ...]) -> None:
        self._surface = surface
        # Where two overlap the later counts: a place over paint, and a small one over a large.
        self._zones = sorted(
            zones, key=lambda z: (not z.is_road, not z.is_paint, -normals(z.triangles)[1].sum())
        )
        jaywalking = JAYWALKING if any(zone.is_crossing for zone in zones) else 1
        self._surcharge = np.array([1, *(jaywalking if z.is_road else 1 for z in self._zones)])
        self._going = np.array([np.zeros_like(zones[0].going), *(z.going for z in self._zones)])
        self._zone_of = np.zeros(surface.nodes.size, dtype=np.int16)
        self._marked = np.append(np.zeros(len(surface.tiles), dtype=bool), True)
        self.costs = np.zeros(len(self._going))
        """By zone. One that is to open again is worth going to, and waiting at."""
        self.forbidden = self.opens = np.zeros(len(self._going), dtype=bool)
        self._now = np.zeros(0, dtype=int)
        self._shapes: dict[int, list[int]] = {}
        """By zone, of those that move: the numbers of the shapes that count now."""
        self.set_step(0)

    def set_step(self, step: int) -> bool:
        """Returns whether any zone has changed."""
        step = min(step, self._going.shape[1] - 1)
        has_moved = self._follow_zones(step)
        if not has_moved and np.array_equal(self._going[:, step], self._now):
            return False
        self._now = self._going[:, step]
        allowed = self._going[:, step:] != Going.FORBIDDEN
        self.forbidden, self.opens = ~allowed[:, 0], ~allowed[:, 0] & allowed.any(axis=1)
        for number, zone in enumerate(self._zones, start=1):
            if zone.track and zone.track.number_at(step) < zone.track.numbers[-1]:
                self.opens[number] = self.forbidden[number]  # it may yet move out of the way
        soonest = self._going[np.arange(len(allowed)), step + allowed.argmax(axis=1)]
        costs = np.array([COSTS[going] for going in Going])[soonest]
        self.costs = costs * np.where(self.opens, CLOSED_FOR_NOW, 1) * self._surcharge
        return True

    def name(self, zone: int) -> str:
        return self._zones[zone - 1].name

    def zones_of(self, profile: Ints, nodes: Ints) -> Ints:
        surface = self._surface
        if new := len(surface.tiles) + 1 - len(self._marked):
            self._marked = np.insert(self._marked, -1, np.zeros(new, dtype=bool))
            self._zone_of = np.pad(self._zone_of, (0, surface.nodes.size - len(self._zone_of)))
        tiles = surface.nodes["tile"].take(nodes)
        unmarked = np.flatnonzero(~self._marked.take(tiles))
        for index in unmarked[np.unique(tiles[unmarked], return_index=True)[1]].tolist():
            self._mark(int(tiles[index]), int(profile[index]))
        return self._zone_of.take(nodes)

    def zones_at(self, profile: Ints, points: Floats) -> Ints:
        return self.zones_of(profile, self._surface.nodes_under(profile, points))

    def allows(self, profile: int, points: Floats) -> Mask:
        """Whether one body may stand on each point just now."""
        return ~self.forbidden[self.zones_at(np.full(len(points), profile), points)]

    def trespasses(self, profile: Ints, starts: Floats, ends: Floats) -> Mask:
        """Which short moves would step onto forbidden ground. Whoever is on it may walk off."""
        trespasses = self.forbidden[self.zones_at(profile, ends)]
        rows = np.flatnonzero(trespasses)
        trespasses[rows] = ~self.forbidden[self.zones_at(profile[rows], starts[rows])]
        return trespasses

    def costs_along(self, profile: Ints, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
        """The cost of the dearest ground on each line, and of the dearer of its ends."""
        counts = (flat_distance(starts, ends) / self._surface.cell[profile] / 2).astype(int) + 2
        line, rank = spread(counts)
        points = starts[line] + (ends - starts)[line] * (rank / (counts[line] - 1))[:, None]
        costs, first = self.costs[self.zones_at(profile[line], points)], run_starts(line)
        at_ends = np.maximum(costs[first], costs[first + counts - 1])
        return np.maximum.reduceat(costs, first), at_ends

    def distaste(self, profile: Ints, here: Floats, options: Floats) -> Floats:
        """For several straight ways from each point: 0 on ordinary ground, and more on worse."""
        count, ends = options.shape[1], options.reshape(-1, 3)
        profile = np.repeat(profile, count)
        dearest, _ = self.costs_along(profile, np.repeat(here, count, axis=0), ends)
        return np.log(dearest * self.costs[self.zones_at(profile, ends)]).reshape(-1, count)

    def suits(self, profile: Ints, starts: Floats, ends: Floats) -> Mask:
        """Whether each straight line is as good a way as any."""
        dearest, at_ends = self.costs_along(profile, starts, ends)
        short = flat_distance(starts, ends) < SHORT_CUT
        return dearest <= COST_LEEWAY * np.where(short, at_ends, self.costs.min())

    def _follow_zones(self, step: int) -> bool:
        moments = (step - step % REPLAN_EVERY + FORESEEN).tolist()
        shapes = {
            number: sorted({zone.track.number_at(moment) for moment in moments})
            for number, zone in enumerate(self._zones, start=1)
            if zone.track
        }
        if shapes == self._shapes:
            return False
        self._shapes, self._marked[:-1] = shapes, False
        return True

    def _mark(self, slot: int, profile: int) -> None:
        tile, first = self._surface.tiles[slot], self._surface.first_nodes[slot]
        self._zone_of[first : first + len(tile.column)] = 0
        for number, zone in enumerate(self._zones, start=1):
            covers = on_faces if zone.is_paint else in_place
            triangles = zone.triangles
            if zone.track:
                triangles = np.concatenate([zone.track.shapes[k] for k in self._shapes[number]])
            inside = covers(tile, self._surface.profiles[profile], triangles)
            self._zone_of[first + np.flatnonzero(inside)] = number
        self._marked[slot] = True
