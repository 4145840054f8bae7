"""Strips that go on top of a performance, and are replaced and cleared with the rest of it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ....core.world.arrays import Floats
from ...ownership import Transaction
from ...rigs.keying import write_added
from ...rigs.record import TRACK_PREFIX, our_tracks, record_of
from .clearing import seal_strips
from .making_room import restore_values
from .played import layer_action
from .strips import add_layer_strip


def write_layer(
    armature: Any, layer: str, values: dict[str, Floats], frames: Floats, undo: Transaction
) -> None:
    """Add values, given for every step, to what the strips below give."""
    with new_layer(armature, layer, values, undo) as (track, action):
        for path, rows in values.items():
            write_added(action, path, frames, rows)
        add_layer_strip(track, action, frames)


@contextmanager
def new_layer(
    armature: Any, layer: str, paths: Iterable[str], undo: Transaction
) -> Iterator[tuple[Any, Any]]:
    """A track, and an action in which to key some paths. The block keys it and adds the strip."""
    action = layer_action(armature, layer, undo)

    record, tracks = record_of(armature), armature.animation_data.nla_tracks
    assert record is not None
    unposed = {path: list(armature.path_resolve(path)) for path in paths}
    undo.callback(restore_values, armature, unposed)
    record.values = unposed | record.values
    active, track = tracks.active, tracks.new(prev=our_tracks(armature)[-1])
    undo.callback(tracks.remove, track)
    track.name = TRACK_PREFIX + layer
    if active is not None:
        tracks.active = active
    yield track, action
    record.store(action)
    seal_strips(armature, undo)
