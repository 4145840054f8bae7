"""Everyone as capsules, to find whom a line meets. A measured body has one to a limb."""

import numpy as np

from ..world.arrays import TINY, Floats, Ints, Mask, length
from .figures import capsule
from .footage import Footage

FEW = 16  # bodies, which are quicker to test than to sort out
MOST_PAIRS = 1_000_000  # of a moment and a body, at once


class Bodies:
    def __init__(self, footage: Footage) -> None:
        self._footage, figures = footage, footage.brief.figures
        self._ends, self._girths = capsule(footage.radius, footage.height)
        self._is_measured = np.zeros(len(footage.radius), dtype=bool)
        self._is_measured[list(figures)] = True
        self._limbs = _Limbs(footage)
        self._reach = footage.radius.copy()
        """As seen from above, in any pose."""
        self._reach[list(figures)] = self._limbs.reach[list(figures)].max(axis=1)
        paths = footage.take.position[..., :2]
        self._low = paths.min(axis=0) - self._reach[:, None]
        self._high = paths.max(axis=0) + self._reach[:, None]

    def meet(
        self, starts: Floats, ends: Floats, frames: Ints, but: list[int], within: float
    ) -> Mask:
        """By line and frame."""
        most = MOST_PAIRS // len(self._reach) + 1
        if len(frames) > most:
            parts = (slice(first, first + most) for first in range(0, len(frames), most))
            return np.hstack(
                [self.meet(starts[:, p], ends[:, p], frames[p], but, within) for p in parts]
            )
        result = np.zeros(starts.shape[:2], dtype=bool)
        line, sample, row, feet = self._near(starts, ends, frames, but, within)
        if not len(line):
            return result
        tails = starts[line, sample]
        spans, tails = ends[line, sample] - tails, tails - feet
        met, is_measured = np.zeros(len(line), dtype=bool), self._is_measured[row]
        if len(plain := (~is_measured).nonzero()[0]):
            own = self._ends[row[plain], None]
            gaps = _squared_gaps(
                tails[plain], spans[plain], own[:, :, 0], own[:, :, 1] - own[:, :, 0]
            )
            met[plain] = gaps[:, 0] < (self._girths[row[plain]] + within) ** 2
        if len(measured := is_measured.nonzero()[0]):
            who = row[measured], frames[sample[measured]]
            met[measured] = self._limbs.meet(tails[measured], spans[measured], *who, within)
        result[line[met], sample[met]] = True
        return result

    def _near(
        self, starts: Floats, ends: Floats, frames: Ints, but: list[int], within: float
    ) -> tuple[Ints, Ints, Ints, Floats]:
        """The lines and bodies that are close as seen from above, and where those bodies stand."""
        sample, row, feet = self._about(starts[..., :2], ends[..., :2], frames, but, within)
        reach, is_measured = self._reach[row], self._is_measured[row]
        reach[is_measured] = self._limbs.reach_at(row[is_measured], frames[sample[is_measured]])
        x, y = feet[:, 0] - starts[:, sample, 0], feet[:, 1] - starts[:, sample, 1]
        spans = ends - starts
        span_x, span_y = spans[:, sample, 0], spans[:, sample, 1]
        along = _within_ends((x * span_x + y * span_y) / (span_x * span_x + span_y * span_y + TINY))
        x -= along * span_x
        y -= along * span_y
        line, pair = (x * x + y * y < (reach + within) ** 2).nonzero()
        return line, sample[pair], row[pair], feet[pair]

    def _about(
        self, starts: Floats, ends: Floats, frames: Ints, but: list[int], within: float
    ) -> tuple[Ints, Ints, Floats]:
        """Who may be in the box round each frame's lines: the frame's place, the row, its feet."""
        footage, counts = self._footage, np.ones(len(self._reach), dtype=bool)
        counts[[row for row in but if row < len(counts)]] = False
        if len(counts) <= FEW:
            rows = counts.nonzero()[0]
            feet, is_about = footage.feet(frames, rows), footage.present(frames, rows)
        else:
            low = np.minimum(starts, ends).min(axis=0) - within
            high = np.maximum(starts, ends).max(axis=0) + within
            passes = (self._high >= low.min(axis=0)) & (self._low <= high.max(axis=0))
            rows = (counts & passes[:, 0] & passes[:, 1]).nonzero()[0]
            feet, is_about = footage.feet(frames, rows), footage.present(frames, rows)
            for axis in range(2):
                off = np.abs(feet[..., axis] - (low + high)[:, axis, None] / 2)
                is_about &= off <= (high - low)[:, axis, None] / 2 + self._reach[rows]
        sample, column = is_about.nonzero()
        return sample, rows[column], feet[sample, column]


class _Limbs:
    """The measured bodies in one array, so that any number of them are tested at once."""

    def __init__(self, footage: Footage) -> None:
        figures, frames = footage.brief.figures, np.arange(footage.count)
        first = next(iter(figures.values()), None)
        self._pose_at = first.nearest_pose(frames) if first else np.zeros_like(frames)
        most = max((len(figure.girths) for figure in figures.values()), default=1)
        shape = max(figures, default=-1) + 1, len(first.posed) if first else 1, most
        ends = np.zeros((*shape, 2, 3), dtype=np.float32)
        self._girths = np.zeros((shape[0], most))
        for row, figure in figures.items():
            own = np.arange(most) % len(figure.girths)  # one with fewer has some twice
            ends[row], self._girths[row] = figure.limbs[:, own], figure.girths[own]
        self._bases, self._axes = ends[..., 0, :].copy(), ends[..., 1, :] - ends[..., 0, :]
        self.reach = (length(ends[..., :2]) + self._girths[:, None, :, None]).max(axis=(2, 3))
        """By row and pose, as seen from above."""

    def reach_at(self, rows: Ints, frames: Ints) -> Floats:
        return self.reach[rows, self._pose_at[frames]]

    def meet(self, tails: Floats, spans: Floats, rows: Ints, frames: Ints, within: float) -> Mask:
        """Whether each line, given from the feet of its row, comes near any of that one's limbs."""
        poses = rows, self._pose_at[frames]
        gaps = _squared_gaps(tails, spans, self._bases[poses], self._axes[poses].astype(float))
        return np.asarray((gaps < (self._girths[rows] + within) ** 2).any(axis=1))


def _squared_gaps(tails: Floats, spans: Floats, bases: Floats, axes: Floats) -> Floats:
    """Between each segment and each of its own few others."""
    offsets = tails[:, None] - bases
    own = np.einsum("nk,nk->n", spans, spans)[:, None] + TINY
    other = np.einsum("nlk,nlk->nl", axes, axes) + TINY
    shared = np.einsum("nk,nlk->nl", spans, axes)
    behind = np.einsum("nk,nlk->nl", spans, offsets)
    beyond = np.einsum("nlk,nlk->nl", axes, offsets)
    skew = np.maximum(own * other - shared * shared, TINY)
    on_own = _within_ends((shared * beyond - other * behind) / skew)
    on_other = _within_ends((shared * on_own + beyond) / other)
    on_own = _within_ends((shared * on_other - behind) / own)
    gaps: Floats = np.einsum("nlk,nlk->nl", offsets, offsets)
    gaps += on_own * (on_own * own + 2 * (behind - on_other * shared))
    return gaps + on_other * (on_other * other - 2 * beyond)


def _within_ends(fractions: Floats) -> Floats:
    """Several times quicker than `np.clip` on small arrays."""
    return np.minimum(np.maximum(fractions, 0.0), 1.0)
