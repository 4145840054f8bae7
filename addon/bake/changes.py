"""Tells whether the scene has changed since it was baked, by reading its Stage again."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import bpy

from ...core.world.fingerprints import (
    NOTES,
    SHOT,
    Fingerprint,
    Fingerprints,
    differing,
    fingerprint_of,
    fingerprints_of,
)
from ...core.world.messages import OffbookError
from ...core.world.work import Work, finish
from ..baked.store import take_fingerprint
from ..scene.read import Reading, read_scene
from ..scene.roles import Roles
from ..scene.settings import values_of
from ..scene.unkeyed import keeping_unkeyed

FORMAT = 6
"""Raise it with any release that reads the same scene as another Stage."""
_RECORD = "offbook_baked_from"

remembered: list[Callable[[Any, str | None], None]] = []
"""Handlers for after a write: of the scene, and of what is still changed in it if that is known."""


@dataclass(frozen=True)
class Source:
    """What a take was baked from."""

    stage: Fingerprints
    settings: Fingerprints
    """They also cover what is written and not simulated, such as cameras, sounds and subtitles."""
    locked: list[str]
    triangles: int
    is_assumed: bool = False
    """The take has no record of its own, so this is the scene as it was when first compared."""


def changed_since_bake(scene: Any) -> str:
    """The name of something that has, or nothing. It reads the whole scene: never draw with it."""
    return finish(find_change(scene))


def find_change(scene: Any) -> Work[str]:
    if not take_fingerprint(scene):
        return ""
    before = source_of(scene)
    try:
        with keeping_unkeyed(scene), _locked_as(scene, before):
            now = _source_from(scene, (yield from read_scene(scene)))
    except OffbookError as error:  # it could be read when it was baked
        return error.message.subject or "the scene"
    if before is None:
        store_source(scene, replace(now, is_assumed=True))
        return ""
    # Who comes and goes is for the Stage to say.
    shared = before.settings.keys() & now.settings.keys()
    reset = (name for name in differing(before.settings, now.settings) if name in shared)
    return next(reset, "") or next(differing(before.stage, now.stage), "")


def has_the_baked_crowds(scene: Any, reading: Reading, before: Source) -> bool:
    """The director's own settings may differ."""
    now = _source_from(scene, reading)
    if list(differing(before.stage, now.stage)):
        return False
    crowds = {crowd.character.name for crowd in reading.stage.crowds}
    return crowds.isdisjoint(differing(before.settings, now.settings))


def remember_scene(scene: Any, reading: Reading) -> None:
    store_source(scene, _source_from(scene, reading))
    scene[_RECORD]["changed"] = ""


def remember_as_it_stands(scene: Any) -> None:
    """After keeping a preview, whose own Stage has other targets and another length."""
    with announced(scene):
        remember_scene(scene, finish(read_scene(scene)))


def forget_scene(scene: Any) -> None:
    store_source(scene, None)


@contextmanager
def announced(scene: Any) -> Iterator[None]:
    """Round all of a job that writes, so that its last touches do not pass for an edit."""
    yield
    for handler in remembered:
        handler(scene, scene[_RECORD].get("changed"))


@contextmanager
def replaying(scene: Any) -> Iterator[None]:
    """Round a write that simulates nothing, so that what it takes no account of stays changed."""
    before = source_of(scene)
    with announced(scene):
        yield
        _keep_what_was_simulated(scene, before)


def _keep_what_was_simulated(scene: Any, before: Source | None) -> None:
    now = source_of(scene)
    assert now is not None
    if before is None:
        store_source(scene, replace(now, is_assumed=True))
        return
    replayed = _replayed(scene)
    stage = {name: each for name, each in before.stage.items() if name not in replayed}
    stage |= {name: each for name, each in now.stage.items() if name in replayed}
    store_source(scene, replace(before, stage=stage, settings=now.settings))
    if set(now.locked) <= set(before.locked):
        scene[_RECORD]["changed"] = next(differing(stage, now.stage), "")


def source_of(holder: Any) -> Source | None:
    """Of a scene's bake, or of a take that is kept."""
    if source_size(holder) is None:
        return None
    record = holder[_RECORD]
    stored = json.loads(record["data"])
    stage, settings = (
        {name: Fingerprint(*each) for name, each in stored[key].items()}
        for key in ("stage", "settings")
    )
    return Source(stage, settings, stored["locked"], record["triangles"], is_assumed(holder))


def source_size(holder: Any) -> int | None:
    """The triangles of its set, if it has a record. It costs far less than `source_of`."""
    record = holder.get(_RECORD, {})
    return record["triangles"] if record.get("format") == FORMAT else None


def is_assumed(holder: Any) -> bool:
    return bool(holder.get(_RECORD, {}).get("is_assumed"))


def store_source(holder: Any, source: Source | None) -> None:
    if source is None:
        holder.pop(_RECORD, None)
        return
    data = {"stage": source.stage, "settings": source.settings, "locked": source.locked}
    holder[_RECORD] = {
        "format": FORMAT,
        "data": json.dumps(data),
        "triangles": source.triangles,
        "is_assumed": source.is_assumed,
    }


def _source_from(scene: Any, reading: Reading) -> Source:
    shot = values_of(scene.offbook)
    settings = {NOTES: shot.pop("notes"), SHOT: (shot, reading.scale)}
    for obj in sorted(reading.identities(), key=lambda obj: obj.name):
        own = values_of(obj.offbook)
        del own["lock_motion"]
        settings[obj.name] = own, _carried_by(obj)
    return Source(
        fingerprints_of(reading.stage),
        {name: fingerprint_of(_named(values)) for name, values in settings.items()},
        [obj.name for obj in scene.objects if obj.offbook.lock_motion],
        len(reading.stage.scenery.triangles),
    )


def _carried_by(obj: Any) -> list[Any]:
    """A crowd's props and riders are written and not simulated, so the Stage does not have them."""
    pools = (pool for pool in (obj.offbook.props, obj.offbook.riders) if pool is not None)
    things = sorted((each for pool in pools for each in pool.all_objects), key=lambda o: o.name)
    return [(each, values_of(each.offbook), tuple(each.scale)) for each in things]


def _named(value: Any) -> Any:
    """Settings with each datablock as its name."""
    if isinstance(value, dict):
        return {key: _named(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_named(each) for each in value]
    return value.name if isinstance(value, bpy.types.ID) else value


@contextmanager
def _locked_as(scene: Any, source: Source | None) -> Iterator[None]:
    """Locking keeps the bake and is no reason for another, so later locks are lifted meanwhile."""
    with ExitStack() as undo:
        for obj in scene.objects:
            if source and obj.offbook.lock_motion and obj.name not in source.locked:
                undo.callback(setattr, obj.offbook, "lock_motion", True)
                obj.offbook.lock_motion = False
        yield


def _replayed(scene: Any) -> set[str]:
    """What Apply Notes does take account of."""
    settings = scene.offbook
    objects = {obj for note in settings.notes for obj in (note.curve, note.stand_in) if obj}
    roles = Roles(scene)
    parts = {part for obj in objects for part in obj.children_recursive}
    heroes = {obj for obj in scene.objects if settings.approved and roles.role(obj) == "HERO"}
    return {NOTES, *(obj.name for obj in (*objects, *parts, *heroes))}
