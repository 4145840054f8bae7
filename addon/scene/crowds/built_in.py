"""The cast of a crowd that has been given none. It is in the file only while it is looked at."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....core.world.arrays import Ints, Mask
from ... import actions
from ...cast import build_character, extras, keying
from ...cast.skin import Look
from ...rigs import Figure, RigCache, find_clips, measure
from ...rigs.library import Library, current_library
from ...rigs.parts import parts_of
from ..bodies import body_of
from .actors import Actor, Sizing, Taken, Wardrobe, actor_of

MODELS = {"HUMAN": 6, "BIRD": 3, "FISH": 4, "HORSE": 4, "CAR": 6}
KIND_BY_WAY = {"SWIM": "FISH", "FLY": "BIRD", "DRIVE": "CAR"}
PIGEONS = (0, 2, 3)  # bird 1 is a gull
TOP = ("top", "sleeve", "upper arm", "forearm")  # paints
ALL_DIFFERENT = 60
"""In a crowd of up to so many people, each has a look of its own."""
LOOKS_BY_MEMBERS = 3600
"""In a larger one, the most that its looks times its members come to. Blender handles every pose
of every look on every frame, and the more members wear a look, the more poses it has."""


class _Measured(NamedTuple):
    clips: tuple[list[tuple[str, str]], Library]
    """What the file's own copies of the clips held, and what the library did."""
    figure: Figure
    actors: list[Actor]


_measured: dict[str, _Measured] = {}


def kind_for(crowd: Any) -> str:
    settings = crowd.offbook
    kinds = (kind for way, kind in KIND_BY_WAY.items() if way in settings.locomotion)
    return next(kinds, "HORSE" if settings.use_riders else "HUMAN")


def variant_of(kind: str, look: int) -> int:
    if kind == "HUMAN":
        return extras.FIRST_EXTRA + look
    return PIGEONS[look % len(PIGEONS)] if kind == "BIRD" else look


def built(kind: str, look: int) -> AbstractContextManager[list[Any]]:
    """The parts of a character like the members who have a look."""
    variant = variant_of(kind, look)
    return _built(kind, variant, extras.light_look(variant) if kind == "HUMAN" else None)


def built_in_cast(crowd: Any, scale: float) -> list[Actor]:
    """People, birds, fish, horses or cars, as suits the way that a crowd gets about."""
    settings = crowd.offbook
    sizing = Sizing(settings.locomotion, settings.speed * scale)
    if (kind := kind_for(crowd)) != "CAR":
        return built_in(kind, crowd, sizing)
    with built(kind, 0) as parts:
        sizing = sizing._replace(turning_circle=settings.turning_circle * scale)
        first = actor_of(parts, parts[0], None, 1.0, sizing)
    return _variants(kind, first)


def built_in(kind: str, crowd: Any, sizing: Sizing) -> list[Actor]:
    in_file: Any = bpy.data.actions
    held = sorted(
        (action[keying.TAG], actions.digest_curves(actions.fcurves(action)))
        for action in in_file
        if keying.TAG in action
    )
    clips = held, current_library()
    if kind not in _measured or _measured[kind].clips != clips:
        _measured[kind] = _Measured(clips, *_measure(kind))
    _, figure, actors = _measured[kind]
    body = body_of(crowd, sizing, actors[0].matrix, figure, np.zeros((0, 3, 3)), 1.0, 1.0)
    return [replace(actor, body=body) for actor in actors]


def _measure(kind: str) -> tuple[Figure, list[Actor]]:
    """The variants share a skeleton and its clips, so the first stands for all."""
    is_human = kind == "HUMAN"
    with _built(kind, 0, extras.light_look(0) if is_human else None, clips=True) as parts:
        root, cache = parts[0], RigCache()
        own = {track.strips[0].action for track in root.animation_data.nla_tracks}
        choices = [choice for choice in find_clips(root, cache) if choice.action in own]
        figure = measure(root, choices, 1.0, cache)
        first = actor_of(parts, root, figure, 1.0)
        purposes = [clip.purpose for clip in first.clip_set.clips]
        motions = dict(zip(purposes, first.motions(purposes), strict=True))
    first = replace(first, motions=lambda wanted: [motions[purpose] for purpose in wanted])
    wardrobe = None
    if is_human:
        rail = extras.Rail(range(MODELS[kind] * ALL_DIFFERENT))
        whole = replace(first, parts=partial(_built, kind, 0, rail.whole), taken=Taken())
        wardrobe = Wardrobe(whole, _deal_looks, rail.dress, _top_of)
    return figure, _variants(kind, first, wardrobe)


def _variants(kind: str, first: Actor, wardrobe: Wardrobe | None = None) -> list[Actor]:
    return [
        replace(first, parts=partial(built, kind, model), taken=Taken(), wardrobe=wardrobe)
        for model in range(MODELS[kind])
    ]


def _deal_looks(models: Ints) -> Ints:
    """A model's first look has its own number, and its members take turns with the others."""
    rows, count = len(models), MODELS["HUMAN"]
    each_has = rows if rows <= ALL_DIFFERENT else max(LOOKS_BY_MEMBERS // (rows * count), 1)
    return np.asarray(models + count * (np.arange(rows) % max(each_has, 1)))


def _top_of(look: int) -> Mask:
    own = extras.light_look(variant_of("HUMAN", look))
    covered = [paint for paint in TOP if own.colours[paint] != own.colours["skin"]]
    covered += ["front"] * (own.colours["front"] == own.colours["top"])
    return np.isin(own.surface.paints, covered)


@contextmanager
def _built(kind: str, variant: int, light: Look | None, clips: bool = False) -> Iterator[list[Any]]:
    data: Any = bpy.data
    kinds = (data.collections, data.objects, data.armatures, data.meshes, data.actions)
    before = {block for each in (*kinds, data.materials) for block in each}
    made, paints = [], []
    try:
        try:
            home = data.collections.new("Offbook Cast")
            root = build_character(kind, home, variant, clips=clips, light=light)
        finally:
            made = [block for each in kinds for block in each if block not in before]
            paints = [material for material in data.materials if material not in before]
        root.scale = (1, 1, 1)
        yield parts_of(root)
    finally:
        data.batch_remove(made)
        data.batch_remove([material for material in paints if not material.users])
