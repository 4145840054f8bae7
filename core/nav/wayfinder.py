"""Keeps a lattice and its fields over as much of the set as walkers of one size have needed."""

import numpy as np

from ..world.arrays import Floats, Ints, Mask, length
from ..world.ground import Going, Zone
from ..world.work import Work
from .fields import Fields
from .ground import CLOSED_FOR_NOW, COSTS, Ground
from .lattice import BLOCK_CELLS, Lattice, Pieces, build_lattice
from .router import Walker
from .surface import Surface

MARGIN = 0.4  # tiles round whatever it must cover
MARGIN_FOR_GROUND = 2.5  # since the pavement and the crossing may be well out of the way
HEIGHT_WEIGHT = 3.0  # a metre below a point feels further than a metre beside it


class Wayfinder:
    """Call `cover` before anything else. It may replace `fields`, and with them every slot."""

    fields: Fields
    costs: Floats
    """Of the ground of each block."""

    def __init__(self, surface: Surface, walker: Walker, ground: Ground | None) -> None:
        self.surface, self.walker, self.ground = surface, walker, ground
        self._box = np.array([np.full(2, np.inf), np.full(2, -np.inf)])
        self._pieces: Pieces = {}
        self._lattice: Lattice | None = None
        self._costs_hold = False

    @property
    def lattice(self) -> Lattice:
        return self.fields.lattice

    @property
    def block_size(self) -> float:
        return BLOCK_CELLS * float(self.surface.cell[self.walker.profile])

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        """Beyond which there is no ground."""
        if self.surface.profiles[self.walker.profile].plane is not None:
            return np.full(3, -np.inf), np.full(3, np.inf)
        return self.surface.bounds

    @property
    def is_allowed(self) -> Mask:
        """Which blocks are clear of forbidden ground."""
        return self.costs <= CLOSED_FOR_NOW * COSTS[Going.AVOIDED]

    def forget(self, set_has_changed: bool) -> None:
        self._costs_hold = False
        if set_has_changed:
            self._lattice = None

    def cover(self, points: Floats) -> Work[bool]:
        """Reach at least over some points. Returns whether it had to grow."""
        x, y = points[:, 0], points[:, 1]
        box = np.array([[x.min(), y.min()], [x.max(), y.max()]])
        grows = bool((box[0] < self._box[0]).any() or (box[1] > self._box[1]).any())
        if grows:
            self._grow(box)
        if self._lattice is None:
            low, high = np.column_stack([self._box, np.zeros(2)])
            self._lattice = yield from build_lattice(
                self.surface, self.walker, low, high, self._pieces
            )
            self._costs_hold = False
        if not self._costs_hold:
            self.costs = self._block_costs(self._lattice)
            self.fields, self._costs_hold = Fields(self._lattice, self.costs), True
        return grows

    def covers(self, points: Floats) -> Mask:
        (west, south), (east, north), x, y = *self._box, points[:, 0], points[:, 1]
        return (x >= west) & (x <= east) & (y >= south) & (y <= north)

    def blocks_at(self, points: Floats) -> Ints:
        nodes = self.surface.nodes_under(np.full(len(points), self.walker.profile), points)
        ground = self.surface.nodes["level"].take(nodes)
        on_it = np.abs(ground - points[:, 2]) < self.surface.height[self.walker.profile] / 2
        return np.where(on_it, self.lattice.blocks_at(nodes), len(self.lattice))

    def nearest_block(self, point: Floats, island: int) -> int:
        """The nearest to a point of the blocks that can be walked to from one another."""
        blocks = np.flatnonzero(self.lattice.island == island)
        offsets = (self.lattice.middle[blocks] - point) * [1, 1, HEIGHT_WEIGHT]
        return int(blocks[length(offsets).argmin()])

    def measure(self, slot: int) -> Work[None]:
        yield from self.fields.measure(slot, self.is_allowed)

    def _grow(self, box: Floats) -> None:
        profile = self.surface.profiles[self.walker.profile]
        margin = profile.tile_size * (MARGIN_FOR_GROUND if self.ground else MARGIN)
        least, most = self.bounds
        low = np.minimum(np.maximum(box[0] - margin, least[:2]), box[0])
        high = np.maximum(np.minimum(box[1] + margin, most[:2]), box[1])
        ends = np.array([np.minimum(low, self._box[0]), np.maximum(high, self._box[1])])
        self._box, self._lattice = self.surface.whole_tiles(self.walker.profile, ends), None

    def _block_costs(self, lattice: Lattice) -> Floats:
        if self.ground is None:
            return np.ones(len(lattice))
        nodes = np.flatnonzero(lattice.block_of < len(lattice))
        zones = self.ground.zones_of(np.full(len(nodes), self.walker.profile), nodes)
        blocks = lattice.block_of[nodes]
        costs = np.bincount(blocks, self.ground.costs[zones]) / np.bincount(blocks)
        # A sliver of allowed ground is no way across, and must not draw people to it.
        forbidden = COSTS[Going.FORBIDDEN]
        return np.where(costs > forbidden / 2, forbidden, costs)


class Wayfinders(dict[Walker, Wayfinder]):
    """Made when first asked for. They last one bake, since fields remember its crowds."""

    def __init__(self, surface: Surface, zones: tuple[Zone, ...]) -> None:
        super().__init__()
        self.surface = surface
        self.ground = Ground(surface, zones) if zones else None

    def __missing__(self, walker: Walker) -> Wayfinder:
        return self.setdefault(walker, Wayfinder(self.surface, walker, self.ground))

    def forget(self, set_has_changed: bool) -> None:
        """Call when a mover has stopped or set off, or else when the ground's costs change."""
        for wayfinder in self.values():
            wayfinder.forget(set_has_changed)
