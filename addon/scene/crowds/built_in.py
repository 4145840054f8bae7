"""The cast of a crowd that has been given none. It is in the file only while it is looked at."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import bpy

from ....core.world.stage import Locomotion
from ... import actions
from ...bake.crowds.data import TAG
from ...cast import build_character, keying
from ...rigs import RigCache, find_clips, measure
from ...rigs.cache import digest_curves
from ...rigs.parts import parts_of
from .actors import Actor, actor_of

VARIANTS = {"HUMAN": range(8), "BIRD": (0, 2, 3), "FISH": range(4)}  # bird 1 is a gull

_measured: dict[str, tuple[Hashable, list[Actor]]] = {}


def built_in_cast(locomotion: Locomotion) -> list[Actor]:
    """People, birds or fish. They are measured again only if the file's copies of their clips change."""
    kind = "BIRD" if Locomotion.FLY in locomotion else "HUMAN"
    kind = "FISH" if Locomotion.SWIM in locomotion else kind
    clips: Any = [action for action in bpy.data.actions if keying.TAG in action]
    key = sorted((action[keying.TAG], digest_curves(actions.fcurves(action))) for action in clips)
    if kind not in _measured or _measured[kind][0] != tuple(key):
        _measured[kind] = tuple(key), _measure(kind)
    return _measured[kind][1]


def _measure(kind: str) -> list[Actor]:
    """The variants share a skeleton and its clips, so the first stands for all."""
    with _built(kind, 0, clips=True) as parts:
        root, cache = parts[0], RigCache()
        own = {track.strips[0].action for track in root.animation_data.nla_tracks}
        choices = [choice for choice in find_clips(root, cache) if choice.action in own]
        first = actor_of(parts, root, measure(root, choices, 1.0, cache), 1.0)
        purposes = [clip.purpose for clip in first.repertoire.clips]
        motions = dict(zip(purposes, first.motions(purposes), strict=True))
    return [
        replace(
            first,
            parts=partial(_built, kind, variant),
            motions=lambda wanted: [motions[purpose] for purpose in wanted],
            taken={},
        )
        for variant in VARIANTS[kind]
    ]


@contextmanager
def _built(kind: str, variant: int, clips: bool = False) -> Iterator[list[Any]]:
    data: Any = bpy.data
    kinds = (data.collections, data.objects, data.armatures, data.meshes, data.actions)
    before = {block for each in (*kinds, data.materials) for block in each}
    made = []
    try:
        try:
            root = build_character(kind, data.collections.new("Offbook Cast"), variant, clips=clips)
        finally:
            made = [block for each in kinds for block in each if block not in before]
            paints = [material for material in data.materials if material not in before]
        root.scale = (1, 1, 1)
        yield parts_of(root)
    finally:
        data.batch_remove(made)
        for material in paints:
            material[TAG] = True
        data.batch_remove([material for material in paints if not material.users])
