"""The airspace of each volume, as the movers stop and start."""

from collections.abc import Iterator

import numpy as np

from ...world.arrays import TINY, Floats, Ints, Mask, dot, transform
from ...world.clock import STEP
from ...world.scenery import fingerprint
from ...world.stage import Character, Stage
from ...world.triangles import normals
from ..solids import RestingMover, Solids
from .airspace import VOLUME, Airspace, Contacts, Layer
from .roadmap import Roadmap

OPEN_SKY = 0
GIRTH_LADDER = 1.04  # bodies this close in size share a roadmap
MOST_WAYPOINTS = 6000
MOST_FACES, FACE_DECIMALS = 80, 4
CONVEX_WITHIN = 1e-3  # metres
PAST_THE_VOLUME = 1e4  # metres, which is further than any volume reaches
PROBES = (
    np.array([[0.31, 0.17, 0.93], [-0.83, 0.41, -0.37], [0.29, -0.91, -0.23]]) * PAST_THE_VOLUME
)


class Skies:
    def __init__(self, stage: Stage, solids: Solids) -> None:
        keys = [_volume_key(each) for each in stage.directed]
        owners = {key: each for key, each in zip(keys, stage.directed, strict=True) if key}
        numbers = {key: number for number, key in enumerate(owners, start=OPEN_SKY + 1)}
        self.volume_of: Ints = np.array([numbers.get(key, OPEN_SKY) for key in keys])[stage.casting]
        shapes = [each.volume for each in owners.values() if each.volume is not None]
        self._volumes = [Layer.of([]), *(Layer.of([(each, VOLUME)]) for each in shapes)]
        self._planes = [None, *map(planes_if_convex, shapes)]
        self._tracks = {numbers[k]: c.volume_track for k, c in owners.items() if c.volume_track}
        self._still = Layer(solids.tree, solids.part_of)
        self._resting: tuple[tuple[bytes, ...], Layer] = (), Layer.of([])
        self._roadmaps: dict[tuple[int, int], Roadmap] = {}
        self._motions: dict[int, Floats] = {}
        self.moving = Airspace(())
        """The movers that are not at rest."""

    def sense(self, stage: Stage, step: int, resting: list[RestingMover]) -> bool:
        """Put the movers where they are after a step. Returns whether the still set has changed."""
        after = min(step + 1, stage.clock.steps - 1)
        movers = [mover for mover in stage.scenery.movers if mover.moving[step]]
        movers += [m for m in stage.scenery.movers if m.rest_began[step] >= 0 and m.moving[after]]
        if movers or self.moving.layers:
            self.moving = _airspace(Layer.of([(m.triangles_at(after), m.part) for m in movers]))
        self._motions = {
            m.part: m.matrices[step] @ np.linalg.pinv(m.matrices[after]) for m in movers
        }
        key = tuple(mover.key for mover in resting)
        if key == self._resting[0]:
            return False
        self._resting = key, Layer.of([(mover.triangles, mover.part) for mover in resting])
        self._roadmaps.clear()
        return True

    def follow_volumes(self, step: int) -> dict[int, Floats]:
        """Bring the volumes up to a step. Returns a matrix for how each that changed has moved."""
        motions = {}
        for volume, track in self._tracks.items():
            before, now = track.at(step - 1), track.at(step)
            if before is not now:
                self._volumes[volume] = Layer.of([(now, VOLUME)])
                self._planes[volume] = planes_if_convex(now)
                self._roadmaps = {k: each for k, each in self._roadmaps.items() if k[0] != volume}
                motions[volume] = _motion(before, now)
        return motions

    def volumes_to_replan(self, step: int) -> list[int]:
        return [volume for volume, track in self._tracks.items() if track.calls_for_new_plans(step)]

    def airspace(self, volume: int) -> Airspace:
        """All that is still."""
        return _airspace(self._still, self._resting[1], self._volumes[volume])

    def each(self, rows: Ints) -> Iterator[tuple[Airspace, Ints]]:
        """Each airspace that some rows are in, with the places in `rows` of those who are."""
        for volume, mine in self._by_volume(rows):
            yield self.airspace(volume), mine

    def convex_volumes(self, rows: Ints) -> Iterator[tuple[Floats, Ints]]:
        """The planes of each that some rows are in. These are not among their walls."""
        for volume, mine in self._by_volume(rows):
            if (planes := self._planes[volume]) is not None:
                yield planes, mine

    def roadmap(self, volume: int, size: int) -> Roadmap:
        known = self._roadmaps.get((volume, size))
        if known is None or len(known.points) > MOST_WAYPOINTS:
            self._roadmaps[volume, size] = Roadmap(self.airspace(volume), GIRTH_LADDER**size)
        return self._roadmaps[volume, size]

    def nearest(self, rows: Ints, points: Floats, reach: Floats) -> Contacts:
        found = Contacts.none(points, reach)
        for airspace, mine in self.each(rows):
            found.put(mine, airspace.nearest(points[mine], reach[mine]))
        return found

    def cast(self, rows: Ints, starts: Floats, ends: Floats, radius: Floats) -> Contacts:
        found = Contacts.none(starts, radius)
        for airspace, mine in self.each(rows):
            found.put(mine, airspace.cast(starts[mine], ends[mine], radius[mine]))
        return found

    def nearest_wall(self, rows: Ints, points: Floats, reach: Floats) -> Contacts:
        found = Contacts.none(points, reach)
        for walls, mine in self._walls(rows):
            found.put(
                mine, walls.nearest(points[mine], reach[mine] if walls.layers else PAST_THE_VOLUME)
            )
        return found

    def cast_at_walls(self, rows: Ints, starts: Floats, ends: Floats, radius: Floats) -> Contacts:
        found = Contacts.none(starts, radius)
        for walls, mine in self._walls(rows):
            found.put(mine, walls.cast(starts[mine], ends[mine], radius[mine]))
        return found

    def sweep(self, rows: Ints, starts: Floats, ends: Floats, reach: Floats) -> Contacts:
        """Against the walls, and the movers that are moving."""
        found = Contacts.none(starts, reach)
        for walls, mine in self._walls(rows):
            everything = Airspace(walls.layers + self.moving.layers)
            found.put(mine, everything.sweep(starts[mine], ends[mine], reach[mine]))
        return found

    def is_clear(self, rows: Ints, starts: Floats, ends: Floats, radius: Floats) -> Mask:
        clear = np.ones(len(rows), dtype=bool)
        for airspace, mine in self.each(rows):
            clear[mine] = airspace.is_clear(starts[mine], ends[mine], radius[mine])
        return clear

    def velocity_at(self, contacts: Contacts) -> Floats:
        """Of the points at which movers were met."""
        velocity = np.zeros_like(contacts.point)
        for part, to_before in self._motions.items():
            points = contacts.point[contacts.part == part]
            velocity[contacts.part == part] = (points - transform(to_before, points)) / STEP
        return velocity

    def bounds_of(self, volume: int) -> Airspace:
        return _airspace(self._volumes[volume])

    def contains(self, volume: int, points: Floats) -> Mask:
        """Three rays vote, so that a flaw in the mesh does not decide."""
        if volume == OPEN_SKY:
            return np.ones(len(points), dtype=bool)
        tree = self._volumes[volume].tree
        crossings = [tree.hits(points, points + probe)[0] for probe in PROBES]
        votes = np.sum([np.bincount(ray, minlength=len(points)) % 2 for ray in crossings], axis=0)
        return np.asarray(2 * votes > len(PROBES))

    def _by_volume(self, rows: Ints) -> Iterator[tuple[int, Ints]]:
        volumes = self.volume_of.take(rows)
        for volume in np.flatnonzero(np.bincount(volumes)).tolist():
            yield volume, np.flatnonzero(volumes == volume)

    def _walls(self, rows: Ints) -> Iterator[tuple[Airspace, Ints]]:
        for volume, mine in self._by_volume(rows):
            yield self.airspace(volume if self._planes[volume] is None else OPEN_SKY), mine


