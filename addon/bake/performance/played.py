"""The actions that the strips play: the animator's clips, made safe to loop and blend.

Each starts at frame 0, stays on the spot, and keys all that those below it do. Copies of a
character share them. The animator's own actions are only ever read.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ....core.perform.memo import MEMO, digest_of
from ....core.world.clips import GAITS
from ...rigs.keying import Keyed, motion_curves
from ...rigs.motion import Motion, Pose, harmonise
from ...rigs.parts import Channel
from ...rigs.study import Study

STILL = 1e-5


@dataclass(frozen=True, eq=False)
class Played:
    motions: dict[str, Motion]
    unkeyed: Pose  # channels that no gait moves from rest. Leaving them out speeds up playback
    channels: list[Channel]
    bases: str
    """A digest of what those hold where a clip does not key them."""

    def keys(self, purpose: str, part: int, without: frozenset[str]) -> Keyed:
        """One part's share of a clip, but for some paths."""
        motion = self.motions[purpose]
        values = {each: rows for each, rows in motion.values.items() if each.path not in without}
        return MEMO.get(
            ("clip", self, purpose, part, without),
            lambda: Keyed(motion_curves(replace(motion, values=values), part)),
        )


def prepare(study: Study, purposes: tuple[str, ...]) -> Played:
    if purposes not in study.prepared:
        study.prepared[purposes] = MEMO.checked(
            ("played", study.identity, purposes),
            partial(_harmonised, study, purposes),
            lambda played: played.bases == _bases(study, played.channels),
        )
    played: Played = study.prepared[purposes]
    return played


def _harmonised(study: Study, purposes: tuple[str, ...]) -> Played:
    own = [study.motions[purpose]() for purpose in purposes]
    strides, humanoid = study.clip_set.strides, study.humanoid
    corrected = study.controls.channels(strides.skeleton) if study.controls and strides else []
    if humanoid and study.clip_set.database:
        corrected += humanoid.body_at_rest()
    motions = dict(zip(purposes, harmonise(own, corrected, study.base), strict=True))
    # The gaits lie lowest, so they need not key a channel only because some gesture does.
    lowest = [motions[each] for each in GAITS if each in motions] or list(motions.values())
    channels, unkeyed = list(lowest[0].values), {}
    for channel in channels:
        rest = channel.identity()
        rows = np.concatenate([motion.values[channel] for motion in lowest])
        if rest is not None and _is_on_bone(channel) and np.abs(rows - rest).max() < STILL:
            unkeyed[channel] = rest
            for motion in lowest:
                del motion.values[channel]
    return Played(motions, unkeyed, channels, _bases(study, channels))


def _bases(study: Study, channels: list[Channel]) -> str:
    return digest_of(list(map(study.base, channels)))


def _is_on_bone(channel: Channel) -> bool:
    return channel.path.startswith("pose.")
