"""The pose that stands for each character at a step of a preview."""

import numpy as np

from ...orders.view import View
from ...perform.crowd.player import Player
from ...perform.crowd.pose_cache import Snapshot
from ...world.arrays import Floats, Ints, length
from ...world.chance import draw
from ...world.clips import FLY, NO_CLIP, SWIM, ClipSet
from ...world.clock import STEP

POSES_PER_CLIP = 10
"""Each must be taken from the rig when it is first seen, so there are few."""


class Understudies:
    """The rows that share a model. They play its clips as a crowd's members do."""

    def __init__(self, view: View, rows: Ints, clip_set: ClipSet, sizes: Floats) -> None:
        self.rows, self.sizes = rows, sizes
        self._clip_set = clip_set
        chance = draw(view.stage.seed, view.bodies.identity[rows], "phase", 2)
        self._player = Player(clip_set, chance)
        self.advance(view)

    def advance(self, view: View) -> None:
        bodies, rows = view.bodies, self.rows
        speed = length(bodies.velocity[rows]) / self.sizes
        own = self._clip_set.indices(view.log.purposes)
        asked, aloft = own[view.clips_asked()[rows]], bodies.aloft[rows]
        airborne = max(self._clip_set.index(FLY), self._clip_set.index(SWIM))
        asked = np.where(aloft & (asked == NO_CLIP), airborne, asked)
        self._cycle, self._phase, *_ = self._player.advance(
            speed * STEP, speed, bodies.turning[rows], asked, aloft, bodies.present[rows]
        )

    def shown(self) -> list[Snapshot]:
        """For each row, the nearest of a few poses to the one that a bake would show."""
        places = zip(self._cycle.tolist(), self._phase.tolist(), strict=True)
        return [_coarse(self._player.pose_cache.strongest(*place)) for place in places]


def _coarse(snapshot: Snapshot) -> Snapshot:
    if snapshot.phase is None:
        return snapshot
    return Snapshot(snapshot.purpose, (int(snapshot.phase * POSES_PER_CLIP) + 0.5) / POSES_PER_CLIP)


def poses_of_clip(snapshot: Snapshot) -> list[Snapshot]:
    """All that a preview shows of the clip that a pose is from."""
    if snapshot.phase is None:
        return [snapshot]
    phases = ((pose + 0.5) / POSES_PER_CLIP for pose in range(POSES_PER_CLIP))
    return [snapshot._replace(phase=phase) for phase in phases]
