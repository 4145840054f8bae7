"""The cast of a crowd that has been given none. It is in the file only while it is looked at."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import bpy
import numpy as np

from ... import actions
from ...cast import build_character, keying
from ...rigs import Figure, RigCache, find_clips, measure
from ...rigs.cache import digest_curves
from ...rigs.library import Library, current_library
from ...rigs.parts import parts_of
from ..bodies import body_of
from .actors import Actor, Sizing, actor_of

VARIANTS = {"HUMAN": range(6), "BIRD": (0, 2, 3), "FISH": range(4)}  # bird 1 is a gull


class _Measured(NamedTuple):
    clips: tuple[list[tuple[str, str]], Library]
    """What the file's own copies of the clips held, and what the library did."""
    figure: Figure
    actors: list[Actor]


_measured: dict[str, _Measured] = {}


def kind_for(ways: set[str]) -> str:
    return "FISH" if "SWIM" in ways else "BIRD" if "FLY" in ways else "HUMAN"


def built_in_cast(crowd: Any, scale: float) -> list[Actor]:
    """People, birds or fish, as suits the way that a crowd gets about."""
    ways = crowd.offbook.locomotion
    kind = kind_for(ways)
    in_file: Any = bpy.data.actions
    held = sorted(
        (action[keying.TAG], digest_curves(actions.fcurves(action)))
        for action in in_file
        if keying.TAG in action
    )
    clips = held, current_library()
    if kind not in _measured or _measured[kind].clips != clips:
        _measured[kind] = _Measured(clips, *_measure(kind))
    _, figure, actors = _measured[kind]
    sizing = Sizing(ways, crowd.offbook.speed * scale)
    body = body_of(crowd, sizing, actors[0].matrix, figure, np.zeros((0, 3, 3)), 1.0, 1.0)
    return [replace(actor, body=body) for actor in actors]


def _measure(kind: str) -> tuple[Figure, list[Actor]]:
    """The variants share a skeleton and its clips, so the first stands for all."""
    with _built(kind, 0, clips=True) as parts:
        root, cache = parts[0], RigCache()
        own = {track.strips[0].action for track in root.animation_data.nla_tracks}
        choices = [choice for choice in find_clips(root, cache) if choice.action in own]
        figure = measure(root, choices, 1.0, cache)
        first = actor_of(parts, root, figure, 1.0)
        purposes = [clip.purpose for clip in first.clip_set.clips]
        motions = dict(zip(purposes, first.motions(purposes), strict=True))
    return figure, [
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
    made, paints = [], []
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
        data.batch_remove([material for material in paints if not material.users])
