"""What the animator has posed but not yet keyed, which Blender drops when the frame changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from .. import actions
from ..rigs import RigCache
from ..rigs.parts import read_property, write_property
from .slips import view_layer_of


@contextmanager
def keeping_unkeyed(scene: Any) -> Iterator[None]:
    """Round work that plays the timeline, and comes back to the frame that it began on."""
    view_layer_of(scene).update()
    values = [(block, path, read_property(block, path)) for block, path in _animated()]
    try:
        yield
    finally:
        for block, path, value in values:
            if value is not None and np.any(value != read_property(block, path)):
                write_property(block, path, value)
        view_layer_of(scene).update()


def _animated() -> Iterator[tuple[Any, str]]:
    cache = RigCache()
    for block in _datablocks():
        if animation := getattr(block, "animation_data", None):
            tracks = [track for track in animation.nla_tracks if track.is_solo or not track.mute]
            users = [animation, *(strip for track in tracks for strip in track.strips)]
            keyed = [cache.paths(u.action, actions.slot_of(u)) for u in users if u.action]
            yield from ((block, path) for path in frozenset().union(*keyed))


def _datablocks() -> Iterator[Any]:
    data: Any = bpy.data
    for kind in data.bl_rna.properties:
        for block in getattr(data, kind.identifier) if kind.type == "COLLECTION" else ():
            yield block
            if tree := getattr(block, "node_tree", None):  # which is in none of the lists
                yield tree
