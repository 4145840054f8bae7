"""What each body knows of its flock-mates: those of its noun that are afoot, or aloft, as it is.

Near ones are known pair by pair and far ones through a grid, so that the cost for each body is
the same in a flock of any size. Arrays here are by axis and then body, in single precision.
"""

from itertools import product

import numpy as np

from ...world.arrays import TINY, Floats, Ints
from ...world.pairs import close_pairs
from ..bodies import Bodies

SPACING_RADII = 5.0
SPACING_SECONDS = 0.2
NOTICE = 1.35  # spacings
WIDE_CELLS = (6.0, 24.0)  # spacings
LARGE = 1000  # bodies
FEEL_EVERY = 2  # steps
PAIR_EVERY = (12, 24)  # usually, and in a large flock
ALIGN_EVERY = (4, 12)
MOST_IN_A_CELL = 6.0  # on average; in a tighter crush only the nearest are noticed
NARROWING = 0.7
CELL_BITS = 20
CORNERS = np.array(list(product((0, 1), repeat=3)))
CELL_STRIDES = 1 << CELL_BITS * np.arange(3, dtype=np.int64)


def spacing_of(radius: Floats, speed: Floats) -> Floats:
    """How far apart flock-mates like to be."""
    return np.maximum(SPACING_RADII * radius, SPACING_SECONDS * speed)


class Flock:
    """The bodies of one kind, and what each feels of the rest."""

    def __init__(self, rows: Ints) -> None:
        self.rows = rows
        self.push, self.flow = np.zeros((2, 3, len(rows)), dtype=np.float32)
        """Away from those too near, up to about 1 for each; and the sum of near mates' headings."""
        self.near = np.zeros(len(rows), dtype=np.float32)
        self.offsets = np.zeros((len(WIDE_CELLS), 3, len(rows)), dtype=np.float32)
        """To the middle of the mates round about, and to that of those further off."""
        self.drifts = np.zeros_like(self.offsets)
        """The mean courses of the same mates."""
        self._pairs: tuple[Ints, Ints] = (rows[:0], rows[:0])
        size = int(len(rows) >= LARGE)
        self._pair_every, self._align_every = PAIR_EVERY[size], ALIGN_EVERY[size]
        self._paired = self._felt = -self._pair_every
        self._surveys = 0

    def feel(self, bodies: Bodies, speed: Floats, step: int) -> None:
        if step - self._felt < FEEL_EVERY:
            return
        rows, self._felt = self.rows, step
        position = bodies.position.take(rows, axis=0)
        position = np.ascontiguousarray((position - position[0]).T, dtype=np.float32)
        natural = spacing_of(bodies.radius[rows], speed[rows])
        spacing = (natural * bodies.space[rows]).astype(np.float32)
        if step - self._paired >= self._pair_every:
            self._paired = step
            self._survey(position, self._course(bodies, speed), float(spacing.mean()))
        one, other = self._pairs
        gap = position.take(one, axis=1) - position.take(other, axis=1)
        distance = np.sqrt((gap * gap).sum(axis=0)) + np.float32(TINY)
        closeness = 1 - 2 * distance / (spacing.take(one) + spacing.take(other))
        crowded = np.flatnonzero(closeness > 0)
        push = gap.take(crowded, axis=1) * (closeness / distance).take(crowded)
        self.push[:] = self._sum(one.take(crowded), push) - self._sum(other.take(crowded), push)
        if (step - self._paired) % self._align_every < FEEL_EVERY:
            course = self._course(bodies, speed)
            self.flow[:] = self._sum(one, course.take(other, axis=1))
            self.flow += self._sum(other, course.take(one, axis=1))

    def _course(self, bodies: Bodies, speed: Floats) -> Floats:
        velocity = np.vstack([bodies.velocity.take(self.rows, axis=0).T, bodies.climb[self.rows]])
        return (velocity / speed[self.rows]).astype(np.float32)

    def _survey(self, position: Floats, course: Floats, spacing: float) -> None:
        notice = NOTICE * spacing
        while notice > spacing / SPACING_RADII and _crowding(position, notice) > MOST_IN_A_CELL:
            notice *= NARROWING
        self._pairs = close_pairs(position.T, notice)
        both = np.concatenate(self._pairs)
        self.near = np.bincount(both, minlength=len(self.rows)).astype(np.float32)
        # After the first time, the two widths take turns.
        for k in [self._surveys % len(WIDE_CELLS)] if self._surveys else range(len(WIDE_CELLS)):
            means = _local_means(position, np.vstack([position, course]), WIDE_CELLS[k] * spacing)
            self.offsets[k], self.drifts[k] = means[:3] - position, means[3:]
        self._surveys += 1

    def _sum(self, owners: Ints, values: Floats) -> Floats:
        sums = [np.bincount(owners, axis, len(self.rows)) for axis in values]
        return np.array(sums, dtype=np.float32)


class Flocks:
    def __init__(self) -> None:
        self._flocks: dict[int, Flock] = {}

    def of(self, kind: int, kinds: Ints, bodies: Bodies) -> Flock:
        """The flock of one kind. It is found afresh when a member has joined or left."""
        rows = np.flatnonzero((kinds == kind) & bodies.present)
        if kind not in self._flocks or not np.array_equal(rows, self._flocks[kind].rows):
            self._flocks[kind] = Flock(rows)
        return self._flocks[kind]


def _cell_keys(cells: Floats) -> Ints:
    return CELL_STRIDES @ cells.astype(np.int64)


def _crowding(position: Floats, size: float) -> float:
    """How many share a body's cell, on average."""
    _, counts = np.unique(_cell_keys(np.floor(position / size)), return_counts=True)
    return float((counts**2).sum() / counts.sum())


def _local_means(position: Floats, values: Floats, size: float) -> Floats:
    """The means of some values over the bodies about each, weighted smoothly by nearness.

    Each body shares itself among the corners of its cell, and reads the corners back likewise.
    """
    in_cells = position / np.float32(size)
    cells = np.floor(in_cells)
    keys, cell_of = np.unique(_cell_keys(cells), return_inverse=True)
    corners = np.unique(keys + (CORNERS @ CELL_STRIDES)[:, None], return_inverse=True)[1]
    corner_of = corners.reshape(len(CORNERS), -1).take(cell_of, axis=1)
    x, y, z = (np.stack([1 - part, part]) for part in in_cells - cells)
    shares = (x[:, None, None] * y[:, None] * z).reshape(len(CORNERS), -1)

    def smoothed(shared: Floats) -> Floats:
        totals = np.bincount(corner_of.ravel(), shared.ravel()).astype(np.float32)
        return (totals.take(corner_of) * shares).sum(axis=0)

    return np.array([smoothed(shares * each) for each in values]) / smoothed(shares)