def _volume_key(character: Character) -> bytes:
    if character.volume is None:
        return b""
    track = character.volume_track
    return fingerprint(track.numbers, *track.shapes) if track else fingerprint(character.volume)


def _motion(before: Floats, after: Floats) -> Floats:
    """The affine map that best takes one shape to the other, if their corners correspond."""
    if before.shape != after.shape:
        return np.eye(4)
    points = np.insert(before.reshape(-1, 3), 3, 1, axis=1)
    fit = np.linalg.lstsq(points, after.reshape(-1, 3), rcond=None)[0]
    return np.vstack([fit.T, [0, 0, 0, 1]])


def planes_if_convex(triangles: Floats) -> Floats | None:
    """The inward normal and the offset of each face of a convex shape that has few."""
    (normal, area), points = normals(triangles), triangles.reshape(-1, 3)
    normal, corner = normal[area > TINY], triangles[area > TINY, 0]
    normal *= np.sign(dot(normal, points.mean(axis=0) - corner))[:, None]
    planes = np.column_stack([normal, dot(normal, corner)])
    planes = planes[np.unique(planes.round(FACE_DECIMALS) + 0.0, axis=0, return_index=True)[1]]
    if not 0 < len(planes) <= MOST_FACES:
        return None
    return planes if (points @ planes[:, :3].T - planes[:, 3]).min() > -CONVEX_WITHIN else None


def size_of(girth: Floats) -> Ints:
    """The size class of the smallest roadmap that serves each girth."""
    return np.ceil(np.log(girth) / np.log(GIRTH_LADDER) - 1e-9).astype(int)


def _airspace(*layers: Layer) -> Airspace:
    return Airspace(tuple(layer for layer in layers if len(layer.part_of)))
