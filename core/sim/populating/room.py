"""Where in its area or volume a crowd's members may start."""

import numpy as np

from ...nav.air.airspace import NO_PART, VOLUME, Airspace, Layer
from ...nav.destination import on_ground
from ...nav.ground import Ground
from ...nav.profile import Profile
from ...nav.router import Walker
from ...nav.surface import Surface
from ...world.arrays import TINY, UP, Floats, Mask, cross, dot, transform
from ...world.chance import draw
from ...world.stage import Crowd, Stage
from ...world.tracks import Locomotion
from ...world.triangles import ANY_HEIGHT, TriangleTree, normals, random_points
from ...world.work import Work
from ..placement.afoot import LONGEST_DROP
from .shells import Shells, is_closed

FLOOR_PROBES = 256
CHECKED_AT_ONCE = 2048
UPRIGHT = 0.1  # a face whose normal rises less than this is a side


class Room:
    """Every place suits the largest of the cast, so that none is squeezed out of the mix."""

    def __init__(self, stage: Stage, crowd: Crowd, surface: Surface) -> None:
        self._stage, self._crowd, self._surface = stage, crowd, surface
        largest, own = 1 + crowd.size_variation, crowd.character
        self.radius = crowd.radius or largest * max(model.radius for model in crowd.models)
        self.height = crowd.height or largest * max(model.height for model in crowd.models)
        self._low, self._high = crowd.triangles.min(axis=(0, 1)), crowd.triangles.max(axis=(0, 1))
        self._closed = is_closed(crowd.triangles)
        walks = Locomotion.WALK in own.locomotion
        self.is_aloft = not walks or (self._closed and own.locomotion != Locomotion.WALK)
        self.dimensions = 3 if self.is_aloft else 2
        if self.is_aloft:  # where they lie along their way, and may start facing any
            self.radius = max(self.radius, largest * max(each.length for each in crowd.models) / 2)
        self.is_even = crowd.density is None

        direction, area = normals(crowd.triangles)
        volume = float((dot(direction, crowd.triangles[:, 0] - self._low) * area).sum()) / 3
        self._volume = abs(volume) if self._closed and self.is_aloft else 0.0
        rise = direction[:, 2] * np.sign(volume) if self._closed else -np.abs(direction[:, 2])
        # Walkers in a box start on the floor beneath it, so only its underside counts.
        self._areas = np.cumsum(area * (True if self.is_aloft else rise < -UPRIGHT))
        self._outline = TriangleTree(crowd.triangles)
        limits = crowd.triangles if own.volume is None and self._volume else own.volume
        self._limits = None if limits is None else Layer.of([(limits, VOLUME)])
        bounds = [self._limits] if self._limits else []
        self._airspace = Airspace((Layer(surface.solids.tree, surface.solids.part_of), *bounds))
        margin = UP * LONGEST_DROP * self.height
        self._shells = Shells(surface.solids, self._low, self._high, margin)

        self.plane: float | None = None
        """The level of a floor that the scene lacks."""
        if not self.is_aloft and np.isnan(self._floor(self._points(0, FLOOR_PROBES))).all():
            self.plane = round(float(self._low[2]), 3)
        profile = Profile.of(self.radius, self.height, own.step_height, own.max_slope, self.plane)
        self._profile = surface.number_of(profile)
        self.walker = Walker(self._profile, self.radius)
        self._ground = Ground(surface, stage.ground) if stage.ground else None

    def spacing(self, count: int) -> float:
        """Between neighbours, if so many filled it evenly."""
        if self._volume:
            return float(np.cbrt(self._volume / max(count, 1)))
        return float(np.sqrt(self._areas[-1] / max(count, 1)))

    def throw(self, first: int, count: int) -> Floats:
        """Some of an endless run of random places for feet, less those that miss."""
        points = self._points(first, count)
        if self.is_aloft:
            return points - UP * self.height / 2
        points[:, 2] = self._floor(points) if self.plane is None else self.plane
        return points[~np.isnan(points[:, 2])]

    def on_the_floor(self, points: Floats) -> Floats:
        """For places that are given, and that a hill may have buried."""
        floor = self._floor(points)
        grounded = on_ground(self._surface, self._profile, points)
        return np.column_stack([points[:, :2], np.where(np.isnan(floor), grounded[:, 2], floor)])

    def clear(self, points: Floats) -> Work[Floats]:
        """Those at which a body is clear of the set."""
        kept = [points[:0]]
        for start in range(0, len(points), CHECKED_AT_ONCE):
            yield None
            some = points[start : start + CHECKED_AT_ONCE]
            some = some[self._floats_clear(some)] if self.is_aloft else self._standing(some)
            middles = some + UP * self.height / 2
            kept.append(some[~(self._shells.enclose(middles) | self._in_mover(middles))])
        return np.concatenate(kept)

    def _points(self, first: int, count: int) -> Floats:
        crowd = self._crowd
        purpose = f"place {crowd.character.identity}"
        chance = draw(self._stage.seed, first + np.arange(count), purpose, 4)
        if self._volume:
            points = self._low + chance[:, :3] * (self._high - self._low)
            return points[chance[:, 3] < self._density_within(points)]
        if self._areas[-1] < TINY:
            return np.zeros((0, 3))
        points, triangle, shares = random_points(crowd.triangles, self._areas, chance)
        if crowd.density is None:
            return points
        return points[chance[:, 3] < dot(shares, crowd.density[triangle])]

    def _density_within(self, points: Floats) -> Floats:
        """Zero outside the volume. Inside, the paint runs from the face below to the one above."""
        reach = UP * (self._high[2] - self._low[2])
        ray, triangle, share = self._outline.hits(points - reach, points + reach)
        inside = np.bincount(ray[share > 0.5], minlength=len(points)) % 2 == 1
        if self._crowd.density is None:
            return inside.astype(float)
        corners = self._crowd.triangles[triangle, :, :2] - points[ray, None, :2]
        after, last = np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1)
        shares = np.abs(cross(after, last))
        paint = dot(shares, self._crowd.density[triangle]) / np.maximum(shares.sum(axis=1), TINY)
        nearness = 1 / np.maximum(np.abs(share - 0.5), TINY)
        total = np.bincount(ray, nearness, len(points))
        return inside * np.bincount(ray, nearness * paint, len(points)) / np.maximum(total, TINY)

    def _floor(self, points: Floats) -> Floats:
        depth = float(self._high[2] - self._low[2]) if self._closed else 0.0
        above = max(self.height, depth)
        return self._surface.floor_near(points, LONGEST_DROP * self.height, above)

    def _standing(self, points: Floats) -> Floats:
        settled, clearance = self._surface.settle(np.full(len(points), self._profile), points)
        settled = settled[clearance >= self.radius]
        if self._ground:
            return settled[self._ground.allows(self._profile, settled)]
        return settled

    def _floats_clear(self, points: Floats) -> Mask:
        middles, reach = points + UP * self.height / 2, max(self.radius, self.height / 2)
        clear = self._airspace.nearest(middles, reach).part == NO_PART
        if self._limits:
            crossing = self._limits.tree.hits(middles, middles + UP * ANY_HEIGHT)[0]
            clear &= np.bincount(crossing, minlength=len(points)) % 2 == 1
        return clear

    def _in_mover(self, middles: Floats) -> Mask:
        """Those at rest are part of the surface. The rest are taken as their boxes."""
        inside = np.zeros(len(middles), dtype=bool)
        for mover in self._stage.scenery.movers:
            if mover.present[0] and (mover.moving[0] or self.is_aloft):
                matrix = mover.matrices[0]
                local = transform(np.linalg.pinv(matrix), middles)
                low, high = mover.triangles.min(axis=(0, 1)), mover.triangles.max(axis=(0, 1))
                away = transform(matrix, np.clip(local, low, high)) - middles
                is_level = np.abs(away[:, 2]) < self.height / 2
                inside |= is_level & (np.hypot(away[:, 0], away[:, 1]) < self.radius)
        return inside
