"""Writes one character's performance."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.perform import Performance
from ....core.world.arrays import Floats
from ....core.world.clips import GAITS
from ....core.world.messages import OffbookError
from ... import actions
from ...rigs import Figure, check_editable
from ...rigs.keying import write_channel
from ...rigs.names import without_number
from ...rigs.parts import parts_of
from ...rigs.record import our_tracks, record_of
from ...scene.by_hand import ByHand
from ..by_hand import bone_keys
from .adjustments import adjustments
from .clearing import TRACK_PREFIX, retire
from .making_room import make_room
from .played import played_action, prepare, tag
from .strips import add_clip_strip, add_layer_strip, digest_strips, influences

BY_HAND = "By Hand"
ADJUSTMENTS = "Feet and Gaze"


def write_performance(
    root: Any,
    figure: Figure,
    performance: Performance,
    frames: Floats,
    undo: ExitStack,
    by_hand: ByHand | None = None,
) -> None:
    """Write a performance whose steps fall on the given frames.

    An earlier one is only muted, so that `undo` can bring it back: `finish_performances` removes
    it once the whole bake has succeeded.
    """
    parts = parts_of(root)
    records = [record_of(part) for part in parts]
    own_keys = [bone_keys(part, undo) if by_hand else None for part in parts]
    earlier = [our_tracks(part) for part in parts]
    clips = figure.repertoire.clips
    if clips:
        _check_writable(root, parts)
    for replaced in earlier:
        retire(replaced, undo)
    if not clips:
        return

    weights = performance.weights[:, : len(clips)]
    used = np.asarray(weights.any(axis=0))
    purposes = [
        clip.purpose for row, clip in enumerate(clips) if used[row] or clip.purpose in GAITS
    ]
    played = prepare(figure.study, tuple(purposes))
    shares = influences(weights)
    layer = adjustments(figure, performance)

    for index in sorted({channel.part for channel in played.channels}):
        part = parts[index]
        record = make_room(part, index, played, records[index], undo)
        tracks = _TrackStack(part, earlier[index], undo)
        for row in np.flatnonzero(used):
            purpose = clips[row].purpose
            name = f"{without_number(part.name)} {purpose.title()} (Offbook)"
            add_clip_strip(
                tracks.add(purpose.title()),
                played_action(played, purpose, index, name, undo),
                played.motions[purpose].frames,
                frames,
                performance.phases[:, row],
                shares[:, row],
            )
        own = {channel.path: rows for channel, rows in layer.items() if channel.part == index}
        action = _write_layer(part, own, frames, undo)
        add_layer_strip(tracks.add(ADJUSTMENTS), action, frames)
        if by_hand and own_keys[index]:
            held, shares_by_hand = by_hand.nearest(frames)
            end = max(float(held.max()), 1.0)
            add_clip_strip(
                tracks.add(BY_HAND), own_keys[index], end, frames, held / end, shares_by_hand
            )
        record.digest = digest_strips(tracks.added, played.digests)
        record.store(action)


class _TrackStack:
    """New tracks go where the last bake's were, beneath whatever the animator layered on them."""

    def __init__(self, part: Any, earlier: list[Any], undo: ExitStack) -> None:
        self.added: list[Any] = []
        self._tracks = part.animation_data.nla_tracks
        self._earlier = earlier
        self._undo = undo

    def add(self, name: str) -> Any:
        below = (self.added or self._earlier or [None])[-1]
        active = self._tracks.active
        track = self._tracks.new(prev=below)
        self._undo.callback(self._tracks.remove, track)
        track.name = TRACK_PREFIX + name
        if active is not None:
            self._tracks.active = active
        self.added.append(track)
        return track


def _write_layer(part: Any, values: dict[str, Floats], frames: Floats, undo: ExitStack) -> Any:
    """The part's own action, which also keeps its record, and so is written even if empty."""
    name = f"{part.name} {ADJUSTMENTS} (Offbook)"
    action = actions.new_action(name)
    undo.callback(bpy.data.actions.remove, action)
    tag(action, name)
    for path, rows in values.items():
        write_channel(action, path, np.linspace(frames[0], frames[-1], len(rows)), rows)
    return action


def _check_writable(root: Any, parts: list[Any]) -> None:
    check_editable(root)
    if any(part.animation_data and part.animation_data.use_tweak_mode for part in parts):
        raise OffbookError(
            f'A strip of "{root.name}" is being edited. Press Tab in the NLA editor to finish.',
            root.name,
        )
