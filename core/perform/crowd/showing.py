"""Which shared poses each look needs, and where the nodes find them.

Blender handles every pose on every frame, so a look gets only those that it is seen in.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...world.arrays import Floats, Ints, Mask, length
from .chunks import Played
from .pose_cache import Library
from .watching import AHEAD, TURNS, Watching

NO_BANK = -1
POSES_IN_A_BANK = 512
"""Blender compares every pose of a bank with every other."""
MOST_TURNED_POSES = 9_000
COARSE_STEP = 0.025  # of its height: how far a joint moves between two poses with the head turned


class Stock(NamedTuple):
    """A troupe's poses, as a look draws on them."""

    library: Library
    joints: Floats
    """By pose."""
    first: int
    """Of its poses, among all the troupes'."""


class Banks(NamedTuple):
    shown: Floats
    """By look, cycle (the absent's first) and turn: a first pose, a count, and their bank."""
    poses: Floats
    """A pose among all the troupes', and how far its head is turned to the left and up."""
    banks: Floats
    """A first row among the poses, a count, and a look."""


class Usage:
    """How often each look is seen in each cycle, with each turn of the head."""

    def __init__(self, looks: Ints, heights: Floats, watching: Watching | None) -> None:
        self._looks, self._heights, self._watching = looks, heights, watching
        self._turns = TURNS if watching else TURNS[[AHEAD]]
        self._counts = np.zeros((0, looks.max() + 1, len(self._turns)), dtype=np.int64)
        self._before = self._turns_at(0)

    def note(self, played: Played, is_shared: Mask) -> None:
        """Of a block, in which only some members show shared poses."""
        members = np.concatenate([np.arange(len(self._looks)), *(e.member for e in played.changes)])
        cycles = np.concatenate([played.cycles, *(e.values[:, 0] for e in played.changes)])
        counted = is_shared[members] & (cycles >= 0)
        members, cycles = members[counted], cycles[counted].astype(int)
        more = max(cycles.max(initial=0) + 1 - len(self._counts), 0)
        self._counts = np.pad(self._counts, ((0, more), (0, 0), (0, 0))) if more else self._counts
        codes = (cycles * self._counts.shape[1] + self._looks[members]) * len(self._turns)
        now = self._turns_at(played.steps[-1])
        for turns in (self._before, now) if self._watching else (now,):
            counts = np.bincount(codes + turns[members], minlength=self._counts.size)
            self._counts += counts.reshape(self._counts.shape)
        self._before = now

    def banks(self, stocks: Sequence[Stock]) -> Banks:
        """There is a stock for each look."""
        cycle, look, turn = np.nonzero(self._counts)
        counts = self._pose_counts(stocks, cycle, look, turn)
        kept = self._affordable(cycle, look, turn, counts)
        kept = kept[np.argsort(look[kept], kind="stable")]
        most_cycles = max(len(each.library.poses) for each in stocks)
        shown = np.full((len(stocks), 1 + most_cycles, len(self._turns), 3), (0.0, 1, NO_BANK))
        poses, banks, total = [np.zeros((0, 3))], list[list[int]](), 0
        columns = (each[kept].tolist() for each in (cycle, look, turn, counts))
        for own_cycle, own_look, own_turn, count in zip(*columns, strict=True):
            if not banks or banks[-1][2] != own_look or banks[-1][1] + count > POSES_IN_A_BANK:
                banks.append([total, 0, own_look])
            library, _, first = stocks[own_look]
            within = (np.arange(count) + 0.5) * library.poses[own_cycle] // count
            turns = np.tile(self._turns[own_turn], (count, 1))
            poses.append(np.column_stack([first + library.first[own_cycle] + within, turns]))
            shown[own_look, 1 + own_cycle, own_turn] = banks[-1][1], count, len(banks) - 1
            banks[-1][1] += count
            total += count
        return Banks(self._filled(shown), np.concatenate(poses), np.reshape(banks, (-1, 3)) * 1.0)

    def _turns_at(self, step: int) -> Ints:
        if self._watching is None:
            return np.zeros(len(self._looks), dtype=int)
        return self._watching.turns(step, self._heights)

    def _pose_counts(self, stocks: Sequence[Stock], cycle: Ints, look: Ints, turn: Ints) -> Ints:
        counts = np.zeros(len(cycle), dtype=int)
        for number, (library, joints, _) in enumerate(stocks):
            own = np.flatnonzero(look == number)
            counts[own] = library.poses[cycle[own]]
            turned = own[self._turns[turn[own]].any(axis=1)]
            if len(turned) and joints.size:
                moves = length(np.diff(joints, axis=0, prepend=joints[:1])).max(axis=1)
                moves[library.first] = 0
                needed = np.add.reduceat(moves, library.first) / (
                    COARSE_STEP * joints[..., 2].max()
                )
                counts[turned] = np.minimum(counts[turned], 1 + needed[cycle[turned]].astype(int))
        return counts

    def _affordable(self, cycle: Ints, look: Ints, turn: Ints, counts: Ints) -> Ints:
        """Each cycle keeps its commonest turn and its straight one. The rarest others go."""
        uses = self._counts[cycle, look, turn]
        is_needed = self._counts.argmax(axis=2)[cycle, look] == turn
        is_needed |= ~self._turns[turn].any(axis=1)
        spare = np.flatnonzero(~is_needed)
        spare = spare[np.argsort(-uses[spare] / counts[spare], kind="stable")]
        is_needed[spare[np.cumsum(counts[spare]) <= MOST_TURNED_POSES]] = True
        return np.flatnonzero(is_needed)

    def _filled(self, shown: Floats) -> Floats:
        """A turn that has no poses of its own gets those of the nearest that has."""
        apart = length(self._turns[:, None] - self._turns)
        has_poses = shown[..., 2] != NO_BANK
        for look, cycle in np.argwhere(has_poses.any(axis=2) & ~has_poses.all(axis=2)):
            nearest = np.where(has_poses[look, cycle], apart, np.inf).argmin(axis=1)
            shown[look, cycle] = shown[look, cycle, nearest]
        return shown
