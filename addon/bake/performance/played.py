"""The actions that the strips play: the animator's clips, made safe to loop and blend.

Each starts at frame 0, stays on the spot, and keys the same channels as the others. Copies of a
character share them. The animator's own actions are only ever read.
"""

from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ...rigs import RigCache
from ...rigs.keying import write_motion
from ...rigs.motion import Motion, Pose, harmonise
from ...rigs.parts import Channel
from ...rigs.record import TAG
from ...rigs.study import Study

STILL = 1e-5


@dataclass(frozen=True, eq=False)
class Played:
    motions: dict[str, Motion]
    unkeyed: Pose  # channels that no clip moves from rest. Leaving them out speeds up playback
    channels: list[Channel]
    actions: dict[Any, Any]  # shared by all that are prepared from one study
    digests: RigCache = field(default_factory=RigCache)


def prepare(study: Study, purposes: tuple[str, ...]) -> Played:
    if purposes not in study.prepared:
        own = [study.motions[purpose]() for purpose in purposes]
        motions = harmonise(own, study.controls.channels(), study.base)
        channels = list(motions[0].values)
        unkeyed = {}
        for channel in channels:
            rest = channel.identity()
            rows = np.concatenate([motion.values[channel] for motion in motions])
            if rest is not None and _is_on_bone(channel) and np.abs(rows - rest).max() < STILL:
                unkeyed[channel] = rest
                for motion in motions:
                    del motion.values[channel]
        shared = study.prepared.setdefault("actions", {})
        by_purpose = dict(zip(purposes, motions, strict=True))
        study.prepared[purposes] = Played(by_purpose, unkeyed, channels, shared)
    played: Played = study.prepared[purposes]
    return played


def played_action(played: Played, purpose: str, part: int, name: str, undo: ExitStack) -> Any:
    """The action for one part's share of a clip."""
    key = (purpose, part, frozenset(played.motions[purpose].values))
    if key not in played.actions:
        action = write_motion(name, played.motions[purpose], part)
        tag(action, name)
        played.actions[key] = action
        undo.callback(bpy.data.actions.remove, action)
        undo.callback(played.actions.pop, key)
    return played.actions[key]


def tag(action: Any, name: str) -> None:
    """Mark an action as Offbook's. It takes the name once any that it replaces has gone."""
    action[TAG] = name


def _is_on_bone(channel: Channel) -> bool:
    return channel.path.startswith("pose.")
