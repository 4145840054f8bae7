"""Divides a crowd into parties, and gives each its pastime. A party's first row is its head."""

from enum import IntEnum

import numpy as np

from ...world.arrays import Floats, Ints, direction_of, spread
from ...world.chance import draw
from ...world.stage import Crowd

NO_GROUP = -1
THREESOMES = 0.25  # of the parties that walk together
CIRCLES = (2, 5)  # the fewest who chat together, and one more than the most
ABREAST = 3  # the largest party that walks side by side
GOLDEN_ANGLE = 2.399963
HUDDLE = 0.6  # times the root of the rank, which keeps a spiral's points one apart


class Pastime(IntEnum):
    WALK = 0
    CHAT = 1
    PHONE = 2
    SIT = 3
    WATCH = 4


class Roster:
    """Its arrays are by member. No party has both members who start and spare ones."""

    def __init__(self, crowd: Crowd, seed: int) -> None:
        plan, starting = crowd.plan, crowd.rows - crowd.spare
        chance = draw(seed, crowd.identities, "party", 2)
        named = _cut(np.array([group.size for group in plan.groups], dtype=int), starting)
        rest = starting - int(named.sum())
        shares = np.array([plan.chatting, plan.phoning, plan.sitting])
        ends = np.rint(np.cumsum(shares) / max(shares.sum(), 1) * rest).astype(int)
        chatting, phoning, sitting = np.diff(ends, prepend=0).tolist()
        circles = _cut((CIRCLES[0] + chance[:, 0] * np.ptp(CIRCLES)).astype(int), chatting)
        if len(circles) > 1 and circles[-1] == 1:
            circles = np.append(circles[:-2], circles[-2] + 1)
        walking = _walking_sizes(chance, plan.accompanied)
        parts: tuple[tuple[Ints, Pastime], ...] = (
            (named, Pastime.WALK),
            (circles, Pastime.CHAT),
            (np.ones(phoning, dtype=int), Pastime.PHONE),
            (np.ones(sitting, dtype=int), Pastime.SIT),
            (_cut(walking, rest - int(ends[-1])), Pastime.WALK),
            (_cut(walking[::-1], crowd.spare), Pastime.WALK),
        )
        if plan.audience:  # whose groups are only sections, and do nothing as one
            named, parts = named[:0], ((np.ones(crowd.rows, dtype=int), Pastime.WATCH),)
        sizes = np.concatenate([each for each, _ in parts])
        party, self.rank = spread(sizes)
        self.size = sizes[party]
        self.head = np.arange(crowd.rows) - self.rank
        self.group = np.where(party < len(named), party, NO_GROUP)
        self.pastime = np.concatenate([np.full(each.sum(), kind) for each, kind in parts])
        self.sits = self.pastime >= Pastime.SIT


def formation(rank: Ints, size: Ints) -> Floats:
    """Where each walks, ahead of and to the left of its head, in gaps between neighbours."""
    spiral = direction_of(GOLDEN_ANGLE * rank) * (HUDDLE * np.sqrt(rank + 0.5))[:, None]
    spiral[:, 0] -= HUDDLE * np.sqrt(size) + 0.5
    beside = np.column_stack([np.zeros(len(rank)), np.where(rank == 1, 1, -1)])
    return np.where((size <= ABREAST)[:, None], beside, spiral) * (rank > 0)[:, None]


def _walking_sizes(chance: Floats, accompanied: float) -> Ints:
    usual = 2 + THREESOMES
    parties = accompanied / usual / (accompanied / usual + 1 - accompanied)
    return np.where(chance[:, 0] < parties, 2 + (chance[:, 1] < THREESOMES), 1)


def _cut(sizes: Ints, total: int) -> Ints:
    """As many of some sizes as add up to a total, with the last one trimmed."""
    sizes = np.diff(np.minimum(np.cumsum(sizes), total), prepend=0)
    return sizes[sizes > 0]
