"""Finds the actions that fit a character, and guesses what each is for."""

from functools import partial
from typing import Any

import bpy

from ...core.perform.names import guess_purpose, plain_name, words
from .. import actions
from ..cast.timing import frame_rate_of
from ..spatial.stance import stance_of
from .bearings import WAYS_TO_TRAVEL, recognise_gait
from .cache import RigCache
from .figure import split_placement
from .parts import animated, is_armature, parts_of
from .record import is_ours
from .sources import Choice, Source, clip_sources, own_sources

MOST_WATCHED = 4  # a character with more clips than this has surely named its walk


def find_clips(root: Any, cache: RigCache | None = None) -> list[Choice]:
    """One clip for each purpose, the known purposes first. The character's own clips win."""
    cache = cache or RigCache()
    parts = parts_of(root)
    own, holders = own_sources(parts, cache), animated(parts)
    labels: dict[str, Any] = {}
    for source in sorted(own, key=lambda source: not is_armature(holders[source.part])):
        if source.action not in labels.values():
            labels.setdefault(source.label, source.action)
    own_labels = list(labels)
    for action in _strangers(parts, own, cache):
        labels.setdefault(action.name, action)

    ranked = []
    for label in labels:
        if guess := cache.get(("purpose", label), partial(guess_purpose, label)):
            ranked.append((label not in own_labels, guess[1], label, guess[0]))
    found: dict[str, Any] = {}
    for *_, label, purpose in sorted(ranked):
        found.setdefault(purpose, labels[label])

    unnamed = [labels[label] for label in own_labels if guess_purpose(label) is None]
    if found.keys().isdisjoint(WAYS_TO_TRAVEL) and len(unnamed) <= MOST_WATCHED:
        for action in unnamed:
            if gait := _watch(parts, clip_sources(parts, own, action, cache), cache):
                found.setdefault(gait, action)

    # A word in every clip's name is the character's name, and no part of a purpose.
    named = [set(words(label)) for label in own_labels]
    shared = set.intersection(*named) if len(named) > 1 else set()
    for label, action in labels.items():
        if action not in found.values():
            found.setdefault(plain_name(label, without=shared), action)
    return [Choice(purpose, action) for purpose, action in found.items()]


def _strangers(parts: list[Any], own: list[Source], cache: RigCache) -> list[Any]:
    """Actions that fit, though the character does not hold them."""
    held = {source.action for source in own}
    candidates = cache.get(
        "actions", lambda: [each for each in bpy.data.actions if not is_ours(each)]
    )
    skeleton = tuple(cache.shape_digest(part) for part in parts)
    fitting = cache.get(
        ("fitting", skeleton),
        lambda: _fitting(parts, candidates, cache),
    )
    return [action for action in fitting if action not in held]


def _fitting(parts: list[Any], candidates: list[Any], cache: RigCache) -> list[Any]:
    """A dog has a person's bones by name, but what another kind of rig holds is not for it."""
    skeletons = {frozenset(part.data.bones.keys()) for part in parts if part.type == "ARMATURE"}
    holders: dict[Any, set[frozenset[str]]] = {}
    objects: Any = bpy.data.objects
    for rig in objects:
        if rig.type == "ARMATURE":
            bones = frozenset(rig.data.bones.keys())
            for source in own_sources([rig], cache):
                if len(actions.slots_for(source.action)) == 1:  # else another slot may fit
                    holders.setdefault(source.action, set()).add(bones)
    free = [each for each in candidates if each not in holders or holders[each] & skeletons]
    return [action for action in free if clip_sources(parts, [], action, cache)]


def _watch(parts: list[Any], sources: list[Source], cache: RigCache) -> str | None:
    upright, _, _ = split_placement(stance_of(parts[0]).matrix)
    key = ("gait", *(cache.action_digest(source.action, source.slot) for source in sources))
    fps = frame_rate_of(bpy.context.scene)
    return cache.get(key, lambda: recognise_gait(parts, upright, sources, fps))
