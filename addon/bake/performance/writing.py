"""Writes one character's performance."""

from collections.abc import Iterable
from typing import Any

import bpy

from ....core.perform import Performance
from ....core.world.clips import GAITS
from ...actions import check_no_strip_is_open
from ...ownership import Transaction
from ...rigs import Figure, check_editable
from ...rigs.keying import Keyed
from ...rigs.motion import Pose
from ...rigs.parts import Channel, animated, parts_of, plays_shape_keys
from ...scene.by_hand import ByHand
from ..by_hand import bone_curves
from .making_room import rest_unkeyed
from .planning import Plan
from .played import prepare
from .stack import Stack
from .tracks import Schedule, Timing, Track, clip_track

BY_HAND = "By Hand"


class Performer:
    """A character whose tracks are being written, on which more layers may be put."""

    def __init__(self, parts: list[Any], schedule: Schedule, undo: Transaction) -> None:
        self.schedule = schedule
        self.stacks = [Stack(part, undo) for part in parts]
        self.at_rest: Pose = {}
        """The channels that its gaits leave unkeyed, whatever they held before."""

    def playing(self) -> dict[int, Stack]:
        """By part, of those that play its clips."""
        return {part: stack for part, stack in enumerate(self.stacks) if stack.record}

    def hush(self) -> None:
        """Before it is played: only what this bake has put must show."""
        for stack in self.stacks:
            stack.hush()


def write_performance(
    root: Any,
    figure: Figure,
    performance: Performance,
    schedule: Schedule,
    undo: Transaction,
    by_hand: ByHand | None = None,
) -> Performer:
    """What it replaces is left for `finish_performances`, so that `undo` can bring that back."""
    objects = parts_of(root)
    _own_shape_keys(objects, figure, undo)
    parts = animated(objects)
    performer = Performer(parts, schedule, undo)
    if not figure.clip_set.clips:
        return performer
    check_editable(root)
    check_no_strip_is_open(parts)
    plan = Plan(figure, performance, schedule)
    performer.at_rest = plan.played.unkeyed
    for index in sorted({channel.part for channel in plan.played.channels}):
        part, stack = parts[index], performer.stacks[index]
        own_keys = bone_curves(part) if by_hand and part.id_type == "OBJECT" else []
        paths = {channel.path for channel in plan.played.channels if channel.part == index}
        stack.open(root, paths, by_hand is not None)
        rest_unkeyed(part, index, plan.played)
        for track in plan.tracks(index, stack.acted_below):
            stack.put(track)
        if by_hand and own_keys:
            stack.put(_by_hand(Keyed(own_keys), by_hand, schedule))
    return performer


def finish_performances(performers: Iterable[Performer]) -> None:
    """Call it once, when nothing more can fail."""
    for stack in (stack for performer in performers for stack in performer.stacks):
        stack.finish()


def _by_hand(keys: Keyed, by_hand: ByHand, schedule: Schedule) -> Track:
    held, shares = by_hand.nearest(schedule.frames)
    end = max(float(held.max()), 1.0)
    return clip_track(BY_HAND, keys, Timing(end, False, held / end, shares), schedule)


def _own_shape_keys(parts: list[Any], figure: Figure, undo: Transaction) -> None:
    """Linked duplicates share a mesh, and so its shape keys, which each must play for itself."""
    keyed = list(filter(plays_shape_keys, parts))
    if not keyed or not any(channel.part >= len(parts) for channel in _gait_channels(figure)):
        return
    for part in keyed:
        if part.data.users - part.data.use_fake_user > 1 or part.data.library:
            mesh = part.data.copy()
            undo.callback(bpy.data.meshes.remove, mesh)
            undo.change(part, "data", mesh)


def _gait_channels(figure: Figure) -> list[Channel]:
    gaits = tuple(clip.purpose for clip in figure.clip_set.clips if clip.purpose in GAITS)
    return prepare(figure.study, gaits).channels if gaits else []
