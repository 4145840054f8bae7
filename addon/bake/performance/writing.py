"""Writes one character's performance."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ....core.perform import Performance
from ....core.world.arrays import Floats
from ....core.world.clips import GAITS
from ....core.world.smoothing import dilated
from ....core.world.spelling import without_number
from ... import actions
from ...actions import check_no_strip_is_open
from ...ownership import Transaction
from ...rigs import Figure, check_editable
from ...rigs.keying import write_added, write_channel
from ...rigs.motion import Motion
from ...rigs.parts import Channel, animated, parts_of, plays_shape_keys
from ...rigs.record import TRACK_PREFIX, our_tracks, record_of
from ...scene.by_hand import ByHand
from ..by_hand import bone_curves, copy_curves
from .adjustments import adjustments
from .clearing import retire, seal_strips
from .making_room import acting_tracks, make_room, rest_unkeyed
from .played import layer_action, played_action, prepare
from .strips import add_blended_strip, add_clip_strip, add_layer_strip, influences

BY_HAND = "By Hand"
TRANSITIONS_TRACK = "Starts, Stops and Turns"
ADJUSTMENTS = "Feet and Gaze"


def write_performance(
    root: Any,
    figure: Figure,
    performance: Performance,
    frames: Floats,
    undo: Transaction,
    by_hand: ByHand | None = None,
) -> None:
    """Write a performance whose steps fall on the given frames.

    An earlier one is only muted, so that `undo` can bring it back: `finish_performances` removes
    it once the whole bake has succeeded.
    """
    objects = parts_of(root)
    _own_shape_keys(objects, figure, undo)
    parts = animated(objects)
    records = [record_of(part) for part in parts]
    own_keys = [bone_curves(part) if by_hand and part.id_type == "OBJECT" else [] for part in parts]
    earlier = [our_tracks(part) for part in parts]
    clips = figure.clip_set.clips
    if clips:
        check_editable(root)
        check_no_strip_is_open(parts)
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
    matched, layer = adjustments(figure, performance.correction)

    for index in sorted({channel.part for channel in played.channels}):
        part = parts[index]
        paths = {channel.path for channel in played.channels if channel.part == index}
        record = make_room(root, part, paths, records[index], by_hand is not None, undo)
        rest_unkeyed(part, index, played)
        tracks = _TrackStack(part, earlier[index], paths, undo)
        for row in np.flatnonzero(used):
            purpose = clips[row].purpose
            name = f"{without_number(part.name)} {purpose.title()} (Offbook)"
            motion = _without(played.motions[purpose], tracks.acted_below)
            add_clip_strip(
                tracks.add(purpose.title()),
                played_action(motion, index, name, undo, part.id_type),
                motion.frames,
                frames,
                performance.phases[:, row],
                shares[:, row],
            )
        if own_matched := _of_part(matched, index, tracks.acted_below):
            _write_matched(
                part, tracks.add(TRANSITIONS_TRACK), own_matched, performance, frames, undo
            )
        action = _write_layer(part, _of_part(layer, index, tracks.acted_below), frames, undo)
        add_layer_strip(tracks.add(ADJUSTMENTS), action, frames)
        if by_hand and own_keys[index]:
            held, shares_by_hand = by_hand.nearest(frames)
            end, keyed = max(float(held.max()), 1.0), layer_action(part, BY_HAND, undo)
            copy_curves(own_keys[index], keyed)
            add_clip_strip(tracks.add(BY_HAND), keyed, end, frames, held / end, shares_by_hand)
        record.store(action)
        seal_strips(part, undo)


class _TrackStack:
    """New tracks go where the last bake's were, and at first beneath the animator's acting."""

    def __init__(self, part: Any, earlier: list[Any], paths: set[str], undo: Transaction) -> None:
        self._tracks, self._undo = part.animation_data.nla_tracks, undo
        stack, acting = list(self._tracks), acting_tracks(part, paths)
        self._below = earlier[-1] if earlier else None
        if acting and not earlier:
            self._below = stack[max(stack.index(acting[0]) - 1, 0)]
        lower = stack[: stack.index(self._below) + 1] if self._below else []
        played = (strip for track in acting if track in lower for strip in track.strips)
        self.acted_below = {
            curve.data_path
            for strip in played
            if strip.action
            for curve in actions.fcurves(strip.action, actions.slot_of(strip))
        }
        """No track can be added under the lowest, so the clips leave these paths to it."""

    def add(self, name: str) -> Any:
        active = self._tracks.active
        track = self._below = self._tracks.new(prev=self._below)
        self._undo.callback(self._tracks.remove, track)
        track.name = TRACK_PREFIX + name
        if active is not None:
            self._tracks.active = active
        return track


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


def _of_part(values: dict[Channel, Floats], index: int, without: set[str]) -> dict[str, Floats]:
    own = {channel.path: rows for channel, rows in values.items() if channel.part == index}
    return {path: rows for path, rows in own.items() if path not in without}


def _write_matched(
    part: Any,
    track: Any,
    values: dict[str, Floats],
    performance: Performance,
    frames: Floats,
    undo: Transaction,
) -> None:
    """Keyed only where it shows."""
    assert performance.correction and performance.correction.matched
    influence, action = (
        performance.correction.matched.influence,
        layer_action(part, TRANSITIONS_TRACK, undo),
    )
    times = np.linspace(frames[0], frames[-1], len(influence))
    shows = np.flatnonzero(dilated(influence, 1))
    for path, rows in values.items():
        own = shows if len(rows) > 1 else np.zeros(1, dtype=int)
        write_channel(action, path, times[own], rows[own])
    add_blended_strip(track, action, times, influence)


def _without(motion: Motion, paths: set[str]) -> Motion:
    values = {each: rows for each, rows in motion.values.items() if each.path not in paths}
    return replace(motion, values=values)


def _write_layer(part: Any, values: dict[str, Floats], frames: Floats, undo: Transaction) -> Any:
    """The part's own action, which also keeps its record, and so is written even if empty."""
    action = layer_action(part, ADJUSTMENTS, undo)
    for path, rows in values.items():
        write_added(action, path, np.linspace(frames[0], frames[-1], len(rows)), rows)
    return action
