"""The actions that the strips play: the animator's clips, made safe to loop and blend.

Each starts at frame 0, stays on the spot, and keys the same channels as the others. Copies of a
character share them. The animator's own actions are only ever read.
"""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...ownership import Kind, Transaction, keys_changed
from ...rigs.keying import write_motion
from ...rigs.motion import Motion, Pose, harmonise
from ...rigs.parts import Channel
from ...rigs.record import PERFORMANCE, retired_action
from ...rigs.study import Study

STILL = 1e-5


@dataclass(frozen=True, eq=False)
class Played:
    motions: dict[str, Motion]
    unkeyed: Pose  # channels that no clip moves from rest. Leaving them out speeds up playback
    channels: list[Channel]


def prepare(study: Study, purposes: tuple[str, ...]) -> Played:
    if purposes not in study.prepared:
        own = [study.motions[purpose]() for purpose in purposes]
        strides, humanoid = study.clip_set.strides, study.humanoid
        corrected = study.controls.channels(strides.skeleton) if study.controls and strides else []
        if humanoid and study.clip_set.database:
            corrected += humanoid.body_at_rest()
        motions = harmonise(own, corrected, study.base)
        channels = list(motions[0].values)
        unkeyed = {}
        for channel in channels:
            rest = channel.identity()
            rows = np.concatenate([motion.values[channel] for motion in motions])
            if rest is not None and _is_on_bone(channel) and np.abs(rows - rest).max() < STILL:
                unkeyed[channel] = rest
                for motion in motions:
                    del motion.values[channel]
        by_purpose = dict(zip(purposes, motions, strict=True))
        study.prepared[purposes] = Played(by_purpose, unkeyed, channels)
    played: Played = study.prepared[purposes]
    return played


def played_action(motion: Motion, part: int, name: str, undo: Transaction, id_type: str) -> Any:
    """The action for one part's share of a clip. One that holds the same already is used again."""
    digest = hashlib.sha256(f"{name} {motion.frames}".encode())
    for channel, rows in motion.values.items():
        if channel.part == part:
            digest.update(channel.path.encode() + rows.tobytes())
    action = undo.find(Kind.DATA, digest.hexdigest())
    if action is None or keys_changed(undo.amend(action), or_added=True):
        action = undo.add(write_motion(name, motion, part, id_type), Kind.DATA, digest.hexdigest())
        action[PERFORMANCE] = True
    undo.name(action, name)
    return action


def layer_action(part: Any, label: str, undo: Transaction) -> Any:
    """An empty action for one of a part's own strips."""
    action = undo.action(
        f"{part.name} {label} (Offbook)", retired_action(part, label), part.id_type
    )
    action[PERFORMANCE] = True
    return action


def _is_on_bone(channel: Channel) -> bool:
    return channel.path.startswith("pose.")
