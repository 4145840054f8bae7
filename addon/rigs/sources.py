"""Which actions and slots make up a clip, and which parts play them."""

from typing import Any, NamedTuple

import bpy

from ...core.world.spelling import without_number
from .. import actions
from .cache import RigCache
from .parts import Channel, animated, is_placement, name_in
from .record import FACE, is_ours, record_of
from .shelf import Shelved, unbaked_stack

LEAST_FIT = 0.85  # of the bones that a stranger's action animates must be the character's


class Choice(NamedTuple):
    """An action to play for a purpose. Its speed is in the scene's units; zero is measured."""

    purpose: str
    action: Any
    speed: float = 0.0


class Source(NamedTuple):
    """One part's share of a clip."""

    part: int
    action: Any
    slot: Any
    label: str  # the clip's name, which the actions of several parts may share


def own_sources(parts: list[Any], cache: RigCache) -> list[Source]:
    """All that the character's parts hold in their NLA or on their shelf, or have active."""
    sources = []
    for index, part in enumerate(animated(parts)):
        for track in unbaked_stack(part):
            sources += _stashed_sources(index, track)
        if part.animation_data is not None:
            sources += _active_sources(index, part)
    return [source for source in sources if _poses(source, cache)]


def playing_sources(parts: list[Any]) -> list[Source]:
    """The animator's own animation that plays, or would if there were no bake."""
    sources = []
    for index, part in enumerate(animated(parts)):
        if part.animation_data is None:
            continue
        record = record_of(part)
        for track in part.animation_data.nla_tracks:
            if track.name in record.muted_tracks if record else not track.mute:
                strips = [s for s in track.strips if s.action is not None and not _is_written(s)]
                sources += [
                    Source(index, strip.action, actions.slot_of(strip), "") for strip in strips
                ]
        sources += _active_sources(index, part)
    return [source for source in sources if not is_ours(source.action)]


def clip_sources(parts: list[Any], own: list[Source], action: Any, cache: RigCache) -> list[Source]:
    """Everything that plays when an action is chosen as a clip. Empty if it does not fit."""
    label = next((source.label for source in own if source.action == action), None)
    found = {source.part: source for source in reversed(own) if source.label == label}
    found |= {source.part: source for source in reversed(own) if source.action == action}
    for index, part in enumerate(animated(parts)):
        sibling = cache.get("by take", _by_take).get((part.name, _take_of(action)))
        for each in filter(None, (action, sibling)):
            if index not in found and (source := _fitting_source(index, part, each, cache)):
                found[index] = source
    return [found[index] for index in sorted(found)]


def _take_of(action: Any) -> str:
    return action.name.rpartition("|")[2] if action.name.count("|") > 1 else ""


def _by_take() -> dict[tuple[str, str], Any]:
    """The FBX importer splits a clip into an action for each part, named "part|…|clip"."""
    split: dict[tuple[str, str], list[Any]] = {}
    for action in (each for each in bpy.data.actions if _take_of(each)):
        split.setdefault((action.name.partition("|")[0], _take_of(action)), []).append(action)
    # Several takes can end alike, as all of Mixamo's do.
    named = {
        k: [a for a in own if a.name == f"{k[0]}|{k[0]}|{k[1]}"] or own for k, own in split.items()
    }
    return {key: own[0] for key, own in named.items() if len(own) == 1}


def _is_written(strip: Any) -> bool:
    return is_ours(strip.action) or FACE in strip.action


def _stashed_sources(index: int, track: Any) -> list[Source]:
    if isinstance(track, Shelved):
        slots = actions.slots_for(track.action)[:1]
        return [Source(index, track.action, slot, track.action.name) for slot in slots]
    sources = []
    for strip in track.strips:
        if strip.action is not None and not _is_written(strip):
            name = strip.action.name
            # Before slots, importers named each part's action after the clip's track.
            label = track.name if name.startswith(f"{track.name}_") else name
            sources.append(Source(index, strip.action, actions.slot_of(strip), label))
    return sources


def _active_sources(index: int, part: Any) -> list[Source]:
    sources = []
    record = record_of(part)
    if record and (held := record.held_action):
        slot = actions.slot_by_handle(held, record.held_slot)
        sources.append(Source(index, held, slot, held.name))
    active = part.animation_data.action
    if active is not None and not is_ours(active):
        sources.append(Source(index, active, actions.slot_of(part.animation_data), active.name))
    return sources


def _poses(source: Source, cache: RigCache) -> bool:
    paths = cache.paths(source.action, source.slot)
    return any(not is_placement(Channel(source.part, path)) for path in paths)


def _fitting_source(index: int, part: Any, action: Any, cache: RigCache) -> Source | None:
    """The slot that suits a part: by its bones if it has any, and otherwise by its name."""
    if part.id_type == "KEY":
        return _fitting_shape_keys(index, part, action, cache)
    slots = actions.slots_for(action)
    name = without_number(part.name)
    named = [slot for slot in slots if without_number(actions.slot_name(slot)) == name]
    if part.type == "ARMATURE":
        fitting = [slot for slot in named + slots if _fits_bones(part, action, slot, cache)]
    else:
        is_split_off = action.name.startswith(f"{part.name}|")
        fitting = slots if is_split_off else named if len(slots) > 1 else []
    sources = (Source(index, action, slot, action.name) for slot in fitting)
    return next((source for source in sources if _poses(source, cache)), None)


def _fitting_shape_keys(index: int, keys: Any, action: Any, cache: RigCache) -> Source | None:
    own = {block.path_from_id("value") for block in keys.key_blocks} | {"eval_time"}
    for slot in actions.slots_for(action, "KEY") if FACE not in action else ():
        if (paths := cache.paths(action, slot)) and paths <= own:
            return Source(index, action, slot, action.name)
    return None


def _fits_bones(armature: Any, action: Any, slot: Any, cache: RigCache) -> bool:
    def bones_animated() -> set[str]:
        paths = (path for path in cache.paths(action, slot) if path.startswith('pose.bones["'))
        names = {name_in(path) for path in paths}
        return {bpy.utils.unescape_identifier(name) for name in names}

    animated = cache.get(("bones", action, actions.slot_handle(slot)), bones_animated)
    own = cache.get(("bones", armature.data), lambda: set(armature.data.bones.keys()))
    return bool(animated) and len(animated & own) >= LEAST_FIT * len(animated)
